"""A card's place in the thumbnail, and what its pixels say."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from gawp._arrays import Array
from gawp.reading._table import Corners, SeenCard
from gawp.referee._backdrop import Backdrop, Change, grow
from gawp.referee._observation import Sighting
from gawp.rules._cards import Card

_RING = 1, 4  # pixels beyond a card: its own blur and shadow end at the first
_PALETTE_REACH = 16, 32, 64  # pixels round a card to sample the table in: a tight grid shows none close by
_PALETTE_LEVELS, _PALETTE_SHARE = 9, 0.08  # by which the table under a card may differ from that beside it
_HUE_SLACK = 0.55  # share of that by which its hue may: grain and shadows alter brightness most
_OPPONENTS = np.array([[1, 1, 1], [0, -1.5, 1.5], [1.5, -0.75, -0.75]]) / 3  # from BGR: grey, red, blue
_KNOWN_LIGHT = 0.2  # share of the ring that must be in plain sight, to tell the light there
_WHOLE = 0.45  # share of a place that changes when its card goes: inks may resemble the cloth's pattern
_SPECK = 0.1  # share of a card: a smaller change is no hand
_BARE = 0.9  # share of a place that must have the table's colours
_CLEAR_RING = 0.6  # share of the ring that must be unchanged, for a place to be judged bare
_STRAY_PIXELS = 2  # of noise
_EVEN_LEVELS, _EVEN_SHARE = 3.0, 0.05  # a shadow departs from a slope by less than an arm's outline does
_FREE_RING = 0.07  # share of the ring that may be changed round a card that nobody holds
_NEARLY_FREE_RING = 0.25  # the same round its old place, since it may have been pushed


class Outline:
    """Masks and flat indexes for four corners."""

    def __init__(self, corners: Corners, backdrop: Backdrop) -> None:
        canvas = np.zeros(backdrop.size[::-1], np.uint8)
        points = (np.array(corners) + 0.5) * backdrop.scale - 0.5
        cv2.fillConvexPoly(canvas, np.rint(16 * points).astype(np.int32), 1, shift=4)
        self.mask = canvas.view(bool)
        self.margin = grow(self.mask, _RING[0])
        self.pixels = np.flatnonzero(self.mask)
        self.core = np.flatnonzero(~grow(~self.mask, 1))
        self.ring = np.flatnonzero(grow(self.mask, _RING[1]) & ~self.margin)
        self.close = np.flatnonzero(grow(self.mask, 2))


@dataclass(eq=False)
class Place:
    key: int
    corners: Corners
    outline: Outline
    readings: deque[Card | None] = field(default_factory=lambda: deque(maxlen=3))
    confidence: float = 0.0
    covered: bool = False
    examined_at: float = -math.inf  # when it was last judged while covered
    read_at: float = -math.inf
    misses: int = 0  # surveys in a row that found no card here, though nothing had changed

    @property
    def card(self) -> Card | None:
        """The face, unless recent readings contradict each other."""
        if self.readings and self.readings.count(self.readings[0]) == len(self.readings):
            return self.readings[0]
        faces = [face for face in self.readings if face]
        return next((face for face in faces if 2 * faces.count(face) > len(faces)), None)

    @property
    def confirmed(self) -> bool:
        return self.card is not None and len(self.readings) > 1

    def note(self, t: float, seen: SeenCard) -> None:
        """A reading that abstains does not unsettle a face that is known."""
        self.readings.append(seen.card or self.card)
        if seen.card or not self.card:
            self.confidence = seen.confidence
        self.read_at = t

    def sighting(self, hidden: bool = False) -> Sighting:
        return Sighting(self.key, self.card, self.corners, self.covered or hidden, self.confidence)


class Scene:
    """Questions about places in one frame."""

    def __init__(self, change: Change, places: Sequence[Place]) -> None:
        self._change, self._places = change, places
        self._solid = change.solid.ravel()

    @cached_property
    def cards(self) -> Array:
        """The mask of every place, with its margin."""
        mask = np.zeros(self._change.solid.shape, bool)
        for place in self._places:
            mask.ravel()[place.outline.pixels] = True
        return grow(mask, _RING[0])

    @cached_property
    def _hidden(self) -> Array:
        """Which pixels, flat, belong to covered cards."""
        mask = np.zeros(len(self._solid), bool)
        for place in self._places:
            mask[place.outline.pixels] |= place.covered
        return mask

    def is_bare(self, place: Place, patient: bool, under_arms: Sequence[Place]) -> bool:
        """Whether the table shows here, and not an arm of the same colour."""
        tablelike = self._tablelike(place.outline)
        if not self._emptied(place, tablelike):
            return False
        ring = place.outline.ring
        neighbours = [p for p in self._places if p is not place and p.outline.margin.ravel()[ring].any()]
        for other in neighbours:
            pixels = other.outline.core
            if other.covered and other not in under_arms and self._emptied(other, tablelike):
                ring = ring[~other.outline.margin.ravel()[ring]]
            elif (tablelike & self._solid)[
                pixels[~place.outline.margin.ravel()[pixels]]
            ].sum() > _STRAY_PIXELS:
                return False  # part of a neighbour has turned into table too, and cards do not do that
        clear = ring[~grow(self._change.solid & ~place.outline.margin, 1).ravel()[ring]]
        return patient or (len(clear) >= _CLEAR_RING * len(ring) and self._evenly_lit(clear))

    def changed(self, outline: Outline) -> float:
        return np.count_nonzero(self._solid[outline.pixels]) / max(1, len(outline.pixels))

    def changed_alone(self, place: Place) -> bool:
        """Whether the whole card has changed and nothing round it has, so that nothing can lie over it."""
        twins = [p.outline for p in self._places if p.covered and self.changed(p.outline) > _WHOLE]
        clear = place.outline in twins and self.lies_free(place.outline, twins, patient=False)
        return clear and self._in_sight(place.outline) is not None

    def obscured(self, place: Place) -> bool:
        """Whether something of the table's colour lies on part of the card."""
        changed = place.outline.pixels[self._solid[place.outline.pixels]]
        return bool(
            2 * self._tablelike(place.outline)[changed].sum()
            > len(changed)
            > _SPECK * len(place.outline.pixels)
        )

    def nearly_free(self, outline: Outline) -> bool:
        """Whether a card might lie free at about this place, which makes it worth reading."""
        ring = (
            outline.ring[~self.cards.ravel()[outline.ring]] if self.changed(outline) > 0.5 else outline.ring
        )
        return bool(np.count_nonzero(self._solid[ring]) <= _NEARLY_FREE_RING * len(ring))

    def lies_free(self, outline: Outline, others: Sequence[Outline], patient: bool) -> bool:
        """Whether nothing holds or overlaps a card there. `others` are outlines that explain a change."""
        ring = outline.ring
        for other in others:
            ring = ring[~other.margin.ravel()[ring]]
        clear = ring[~self._solid[ring]]
        if len(ring) - len(clear) > _FREE_RING * len(ring):
            ring = ring[~self.cards.ravel()[ring]] if patient else ring
            return patient and bool(np.count_nonzero(self._solid[ring]) <= _NEARLY_FREE_RING * len(ring) / 2)
        return patient or self._evenly_lit(clear)

    def _emptied(self, place: Place, tablelike: Array) -> bool:
        pixels = place.outline.core
        for other in self._places:
            if other.key > place.key and not other.covered:
                pixels = pixels[~other.outline.margin.ravel()[pixels]]
        return bool(tablelike[pixels].sum() >= _BARE * len(pixels))

    def _in_sight(self, outline: Outline) -> Array | None:
        """The part of the ring that is as it was, if that is enough to go by."""
        ring = outline.ring[~(self._solid | self._hidden)[outline.ring]]
        return ring if len(ring) > _KNOWN_LIGHT * len(outline.ring) else None

    def _tablelike(self, outline: Outline) -> Array:
        """Which pixels, flat, have colours that the table has near this card, under the light there now."""
        ring = self._in_sight(outline)
        for pixels in _PALETTE_REACH:
            nearby = grow(outline.mask, pixels) & ~self.cards
            if np.count_nonzero(nearby) >= len(outline.pixels):
                break
        if ring is None or not nearby.any():
            return np.zeros(len(self._solid), bool)
        palette = np.sort(self._change.expected[nearby] @ _OPPONENTS.T, axis=0)
        light = np.sort(self._change.light.ravel()[ring])
        rare, few = len(palette) // 25, len(light) // 5
        limits = np.outer(light[[few, -1 - few]], palette[[rare, -1 - rare]]).reshape(4, 3)
        slack = (_PALETTE_LEVELS + _PALETTE_SHARE * limits[:, 0].max()) * np.array(
            [1, _HUE_SLACK, _HUE_SLACK]
        )
        return (
            cv2.inRange(self._opponents, limits.min(axis=0) - slack, limits.max(axis=0) + slack).ravel() > 0
        )

    @cached_property
    def _opponents(self) -> Array:
        return cv2.transform(self._change.picture.astype(np.float32), _OPPONENTS)

    def _evenly_lit(self, pixels: Array) -> bool:
        """Whether the light on these pixels has changed no more sharply than under a soft shadow."""
        if len(pixels) < 8:
            return True
        y, x = np.divmod(pixels, self._change.solid.shape[1])
        slope = np.stack([x - x.mean(), y - y.mean(), np.ones(len(x))], axis=1)
        light = self._change.light.ravel()[pixels]
        misfit = np.abs(light - slope @ np.linalg.lstsq(slope, light)[0])
        level = self._change.expected.reshape(-1, 3)[pixels].mean(axis=1)
        allowed = _EVEN_LEVELS + _EVEN_SHARE * level + self._change.grain.ravel()[pixels]
        return bool(np.count_nonzero(misfit * level > allowed) <= 0.1 * len(pixels))
