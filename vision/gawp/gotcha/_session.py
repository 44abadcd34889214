"""Gotcha! on the shared server: who may make which move, and who sees which hand."""

import secrets
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from pydantic import Field, TypeAdapter

from gawp.common import MAX_NAME_LENGTH, GawpError
from gawp.gotcha._cards import BLANK_KINDS, MAX_TEXT_LENGTH, CardText, GotchaCard
from gawp.gotcha._lobby import Colour, Lobby
from gawp.gotcha._moves import (
    Annul,
    Answer,
    Buzz,
    Deal,
    Draw,
    Excuse,
    GotchaMove,
    Options,
    Play,
    PlayerMove,
    ShuffleIn,
    TakeOut,
    Vote,
)
from gawp.gotcha._rules import apply
from gawp.gotcha._state import MAX_PLAYERS, MIN_PLAYERS, GotchaGame
from gawp.gotcha._takeovers import Takeovers
from gawp.gotcha._views import board_view, catch_ids, hand_view, history_view, standing
from gawp.store import Journal, Log, Summary
from gawp.web import Client, Message, Named, Room, Site, attach_buzzer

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
    was: str | None = None  # what the card said when its writer began


class ChoosePawn(Named):
    colour: Colour


class ShowLobby(Message):
    open: bool


class GotchaUndo(Message):
    id: int
    undone: bool = True  # False brings a catch back.


def _summarise(game: GotchaGame) -> Summary:
    winners = (game.champ,) if game.champ else ()
    return Summary(game="Gotcha!", scores=dict(game.pawns), winners=winners, finished=bool(winners))


