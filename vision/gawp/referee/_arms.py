"""Follows each arm from frame to frame, and learns where its owner sits."""

import math
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import count

import cv2
import numpy as np

from gawp._arrays import Array
from gawp.referee._backdrop import Backdrop, Change, thick
from gawp.referee._events import Seat
from gawp.referee._limbs import HIDDEN_SECONDS, Limb, find_hidden_limb, find_limbs, find_short_limb
from gawp.referee._memory import Memory
from gawp.referee._observation import Arm

_SAME_ARM = 2.0  # card sizes by which an arm's root may be misplaced
_SWING = 25.0  # card sizes a second at which it moves along an edge, at most
_LOST_SECONDS = 0.35  # unseen for longer, an arm has withdrawn
_SHOULDER = 2.0  # card sizes beyond the edge


@dataclass(eq=False, slots=True)
class _Track:
    """Pixels are the thumbnail's."""

    id: int
    t: float
    root: Array
    hand: Array
    apart: bool = False  # it has been seen on its own, so it is no other arm's shadow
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
        limbs, mask = find_limbs(
            change, t - backdrop.moved_at, [old.root for old in self._tracks if old.apart], card
        )
        if not (mask & (memory.mask() | (backdrop.moved_at == t))).any():
            suspects = self._suspects(t, backdrop, card, memory.mask(covered=True)) & ~mask
            limb = find_short_limb(change, suspects, memory.mask(), card)
            if limb := limb or find_hidden_limb(change, suspects, memory.mask(covered=False), card):
                limbs.append(limb)
                mask |= _stroke(mask.shape, limb.root, limb.hand, card)
        tracks = self._assign(t, limbs, card)
        stirring = thick(backdrop.moved_at == t)
        limbs = [
            replace(limb, resting=True) if _lies_still(track, stirring, card) else limb
            for track, limb in zip(tracks, limbs, strict=True)
        ]
        return tuple(
            _advance(track, t, limb, card, backdrop.scale) for track, limb in zip(tracks, limbs, strict=True)
        ), mask

    def _suspects(self, t: float, backdrop: Backdrop, card: float, covered: Array) -> Array:
        """Where a hand might be: whatever moves, and the covered cards that a hand was on just now."""
        held = np.zeros(backdrop.moved_at.shape, np.uint8)
        for track in self._tracks:
            cv2.circle(held, np.rint(track.hand).astype(int).tolist(), round(card), 1, -1)
        return np.asarray(
            (backdrop.moved_at == t) | held.view(bool) & covered & (backdrop.moved_at > t - HIDDEN_SECONDS)
        )

    def _assign(self, t: float, limbs: list[Limb], card: float) -> list[_Track]:
        """The track of each limb: the nearest first, and a new one where none is near."""
        pairs = [
            (math.dist(old.root, limb.root), k, old) for k, limb in enumerate(limbs) for old in self._tracks
        ]
        chosen: dict[int, _Track] = {}
        for distance, k, old in sorted(pairs, key=lambda pair: pair[0]):
            swing = _SWING * min(t - old.t, _LOST_SECONDS / 2) * (limbs[k].edge in old.edges)
            if distance < (_SAME_ARM + swing) * card and k not in chosen and old not in chosen.values():
                chosen[k] = old
        for k, limb in enumerate(limbs):
            if k not in chosen:
                chosen[k] = _Track(next(self._ids), t, limb.root, limb.hand)
                self._tracks.append(chosen[k])
        return [chosen[k] for k in range(len(limbs))]


def _lies_still(track: _Track, stirring: Array, card: float) -> bool:
    """If so its hand is where it was, though a place that is emptied beside it joins its outline."""
    return not (stirring & _stroke(stirring.shape, track.root, track.hand, card)).any()


def _stroke(shape: tuple[int, ...], root: Array, hand: Array, card: float) -> Array:
    """The mask of a straight arm."""
    ends = (np.rint(point).astype(int).tolist() for point in (root, hand))
    return cv2.line(np.zeros(shape, np.uint8), next(ends), next(ends), 1, round(2 * card)).view(bool)


def _advance(track: _Track, t: float, limb: Limb, card: float, scale: Array) -> Arm:
    track.t, track.root, track.hand = t, limb.root, track.hand if limb.resting else limb.hand
    track.apart |= limb.alone
    length = math.dist(track.root, track.hand)
    weight = 1 + round(length)  # a long arm shows its direction best
    track.edges[limb.edge] += weight
    track.origins += weight * (track.root + (track.root - track.hand) / max(length, card) * _SHOULDER * card)
    points = track.origins / track.edges.total(), track.hand, track.root
    origin, hand, root = (tuple((point / scale).tolist()) for point in points)
    return Arm(track.id, track.edges.most_common(1)[0][0], origin, hand, limb.looming, root)
