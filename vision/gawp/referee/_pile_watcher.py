"""Perception for piles. They are few, and their outlines are ragged, so the reader looks at every change."""

from collections.abc import Sequence

import cv2
import numpy as np

from gawp._arrays import Array, Image
from gawp.reading._reader import reread
from gawp.reading._table import SeenCard
from gawp.referee._backdrop import Change, grow
from gawp.referee._memory import STILL_SECONDS, Glance, Memory
from gawp.referee._observation import Observation
from gawp.referee._pile_places import SAME_PILE
from gawp.referee._places import Outline, Place
from gawp.referee._shapes import apart
from gawp.referee._watcher import Watcher

_STRAY_PIXELS = 2  # of an arm's shadow on a card that is otherwise clear
_NEW_CARD = 0.25  # card areas of change, away from the piles, that may be a card
_ALTERED = 0.1  # share of a card's pixels: less is the same card, lying as it did
_SEARCHES = 3  # readings of the whole picture that one such change earns
_SEARCH_GAP_SECONDS = 0.25
_IDLE_SEARCH_SECONDS = 3.0
_RESTING_SECONDS = 0.8  # of stillness, after which a hand beside a pile no longer holds it up
_PARKED_SECONDS = 1.0  # of stillness, after which even an arm is backdrop: people rest theirs on the table
_BARE_SECONDS = 0.28  # of stillness: an arm of the table's colour pauses on a pile for less
_READING_SECONDS = 0.8  # of trying, before a top card is called unread
_SURROUNDINGS = 4, 14  # thumbnail pixels from a top card: beyond its pile, and still in the same light
_ALIKE_LEVELS = 14  # by which a pixel of bare table differs from the most similar one nearby
_BARE = 0.85  # share of a place that must look like the table
_SAMPLES = 150


