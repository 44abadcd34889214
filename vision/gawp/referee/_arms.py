"""Arms: changes that reach in from an edge of the picture. Pixels here are the thumbnail's."""

import math
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count

import cv2
import numpy as np

from gawp._arrays import Array
from gawp.referee._backdrop import SQUARE, Change, grow
from gawp.referee._events import Seat
from gawp.referee._observation import Arm

_EDGES: tuple[Seat, ...] = ("top", "right", "bottom", "left")
_SMALLEST = 0.25  # card areas of solid change: less is noise, or only a shadow
_NARROWEST = 0.3  # card sizes along the edge
_HAND = 1.3  # card sizes from the fingertips that count as the hand
_SAME_ARM = 2.5  # card sizes that an arm's root moves between frames, at most
_LOST_SECONDS = 0.3  # unseen for longer, an arm has withdrawn
_SHOULDER = 2.0  # card sizes beyond the edge
_RAYS = np.linspace(0, 2 * np.pi, 96, endpoint=False)
_RAY_GAP = 4  # pixels of an arm that may look like what lies under it


@dataclass(slots=True)
class _Track:
    id: int
    t: float
    root: Array
    edges: Counter[Seat] = field(default_factory=Counter)
    origin: Array = field(default_factory=lambda: np.zeros(2))  # weighted sum, over `edges.total()`


class Arms:
    def __init__(self) -> None:
        self._tracks: list[_Track] = []
        self._ids = count(1)

    def find(self, t: float, change: Change, card: float, scale: Array) -> tuple[tuple[Arm, ...], Array]:
        """The arms, and the mask of them and their shadows.

        `card` is a card's size in the thumbnail, and `scale` takes the picture's pixels to the thumbnail's.
        """
        self._tracks = [track for track in self._tracks if t - track.t < _LOST_SECONDS]
        arms = []
        limbs, mask = _limbs(change.solid, change.faint, card)
        for root, edge, hand in limbs:
            track = self._track(t, root, card)
            length = math.dist(root, hand)
            weight = 1 + round(length)  # a long arm shows its direction best
            track.edges[edge] += weight
            track.origin += weight * (root + (root - hand) / max(length, card) * _SHOULDER * card)
            origin, hand = track.origin / track.edges.total() / scale, hand / scale
            arms.append(
                Arm(track.id, track.edges.most_common(1)[0][0], tuple(origin.tolist()), tuple(hand.tolist()))
            )
        return tuple(arms), mask

    def _track(self, t: float, root: Array, card: float) -> _Track:
        near = [old for old in self._tracks if old.t < t and math.dist(old.root, root) < _SAME_ARM * card]
        if not near:
            self._tracks.append(_Track(next(self._ids), t, root))
            return self._tracks[-1]
        track = min(near, key=lambda old: math.dist(old.root, root))
        track.t, track.root = t, root
        return track


@lru_cache(maxsize=4)
def _rim(height: int, width: int) -> tuple[Array, Array, Array]:
    """The x, y and edge number of each pixel on the border, clockwise."""
    across, down = np.arange(width), np.arange(height)
    x = np.concatenate([across, np.full(height, width - 1), across[::-1], np.zeros(height, int)])
    y = np.concatenate([np.zeros(width, int), down, np.full(width, height - 1), down[::-1]])
    return x, y, np.repeat(np.arange(4), [width, height, width, height])


def _limbs(solid: Array, faint: Array, card: float) -> tuple[list[tuple[Array, Seat, Array]], Array]:
    """The root, edge and hand of each arm, and the mask of them all."""
    x, y, side = _rim(*solid.shape)
    speckless = cv2.medianBlur(faint.view(np.uint8), 3)
    blobs = cv2.connectedComponents(cv2.dilate(speckless, SQUARE), ltype=cv2.CV_16U)[1]
    on_rim, solid_rim = blobs[y, x], grow(solid, 1)[y, x]
    points = np.argwhere(solid & speckless.view(bool))[:, ::-1]
    owners = blobs[points[:, 1], points[:, 0]]
    limbs, mask = [], np.zeros_like(solid)
    for blob in np.unique(on_rim[on_rim > 0]).tolist():
        body = points[owners == blob]
        if len(body) < _SMALLEST * card**2:
            continue
        runs = _runs((on_rim == blob) & solid_rim, card) or _runs(on_rim == blob, card)
        if runs:
            mask |= blobs == blob
        for run in runs:
            middle = run[len(run) // 2]
            root = np.array([x[middle], y[middle]], float)
            hand = (
                _hand(body, root, card) if len(runs) == 1 else _straight_hand(blobs == blob, body, root, card)
            )
            limbs.append((root, _EDGES[side[middle]], hand))
    return limbs, mask


def _runs(rim: Array, card: float) -> list[Array]:
    """Stretches of the border, as indexes round it."""
    found = np.flatnonzero(rim)
    if not len(found):
        return []
    runs = np.split(found, np.flatnonzero(np.diff(found) > 0.7 * card) + 1)
    if len(runs) > 1 and found[0] + len(rim) - found[-1] < 0.7 * card:
        runs = [np.concatenate([runs[-1], runs[0]]), *runs[1:-1]]
    return [run for run in runs if len(run) >= _NARROWEST * card]


def _hand(body: Array, root: Array, card: float) -> Array:
    distance = np.hypot(*(body - root).T)
    return np.asarray(body[distance > distance.max() - _HAND * card].mean(axis=0))


def _straight_hand(blob: Array, body: Array, root: Array, card: float) -> Array:
    """Where arms cross, each is the longest straight stretch from its own root."""
    height, width = blob.shape
    steps = np.arange(0, max(height, width), 2)
    x = np.rint(root[0] + np.cos(_RAYS)[:, None] * steps).astype(int)
    y = np.rint(root[1] + np.sin(_RAYS)[:, None] * steps).astype(int)
    inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
    on = inside & blob[y.clip(0, height - 1), x.clip(0, width - 1)]
    lengths = steps[(np.cumsum(~on, axis=1) <= _RAY_GAP // 2).sum(axis=1) - 1]
    angle = _RAYS[lengths.argmax()]
    along = (body - root) @ (np.cos(angle), np.sin(angle))
    aside = (body - root) @ (-np.sin(angle), np.cos(angle))
    mine = body[(np.abs(aside) < 0.8 * card) & (along < lengths.max())]
    return _hand(mine, root, card) if len(mine) else root
