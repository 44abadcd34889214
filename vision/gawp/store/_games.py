"""Every game that has been saved, in whichever log."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path

from gawp.common import GawpError
from gawp.store._log import Log, PastGame, games_folder
from gawp.store._names import Renaming, load_renamings, renamed

_ID_LENGTH = 6  # of a key: short enough to type


def log_path(log: str) -> Path:
    return games_folder() / f"{log}.sqlite"


def game_key(log: str, number: int, started: float) -> str:
    """Return what a game's replays are filed under.

    Numbers begin again in a log that has been started afresh.
    """
    return hashlib.sha256(f"{log} {number} {started:.3f}".encode(errors="replace")).hexdigest()[:16]


def game_id(log: str, game: PastGame) -> str:
    """Return what people call a game by, on the command line."""
    return game_key(log, game.id, game.started)[:_ID_LENGTH]


def all_games(on_fault: Callable[[str], object]) -> list[tuple[str, PastGame]]:
    """Return each with the name of its log, oldest first. A damaged log or game does not hide the others."""
    renamings: Sequence[Renaming] = ()
    try:
        renamings = load_renamings()
    except GawpError as error:
        on_fault(str(error))
    games = []
    for path in sorted(games_folder().glob("*.sqlite")):
        try:
            games += [(path.stem, renamed(game, renamings)) for game in Log.past_games(path, on_fault)]
        except GawpError as error:
            on_fault(str(error))
    return sorted(games, key=lambda logged: logged[1].started)


def name_in(game: PastGame, player: str) -> str | None:
    """Return that player's name as the game spells it, or None if they did not play."""
    return next((name for name in game.summary.scores if name.casefold() == player.casefold()), None)
