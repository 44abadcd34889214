"""Gotcha! on the shared server: who may make which move, and who sees which hand."""

import secrets
from pathlib import Path
from typing import Annotated

from pydantic import Field, TypeAdapter

from gawp._errors import GawpError
from gawp.gotcha._cards import BLANK_KINDS, MAX_TEXT_LENGTH, Card, CardText
from gawp.gotcha._lobby import Lobby
from gawp.gotcha._moves import Buzz, Deal, Draw, Excuse, Move, Options, Play, PlayerMove, ShuffleIn
from gawp.gotcha._rules import apply
from gawp.gotcha._state import MAX_PLAYERS, MIN_PLAYERS, Game
from gawp.gotcha._views import board_view, hand_view, history_view
from gawp.store._journal import Journal
from gawp.store._log import Log, Summary
from gawp.web._buzzer import attach_buzzer
from gawp.web._room import MAX_NAME_LENGTH, Client, Message, Named, Room
from gawp.web._site import Site

LIMITS = {"fewest": MIN_PLAYERS, "most": MAX_PLAYERS, "name": MAX_NAME_LENGTH, "text": MAX_TEXT_LENGTH}


class MakeMove(Message):
    move: Annotated[PlayerMove, Field(discriminator="type")]


class SetExcuse(Message):
    excuse: Excuse


class SetOptions(Message):
    options: Options


class WriteBlank(Message):
    slot: Annotated[int, Field(ge=0, lt=len(BLANK_KINDS))]
    text: CardText | None


class ShowLobby(Message):
    open: bool


class Undo(Message):
    id: int


def _summarise(game: Game) -> Summary:
    winners = (game.champ,) if game.champ else ()
    return Summary(game="Gotcha!", scores=dict(game.pawns), winners=winners, finished=bool(winners))


class Session:
    def __init__(self, log: Log, deck: tuple[Card, ...]) -> None:
        self._log, self._deck = log, deck
        self._journal: Journal[Game, Move] = Journal(log, TypeAdapter(Move), Game(), apply, _summarise)
        self._lobby = Lobby.load(log)
        self._room = room = Room(log, self._view)
        self.site = Site(room, Path(__file__).with_name("static"))
        room.on("join", Named, self._join, phones=True)
        room.on("move", MakeMove, self._move, phones=True)
        room.on("write_blank", WriteBlank, self._write_blank, phones=True)
        room.on("remove", Named, self._remove)
        room.on("move_up", Named, self._move_up)
        room.on("options", SetOptions, lambda _, message: self._change(options=message.options))
        room.on("deal", Message, self._deal)
        room.on("lobby", ShowLobby, lambda _, message: self._change(open=message.open))
        room.on("excuse", SetExcuse, lambda _, message: self._record(message.excuse))
        room.on("undo", Undo, self._undo)
        attach_buzzer(room, self._buzzer, lambda player: self._record(Buzz(player)))

    @property
    def _game(self) -> Game | None:
        """The game on show, or None while one is being set up."""
        return self._journal.state if self._journal.state.players and not self._lobby.open else None

    @property
    def _players(self) -> tuple[str, ...]:
        return self._game.players if self._game else self._lobby.players

    def _view(self, client: Client) -> dict[str, object]:
        game, last, phones = self._game, self._journal.state, self._room.phones()
        return {
            "me": client.seat if client.seat in self._players else None,
            "is_host": client.is_host,
            "players": [{"name": name, "phone": phones.get(name)} for name in self._players],
            "options": self._lobby.options,
            "blanks": [{"kind": k, "text": t} for k, t in zip(BLANK_KINDS, self._lobby.blanks, strict=False)],
            "limits": LIMITS,
            "unfinished": bool(last.players and not last.champ),
            "game": game and board_view(game),
            "hand": game and self._hand(game, client),
            "history": history_view(self._journal.entries) if game and client.is_host else None,
        }

    def _hand(self, game: Game, client: Client) -> object:
        """A phone sees its own. The laptop sees only that of a player with no phone, on their turn."""
        if client.is_host:
            choosing = game.step == "play" and game.current not in self._room.seats.names()
            return hand_view(game, game.current) if choosing else None
        return hand_view(game, client.seat) if client.seat in game.players else None

    def _change(self, **changes: object) -> None:
        self._lobby = self._lobby.saved(self._log, **changes)

    def _record(self, move: Move) -> None:
        if not self._game:
            raise GawpError("The game has not started.")
        self._journal.record(move)

    def _buzzer(self) -> str | None:
        return self._game.call.buzzer if self._game and self._game.call else None

    def _join(self, client: Client, message: Named) -> None:
        """Add a player, or give a phone the seat of a player who has none."""
        name = message.name
        if client.seat in self._players:  # Changing seats would show it a second hand.
            raise GawpError(f"This phone is already {client.seat}’s.")
        if client.is_host or name not in self._players:
            if self._game:
                raise GawpError("This game has started. Join the next one.")
            self._change(players=self._lobby.with_player(name))
        if not client.is_host:
            self._room.seats.sit(client.id, name)

    def _remove(self, _: Client, message: Named) -> None:
        self._room.seats.free(message.name)
        self._change(players=tuple(player for player in self._lobby.players if player != message.name))

    def _move_up(self, _: Client, message: Named) -> None:
        players = list(self._lobby.players)
        if message.name in players[1:]:
            index = players.index(message.name)
            players.insert(index - 1, players.pop(index))
            self._change(players=tuple(players))

    def _deal(self, _: Client, __: Message) -> None:
        if self._game and not self._game.champ:
            raise GawpError("A game is already being played.")
        lobby = self._lobby
        deck = (*self._deck, *lobby.written_cards())
        excused = frozenset(excuse for excuse in self._journal.state.excused if excuse[0] in lobby.players)
        self._journal.begin(Deal(lobby.players, deck, secrets.randbits(62), lobby.options, excused))
        self._change(open=False)

    def _move(self, client: Client, message: MakeMove) -> None:
        """A phone moves for its own player. The laptop moves for anyone, but plays no phone's cards."""
        move = message.move
        if not client.is_host and move.player != client.seat:
            raise GawpError("This phone cannot move for that player.")
        if client.is_host and isinstance(move, Draw | Play) and move.player in self._room.seats.names():
            raise GawpError(f"{move.player} plays on a phone.")
        self._record(move)

    def _write_blank(self, client: Client, message: WriteBlank) -> None:
        """A blank written during a game is shuffled in at once. A rewritten one waits for the next."""
        blanks = list(self._lobby.blanks)
        was_empty = not blanks[message.slot]
        if not client.is_host and not (was_empty and client.seat in self._players):
            raise GawpError("A phone can write only an empty card, once it has joined.")
        blanks[message.slot] = message.text or ""
        self._change(blanks=tuple(blanks))
        game = self._game
        if game and not game.champ and message.text and was_empty:
            self._record(ShuffleIn(Card(BLANK_KINDS[message.slot], message.text)))

    def _undo(self, _: Client, message: Undo) -> None:
        """Undo a move, and for good whatever depended on it, such as the accusation that followed a buzz."""
        journal = self._journal
        if journal.entries and message.id == journal.entries[0].id:
            raise GawpError("The deal cannot be undone. Start a new game instead.")
        journal.undo(message.id)
        for lapsed in [entry.id for entry in journal.entries if entry.lapsed]:
            journal.undo(lapsed)
