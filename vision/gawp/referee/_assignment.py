"""Shares out the cards that have left among the players, and says by what margin."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product
from typing import NamedTuple, TypeAlias

from gawp.common import angle_between
from gawp.referee._outings import GRIP_SECONDS
from gawp.referee._players import SAME_SEAT_DEGREES, Arm, Players
from gawp.referee._visits import AT_ONCE_SECONDS, FIRM, Carrier, Trails, Visit
from gawp.tracking import Place

_SURE = math.log(10)  # the margin below which people are asked: the logarithm of the odds over the next best
_SURE_WHEN_ASKING = math.log(30)  # the same, if they must be asked for a name anyway

_FIRST_TAKES = 0.92  # chance that the first hand to grip a card is the one that lifts it
_IDLE = 0.15  # odds of a hand that was lying there already, or dealing
_TOO_LATE = 0.05  # odds of a hand that came after the table showed, which may have been a dark hand
_CARRIED_UNSEEN = 0.3  # chance that no card shows in the hand of a player who carries one home
_SEEMS_TO_CARRY = 0.03  # odds of a card showing in the hand of a player who has none
_TWO_AT_ONCE = 0.1  # odds of one hand lifting two cards without moving from one to the other
_UNSEEN = 0.004  # odds of a hand that was never seen, against one with a firm grip
_MOST_WAYS = 30  # of giving each card a hand

Odds: TypeAlias = list[tuple[Visit | None, float]]  # of each hand for one card, likeliest first
Sharing: TypeAlias = frozenset[frozenset[int]]  # the indexes of the cards that each player has


class _Way(NamedTuple):
    """One way in which the cards may have left."""

    odds: float
    visits: tuple[Visit | None, ...]
    players: tuple[int | None, ...]  # None if no hand was seen at all


@dataclass(frozen=True, slots=True)
class Share:
    """The cards of one player."""

    cards: tuple[int, ...]  # indexes
    visits: tuple[Visit | None, ...]  # the hand that lifted each
    directions: tuple[float, ...]  # of the player, or of each that it may be; none if no hand was seen


@dataclass(frozen=True, slots=True)
class Assignment:
    shares: tuple[Share, ...]
    margin: float
    sure: bool = True  # the rivals are ruled out
    rivals: tuple[Share, ...] = ()  # the next best way to share the cards


def lifting_odds(trails: Trails, place: Place, since: float, until: float) -> Odds:
    """Weigh the hands that were at a card between its last glimpse and its going.

    The loser of a race comes later, and leaves empty, however long it stays.
    """
    visits = trails.visits(place.corners, max(since - GRIP_SECONDS, place.glimpsed - 2 * GRIP_SECONDS), until)
    if not visits:
        # Cloth of the card's colours may have passed for it until its taker had gone.
        visits = trails.visits(place.corners, since - AT_ONCE_SECONDS / 2, until)
    odds: Odds = [(None, _UNSEEN)]
    for visit in visits:
        weight = visit.grip * (_IDLE if visit.idle else 1)
        weight *= _TOO_LATE if visit.arrived > place.bared + GRIP_SECONDS / 2 else 1
        for earlier in visits:
            lead = 0 if earlier.idle else _clipped((visit.arrived - earlier.arrived) / GRIP_SECONDS)
            weight *= 1 - _FIRST_TAKES * lead * _clipped(earlier.grip / (2 * FIRM))
        odds.append((visit, weight))
    return _likeliest(odds)


def assign(
    players: Players,
    cards: Sequence[Odds],
    carriers: Sequence[Carrier],
    likelihood: Callable[[Sharing], float],
) -> Assignment:
    """Return who most likely has each card.

    `likelihood` says how usual it is for players to come away with the cards shared so.
    """
    out = [
        visit.arm for odds in cards for visit, _ in odds if visit and visit.grip >= FIRM and not visit.idle
    ]
    cards = [_or_unseen(odds, out + [arm for arm, _ in carriers]) for odds in cards]
    most = max(1, int(_MOST_WAYS ** (1 / len(cards))))
    ways: dict[Sharing, list[_Way]] = defaultdict(list)
    same = cache(players.chance_of_one)
    for choice in product(*(odds[:most] for odds in cards)):
        visits, odds = tuple(visit for visit, _ in choice), math.prod(odds for _, odds in choice)
        odds *= _TWO_AT_ONCE ** sum(_at_once(*pair) for pair in combinations(filter(None, visits), 2))
        for named, chance in players.joint_chances([visit.arm for visit in visits if visit]):
            # A hand that was not seen most likely belongs to a player who was.
            seen = iter(named)
            owners = tuple(next(seen) if visit else next(iter(named), None) for visit in visits)
            sharing = frozenset(frozenset(k for k, o in enumerate(owners) if o == owner) for owner in owners)
            holders = [[visit.arm for card in held if (visit := visits[card])] for held in sharing]
            ways[sharing].append(_Way(odds * chance * _carrying(holders, carriers, same), visits, owners))
    totals = {shared: likelihood(shared) * sum(way.odds for way in found) for shared, found in ways.items()}
    best, *others = sorted(totals, key=lambda sharing: -totals[sharing])

    def shares(sharing: Sharing) -> tuple[Share, ...]:
        return tuple(_share(players, sorted(held), ways[sharing]) for held in sorted(sharing, key=min))

    if not others:
        return Assignment(shares(best), math.inf)
    likeliest, margin = shares(best), math.log(totals[best] / totals[others[0]])
    asked = players.seated and any(len(share.directions) > 1 for share in likeliest)
    return Assignment(likeliest, margin, margin >= (_SURE_WHEN_ASKING if asked else _SURE), shares(others[0]))


def _carrying(
    holders: Sequence[Sequence[Arm]], carriers: Sequence[Carrier], same: Callable[[Arm, Arm], float]
) -> float:
    """Return the odds of what was seen carried home, if the cards went to the players with those arms."""
    odds, shown = 1.0, [0.0] * len(holders)
    for arm, plainness in carriers:
        theirs = [max((same(arm, each) for each in arms), default=1.0) for arms in holders]
        chance = max(theirs)
        odds *= _SEEMS_TO_CARRY**plainness * (1 - chance) + chance
        shown[theirs.index(chance)] += plainness * chance
    # A hand that shows no card counts as empty only so far as this view lets a card show in another.
    plainest = max((plainness for _, plainness in carriers), default=0.0)
    return odds * math.prod(_CARRIED_UNSEEN ** max(0.0, plainest - each) for each in shown)


def _or_unseen(odds: Odds, out: Sequence[Arm]) -> Odds:
    """Return a card's odds, with those of the arms that were `out` and may have lifted it unseen."""
    seen = {visit.arm.hand for visit, _ in odds if visit}
    others = {arm.hand: Visit(arm, 0, arm.t, arm.t) for arm in out if arm.hand not in seen}
    return _likeliest([*odds, *((visit, _UNSEEN) for visit in others.values())])


