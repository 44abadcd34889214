"""Teaching the deck on the page: people correct the guesses at one picture, which makes a profile."""

import asyncio
import base64
import secrets
from collections.abc import Callable
from functools import partial

from pydantic import Field

from gawp.capture import Photo, photo_from_array
from gawp.common import GawpError, Image
from gawp.evaluation import MOST_LABELS, SIZE_LIMIT, Label, guesses_in, sample_of
from gawp.reading import Calibration, calibrate, guess_cards, learn_deck
from gawp.replay import as_jpeg
from gawp.store import save_profile
from gawp.web import Client, Message, error_for_page, parse_json
from gawp.web.table._session import TableSession

PROFILE_NAME = "table"
_CALIBRATION_FRAMES = 3
_CALIBRATION_STEP_SECONDS = 0.5


class Answers(Message):
    spread: str
    cards: list[Label] = Field(max_length=MOST_LABELS)


class Teaching:
    def __init__(self, session: TableSession) -> None:
        self._session = session
        self._spreads: dict[str, Photo] = {}  # the one that is being corrected, by its key
        room = session.room
        room.on_upload("spread", self._look_at_spread, 0)
        room.on_upload("answers", self._learn_from_answers, SIZE_LIMIT)
        room.on_upload("calibrate", self._learn_unaided, 0)
        room.on("keep_corrections", Message, self._keep_corrections)
        room.on("forget_calibration", Message, lambda *_: session.use_profile(None))

    def _picture(self) -> Image:
        referee_thread = self._session.referee_thread
        if referee_thread.image is None or referee_thread.feed.silent:
            raise GawpError("There is no picture to learn from.")
        return referee_thread.image

    async def _look_at_spread(self, *_: object) -> object:
        photo, key = photo_from_array(self._picture()), secrets.token_hex(8)
        table = await asyncio.to_thread(guess_cards, photo, self._session.profile)
        self._spreads = {key: photo}
        return {
            "spread": key,
            "picture": "data:image/jpeg;base64," + base64.b64encode(as_jpeg(photo.image)).decode(),
            "width": table.width,
            "height": table.height,
            "cards": guesses_in(table),
        }

    async def _learn_from_answers(self, _: Client, body: bytes) -> object:
        answers = parse_json(Answers, body)
        if answers.spread not in self._spreads:
            raise GawpError("That picture is no longer the latest. Take it again.")
        sample = sample_of(self._spreads[answers.spread], answers.cards)
        return await self._learn(partial(learn_deck, [sample]))

    async def _learn_unaided(self, *_: object) -> object:
        images = []
        for _frame in range(_CALIBRATION_FRAMES):
            images.append(self._picture())
            await asyncio.sleep(_CALIBRATION_STEP_SECONDS)
        return await self._learn(partial(calibrate, images))

    async def _learn(self, learn: Callable[[], Calibration]) -> object:
        try:
            calibration = await asyncio.to_thread(learn)
        except GawpError as error:
            raise GawpError(error_for_page(error)) from None
        save_profile(PROFILE_NAME, calibration.profile, calibration.summary())
        self._session.use_profile(PROFILE_NAME)
        return {"learnt": calibration.summary()}

    def _keep_corrections(self, client: Client, _: Message) -> None:
        self._session.keep_corrections(PROFILE_NAME)
        message = "Kept. I will read that card so from now on. To undo it, open Teach the deck."
        self._session.room.reply(client, {"type": "notice", "message": message})
