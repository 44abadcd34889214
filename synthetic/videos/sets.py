"""Random games for measuring the referee. A game depends on its seed alone."""

from pathlib import Path
from typing import Literal

import numpy as np

from synthetic.videos.grid_games import random_game
from synthetic.videos.pile_games import random_pile_game
from synthetic.videos.rooms import HARDSHIPS, random_room
from synthetic.videos.whole_games import random_whole_game


def save_random_game(
    kind: Literal["grid", "whole", "piles"], folder: Path, seed: int, cards: int | None, small: bool
) -> Path:
    """Render a game and its sidecar, unless they are there. Consecutive seeds take the hardships in turn."""
    path = folder / f"{seed:03}.mp4"
    if path.with_suffix(".json").exists():
        return path
    hardship = list(HARDSHIPS)[seed % len(HARDSHIPS)]
    room = random_room(np.random.default_rng([seed, 8]), hardship, small)
    if kind == "grid":
        game = random_game(seed, room)
    elif kind == "whole":
        game = random_whole_game(seed, room, cards or 81)
    else:
        game = random_pile_game(seed, room, cards or 27)
    folder.mkdir(parents=True, exist_ok=True)
    return game.save(path, quality=24, hardship=hardship)
