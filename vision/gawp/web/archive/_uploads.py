"""A video from the page, reviewed in the background. One at a time."""

import asyncio
import logging
import os
import shutil
import threading
from collections.abc import AsyncIterator
from contextlib import ExitStack, suppress
from typing import Any

from pydantic import BaseModel, FiniteFloat, ValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from gawp.common import GawpError, checked_name
from gawp.review import COMPASS, Film, Review, ReviewSettings, WhichGameError, cut_clips, save_reviews
from gawp.rules import GAMES
from gawp.store import data_home, make_folder
from gawp.web import error_for_page

MAX_VIDEO_BYTES = 16_000_000_000  # over half an hour of a phone's 4K
_SPARE_BYTES = 500_000_000  # left free on the disk, for the game and its replays
_STALLED_SECONDS = 30.0  # with nothing more of a video
_GLANCE_SECONDS = 0.2  # between looks at whether people have pressed Stop


class _StoppedError(Exception):
    """People no longer want the review."""


class _Form(BaseModel):
    name: str
    bytes: int
    modified: FiniteFloat  # the file's time, which is the game's date if the video has none of its own
    game: str | None = None
    deck: int | None = None
    player: list[str] = []


class Uploads:
    def __init__(self) -> None:
        self._news: dict[str, Any] = {}  # holds "progress" while there is work in hand
        self._stop = threading.Event()
        self._thread: threading.Thread | None = None
        self._copy, self._clips = data_home() / "reviewing", data_home() / "reviewing-clips"
        self._end({})  # A run that was killed may have left them.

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

    def _accepted(self, request: Request) -> tuple[_Form, ReviewSettings]:
        query = request.query_params
        try:
            form = _Form.model_validate({**query, "player": query.getlist("player")})
        except ValidationError as error:
            raise GawpError(f"Check the {error.errors()[0]['loc'][0]}.") from None
        if "progress" in self._news:
            raise GawpError("Another video is being reviewed. Wait for it, or stop it.")
        if form.bytes > MAX_VIDEO_BYTES:
            raise GawpError(f"That video is over the limit of {MAX_VIDEO_BYTES / 1e9:g} GB. Trim it first.")
        if form.bytes + _SPARE_BYTES > shutil.disk_usage(make_folder(data_home())).free:
            raise GawpError("The disk has no room for a copy of that video. Free some space first.")
        terms = ReviewSettings.parse(form.game or None, form.deck, form.player).clockwise()
        for player in terms.players:
            checked_name(player.name)
        return form, terms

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
                async for chunk in self._chunks(request):
                    if file.tell() + len(chunk) > form.bytes:
                        raise GawpError("The video changed while it was being read. Choose it again.")
                    await asyncio.to_thread(file.write, chunk)
        except OSError as error:
            raise GawpError(f"Cannot copy the video to {self._copy.parent}: {error.strerror}.") from None
        with suppress(OSError, OverflowError):
            os.utime(self._copy, (form.modified, form.modified))

    async def _chunks(self, request: Request) -> AsyncIterator[bytes]:
        """Yield a post's bytes, unless it stalls or people stop it."""
        chunks = request.stream()
        while True:
            coming = asyncio.ensure_future(anext(chunks, b""))
            try:
                async with asyncio.timeout(_STALLED_SECONDS):
                    while not (coming.done() or self._stop.is_set()):
                        await asyncio.wait([coming], timeout=_GLANCE_SECONDS)
            except TimeoutError:
                raise GawpError("The video stopped arriving. Choose it again.") from None
            finally:
                coming.cancel()
            if self._stop.is_set():
                raise GawpError("The review was stopped.")
            if not (chunk := coming.result()):
                return
            yield chunk

    def _review(self, name: str, terms: ReviewSettings) -> None:
        news: dict[str, Any] = {}
        try:
            with ExitStack() as spools:
                news = self._saved(list(Film(self._copy, name, terms).reviews(spools, self._progress)))
        except _StoppedError:
            pass
        except WhichGameError as error:
            news = {"fault": f"{error} Choose the game, and review it again.", "likely": error.likely}
        except GawpError as error:
            news = {"fault": error_for_page(error).replace(str(self._copy.absolute()), name)}
        except Exception:
            logging.getLogger(__name__).exception("A video could not be reviewed.")
            news = {"fault": "That went wrong. The terminal has the details."}
        self._end(news)

    def _saved(self, reviews: list[Review]) -> dict[str, Any]:
        if not reviews[0].moments:
            raise GawpError(" ".join([reviews[0].headline, *reviews[0].notes]))
        # The copy is about to go, so the clips cannot wait until they are opened.
        cut_clips(reviews, self._clips, self._progress)
        self._progress("Saving", 0, None)
        stored = save_reviews(reviews, self._clips)
        games = list(dict.fromkeys(each.address for each in stored))
        refusals = [each.refusal for each in stored if each.refusal]
        notes = [note for review in reviews for note in review.notes]
        return {"game": games[0], "games": games, "refusals": refusals, "notes": notes + refusals}

    def _progress(self, stage: str, done: float, total: float | None) -> None:
        if self._stop.is_set():
            raise _StoppedError
        self._news = {"progress": {"stage": stage, "share": min(1.0, done / total) if total else None}}

    def _end(self, news: dict[str, Any]) -> None:
        with suppress(OSError):
            self._copy.unlink()
        shutil.rmtree(self._clips, ignore_errors=True)
        self._news = news
