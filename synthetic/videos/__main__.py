"""Renders a set of random games, each with its sidecar. A game depends on its seed alone."""

import argparse
from pathlib import Path

from synthetic.videos.sets import save_random_game


def main() -> None:
    parser = argparse.ArgumentParser("python -m synthetic.videos", description=__doc__)
    parser.add_argument("kind", choices=("grid", "whole", "piles"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("first_seed", type=int)
    parser.add_argument("count", type=int)
    parser.add_argument("--cards", type=int, help="in the deck: 81 for a whole game, and 27 for piles")
    parser.add_argument("--small", action="store_true", help="at most 848 pixels wide, at 10 frames a second")
    options = parser.parse_args()
    for seed in range(options.first_seed, options.first_seed + options.count):
        print(save_random_game(options.kind, options.folder, seed, options.cards, options.small), flush=True)


if __name__ == "__main__":
    main()
