"""Which of the game's piles lies where. In Sudden Death a pile's number is its owner's."""

import math
from collections.abc import Iterable, Mapping, Sequence

from gawp.common import Corners, Point, angle_between, centre
from gawp.tracking import size

# A player who has a pile already gets a new one only if it suits them this much better than anyone else.
_SECOND_PILE_DEGREES = 25.0
_STOCK = 1.5  # card sizes further out than a player's pile, at which their face-down cards may lie


class PileNumbers:
    def __init__(self, numbers: Sequence[int]) -> None:
        self.order = numbers  # of play
        self.of: dict[int, int] = {}  # by the referee's key
        self.places: dict[int, Point] = {}  # where each number lay last
        self._standing: set[int] = set()  # the numbers that hold cards

    def keep(self, keys: Iterable[int]) -> None:
        """Forget every pile but these, since no other holds cards now."""
        self._standing &= {self.of.get(key) for key in keys}

    def number(
        self, key: int, place: Point, clues: Sequence[float], seats: Mapping[int, float], played: bool
    ) -> int | None:
        """Return a pile's number, or None if it is no part of the game.

        `clues` are directions in which its owner may sit, and `seats` those of the players, if known.
        A card that was not seen `played` may be a misread back, and displaces no other pile.
        """
        if key not in self.of:
            chosen = self._by_seat(clues, seats) if seats else self._by_order(place)
            if chosen is None or (chosen in self._standing and not played):
                return None
            self.of = {other: number for other, number in self.of.items() if number != chosen} | {key: chosen}
        number = self.of[key]
        self.places[number] = place
        self._standing.add(number)
        return number

    def may_be_stock(
        self, key: int, corners: Corners, middle: Point, clues: Sequence[float], seats: Mapping[int, float]
    ) -> bool:
        """Return whether a place that has no number lies between some player's pile and their seat."""
        last = self.places.get(self._by_seat(clues, seats)) if seats and key not in self.of else None
        further = math.dist(centre(corners), middle) - math.dist(last, middle) if last else 0
        return further > _STOCK * size(corners)

    def recognise(self, key: int, number: int) -> None:
        """Give its number to a pile that an earlier referee knew."""
        self.of[key] = number

    def _by_seat(self, clues: Sequence[float], seats: Mapping[int, float]) -> int:
        def misfit(number: int) -> float:
            angle = sum(angle_between(clue, seats[number]) for clue in clues) / len(clues)
            return angle + _SECOND_PILE_DEGREES * (number in self._standing)

        return min(self.order, key=misfit)

    def _by_order(self, place: Point) -> int | None:
        """Return the next in the order of play that has had no pile, or else the one that lay nearest."""
        free = [number for number in self.order if number not in self._standing]
        return min(free, key=lambda number: math.dist(place, self.places.get(number, place)), default=None)
