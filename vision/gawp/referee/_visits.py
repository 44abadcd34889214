"""Where hands have been lately, and so which of them may have lifted or laid a card."""

import math
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile
from typing import NamedTuple

from gawp.common import Corners, Point, bearing, centre
from gawp.referee._outings import GRIP_SECONDS, Centre, Trail, arm_of
from gawp.referee._players import Arm, Players
from gawp.tracking import Hand, Observation, middle, reach, size

MEMORY_SECONDS = 10.0  # longer than any take, and than a winner takes to lay the cards down
ONE_BY_ONE_SECONDS = 4.5  # at most, between the cards of one take
AT_ONCE_SECONDS = 1.5  # the same in one reach; also the longest that a verdict waits for a hand
FIRM = 0.4  # a grip that may have lifted or laid a card

_SAME_FRAME_SECONDS = 0.001
_LOOK_ROUND_SECONDS = 25.0  # between lessons from the hands at home; more would only repeat one another
_STRAYED_DEGREES = 20.0  # by which a resting hand may lie towards a neighbour
_AT_CARD = 0.72  # card sizes from its centre to the fingertips that hold it
_PASSING = 0.15  # share of a grip that a hand has which only passed
_OUTING_SECONDS = 0.7  # from a card to the player's own place
_LYING_SECONDS = 0.5  # at a card that stays in sight: a hand that means to take it is quicker
_HAND_LENGTH = 1.5  # card sizes from a cuff to the fingertips
_STAY = 0.8  # card sizes within which a hand that goes for no card stays, fidget as it may
_GOING_HOME = 3.0  # card sizes a second, away from the middle
_CARRIED = 0.3  # card areas, summed over the frames of a hand's way home, that plainly show a card in it
_FAINT = 0.1  # share of that which is worth weighing
_AT_HOME = 3.5  # card sizes from the middle, beyond which a hand is in front of its owner
_RESTING = 0.3  # card sizes within which a resting hand stays


@dataclass(frozen=True, slots=True)
class Visit:
    """One hand's stay at one card."""

    arm: Arm
    grip: float  # 0 for a hand that stayed far off, 1 for one that rested on the card
    arrived: float
    left: float
    idle: bool = False  # it had no designs on the card: it had long been lying there, or was dealing


class Carrier(NamedTuple):
    """A hand that seemed to carry a card away from the middle of the table."""

    arm: Arm
    plainness: float  # from 0 to 1


