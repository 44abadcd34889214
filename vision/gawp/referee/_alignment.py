"""Finds the remembered cards again after the camera has moved, by their faces and their pattern."""

from collections.abc import Sequence

import cv2
import numpy as np

from gawp._arrays import Array, Image
from gawp.reading._geometry import as_quads, project
from gawp.reading._table import Corners, Table
from gawp.referee._backdrop import Backdrop
from gawp.referee._memory import Memory
from gawp.referee._places import Outline
from gawp.referee._shapes import SAME_PLACE, apart, shift, size, warp
from gawp.rules._cards import Card

_NEAR = 0.45  # card sizes by which a card may miss its predicted place
_SNUG = 0.1  # card sizes by which its corners may, if it is to count as proof
_FEWEST = 3  # cards: two like faces in like places happen by chance
_AGREEING = 0.7  # share of the matched places that must show the same face: a new deal gives 1 in 27
_FOR_PERSPECTIVE = 6  # cards needed to fit a change of tilt as well
_MOST_GUESSES = 400

Face = tuple[Card | None, Corners]


def align(before: Sequence[Face], after: Sequence[Face]) -> Array | None:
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


def carry_over(memory: Memory, t: float, image: Image, table: Table, mapping: Array) -> None:
    """Move the remembered cards into a picture that has shifted or is lit anew. `table` is its reading."""
    for place in memory.places:
        place.corners = warp(place.corners, mapping)
    old, memory.backdrop = memory.backdrop, Backdrop(t, image, memory.card_size)
    for place in memory.places:
        found = next((seen for seen in table.cards if apart(seen.corners, place.corners) < SAME_PLACE), None)
        place.covered = found is None or found.card != place.card
        if found and not place.covered:
            place.corners = found.corners
        place.outline = Outline(place.corners, memory.backdrop)
    memory.backdrop.inherit(t, image, old, mapping, memory.mask(covered=False), memory.mask(covered=True))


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
