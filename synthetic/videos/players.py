"""People who play whole games by the leaflet, with real cards, and tell a game what a perfect camera would.

They keep their own count of the cards, so they are an independent check on the rules.
"""

import random
from collections.abc import Sequence
from typing import Any

from gawp.rules.cards._cards import FACES
from gawp.rules.cards._matches import find_matches
from gawp.rules.game._game import Game
from gawp.rules.game._view import view
from gawp.rules.terms import _moves as moves
from gawp.rules.terms._calls import Call
from gawp.rules.terms._settings import GAMES, GameName, Settings

NAMES = ("Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal")


def shuffled_deck(rng: random.Random, size: int = 81) -> list[str]:
    return rng.sample([face.colours for face in FACES] * 3, size)


def matches_in(faces: Sequence[str], size: int = 2) -> Sequence[tuple[int, ...]]:
    return find_matches(moves.as_cards(faces), size)


class Evening:
    """A game, with a clock and a log."""

    def __init__(self, game: GameName = "basic", players: int = 3, **settings: Any) -> None:
        names = NAMES[: 1 if GAMES[game].alone else players]
        self.game = Game(Settings(game=game, players=names, **settings))
        self.log: list[tuple[int, moves.Move]] = []
        self.now = 0.0

    @property
    def view(self) -> dict[str, Any]:
        return view(self.game)

    @property
    def scores(self) -> list[int]:
        return list(self.game.state.board.scores)

    @property
    def last(self) -> int:
        """The id of the latest move."""
        return self.log[-1][0]

    def play(self, kind: type[Any], after: float = 1.0, **fields: Any) -> list[Call]:
        self.now += after
        return self.enter(kind(**{"t": self.now, **fields}))

    def enter(self, move: moves.Move) -> list[Call]:
        self.log.append((len(self.log) + 1, move))
        return self.game.play(*self.log[-1])

    def wait(self, seconds: float) -> list[Call]:
        """Let time pass, ticking whenever the game asks."""
        end, calls = self.now + seconds, []
        while self.game.due is not None and self.game.due <= end:
            calls += self.enter(moves.Tick(t=self.game.due))
        self.now = end
        return calls
