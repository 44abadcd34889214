"""Shares out the cards that have left among the players, and says by what margin."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise, product
from typing import TypeAlias

from gawp.referee._visits import FIRM, GRIP_SECONDS, Trails, Visit, one_player, same_player
from gawp.tracking._observation import Hand, Place

SURE = math.log(4)  # the margin below which people are asked: the logarithm of the odds over the next best
SPLIT = 0.3  # how usual it is for two players to have part of a match each, against one having it all

_FIRST_TAKES = 0.92  # chance that the first hand to grip a card is the one that lifts it
_CARRIED = 0.2, 1.0  # card areas of ink that show a card in a hand, and how much that adds to its odds
_TWO_AT_ONCE = 0.1  # odds of one hand lifting two cards without moving from one to the other
_EMPTY_HANDED = 1.0  # taken off the margin if a player who was seen to leave with a card is given none
_UNSEEN = 0.002  # odds of a hand that was never seen, against one with a firm grip
_ALREADY_SEEN = 2.0  # odds that such a hand is of a player who was seen at another of the cards
_NEGLIGIBLE = 0.02  # share of the likeliest hand's odds
_MOST_WAYS = 300  # of giving each card a hand

Odds: TypeAlias = list[tuple[Visit | None, float]]  # of each hand for one card, likeliest first
Sharing: TypeAlias = frozenset[frozenset[int]]


@dataclass(frozen=True, slots=True)
class Share:
    """The cards of one player."""

    cards: tuple[int, ...]  # indexes
    visits: tuple[Visit | None, ...]  # the hand that lifted each
    players: tuple[tuple[Hand, ...], ...]  # the hands of the player, or of each that it may be


@dataclass(frozen=True, slots=True)
class Assignment:
    shares: tuple[Share, ...]
    margin: float
    rivals: tuple[Share, ...] = ()  # the next best way to share the cards


def lifting_odds(trails: Trails, place: Place, since: float, until: float) -> Odds:
    """Who lifted a card. The loser of a race comes later, and leaves empty, however long it stays."""
    visits = trails.visits(place.corners, max(since, place.glimpsed - 2 * GRIP_SECONDS), until)
    odds: Odds = [(None, _UNSEEN)]
    for visit in visits:
        weight = visit.grip * (1 + _CARRIED[1] * min(1.0, max(0.0, visit.gained / _CARRIED[0])))
        for earlier in visits:
            lead = min(1.0, max(0.0, (visit.arrived - earlier.arrived) / GRIP_SECONDS))
            weight *= 1 - _FIRST_TAKES * lead * min(1.0, earlier.grip / (2 * FIRM))
        odds.append((visit, weight))
    odds.sort(key=lambda pair: -pair[1])
    return [(visit, weight) for visit, weight in odds if weight >= _NEGLIGIBLE * odds[0][1]]


def assign(cards: Sequence[Odds], likelihood: Callable[[Sharing], float]) -> Assignment:
    """`likelihood` says how usual it is for players to come away with the cards shared so."""
    most = max(1, int(_MOST_WAYS ** (1 / len(cards))))
    ways: dict[Sharing, list[tuple[float, tuple[Visit | None, ...]]]] = defaultdict(list)
    for choice in product(*(odds[:most] for odds in cards)):
        visits, weight = tuple(visit for visit, _ in choice), math.prod(odds for _, odds in choice)
        weight *= _TWO_AT_ONCE ** sum(_at_once(*pair) for pair in combinations(filter(None, visits), 2))
        for sharing, chance in _sharings(visits):
            ways[sharing].append((weight * chance * likelihood(sharing), visits))
    totals = {sharing: sum(weight for weight, _ in found) for sharing, found in ways.items()}
    best, *others = sorted(totals, key=lambda sharing: -totals[sharing])

    def shares(sharing: Sharing) -> tuple[Share, ...]:
        return tuple(_share(sorted(held), ways[sharing]) for held in sorted(sharing, key=min))

    if not others or not totals[others[0]]:
        return Assignment(shares(best), math.inf)
    lifters = [visit for share in shares(best) for visit in share.visits]
    carriers = (visit for odds in cards for visit, _ in odds if visit and visit.gained >= _CARRIED[0])
    slighted = any(not any(same_player(carrier, lifter) for lifter in lifters) for carrier in carriers)
    margin = math.log(totals[best] / totals[others[0]]) - _EMPTY_HANDED * slighted
    return Assignment(shares(best), margin, shares(others[0]))


def _at_once(first: Visit, second: Visit) -> bool:
    """Whether one stay lies within the other."""
    shared = min(first.left, second.left) - max(first.arrived, second.arrived)
    shorter = min(visit.left - visit.arrived for visit in (first, second))
    return (
        first.hand.key == second.hand.key and shared >= 0.8 * shorter and min(first.grip, second.grip) > FIRM
    )


def _sharings(visits: Sequence[Visit | None]) -> Iterator[tuple[Sharing, float]]:
    """Each way in which those hands may belong to players, and its chance. A player's are neighbours."""
    hands = sorted(
        {visit.hand.key: visit.hand for visit in visits if visit}.values(), key=lambda h: h.direction
    )
    if hands:
        widest = max(range(len(hands)), key=lambda k: (hands[k].direction - hands[k - 1].direction) % 360)
        hands = hands[widest:] + hands[:widest]
    chances = [one_player(first, second) for first, second in pairwise(hands)]
    options = [
        [(cut, odds) for cut, odds in enumerate((p, 1 - p)) if odds > _NEGLIGIBLE / 10] for p in chances
    ]
    for cuts in product(*options):
        players = {hand.key: sum(cut for cut, _ in cuts[:k]) for k, hand in enumerate(hands)}
        for unseen in (0, None) if hands and None in visits else (None,):  # it may be anybody's
            owners = [players[visit.hand.key] if visit else unseen for visit in visits]
            sharing = frozenset(frozenset(k for k, o in enumerate(owners) if o == owner) for owner in owners)
            yield sharing, math.prod(odds for _, odds in cuts) * (1 if unseen is None else _ALREADY_SEEN)


def _share(cards: list[int], ways: list[tuple[float, tuple[Visit | None, ...]]]) -> Share:
    odds: dict[Hand, float] = defaultdict(float)
    for weight, visits in ways:
        for visit in filter(None, (visits[card] for card in cards)):
            odds[visit.hand] += weight
    players: list[list[Hand]] = []
    for hand in sorted(odds, key=lambda hand: -odds[hand]):
        if player := next((hands for hands in players if one_player(hands[0], hand) > 0.5), None):
            player.append(hand)
        else:
            players.append([hand])
    totals = [sum(odds[hand] for hand in hands) for hands in players]
    likely = [
        hands for hands, total in zip(players, totals, strict=True) if total * math.exp(SURE) >= max(totals)
    ]
    likeliest = max(ways, key=lambda way: way[0])[1]
    return Share(tuple(cards), tuple(likeliest[card] for card in cards), tuple(map(tuple, likely)))
