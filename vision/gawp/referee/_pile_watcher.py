"""Perception for piles. They are few, and their outlines are ragged, so the reader looks at every change."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from gawp._arrays import Array, Image
from gawp.reading._geometry import as_corners
from gawp.reading._reader import reread
from gawp.reading._table import Corners, SeenCard
from gawp.referee._backdrop import Change, grow
from gawp.referee._memory import STILL_SECONDS, Glance, Memory
from gawp.referee._observation import Observation
from gawp.referee._pile_ground import ground, looks_bare
from gawp.referee._pile_places import SAME_PILE
from gawp.referee._places import Outline, Place
from gawp.referee._shapes import Point, apart, centre, reach
from gawp.referee._watcher import Watcher

_STRAY_PIXELS = 2  # of an arm's shadow on a card that is otherwise clear
_CARD_AREAS = 0.2, 12.0  # of a change that may be a new pile; before any card is seen, their size is a guess
_MOST_SPOTS = 8
_LAID = 0.3  # share of its pixels that even a card of the table's colour changes
_FOUND_SECONDS = 8.0  # within which a card that was laid is found, if ever
_ALTERED = 0.1  # share of a card's pixels: less is the same card, lying as it did
_SEARCHES = 3  # readings of the whole picture that one such change earns
_SEARCH_GAP_SECONDS = 0.25
_IDLE_SEARCH_SECONDS = 3.0
_RESTING_SECONDS = 0.8  # of stillness, after which a hand beside a pile no longer holds it up
_PARKED_SECONDS = 1.0  # of stillness, after which even an arm is backdrop: people rest theirs on the table
_BARE_SECONDS = 0.28  # of stillness: an arm of the table's colour pauses on a pile for less
_READING_SECONDS = 0.8  # of trying, before a top card is called unread


@dataclass(eq=False, slots=True)
class _Spot:
    """Something has come to rest here, away from the piles."""

    centre: Point
    pixels: Array  # flat indexes into the thumbnail
    searches: int = _SEARCHES
    due: float = 0.0


class PileWatcher(Watcher):
    """Whatever comes to rest is read and becomes the backdrop."""

    def reset(self) -> None:
        super().reset()
        self._stale: dict[int, bool] = {}  # the keys of places not read since covered -> whether they altered
        self._unexplained: deque[_Spot] = deque(maxlen=_MOST_SPOTS)
        self._changed_at: Array = np.empty((0, 0))  # when a change at each pixel last came to rest
        self._shape: Corners | None = None
        self._grounds: dict[Place, Array] = {}

    def _follow(self, memory: Memory, t: float, image: Image, change: Change, survey: bool) -> Observation:
        card, glance = memory.card_pixels, self._glance(memory, t, image, change)
        self._stale = {
            place.key: self._stale.get(place.key, False)
            for place in memory.places
            if place.covered or place.key in self._stale
        }
        self._grounds = {place: colours for place, colours in self._grounds.items() if place in memory.places}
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
        if self._changed_at.shape != changed.shape:
            self._changed_at = np.full(changed.shape, -np.inf)
        self._changed_at[changed] = glance.t
        for place in memory.places:
            if changed[place.outline.mask].mean() > _ALTERED:
                self._stale[place.key] = True
        for place in memory.places:
            changed &= ~place.outline.margin
        count, patches, sizes, centres = cv2.connectedComponentsWithStats(changed.view(np.uint8))
        for patch in range(1, count):
            if _CARD_AREAS[0] <= sizes[patch, cv2.CC_STAT_AREA] / card**2 <= _CARD_AREAS[1]:
                x, y = (centres[patch] + 0.5) / memory.backdrop.scale - 0.5
                self._unexplained.append(_Spot((float(x), float(y)), np.flatnonzero(patches == patch)))
        memory.backdrop.absorb(glance.change, settled)

    def _read(self, memory: Memory, glance: Glance) -> None:
        t = glance.t
        due = [p for p in memory.places if p.key in self._stale and _readable(memory, glance, p)]
        altered = [p for p in due if self._stale[p.key] and t - p.examined_at >= _SEARCH_GAP_SECONDS]
        spots = [spot for spot in self._unexplained if t >= spot.due and _calm(memory, glance, spot.pixels)]
        found: Sequence[SeenCard] = ()
        if altered or spots or t - self._surveyed_at >= _IDLE_SEARCH_SECONDS:
            found = self._survey(t, glance.image).cards
        guesses = [place.corners for place in due] + self._guesses(spots)
        readings = reread(glance.image, guesses, memory.look) if guesses else []
        for place, reading in zip(due, readings, strict=False):
            place.examined_at = t if place in altered else place.examined_at
            near = [seen for seen in (*found, reading) if seen and _place_of(memory, seen) is place]
            self._update(memory, glance, place, _agreed(near))
        for seen in filter(None, (*found, *readings[len(due) :])):
            self._admit(memory, glance, seen)
        for spot in spots:
            explained = any(reach(spot.centre, place.corners) < SAME_PILE for place in memory.places)
            spot.due, spot.searches = t + _SEARCH_GAP_SECONDS, 0 if explained else spot.searches - 1
        self._unexplained = deque((spot for spot in self._unexplained if spot.searches), _MOST_SPOTS)

    def _guesses(self, spots: Sequence[_Spot]) -> list[Corners]:
        """A card at each spot, shaped like the last one read. A survey can pass over a lone solid card."""
        shape = self._shape
        return (
            [as_corners(np.add(shape, np.subtract(s.centre, centre(shape)))) for s in spots] if shape else []
        )

    def _admit(self, memory: Memory, glance: Glance, seen: SeenCard) -> None:
        """Take in a card that starts a new pile."""
        if seen.card and not _place_of(memory, seen):
            outline = Outline(seen.corners, memory.backdrop)
            if _calm(memory, glance, outline.core) and self._has_changed(glance, outline):
                memory.add(glance.t, seen)
                self._remember(memory, glance, memory.places[-1])
                memory.backdrop.absorb(glance.change, outline.margin)

    def _has_changed(self, glance: Glance, outline: Outline) -> bool:
        """A card laid changes the picture. A pattern in the cloth, however like a card, was always there."""
        changed = glance.change.solid
        if self._changed_at.shape == changed.shape:
            changed = changed | (glance.t - self._changed_at < _FOUND_SECONDS)
        return bool(changed[outline.mask].mean() >= _LAID)

    def _remember(self, memory: Memory, glance: Glance, place: Place) -> None:
        self._shape, self._grounds[place] = place.corners, ground(memory, glance, place)

    def _update(self, memory: Memory, glance: Glance, place: Place, seen: SeenCard | None) -> None:
        t, still = glance.t, memory.stillness(glance.t, place.outline.close)
        mask = place.outline.margin
        if seen and seen.card:
            if seen.card != place.card:
                place.key = next(self._keys)
                place.readings.clear()
            place.corners, place.outline = seen.corners, Outline(seen.corners, memory.backdrop)
            place.note(t, seen)
            self._remember(memory, glance, place)
        elif looks_bare(memory, glance, place, self._grounds.get(place)):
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


def _calm(memory: Memory, glance: Glance, pixels: Array) -> bool:
    """Whether a card there has been let go. One in a hand pauses too, but for less."""
    pixels = pixels[pixels < glance.reached.size]  # the thumbnail may have been made anew
    wait = _RESTING_SECONDS if glance.reached.ravel()[pixels].sum() > _STRAY_PIXELS else _BARE_SECONDS
    return memory.stillness(glance.t, pixels) >= wait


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
