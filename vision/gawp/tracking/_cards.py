"""Every card on the table, and what each new reading does to them. Cards are conserved."""

import math
from collections import deque
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from gawp._arrays import Array
from gawp._points import Point
from gawp.reading._geometry import areas, as_corners, as_quads, project
from gawp.reading._table import Corners, SeenCard
from gawp.tracking._arms import Zones
from gawp.tracking._backdrop import CARD_PIXELS, Backdrop, Difference
from gawp.tracking._masks import grow, share
from gawp.tracking._places import Outline, PlaceTrack
from gawp.tracking._shapes import SAME_PLACE, among, apart, middle, overlap, reach

# Four degrees of stillness. The weaker the evidence, the longer it must last.
STILL_SECONDS = 0.05  # one frame
CALM_SECONDS = 0.35  # longer than a hand pauses on its way
PATIENT_SECONDS = 2.0  # longer than a hand lies on a card that it means to take
STUCK_SECONDS = 8.0  # longer than anybody points at one

UNDER_ARM = 0.2  # share of a card

_HELD = 0.1  # share of the ring round a card that fingers change
_FINGERED = 0.2  # share of a ring that the reader finds covered
_ALTERED = 0.1  # share of a card that has changed: with less it is the same card, whatever is read
_ASKEW = 0.1  # share of its old place that a card which was only knocked still overlaps
_BURIED = 0.5  # share of a card under another, past which it is out of play
_SAME_CARD = 0.75  # share of its pixels that are as they were, in any shadow
_SAME_COLOUR = 0.16  # share of a card's brightest level
_RETRACT_AFTER = 2  # surveys in a row that miss an unread card
_VACANCIES = 32  # places remembered, where the dealer will lay the next cards
_NEAR = 1.2  # card sizes round the places, within which hands are followed


