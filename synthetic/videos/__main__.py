"""Renders a set of random games, each with its sidecar. A game depends on its seed alone."""

import argparse
from pathlib import Path

import numpy as np

from synthetic.videos.grid_games import random_game
from synthetic.videos.pile_games import random_pile_game
from synthetic.videos.rooms import HARDSHIPS, random_room
from synthetic.videos.whole_games import random_whole_game


def main() -> None:
    parser = argparse.ArgumentParser("python -m synthetic.videos", description=__doc__)
    parser.add_argument("kind", choices=("grid", "whole", "piles"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("first_seed", type=int)
    parser.add_argument("count", type=int)
    parser.add_argument("--cards", type=int, help="in the deck: 81 for a whole game, and 27 for piles")
    parser.add_argument("--small", action="store_true", help="at most 848 pixels wide, at 10 frames a second")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    for seed in range(options.first_seed, options.first_seed + options.count):
        hardship = list(HARDSHIPS)[seed % len(HARDSHIPS)]
        room = random_room(np.random.default_rng([seed, 8]), hardship, options.small)
        if options.kind == "grid":
            game = random_game(seed, room)
        elif options.kind == "whole":
            game = random_whole_game(seed, room, options.cards or 81)
        else:
            game = random_pile_game(seed, room, options.cards or 27)
        print(game.save(options.folder / f"{seed:03}.mp4", quality=24, hardship=hardship), flush=True)


if __name__ == "__main__":
    main()