class Trails:
    def __init__(self) -> None:
        self.players = Players()
        self.middle: Point = (0.0, 0.0)  # of the cards in play, from which directions are taken
        self.card = 1.0  # a card's size
        self._outings: dict[int, list[float]] = {}  # when each hand has been seen at the cards
        self._deals: deque[tuple[float, int]] = deque(maxlen=8)  # when a hand laid a new card, and its key
        self._takers: dict[float, list[Arm]] = {}  # by the time of each take
        self._at_home: deque[tuple[float, dict[int, float]]] = deque()  # resting hands' directions, by key
        self._looked_round_at = -math.inf
        self._trails: dict[int, deque[tuple[float, Hand]]] = {}

    def record(self, seen: Observation) -> None:
        hidden = [place.corners for place in seen.places if place.hidden]
        for hand in seen.hands:
            self._trails.setdefault(hand.key, deque()).append((seen.t, hand))
            if self._is_out(hand, hidden):
                self._outings.setdefault(hand.key, []).append(seen.t)
        # Each outing teaches how its arm looks, also one that takes nothing.
        for key, times in list(self._outings.items()):
            if seen.t > times[-1] + _OUTING_SECONDS or seen.t > times[0] + ONE_BY_ONE_SECONDS:
                del self._outings[key]
                if len(times) > 2:
                    self.players.learn(self._arm(self._trails[key], times[0], times[-1]))
        self._note_hands_at_home(seen)
        for trail in self._trails.values():
            while trail and trail[0][0] < seen.t - MEMORY_SECONDS:
                trail.popleft()
        self._trails = {key: trail for key, trail in self._trails.items() if trail}

    def visits(self, corners: Corners, since: float, until: float = math.inf) -> list[Visit]:
        """Return those of the hands that came near between those times, in order of arrival."""
        visits = (self._visit(trail, corners, since, until) for trail in self._trails.values())
        return sorted(filter(None, visits), key=lambda visit: visit.arrived)

    def grips(self, corners: Corners, since: float) -> list[Visit]:
        return [visit for visit in self.visits(corners, since) if visit.grip >= FIRM]

    def carriers(self, since: float, until: float) -> list[Carrier]:
        """Return the hands that were seen going home with cards that left between those times."""
        found = []
        for trail in self._trails.values():
            going = [
                (t, hand.holding)
                for (before, was), (t, hand) in pairwise(trail)
                if since <= t <= until + _OUTING_SECONDS and was.position and hand.position
                if math.dist(hand.position, self.middle) - math.dist(was.position, self.middle)
                > _GOING_HOME * self.card * (t - before)
            ]
            if (plainness := sum(held for _, held in going) / _CARRIED) > _FAINT:
                found.append(Carrier(self._arm(trail, going[0][0], going[0][0]), min(1.0, plainness)))
        return found

    def same_player(self, first: Visit | None, second: Visit | None) -> bool:
        """Return whether two visits are likely one player's. A hand that was not seen may be anybody's."""
        return first is None or second is None or self.players.are_one(first.arm, second.arm)

    def note_take(self, t: float, visits: Sequence[Visit], shared: bool) -> None:
        """Learn from the hands of the take that is called at `t`. People may yet say whose they were."""
        arms = list({visit.arm.hand: visit.arm for visit in visits if visit.grip >= FIRM}.values())
        self._takers[t] = [] if shared or t in self._takers else arms

    def note_deal(self, visit: Visit, corners: Corners) -> None:
        """Remember that this hand is dealing, unless another player's was at that place too."""
        if all(
            self.same_player(visit, grip) for grip in self.grips(corners, visit.arrived - AT_ONCE_SECONDS)
        ):
            self._deals.append((visit.left, visit.arm.hand))

    def answer(self, takers: Mapping[float, int]) -> None:
        """Take people's word for who made the takes that were called at those times."""
        self.players.answer(
            {
                arm: player
                for t, player in takers.items()
                for called, arms in self._takers.items()
                if math.isclose(t, called, abs_tol=_SAME_FRAME_SECONDS)
                for arm in arms
            }
        )

    def arm(self, hand: Hand) -> Arm:
        """Return the arm of a hand that is in sight now."""
        trail = self._trails[hand.key]
        return self._arm(trail, trail[-1][0], trail[-1][0])

    def is_resting(self, hand: Hand) -> bool:
        """Return whether it has lain in one place for a while."""
        trail = self._trails[hand.key]
        now = trail[-1][0]
        return hand.position is not None and _kept_still(
            trail, now - _OUTING_SECONDS, now, _RESTING * self.card
        )

    def _note_hands_at_home(self, seen: Observation) -> None:
        """A hand that rests in front of a seat shows how that player looks, and is not one that reaches."""
        if not self.players.seated:
            return
        at_home = {
            hand: bearing(centre([hand.palm or hand.position, hand.owner]), self.middle)
            for hand in seen.hands
            if hand.position and hand.colours[0]
            if math.dist(hand.position, self.middle) > _AT_HOME * self.card and self.is_resting(hand)
        }
        while self._at_home and self._at_home[0][0] < seen.t - MEMORY_SECONDS:
            self._at_home.popleft()
        self._at_home.append((seen.t, {hand.key: direction for hand, direction in at_home.items()}))
        if at_home and seen.t >= self._looked_round_at + _LOOK_ROUND_SECONDS:
            self._looked_round_at = seen.t
            arms = map(self.arm, at_home)
            self.players.learn(*(replace(arm, error=math.hypot(arm.error, _STRAYED_DEGREES)) for arm in arms))

    def _is_out(self, hand: Hand, hidden: Sequence[Corners]) -> bool:
        """Return whether it is at a `hidden` card in the middle of the table, with its forearm in sight."""
        if not hand.position or not hand.colours[1]:
            return False
        in_the_middle = math.dist(hand.position, self.middle) < _AT_HOME * self.card
        return in_the_middle and any(reach(hand.position, corners) < 1 for corners in hidden)

    def _visit(self, trail: Trail, corners: Corners, since: float, until: float) -> Visit | None:
        if trail[-1][0] < since:
            return None
        closeness = [(t, _closeness(hand, corners)) for t, hand in trail if since <= t <= until]
        closest = max((near for _, near in closeness), default=0)
        if closest < _PASSING**2:
            return None
        dwell = sum(min(t2 - t1, GRIP_SECONDS) * min(c1, c2) for (t1, c1), (t2, c2) in pairwise(closeness))
        grip = max(_PASSING * closest, min(closest, dwell / GRIP_SECONDS))
        there = [t for t, near in closeness if near >= 0.6 * closest]
        arrived, left = there[0], there[-1]
        earlier = [_closeness(hand, corners) for t, hand in trail if since - _LYING_SECONDS <= t < since]
        lying = trail[0][0] < since - _LYING_SECONDS and min(earlier, default=0) > closest / 3
        lying &= left >= min(until, trail[-1][0]) - GRIP_SECONDS  # one that slaps a card leaves with it
        lying |= _kept_still(trail, arrived - _LYING_SECONDS, left + _OUTING_SECONDS, _STAY * self.card)
        dealing = any(key == trail[0][1].key and abs(t - arrived) < _OUTING_SECONDS for t, key in self._deals)
        return Visit(self._arm(trail, arrived, left), grip, arrived, left, lying or dealing)

    def _arm(self, trail: Trail, arrived: float, left: float) -> Arm:
        arm = arm_of(trail, arrived, left, Centre(self.middle, self.card))
        at_home = next((resting for t, resting in reversed(self._at_home) if t <= arrived), {})
        return replace(arm, at_home=tuple(at for key, at in at_home.items() if key != arm.hand))


def _kept_still(trail: Trail, since: float, until: float, within: float) -> bool:
    """Return whether a hand was in sight, and kept so near one spot, throughout those times so far."""
    lately = takewhile(lambda seen: seen[0] >= since, reversed(trail))
    spots = [hand.position for t, hand in lately if t <= until and hand.position]
    return trail[0][0] <= since and all(math.dist(spots[-1], spot) < within for spot in spots)


def _closeness(hand: Hand, corners: Corners) -> float:
    """Return a hand's closeness, from 1 for fingertips on the card to 0 far from it.

    A card can also be taken under the palm.
    """
    if hand.position is None:
        return FIRM
    distance = reach(hand.position, corners)
    if hand.palm:
        distance = min(distance, math.hypot(math.dist(hand.palm, middle(corners)) / size(corners), _AT_CARD))
    # Where skin and table are alike, only the cuff is seen.
    tip = complex(*hand.position)
    heading = tip - complex(*(hand.shoulder or hand.owner))
    ahead = tip + heading / (abs(heading) or 1) * _HAND_LENGTH * size(corners)
    return max(_nearness(distance), _PASSING * _nearness(reach((ahead.real, ahead.imag), corners)))


def _nearness(distance: float) -> float:
    return 1 / (1 + (distance / _AT_CARD) ** 6)
