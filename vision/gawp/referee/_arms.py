"""Follows each arm from frame to frame, and learns where its owner sits."""

import math
from collections import Counter
from dataclasses import dataclass, field
from itertools import count

import cv2
import numpy as np

from gawp._arrays import Array
from gawp.referee._backdrop import Backdrop, Change
from gawp.referee._events import Seat
from gawp.referee._limbs import Limb, find_hidden_limb, find_limbs
from gawp.referee._memory import Memory
from gawp.referee._observation import Arm

_SAME_ARM = 2.5  # card sizes that an arm's root moves between frames, at most
_LOST_SECONDS = 0.3  # unseen for longer, an arm has withdrawn
_SHOULDER = 2.0  # card sizes beyond the edge
_HIDDEN_SECONDS = 4.0  # for which an arm that can barely be seen is believed to be holding still


@dataclass(slots=True)
class _Track:
    """Pixels are the thumbnail's."""

    id: int
    t: float
    root: Array
    hand: Array
    edges: Counter[Seat] = field(default_factory=Counter)
    origins: Array = field(default_factory=lambda: np.zeros(2))  # a sum, weighted as `edges` is


class Arms:
    def __init__(self) -> None:
        self._tracks: list[_Track] = []
        self._ids = count(1)

    def find(self, t: float, change: Change, memory: Memory) -> tuple[tuple[Arm, ...], Array]:
        """The arms, and the mask of them and their shadows."""
        backdrop, card = memory.backdrop, memory.card_pixels
        self._tracks = [track for track in self._tracks if t - track.t < _LOST_SECONDS]
        limbs, mask = find_limbs(change, backdrop.moved_at == t, card)
        if not limbs and (
            limb := find_hidden_limb(
                change, self._suspects(t, backdrop, card), memory.mask(covered=False), card
            )
        ):
            limbs = [limb]
            root, hand = (np.rint(point).astype(int).tolist() for point in (limb.root, limb.hand))
            cv2.line(mask.view(np.uint8), root, hand, 1, round(2 * card))
        return tuple(self._follow(t, limb, card, backdrop.scale) for limb in limbs), mask

    def _suspects(self, t: float, backdrop: Backdrop, card: float) -> Array:
        """Where a hand might be: whatever moves, and where a hand was a moment ago."""
        held = np.zeros(backdrop.moved_at.shape, np.uint8)
        for track in self._tracks:
            cv2.circle(held, np.rint(track.hand).astype(int).tolist(), round(card), 1, -1)
        return np.asarray(
            (backdrop.moved_at == t) | held.view(bool) & (backdrop.moved_at > t - _HIDDEN_SECONDS)
        )

    def _follow(self, t: float, limb: Limb, card: float, scale: Array) -> Arm:
        near = [
            old for old in self._tracks if old.t < t and math.dist(old.root, limb.root) < _SAME_ARM * card
        ]
        track = min(near, key=lambda old: math.dist(old.root, limb.root), default=None)
        if track is None:
            track = _Track(next(self._ids), t, limb.root, limb.hand)
            self._tracks.append(track)
        track.t, track.root, track.hand = t, limb.root, track.hand if limb.resting else limb.hand
        length = math.dist(track.root, track.hand)
        weight = 1 + round(length)  # a long arm shows its direction best
        track.edges[limb.edge] += weight
        track.origins += weight * (
            track.root + (track.root - track.hand) / max(length, card) * _SHOULDER * card
        )
        origin, hand = (
            tuple((point / scale).tolist()) for point in (track.origins / track.edges.total(), track.hand)
        )
        return Arm(track.id, track.edges.most_common(1)[0][0], origin, hand, limb.looming)
