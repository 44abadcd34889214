"""Scripted observations, to try the referee's judgement with no pictures at all."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from gawp.reading._table import Corners
from gawp.referee._events import Event, Seat
from gawp.referee._observation import Arm, Observation, Sighting
from gawp.referee._shapes import centre
from gawp.referee._umpire import Umpire
from gawp.rules._cards import Card

SIZE = 1200, 800
_STEP_SECONDS = 0.1
_ORIGINS = {"top": (600, -200), "right": (1400, 400), "bottom": (600, 1000), "left": (-200, 400)}


def place(column: float, row: float) -> Corners:
    """The corners of a card in a grid whose middle is at column 2, row 1."""
    x, y = 360 + 100 * column, 200 + 140 * row
    return (x, y), (x + 80, y), (x + 80, y + 120), (x, y + 120)


def slot(index: int) -> Corners:
    """The places of a grid of five columns, row by row."""
    return place(index % 5, index // 5)


class Rehearsal:
    """Cards are named by their corners, or by their index in the grid. "?" is a card that cannot be read."""

    def __init__(self, faces: Sequence[str] = (), **settings: Any) -> None:
        self.umpire, self.t = Umpire(**settings), 0.0
        self.events: list[Event] = []
        self.cards: dict[Corners, Sighting] = {}
        self.arms: dict[Seat, Arm] = {}
        self._keys, self._arm_ids = count(1), count(1)
        for index, face in enumerate(faces):
            self.put(index, face)
        self.wait(1)

    def put(self, where: int | Corners, face: str) -> None:
        corners = _corners(where)
        self.cards[corners] = Sighting(next(self._keys), None if face == "?" else Card(face), corners)

    def remove(self, where: int | Corners) -> None:
        del self.cards[_corners(where)]

    def cover(self, *wheres: int | Corners, covered: bool = True) -> None:
        for corners in map(_corners, wheres):
            if corners in self.cards:
                self.cards[corners] = replace(self.cards[corners], covered=covered)

    def wait(self, seconds: float, **fields: Any) -> None:
        """`fields` go into each observation."""
        for _ in range(round(seconds / _STEP_SECONDS)):
            self.t = round(self.t + _STEP_SECONDS, 6)
            cards, arms = tuple(self.cards.values()), tuple(self.arms.values())
            seen = Observation(self.t, SIZE, cards, arms, surveyed=self.umpire.calls.survey_due, **fields)
            self.events += self.umpire.update(seen)

    def touch(self, where: int | Corners, seat: Seat, seconds: float = 0.4) -> None:
        """That seat's hand goes to a card and covers it."""
        number = self.arms[seat].id if seat in self.arms else next(self._arm_ids)
        self.arms[seat] = Arm(number, seat, _ORIGINS[seat], centre(_corners(where)))
        self.cover(where)
        self.wait(seconds)

    def withdraw(self, seat: Seat, seconds: float = 0.4) -> None:
        del self.arms[seat]
        self.wait(seconds)

    def lift(self, wheres: Iterable[int | Corners], seat: Seat = "left") -> None:
        for where in wheres:
            self.touch(where, seat)
            self.remove(where)
        self.withdraw(seat)

    def deal(self, where: int | Corners, face: str, seat: Seat = "top") -> None:
        self.touch(where, seat)
        self.put(where, face)
        self.withdraw(seat)

    def said(self, kind: type) -> list[Any]:
        return [event for event in self.events if isinstance(event, kind)]


def _corners(where: int | Corners) -> Corners:
    return slot(where) if isinstance(where, int) else where