class Cards:
    def __init__(self, backdrop: Backdrop, keys: Iterator[int]) -> None:
        self.places: list[PlaceTrack] = []
        self._vacancies: deque[Corners] = deque(maxlen=_VACANCIES)
        self._keys = keys
        self._focus: Sequence[Corners] = ()
        self.anchor(backdrop)

    def anchor(self, backdrop: Backdrop) -> None:
        self.backdrop = backdrop
        self._lifted: list[tuple[float, PlaceTrack, Array]] = []  # when each went, and how it looked
        for place in self.places:
            place.outline = Outline(place.corners, backdrop)
        self._measure()

    def focus(self, in_play: Sequence[Corners]) -> None:
        """Hands are followed round these places, or with none round every card."""
        if in_play != self._focus:
            self._focus = list(in_play)
            self._measure()

    @property
    def known(self) -> list[Corners]:
        """Where cards lie, and where they lay lately."""
        return [*(place.corners for place in self.places), *reversed(self._vacancies)]

    def guess(self, spot: Point) -> Corners | None:
        """The corners that a card at that spot would have, if there has been one near it."""
        nearest = min(self.known, key=lambda corners: reach(spot, corners), default=None)
        if nearest is None or reach(spot, nearest) > 2 * _NEAR:
            return None
        return as_corners(np.array(nearest) + np.subtract(spot, middle(nearest)))

    def place_of(self, corners: Corners) -> PlaceTrack | None:
        nearest = min(self.places, key=lambda place: apart(corners, place.corners), default=None)
        return nearest if nearest and apart(corners, nearest.corners) < SAME_PLACE else None

    def start(self, t: float, readings: Sequence[SeenCard]) -> None:
        """These lie in the backdrop already."""
        for seen in readings:
            self._add(t, seen)
        self._measure()

    def admit(self, difference: Difference, readings: Sequence[SeenCard], arms: Array) -> None:
        """Take in what the reader saw, except cards that are moving or in a hand. `arms` is their mask."""
        t = difference.t
        for seen in readings:
            here = self.place_of(seen.corners)
            if here and not here.hidden:
                if not share(arms, here.outline.ring):
                    here.note(t, seen)  # nothing has changed, so another face is a misreading
                continue
            outline = Outline(seen.corners, self.backdrop)
            wait = self._wait(difference, seen, outline, arms)
            if len(outline.core) and self.backdrop.still(t, outline.pixels) >= wait:
                self._settle(difference, seen, outline, here)

    def _wait(self, difference: Difference, seen: SeenCard, outline: Outline, arms: Array) -> float:
        """For how long a card must lie still before it is believed to have been let go."""
        twins = [p for p in self.places if p.card == seen.card and overlap(p.corners, seen.corners) > _ASKEW]
        near_arm, ring = share(arms, outline.ring) > _HELD, outline.ring
        for twin in twins:
            ring = ring[~twin.outline.margin.ravel()[ring]]  # it may have been pushed from there
        held = (
            near_arm and share(difference.solid, ring) > _HELD
        )  # else the arm may be this card and a shadow
        if seen.card and seen._covered <= _FINGERED / 4:
            return 2 * CALM_SECONDS if held else 3 * STILL_SECONDS if near_arm else STILL_SECONDS
        if seen.card and seen._covered <= _FINGERED:
            return PATIENT_SECONDS if held else CALM_SECONDS
        if held or (near_arm and twins):
            return STUCK_SECONDS
        return PATIENT_SECONDS if twins or not seen.card else 2 * CALM_SECONDS

    def vacate(self, difference: Difference, place: PlaceTrack) -> None:
        self.places.remove(place)
        self._lifted.append((difference.t, place, self.backdrop.picture.reshape(-1, 3)[place.outline.pixels]))
        self._vacancies = deque(
            (*(old for old in self._vacancies if apart(old, place.corners) > SAME_PLACE), place.corners),
            _VACANCIES,
        )
        self._absorb(difference, place.outline.margin)

    def lose_face(self, difference: Difference, place: PlaceTrack) -> None:
        """Something printed lies there that cannot be read: the card askew, or another on top of it."""
        place.readings.clear()
        place.changed = place.bare = 0.0
        place.vouched = True
        self._absorb(difference, place.outline.margin)

    def lately_emptied(self, t: float) -> list[Array]:
        """The mask of each place that was seen bare just now, which an arm may yet be lying on."""
        return [place.outline.margin for at, place, _ in self._lifted if t - at < PATIENT_SECONDS]

    def returning(self, difference: Difference) -> list[PlaceTrack]:
        """The cards that seemed gone, and whose places now look much as they did."""
        self._lifted = [lifted for lifted in self._lifted if difference.t - lifted[0] < STUCK_SECONDS]
        picture = difference.picture.reshape(-1, 3)
        return [
            place
            for _, place, colours in self._lifted
            if share(difference.solid, place.outline.pixels) > _ALTERED
            and _likeness(picture[place.outline.pixels] / difference.gain, colours) > _SAME_CARD
        ]

    def restore(self, difference: Difference, place: PlaceTrack) -> None:
        """It never left: an arm had passed for table."""
        if not self.place_of(place.corners):
            self._lifted = [lifted for lifted in self._lifted if lifted[1] is not place]
            place.changed = place.bare = 0.0
            self.places.append(place)
            self._absorb(difference, place.outline.margin)

    def retract(self, survey: Sequence[SeenCard]) -> None:
        """Drop what was never read, and that readings of the whole picture no longer take for a card."""
        found = [self.place_of(seen.corners) for seen in survey]
        for place in self.places:
            place.misses = (
                0 if place in found or place.card or place.hidden or place.vouched else place.misses + 1
            )
        if any(place.misses >= _RETRACT_AFTER for place in self.places):
            self.places = [place for place in self.places if place.misses < _RETRACT_AFTER]
            self._measure()

    def _settle(
        self, difference: Difference, seen: SeenCard, outline: Outline, here: PlaceTrack | None
    ) -> None:
        under = [
            place for place in self.places if place.hidden and overlap(place.corners, seen.corners) > _ASKEW
        ]
        twins = [place for place in under if seen.card and place.card == seen.card]
        place = min(twins, key=lambda twin: apart(seen.corners, twin.corners), default=None)
        if not place and here and not (seen.card and here.card and here.changed > _ALTERED):
            place = here
            if here.changed > 2 * _ALTERED and not seen.card:
                here.readings.clear()
        if not place and not here and not self._is_new(difference, seen, outline):
            return
        buried = [old for old in under if old is here or overlap(old.corners, seen.corners) > _BURIED]
        mask = np.logical_or.reduce(
            [outline.margin, *(old.outline.margin for old in (*buried, place) if old)]
        )
        self.places = [old for old in self.places if old is place or old not in buried]
        place = place or self._add(difference.t, seen)
        place.corners, place.outline, place.changed, place.bare = seen.corners, outline, 0.0, 0.0
        place.note(difference.t, seen)
        self._absorb(difference, mask, outline.mask)

    def _is_new(self, difference: Difference, seen: SeenCard, outline: Outline) -> bool:
        """A card that came with no change may be a mistake: on top of others, or unread on bare table."""
        if share(difference.solid, outline.pixels) > 2 * _ALTERED:
            return True
        lying = [place.corners for place in self.places]
        if sum(overlap(seen.corners, corners) for corners in lying) > 2 * _ALTERED:
            return False
        vacant = any(apart(seen.corners, old) < SAME_PLACE for old in self._vacancies)
        return bool(seen.card or not lying or (among(seen.corners, lying) and not vacant))

    def _add(self, t: float, seen: SeenCard) -> PlaceTrack:
        self.places.append(PlaceTrack(next(self._keys), seen.corners, Outline(seen.corners, self.backdrop)))
        self.places[-1].note(t, seen)
        return self.places[-1]

    def _absorb(self, difference: Difference, mask: Array, on_top: Array | None = None) -> None:
        """Without what hides other cards, unless it is the card that has just been laid on top."""
        for place in self.places:
            if place.hidden:
                mask = mask & ~place.outline.mask
        self.backdrop.absorb(difference, mask if on_top is None else mask | on_top)
        for place in self.places:
            place.compare(difference)
        self._measure()

    def _measure(self) -> None:
        """In the thumbnail: the size and the middle of the cards in play, and the zones round them."""
        backdrop = self.backdrop
        cards, layout = np.zeros(backdrop.size[::-1], bool), np.zeros(backdrop.size[::-1], np.uint8)
        for place in self.places:
            cards.ravel()[place.outline.pixels] = True
        quads = project(backdrop.anchor, as_quads(self._focus or self.known)).clip(-1e4, 1e4)
        for quad in quads:
            cv2.fillConvexPoly(layout, np.rint(quad).astype(np.int32), 1)
        self.size = max(3.0, math.sqrt(np.median(areas(quads)))) if len(quads) else CARD_PIXELS
        self.middle = (
            complex(*(quads.min(axis=(0, 1)) + quads.max(axis=(0, 1)) if len(quads) > 3 else backdrop.size))
            / 2
        )
        self.zones = Zones(
            cards, grow(layout.view(bool), 2), grow(layout.view(bool), round(_NEAR * self.size))
        )


def _likeness(shown: Array, remembered: Array) -> float:
    light = (shown.sum() + 1) / (remembered.sum() + 1)
    misfit = np.abs(shown / light - remembered).max(axis=1, initial=0)
    return float(np.count_nonzero(misfit < _SAME_COLOUR * remembered.max(initial=0)) / max(1, len(misfit)))
