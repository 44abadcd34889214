"""From what the referee saw to moves of the game: arms become players, and places become piles."""

from collections.abc import Sequence

from gawp._points import SIDES, Point, bearing, centre
from gawp.play._pile_numbers import PileNumbers
from gawp.play._seats import Seat, whose_arm
from gawp.reading._table import Corners
from gawp.referee._events import Event, NoMatch, Notice, Shout, TableSettled, Take
from gawp.referee._pile_events import CardLaid, PileTake, TopsSettled
from gawp.rules import _moves
from gawp.rules._cards import Card
from gawp.rules._settings import Settings
from gawp.rules._solitaire import ROW


def _face(card: Card | None) -> _moves.Face:
    return card.colours if card else None


class Translator:
    """`seats` has one for each player, as far as they are known. `tops` are those of piles in play."""

    def __init__(
        self, settings: Settings, seats: Sequence[Seat | None] = (), tops: Sequence[_moves.Face] = ()
    ) -> None:
        # The piles of a game that this referee has come to late, until it has announced them.
        self._unclaimed = {pile: top for pile, top in enumerate(tops) if top and settings.rules.piles}
        self._size = (16.0, 9.0)  # until a picture is seen
        self._centre = (0.5, 0.5)  # of the cards, in fractions of the picture
        self._piles = PileNumbers(())
        self.seat(settings, seats)

    def seat(self, settings: Settings, seats: Sequence[Seat | None]) -> None:
        """One unknown seat spoils them all: that player's arm would be taken for a neighbour's."""
        self.settings = settings
        known = {player: seat for player, seat in enumerate(seats) if seat is not None}
        everyone = known.keys() >= set(settings.playing)
        self._seats = {player: known[player] for player in settings.playing} if everyone else {}
        self._piles.order = range(ROW) if settings.rules.alone else settings.playing

    def moves(self, event: Event) -> list[_moves.Move]:
        match event:
            case CardLaid():
                known = event.direction is None and self._recognise(event.pile, _face(event.card))
                pile = self._number(event.pile, event.place, event.direction)
                return (
                    []
                    if known or pile is None
                    else [_moves.Turn(t=event.t, pile=pile, card=_face(event.card))]
                )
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
        for key, seen in zip(event.piles, table.cards, strict=True):
            self._recognise(key, seen.colours)
        if table.cards:
            self._unclaimed = {}
        tops = {
            self._number(key, seen.corners, played=False): seen.colours
            for key, seen in zip(event.piles, table.cards, strict=True)
        }
        count = ROW if self.settings.rules.alone else len(self.settings.players)
        return _moves.Layout(t=event.t, cards=tuple(tops.get(pile, _moves.NO_PILE) for pile in range(count)))

    def _recognise(self, key: int, top: _moves.Face) -> bool:
        """Whether this pile is one that the game has already. Seats tell whose, where they are known."""
        pile = next((pile for pile, face in self._unclaimed.items() if face == top), None)
        if pile is None or key in self._piles.of:
            return False
        del self._unclaimed[pile]
        if self.settings.rules.alone or not self._seats:
            self._piles.recognise(key, pile)
        return True

    def _take(self, event: Take) -> _moves.Take:
        direction = SIDES.get(event.seat or "") if event.direction is None else event.direction
        contested, bearings = event.doubt == "contested", self._bearings()
        arms = event.claimants if contested or direction is None else (direction,)
        owners = [whose_arm(arm, bearings) for arm in arms]
        players = tuple(sorted({player for owner in owners for player in owner}))
        if contested and len(players) != len(arms):  # Better no names than the wrong ones.
            players = ()
        alone = len(players) == 1 and not contested
        return _moves.Take(
            t=event.t,
            player=players[0] if alone else None,
            claimants=() if alone else players,
            contested=contested and not self.settings.rules.alone,
            cards=tuple(map(_face, event.cards)),
            reached=event.reached,
            sure=event.valid is not None,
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
        onto = self._number(*event.onto) if event.onto else None
        takers = sorted({player for player in (take.player, onto) if player is not None})
        changes = {
            "player": takers[0] if len(takers) == 1 and not take.contested else None,
            "claimants": tuple(takers) if len(takers) > 1 else take.claimants,
            "piles": tuple(lifted),
            "cards": tuple(lifted.values()),
            "sure": event.sure,
        }
        return [take.model_copy(update=changes)]

    def _bearing(self, pixel: Point) -> float:
        return bearing(pixel, (self._centre[0] * self._size[0], self._centre[1] * self._size[1]))

    def _seat_bearing(self, seat: Seat) -> float:
        if not isinstance(seat, tuple):
            return seat
        return self._bearing((seat[0] * self._size[0], seat[1] * self._size[1]))

    def _bearings(self) -> dict[int, float]:
        """The direction of each player from the cards. With no seats given, people sit behind their piles."""
        playing = self.settings.playing
        if self._seats:
            return {player: self._seat_bearing(seat) for player, seat in self._seats.items()}
        if not self._piles.places.keys() >= set(playing):
            return {}
        return {player: self._bearing(self._piles.places[player]) for player in playing}

    def _number(
        self, key: int, corners: Corners, arm: float | None = None, played: bool = True
    ) -> int | None:
        place = centre(corners)
        clues = [self._bearing(place)] if arm is None else [self._bearing(place), arm]
        seats = self._bearings() if self._seats and not self.settings.rules.alone else {}
        return self._piles.number(key, place, clues, seats, played)