def _likeliest(odds: Odds) -> Odds:
    """Return the hands that are worth weighing, likeliest first."""
    odds = sorted(odds, key=lambda pair: -pair[1])
    return [(visit, weight) for visit, weight in odds if weight >= _UNSEEN * odds[0][1]]


def _at_once(first: Visit, second: Visit) -> bool:
    """Return whether one hand's stay at one card lies within its stay at the other."""
    shared = min(first.left, second.left) - max(first.arrived, second.arrived)
    shorter = min(visit.left - visit.arrived for visit in (first, second))
    return first.arm.hand == second.arm.hand and shared >= 0.8 * shorter


def _clipped(value: float) -> float:
    return min(1.0, max(0.0, value))


def _share(players: Players, cards: list[int], ways: list[_Way]) -> Share:
    """Find who may have these cards: the likeliest player, and any who is not clearly less likely."""
    ways = sorted(ways, key=lambda way: -way.odds)
    odds: dict[float | None, float] = defaultdict(float)  # by direction, since a stranger has no number
    for way in ways:
        arms, player = [visit.arm for card in cards if (visit := way.visits[card])], way.players[cards[0]]
        direction = players.direction(player, arms) if arms and player is not None else None
        if all(map(players.has_no_seat, arms)):
            direction = None
        if direction is not None and not players.seated:
            near = math.hypot(SAME_SEAT_DEGREES, max(arm.error for arm in arms))
            known = (each for each in odds if each is not None and angle_between(each, direction) < near)
            direction = next(known, direction)
        odds[direction] += way.odds
    likely = [direction for direction, total in odds.items() if total * math.exp(_SURE) > max(odds.values())]
    visits = tuple(ways[0].visits[card] for card in cards)
    return Share(tuple(cards), visits, () if None in likely else tuple(each or 0.0 for each in likely))
