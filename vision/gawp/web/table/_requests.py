"""What pages may ask of the session."""

import asyncio
from typing import Any, Literal

from pydantic import Field

from gawp._errors import GawpError
from gawp.reading._calibration import calibrate
from gawp.rules._cards import Card
from gawp.rules._moves import Shout, parse_move
from gawp.rules._settings import GameName
from gawp.store._profiles import save_profile
from gawp.web._buzzer import attach_buzzer
from gawp.web._room import Client, Message, Name, Named
from gawp.web.table._disputes import check, read_photo
from gawp.web.table._feeds import BrowserFeed
from gawp.web.table._session import Session
from gawp.web.table._setup import Fraction, Player

MAX_PHOTO_BYTES = 60_000_000  # a 200-megapixel phone's JPEG
MAX_FRAME_BYTES = 4_000_000
MAX_SOUND_BYTES = 2_000_000  # five seconds at the highest rate
PROFILE_NAME = "table"
_CALIBRATION_FRAMES = 3
_CALIBRATION_STEP_SECONDS = 0.5


class Choices(Message):
    """Only the fields that are sent change."""

    game: GameName = "basic"
    dealer: Name | None = None
    area: tuple[Fraction, Fraction, Fraction, Fraction] | None = None
    keys: bool = False


class Seat(Named):
    seat: tuple[Fraction, Fraction]


class Rule(Message):
    name: str
    value: bool | int | float | str | None


class Camera(Message):
    kind: Literal["browser", "phone"]


class Ruling(Message):
    move: dict[str, Any]


class Undo(Message):
    id: int
    undone: bool = True


class Correction(Message):
    key: int
    colours: str


class Check(Message):
    cards: list[str] = Field(min_length=2, max_length=3)


def attach(session: Session) -> None:
    room, requests = session.room, _Requests(session)
    room.on("add_player", Named, lambda _, new: session.change(session.setup.with_player(new.name)))
    room.on("remove_player", Named, requests.remove_player)
    room.on("seat", Seat, lambda _, seat: session.change(session.setup.with_seat(Player(**dict(seat)))))
    room.on("rule", Rule, lambda _, rule: session.change(session.setup.with_rule(rule.name, rule.value)))
    room.on("choose", Choices, requests.choose)
    room.on("camera", Camera, requests.choose_camera)
    room.on("forget_voice", Named, lambda _, player: session.ears.forget(player.name))
    room.on("forget_calibration", Message, requests.forget_calibration)
    room.on("start", Message, requests.start)
    room.on("cleared", Message, lambda *_: session.look_afresh())
    room.on("leave_game", Message, lambda *_: session.leave_game())
    room.on("return_to_game", Message, lambda *_: session.return_to_game())
    room.on(
        "move", Ruling, lambda _, ruling: session.rule(parse_move(ruling.move | {"t": session.clock.now()}))
    )
    room.on("undo", Undo, lambda _, undo: session.undo(undo.id, undo.undone))
    room.on("correct", Correction, requests.correct)
    room.on("check", Check, requests.check, phones=True)
    room.on("sit", Named, requests.sit, phones=True)
    room.on("stand", Message, lambda client, _: room.seats.free(client.seat or ""), phones=True)
    attach_buzzer(room, requests.floor_holder, requests.buzz)
    room.on_upload("frame", requests.frame, MAX_FRAME_BYTES, phones=True)
    room.on_upload("photo", requests.photo, MAX_PHOTO_BYTES, phones=True)
    room.on_upload("sound", requests.sound, MAX_SOUND_BYTES)
    room.on_upload("voice", requests.voice, MAX_SOUND_BYTES)
    room.on_upload("calibrate", requests.calibrate, 0)


class _Requests:
    def __init__(self, session: Session) -> None:
        self._session, self._room = session, session.room
        self._reading = asyncio.Lock()  # one photo at a time: a large one needs hundreds of megabytes

    def remove_player(self, _: Client, player: Named) -> None:
        self._session.change(self._session.setup.without_player(player.name))
        self._room.seats.free(player.name)

    def choose(self, _: Client, choices: Choices) -> None:
        if choices.area and not min(choices.area[2:]):
            raise GawpError("The play area must have a width and a height.")
        self._session.change(self._session.setup.changed(**choices.model_dump(exclude_unset=True)))

    def choose_camera(self, _: Client, camera: Camera) -> None:
        self._browser_feed().kind = camera.kind
        self._session.lookout.order(lambda referee: referee.reset())

    def start(self, *_: object) -> None:
        """A second tap, or a second page, must not throw away the game that the first began."""
        game = self._session.game
        if game is None or game.over:
            self._session.leave_game()
            self._session.start()

    def correct(self, _: Client, correction: Correction) -> None:
        self._session.correct(correction.key, Card.parse(correction.colours))

    def check(self, client: Client, question: Check) -> None:
        self._room.reply(client, {"type": "checked", **check(question.cards)})

    def sit(self, client: Client, player: Named) -> None:
        game = self._session.game
        if player.name not in (game.settings.players if game else self._session.setup.names):
            raise GawpError(f"{player.name} is not playing. Add players on the laptop.")
        self._room.seats.sit(client.id, player.name)

    def floor_holder(self) -> str | None:
        game = self._session.game
        if game is None or (lock := game.state.lock) is None or lock.player is None:
            return None
        held_for = self._session.clock.now() - game.state.paused_for - lock.at
        return game.settings.players[lock.player] if held_for <= game.settings.reach_seconds else None

    def buzz(self, name: str) -> None:
        game = self._session.game
        if game and game.state.in_play and name in game.settings.players:
            self._session.play(Shout(t=self._session.clock.now(), player=game.settings.players.index(name)))

    async def frame(self, client: Client, jpeg: bytes) -> None:
        if self._browser_feed().push(client, jpeg) and not client.is_host:
            self._room.show(jpeg)

    async def photo(self, client: Client, data: bytes) -> None:
        async with self._reading:
            photo = await asyncio.to_thread(read_photo, data, self._session.profile)
        self._room.tell({"type": "photo", **photo}, lambda other: other.is_host or other.id == client.id)

    async def sound(self, _: Client, data: bytes) -> None:
        self._session.hear(data)

    async def voice(self, _: Client, data: bytes) -> object:
        return await asyncio.to_thread(self._session.ears.enrol, data)

    async def calibrate(self, *_: object) -> object:
        session, images = self._session, []
        for _frame in range(_CALIBRATION_FRAMES):
            if session.lookout.image is None or session.lookout.feed.silent:
                raise GawpError("There is no picture to learn from.")
            images.append(session.lookout.image)
            await asyncio.sleep(_CALIBRATION_STEP_SECONDS)
        calibration = await asyncio.to_thread(calibrate, images)
        save_profile(PROFILE_NAME, calibration)
        session.use_profile(PROFILE_NAME)
        return {"learnt": calibration.summary()}

    def forget_calibration(self, *_: object) -> None:
        self._session.use_profile(None)

    def _browser_feed(self) -> BrowserFeed:
        feed = self._session.lookout.feed
        if not isinstance(feed, BrowserFeed):
            raise GawpError("This game has its own camera, given with --source.")
        return feed
