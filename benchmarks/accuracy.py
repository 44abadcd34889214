"""The README's figures: games, photos and shouts that are made afresh, from seeds kept for this alone.

Nobody looks at what goes wrong in them. To study a failure, make others from another seed.
"""

import json
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from benchmarks import hearing
from benchmarks.figures import Table
from benchmarks.meters import GAWP
from synthetic.audio import voices
from synthetic.audio.speech import random_speakers
from synthetic.photos import trials
from synthetic.videos.sets import save_random_game

FIRST_SEED = 102_000
WHOLE_GAMES, CROWDED_GAMES, PILE_GAMES, FAMILIES = 8, 24, 40, 3
PHOTO_SERIES, PHOTOS_OF_A_KIND = 90, 120
_HARD_KINDS = [*trials.KINDS][: [*trials.KINDS].index("held-apart")]
_PHOTO_SETS = {
    "photos of ordinary tables": ["ordinary"],
    "photos in harsh light, from low down, of piles and the like": _HARD_KINDS,
    "photos of decks with margins, outlines or print, untaught": ["any-deck"],
    "photos of two or three cards held in a tight fan": ["fanned"],
}
_SIDES = 4  # of a table
_NEIGHBOURS_DEGREES = 70  # within which two people share one


def measure(scratch: Path) -> Iterator[Table]:
    render(scratch)
    yield Table("whole games", _whole_games(scratch / "whole"))
    rows = [*_short_games(scratch), *_photos(scratch / "photos"), _shouts(scratch / "shouts")]
    yield Table("accuracy", [["what", "result"], *rows], align="|---|---|")


def render(scratch: Path) -> None:
    """Make whatever is not in that folder yet."""
    if not (shutil.which("espeak-ng") and shutil.which("flite")):
        sys.exit("The shouts are synthesised by espeak-ng and flite. Install both, and run this again.")
    games = (
        ("whole", WHOLE_GAMES, 81, False),
        ("grid", CROWDED_GAMES, None, False),
        ("piles", PILE_GAMES, 18, True),
    )
    with ProcessPoolExecutor() as pool:
        jobs = [
            pool.submit(save_random_game, kind, scratch / kind, seed, cards, small)
            for kind, count, cards, small in games
            for seed in range(FIRST_SEED, FIRST_SEED + count)
        ]
        jobs += [
            pool.submit(trials.write, scratch / "photos", kind, PHOTOS_OF_A_KIND, PHOTO_SERIES)
            for kinds in _PHOTO_SETS.values()
            for kind in kinds
        ]
        jobs += [pool.submit(_save_evening, scratch / "shouts", FIRST_SEED + k) for k in range(FAMILIES)]
        for job in jobs:
            job.result()


def _save_evening(folder: Path, seed: int) -> None:
    rng = np.random.default_rng(seed)
    room = voices.Room(random_speakers(rng, 6), voices.CONDITIONS["plain"], rng)
    voices.write_evening(folder / str(seed), room, 180)


def _scored(folder: Path) -> list[dict]:
    """Return the lines of `gawp eval`: one for each file, and then the totals."""
    done = subprocess.run([*GAWP, "eval", folder, "--json"], check=True, stdout=subprocess.PIPE)
    return [json.loads(line) for line in done.stdout.splitlines()]


def _total(lines: Sequence[dict]) -> Counter[str]:
    return sum((Counter({k: n for k, n in line.items() if isinstance(n, int)}) for line in lines), Counter())


def _needless_questions(games: Counter[str]) -> int:
    """Return the questions other than those about a grab that two players truly split."""
    return games["unsure"] + games["no_player"] + games["ghost"] - games["sure_ghost"]


def _has_neighbours(video: Path) -> bool:
    seats = np.sort(list(json.loads(video.with_suffix(".json").read_text())["bearings"].values()))
    return len(seats) > _SIDES or np.diff(seats, append=seats[0] + 360).min() < _NEIGHBOURS_DEGREES


def _whole_games(folder: Path) -> list[list[object]]:
    *lines, _ = _scored(folder)
    shared = [line for line in lines if _has_neighbours(folder / line["name"])]
    groups = {
        "2 or 3 players, one to a side": [line for line in lines if line not in shared],
        "4 to 6 players, some side by side": shared,
    }
    rows: list[list[object]] = [
        [
            "a whole game of 81 cards",
            "games",
            "takes",
            "called unaided",
            "questions a game",
            "wrong",
            "missed",
        ]
    ]
    for name, games in zip(groups, map(_total, groups.values()), strict=True):
        unaided = f"{games['seat_right']} ({games['seat_right'] / games['takes']:.0%})"
        questions = f"{_needless_questions(games) / games['games']:.1f}"
        rows.append(
            [name, games["games"], games["takes"], unaided, questions, games["misjudged"], games["missed"]]
        )
    return rows


def _short_games(scratch: Path) -> Iterator[list[str]]:
    grid, piles = (_total(_scored(scratch / kind)[:-1]) for kind in ("grid", "piles"))
    yield [
        f"{grid['games']} short, unruly games of up to 8 players",
        f"{grid['seat_right']} of {grid['takes']} takes called unaided; "
        f"{_needless_questions(grid)} questions; {grid['misjudged']} wrong; {grid['missed']} missed",
    ]
    yield [
        f"{piles['games']} games on piles",
        f"{piles['exact']} scores exact; of {piles['takes']} takes, {piles['misjudged']} wrong and "
        f"{piles['missed']} missed",
    ]


def _photos(folder: Path) -> Iterator[list[str]]:
    by_kind = _scored(folder)[-1]["folders"]
    for name, kinds in _PHOTO_SETS.items():
        total = _total([by_kind[kind] for kind in kinds])
        yield [
            f"{total['photos']:,} {name}",
            f"{total['right'] / total['cards']:.1%} of cards right; "
            f"{total['silent'] / total['photos']:.1%} of photos wrong with no warning",
        ]


def _shouts(folder: Path) -> list[str]:
    total = sum((hearing.score(evening) for evening in folder.iterdir()), Counter())
    return [
        f"{total['shouts']} synthesised shouts in {total['seconds'] / 60:.0f} minutes of table talk",
        f"{total['right']} heard; {total['player_right']} named and {total['misnamed']} misnamed; "
        f"{total['ghost']} false",
    ]
