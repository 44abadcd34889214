"""From what the referee saw to moves of the game: directions become players, and places become piles."""

from collections.abc import Sequence
from dataclasses import replace

from gawp.common import Corners, bearing
from gawp.play._pile_deeds import PileDeeds, chances_of
from gawp.play._pile_hypotheses import Change
from gawp.play._pile_numbers import PileNumbers
from gawp.referee import (
    NoMatchEvent,
    NoticeEvent,
    RefereeEvent,
    Seat,
    Seating,
    ShoutEvent,
    TableEvent,
    TakeEvent,
    TopChange,
    TopsSettled,
)
from gawp.rules import ROW, Board, Piles, Settings, moves


class Translator:
    """`seats` has one for each player, as far as they are known. `tops` are those of piles in play."""

    def __init__(
        self, settings: Settings, seats: Sequence[Seat | None] = (), tops: Sequence[moves.Face] = ()
    ) -> None:
        # The piles of a game that this referee has come to late, until it has announced them.
        self._unclaimed = {pile: top for pile, top in enumerate(tops) if top and settings.rules.piles}
        self._seating = Seating().around((8.0, 4.5), (16.0, 9.0))  # until a picture is seen
        self._piles, self._deeds = PileNumbers(()), PileDeeds()
        self.seat(settings, seats)

    @property
    def undecided(self) -> bool:
        """Whether the piles have changed in a way that is not yet a move."""
        return bool(self._deeds.held)

    def seat(self, settings: Settings, seats: Sequence[Seat | None]) -> None:
        self.settings = settings
        self._seating = Seating.of(seats, settings.playing).around(self._seating.middle, self._seating.size)
        self._piles.order = range(ROW) if settings.rules.alone else settings.playing

    def moves_of(self, event: RefereeEvent, board: Board) -> list[moves.Move]:
        """Return the moves that an event amounts to. `board` is the game's, after every earlier move."""
        match event:
            case TopsSettled() if isinstance(board, Piles):
                self._see_picture(event)
                return self._pile_moves(event, board)
            case TableEvent():
                self._see_picture(event)
                return [moves.Layout(t=event.t, cards=tuple(seen.colours for seen in event.table.cards))]
            case NoMatchEvent():
                return [moves.NoMatchLeft(t=event.t)]
            case ShoutEvent():
                names = self.settings.players
                player = names.index(event.player) if event.player in names else None
                return [moves.Shout(t=event.t, player=player, by_voice=True)]
            case TakeEvent():
                return [self._take(event)]
            case NoticeEvent(code="swept") if isinstance(board, Piles):
                self._piles.keep(())
                if self.settings.rules.alone:
                    self._piles = PileNumbers(range(ROW))
                bare = moves.Layout(t=event.t, cards=(moves.NO_PILE,) * len(board.showing))
                return [*self._deeds.gathered(event.t, board), bare]
        return []

    def _see_picture(self, event: TableEvent) -> None:
        width, height = event.table.width, event.table.height
        self._seating = self._seating.around((width / 2, height / 2), (width, height))

    def _take(self, event: TakeEvent) -> moves.CardsTaken:
        seating = self._seating.around(event.middle or self._seating.middle, self._seating.size)
        contested = event.doubt == "contested"
        arms = event.claimants if contested or event.direction is None else (event.direction,)
        players = tuple(sorted({player for arm in arms for player in seating.towards(arm)}))
        if contested and len(players) != len(arms):  # Better no names than the wrong ones.
            players = ()
        alone = len(players) == 1 and not contested
        return moves.CardsTaken(
            t=event.t,
            player=players[0] if alone else None,
            claimants=() if alone else players,
            contested=contested and not self.settings.rules.alone,
            cards=tuple(card.colours if card else None for card in event.cards),
            reached=event.reached,
            sure=event.valid is not None,
        )

    def _pile_moves(self, event: TopsSettled, board: Piles) -> list[moves.Move]:
        """Return the turns and takes that are now plain, and the tops unless a change is still being held."""
        was_undecided = self.undecided
        changes = [change for seen in event.changes if (change := self._change(seen))]
        numbers = self._piles.of
        hidden = frozenset(numbers[key] for key in event.hidden if key in numbers)
        self._deeds.disown(set(event.piles) - numbers.keys())
        deeds = self._deeds.decide(board, event, changes, hidden)
        self._piles.keep(event.piles)
        if self.undecided or (event.repeated and not was_undecided):
            return deeds
        lying = list(zip(event.piles, event.table.cards, strict=True))
        for key, seen in lying:
            self._recognise(key, seen.colours)
        if lying:
            self._unclaimed = {}
        tops = {self._number(key, seen.corners): seen.colours for key, seen in lying}
        cards = tuple(tops.get(pile, moves.NO_PILE) for pile in range(len(board.showing)))
        return [*deeds, moves.Layout(t=event.t, cards=cards)]

    def _change(self, seen: TopChange) -> Change | None:
        """Number a change. Returns None for a pile outside the game, or an old one that was found late."""
        known = not seen.layers and self._recognise(seen.pile, seen.new)
        pile = self._number(seen.pile, seen.place, seen)
        if known or pile is None:
            return None
        seating, playing = self._seated(), self.settings.playing
        return Change(
            seen, pile, *(chances_of(each, seating, playing) for each in (seen.lifters, seen.layers))
        )

    def _recognise(self, key: int, top: moves.Face) -> bool:
        """Return whether this pile is one that the game has already.

        Seats tell whose, where they are known.
        """
        pile = next((pile for pile, face in self._unclaimed.items() if face == top), None)
        if pile is None or key in self._piles.of:
            return False
        del self._unclaimed[pile]
        if self.settings.rules.alone or not self._seating.seats:
            self._piles.recognise(key, pile)
        return True

    def _seated(self) -> Seating:
        """Return the seating. With no seats given, people sit behind their piles."""
        places, playing, given = self._piles.places, self.settings.playing, self._seating
        if given.seats or not places.keys() >= set(playing):
            return given
        return replace(given, seats={player: bearing(places[player], given.middle) for player in playing})

    def _number(self, key: int, corners: Corners, change: TopChange | None = None) -> int | None:
        seats = {} if self.settings.rules.alone else self._seating.directions
        return self._piles.number(key, corners, change, self._seating.middle, seats)
