"""A video from the page, reviewed in the background. One at a time."""

import asyncio
import logging
import os
import shutil
import threading
from contextlib import suppress
from typing import Any

from pydantic import BaseModel, FiniteFloat, ValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from gawp._errors import GawpError
from gawp._invocation import respell
from gawp.review._footage import watched
from gawp.review._saving import save_review
from gawp.review._scoring import score
from gawp.review._seats import COMPASS
from gawp.review._terms import Terms
from gawp.rules._settings import GAMES
from gawp.store._files import make_folder
from gawp.store._home import data_home

MAX_VIDEO_BYTES = 16_000_000_000  # over half an hour of a phone's 4K
_SPARE_BYTES = 500_000_000  # left free on the disk, for the game and its replays


class _StoppedError(Exception):
    """People no longer want the review."""


class _Form(BaseModel):
    name: str
    bytes: int
    modified: FiniteFloat  # the file's time, which is the game's date if the video has none of its own
    game: str = "basic"
    deck: int | None = None
    player: list[str] = []


class Uploads:
    def __init__(self) -> None:
        self._news: dict[str, Any] = {}  # holds "progress" while there is work in hand
        self._stop = threading.Event()
        self._thread: threading.Thread | None = None
        self._copy = data_home() / "reviewing"
        with suppress(OSError):  # left by a run that was killed
            self._copy.unlink()

    @property
    def routes(self) -> list[Route]:
        return [
            Route("/review", self._tell),
            Route("/review", self._receive, methods=["POST"]),
            Route("/review", self._cancel, methods=["DELETE"]),
            Route("/review/check", self._check),
        ]

    def choices(self) -> dict[str, Any]:
        games = [(name, rules.title) for name, rules in GAMES.items()]
        return {"games": games, "seats": list(COMPASS), "running": "progress" in self._news}

    def close(self) -> None:
        self._stop.set()
        if self._thread:
            self._thread.join()

    async def _tell(self, _: Request) -> Response:
        return JSONResponse(self._news)

    async def _cancel(self, _: Request) -> Response:
        self._stop.set()
        return JSONResponse({})

    async def _check(self, request: Request) -> Response:
        self._accepted(request)
        return JSONResponse({})

    def _accepted(self, request: Request) -> tuple[_Form, Terms]:
        query = request.query_params
        try:
            form = _Form.model_validate({**query, "player": query.getlist("player")})
        except ValidationError as error:
            raise GawpError(f"Check the {error.errors()[0]['loc'][0]}.") from None
        if "progress" in self._news:
            raise GawpError("Another video is being reviewed. Wait for it, or stop it.")
        if form.bytes > MAX_VIDEO_BYTES:
            raise GawpError(
                f"That video is over the limit of {MAX_VIDEO_BYTES / 1e9:g} GB. `gawp review` has none."
            )
        if form.bytes + _SPARE_BYTES > shutil.disk_usage(make_folder(data_home())).free:
            raise GawpError("The disk has no room for a copy of that video. `gawp review` needs none.")
        return form, Terms.parse(form.game, form.deck, form.player).clockwise()

    async def _receive(self, request: Request) -> Response:
        form, terms = self._accepted(request)
        self._stop.clear()
        self._news = {"progress": {"stage": "Fetching the video", "share": None}}
        try:
            await self._store(request, form)
        except BaseException:
            self._end({})
            raise
        self._thread = threading.Thread(target=self._review, args=(form.name, terms), name="review")
        self._thread.start()
        return JSONResponse({})

    async def _store(self, request: Request, form: _Form) -> None:
        try:
            with self._copy.open("wb") as file:
                async for chunk in request.stream():
                    if file.tell() + len(chunk) > form.bytes:
                        raise GawpError("The video changed while it was being read. Choose it again.")
                    await asyncio.to_thread(file.write, chunk)
        except OSError as error:
            raise GawpError(f"Cannot copy the video to {self._copy.parent}: {error.strerror}.") from None
        with suppress(OSError, OverflowError):
            os.utime(self._copy, (form.modified, form.modified))

    def _review(self, name: str, terms: Terms) -> None:
        news: dict[str, Any] = {}
        try:
            with watched(self._copy, terms.referee(), None, self._progress) as footage:
                review = score(footage, terms)
                if not review.moments:
                    raise GawpError(" ".join([review.headline, *review.notes]))
                # The copy is about to go, so the clips cannot wait until they are opened.
                game = save_review(footage, review, cutting=self._progress)
            news = {"game": game, "notes": [self._named(note, name) for note in review.notes]}
        except _StoppedError:
            pass
        except GawpError as error:
            news = {"fault": self._named(str(error), name)}
        except Exception:
            logging.getLogger(__name__).exception("A video could not be reviewed.")
            news = {"fault": "That went wrong. The terminal has the details."}
        self._end(news)

    def _progress(self, stage: str, done: float, total: float | None) -> None:
        if self._stop.is_set():
            raise _StoppedError
        self._news = {"progress": {"stage": stage, "share": min(1.0, done / total) if total else None}}

    def _named(self, text: str, name: str) -> str:
        """People know their video by its own name."""
        return respell(text).replace(str(self._copy.absolute()), name)

    def _end(self, news: dict[str, Any]) -> None:
        with suppress(OSError):
            self._copy.unlink()
        self._news = news
