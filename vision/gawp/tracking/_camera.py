"""Where the camera points now. Small moves are followed by landmarks, and large ones by the cards' faces."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from gawp.common import Array, Corners, Image
from gawp.reading import as_quads, project
from gawp.rules.cards import Card
from gawp.tracking._frame import CARD_CELLS
from gawp.tracking._observation import STEADY
from gawp.tracking._segmenter import CARD, LOG_LEVELS, PERSON
from gawp.tracking._shapes import shift, size, warp

_LANDMARKS = 40
_KEY_SECONDS = 1.5  # between key frames: cards come and go, and take their landmarks with them
_JITTER = 0.12  # pixels by which a landmark seems to move when nothing has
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


class CameraMotion:
    """Follows landmarks from a key frame, which is renewed now and then. `pose` is from table to picture."""

    def __init__(self) -> None:
        self.pose = STEADY
        self._key: Array = np.empty((0, 0), np.uint8)
        self._key_pose, self._keyed_at = self.pose, -math.inf
        self._landmarks: Array = np.empty((0, 1, 2), np.float32)

    def follow(self, detail: Array, shrinking: Array) -> None:
        """Update `pose` from a thumbnail's `detail`. `shrinking` takes the picture to that thumbnail."""
        if detail.shape != self._key.shape or len(self._landmarks) < _FEWEST_LANDMARKS:
            return
        so_far = shrinking @ self.pose @ np.linalg.inv(shrinking @ self._key_pose)
        expected = cv2.perspectiveTransform(self._landmarks, so_far)
        found, kept, _ = cv2.calcOpticalFlowPyrLK(
            self._key, detail, self._landmarks, expected.copy(),
            winSize=_WINDOW, maxLevel=2, flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        )  # fmt: skip
        expected, found = expected[kept.ravel() > 0], found[kept.ravel() > 0]
        unmoved = np.count_nonzero(np.abs(found - expected).max(axis=(1, 2), initial=0) < _JITTER)
        if len(found) < _FEWEST_LANDMARKS or 2 * unmoved > len(found):
            return
        step, agreeing = cv2.estimateAffinePartial2D(expected, found, None, cv2.RANSAC, _ON_COURSE, 100)
        if step is None or agreeing.sum() < max(_FEWEST_LANDMARKS, len(found) / 4):
            return
        moved = np.abs(cv2.transform(expected, step) - expected)[agreeing.ravel() > 0].max()
        if moved > _JITTER:
            self.pose = np.linalg.inv(shrinking) @ np.vstack([step, (0, 0, 1)]) @ shrinking @ self.pose
        if np.abs(expected - self._landmarks[kept.ravel() > 0]).max() > _WINDOW[0] / 2:
            self._keyed_at = -math.inf  # the landmarks no longer look as they did

    def aim(self, pose: Array) -> None:
        """Take a pose that was found in some other way."""
        self.pose, self._keyed_at, self._landmarks = pose, -math.inf, self._landmarks[:0]

    def renew(self, t: float, detail: Array, kinds: Array) -> None:
        """Make this the key frame if one is due. `kinds` are the network's cells."""
        if t - self._keyed_at < _KEY_SECONDS and detail.shape == self._key.shape:
            return
        # Shade may move across a table, but it moves no card. A few cards may themselves be moved.
        cards = kinds[..., CARD] > 0.5
        enough = np.count_nonzero(cards) > _FOR_PERSPECTIVE * CARD_CELLS**2
        people = cv2.dilate((kinds[..., PERSON:].sum(axis=2) > 0.2).view(np.uint8), np.ones((3, 3)))
        allowed = cv2.resize((1 - people) * (cards | (not enough)), detail.shape[::-1])
        found = cv2.goodFeaturesToTrack(detail, _LANDMARKS, 0.02, _WINDOW[0] / 2, mask=allowed)
        self._landmarks = self._landmarks[:0] if found is None else found
        self._key, self._key_pose, self._keyed_at = detail, self.pose, t


def detail_of(thumbnail: Image) -> Array:
    """Return the thumbnail's edges in grey, about 128, which neither exposure nor a soft shadow alters."""
    grey = cv2.LUT(cv2.cvtColor(thumbnail, cv2.COLOR_BGR2GRAY), LOG_LEVELS)
    return cv2.addWeighted(grey, 128, cv2.blur(grey, _WINDOW), -128, 128, dtype=cv2.CV_8U)


def relocate(before: Sequence[Face], after: Sequence[Face]) -> Array | None:
    """Return the homography from the old picture to the new one, or None if these are other cards."""
    same = np.array([[old is not None and old == new for new, _ in after] for old, _ in before], bool)
    if not same.any():
        return None
    old, new = (as_quads([corners for _, corners in cards]) for cards in (before, after))
    radius = _NEAR * np.array([size(corners) for _, corners in after])

    def landed(mapping: Array) -> Array:
        """Return which old card falls on which new one."""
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
    """Return the turn, zoom and shift that best take one set of points to the other."""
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
