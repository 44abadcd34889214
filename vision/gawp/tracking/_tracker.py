"""One observation for each frame: the same for a grid and for piles."""

from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from gawp._arrays import Array, Image
from gawp.reading._look import Look
from gawp.reading._table import Corners
from gawp.tracking._arms import Arm, find_arms
from gawp.tracking._backdrop import Backdrop, Difference
from gawp.tracking._camera import relocate
from gawp.tracking._cards import CALM_SECONDS, STILL_SECONDS, STUCK_SECONDS, UNDER_ARM, Cards
from gawp.tracking._ground import Ground, find_ghosts, judge_ground
from gawp.tracking._hands import Hands
from gawp.tracking._masks import grow, points_of, share
from gawp.tracking._observation import STEADY, Hand, Observation
from gawp.tracking._places import PlaceTrack
from gawp.tracking._reading import Frame, Reading, is_due
from gawp.tracking._shapes import typical_size

_BUSY_SECONDS = 0.055  # between looks: every frame at 15 fps, every other one at 30
_IDLE_SECONDS = 0.19  # the same while nothing stirs near the cards; no hand gets to one and grips it so fast
_STIRRING = 0.1  # card areas
_HOLDS = 1.2  # card sizes from the fingers, within which lies what they carry
_UPHEAVAL = 0.7  # share of the cards that change at once when the camera is knocked


class Tracker:
    def __init__(self, profile: Look | None = None) -> None:
        self._profile = profile
        self._keys = count(1)  # they outlast a reset, so that no new card is taken for an old one
        self._scene: _Scene | None = None

    def reset(self) -> None:
        self._scene = None

    def use_profile(self, profile: Look | None) -> None:
        self._profile = profile
        if self._scene:
            self._scene.reading.use_profile(profile)

    def wants(self, t: float) -> bool:
        """Whether a frame at that time is worth looking at."""
        scene = self._scene
        return not scene or not 0 <= t - scene.frame.t < (_BUSY_SECONDS if scene.busy else _IDLE_SECONDS)

    def observe(
        self, t: float, image: Image, survey: bool = False, in_play: Sequence[Corners] = ()
    ) -> Observation:
        """`survey` has the whole picture read afresh. Hands are followed round the places `in_play`."""
        self._scene = self._scene or _Scene(Frame(t, image, STEADY), Reading(self._profile), self._keys)
        return self._scene.observe(t, image, survey, in_play)


