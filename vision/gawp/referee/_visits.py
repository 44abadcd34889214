"""Where hands have been lately, and so which of them may have lifted a card."""

import cmath
import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from statistics import fmean

from gawp._points import angle_between
from gawp.reading._table import Corners
from gawp.referee._events import seat_at
from gawp.tracking._observation import Hand, Observation
from gawp.tracking._shapes import middle, reach

MEMORY_SECONDS = 10.0  # longer than any take, and than a winner takes to lay the cards down
ONE_BY_ONE_SECONDS = 5.0  # at most, between the cards of one take
AT_ONCE_SECONDS = 1.5  # the same in one reach; also the longest that a verdict waits for a hand
GRIP_SECONDS = 0.15  # on a card for so long, a hand could have lifted it; longer proves no more
FIRM = 0.4  # a grip that may have lifted or laid a card

_AT_CARD = 0.85  # card sizes from its centre to the fingers that hold it
_RESTING_PIXELS = 12  # from one frame to the next: about two of the thumbnail's
_PASSING = 0.15  # share of a grip that a hand has which only passed, or was barely seen
_PRESENT = 0.04  # the grip of any hand that was about: its fingers may have been overlooked
_ARMS_APART = (
    40,
    80,
)  # degrees between two arms that are as likely one player's as two's: across a corner, and not
_ALIKE = 0.12  # the same for the distance between their colours
_DEGREES_A_NAT, _UNLIKENESS_A_NAT = 6, 0.02
_MOST_NATS = 2.5  # that either clue may count for one player; against, they may count for more
_ONE_ARM = 26, 3  # degrees within which no two people sit, and those that a nat is worth there


@dataclass(frozen=True, slots=True)
class Visit:
    """One hand's stay at one card."""

    hand: Hand  # as last seen, when most is known of it
    grip: float  # 0 for a hand that stayed far off, 1 for one that rested on the card
    arrived: float
    left: float
    gained: float = 0.0  # card areas of ink that it left with, over what it came with


@lru_cache(maxsize=256)
def one_player(first: Hand, second: Hand) -> float:
    """The chance that two hands are one player's: they come from one side, and look alike."""
    if first.key == second.key:
        return 1.0
    one_side = seat_at(first.direction) == seat_at(second.direction)
    angle = angle_between(first.direction, second.direction)
    evidence = min((_ARMS_APART[one_side] - angle) / _DEGREES_A_NAT, _MOST_NATS)
    evidence += 2 * max(0.0, _ONE_ARM[0] - angle) / _ONE_ARM[1]
    if first.colours and second.colours:
        unlike = min(_unlikeness(first, second), _unlikeness(second, first))
        evidence += min(max((_ALIKE - unlike) / _UNLIKENESS_A_NAT, -3 * _MOST_NATS), _MOST_NATS)
    return 1 / (1 + math.exp(-evidence))


def _unlikeness(first: Hand, second: Hand) -> float:
    """How far the colours of one arm are from any of the other's. Shadows alter brightness."""
    return fmean(
        min(math.hypot((a[0] - b[0]) / 2, a[1] - b[1], a[2] - b[2]) for b in second.colours)
        for a in first.colours
    )


def seat_of(hands: Sequence[Hand]) -> float:
    """The direction of the player whose hands these are, who sits between them."""
    total = sum(cmath.rect(hand.clarity, math.radians(hand.direction)) for hand in hands)
    return math.degrees(cmath.phase(total)) % 360


def same_player(first: Visit | None, second: Visit | None) -> bool:
    """A hand that was not seen may be anybody's."""
    return first is None or second is None or one_player(first.hand, second.hand) > 0.5


class Trails:
    def __init__(self) -> None:
        self._trails: dict[int, deque[tuple[float, Hand]]] = {}

    def record(self, seen: Observation) -> None:
        for hand in seen.hands:
            self._trails.setdefault(hand.key, deque()).append((seen.t, hand))
        for trail in self._trails.values():
            while trail and trail[0][0] < seen.t - MEMORY_SECONDS:
                trail.popleft()
        self._trails = {key: trail for key, trail in self._trails.items() if trail}

    def visits(self, corners: Corners, since: float, until: float = math.inf) -> list[Visit]:
        """Of each hand that was about between those times, in order of arrival."""
        visits = (
            _visit(trail, corners, since, until) for trail in self._trails.values() if trail[-1][0] >= since
        )
        return sorted(filter(None, visits), key=lambda visit: visit.arrived)

    def age(self, hand: Hand) -> float:
        """For how many seconds it has been followed."""
        trail = self._trails.get(hand.key)
        return trail[-1][0] - trail[0][0] if trail else 0.0

    def is_shadow(self, hand: Hand) -> bool:
        """Whether it is faint and does not move."""
        trail = self._trails[hand.key]
        last = trail[-2][1].position if len(trail) > 1 else None
        return bool(
            hand.clarity < 1 and last and hand.position and math.dist(last, hand.position) < _RESTING_PIXELS
        )

    def grips(self, corners: Corners, since: float) -> list[Visit]:
        return [visit for visit in self.visits(corners, since) if visit.grip >= FIRM]


def _distance(hand: Hand, corners: Corners) -> float:
    """From a card to the nearest point at which the fingers may be, in card sizes."""
    if hand.position is None:
        return _AT_CARD
    fingers = complex(*hand.position)
    span = complex(*hand.wrist or hand.position) - fingers
    along = min(1.0, max(0.0, ((complex(*middle(corners)) - fingers) / span).real)) if span else 0.0
    nearest = fingers + along * span
    return math.hypot(reach((nearest.real, nearest.imag), corners), along * _AT_CARD / 2)


def _visit(trail: deque[tuple[float, Hand]], corners: Corners, since: float, until: float) -> Visit | None:
    distances = [(t, _distance(hand, corners)) for t, hand in trail if since <= t <= until]
    if not distances:
        return None
    closeness = [(t, 1 / (1 + (distance / _AT_CARD) ** 4)) for t, distance in distances]
    dwell = sum(min(t2 - t1, GRIP_SECONDS) * min(c1, c2) for (t1, c1), (t2, c2) in pairwise(closeness))
    closest, hand = max(near for _, near in closeness), trail[-1][1]
    there = [t for t, near in closeness if near >= 0.6 * closest]
    grip = closest * max(_PASSING, min(1.0, dwell / closest / GRIP_SECONDS)) * max(_PASSING, hand.clarity)
    came = min(hand.ink for t, hand in trail if t <= there[0])
    went = max(hand.ink for t, hand in trail if there[-1] <= t <= there[-1] + 3 * GRIP_SECONDS)
    return Visit(hand, max(grip, _PRESENT * hand.clarity**2), there[0], there[-1], went - came)
