"""Past games as CSV and JSON."""

import csv
import io
import json
import unicodedata
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from gawp._errors import GawpError
from gawp.store._files import write_whole
from gawp.store._log import PastGame

FORMAT_VERSION = 1
FORMULA_STARTS = ("=", "+", "-", "@")


def local_time(timestamp: float) -> datetime:
    return datetime.fromtimestamp(round(timestamp)).astimezone()


def game_record(game: PastGame) -> dict[str, object]:
    started, last_played = local_time(game.started), local_time(game.last_played)
    return {
        "started": started.isoformat(),
        "last_played": last_played.isoformat(),
        **game.summary.model_dump(),
    }


def export_games(games: Sequence[PastGame], path: Path) -> None:
    """Write the format that the file's name asks for."""
    match path.suffix.lower():
        case ".csv":
            write_whole(path, _as_csv(games).encode("utf-8-sig"))  # Excel needs the mark to assume UTF-8.
        case ".json":
            document = {"version": FORMAT_VERSION, "games": [game_record(game) for game in games]}
            write_whole(path, json.dumps(document, ensure_ascii=False, indent=2).encode() + b"\n")
        case _:
            raise GawpError(f"{path}: cannot tell the format. Name a file ending in .csv or .json.")


def _as_csv(games: Sequence[PastGame]) -> str:
    text = io.StringIO()
    # Quoting all text keeps "a;=1+1" one cell in spreadsheets that also split at semicolons.
    rows = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    rows.writerow(["number", "started", "game", "finished", "player", "score", "won"])
    for number, game in enumerate(games, 1):
        summary = game.summary
        started = f"{local_time(game.started):%Y-%m-%d %H:%M:%S}"
        shared = [number, started, _inert(summary.game), _yes_or_no(summary.finished)]
        for player, score in summary.scores.items():
            rows.writerow([*shared, _inert(player), score, _yes_or_no(player in summary.winners)])
    return text.getvalue()


def _yes_or_no(fact: bool) -> str:
    return "yes" if fact else "no"


def _inert(text: str) -> str:
    """Text that no spreadsheet will run as a formula."""
    return f"'{text}" if unicodedata.normalize("NFKC", text).lstrip().startswith(FORMULA_STARTS) else text
