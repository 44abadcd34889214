"""How well whole games are refereed from rendered video, each in its own room and with its own deck.

python -m benchmarks.whole_games GAME FIRST_SEED COUNT [CARDS]
"""

import sys
from collections import Counter
from dataclasses import replace
from statistics import median

import cv2
import numpy as np

from gawp.rules._calls import Call
from gawp.rules._moves import Turn
from gawp.rules._settings import GAMES
from synthetic.photos.decks import random_deck
from synthetic.videos.games_play import random_room
from synthetic.videos.players import Evening
from synthetic.videos.players_filmed import Film, Habits

_EARLIEST, _LATEST = -2.5, 4.0  # seconds from a hand's withdrawal within which a call is about it


def random_film(game: str, seed: int, cards: int) -> Film:
    rng = np.random.default_rng([seed, 6])
    habits = Habits(
        pace=rng.uniform(0.65, 1.1), pause=rng.uniform(-0.1, 0.7), untidiness=rng.uniform(0.15, 0.9)
    )
    most = GAMES[game].players[1]
    players = int(rng.integers(2, most + 1)) if most > 1 else 1
    room = random_room(rng)
    room = replace(room, fps=min(room.fps, 15))  # the referee looks at no more frames than that
    return Film(game, cards, seed, players, room, random_deck(rng), habits)


def compare_takes(truth: Evening, seen: Evening, figures: Counter[str], delays: list[float]) -> None:
    """A take is right when its verdict, its cards and its player all are."""
    calls = list(seen.game.verdicts.values())
    unmatched = []
    # The right calls are paired off first, or a missed take would claim the call for the next one.
    for true in truth.game.verdicts.values():
        if call := next((call for call in _near(calls, true) if _same(call, true)), None):
            calls.remove(call)
            figures["takes unsure" if call.asks else "takes right"] += 1
            delays.append(call.t - true.t)
        else:
            unmatched.append(true)
    for true in unmatched:
        if call := next(iter(_near(calls, true)), None):
            calls.remove(call)
        figures["takes missed" if not call else "takes unsure" if call.asks else "takes wrong"] += 1
    figures.update("ghost questions" if call.asks else "ghost verdicts" for call in calls)


def _near(calls: list[Call], true: Call) -> list[Call]:
    near = [call for call in calls if _EARLIEST <= call.t - true.t <= _LATEST]
    return sorted(near, key=lambda call: abs(call.t - true.t))


def _same(one: Call, other: Call) -> bool:
    return (one.kind, one.player, set(one.cards)) == (other.kind, other.player, set(other.cards))


def compare_turns(truth: Evening, seen: Evening, figures: Counter[str]) -> None:
    alone = truth.game.settings.rules.alone  # then it is all one which pile has which number
    turns = [move for _, move in seen.log if isinstance(move, Turn)]
    for true in (move for _, move in truth.log if isinstance(move, Turn)):
        same = (turn for turn in turns if turn.card == true.card and (alone or turn.pile == true.pile))
        turn = next((turn for turn in same if _EARLIEST <= turn.t - true.t <= _LATEST), None)
        figures["cards seen" if turn else "cards missed"] += 1
        turns = [other for other in turns if other is not turn]


def main(game: str, first: int, count: int, cards: int = 27) -> None:
    cv2.setNumThreads(1)
    total: Counter[str] = Counter()
    delays: list[float] = []
    for seed in range(first, first + count):
        film = random_film(game, seed, cards)
        seen = film.refereed()
        figures = Counter(games=1, exact=int(seen.scores == film.truth.scores), ended=int(seen.game.over))
        compare_takes(film.truth, seen, figures, delays)
        compare_turns(film.truth, seen, figures)
        print(seed, dict(figures), flush=True)
        total += figures
    print(dict(sorted(total.items())), f"median delay {median(delays or [0]):.2f} s")


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
