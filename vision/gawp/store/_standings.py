"""Every game that has been saved, and how each player has done across evenings."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import timedelta

from gawp._errors import GawpError
from gawp.store._export import local_time
from gawp.store._log import Log, PastGame, games_folder

_SMALL_HOURS = timedelta(hours=5)  # a game begun before five in the morning belongs to the evening before


@dataclass(frozen=True, slots=True)
class Standing:
    player: str
    wins: int  # a shared win counts for each
    games: int
    evenings: int


def all_games(on_fault: Callable[[str], object]) -> list[tuple[str, PastGame]]:
    """Each with the name of its log, oldest first. A damaged log or game does not hide the others."""
    games = []
    for path in sorted(games_folder().glob("*.sqlite")):
        try:
            games += [(path.stem, game) for game in Log.past_games(path, on_fault)]
        except GawpError as error:
            on_fault(str(error))
    return sorted(games, key=lambda logged: logged[1].started)


def standings(games: Iterable[PastGame]) -> list[Standing]:
    """Over the finished games that had an opponent, most wins first. "ann" is "Ann", as last spelt."""
    played: defaultdict[str, list[tuple[str, PastGame]]] = defaultdict(list)
    for game in filter(is_contest, games):
        for name in game.summary.scores:
            played[name.casefold()].append((name, game))
    rows = (
        Standing(
            player=own[-1][0],
            wins=sum(name in game.summary.winners for name, game in own),
            games=len(own),
            evenings=len({(local_time(game.started) - _SMALL_HOURS).date() for _, game in own}),
        )
        for own in played.values()
    )
    return sorted(rows, key=lambda row: (-row.wins, row.games, row.player.casefold()))


def is_contest(game: PastGame) -> bool:
    return bool(game.summary.winners) and len(game.summary.scores) > 1