class GotchaSession:
    def __init__(self, log: Log, deck: tuple[GotchaCard, ...], deck_name: str = "") -> None:
        self._log, self._deck, self._deck_name = log, deck, deck_name
        self._undos = 0
        self._hand_asked: object = None  # on which of the laptop's pages, and when
        self._journal: Journal[GotchaGame, GotchaMove] = Journal(
            log, TypeAdapter(GotchaMove), GotchaGame(), apply, _summarise
        )
        self._lobby = Lobby.load(log)
        self._room = room = Room(log, self._view)
        self.site = Site(room, Path(__file__).with_name("static"))
        self._takeovers = Takeovers(room)
        room.on("join", Named, self._join, phones=True)
        room.on("move", MakeMove, self._move, phones=True, state=self._moment)
        room.on("show_hand", Message, lambda client, _: self._show_hand(client), state=self._moment)
        room.on("hide_hand", Message, lambda *_: self._show_hand(None))
        room.on("pawn", ChoosePawn, self._choose_pawn, phones=True)
        room.on("write_blank", WriteBlank, self._write_blank, phones=True)
        room.on("remove", Named, self._remove)
        room.on("move_up", Named, self._move_up, state=lambda: self._lobby.players)
        room.on("options", SetOptions, lambda _, message: self._change(options=message.options))
        room.on("deal", Message, self._deal, state=self._moment)
        room.on("lobby", ShowLobby, lambda _, message: self._change(open=message.open))
        room.on(
            "excuse", SetExcuse, lambda _, message: self._record(replace(message.excuse, keeps_call=True))
        )
        room.on("undo", GotchaUndo, self._undo, state=self._last_move)
        attach_buzzer(room, self._buzzer, lambda player: self._record(Buzz(player)))

    @property
    def _game(self) -> GotchaGame | None:
        """The game on show, or None while one is being set up."""
        return self._journal.state if self._journal.state.players and not self._lobby.open else None

    @property
    def _players(self) -> tuple[str, ...]:
        return self._game.players if self._game else self._lobby.players

    @property
    def _unfinished(self) -> bool:
        """Whether there is a game to play on, even if it is behind the set-up of another."""
        return bool(self._journal.state.players and not self._journal.state.champ)

    def _last_move(self) -> object:
        return (self._undos, [entry.id for entry in standing(self._journal.entries)[-1:]])

    def _moment(self) -> object:
        """Return what the table is being asked.

        It outlasts a vote or an answer, as several give those at once.
        """
        game, moves = self._journal.state, standing(self._journal.entries)
        asked = game.call and (game.call.rule, game.call.disputing[:1])
        steps = sum(not isinstance(entry.event, Vote | Answer) for entry in moves)
        return (self._journal.game, self._lobby.open, self._undos, steps, asked)

    def _view(self, client: Client) -> dict[str, object]:
        game, phones = self._game, self._room.phones()
        return {
            "me": client.seat if client.seat in self._players else None,
            "is_host": client.is_host,
            "players": [
                {"name": name, "phone": phones.get(name), "colour": colour}
                for name, colour in self._lobby.colours_of(self._players).items()
            ],
            "takeovers": self._takeovers.seen_by(client),
            "deck": {"name": self._deck_name, "cards": len(self._deck) + len(self._lobby.written_cards())},
            "options": self._lobby.options,
            "blanks": [{"kind": k, "text": t} for k, t in zip(BLANK_KINDS, self._lobby.blanks, strict=False)],
            "limits": LIMITS,
            "unfinished": self._unfinished,
            "game": game and board_view(game),
            "hand": game and self._hand(game, client),
            "history": history_view(self._journal.entries) if game and client.is_host else None,
        }

    def _hand(self, game: GotchaGame, client: Client) -> object:
        """Return the hand that this page may see.

        A phone sees its own. The laptop sees that of a player with no phone, on the page that asked.
        """
        if client.is_host:
            choosing = game.step == "play" and game.current not in self._room.seats.names()
            asked = self._hand_asked == self._here_and_now(client)
            return hand_view(game, game.current) if choosing and asked else None
        return hand_view(game, client.seat) if client.seat in game.players else None

    def _show_hand(self, page: Client | None) -> None:
        self._hand_asked = page and self._here_and_now(page)

    def _here_and_now(self, page: Client) -> object:
        return (page, self._moment(), self._room.seats.changes)

    def _change(self, **changes: object) -> None:
        self._lobby = self._lobby.saved(self._log, **changes)

    def _record(self, move: GotchaMove) -> None:
        if not self._game:
            raise GawpError("The game has not started.")
        self._journal.record(move)

    def _buzzer(self) -> str | None:
        return self._game.call.buzzer if self._game and self._game.call else None

    def _join(self, client: Client, message: Named) -> None:
        """Add a player, or give a phone a player's seat."""
        name = message.name
        if client.seat in self._players:  # Changing seats would show it a second hand.
            raise GawpError(f"This phone is already {client.seat}’s.")
        if client.is_host or name not in self._players:
            if self._game:
                raise GawpError("This game has started. Join the next one.")
            self._change(players=self._lobby.with_player(name))
        if client.is_host:
            return
        if name in self._journal.state.players and (self._game or self._unfinished):
            self._takeovers.ask(client, name)
        else:
            self._room.seats.sit(client.id, name)
            self._takeovers.forget(client)

    def _choose_pawn(self, client: Client, pawn: ChoosePawn) -> None:
        """Give a player a colour.

        The laptop may swap two players' colours. A phone chooses among those that are free.
        """
        colours = self._lobby.colours_of(self._players)
        if pawn.name not in colours or not (client.is_host or client.seat == pawn.name):
            raise GawpError("That is not your pawn.")
        swap = {name: colours[pawn.name] for name, colour in colours.items() if colour == pawn.colour}
        if swap.keys() - {pawn.name} and not client.is_host:
            raise GawpError("Somebody else has that colour.")
        self._change(colours=self._lobby.colours | colours | swap | {pawn.name: pawn.colour})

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
        excused = self._journal.state.excused  # also of those who sit this game out
        self._journal.begin(
            Deal(lobby.players, deck, secrets.randbits(62), lobby.options, excused, self._deck_name)
        )
        self._change(open=False)

    def _move(self, client: Client, message: MakeMove) -> None:
        """Make a page's move.

        A phone moves for its own player. The laptop moves for anyone, but plays no phone's cards.
        """
        move = message.move
        if not client.is_host and move.player != client.seat:
            raise GawpError("This phone cannot move for that player.")
        if client.is_host and isinstance(move, Draw | Play) and move.player in self._room.seats.names():
            raise GawpError(f"{move.player} plays on a phone.")
        call = self._journal.state.call
        if isinstance(move, Vote) and move.about is None and call and call.disputing:
            move = replace(move, about=call.disputing[0])
        self._record(move)
        if isinstance(move, Draw):  # The pile says that drawing shows the hand.
            self._show_hand(client)

    def _write_blank(self, client: Client, message: WriteBlank) -> None:
        """Save a blank card's words.

        In an unfinished game the new words take the place of the old at once.
        """
        blanks, kind, text = list(self._lobby.blanks), BLANK_KINDS[message.slot], message.text or ""
        if GotchaCard(kind, text) in self._lobby.written_cards():
            return
        slot = self._lobby.slot_for(message.slot, message.was)
        old, blanks[slot] = blanks[slot], text
        if not client.is_host and (old or client.seat not in self._players):
            raise GawpError("A phone can write only an empty card, once it has joined.")
        self._change(blanks=tuple(blanks))
        if self._unfinished and old:
            self._journal.record(TakeOut(GotchaCard(kind, old)))
        if self._unfinished and text:
            self._journal.record(ShuffleIn(GotchaCard(kind, text)))

    def _undo(self, _: Client, message: GotchaUndo) -> None:
        """Undo a move.

        A catch is annulled, and can be brought back. Any other move goes, with whatever depended on it.
        """
        journal = self._journal
        if message.id in (catches := catch_ids(journal.entries)):
            self._record(Annul(catches.index(message.id), message.undone))
            return
        if not message.undone:
            raise GawpError("Only a catch can be brought back.")
        if journal.entries and message.id == journal.entries[0].id:
            raise GawpError("The deal cannot be undone. Start a new game instead.")
        self._undos += 1
        journal.undo(message.id)
        for lapsed in [entry.id for entry in journal.entries if entry.lapsed]:
            journal.undo(lapsed)
