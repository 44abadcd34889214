"""How each player has done across evenings."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from gawp.common import GawpError
from gawp.store._games import name_in
from gawp.store._log import PastGame
from gawp.store._names import Renaming, load_renamings, present_name, save_renamings

_SMALL_HOURS = timedelta(hours=5)  # a game begun before five in the morning belongs to the evening before
# What a review calls somebody whom nobody has named.
_SEAT_NAME = re.compile(r"(top|bottom)( left| right)?|left|right|others|\d+°")


@dataclass(frozen=True, slots=True)
class Standing:
    player: str
    wins: int  # a shared win counts for each
    games: int
    evenings: int


def local_time(timestamp: float) -> datetime:
    return datetime.fromtimestamp(round(timestamp)).astimezone()


def evening_of(game: PastGame) -> date:
    return (local_time(game.started) - _SMALL_HOURS).date()


def is_unnamed(player: str) -> bool:
    return bool(_SEAT_NAME.fullmatch(player))


def is_contest(game: PastGame) -> bool:
    """Return whether it counts in the standings: it was finished and won, between people with names."""
    summary = game.summary
    won = summary.finished and bool(summary.winners) and any(summary.scores.values())
    return won and len(summary.scores) > 1 and not any(map(is_unnamed, summary.scores))


def standings(games: Iterable[PastGame]) -> list[Standing]:
    """Return a row for each player, most wins first. "ann" is "Ann", as last spelt."""
    played: defaultdict[str, list[tuple[str, PastGame]]] = defaultdict(list)
    for game in filter(is_contest, games):
        for name in game.summary.scores:
            played[name.casefold()].append((name, game))
    rows = (
        Standing(
            player=own[-1][0],
            wins=sum(name in game.summary.winners for name, game in own),
            games=len(own),
            evenings=len({evening_of(game) for _, game in own}),
        )
        for own in played.values()
    )
    return sorted(rows, key=lambda row: (-row.wins, row.games, row.player.casefold()))


def rename_player(games: Sequence[PastGame], old: str, new: str) -> None:
    """Rename a player in every game. If somebody has the new name, the two become one."""
    own = [game for game in games if name_in(game, old)]
    if not own:
        raise GawpError(f"Nobody called {old} has played.")
    if seat := next(filter(is_unnamed, (old, new)), None):
        raise GawpError(f"“{seat}” is a seat, and not a person. Open the game to name its players.")
    if old.casefold() != new.casefold() and any(name_in(game, new) for game in own):
        raise GawpError(f"{old} and {new} have played each other, so they cannot be one person.")
    save_renamings([*load_renamings(), Renaming(old=old, new=new)])


def former_names(player: str) -> list[str]:
    """Return the other names under which games count for this player."""
    renamings = load_renamings()
    names = dict.fromkeys(renaming.old for renaming in renamings)
    return [name for name in names if name != player == present_name(name, renamings)]


def forget_renaming(old: str) -> None:
    """Let the games that were played under that name have it again."""
    save_renamings([each for each in load_renamings() if each.old.casefold() != old.casefold()])
