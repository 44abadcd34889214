"""From what the referee saw to moves of the game: arms become players, and places become piles."""

import math
from collections.abc import Sequence

from gawp.referee._events import Event, NoMatch, Notice, Shout, TableSettled, Take
from gawp.referee._pile_events import CardLaid, PileTake, TopsSettled
from gawp.referee._seats import angle_between, bearing, whose_arm
from gawp.referee._shapes import Point, centre
from gawp.rules import _moves
from gawp.rules._cards import Card
from gawp.rules._settings import Settings
from gawp.rules._solitaire import ROW
from gawp.rules._takes import TIMING_SLACK_SECONDS

_SEAT_DIRECTIONS = {"top": 0.0, "right": 90.0, "bottom": 180.0, "left": 270.0}


def _face(card: Card | None) -> _moves.Face:
    return card.colours if card else None


class Translator:
    """`seats` has a point for each player, in fractions of the picture, or is empty if they are not known."""

    def __init__(self, settings: Settings, seats: Sequence[Point] = ()) -> None:
        self.settings = settings
        self.seats = seats
        self._size = (16.0, 9.0)  # until a picture is seen
        self._centre = (0.5, 0.5)  # of the cards, in fractions of the picture
        self._numbers: dict[int, int] = {}  # a pile's key -> its number in the game
        self._places: dict[int, Point] = {}  # a pile's number -> where it lay last
        self._standing: set[int] = set()  # the numbers of the piles that hold cards

    def moves(self, event: Event) -> list[_moves.Move]:
        match event:
            case CardLaid():
                pile = self._number(event.pile, centre(event.place), event.direction)
                return [] if pile is None else [_moves.Turn(t=event.t, pile=pile, card=_face(event.card))]
            case TableSettled():
                return [self._layout(event)]
            case NoMatch():
                return [_moves.NoMatch(t=event.t)]
            case Shout():
                names = self.settings.players
                return [
                    _moves.Shout(
                        t=event.t, player=names.index(event.player) if event.player in names else None
                    )
                ]
            case Take():
                return self._take(event)
            case Notice(code="swept") if self.settings.rules.piles:
                self._numbers, self._standing = {}, set()
                return [_moves.Gather(t=event.t)]
        return []

    def _layout(self, event: TableSettled) -> _moves.Layout:
        table = event.table
        self._size = (table.width, table.height)
        if not isinstance(event, TopsSettled):
            if table.cards:
                x, y = centre(tuple(centre(seen.corners) for seen in table.cards))
                self._centre = (x / table.width, y / table.height)
            return _moves.Layout(t=event.t, cards=tuple(seen.colours for seen in table.cards))
        self._standing &= {self._numbers.get(key) for key in event.piles}
        tops = {
            self._number(key, centre(seen.corners), None): seen.colours
            for key, seen in zip(event.piles, table.cards, strict=True)
        }
        count = ROW if self.settings.rules.alone else len(self.settings.players)
        return _moves.Layout(t=event.t, cards=tuple(tops.get(pile, _moves.NO_PILE) for pile in range(count)))

    def _take(self, event: Take) -> list[_moves.Move]:
        direction = _SEAT_DIRECTIONS.get(event.seat or "") if event.direction is None else event.direction
        cards, sure, piles = list(event.cards), event.valid is not None, []
        if isinstance(event, PileTake):
            known = [key in self._numbers for key in event.piles]
            cards = [card for card, counts in zip(cards, known, strict=True) if counts]
            sure, piles = event.sure, [self._numbers[key] for key in event.piles if key in self._numbers]
            if not piles:
                return []
        take = _moves.Take(
            t=event.t,
            player=whose_arm(direction, self._bearings()),
            cards=tuple(map(_face, cards)),
            piles=tuple(piles),
            reached=event.reached,
            sure=sure,
            heard=self._heard(event),
        )
        return [take]

    def _heard(self, take: Take) -> bool:
        if take.shout and self.settings.shout_before_touch and take.reached is not None:
            return take.shout.t <= take.reached + TIMING_SLACK_SECONDS
        return take.shout is not None

    def _bearing(self, pixel: Point) -> float:
        return bearing(pixel, (self._centre[0] * self._size[0], self._centre[1] * self._size[1]))

    def _bearings(self) -> dict[int, float]:
        """The direction of each player from the cards. With no seats given, people sit behind their piles."""
        playing = self.settings.playing
        if self.seats:
            pixels = [(x * self._size[0], y * self._size[1]) for x, y in self.seats]
            return {player: self._bearing(pixel) for player, pixel in enumerate(pixels) if player in playing}
        if len(self._places) < len(playing):
            return {}
        return {player: self._bearing(self._places[player]) for player in playing}

    def _number(self, key: int, place: Point, arm: float | None) -> int | None:
        """The game's number for a pile. None for one pile too many, which is then no part of the game."""
        if key not in self._numbers:
            numbers = range(ROW) if self.settings.rules.alone else self.settings.playing
            free = [number for number in numbers if number not in self._standing]
            if not free:
                return None
            chosen = min(free, key=lambda number: self._misfit(number, place, arm))
            self._numbers = {other: number for other, number in self._numbers.items() if number != chosen}
            self._numbers[key] = chosen
        number = self._numbers[key]
        self._places[number] = place
        self._standing.add(number)
        return number

    def _misfit(self, number: int, place: Point, arm: float | None) -> float:
        """How badly a new pile suits a number. Among equals the first wins, which is the order of play."""
        if self.seats and not self.settings.rules.alone:
            clues = [self._bearing(place)] if arm is None else [self._bearing(place), arm]
            return sum(angle_between(clue, self._bearings()[number]) for clue in clues)
        return math.dist(place, self._places[number]) if number in self._places else 0.0
