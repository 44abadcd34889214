"""Perception: one observation for each frame, at the least cost that will do."""

import math
from itertools import count
from statistics import median

import numpy as np

from gawp._arrays import Array, Image
from gawp.reading._look import Look
from gawp.reading._reader import read_table
from gawp.reading._table import Table
from gawp.referee._alignment import align
from gawp.referee._arms import Arms
from gawp.referee._backdrop import Backdrop, Change, brightness, contrast, grow
from gawp.referee._leftovers import Leftover, find_leftovers, is_ghost
from gawp.referee._memory import STILL_SECONDS, Glance, Memory
from gawp.referee._observation import Observation
from gawp.referee._places import Outline
from gawp.referee._shapes import SAME_PLACE, Point, apart, shift, size, warp

_BUSY_INTERVAL = 0.055  # seconds between looks: every frame at 15 fps, every other one at 30
_IDLE_INTERVAL = 0.19  # the same while nothing stirs; no hand gets in and out so fast
_IDLE_AFTER_SECONDS = 0.15
_DEFAULT_CARD_PIXELS = 9.0  # in the thumbnail, until a card has been seen

# A survey reads the whole picture, and costs as much as decoding a second of video.
_SURVEY_GAP_SECONDS = 0.3
_FIRST_RESURVEY_SECONDS, _LAST_RESURVEY_SECONDS = 0.5, 30.0  # the wait grows while surveys find nothing new
_EMPTY_RESURVEY_SECONDS = 2.0  # the longest wait while no card is known
_PUZZLE_SECONDS = 0.18  # that a change lies still and unexplained before it earns a survey
_PUZZLE_ON_ARM_SECONDS = 2.5
_RELIT = 0.2  # change of light, as a logarithm, after which the inks are learnt again

_CARD_AREAS = 0.3, 1.7  # of a change that may be one card
_ABSORB_GAP_SECONDS = 0.8
_GHOST_SECONDS, _CLUTTER_SECONDS, _RESTING_ARM_SECONDS = 0.4, 1.0, 6.0  # of stillness, to become backdrop

_DARK_LEVELS = 14  # the brightest part of a picture in which nothing can be read
_FEATURELESS_LEVELS = 14  # the strongest edge in a picture of a hand or a cloth on the lens
_WHOLESALE = 0.4  # share of the picture changed, or logarithm of its gain, that no hand accounts for
_UPHEAVAL = 0.8  # share of the cards that have changed at once, when the camera or the light has
_GIVE_UP_SECONDS = 1.5  # of a still picture that fits nothing remembered
_NOTICEABLE = 0.15  # card sizes by which the camera must move for it to be news


