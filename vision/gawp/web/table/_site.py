"""The table page, put together and served."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from itertools import islice
from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from gawp.play import Scoresheet
from gawp.store import evidence_path
from gawp.web import Site
from gawp.web.learn import LEARN
from gawp.web.table._history import history, history_line
from gawp.web.table._requests import attach
from gawp.web.table._session import TableSession
from gawp.web.table._views import trouble

DEFAULT_PORT = 8640
_STATIC = Path(__file__).parent / "static"
_TICK_SECONDS = 0.1  # how late a hint or the end of a lock-out may be


def table_site(session: TableSession) -> Site:
    attach(session)
    routes = [
        Route("/evidence/{key}/{moment}", _evidence),
        Route("/history/latest/{count:int}", partial(_latest_lines, session)),
        Route("/history/{line:int}", partial(_one_line, session)),
        *session.archive.routes,
    ]
    phone_camera = session.referee_thread.feed.kind == "browser"
    return Site(
        session.room, _STATIC, routes, partial(_running, session), phone_camera, shared_routes=[LEARN]
    )


async def _latest_lines(session: TableSession, request: Request) -> Response:
    sheet = _shown_sheet(session)
    return JSONResponse(list(islice(history(sheet), min(request.path_params["count"], sheet.length))))


async def _one_line(session: TableSession, request: Request) -> Response:
    sheet = _shown_sheet(session)
    return JSONResponse(history_line(sheet, sheet.line(request.path_params["line"])))


def _shown_sheet(session: TableSession) -> Scoresheet:
    return session.shown.sheet if session.shown else session.sheet


async def _evidence(request: Request) -> Response:
    path = evidence_path(request.path_params["key"], request.path_params["moment"])
    return FileResponse(path, media_type="image/jpeg") if path else Response(status_code=404)


@asynccontextmanager
async def _running(session: TableSession) -> AsyncIterator[None]:
    async with session.archive.running():
        with session.referee_thread.watching():
            ticking = asyncio.create_task(_tick(session))
            try:
                yield
            finally:
                ticking.cancel()
    session.close()


async def _tick(session: TableSession) -> None:
    shown = None
    while True:
        await asyncio.sleep(_TICK_SECONDS)
        with session.room.reporting(lambda client: client.is_host):
            session.tick()
        # All that can change with time alone.
        state = (
            _shown_sheet(session),
            _shown_sheet(session).revision,
            session.sheet.revision,
            trouble(session),
            session.advice,
            session.hearing.open,
            session.clearing,
            session.referee_thread.feed.kind,
        )
        if state != shown:
            shown = state
            session.room.refresh()
