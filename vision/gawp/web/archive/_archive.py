"""The archive's routes, which only the laptop reaches, and its place in a running table."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from gawp._errors import GawpError
from gawp._invocation import program
from gawp.play._scorer import Scorer
from gawp.play._scoresheet import Scoresheet
from gawp.replay._keeper import Keeper
from gawp.replay._mistakes import Mistake, mistakes_folder, save_misread, save_take
from gawp.replay._recorder import Recorder
from gawp.replay._replay import Replay, clip_of, load_replay
from gawp.replay._saved import REVIEW_LOG, SavedGame, delete_review, log_path
from gawp.replay._teacher import Teacher
from gawp.rules._moves import Amend
from gawp.store._evidence import evidence_path
from gawp.store._log import Log
from gawp.web.archive._uploads import Uploads
from gawp.web.archive._views import game_view, past_view, replay_view

_STATIC = Path(__file__).parent / "static"
# A game is called by its number in the page's own log, or by the name of a review's log.
_NUMBER, _REVIEW = re.compile(r"[0-9]{1,15}"), re.compile(rf"{REVIEW_LOG}[0-9a-f-]{{1,40}}")
_MISTAKE = re.compile(r"[0-9a-z-]{1,60}")
_LONGEST_REQUEST = 4000  # bytes

Model = TypeVar("Model", bound=BaseModel)


class _WhichMistake(BaseModel, extra="forbid"):
    """With no game, it is the card last corrected on the table."""

    game: int | str | None = None
    move: int = 0


class Archive:
    """Lives on the server's loop. `sheet` is the page's own, and `leave_game` takes it off the screen."""

    def __init__(
        self,
        log: Log,
        sheet: Scoresheet,
        recorder: Recorder,
        teacher: Teacher,
        leave_game: Callable[[], object],
    ) -> None:
        self._log, self._recorder, self._leave_game = log, recorder, leave_game
        self._own = SavedGame(log.path.stem, sheet)
        self.follow = Keeper(self._own, recorder, teacher).follow
        self._uploads = Uploads()
        self._cutting = asyncio.Lock()  # one clip at a time: an encoder needs tens of megabytes

    @property
    def routes(self) -> list[BaseRoute]:
        routes = [
            Route("/games", self._list),
            Route("/games/{game}", self._show),
            Route("/games/{game}", self._amend, methods=["POST"]),
            Route("/games/{game}", self._delete, methods=["DELETE"]),
            Route("/replays/{game}/{move:int}", self._replay),
            Route("/replays/{game}/{move:int}/clip", self._clip),
            Route("/stills/{key}/{side}", _still),
            Route("/mistakes", self._save_mistake, methods=["POST"]),
            Route("/mistakes/{name}.zip", _mistake_zip),
            Route("/mistakes/{name}/picture", _mistake_picture),
            *self._uploads.routes,
        ]
        return [Mount("/archive", routes=[*routes, Mount("/", StaticFiles(directory=_STATIC))])]

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        try:
            yield
        finally:
            await asyncio.to_thread(self._uploads.close)
            await asyncio.to_thread(self._recorder.close)

    @contextmanager
    def _open(self, game: str) -> Iterator[SavedGame]:
        """Nothing may be awaited meanwhile, since a review's log is held."""
        if game == str(self._own.sheet.number):
            yield self._own
        elif _NUMBER.fullmatch(game):
            yield SavedGame(self._own.log, Scoresheet(self._log, int(game)))
        elif _REVIEW.fullmatch(game) and log_path(game).is_file():
            with Log.open(game) as log:
                yield SavedGame(game, Scoresheet(log))
        else:
            raise GawpError("That game is no longer saved.")

    async def _list(self, _: Request) -> Response:
        past = await asyncio.to_thread(past_view, self._own.log)
        return JSONResponse(past | {"review": self._uploads.choices()})

    async def _show(self, request: Request) -> Response:
        with self._open(request.path_params["game"]) as saved:
            return JSONResponse(game_view(saved))

    async def _amend(self, request: Request) -> Response:
        ruling = await _parsed(request, Amend)
        with self._open(request.path_params["game"]) as saved:
            Scorer(saved.sheet).rule(ruling.model_copy(update={"t": saved.game.time}))
            return JSONResponse(game_view(saved))

    async def _delete(self, request: Request) -> Response:
        game = request.path_params["game"]
        if _REVIEW.fullmatch(game):
            delete_review(game)
            return JSONResponse({})
        with self._open(game) as saved:
            if saved.game.state.in_play and saved is self._own:
                raise GawpError("That game is being played. Pause or end it first.")
            if saved is self._own:
                self._leave_game()
            saved.delete_replays()
            self._own.sheet.delete(int(game))
        return JSONResponse({})

    async def _find(self, game: str, move: int) -> tuple[Path, Replay | None]:
        """It waits for a replay that is still being written."""
        self.follow()
        with self._open(game) as saved:
            name = saved.replay_path(move)
        if writing := self._recorder.writing(name):
            await asyncio.shield(asyncio.wrap_future(writing))
        return name, load_replay(name)

    async def _cut(self, name: Path, replay: Replay | None) -> Path:
        if replay is None:
            raise GawpError("There are no pictures of this call.")
        async with self._cutting:
            return await asyncio.to_thread(clip_of, name, replay)

    async def _replay(self, request: Request) -> Response:
        game, move = request.path_params["game"], request.path_params["move"]
        _, replay = await self._find(game, move)
        with self._open(game) as saved:
            return JSONResponse(replay_view(saved, move, replay))

    async def _clip(self, request: Request) -> Response:
        found = await self._find(request.path_params["game"], request.path_params["move"])
        return FileResponse(await self._cut(*found), media_type="video/mp4")

    async def _save_mistake(self, request: Request) -> Response:
        which = await _parsed(request, _WhichMistake)
        if which.game is not None:
            name, replay = await self._find(str(which.game), which.move)
            clip = await self._cut(name, replay)
            assert replay is not None
            with self._open(str(which.game)) as saved:
                mistake = save_take(saved, which.move, replay, clip)
        elif self._recorder.corrected is not None:
            mistake = save_misread(self._recorder.corrected)
        else:
            raise GawpError("No card on the table has been corrected since Gawp was started.")
        return JSONResponse(
            {
                "command": f'{program()} eval "{mistake.folder}"'.encode(errors="replace").decode(),
                "contents": mistake.contents,
                "film": mistake.is_film,
                "picture": f"mistakes/{mistake.folder.name}/picture",
                "zip": f"mistakes/{mistake.folder.name}.zip",
            }
        )


async def _parsed(request: Request, model: type[Model]) -> Model:
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > _LONGEST_REQUEST:
            break
    try:
        return model.model_validate_json(body)
    except ValidationError:
        raise GawpError("That request was not understood. Reload the page.") from None


async def _still(request: Request) -> Response:
    path = evidence_path(request.path_params["key"], request.path_params["side"])
    return FileResponse(path, media_type="image/jpeg") if path else Response(status_code=404)


def _mistake(request: Request) -> Mistake:
    name = request.path_params["name"]
    mistake = Mistake(mistakes_folder() / name)
    if not (_MISTAKE.fullmatch(name) and mistake.is_whole):
        raise GawpError("That mistake is no longer saved.")
    return mistake


def _mistake_picture(request: Request) -> Response:
    return FileResponse(_mistake(request).picture)


def _mistake_zip(request: Request) -> Response:
    mistake = _mistake(request)
    headers = {"content-disposition": f'attachment; filename="gawp-mistake-{mistake.folder.name}.zip"'}
    return Response(mistake.zipped(), media_type="application/zip", headers=headers)