class PileWatcher(Watcher):
    """Whatever comes to rest is read and becomes the backdrop."""

    def reset(self) -> None:
        super().reset()
        self._stale: dict[int, bool] = {}  # the keys of places not read since covered -> whether they altered
        self._searches = 0

    def _follow(self, memory: Memory, t: float, image: Image, change: Change, survey: bool) -> Observation:
        card, glance = memory.card_pixels, self._glance(memory, t, image, change)
        self._stale = {
            place.key: self._stale.get(place.key, False)
            for place in memory.places
            if place.covered or place.key in self._stale
        }
        if change.solid.any() and memory.stillness(t, np.flatnonzero(change.solid)) < _RESTING_SECONDS:
            self._stirred_at = t
        self._let_settle(memory, glance, card)
        self._read(memory, glance)
        for place in memory.places:
            place.covered = place.key in self._stale
        memory.confirm(t, image)
        return self._report(t, image, glance)

    def _recover(
        self, memory: Memory, t: float, image: Image, change: Change, resized: bool
    ) -> Observation | None:
        """With so few cards, one new top moves most of the picture's edges. A knock moves every pile."""
        knocked = (
            change.displaced and len(memory.places) > 1 and all(place.covered for place in memory.places)
        )
        return super()._recover(memory, t, image, change, resized) if resized or knocked else None

    def _let_settle(self, memory: Memory, glance: Glance, card: float) -> None:
        """Absorb what has come to rest, and note which piles that alters."""
        still = glance.t - memory.backdrop.moved_at
        settled = ~grow(still < _PARKED_SECONDS, round(card / 2))
        loose = glance.change.solid & ~glance.reached
        if loose.any():
            islands = cv2.connectedComponents(grow(loose, 2).view(np.uint8))[1]
            settled |= ~np.isin(islands, [0, *np.unique(islands[still < STILL_SECONDS])]) & ~glance.reached
        changed = settled & glance.change.solid
        if not changed.any() and not (settled & glance.reached).any():
            return
        for place in memory.places:
            if changed[place.outline.mask].mean() > _ALTERED:
                self._stale[place.key] = True
        for place in memory.places:
            changed &= ~place.outline.margin
        if changed.sum() > _NEW_CARD * card**2:
            self._searches = _SEARCHES
        memory.backdrop.absorb(glance.change, settled)

    def _read(self, memory: Memory, glance: Glance) -> None:
        t, since = glance.t, glance.t - self._surveyed_at
        due = [
            place for place in memory.places if place.key in self._stale and _readable(memory, glance, place)
        ]
        found: Sequence[SeenCard] = ()
        altered = any(
            self._stale[place.key] and t - place.examined_at >= _SEARCH_GAP_SECONDS for place in due
        )
        if altered or since >= (_SEARCH_GAP_SECONDS if self._searches else _IDLE_SEARCH_SECONDS):
            found = self._survey(t, glance.image).cards
            self._searches = 0 if self._admit(memory, glance, found) else max(0, self._searches - 1)
        readings = reread(glance.image, [place.corners for place in due], memory.look) if due else []
        for place, reading in zip(due, readings, strict=True):
            place.examined_at = t if found or altered else place.examined_at
            near = [seen for seen in (*found, reading) if seen and _place_of(memory, seen) is place]
            self._update(memory, glance, place, _agreed(near))

    def _admit(self, memory: Memory, glance: Glance, found: Sequence[SeenCard]) -> bool:
        """Take in the cards that start new piles."""
        count = len(memory.places)
        for seen in found:
            outline = Outline(seen.corners, memory.backdrop)
            still = memory.stillness(glance.t, outline.close)
            clear = still >= (_RESTING_SECONDS if _under_arm(glance, outline) else STILL_SECONDS)
            if seen.card and clear and not _place_of(memory, seen):
                memory.add(glance.t, seen)
                memory.backdrop.absorb(glance.change, outline.margin)
        return len(memory.places) > count

    def _update(self, memory: Memory, glance: Glance, place: Place, seen: SeenCard | None) -> None:
        t, still = glance.t, memory.stillness(glance.t, place.outline.close)
        mask = place.outline.margin
        if seen and seen.card:
            if seen.card != place.card:
                place.key = next(self._keys)
                place.readings.clear()
            place.corners, place.outline = seen.corners, Outline(seen.corners, memory.backdrop)
            place.note(t, seen)
        elif _looks_bare(memory, glance, place):
            if still < (2 * _RESTING_SECONDS if _under_arm(glance, place.outline) else _BARE_SECONDS):
                return
            memory.places.remove(place)
        elif still < _READING_SECONDS or _under_arm(glance, place.outline):
            return
        elif self._stale[place.key]:
            place.key, place.read_at = next(self._keys), t
            place.readings.clear()
        self._stale.pop(place.key, None)
        memory.backdrop.absorb(glance.change, mask | place.outline.margin)


def _under_arm(glance: Glance, outline: Outline) -> bool:
    return bool(glance.reached.ravel()[outline.core].sum() > _STRAY_PIXELS)


def _readable(memory: Memory, glance: Glance, place: Place) -> bool:
    wait = _RESTING_SECONDS if _under_arm(glance, place.outline) else STILL_SECONDS
    return memory.stillness(glance.t, place.outline.pixels) >= wait


def _place_of(memory: Memory, seen: SeenCard) -> Place | None:
    place = min(memory.places, key=lambda place: apart(seen.corners, place.corners), default=None)
    return place if place and apart(seen.corners, place.corners) < SAME_PILE else None


def _agreed(readings: Sequence[SeenCard]) -> SeenCard | None:
    """The reading to believe, unless two contradict each other."""
    read = [seen for seen in readings if seen.card]
    return read[0] if len({seen.card for seen in read}) == 1 else None


def _looks_bare(memory: Memory, glance: Glance, place: Place) -> bool:
    """Whether the place has only colours that the table round it has. No card that the reader misses does."""
    near, far = _SURROUNDINGS
    around: Array = grow(place.outline.mask, far) & ~glance.reached
    for other in memory.places:
        around &= ~grow(other.outline.mask, near)
    table = glance.change.picture[around].astype(np.int16)
    table = table[:: len(table) // _SAMPLES + 1]
    inside = glance.change.picture.reshape(-1, 3)[place.outline.core]
    if not len(table) or not len(inside):
        return False
    distance = np.abs(inside[:, None] - table).max(axis=2).min(axis=1)
    return bool(np.mean(distance <= _ALIKE_LEVELS) >= _BARE)
