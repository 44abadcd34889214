"""Past games as CSV and JSON."""

import csv
import io
import json
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, astuple, fields
from pathlib import Path
from typing import Any, TypeAlias

from gawp.common import GawpError
from gawp.store._files import write_whole
from gawp.store._games import game_id
from gawp.store._log import PastGame
from gawp.store._standings import Standing, local_time

FORMAT_VERSION = 1
FORMULA_STARTS = ("=", "+", "-", "@")

Logged: TypeAlias = Sequence[tuple[str, PastGame]]  # each with the name of its log
Takes: TypeAlias = Sequence[Mapping[str, Any]]


def game_records(games: Logged, takes: Sequence[Takes] | None = None) -> list[dict[str, object]]:
    return [
        {
            "started": local_time(game.started).isoformat(),
            "last_played": local_time(game.last_played).isoformat(),
            **game.summary.model_dump(include={"game", "scores", "winners", "finished"}),
            "id": game_id(log, game),
            **({} if takes is None else {"takes": takes[at]}),
        }
        for at, (log, game) in enumerate(games)
    ]


def export_games(logged: Logged, path: Path, takes: Sequence[Takes] | None = None) -> None:
    """Write the format that the file's name asks for, with each game's `takes` if they are given."""
    games = [game for _, game in logged]
    rows = _score_rows(games) if takes is None else _take_rows(games, takes)
    _export(path, rows, {"games": game_records(logged, takes)})


def export_standings(standings: Sequence[Standing], path: Path) -> None:
    heading: list[object] = [field.name for field in fields(Standing)]
    rows = [heading, *(list(astuple(row)) for row in standings)]
    _export(path, rows, {"standings": list(map(asdict, standings))})


def _export(path: Path, rows: Iterable[list[object]], records: Mapping[str, object]) -> None:
    match path.suffix.lower():
        case ".csv":
            write_whole(path, _as_csv(rows).encode("utf-8-sig"))  # Excel needs the mark to assume UTF-8.
        case ".json":
            document = {"version": FORMAT_VERSION, **records}
            write_whole(path, json.dumps(document, ensure_ascii=False, indent=2).encode() + b"\n")
        case _:
            raise GawpError(f"{path}: cannot tell the format. Name a file ending in .csv or .json.")


def _as_csv(rows: Iterable[list[object]]) -> str:
    text = io.StringIO()
    # Quoting all text keeps "a;=1+1" one cell in spreadsheets that also split at semicolons.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [_inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue()


def _score_rows(games: Sequence[PastGame]) -> Iterator[list[object]]:
    yield ["number", "started", "game", "finished", "player", "score", "won"]
    for number, game in enumerate(games, 1):
        summary = game.summary
        for player, score in summary.scores.items():
            yield [
                *_which(number, game),
                _yes_or_no(summary.finished),
                player,
                score,
                _yes_or_no(player in summary.winners),
            ]


def _take_rows(games: Sequence[PastGame], takes: Sequence[Takes]) -> Iterator[list[object]]:
    yield ["number", "started", "game", "t", "player", "cards", "verdict", "change", "ruled", "text"]
    for number, (game, own) in enumerate(zip(games, takes, strict=True), 1):
        for take in own:
            cards = " ".join(card or "?" for card in take["cards"])
            outcome = take["verdict"], take["change"], _yes_or_no(take["ruled"]), take["text"]
            yield [*_which(number, game), take["t"], take["player"] or "", cards, *outcome]


def _which(number: int, game: PastGame) -> list[object]:
    return [number, f"{local_time(game.started):%Y-%m-%d %H:%M:%S}", game.summary.game]


def _yes_or_no(fact: bool) -> str:
    return "yes" if fact else "no"


def _inert(text: str) -> str:
    """Return text that no spreadsheet will run as a formula."""
    return f"'{text}" if unicodedata.normalize("NFKC", text).lstrip().startswith(FORMULA_STARTS) else text
