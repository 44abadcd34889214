"""Which of the game's piles lies where. In Sudden Death a pile's number is its owner's."""

import math
from collections.abc import Iterable, Mapping, Sequence

from gawp.common import Corners, Point, angle_between, bearing, centre
from gawp.referee import TopChange
from gawp.tracking import size

# A player who has a pile already gets a new one only if it suits them this much better than anyone else.
_SECOND_PILE_DEGREES = 25.0
_STOCK = 1.5  # card sizes further out than a player's pile, from which their face-down cards may lie


class PileNumbers:
    def __init__(self, numbers: Sequence[int]) -> None:
        self.order = numbers  # of play
        self.of: dict[int, int] = {}  # by the referee's key
        self.places: dict[int, Point] = {}  # where each number lay last
        self._standing: set[int] = set()  # the numbers that hold cards
        self._stocks: set[int] = set()  # the keys of places that have been seen behind a player's pile

    def keep(self, keys: Iterable[int]) -> None:
        """Forget every pile but these, since no other holds cards now."""
        self._standing &= {self.of.get(key) for key in keys}

    def number(
        self, key: int, corners: Corners, change: TopChange | None, middle: Point, seats: Mapping[int, float]
    ) -> int | None:
        """Return a pile's number, or None if it is no part of the game.

        `change` has just been seen there, and `seats` are the directions of the players, if known.
        A card that was not seen played may be a misread back, and displaces no other pile.
        """
        place = centre(corners)
        if key not in self.of:
            chosen = self._by_seat(bearing(place, middle), change, seats) if seats else self._by_order(place)
            if chosen is None:
                return None
            rival = [other for other, number in self.of.items() if number == chosen]
            if chosen in self._standing:
                further = (math.dist(place, middle) - math.dist(self.places[chosen], middle)) / size(corners)
                if abs(further) > _STOCK:
                    self._stocks.update([key] if further > 0 else rival)
            played = change and change.new and change.new != change.old
            # A back may be misread as a face, but as the same one each time.
            turned_over = change and played and change.old
            if (chosen in self._standing and not played) or (key in self._stocks and not turned_over):
                return None
            self.of = {other: number for other, number in self.of.items() if other not in rival} | {
                key: chosen
            }
        number = self.of[key]
        self.places[number] = place
        self._standing.add(number)
        return number

    def recognise(self, key: int, number: int) -> None:
        """Give its number to a pile that an earlier referee knew."""
        self.of[key] = number

    def _by_seat(self, direction: float, change: TopChange | None, seats: Mapping[int, float]) -> int:
        """Return the player who sits that way, and from where the hand came that laid the card."""
        clues = [direction]
        if change and change.layers:
            clues.append(max(change.layers, key=lambda layer: layer[1])[0])

        def misfit(number: int) -> float:
            angle = sum(angle_between(clue, seats[number]) for clue in clues) / len(clues)
            return angle + _SECOND_PILE_DEGREES * (number in self._standing)

        return min(self.order, key=misfit)

    def _by_order(self, place: Point) -> int | None:
        """Return the next in the order of play that has had no pile, or else the one that lay nearest."""
        free = [number for number in self.order if number not in self._standing]
        return min(free, key=lambda number: math.dist(place, self.places.get(number, place)), default=None)
