"""Scripted observations, to try the referee's judgement with no pictures at all."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from gawp.common import Corners
from gawp.common._points import SIDES, Point, centre
from gawp.referee._events import RefereeEvent
from gawp.referee._referee import RefereeCore
from gawp.rules.cards._cards import Card
from gawp.tracking._observation import Hand, Observation, Place

SIZE = 1200, 800
_STEP_SECONDS = 0.1


def place(column: float, row: float) -> Corners:
    """The corners of a card in a grid whose middle is at column 2, row 1."""
    x, y = 360 + 100 * column, 200 + 140 * row
    return (x, y), (x + 80, y), (x + 80, y + 120), (x, y + 120)


def slot(index: int) -> Corners:
    """The places of a grid of five columns, row by row."""
    return place(index % 5, index // 5)


def seat_point(direction: float, middle: Point = (600, 400)) -> Point:
    """The table's edge in that direction from the middle of the layout."""
    angle = math.radians(direction)
    return middle[0] + 700 * math.sin(angle), middle[1] - 700 * math.cos(angle)


class Rehearsal:
    """Cards are named by their corners, or by their index in the grid. "?" is a card that cannot be read.

    A hand is named by whence it comes: an edge, or degrees.
    """

    def __init__(self, faces: Sequence[str] = (), **settings: Any) -> None:
        self.referee, self.t = RefereeCore(**settings), 0.0
        self.events: list[RefereeEvent] = []
        self.cards: dict[Corners, Place] = {}
        self.hands: dict[str | int, Hand] = {}
        self._keys = count(1)
        for index, face in enumerate(faces):
            self.put(index, face)
        self.wait(1)

    def put(self, where: int | Corners, face: str) -> None:
        corners = _corners(where)
        self.cards[corners] = Place(next(self._keys), None if face == "?" else Card(face), corners)

    def remove(self, where: int | Corners) -> None:
        del self.cards[_corners(where)]

    def cover(self, *wheres: int | Corners, covered: bool = True) -> None:
        for corners in map(_corners, wheres):
            if (card := self.cards.get(corners)) and card.hidden != covered:
                self.cards[corners] = replace(card, hidden=covered, glimpsed=self.t)

    def wait(self, seconds: float, **fields: Any) -> None:
        """`fields` go into each observation."""
        for _ in range(round(seconds / _STEP_SECONDS)):
            self.t = round(self.t + _STEP_SECONDS, 6)
            cards, hands = tuple(self.cards.values()), tuple(self.hands.values())
            seen = Observation(self.t, SIZE, cards, hands, **{"counted_at": self.t} | fields)
            self.events += self.referee.decide(seen)

    def touch(self, where: int | Corners, seat: str | int, seconds: float = 0.4, **looks: Any) -> None:
        """That hand goes to a card and covers it. `looks` go into the `Hand`."""
        owner = seat_point(SIDES.get(seat, seat))
        hand = self.hands.get(seat) or Hand(next(self._keys), None, owner, shoulder=owner)
        self.hands[seat] = replace(hand, position=centre(_corners(where)), **looks)
        self.cover(where)
        self.wait(seconds)

    def withdraw(self, seat: str | int, seconds: float = 0.4) -> None:
        del self.hands[seat]
        self.wait(seconds)

    def lift(self, wheres: Iterable[int | Corners], seat: str | int = "left") -> None:
        for where in wheres:
            self.touch(where, seat)
            self.remove(where)
        self.withdraw(seat)

    def deal(self, where: int | Corners, face: str, seat: str | int = "top") -> None:
        self.touch(where, seat)
        self.put(where, face)
        self.withdraw(seat)

    def said(self, kind: type) -> list[Any]:
        return [event for event in self.events if isinstance(event, kind)]


def _corners(where: int | Corners) -> Corners:
    return slot(where) if isinstance(where, int) else where
