"""What pages may ask of the session."""

import asyncio
import secrets
from collections.abc import Callable
from typing import Any, Literal, TypeVar

from pydantic import Field

from gawp.common import GawpError
from gawp.replay import SavedGame
from gawp.rules import MAX_NAMES, Card, Game, GameName, moves
from gawp.store import add_launchers
from gawp.web import Client, Message, Name, Named, attach_buzzer
from gawp.web.archive import name_other_games
from gawp.web.table._disputes import check, read_photo
from gawp.web.table._feeds import BrowserFeed
from gawp.web.table._session import TableSession
from gawp.web.table._setup import Fraction, Player
from gawp.web.table._teaching import Teaching
from gawp.web.table._views import match_size, players_at_table

MAX_PHOTO_BYTES = 60_000_000  # a 200-megapixel phone's JPEG
MAX_FRAME_BYTES = 4_000_000
MAX_SOUND_BYTES = 2_000_000  # five seconds at the highest rate


class Choices(Message):
    """Only the fields that are sent change."""

    game: GameName = "basic"
    dealer: Name | None = None
    area: tuple[Fraction, Fraction, Fraction, Fraction] | None = None
    keys: bool = False


class SeatChoice(Named):
    seat: tuple[Fraction, Fraction]


class HouseRuleChoice(Message):
    name: str
    value: bool | int | float | str | None


class CameraChoice(Message):
    kind: Literal["browser", "phone"]


class MoveRequest(Message):
    move: dict[str, Any]


class Start(Message):
    name: Name | None = None  # one that was typed and not yet added


class BestTimeRequest(Message):
    game: int


class WhichGame(Message):
    game: int | str  # its address


class RenameRequest(Named):
    game: int | str  # its address
    player: int = Field(ge=0, lt=MAX_NAMES)


class AboutPhoto(Message):
    photo: str


class PhotoChoice(AboutPhoto):
    cards: list[int] = Field(max_length=3)


class PhotoCorrection(AboutPhoto):
    card: int
    colours: str


class UndoRequest(Message):
    id: int
    undone: bool = True


class Correction(Message):
    key: int
    colours: str


class Check(Message):
    cards: list[str] = Field(min_length=2, max_length=3)


_About = TypeVar("_About", bound=AboutPhoto)


def attach(session: TableSession) -> None:
    """Register the table's requests.

    A request with a `state` does nothing if that has changed since its page was drawn.
    """
    room, requests = session.room, _Requests(session)
    room.on("add_player", Named, requests.add_player)
    room.on("remove_player", Named, requests.remove_player)
    room.on("seat", SeatChoice, requests.seat)
    room.on(
        "rule",
        HouseRuleChoice,
        lambda _, rule: session.change(session.setup.with_rule(rule.name, rule.value)),
    )
    room.on("choose", Choices, requests.choose)
    room.on("camera", CameraChoice, requests.choose_camera)
    room.on("forget_voice", Named, lambda _, player: session.hearing.forget(player.name))
    room.on("add_launcher", Message, requests.add_launcher)
    room.on("start", Start, requests.start, state=requests.screen)
    room.on("cleared", Message, lambda *_: session.look_afresh(), state=lambda: session.clearing)
    room.on("leave_game", Message, lambda *_: session.leave_game(), state=requests.screen)
    room.on("return_to_game", Message, lambda *_: session.return_to_game(), state=requests.screen)
    room.on("move", MoveRequest, requests.move, state=requests.standing)
    room.on("undo", UndoRequest, lambda _, undo: session.undo(undo.id, undo.undone), state=requests.standing)
    room.on("remove_best_time", BestTimeRequest, requests.remove_best_time, state=requests.standing)
    room.on("open_game", WhichGame, lambda _, which: session.open_game(str(which.game)))
    room.on("close_game", Message, lambda *_: session.close_game())
    room.on("rename_player", RenameRequest, requests.rename_player)
    room.on("name_other_games", Message, requests.name_other_games, state=requests.screen)
    room.on("correct", Correction, requests.correct)
    room.on("check", Check, requests.check, phones=True)
    room.on("sit", Named, requests.sit, phones=True)
    room.on("stand", Message, lambda client, _: room.seats.free(client.seat or ""), phones=True)
    attach_buzzer(room, requests.floor_holder, requests.buzz)
    _attach_photo(session)
    room.on_upload("frame", requests.frame, MAX_FRAME_BYTES, phones=True)
    room.on_upload("photo", requests.photo, MAX_PHOTO_BYTES, phones=True)
    room.on_upload("sound", requests.sound, MAX_SOUND_BYTES)
    room.on_upload("voice", requests.voice, MAX_SOUND_BYTES)
    Teaching(session)


def _attach_photo(session: TableSession) -> None:
    """Register the requests about a photo. Each of these names its photo, and does nothing to a newer one."""
    room, dispute = session.room, session.dispute

    def on(kind: str, model: type[_About], act: Callable[[Client, _About], object]) -> None:
        room.on(
            kind, model, lambda client, about: about.photo == dispute.id and act(client, about), phones=True
        )

    def send_picture(client: Client, about: AboutPhoto) -> None:
        room.reply(client, {"type": "photo_picture", "photo": about.photo, "picture": dispute.picture})

    def close(client: Client, _: AboutPhoto) -> None:
        if dispute.may_close(client):
            dispute.close()

    on("photo_picture", AboutPhoto, send_picture)
    on("photo_choose", PhotoChoice, lambda _, choice: dispute.choose(choice.cards))
    on("photo_correct", PhotoCorrection, lambda _, fix: dispute.correct(fix.card, Card.parse(fix.colours)))
    on("photo_close", AboutPhoto, close)


