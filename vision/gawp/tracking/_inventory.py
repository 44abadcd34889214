"""Every card on the table. It has places read when they are in doubt, and the whole picture when it rests."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from functools import lru_cache

import cv2
import numpy as np

from gawp.common import Array, Corners
from gawp.reading import SeenCard, as_quads, project
from gawp.tracking._frame import SegmentedFrame
from gawp.tracking._observation import Hand
from gawp.tracking._places import PART, TRACE, PlaceTrack, is_bare, kinds_on, observe_places
from gawp.tracking._reader import CARDS_FOR_A_PLANE, Reader
from gawp.tracking._segmenter import CARD, CELL, HELD, PERSON, TABLE
from gawp.tracking._shapes import among, apart, overlap, reach, same_place, shift, size, typical_size
from gawp.tracking._strays import Stray, find_strays

# Four degrees of stillness. The weaker the evidence, the longer it must last.
STILL_SECONDS = 0.05  # one frame
CALM_SECONDS = 0.3  # longer than a hand pauses on its way
REST_SECONDS = 1.5  # longer than a hand lies on a card that it means to take
STUCK_SECONDS = 8.0  # longer than anybody keeps quite still on a card

_TOUCHING = 1.0  # card sizes from a card's centre to fingertips that may move it
_LAYING = 0.7  # the same for fingertips that may lay one there
_NEAR = 2.5  # card sizes from a known place, within which a stray is worth a survey
_UNMOVED = 0.06  # card sizes by which two readings of an untouched card's corners may differ
_UPHEAVAL = 0.6  # share of the cards that change at once when the camera is knocked
_DEALT_SECONDS = 0.8  # of rest after a card has come: the dealer has finished
_VACANT_SECONDS = 0.7  # between readings of the empty places
_BEYOND_DOUBT = 0.985  # confidence at which the reader overrules the network, which sees no face there
_OVERSIZED = 1.35  # times the size of the known cards
_FEW_CARDS = 5
_VACANCIES = 32  # places remembered, where the dealer will lay the next cards


class Inventory:
    def __init__(self, reader: Reader, keys: Iterator[int]) -> None:
        self.places: list[PlaceTrack] = []
        self._reader, self._keys = reader, keys
        self._vacancies: deque[Corners] = deque(maxlen=_VACANCIES)
        self._fingered_at: dict[Corners, float] = {}  # vacancies where a card may have been laid, and when
        self._vacant_read_at = -math.inf
        self._strays: list[Stray] = []
        self._hands: Sequence[Hand] = ()
        self._changed_at = -math.inf  # when a card last came or went
        self._added_at = -math.inf
        self._sightings: list[tuple[float, SeenCard]] = []  # cards that may have been in a hand, and when

    @property
    def known(self) -> list[Corners]:
        """Where cards lie, and where they lay lately."""
        return [*(place.corners for place in self.places), *reversed(self._vacancies)]

    @property
    def _vacant(self) -> list[Corners]:
        return _vacant(tuple(self._vacancies), tuple(place.corners for place in self.places))

    @property
    def upheaval(self) -> bool:
        """Whether most cards have changed with nobody over them, as they do when the camera is knocked."""
        changed = sum(place.changed > PART and place.cover < 0.5 for place in self.places)
        return changed >= max(3, _UPHEAVAL * len(self.places))

    def mask(self, frame: SegmentedFrame) -> Array:
        """Return the share of each cell on which a known card lies."""
        mask = np.zeros(frame.thumbnail.shape[:2], np.float32)
        quads = project(frame.to_thumbnail, as_quads([place.corners for place in self.places]))
        for quad in np.rint(16 * quads.clip(-1e3, 1e3)).astype(np.int32):
            cv2.fillConvexPoly(mask, quad, 1, shift=4)
        return cv2.resize(mask, None, fx=1 / CELL, fy=1 / CELL, interpolation=cv2.INTER_AREA)

    def pending(self, t: float) -> bool:
        """Return whether a card may just have been laid where cards have been, and has yet to be read."""
        return any(at < t for at in self._fingered_at.values()) or any(
            t - stray.since < 2 * CALM_SECONDS and any(apart(stray.corners, old) < 1 for old in self.known)
            for stray in self._strays
        )

    def observe(self, frame: SegmentedFrame, hands: Sequence[Hand], mask: Array) -> None:
        """Note what this frame shows, without asking the reader."""
        self._hands = hands
        observe_places(frame, self.places)
        for place in self.places:
            place.touched = place.hidden and (place.touched or self._fingered(place.corners))
        self._fingered_at |= {old: frame.t for old in self._vacant if self._fingered(old, _LAYING)}
        # What was never read may be no card at all, and have any shape.
        shapes = [place.corners for place in self.places if place.card] or self.known
        self._strays = find_strays(frame, mask, shapes, self._strays)

    def read(self, frame: SegmentedFrame) -> None:
        """Read the places that have come clear or to rest, and the strays. Fill in what a survey missed."""
        t, due, counting = frame.t, [], self._reader.surveyed_at == frame.t
        for place in self.places:
            if place.was_passed_over:
                place.confirm(frame)
            if self._needs_reading(t, place) or (counting and not place.hidden and place.read_at < t):
                due.append(place)
        strays = [stray for stray in self._strays if _is_due(t - stray.since, t - stray.read_at)]
        looked_at: list[PlaceTrack | Stray] = [*due, *strays]
        vacant = self._uncovered(frame)
        # The network may overlook a card that is laid just in front of the dealer.
        if counting or t - self._vacant_read_at > _VACANT_SECONDS:
            vacant, self._vacant_read_at = self._vacant, t
        again = [seen.corners for since, seen in self._sightings if t - since >= CALM_SECONDS]
        readings = self._reader.read(frame, [*(each.corners for each in looked_at), *vacant, *again])
        for each in looked_at:
            each.read_at = t
        for found in filter(None, readings):
            self._admit(frame, found)
        self._sightings = [(since, seen) for since, seen in self._sightings if t - since < CALM_SECONDS]
        for place, seen in zip(due, readings, strict=False):
            if place in self.places and not (seen and seen.card):
                self._settle_unread(frame, place, seen)
        for stray in strays:
            vacancy = next((old for old in self._vacancies if apart(stray.corners, old) < PART), None)
            if (
                vacancy
                and self._reader.refused
                and t - stray.since > REST_SECONDS
                and not self._place_at(stray.corners)
            ):
                self._add(frame, SeenCard(0, None, stray.corners, 0.0))  # dealt, and past reading

    def survey_due(self, t: float) -> bool:
        """Return whether to read the whole picture: for what no place explains, and when the table is at
        rest.
        """
        since = t - self._reader.surveyed_at
        if since < CALM_SECONDS:
            return False
        stillness = sorted(t - place.moved_at for place in self.places)
        if self.upheaval:
            return _is_due(stillness[len(stillness) // 2], since, 3 * STILL_SECONDS)
        known = self.known
        puzzles = [
            t - stray.since
            for stray in self._strays
            if not known or any(apart(stray.corners, old) < _NEAR for old in known)
        ]
        puzzles += [
            place.still_for(t)
            for place in self.places
            if place.hidden and not (place.reached or place.outside)
        ]
        if any(CALM_SECONDS <= still <= since + CALM_SECONDS for still in puzzles):
            return True
        # Among few cards the next may be laid anywhere, and one that the network overlooks matters most.
        often = self._reader.refused or len(self.places) < _FEW_CARDS
        rested = self._rested(t)
        if since > (REST_SECONDS if often else STUCK_SECONDS):
            return rested > CALM_SECONDS or since > STUCK_SECONDS
        return t - self._added_at < since and rested > _DEALT_SECONDS

    def audit(self, frame: SegmentedFrame) -> None:
        """Hold the inventory against a survey of this frame."""
        usual, found = typical_size(self.known), list(map(frame.on_table, self._reader.table.cards))
        if usual and len(found) < CARDS_FOR_A_PLANE and not self.upheaval:
            # With so few to compare, the reader may take a square of the cloth for a card's outer rectangle.
            found = [seen for seen in found if size(seen.corners) < _OVERSIZED * usual]
        for seen in found:
            self._admit(frame, seen, at_rest=usual is None)

    def _rested(self, t: float) -> float:
        """Return for how long the table has been at rest. A hand may be fidgeting with a few won cards."""
        stillness = sorted(t - place.moved_at for place in self.places)
        return min(stillness[len(stillness) // 8] if stillness else math.inf, t - self._changed_at)

    def _fingered(self, corners: Corners, within: float = _TOUCHING) -> bool:
        return any(hand.position and reach(hand.position, corners) < within for hand in self._hands)

    def _uncovered(self, frame: SegmentedFrame) -> list[Corners]:
        """Return the vacancies that fingers have been at, once they are in sight again."""
        clear = [
            old
            for old, at in self._fingered_at.items()
            if at < frame.t and (frame.t > at + REST_SECONDS or kinds_on(frame, old)[PERSON] < TRACE)
        ]
        for old in clear:
            del self._fingered_at[old]
        return clear

    def _has_lain(self, t: float, seen: SeenCard) -> bool:
        """Return whether that card was read just so a while ago. If it was not read at all, it is noted."""
        for since, old in self._sightings:
            if old.card == seen.card and shift(old.corners, seen.corners) < _UNMOVED:
                return t - since >= CALM_SECONDS
        self._sightings.append((t, seen))
        return False

    def _place_at(self, corners: Corners) -> PlaceTrack | None:
        nearest = min(self.places, key=lambda place: apart(corners, place.corners), default=None)
        return nearest if nearest and same_place(corners, nearest.corners) else None

    def _needs_reading(self, t: float, place: PlaceTrack) -> bool:
        since = t - place.read_at
        if not place.hidden and place.card:  # A new card is read again, and so is one in dispute.
            return (place.readings < 2 or place.dissent is not None) and since > CALM_SECONDS
        if not place.hidden:
            return _is_due(t - place.confirmed_at, since, CALM_SECONDS)
        if place.outside or place.disturbed_at == t:
            return False
        if self._looks_bare(t, place):
            return since > STILL_SECONDS
        still = place.still_for(t)
        if place.cover < TRACE or not place.reached:
            return _is_due(still, since) or since > CALM_SECONDS > still
        return _is_due(still, since, CALM_SECONDS if place.cover < 0.5 else REST_SECONDS)

    def _looks_bare(self, t: float, place: PlaceTrack) -> bool:
        wait = STILL_SECONDS if place.kinds[TABLE] > 1 - TRACE else CALM_SECONDS
        return place.seems_bare and t - place.bare_since >= wait

    def _settle_unread(self, frame: SegmentedFrame, place: PlaceTrack, found: SeenCard | None) -> None:
        """Decide what to make of a place at which the reader names no card. It may have `found` one."""
        t = frame.t
        still = place.still_for(t)
        # What the reader says of one place may be only that the card lies askew.
        surveyed = self._reader.surveyed_at >= t - still
        if not place.hidden and place.kinds[TABLE] > 1 - PART and self._reader.surveyed_at == t:
            if place.card and place.readings >= 2:  # it has gone unnoticed, and must be accounted for
                place.disturbed_at, place.touched = t, True
                return
            self.places.remove(place)  # it never was a card
        if not place.hidden or (self.upheaval and not surveyed):
            return
        # Fingers may have left another card just where this one lay, and with the same outer ring.
        if found and found.guess:
            replaced = place.touched and found.guess != place.guess
        else:
            replaced = place.touched and (place.changed > PART if found else still < CALM_SECONDS)
        looks_the_same = place.changed < TRACE / 2 and place.bared > t and not replaced
        left_alone = place.kinds[CARD] > 0.5 and not place.touched
        # The reader may make a card of a gap between the borders of others.
        in_view = found if place.cover < TRACE and not place.seems_bare else None
        if self._looks_bare(t, place):
            self._vacate(t, place)
        elif in_view and not replaced and shift(in_view.corners, place.corners) < _UNMOVED:
            place.confirm(frame)
        elif in_view and replaced and still > CALM_SECONDS:
            self._vacate(t, place)
            self._add(frame, in_view)
        elif looks_the_same and (place.cover < TRACE or still > REST_SECONDS):
            place.confirm(frame)
        elif left_alone and still > CALM_SECONDS:
            place.confirm(frame)  # it is the light that has changed
        elif surveyed and still > (STUCK_SECONDS if place.reached else 2 * CALM_SECONDS):
            self._vacate(t, place)
            if place.kinds[CARD] > 0.5 and (found or self._reader.refused):
                self._add(frame, SeenCard(0, None, place.corners, 0.0))

    def _vacate(self, t: float, place: PlaceTrack) -> None:
        self.places.remove(place)
        others = [old for old in self._vacancies if not same_place(old, place.corners)]
        self._vacancies, self._changed_at = deque([*others, place.corners], _VACANCIES), t

    def _add(self, frame: SegmentedFrame, seen: SeenCard) -> None:
        self.places.append(PlaceTrack(next(self._keys), None, seen.corners, seen.confidence))
        self.places[-1].confirm(frame, seen)
        self._changed_at = self._added_at = frame.t

    def _admit(self, frame: SegmentedFrame, seen: SeenCard, at_rest: bool = False) -> None:
        """Take in one reading: a known card, perhaps moved, or a new one. Pass over a card in a hand."""
        here = self._place_at(seen.corners)
        if here and not here.hidden:
            if seen.card or not here.card:
                here.confirm(frame, seen)
            return
        under = [p for p in self.places if p.hidden and overlap(p.corners, seen.corners) > TRACE / 2]
        twins = [place for place in under if seen.card and place.card == seen.card]
        same = min(twins, key=lambda twin: apart(seen.corners, twin.corners), default=None)
        if here and not same and here.may_be(seen) and shift(here.corners, seen.corners) < _UNMOVED:
            same = here
        kinds = kinds_on(frame, seen.corners)
        still = frame.t - max((place.moved_at for place in under), default=frame.t)
        free = kinds[PERSON] + kinds[HELD] < TRACE and seen._covered < TRACE
        if self._fingered(seen.corners):
            free &= not under or still >= STILL_SECONDS
        elif seen.card and kinds[PERSON] < 0.5:
            free = seen._covered < TRACE  # the network may take a new card for one in a hand
        at_rest |= still > REST_SECONDS
        # The reader may take a deck's print for a finger. Where the dealer lays cards, the network decides.
        dealt = kinds[CARD] > 0.5 and among(seen.corners, self._vacant)
        shows = dealt or (seen.card and seen._covered < PART)
        if not (free or at_rest or (shows and self._has_lain(frame.t, seen))):
            return
        if is_bare(frame, seen.corners):
            return  # a gap between cards, in cloth of an ink's colour
        if same:
            same.confirm(frame, seen)
        elif seen.card or (not under and kinds[CARD] > 0.5):
            lying = sum(overlap(seen.corners, place.corners) for place in self.places if not place.hidden)
            # It may be the edges of other cards, a card's back, or a pale hand.
            faceless = kinds[CARD] + kinds[HELD] < PART and seen.confidence < _BEYOND_DOUBT and not under
            if lying < PART and not faceless:
                buried = [old for old in under if old is here or overlap(old.corners, seen.corners) > 0.5]
                self.places = [place for place in self.places if place not in buried]
                self._add(frame, seen)


@lru_cache(maxsize=1)
def _vacant(vacancies: tuple[Corners, ...], lying: tuple[Corners, ...]) -> list[Corners]:
    return [old for old in vacancies if not any(same_place(old, corners) for corners in lying)]


def _is_due(still: float, since_tried: float, wait: float = STILL_SECONDS) -> bool:
    """Return whether to try something that has lain still so long: once after `wait`, and then ever more
    seldom.
    """
    return still >= wait and (since_tried >= still or since_tried >= max(wait, 2 * STILL_SECONDS, still / 2))
