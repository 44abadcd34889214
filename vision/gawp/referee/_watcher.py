"""Perception: one observation for each frame, at the least cost that will do."""

import math
from dataclasses import replace
from itertools import count
from statistics import median

import numpy as np

from gawp._arrays import Array, Image
from gawp.reading._look import Look
from gawp.reading._reader import read_table
from gawp.reading._table import Table
from gawp.referee._alignment import align, carry_over
from gawp.referee._arms import Arms
from gawp.referee._backdrop import Backdrop, Change
from gawp.referee._leftovers import PENDING_SECONDS, Leftover, absorb_lasting, find_leftovers, refilling
from gawp.referee._memory import CALM_SECONDS, STILL_SECONDS, Glance, Memory
from gawp.referee._observation import Observation
from gawp.referee._places import Outline
from gawp.referee._shapes import Point, shift, typical_size, warp

_BUSY_INTERVAL = 0.055  # seconds between looks: every frame at 15 fps, every other one at 30
_IDLE_INTERVAL = 0.24  # the same while nothing stirs; no hand gets in and out so fast
_IDLE_AFTER_SECONDS = 0.15
_ABSORB_GAP_SECONDS = 0.7

# A survey reads the whole picture, and costs as much as decoding a second of video.
_SURVEY_GAP_SECONDS = 0.3
_FIRST_RESURVEY_SECONDS, _LAST_RESURVEY_SECONDS = 0.5, 30.0  # the wait grows while surveys find nothing new
_DOUBT_RESURVEY_SECONDS = 2.0  # the longest wait while there is reason to think that cards are unknown
_PUZZLE_SECONDS = 0.18  # that a change lies still and unexplained before it earns a survey
_SLOW_PUZZLE_SECONDS = 2.5  # the same under an arm, or far from the cards
_RELIT = 0.2  # change of light, as a logarithm, after which the inks are learnt again

