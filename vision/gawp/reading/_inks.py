"""Learns the three inks from all the rings of a picture."""

from itertools import permutations

import numpy as np

from gawp.common import Array, median, quantile

_BLACK_LEVEL = 6  # grey levels added before taking a hue, so that noise in a dark ring has none
INK_SPREAD = 0.085  # distance between the hues of one ink across a table; two inks lie 0.35 or more apart
PLENTY = 21  # rings, among which all three inks are as good as certain to appear
_SMALLEST_SHARE = 0.12  # of the rings, for a cluster to be an ink and not a patch of glare
_ORDERS = np.array(list(permutations(range(3))))
ORDINARY_INKS = np.array([[205, 45, 45], [240, 205, 40], [30, 85, 180]], float)
_ORDINARY_WHITE = ORDINARY_INKS.max(axis=0)
_MOST_GAIN = 4  # of one channel over another; a fainter channel is mostly noise
_LEAST_CONTRAST = 0.25  # log of the ratio by which two inks differ in two channels; print gives 0.5 to 3


def hues(colours: Array) -> Array:
    """Return colours as unit vectors, which shade does not change."""
    lifted = colours + _BLACK_LEVEL
    return np.asarray(lifted / np.linalg.norm(lifted, axis=-1, keepdims=True))


def ink_distances(colours: Array, inks: Array) -> Array:
    """Return the distance from each colour to each of the three inks; NaN for an ink that is not known."""
    return np.asarray(np.linalg.norm(hues(colours)[..., None, :] - hues(inks), axis=-1))


def ink_medians(colours: Array, labels: Array) -> Array:
    """Return red, yellow and blue as RGB, with NaN for one that no label names."""
    groups = [colours[labels == ink] for ink in range(3)]
    return np.array([median(group) if len(group) else np.full(3, np.nan) for group in groups])


def three_clusters(colours: Array) -> Array | None:
    """Return the inks as the picture alone shows them, whatever the inspector thinks; None unless that is
    plain.
    """
    if len(colours) < PLENTY:
        return None
    # Each channel is strong in some ink, so this undoes a lamp's colour, which would crowd the hues together.
    gains = _ORDINARY_WHITE / (quantile(colours, 1 - _SMALLEST_SHARE) + _BLACK_LEVEL)
    balanced = colours * np.minimum(gains / gains.min(), _MOST_GAIN)
    # Muted inks, or those under a coloured lamp, can be near one another and still quite distinct.
    tries = (balanced, INK_SPREAD), (colours, INK_SPREAD), (balanced, INK_SPREAD / 2)
    found = (_cluster(hues(each), spread) for each, spread in tries)
    labels = next((each for each in found if each is not None), None)
    if labels is None:
        return None
    likeness = hues(ink_medians(balanced, labels)) @ hues(ORDINARY_INKS).T
    inks = ink_medians(colours, labels)[_ORDERS[likeness[_ORDERS, range(3)].sum(axis=1).argmax()]]
    return inks if nameable(inks) else None


def _cluster(points: Array, spread: float) -> Array | None:
    """Return the cluster of each hue, if nearly all lie in three."""
    distances = np.sqrt(np.maximum(2 - 2 * points @ points.T, 0))
    near = distances < spread
    free, seeds = np.ones(len(points), bool), []
    for _ in range(3):
        crowd = (near & free).sum(axis=1) * free
        if crowd.max() < _SMALLEST_SHARE * len(points):
            return None
        seeds.append(int(crowd.argmax()))
        free &= distances[seeds[-1]] > 2 * spread
    return None if free.mean() > _SMALLEST_SHARE else np.asarray(distances[seeds].argmin(axis=0))


def nameable(inks: Array) -> bool:
    """Return whether these can be red, yellow and blue, by ratios that no lamp changes unless it lacks a
    colour.
    """
    reds, greens, blues = np.log(inks + _BLACK_LEVEL).T
    red, yellow, blue = range(3)
    greener, redder, yellower = greens - reds, reds - blues, greens - blues
    gaps = greener[yellow] - greener[red], redder[red] - redder[blue], yellower[yellow] - yellower[blue]
    return bool(np.all(np.array(gaps) > _LEAST_CONTRAST))


def recolouring(inks: Array) -> Array:
    """Return the 3 × 3 matrix, on RGB, that turns these inks into ordinary ones, and their light nearly
    white.
    """
    source, target = (np.vstack([each, each.max(axis=0) / 4]) for each in (inks, ORDINARY_INKS))
    return np.asarray(np.linalg.lstsq(source, target * inks.max() / 255)[0].T)
