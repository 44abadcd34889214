"""The archive's routes, which only the laptop reaches, and its place in a running table."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path

from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from gawp.common import GawpError, program
from gawp.play import Scoresheet
from gawp.replay import (
    CorrectionLearner,
    Mistake,
    Replay,
    ReplayBuffer,
    ReplayKeeper,
    SavedGame,
    clip_of,
    load_replay,
    mistakes_folder,
    save_misread,
    save_take,
    shown_calls,
    still_of,
)
from gawp.rules import Amend
from gawp.store import evidence_path, sweep_evidence
from gawp.web.archive._open_games import OpenGames
from gawp.web.archive._players import PLAYER_ROUTES
from gawp.web.archive._requests import parsed
from gawp.web.archive._uploads import Uploads
from gawp.web.archive._views import game_view, past_view, replay_view

_STATIC = Path(__file__).parent / "static"
_MISTAKE = re.compile(r"[0-9a-z-]{1,60}")


class _WhichMistake(BaseModel, extra="forbid"):
    """With no game, it is the card last corrected on the table."""

    game: int | str | None = None
    move: int = 0


class Archive:
    """Lives on the server's loop. `sheet` is the page's own, and `leave_game` takes it off the screen."""

    def __init__(
        self,
        open_games: OpenGames,
        sheet: Scoresheet,
        recorder: ReplayBuffer,
        teacher: CorrectionLearner,
        leave_game: Callable[[], object],
    ) -> None:
        self._open_games, self._sheet, self._recorder, self._leave_game = (
            open_games,
            sheet,
            recorder,
            leave_game,
        )
        self.follow = ReplayKeeper(SavedGame(sheet), recorder, teacher).follow
        self._uploads = Uploads()

    @property
    def routes(self) -> list[BaseRoute]:
        routes = [
            Route("/games", self._list),
            Route("/games/{game}", self._show),
            Route("/games/{game}", self._amend, methods=["POST"]),
            Route("/games/{game}", self._delete, methods=["DELETE"]),
            Route("/games/{game}/picture", self._picture),
            Route("/replays/{game}/{move:int}", self._replay),
            Route("/replays/{game}/{move:int}/clip", self._clip),
            Route("/stills/{key}/{side}", _still),
            Route("/mistakes", self._save_mistake, methods=["POST"]),
            Route("/mistakes/{name}.zip", _mistake_zip),
            Route("/mistakes/{name}/picture", _mistake_picture),
            *PLAYER_ROUTES,
            *self._uploads.routes,
        ]
        return [Mount("/archive", routes=[*routes, Mount("/", StaticFiles(directory=_STATIC))])]

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        with suppress(GawpError):  # It clears up after a run that was killed, and can wait for the next.
            await asyncio.to_thread(sweep_evidence)
        try:
            yield
        finally:
            self._open_games.close()
            await asyncio.to_thread(self._uploads.close)
            await asyncio.to_thread(self._recorder.close)

    @contextmanager
    def _open(self, game: str) -> Iterator[SavedGame]:
        with self._open_games.borrow(game) as scorer:
            yield SavedGame(scorer.sheet)

    async def _list(self, _: Request) -> Response:
        past = await asyncio.to_thread(past_view)
        return JSONResponse(past | {"review": self._uploads.choices()})

    async def _show(self, request: Request) -> Response:
        with self._open(request.path_params["game"]) as saved:
            return JSONResponse(game_view(saved))

    async def _amend(self, request: Request) -> Response:
        ruling = await parsed(request, Amend)
        with self._open_games.borrow(request.path_params["game"]) as scorer:
            scorer.rule(ruling.model_copy(update={"t": scorer.game.time}))
            return JSONResponse(game_view(SavedGame(scorer.sheet)))

    async def _delete(self, request: Request) -> Response:
        with self._open_games.borrow(request.path_params["game"]) as scorer:
            if scorer.sheet is self._sheet and scorer.game.state.in_play:
                raise GawpError("That game is being played. Pause or end it first.")
            if scorer.sheet is self._sheet:
                self._leave_game()
            SavedGame(scorer.sheet).erase()
            if scorer is self._open_games.opened:
                self._open_games.close()
        # It waits its turn behind any of the game's clips that are still to be written.
        await asyncio.shield(asyncio.wrap_future(self._recorder.afterwards(sweep_evidence)))
        return JSONResponse({})

    async def _picture(self, request: Request) -> Response:
        """Answer with a frame of the game in which a player is reaching, if any replay is left."""
        with self._open(request.path_params["game"]) as saved:
            names = [saved.replay_path(call.id) for call in shown_calls(saved.sheet)]
        name, replay = next(((name, found) for name in names if (found := load_replay(name))), (Path(), None))
        clip = await _cut(name, replay)
        assert replay is not None
        return Response(await asyncio.to_thread(still_of, clip, replay), media_type="image/jpeg")

    async def _find(self, game: str, move: int) -> tuple[Path, Replay | None]:
        """Return a replay's name and contents. It waits for a replay that is still being written."""
        self.follow()
        with self._open(game) as saved:
            name = saved.replay_path(move)
        if writing := self._recorder.writing(name):
            await asyncio.shield(asyncio.wrap_future(writing))
        return name, load_replay(name)

    async def _replay(self, request: Request) -> Response:
        game, move = request.path_params["game"], request.path_params["move"]
        _, replay = await self._find(game, move)
        with self._open(game) as saved:
            return JSONResponse(replay_view(saved, move, replay))

    async def _clip(self, request: Request) -> Response:
        found = await self._find(request.path_params["game"], request.path_params["move"])
        return FileResponse(await _cut(*found), media_type="video/mp4")

    async def _save_mistake(self, request: Request) -> Response:
        which = await parsed(request, _WhichMistake)
        if which.game is not None:
            name, replay = await self._find(str(which.game), which.move)
            clip = await _cut(name, replay)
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


async def _cut(name: Path, replay: Replay | None) -> Path:
    if replay is None:
        raise GawpError("There are no pictures of this call.")
    return await asyncio.to_thread(clip_of, name, replay)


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
