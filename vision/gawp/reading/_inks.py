"""Learns the three inks from all the rings of a picture."""

from itertools import permutations

import numpy as np

from gawp._arrays import Array
from gawp._statistics import median

_BLACK_LEVEL = 6  # grey levels added before taking a hue, so that noise in a dark ring has none
INK_SPREAD = 0.085  # distance between the hues of one ink across a table; two inks lie 0.35 or more apart
_PLENTY = 21  # rings, among which all three inks are as good as certain to appear
_SMALLEST_SHARE = 0.12  # of the rings, for a cluster to be an ink and not a patch of glare
_ORDERS = np.array(list(permutations(range(3))))
ORDINARY_INKS = np.array([[205, 45, 45], [240, 205, 40], [30, 85, 180]], float)


def hues(colours: Array) -> Array:
    """Colours as unit vectors, which shade does not change."""
    lifted = colours + _BLACK_LEVEL
    return np.asarray(lifted / np.linalg.norm(lifted, axis=-1, keepdims=True))


def ink_distances(colours: Array, inks: Array) -> Array:
    """From each colour to each of the three inks; NaN for an ink that is not known."""
    return np.asarray(np.linalg.norm(hues(colours)[..., None, :] - hues(inks), axis=-1))


def ink_medians(colours: Array, labels: Array) -> Array:
    """Red, yellow and blue as RGB, with NaN for one that no label names."""
    groups = [colours[labels == ink] for ink in range(3)]
    return np.array([median(group) if len(group) else np.full(3, np.nan) for group in groups])


def three_clusters(colours: Array) -> Array | None:
    """The inks as the picture alone shows them, whatever the inspector thinks; None unless that is plain."""
    if len(colours) < _PLENTY:
        return None
    points = hues(colours)
    distances = np.sqrt(np.maximum(2 - 2 * points @ points.T, 0))
    near = distances < INK_SPREAD
    free, seeds = np.ones(len(points), bool), []
    for _ in range(3):
        crowd = (near & free).sum(axis=1) * free
        if crowd.max() < _SMALLEST_SHARE * len(points):
            return None
        seeds.append(int(crowd.argmax()))
        free &= distances[seeds[-1]] > 2 * INK_SPREAD
    if free.mean() > _SMALLEST_SHARE:
        return None
    inks = ink_medians(colours, distances[seeds].argmin(axis=0))
    likeness = hues(inks) @ hues(ORDINARY_INKS).T
    return np.asarray(inks[_ORDERS[likeness[_ORDERS, range(3)].sum(axis=1).argmax()]])


def recolouring(inks: Array) -> Array:
    """The 3 × 3 matrix, on BGR, that turns these inks into ordinary ones and leaves grey nearly alone."""
    grey = np.full(3, inks.max() / 4)
    source, target = np.vstack([inks, grey]), np.vstack([ORDINARY_INKS * inks.max() / 255, grey])
    return np.asarray(np.linalg.lstsq(source[:, ::-1], target[:, ::-1])[0].T)
