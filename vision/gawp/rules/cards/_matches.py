"""Pairs and threes among many cards.

The 27 faces fall into 9 cycles of 3, each face beating the next. A table is a 27-bit mask in which bit
`9 * step + cycle` stands for a face, so one rotation by 9 bits moves every face to the one that it beats.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gawp.rules.cards._cards import FACES, Card, beaten_by

_CYCLES = 9
_ALL_FACES = (1 << len(FACES)) - 1
_BEATEN = {face.colours: beaten_by(face.colours) for face in FACES}
_BIT = {
    colours: 1 << (_CYCLES * step + cycle)
    for cycle, face in enumerate(FACES[:_CYCLES])
    for step, colours in enumerate((face.colours, _BEATEN[face.colours], _BEATEN[_BEATEN[face.colours]]))
}


def _rotate(mask: int) -> int:
    return (mask << _CYCLES | mask >> 2 * _CYCLES) & _ALL_FACES


def has_match(cards: Iterable[Card], size: int = 2) -> bool:
    """Return whether the cards hold a pair (`size` 2) or a three (`size` 3)."""
    mask = 0
    for card in cards:
        mask |= _BIT[card.colours]
    beaten = _rotate(mask)
    return bool(mask & beaten & _rotate(beaten) if size == 3 else mask & beaten)


def _victims(cards: Sequence[Card | None]) -> list[list[int]]:
    """Return, for each card, the indexes of the cards that it beats."""
    places = defaultdict(list)
    for index, card in enumerate(cards):
        if card is not None:
            places[card.colours].append(index)
    return [[] if card is None else places[_BEATEN[card.colours]] for card in cards]


def find_pairs(cards: Sequence[Card | None]) -> list[tuple[int, int]]:
    """Return every pair as indexes, winner first, sorted.

    None stands for an unread card, which joins no pair.
    """
    return [(winner, loser) for winner, losers in enumerate(_victims(cards)) for loser in losers]


def find_threes(cards: Sequence[Card | None]) -> list[tuple[int, int, int]]:
    """Return every three once, as indexes: the lowest first, each card beating the next."""
    victims = _victims(cards)
    return [
        (first, second, third)
        for first, seconds in enumerate(victims)
        for second in seconds
        if second > first
        for third in victims[second]
        if third > first
    ]


def find_matches(cards: Sequence[Card | None], size: int) -> Sequence[tuple[int, ...]]:
    """Return the pairs (`size` 2) or the threes (`size` 3)."""
    return find_threes(cards) if size == 3 else find_pairs(cards)


class Pattern(NamedTuple):
    name: str
    example: str


PATTERNS = {
    "AAA": Pattern("all one colour", "RRR"),
    "AAB": Pattern("outer and middle alike", "RRY"),
    "ABA": Pattern("outer and inner alike", "RYR"),
    "ABB": Pattern("middle and inner alike", "RYY"),
    "ABC": Pattern("three different colours", "RYB"),
}


def pattern_of(colours: str) -> str:
    inks = list(dict.fromkeys(colours))
    return "".join("ABC"[inks.index(ink)] for ink in colours)
