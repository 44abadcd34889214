"""Where the camera points now. Small moves are followed by landmarks, and large ones by the cards' faces."""

from collections.abc import Sequence

import cv2
import numpy as np

from gawp._arrays import Array
from gawp.reading._geometry import as_quads, project
from gawp.reading._table import Corners
from gawp.rules._cards import Card
from gawp.tracking._shapes import shift, size, warp

_LANDMARKS = 60
_WINDOW = 9, 9  # pixels round a landmark: about one card
_ON_COURSE = 0.35  # pixels by which a landmark may miss the movement of the rest
_FEWEST_LANDMARKS = 8  # that agree: an arm brings fewer with it

_NEAR = 0.45  # card sizes by which a card may miss its predicted place
_SNUG = 0.1  # card sizes by which its corners may, if it is to count as proof
_FEWEST = 3  # cards: two like faces in like places happen by chance
_AGREEING = 0.7  # share of the matched places that must show the same face: a new deal gives 1 in 27
_FOR_PERSPECTIVE = 6  # cards needed to fit a change of tilt as well
_MOST_GUESSES = 400

Face = tuple[Card | None, Corners]


def landmarks(grey: Array) -> Array:
    """Corners worth following, spread over a thumbnail."""
    found = cv2.goodFeaturesToTrack(grey, _LANDMARKS, 0.01, _WINDOW[0])
    return np.empty((0, 1, 2), np.float32) if found is None else found


def follow(before: Array, after: Array, points: Array) -> Array | None:
    """The turn, zoom and shift from one grey thumbnail to the next, or None if too little agrees."""
    if len(points) < _FEWEST_LANDMARKS:
        return None
    moved, found, _ = cv2.calcOpticalFlowPyrLK(
        before, after, points, points.copy(), winSize=_WINDOW, maxLevel=2
    )
    kept = found.ravel() > 0
    if kept.sum() < _FEWEST_LANDMARKS:
        return None
    step, agreeing = cv2.estimateAffinePartial2D(points[kept], moved[kept], None, cv2.RANSAC, _ON_COURSE, 100)
    return None if step is None or agreeing.sum() < _FEWEST_LANDMARKS else np.vstack([step, (0, 0, 1)])


def relocate(before: Sequence[Face], after: Sequence[Face]) -> Array | None:
    """The homography from the old picture to the new one, or None if these are other cards."""
    same = np.array([[old is not None and old == new for new, _ in after] for old, _ in before], bool)
    if not same.any():
        return None
    old, new = (as_quads([corners for _, corners in cards]) for cards in (before, after))
    radius = _NEAR * np.array([size(corners) for _, corners in after])

    def landed(mapping: Array) -> Array:
        """Which old card falls on which new one."""
        offsets = project(mapping, old.mean(axis=1))[:, None] - new.mean(axis=1)
        return np.asarray(np.hypot(offsets[..., 0], offsets[..., 1]) < radius)

    guesses = [
        _similarity(old[i], np.roll(new[j], turn, axis=0))
        for turn in (0, 1, 3, 2)
        for i, j in np.argwhere(same)[: _MOST_GUESSES // 4]
    ]
    mapping = max(guesses, key=lambda guess: int((landed(guess) & same).sum()))
    for _ in range(2):
        mapping = _refit(mapping, old, new, landed(mapping) & same)
    places = landed(mapping)
    agreeing = np.argwhere(places & same)
    # Half-hidden cards have poor corners, and a few of them can suggest any movement at all.
    snug = sum(shift(warp(before[i][1], mapping), after[j][1]) < _SNUG for i, j in agreeing)
    return mapping if snug >= _FEWEST and len(agreeing) >= _AGREEING * places.sum() else None


def _similarity(source: Array, target: Array) -> Array:
    """The turn, zoom and shift that best take one set of points to the other."""
    a, b = (points.reshape(-1, 2) @ (1, 1j) for points in (source, target))
    factor = np.vdot(a - a.mean(), b - b.mean()) / max(np.vdot(a - a.mean(), a - a.mean()).real, 1e-9)
    offset = b.mean() - factor * a.mean()
    return np.array(
        [[factor.real, -factor.imag, offset.real], [factor.imag, factor.real, offset.imag], [0, 0, 1]]
    )


def _refit(mapping: Array, old: Array, new: Array, matched: Array) -> Array:
    olds, news = np.nonzero(matched)
    if not len(olds):
        return mapping
    misses = np.linalg.norm(project(mapping, old[olds])[:, :, None] - new[news][:, None], axis=-1)
    source = old[olds].reshape(-1, 2)
    target = np.take_along_axis(new[news], misses.argmin(axis=2)[..., None], axis=1).reshape(-1, 2)
    fitted = cv2.findHomography(source, target, cv2.LMEDS)[0] if len(olds) >= _FOR_PERSPECTIVE else None
    return _similarity(source, target) if fitted is None else fitted