def _number(game: Game, name: str) -> int:
    if name not in game.settings.players:
        raise GawpError(f"{name} is not playing.")
    return game.settings.players.index(name)


class _Requests:
    def __init__(self, session: TableSession) -> None:
        self._session, self._room = session, session.room
        self._run = secrets.token_hex(8)  # Rulings are counted afresh at each start.
        self._reading = asyncio.Lock()  # one photo at a time: a large one needs hundreds of megabytes

    def screen(self) -> object:
        """Return what is on the screen: the set-up, a game or its summary."""
        session, shown = self._session, self._session.shown
        which = shown and (shown.sheet.log_name, shown.sheet.number, shown.game.over)
        return session.sheet.number, session.looking_back, which

    def standing(self) -> object:
        """Return what a ruling is made on.

        The camera's bookkeeping does not change it, but a new verdict does.
        """
        if (shown := self._session.shown) is None:
            return self._run, self.screen()
        latest = next((call.id for call in reversed(shown.game.verdicts.values()) if not call.quiet), None)
        return self._run, self.screen(), shown.rulings, shown.serial, latest

    def move(self, _: Client, request: MoveRequest) -> None:
        try:
            move = moves.parse_move(request.move | {"t": self._session.now()})
        except GawpError:
            raise GawpError("That was not understood. Check what you typed, or reload the page.") from None
        self._session.rule(move)

    def remove_best_time(self, _: Client, time: BestTimeRequest) -> None:
        self._session.rule(moves.RemoveTime(t=self._session.now(), game=time.game))

    def add_player(self, _: Client, new: Named) -> None:
        session = self._session
        if session.shown:
            session.rule(moves.Join(t=session.now(), player=0, name=new.name))
        else:
            session.change(session.setup.with_player(new.name))

    def remove_player(self, _: Client, player: Named) -> None:
        session = self._session
        if session.shown:
            session.rule(moves.Leave(t=session.now(), player=_number(session.shown.game, player.name)))
        else:
            session.change(session.setup.without_player(player.name))
            self._room.seats.free(player.name)

    def rename_player(self, _: Client, renaming: RenameRequest) -> None:
        session = self._session
        if SavedGame(session.require_shown().sheet).address != renaming.game:
            raise GawpError("Another game is on the page now.")
        session.rule(moves.Rename(t=session.now(), player=renaming.player, name=renaming.name))

    def name_other_games(self, client: Client, _: Message) -> None:
        left = name_other_games(self._session.open_games, self._session.require_shown())
        rest = " Some seats were not filled in this game, so open those games to name them."
        self._room.reply(client, {"type": "notice", "message": "Done." + rest * bool(left)})

    def seat(self, _: Client, seating: SeatChoice) -> None:
        session, shown = self._session, self._session.shown
        if shown is None:
            session.change(session.setup.with_seat(Player(**dict(seating))))
        elif shown.seats[player := _number(shown.game, seating.name)] != seating.seat:
            session.rule(moves.Reseat(t=session.now(), player=player, seat=seating.seat))

    def add_launcher(self, client: Client, _: Message) -> None:
        add_launchers(["play"])
        self._room.reply(client, {"type": "notice", "message": "Done. Next time, open the icon called Gawp."})

    def choose(self, _: Client, choices: Choices) -> None:
        if choices.area and not min(choices.area[2:]):
            raise GawpError("The play area must have a width and a height.")
        self._session.change(self._session.setup.changed(**choices.model_dump(exclude_unset=True)))

    def choose_camera(self, _: Client, camera: CameraChoice) -> None:
        self._browser_feed().kind = camera.kind
        self._session.referee_thread.order(lambda referee: referee.reset())

    def start(self, _: Client, start: Start) -> None:
        """Start a game. A second tap, or a second page, must not throw away the game that the first began."""
        session = self._session
        if not session.looking_back and (session.game is None or session.game.over):
            session.leave_game()
            if start.name and start.name not in session.setup.names:
                session.change(session.setup.with_player(start.name))
            session.start()

    def correct(self, _: Client, correction: Correction) -> None:
        self._session.correct(correction.key, Card.parse(correction.colours))

    def check(self, client: Client, question: Check) -> None:
        self._room.reply(client, {"type": "checked", **check(question.cards, match_size(self._session))})

    def sit(self, client: Client, player: Named) -> None:
        if player.name not in players_at_table(self._session):
            raise GawpError(f"{player.name} is not playing. Add players on the laptop.")
        self._room.seats.sit(client.id, player.name)

    def floor_holder(self) -> str | None:
        self._session.tick()  # in case the floor has just come free
        game = self._session.game
        lock = game.state.lock if game else None
        return game.settings.players[lock.player] if game and lock and lock.player is not None else None

    def buzz(self, name: str) -> None:
        session = self._session
        if session.game and session.in_play and name in players_at_table(session):
            session.rule(moves.Shout(t=session.clock.now(), player=_number(session.game, name)))

    async def frame(self, client: Client, jpeg: bytes) -> None:
        if self._browser_feed().push(client, jpeg) and not client.is_host:
            self._room.show(jpeg)

    async def photo(self, client: Client, data: bytes) -> None:
        async with self._reading:
            photo, picture = await asyncio.to_thread(read_photo, data, self._session.profile, client)
        self._session.dispute.open(photo, picture)

    async def sound(self, _: Client, data: bytes) -> None:
        self._session.hear(data)

    async def voice(self, _: Client, data: bytes) -> object:
        return await asyncio.to_thread(self._session.hearing.enrol, data)

    def _browser_feed(self) -> BrowserFeed:
        feed = self._session.referee_thread.feed
        if not isinstance(feed, BrowserFeed):
            raise GawpError(
                "This game was started with its own camera or video, which cannot be changed here."
            )
        return feed