class Watcher:
    def __init__(self, profile: Look | None = None) -> None:
        self._profile = profile
        self._keys = count(1)
        self.reset()

    def reset(self) -> None:
        self._memory: Memory | None = None
        self._arms = Arms()
        self._table = Table(0, 0, ())
        self._looked_at = self._stirred_at = self._surveyed_at = self._absorbed_at = -math.inf
        self._sought_at = -math.inf
        self._resurvey_after = _FIRST_RESURVEY_SECONDS
        self._lost_since: float | None = None

    def wants(self, t: float) -> bool:
        """Whether a frame at that time is worth looking at."""
        idle = self._looked_at - self._stirred_at > _IDLE_AFTER_SECONDS
        return not 0 <= t - self._looked_at < (_IDLE_INTERVAL if idle else _BUSY_INTERVAL)

    def observe(self, t: float, image: Image, survey: bool = False) -> Observation:
        """`survey` asks for the whole picture to be read afresh."""
        self._looked_at = t
        memory = self._memory or self._start(t, image, self._survey(t, image))
        change = memory.backdrop.compare(t, image)
        if _is_blind(change, bool(memory.places)):
            return self._report(t, image, blind=True)
        covered = memory.mark_covered(change)
        resized = memory.backdrop.full_size != image.shape[1::-1]
        if resized or change.displaced or covered > max(2, _UPHEAVAL * len(memory.places)):
            self._stirred_at = t
            if report := self._recover(memory, t, image, change, resized):
                return report
        else:
            self._lost_since = None
        return self._follow(memory, t, image, change, survey)

    def _follow(self, memory: Memory, t: float, image: Image, change: Change, survey: bool) -> Observation:
        backdrop, card = memory.backdrop, _card_pixels(memory)
        glance, leftovers = Glance(t, image, change, (), change.solid), []
        if change.solid.any():
            glance = Glance(t, image, change, *self._arms.find(t, change, card, backdrop.scale))
            if memory.stillness(t, np.flatnonzero(change.solid)) < STILL_SECONDS:
                self._stirred_at = t
            leftovers = find_leftovers(memory, glance, card, arms_too=False)
            memory.examine(glance, self._spots(memory, t, leftovers))
        if backdrop.absorbed(change):
            leftovers = []  # some are cards by now, and the next frame shows which
        if survey or self._survey_due(memory, glance, leftovers):
            self._audit(memory, glance)
        memory.confirm(t, image)
        self._absorb(memory, glance, card)
        pending = any(_may_be_card(left) and left.still < _CLUTTER_SECONDS for left in leftovers)
        return self._report(t, image, glance, pending=pending)

    def _report(
        self,
        t: float,
        image: Image,
        glance: Glance | None = None,
        blind: bool = False,
        lost: bool = False,
        moved: Array | None = None,
        pending: bool = False,
    ) -> Observation:
        places = self._memory.places if self._memory else []
        return Observation(
            t,
            (image.shape[1], image.shape[0]),
            tuple(place.sighting(hidden=blind or lost) for place in places),
            glance.arms if glance else (),
            blind,
            lost,
            moved,
            pending,
            self._surveyed_at == t,
            self._table,
        )

    def _spots(self, memory: Memory, t: float, leftovers: list[Leftover]) -> list[Point]:
        """Where something of a card's size has just come to rest."""
        since, self._sought_at = t - self._sought_at, t
        fresh = [
            left
            for left in leftovers
            if _may_be_card(left) and STILL_SECONDS <= left.still < _PUZZLE_SECONDS + since
        ]
        spots = ((left.centre + 0.5) / memory.backdrop.scale - 0.5 for left in fresh)
        return [(float(x), float(y)) for x, y in spots] if memory.shapes else []

    def _survey(self, t: float, image: Image) -> Table:
        self._surveyed_at, self._table = t, read_table(image, self._profile)
        if self._memory and self._table._look:
            self._memory.look = self._table._look
            self._memory.backdrop.relit[:] = 1
        return self._table

    def _survey_due(self, memory: Memory, glance: Glance, leftovers: list[Leftover]) -> bool:
        t = glance.t
        since = t - self._surveyed_at
        if since < _SURVEY_GAP_SECONDS:
            return False
        puzzles = [(left.still, False) for left in leftovers if not left.beside_covered or _may_be_card(left)]
        puzzles += [
            (
                memory.stillness(t, place.outline.close),
                bool(glance.reached.ravel()[place.outline.pixels].any()),
            )
            for place in memory.places
            if place.covered
        ]
        for still, on_arm in puzzles:
            wait = _PUZZLE_ON_ARM_SECONDS if on_arm else _PUZZLE_SECONDS
            if wait <= still < since + wait:
                return True
        if glance.arms or any(place.covered for place in memory.places):
            return False
        relit = np.abs(np.log(memory.backdrop.relit * glance.change.gain)).max() > _RELIT
        longest = _LAST_RESURVEY_SECONDS if memory.places else _EMPTY_RESURVEY_SECONDS
        return (relit and since > _EMPTY_RESURVEY_SECONDS) or since >= min(self._resurvey_after, longest)

    def _audit(self, memory: Memory, glance: Glance) -> None:
        table = self._survey(glance.t, glance.image)
        memory.backdrop.relit /= glance.change.gain
        before = [(place.key, place.card) for place in memory.places]
        memory.admit(glance, table.cards)
        settled = before == [(place.key, place.card) for place in memory.places] and all(f for _, f in before)
        self._resurvey_after = _LAST_RESURVEY_SECONDS if settled and before else 2 * self._resurvey_after
        if not memory.backdrop.suits(_card_size(memory)) and not glance.arms and not _any_covered(memory):
            self._rebuild(memory, glance.t, glance.image, table, np.eye(3))

    def _absorb(self, memory: Memory, glance: Glance, card: float) -> None:
        """Let lasting changes become the backdrop: new light, clutter, and arms that have come to rest."""
        t, change, backdrop = glance.t, glance.change, memory.backdrop
        if t - self._absorbed_at < _ABSORB_GAP_SECONDS or backdrop.absorbed(change):
            return
        self._absorbed_at = t
        mask = np.zeros_like(change.solid)
        for left in find_leftovers(memory, glance, card, arms_too=True):
            wait = _RESTING_ARM_SECONDS if left.on_arm else _CLUTTER_SECONDS
            inert = (
                left.still >= wait and not left.beside_covered and t - self._surveyed_at < left.still + wait
            )
            if inert or (left.still >= _GHOST_SECONDS and is_ghost(left, glance)):
                mask.ravel()[left.pixels] = True
                if left.on_arm and not inert:
                    self._resurvey_after = _FIRST_RESURVEY_SECONDS  # it may have hidden cards
        if not _any_covered(memory):
            specks = change.solid & ~grow(~grow(~change.solid, 1), 2)
            mask |= (~grow(change.solid & ~specks, 3) & ~glance.reached) & (
                t - backdrop.moved_at > _GHOST_SECONDS
            )
        if mask.any():
            backdrop.absorb(change, mask)

    def _recover(
        self, memory: Memory, t: float, image: Image, change: Change, resized: bool
    ) -> Observation | None:
        """The picture no longer fits. Returns None if that may only be the work of arms."""
        if self._lost_since is None:
            self._lost_since = t
        moving = float(np.mean(memory.backdrop.moved_at == t))
        pixels = np.concatenate([place.outline.pixels for place in memory.places] or [np.zeros(1, int)])
        shaking = np.mean(memory.backdrop.moved_at.ravel()[pixels] == t) > 0.15
        lost_for = t - self._lost_since
        wait = min(_EMPTY_RESURVEY_SECONDS, max(_SURVEY_GAP_SECONDS, lost_for / 2))
        if (not shaking or lost_for > 2 * _SURVEY_GAP_SECONDS) and t - self._surveyed_at >= wait:
            table = self._survey(t, image)
            remembered = [(place.card, place.corners) for place in memory.places]
            mapping = align(remembered, [(seen.card, seen.corners) for seen in table.cards])
            if mapping is not None:
                far = any(shift(corners, warp(corners, mapping)) > _NOTICEABLE for _, corners in remembered)
                self._rebuild(memory, t, image, table, mapping)
                return self._report(t, image, moved=mapping if far else None)
            if not memory.places or (lost_for >= _GIVE_UP_SECONDS and (moving < 0.002 or resized)):
                self._start(t, image, table)
                return self._report(t, image, lost=True)
        return self._report(t, image, lost=True) if resized or change.displaced else None

    def _start(self, t: float, image: Image, table: Table) -> Memory:
        """Believe this picture, and nothing from before it."""
        card = median(size(seen.corners) for seen in table.cards) if table.cards else None
        self._memory = Memory(Backdrop(t, image, card), self._keys, table._look or self._profile)
        for seen in table.cards:
            self._memory.add(t, seen)
        self._lost_since, self._resurvey_after, self._stirred_at = None, _FIRST_RESURVEY_SECONDS, t
        return self._memory

    def _rebuild(self, memory: Memory, t: float, image: Image, table: Table, mapping: Array) -> None:
        """Carry the remembered cards over into a picture that has moved, or is lit anew."""
        for place in memory.places:
            place.corners = warp(place.corners, mapping)
        old, backdrop = memory.backdrop, Backdrop(t, image, _card_size(memory))
        doubted = np.zeros(backdrop.size[::-1], bool)
        trusted = doubted.copy()
        for place in memory.places:
            found = next((s for s in table.cards if apart(s.corners, place.corners) < SAME_PLACE), None)
            same = found is not None and found.card == place.card
            place.corners = found.corners if found and same else place.corners
            place.outline, place.covered = Outline(place.corners, backdrop), not same
            (trusted if same else doubted)[place.outline.mask] = True
        backdrop.inherit(t, image, old, mapping, trusted, doubted)
        memory.backdrop, self._lost_since, self._resurvey_after = backdrop, None, _LAST_RESURVEY_SECONDS / 10


def _is_blind(change: Change, had_cards: bool) -> bool:
    if not change.solid.any() and had_cards and change.gain.min() > 0.5:
        return False
    grey = brightness(change.picture)
    if grey.max() < _DARK_LEVELS:
        return True
    wholesale = change.solid.mean() > _WHOLESALE or np.abs(np.log(change.gain)).max() > _WHOLESALE
    return bool(had_cards and wholesale and contrast(grey).max() < _FEATURELESS_LEVELS)


def _may_be_card(left: Leftover) -> bool:
    return _CARD_AREAS[0] <= left.area <= _CARD_AREAS[1]


def _any_covered(memory: Memory) -> bool:
    return any(place.covered for place in memory.places)


def _card_size(memory: Memory) -> float | None:
    return median(map(size, memory.shapes)) if memory.shapes else None


def _card_pixels(memory: Memory) -> float:
    card = _card_size(memory)
    return card * float(memory.backdrop.scale[0]) if card else _DEFAULT_CARD_PIXELS
