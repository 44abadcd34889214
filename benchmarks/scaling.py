"""What ten times the photos, the video, the logged events or the saved games cost."""

import os
import random
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks.figures import Figure
from benchmarks.inputs import games, looped, photo_sets
from benchmarks.meters import GAWP, cost_of, cpu_seconds, gawp
from gawp.play._scoresheet import Played, Scoresheet
from gawp.rules.cards._cards import FACES
from gawp.rules.terms import _moves as moves
from gawp.rules.terms._settings import Settings
from gawp.store._log import Log

EVENTS = 1000  # several long games' worth
GAMES = 100
MOVES = 90  # of each of them


def measure(scratch: Path) -> Iterator[Figure]:
    photos = next(iter(photo_sets().values()))
    scan = (*GAWP, "scan", "--json", "--jobs", 1)
    yield compare(f"{len(photos)} photos", (*scan, *photos), (*scan, *photos * 10))

    game, watch = games()[0], (*GAWP, "watch", "--json")
    yield compare("a game's video", (*watch, game), (*watch, looped(game, 10, scratch / "long.mp4")))

    logs = (logging_program(count, scratch / str(count)) for count in (EVENTS, 10 * EVENTS))
    yield compare(f"{EVENTS} events, logged and resumed", *logs)

    yield from saved_games(scratch)


def saved_games(scratch: Path) -> Iterator[Figure]:
    """With no start-up, which would hide a cost that grows too fast."""
    homes = [scratch / f"{count} games" for count in (GAMES, 10 * GAMES)]
    sheet = Scoresheet.unsaved()
    play(sheet, MOVES)
    for home, count in zip(homes, (GAMES, 10 * GAMES), strict=True):
        with Log.open("gawp", home / "games") as log, log.transaction():
            for number in range(count):
                sheet.save_to(log, 1.7e9 + 3600 * number)

    def list_games(home: Path, *options: object) -> None:
        os.environ["GAWP_HOME"] = str(home)
        gawp("games", *options)

    for what, options in (
        ("listed", ()),
        ("exported with their takes", ("--takes", "--export", scratch / "a.csv")),
    ):
        one, ten = cpu_seconds(*(partial(list_games, home, *options) for home in homes), rounds=2)
        detail = f"{one:.2f} s and {ten:.2f} s"
        yield Figure(f"ten times {GAMES} games, {what}", ten / one, "×", 12, detail=detail)


def compare(what: str, small: Sequence[object], large: Sequence[object]) -> Figure:
    one, ten = cost_of(*small), cost_of(*large)
    detail = f"{one.cpu:.1f} s and {ten.cpu:.1f} s with start-up; {one.memory:.0f} MB and {ten.memory:.0f} MB"
    return Figure(f"ten times {what}", ten.cpu / one.cpu, "×", 10, detail=detail)


def logging_program(count: int, folder: Path) -> list[object]:
    return [sys.executable, "-m", __name__, count, folder]


def play(sheet: Scoresheet, count: int) -> None:
    """Begin a game, and make so many moves: layouts, shouts and wrong takes."""
    dealer = random.Random(0)
    sheet.begin(Settings(game="basic", players=("A", "B")))
    for turn in range(count // 3):
        t, player, layout = 10.0 * turn, turn % 2, [face.colours for face in dealer.sample(FACES, 15)]
        for move in (
            moves.Layout(t=t, cards=tuple(layout)),
            moves.Shout(t=t + 1, player=player),
            moves.CardsTaken(t=t + 2, player=player, cards=tuple(layout[:2]), valid=False),
        ):
            sheet.play(Played(move=move))


def log_and_resume(count: int, folder: Path) -> None:
    """All in one game, which is the worst case."""
    with Log.open("gawp", folder) as log:
        play(sheet := Scoresheet(log), count)
    with Log.open("gawp", folder) as log:
        resumed = Scoresheet(log).game
    if not (resumed and sheet.game and resumed.state == sheet.game.state and not resumed.over):
        raise RuntimeError("the game did not resume as it stood")


if __name__ == "__main__":
    log_and_resume(int(sys.argv[1]), Path(sys.argv[2]))
