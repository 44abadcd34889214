"""Ten times the photos, the video or the logged events must cost no more than ten times as much."""

import random
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.figures import Figure
from benchmarks.inputs import games, looped, photo_sets
from benchmarks.meters import GAWP, cost_of
from gawp.play._scoresheet import Played, Scoresheet
from gawp.rules import _moves as moves
from gawp.rules._cards import FACES
from gawp.rules._settings import Settings
from gawp.store._log import Log

EVENTS = 1000  # several long games' worth


def measure(scratch: Path) -> Iterator[Figure]:
    photos = next(iter(photo_sets().values()))
    scan = (*GAWP, "scan", "--json", "--jobs", 1)
    yield compare(f"{len(photos)} photos", (*scan, *photos), (*scan, *photos * 10))

    game, watch = games()[0], (*GAWP, "watch", "--json")
    yield compare("a game's video", (*watch, game), (*watch, looped(game, 10, scratch / "long.mp4")))

    logs = (logging_program(count, scratch / str(count)) for count in (EVENTS, 10 * EVENTS))
    yield compare(f"{EVENTS} events, logged and resumed", *logs)


def compare(what: str, small: Sequence[object], large: Sequence[object]) -> Figure:
    one, ten = cost_of(*small), cost_of(*large)
    detail = f"{one.cpu:.1f} s and {ten.cpu:.1f} s with start-up; {one.memory:.0f} MB and {ten.memory:.0f} MB"
    return Figure(f"ten times {what}", ten.cpu / one.cpu, "×", 10, detail=detail)


def logging_program(count: int, folder: Path) -> list[object]:
    return [sys.executable, "-m", __name__, count, folder]


def log_and_resume(count: int, folder: Path) -> None:
    """All in one game, which is the worst case: layouts, shouts and wrong takes."""
    dealer = random.Random(0)
    with Log.open("gawp", folder) as log:
        sheet = Scoresheet(log)
        sheet.begin(Settings(game="basic", players=("A", "B")))
        for turn in range(count // 3):
            t, player, layout = 10.0 * turn, turn % 2, [face.colours for face in dealer.sample(FACES, 15)]
            for move in (
                moves.Layout(t=t, cards=tuple(layout)),
                moves.Shout(t=t + 1, player=player),
                moves.Take(t=t + 2, player=player, cards=tuple(layout[:2]), valid=False),
            ):
                sheet.play(Played(move=move))
    with Log.open("gawp", folder) as log:
        resumed = Scoresheet(log).game
    if not (resumed and sheet.game and resumed.state == sheet.game.state and not resumed.over):
        raise RuntimeError("the game did not resume as it stood")


if __name__ == "__main__":
    log_and_resume(int(sys.argv[1]), Path(sys.argv[2]))
