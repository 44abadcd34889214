"""Every card in the picture, kept up to date by reading again only where something has changed."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from gawp._arrays import Array, Image
from gawp.reading._geometry import as_corners
from gawp.reading._look import Look
from gawp.reading._reader import reread
from gawp.reading._table import Corners, SeenCard
from gawp.referee._backdrop import CARD_PIXELS, Backdrop, Change
from gawp.referee._observation import Arm
from gawp.referee._places import Outline, Place, Scene
from gawp.referee._shapes import (
    SAME_PLACE,
    Point,
    among,
    apart,
    centre,
    overlap,
    reach,
    shift,
    size,
    typical_size,
)

STILL_SECONDS = 0.05  # one frame without movement
CALM_SECONDS = 0.35  # of stillness, after which weaker evidence will do

_COVERED_PIXELS = 3  # fewer are noise
_RETRY_SECONDS = 0.3  # between looks at a covered place that does not move
_PATIENT_SECONDS = 3.5  # the same with an arm near
_STUCK_SECONDS = 12.0  # of stillness under something that is no arm, after which a card is given up
_CONFIRM_SECONDS = 0.25  # between a card's first reading and its second
_UNREAD_SECONDS = 1.5  # between attempts on a card that cannot be read
_IN_HAND = 1.0  # card sizes from a hand
_SLIGHT = 0.25  # share of a card's pixels that a nudge changes
_UNMOVED = 0.07  # card sizes: too little a shift to explain any solid change
_RETRACT_AFTER = 2  # surveys in a row that miss an unread card
_VACANCIES = 32  # places remembered, where the dealer will lay the next cards


@dataclass(frozen=True, slots=True)
class Glance:
    """One frame, and what the cheap stages made of it."""

    t: float
    image: Image
    change: Change
    arms: tuple[Arm, ...]
    reached: Array  # mask of the arms and their shadows


class Memory:
    def __init__(self, backdrop: Backdrop, keys: Iterator[int], look: Look | None) -> None:
        self.backdrop, self.look = backdrop, look
        self.places: list[Place] = []
        self._keys = keys
        self.vacancies: deque[Corners] = deque(maxlen=_VACANCIES)

    def add(self, t: float, seen: SeenCard) -> None:
        self.places.append(Place(next(self._keys), seen.corners, Outline(seen.corners, self.backdrop)))
        self.places[-1].note(t, seen)

    def mark_covered(self, change: Change) -> None:
        """A place that was covered stays so until no doubt is left."""
        solid, traces = change.solid.ravel(), change.traces.ravel()
        for place in self.places:
            pixels = place.outline.pixels
            doubt = place.covered and np.count_nonzero(traces[pixels]) > 1
            place.covered = bool(doubt or np.count_nonzero(solid[pixels]) >= _COVERED_PIXELS)

    def stillness(self, t: float, pixels: Array) -> float:
        return t - float(self.backdrop.moved_at.ravel()[pixels].max(initial=-math.inf))

    def examine(self, glance: Glance, spots: Sequence[Point]) -> None:
        """Judge the covered places that have come to rest, and look for new cards at the spots."""
        due = [place for place in self.places if place.covered and self._due(glance.t, place)]
        if not due and not spots:
            return
        scene = Scene(glance.change, self.places)
        under_arms = [
            p for p in self.places if p.covered and any(_lies_over(arm, p.corners) for arm in glance.arms)
        ]
        bare, others = [], []
        for place in due:
            place.examined_at = glance.t
            patient = self._patient(glance, place.outline)
            if not patient and place in under_arms:
                continue
            if scene.is_bare(place, patient, under_arms):
                bare.append(place)
            elif patient or scene.nearly_free(place.outline):
                others.append(place)
        guesses = [place.corners for place in bare + others] + [self._guess(spot) for spot in spots]
        readings = reread(glance.image, guesses, self.look) if guesses else []
        gone = [p for p, seen in zip(bare, readings, strict=False) if not _confirms(seen, p)]
        # A knot or a printed flower may have lain hidden under the card, and look like nothing near it.
        cardless = [p for p, seen in zip(others, readings[len(bare) :], strict=False) if seen is None]
        untouched = [p for p in cardless if not glance.reached.ravel()[p.outline.pixels].any()]
        gone += [
            p
            for p in untouched
            if scene.changed_alone(p) or self.stillness(glance.t, p.outline.close) >= _STUCK_SECONDS
        ]
        self._vacate(glance, gone)
        self.admit(glance, [seen for seen in readings if seen and (seen.card or self.place_of(seen))], gone)

    def admit(self, glance: Glance, readings: Sequence[SeenCard], gone: Sequence[Place] = ()) -> None:
        """Take in what the reader saw, except cards that are moving or in a hand."""
        scene = Scene(glance.change, self.places)
        outlines = [Outline(seen.corners, self.backdrop) for seen in readings]
        accepted = np.zeros(glance.change.solid.shape, bool)
        for seen, outline in zip(readings, outlines, strict=True):
            place = self.place_of(seen)
            if place and not place.covered:
                self._reconsider(glance.t, place, seen)
                continue
            explained = [*outlines, *(old.outline for old in gone), *([place.outline] if place else [])]
            if self._at_rest(glance, scene, seen, outline, place, explained):
                accepted |= self._settle(glance, seen, outline, place)
        if accepted.any():
            self.backdrop.absorb(glance.change, accepted)

    def confirm(self, t: float, image: Image) -> None:
        """Read each new card a second time, and keep trying those that could not be read."""
        due = [
            place
            for place in self.places
            if not place.covered
            and not place.confirmed
            and t - place.read_at >= (_CONFIRM_SECONDS if len(place.readings) < 2 else _UNREAD_SECONDS)
        ]
        readings = reread(image, [place.corners for place in due], self.look) if due else []
        for place, seen in zip(due, readings, strict=True):
            if seen and apart(seen.corners, place.corners) < SAME_PLACE:
                self._reconsider(t, place, seen)
            else:
                place.read_at = t

    def retract(self, survey: Sequence[SeenCard]) -> None:
        """Drop what was never read, and that readings of the whole picture no longer take for a card."""
        found = [self.place_of(seen) for seen in survey]
        for place in self.places:
            place.misses = 0 if place in found or place.card or place.covered else place.misses + 1
        self.places = [place for place in self.places if place.misses < _RETRACT_AFTER]

    def _due(self, t: float, place: Place) -> bool:
        if self.stillness(t, place.outline.close) < STILL_SECONDS:
            return False
        since = t - place.examined_at
        return (
            since >= max(_RETRY_SECONDS, self.stillness(t, place.outline.close) / 2)
            or self.stillness(t, place.outline.ring) <= since
        )

    def _patient(self, glance: Glance, outline: Outline) -> bool:
        """Whether it has been still here for so long that a flaw in the backdrop is likelier than a hand."""
        still = min(self.stillness(glance.t, outline.close), self.stillness(glance.t, outline.ring))
        return still >= (_PATIENT_SECONDS if glance.reached.ravel()[outline.ring].any() else CALM_SECONDS)

    def _guess(self, spot: Point) -> Corners:
        """The corners that a card at that spot would have, going by the nearest that there has been."""
        nearest = min(self.known, key=lambda corners: reach(spot, corners))
        return as_corners(np.array(nearest) + np.subtract(spot, centre(nearest)))

    @property
    def known(self) -> list[Corners]:
        """The corners of the cards there were lately, and of those there are."""
        return [*reversed(self.vacancies), *(place.corners for place in self.places)]

    @property
    def shapes(self) -> list[Corners]:
        """The corners of the cards there are, or else of those there were."""
        return [place.corners for place in self.places] or list(self.vacancies)

    @property
    def card_size(self) -> float | None:
        """In the picture's pixels."""
        return typical_size(self.shapes)

    @property
    def card_pixels(self) -> float:
        """A card's size in the thumbnail, or a guess at it."""
        return card * float(self.backdrop.scale[0]) if (card := self.card_size) else CARD_PIXELS

    @property
    def any_covered(self) -> bool:
        return any(place.covered for place in self.places)

    def mask(self, covered: bool | None = None) -> Array:
        """Of every place, or only of those that are or are not covered."""
        mask = np.zeros(self.backdrop.size[::-1], bool)
        for place in self.places:
            if covered is None or covered == place.covered:
                mask.ravel()[place.outline.pixels] = True
        return mask

    def _vacate(self, glance: Glance, gone: Sequence[Place]) -> None:
        if gone:
            self.places = [place for place in self.places if place not in gone]
            self.vacancies.extend(place.corners for place in gone)
            mask = np.logical_or.reduce([place.outline.margin for place in gone]) & ~self.mask(covered=True)
            self.backdrop.absorb(glance.change, mask)

    def place_of(self, seen: SeenCard) -> Place | None:
        near = [place for place in self.places if apart(seen.corners, place.corners) < SAME_PLACE]
        return min(near, key=lambda place: apart(seen.corners, place.corners), default=None)

    def _reconsider(self, t: float, place: Place, seen: SeenCard) -> None:
        """Nothing has changed here, so another face is a misreading and no new card."""
        if t > place.read_at:
            place.note(t, seen)

    def _at_rest(
        self,
        glance: Glance,
        scene: Scene,
        seen: SeenCard,
        outline: Outline,
        place: Place | None,
        explained: Sequence[Outline],
    ) -> bool:
        if self.stillness(glance.t, outline.close) < STILL_SECONDS:
            return False
        patient = self._patient(glance, outline)
        same = place is not None and seen.card is not None and seen.card == place.card
        if not (same or patient) and any(reach(arm.hand, seen.corners) < _IN_HAND for arm in glance.arms):
            return False
        unmoved = place and same and shift(place.corners, seen.corners) < _UNMOVED
        if place and unmoved and (glance.reached.ravel()[outline.pixels].any() or scene.obscured(place)):
            return self.stillness(glance.t, outline.close) >= _PATIENT_SECONDS  # fingers lie on it
        if patient and (same or (seen.card and not place and not glance.arms)):
            return True
        if not place and scene.changed(outline) < _SLIGHT and self._no_room(seen):
            return False
        if place and place.card and not seen.card and not patient and scene.changed(place.outline) > _SLIGHT:
            return False
        return scene.lies_free(outline, explained, patient)

    def _no_room(self, seen: SeenCard) -> bool:
        """Whether a card that came with no change is a mistake: on others, or unread on bare table."""
        if sum(overlap(seen.corners, place.corners) for place in self.places) > _SLIGHT:
            return True
        if seen.card or not self.places:
            return False
        outside = not among(seen.corners, [place.corners for place in self.places])
        return outside or any(apart(seen.corners, old) < SAME_PLACE for old in self.vacancies)

    def _settle(self, glance: Glance, seen: SeenCard, outline: Outline, place: Place | None) -> Array:
        """Returns the mask of the pixels that the card now accounts for."""
        if not place:
            self.add(glance.t, seen)
            return outline.margin
        mask = outline.margin | place.outline.margin
        if seen.card and place.card and seen.card != place.card:
            self.places.remove(place)
            self.add(glance.t, seen)
            return mask
        if not seen.card and Scene(glance.change, ()).changed(place.outline) > _SLIGHT:
            place.readings.clear()
        place.corners, place.outline, place.covered = seen.corners, outline, False
        place.note(glance.t, seen)
        return mask


def _lies_over(arm: Arm, corners: Corners) -> bool:
    """Whether the forearm crosses the middle of a card."""
    hand, middle = complex(*arm.hand), complex(*centre(corners))
    axis = complex(*arm.root or arm.origin) - hand
    along = min(1.0, max(0.0, ((middle - hand) / axis).real)) if axis else 0.0
    return (
        abs(hand + along * axis - middle) < SAME_PLACE * size(corners) and reach(arm.hand, corners) > _IN_HAND
    )


def _confirms(seen: SeenCard | None, place: Place) -> bool:
    """Whether the reader sees a card on this place after all, perhaps one of the table's own colour."""
    return seen is not None and seen.card is not None and overlap(place.corners, seen.corners) > 0.5