_FEWEST = 4  # cards: when fewer change at once, it is a take
_UPHEAVAL = 0.75  # share of the cards that have changed at once, when the camera or the light has
_BLOCKED_SECONDS = 5.0  # for which something large may be in the way
_GIVE_UP_SECONDS = 1.5  # of a still picture that fits nothing remembered
_SHAKING, _MOTIONLESS = 0.15, 0.002  # shares of the pixels that move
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
        self._blind = False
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
        self._blind = change.is_blank(bool(memory.places), self._blind)
        if self._blind:
            return self._report(t, image, blind=True)
        memory.mark_covered(change)
        resized = memory.backdrop.full_size != image.shape[1::-1]
        if resized or change.displaced or (memory.any_covered and _all_changed(memory, change.solid)):
            self._stirred_at = t
            if report := self._recover(memory, t, image, change, resized):
                return report
        else:
            self._lost_since = None
        return self._follow(memory, t, image, change, survey)

    def _glance(self, memory: Memory, t: float, image: Image, change: Change) -> Glance:
        if not change.solid.any():
            return Glance(t, image, change, (), change.solid)
        if memory.stillness(t, np.flatnonzero(change.solid)) < STILL_SECONDS:
            self._stirred_at = t
        arms, reached = self._arms.find(t, change, memory)
        memory.backdrop.reached_at[reached] = t
        return Glance(t, image, change, arms, reached)

    def _follow(self, memory: Memory, t: float, image: Image, change: Change, survey: bool) -> Observation:
        glance = self._glance(memory, t, image, change)
        leftovers = find_leftovers(memory, glance, arms_too=False)
        memory.examine(glance, self._spots(memory, t, leftovers))
        if memory.backdrop.absorbed(change):
            leftovers = find_leftovers(memory, glance, arms_too=False)
        if survey or self._survey_due(memory, glance, leftovers):
            self._audit(memory, glance)
            if _misled(memory, glance, self._table):
                self._start(t, image, self._table)
                return self._report(t, image, lost=True)
        memory.confirm(t, image)
        self._absorb(memory, glance)
        fresh = [left for left in leftovers if left.still < PENDING_SECONDS]
        pending = any(left.may_be_card for left in fresh)
        return replace(self._report(t, image, glance, pending=pending), refilling=refilling(memory, fresh))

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
        """Where something of a card's size has just come to rest. Each gets three tries."""
        since, self._sought_at = t - self._sought_at, t
        waits = STILL_SECONDS, 2 * STILL_SECONDS, CALM_SECONDS
        return [
            left.centre
            for left in leftovers
            if memory.shapes and left.may_be_card and any(wait <= left.still < wait + since for wait in waits)
        ]

    def _survey(self, t: float, image: Image) -> Table:
        self._surveyed_at, self._table = t, read_table(image, self._profile)
        if self._memory and self._table._look:
            self._memory.look = self._table._look
        return self._table

    def _survey_due(self, memory: Memory, glance: Glance, leftovers: list[Leftover]) -> bool:
        t = glance.t
        since = t - self._surveyed_at
        if since < _SURVEY_GAP_SECONDS:
            return False
        waits = [(left.still, _PUZZLE_SECONDS if left.nearby else _SLOW_PUZZLE_SECONDS) for left in leftovers]
        for outline in (place.outline for place in memory.places if place.covered):
            wait = _SLOW_PUZZLE_SECONDS if glance.reached.ravel()[outline.close].any() else _PUZZLE_SECONDS
            waits.append((memory.stillness(t, outline.close), wait))
        if glance.reached.any():  # an arm that lies quite still may be a row of new cards
            waits.append((memory.stillness(t, np.flatnonzero(glance.change.solid)), 2 * CALM_SECONDS))
        if any(wait <= still < since + wait for still, wait in waits) and not memory.backdrop.absorbed(
            glance.change
        ):
            return True
        relit = np.abs(np.log(memory.backdrop.relit * glance.change.gain)).max() > _RELIT
        longest = _DOUBT_RESURVEY_SECONDS if relit or not memory.places else _LAST_RESURVEY_SECONDS
        return since >= min(self._resurvey_after, longest) and not memory.any_covered

    def _audit(self, memory: Memory, glance: Glance) -> None:
        table = self._survey(glance.t, glance.image)
        before = [(place.key, place.card) for place in memory.places]
        memory.admit(glance, table.cards)
        memory.retract(table.cards)
        memory.backdrop.relit = (
            np.ones(3) if memory.backdrop.absorbed(glance.change) else 1 / glance.change.gain
        )
        agreed = before == [(place.key, place.card) for place in memory.places]
        if agreed and before and all(card for _, card in before):
            self._resurvey_after = _LAST_RESURVEY_SECONDS
        else:
            self._resurvey_after = min(2 * self._resurvey_after, _LAST_RESURVEY_SECONDS)
        if not (memory.backdrop.suits(memory.card_size) or glance.arms or memory.any_covered):
            carry_over(memory, glance.t, glance.image, table, np.eye(3))
            self._absorbed_at = glance.t

    def _absorb(self, memory: Memory, glance: Glance) -> None:
        stuck = memory.any_covered and not glance.arms
        gap = _PUZZLE_SECONDS if stuck else _ABSORB_GAP_SECONDS
        if glance.t - self._absorbed_at >= gap and not memory.backdrop.absorbed(glance.change):
            self._absorbed_at = glance.t
            if absorb_lasting(memory, glance, self._surveyed_at):
                self._resurvey_after = min(self._resurvey_after, _DOUBT_RESURVEY_SECONDS)

    def _recover(
        self, memory: Memory, t: float, image: Image, change: Change, resized: bool
    ) -> Observation | None:
        """The picture no longer fits. Returns None if that may only be the work of arms."""
        if self._lost_since is None:
            self._lost_since = t
        lost_for = t - self._lost_since
        knocked = change.detailed and (_all_changed(memory, change.traces) or not memory.places)
        if not (resized or knocked or lost_for >= _BLOCKED_SECONDS):
            return None
        moving = memory.backdrop.moved_at == t
        shaking = np.count_nonzero(moving & memory.mask()) > _SHAKING * np.count_nonzero(memory.mask())
        wait = min(_DOUBT_RESURVEY_SECONDS, max(_SURVEY_GAP_SECONDS, lost_for / 2))
        if (not shaking or lost_for > 2 * _SURVEY_GAP_SECONDS) and t - self._surveyed_at >= wait:
            table = self._survey(t, image)
            remembered = [(place.card, place.corners) for place in memory.places]
            mapping = align(remembered, [(seen.card, seen.corners) for seen in table.cards])
            motionless = resized or moving.mean() < _MOTIONLESS
            if mapping is not None:
                far = (
                    median(shift(corners, warp(corners, mapping)) for _, corners in remembered) > _NOTICEABLE
                )
                if not (far or motionless or lost_for >= _GIVE_UP_SECONDS):
                    return None
                carry_over(memory, t, image, table, mapping)
                self._lost_since, self._resurvey_after = None, _DOUBT_RESURVEY_SECONDS
                return self._report(t, image, moved=mapping if far else None)
            patience = _GIVE_UP_SECONDS if table.cards or resized else _BLOCKED_SECONDS
            if not remembered or (lost_for >= patience and motionless):
                self._start(t, image, table)
                return self._report(t, image, lost=True)
        cleared = self._surveyed_at >= self._lost_since and 2 * len(self._table.cards) < len(memory.places)
        return self._report(t, image, lost=True) if resized or (change.displaced and not cleared) else None

    def _start(self, t: float, image: Image, table: Table) -> Memory:
        """Believe this picture, and nothing from before it."""
        backdrop = Backdrop(t, image, typical_size([seen.corners for seen in table.cards]))
        self._memory = Memory(backdrop, self._keys, table._look or self._profile)
        for seen in table.cards:
            self._memory.add(t, seen)
        self._lost_since, self._resurvey_after, self._stirred_at = None, _FIRST_RESURVEY_SECONDS, t
        return self._memory


def _misled(memory: Memory, glance: Glance, table: Table) -> bool:
    """Whether the reader sees more cards lying still, in what passes for an arm, than a hand can hold."""
    unknown = [seen for seen in table.cards if seen.card and not memory.place_of(seen)]
    outlines = (Outline(seen.corners, memory.backdrop) for seen in unknown)
    return (
        sum(memory.stillness(glance.t, outline.close) >= 2 * CALM_SECONDS for outline in outlines) >= _FEWEST
    )


def _all_changed(memory: Memory, mask: Array) -> bool:
    changed = sum(np.count_nonzero(mask.ravel()[place.outline.pixels]) > 0 for place in memory.places)
    return bool(changed >= max(_FEWEST, _UPHEAVAL * len(memory.places)))
