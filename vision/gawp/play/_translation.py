"""From what the referee saw to moves of the game: arms become players, and places become piles."""

from collections.abc import Sequence

from gawp._points import Point, bearing, centre
from gawp.play._pile_numbers import PileNumbers
from gawp.play._seats import whose_arm
from gawp.reading._table import Corners
from gawp.referee._events import Event, NoMatch, Notice, Shout, TableSettled, Take
from gawp.referee._pile_events import CardLaid, PileTake, TopsSettled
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
        self._piles = PileNumbers(range(ROW) if settings.rules.alone else settings.playing)

    def moves(self, event: Event) -> list[_moves.Move]:
        match event:
            case CardLaid():
                pile = self._number(event.pile, event.place, event.direction)
                return [] if pile is None else [_moves.Turn(t=event.t, pile=pile, card=_face(event.card))]
            case TableSettled():
                return [self._layout(event)]
            case NoMatch():
                return [_moves.NoMatch(t=event.t)]
            case Shout():
                names = self.settings.players
                player = names.index(event.player) if event.player in names else None
                return [_moves.Shout(t=event.t, player=player, by_voice=True)]
            case PileTake():
                return self._pile_take(event)
            case Take():
                return [self._take(event)]
            case Notice(code="swept") if self.settings.rules.piles:
                self._piles.keep(())
                if self.settings.rules.alone:
                    self._piles = PileNumbers(range(ROW))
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
        self._piles.keep(event.piles)
        tops = {
            self._number(key, seen.corners, played=False): seen.colours
            for key, seen in zip(event.piles, table.cards, strict=True)
        }
        count = ROW if self.settings.rules.alone else len(self.settings.players)
        return _moves.Layout(t=event.t, cards=tuple(tops.get(pile, _moves.NO_PILE) for pile in range(count)))

    def _take(self, event: Take) -> _moves.Take:
        direction = _SEAT_DIRECTIONS.get(event.seat or "") if event.direction is None else event.direction
        return _moves.Take(
            t=event.t,
            player=whose_arm(direction, self._bearings()),
            cards=tuple(map(_face, event.cards)),
            reached=event.reached,
            sure=event.valid is not None,
            heard=self._heard(event),
        )

    def _pile_take(self, event: PileTake) -> list[_moves.Move]:
        """The taker is known by their arm, or by the pile that the cards joined. If those disagree, ask."""
        take, numbers = self._take(event), self._piles.of
        lifted = {
            numbers[key]: card for key, card in zip(event.piles, take.cards, strict=True) if key in numbers
        }
        if not lifted:
            return []
        self._piles.keep(numbers.keys() - event.piles)
        takers = {take.player, self._number(*event.onto) if event.onto else None} - {None}
        changes = {
            "player": takers.pop() if len(takers) == 1 else None,
            "piles": tuple(lifted),
            "cards": tuple(lifted.values()),
            "sure": event.sure,
        }
        return [take.model_copy(update=changes)]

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
        if len(self._piles.places) < len(playing):
            return {}
        return {player: self._bearing(self._piles.places[player]) for player in playing}

    def _number(
        self, key: int, corners: Corners, arm: float | None = None, played: bool = True
    ) -> int | None:
        place = centre(corners)
        clues = [self._bearing(place)] if arm is None else [self._bearing(place), arm]
        seats = self._bearings() if self.seats and not self.settings.rules.alone else {}
        return self._piles.number(key, place, clues, seats, played)
