"""Measures the colour of each ring, and learns the three inks from all the rings of a picture."""

from itertools import permutations

import numpy as np

from gawp._arrays import Array
from gawp.reading._inspector import Sightings
from gawp.reading._patches import CARD, MARGIN, PATCH

# Points round the unit square, clear of its corners and midpoints, where colour-blind marks are printed.
_ROUND = np.array([(along, side) for side in (0, 1) for along in (0.1, 0.3, 0.7, 0.9)])
_ROUND = np.vstack([_ROUND, _ROUND[:, ::-1]])
_BLACK_LEVEL = 6  # grey levels added before taking a hue, so that noise in a dark ring has none
INK_SPREAD = 0.085  # distance between the hues of one ink across a table; two inks lie 0.35 or more apart
_PLENTY = 21  # rings, among which all three inks are as good as certain to appear
_SMALLEST_SHARE = 0.12  # of the rings, for a cluster to be an ink and not a patch of glare
ORDINARY_INKS = np.array([[205, 45, 45], [240, 205, 40], [30, 85, 180]], float)


def ring_points(seen: Sightings) -> Array:
    """count × ring × point × 2: places in each patch along the middle of each ring."""
    boxes = seen.boxes
    centre = np.tile((boxes[:, 2, :2] + boxes[:, 2, 2:]) / 2, 2)
    tracks = (boxes + np.concatenate([boxes[:, 1:], centre[:, None]], axis=1)) / 2
    points = tracks[:, :, None, :2] + _ROUND * (tracks[:, :, None, 2:] - tracks[:, :, None, :2])
    x, y = points[..., 0], points[..., 1]
    nearness = np.stack([(1 - x) * (1 - y), x * (1 - y), x * y, (1 - x) * y], axis=-1)
    return np.asarray(MARGIN + CARD * (points + nearness @ seen.moves[:, None]))


def ring_colours(seen: Sightings) -> Array:
    """count × ring × RGB: the median of each ring."""
    pixels = ring_points(seen).astype(int).clip(0, PATCH - 1)
    samples = seen.patches[np.arange(len(seen))[:, None, None], pixels[..., 1], pixels[..., 0]]
    return np.asarray(np.sort(samples, axis=2)[:, :, len(_ROUND) // 2, ::-1], float)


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
    return np.array([np.median(group, axis=0) if len(group) else np.full(3, np.nan) for group in groups])


def three_clusters(colours: Array) -> Array | None:
    """The inks as the picture alone shows them, whatever the inspector thinks; None unless that is plain."""
    if len(colours) < _PLENTY:
        return None
    points = hues(colours)
    distances = np.linalg.norm(points[:, None] - points, axis=2)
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
    return inks[list(max(permutations(range(3)), key=lambda order: likeness[list(order), range(3)].sum()))]


def recolouring(inks: Array) -> Array:
    """The 3 × 3 matrix, on BGR, that turns these inks into ordinary ones and leaves grey nearly alone."""
    grey = np.full(3, inks.max() / 4)
    source, target = np.vstack([inks, grey]), np.vstack([ORDINARY_INKS * inks.max() / 255, grey])
    return np.asarray(np.linalg.lstsq(source[:, ::-1], target[:, ::-1])[0].T)