class _Scene:
    def __init__(self, frame: Frame, reading: Reading, keys: Iterator[int]) -> None:
        self.frame, self.reading, self.busy = frame, reading, True
        self._refreshed_at = frame.t
        self._hands = Hands()
        self._arms: list[Arm] = []  # of the last frame
        found = reading.survey(frame)
        self._cards = Cards(self._new_backdrop([seen.corners for seen in found]), keys)
        self._cards.start(frame.t, found)

    def observe(self, t: float, image: Image, survey: bool, in_play: Sequence[Corners]) -> Observation:
        cards, step = self._cards, min(t - self.frame.t, _IDLE_SECONDS)
        cards.focus(in_play)
        difference = self._compare(t, image)
        if difference.is_blank(bool(cards.places)):
            return self._report((), blind=True)
        if self._relocate():
            difference = self._compare(t, image)
        grounds = judge_ground(difference, cards.places, cards.zones.cards)
        hands, arms = self._find_hands(difference, grounds)
        for place in cards.places:
            place.like_table |= grounds.get(place, Ground.CHANGED) > Ground.CHANGED
            place.bare += (
                self._evidence(place, grounds.get(place), difference, arms, step) if place.hidden else 0
            )
        pending = self.reading.update(self.frame, cards, difference, arms, survey)
        stirring = difference.solid & cards.zones.near & (cards.backdrop.moved_at > t - 3 * STILL_SECONDS)
        self.busy = bool(grounds or (hands and any(place.hidden for place in cards.places)))
        self.busy |= int(np.count_nonzero(stirring)) > _STIRRING * cards.size**2
        self._refresh(difference, arms)
        return self._report(hands, pending=pending)

    def _report(self, hands: tuple[Hand, ...], blind: bool = False, pending: bool = False) -> Observation:
        frame, places = self.frame, tuple(place.report(blind) for place in self._cards.places)
        size, surveyed = (frame.image.shape[1], frame.image.shape[0]), self.reading.surveyed_at == frame.t
        return Observation(
            frame.t, size, places, hands, frame.pose, blind, pending, surveyed, self.reading.table
        )

    def _card_size(self, lying: Sequence[Corners]) -> float | None:
        return typical_size([self.frame.in_picture(corners) for corners in lying])

    def _new_backdrop(self, lying: Sequence[Corners]) -> Backdrop:
        backdrop = Backdrop(self.frame.t, self.frame.image, self.frame.pose, self._card_size(lying))
        self.reading.anchor(self.frame.t, backdrop)
        return backdrop

    def _compare(self, t: float, image: Image) -> Difference:
        difference = self._cards.backdrop.compare(t, image)
        pose, before = self._cards.backdrop.pose(image), self.frame.pose
        self.frame = Frame(t, image, before if np.abs(pose - before).max() < 1e-9 else pose)
        for place in self._cards.places:
            place.compare(difference)
        return difference

    def _relocate(self) -> bool:
        """If nearly every card has changed and the picture has come to rest, find the same faces again."""
        frame, places, backdrop = self.frame, self._cards.places, self._cards.backdrop
        if len(places) < 3 or sum(place.hidden for place in places) < _UPHEAVAL * len(places):
            return False
        still = sorted(backdrop.still(frame.t, place.outline.pixels) for place in places)[len(places) // 4]
        if not is_due(still, frame.t - self.reading.surveyed_at, 3 * STILL_SECONDS):
            return False
        self.reading.survey(frame)
        found = [(seen.card, seen.corners) for seen in self.reading.table.cards]
        pose = relocate([(place.card, place.corners) for place in places], found)
        if pose is not None:
            backdrop.aim(frame.image, pose)
        return pose is not None

    def _find_hands(
        self, difference: Difference, grounds: dict[PlaceTrack, Ground]
    ) -> tuple[tuple[Hand, ...], Array]:
        cards, backdrop, emptied = self._cards, self._cards.backdrop, np.zeros_like(difference.solid)
        for place, ground in grounds.items():
            if ground >= Ground.LIKELY:
                emptied |= place.outline.margin
        for mask in cards.lately_emptied(difference.t):
            emptied |= mask & ~difference.solid
        arms, mask = find_arms(
            difference, backdrop.moved_at == difference.t, cards.zones, emptied, self._arms, cards.size
        )
        self._arms = arms
        if not arms:
            return (), mask
        changed = points_of(np.flatnonzero(difference.solid & cards.zones.near), backdrop.size[0])
        held = (changed[np.abs(changed @ (1, 1j) - arm.fingers) < _HOLDS * cards.size] for arm in arms)
        inks = [self.reading.ink(self.frame, cards, points) for points in held]
        return self._hands.update(difference, arms, inks, cards.middle, cards.size, backdrop.to_table), mask

    def _evidence(
        self, place: PlaceTrack, ground: Ground | None, difference: Difference, arms: Array, step: float
    ) -> float:
        """How much this frame adds to the belief that a hidden place is bare. The weaker, the slower."""
        still = self._cards.backdrop.still(difference.t, place.outline.core)
        if share(arms, place.outline.pixels) > 2 * UNDER_ARM:
            return 2 * step / STUCK_SECONDS if ground else 0.0  # the arm may have the table's colours
        if ground is Ground.PLAIN:
            return 1.0
        if ground is Ground.LIKELY:
            return step / (1.2 * STILL_SECONDS)
        if not difference.sharp or self.reading.surveyed_at < difference.t - still:
            return 0.0  # the card has yet to be looked for elsewhere
        return step / CALM_SECONDS if ground else float(still > 2 * STUCK_SECONDS)

    def _refresh(self, difference: Difference, arms: Array) -> None:
        """Let new light, clutter and resting people become the backdrop, but not what lies on a card."""
        t, cards, backdrop = difference.t, self._cards, self._cards.backdrop
        hidden = [place.outline.mask for place in cards.places if place.hidden]
        if t - self._refreshed_at < CALM_SECONDS * (1 if hidden or arms.any() else 2):
            return
        self._refreshed_at = t
        if (
            not hidden
            and not self.busy
            and not backdrop.suits(self.frame.image, self._card_size(cards.known))
        ):
            cards.anchor(self._new_backdrop(cards.known))
            return
        still = t - backdrop.moved_at
        restless = (still < CALM_SECONDS) | (grow(difference.solid, 2) & (still < 3 * CALM_SECONDS))
        kept, table = np.zeros_like(restless), ~grow(cards.zones.cards, 1)
        if hidden:
            kept = np.logical_or.reduce(hidden)
            # An arm of the table's colour shows its movement only on the cards.
            if still[kept].min(initial=STUCK_SECONDS) < STUCK_SECONDS:
                restless |= arms | grow(kept, round(cards.size / 2))
        mask = ~grow(restless, 2)
        if arms.any():
            mask |= find_ghosts(
                difference, table & ~mask & (still > 2 * STILL_SECONDS), table & cards.zones.near
            )
        if np.count_nonzero(mask & table & difference.solid & cards.zones.near) > cards.size**2 / 2:
            self.reading.doubt()
        backdrop.absorb(difference, mask & ~kept)
