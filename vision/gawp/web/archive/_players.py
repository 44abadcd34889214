"""A player's own page, and renaming them."""

import asyncio
from dataclasses import asdict
from typing import Any

from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from gawp.common import GawpError, checked_name
from gawp.replay import player_record
from gawp.store import all_games, forget_renaming, former_names, name_in, rename_player, standings
from gawp.web.archive._requests import parsed
from gawp.web.archive._views import listed


class _PlayerRenaming(BaseModel, extra="forbid"):
    old: str
    new: str


def _player_view(player: str) -> dict[str, Any]:
    faults: list[str] = []
    games = [(log, game) for log, game in all_games(faults.append) if name_in(game, player)]
    if not games:
        raise GawpError(f"Nobody called {player} has played.")
    name = name_in(games[-1][1], player) or player
    rows = (row for row in standings(game for _, game in games) if row.player.casefold() == name.casefold())
    return player_record(name, games, faults.append) | {
        "name": name,
        "standing": next(map(asdict, rows), None),
        "former_names": former_names(name),
        "games": listed(games),
        "faults": faults,
    }


async def _show(request: Request) -> Response:
    return JSONResponse(await asyncio.to_thread(_player_view, request.query_params.get("name", "")))


async def _rename(request: Request) -> Response:
    renaming = await parsed(request, _PlayerRenaming)
    games = await asyncio.to_thread(all_games, lambda _: None)
    rename_player([game for _, game in games], renaming.old, name := checked_name(renaming.new))
    return JSONResponse({"name": name})


async def _separate(request: Request) -> Response:
    forget_renaming(name := request.query_params.get("name", ""))
    return JSONResponse({"name": name})


PLAYER_ROUTES = [
    Route("/player", _show),
    Route("/renamings", _rename, methods=["POST"]),
    Route("/renamings", _separate, methods=["DELETE"]),
]
