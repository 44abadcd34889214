"""Renders fixtures/videos and fixtures/games: python -m synthetic.videos.fixtures"""

from dataclasses import replace
from pathlib import Path
from typing import Any

from synthetic.photos.decks import Deck
from synthetic.videos.games import Game, Room
from synthetic.videos.pile_games import SuddenDeath, random_pile_game
from synthetic.videos.rooms import HARDSHIPS
from synthetic.videos.whole_games import random_whole_game

FOLDER = Path(__file__).resolve().parents[2] / "fixtures" / "videos"
ROOM = Room(size=(640, 400), fps=10, fill=0.56, noise=1, reacts=0.7, seated=True)
LAYOUT = (
    "BRB", "RYY", "BYR", "RRB", "YYY",
    "YBR", "YBB", "BBR", "YRY", "BRB",
    "RRB", "BYR", "RBB", "YYY", "RBB",
)  # fmt: skip
NEIGHBOURS, NO_PAIR = [6, 1], [8, 9]  # places in the layout: a pair that lie side by side, and a near miss
PILE_CARDS = ("RYY", "BYR", "YBB", "RRB", "BBR", "YYR", "RBR", "BRY", "YBR")


def _table(seed: int, seats: int = 4, **room: Any) -> Game:
    game = Game(seed, replace(ROOM, **room))
    for seat in range(seats):
        game.sit(360 * seat / seats)
    game.give_stock("top", 6)
    game.lay(LAYOUT)
    game.wait(2)
    return game


def race() -> Game:
    game = _table(1)
    game.race(NEIGHBOURS, "bottom", rival="right", late=0.3, linger=1.2)
    return game


def split() -> Game:
    game = _table(2, surface="plain")
    game.split(NEIGHBOURS, "left", rival="top")
    game.wait(2)
    game.put_back()
    return game


def scatter() -> Game:
    game = _table(3, surface="stone")
    game.scatter(NEIGHBOURS[::-1], "right")
    game.wait(1)
    game.deal(dict.fromkeys(NEIGHBOURS, "RYB"), "top")
    return game


def dark_hands() -> Game:
    game = _table(4, **HARDSHIPS["dark hands on dark wood"])
    game.feint(NO_PAIR[0], "right", seconds=1.5)
    game.wait(1)
    game.slap(NEIGHBOURS, "left")
    return game


def unsteady() -> Game:
    """The camera sways and its focus hunts, and the take is wrong."""
    game = _table(5, **HARDSHIPS["hand-held camera"], **HARDSHIPS["hunting focus"])
    game.wait(2.5)
    game.take(NO_PAIR, "bottom")
    game.wait(1.5)
    game.put_back()
    return game


def eight_seats() -> Game:
    game = _table(6, seats=8, size=(768, 480), fill=0.44)
    game.stand(135, 4)
    game.wait(1)
    game.two_hands(NEIGHBOURS, 135)
    return game


def sudden_death() -> Game:
    return SuddenDeath(7, ROOM, Deck(), (0, 90, 270), PILE_CARDS)


if __name__ == "__main__":
    for scene in (race, split, scatter, dark_hands, unsteady, eight_seats, sudden_death):
        game = scene()
        game.wait(2.5)
        print(game.save(FOLDER / f"{scene.__name__.replace('_', '-')}.mp4", quality=26, preset="medium"))
    games = {
        "whole": random_whole_game(2, ROOM),
        "sudden-death": random_pile_game(2, ROOM, cards=18),
        "solitaire": random_pile_game(1, ROOM, cards=18),
    }
    for name, game in games.items():
        print(game.save(FOLDER.parent / "games" / f"{name}.mp4", quality=30, preset="medium"))
