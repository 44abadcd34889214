"""Random rooms and seatings. Each room has one of the hardships that a referee must put up with."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from synthetic.videos.room import Room

HARDSHIPS: dict[str, dict[str, Any]] = {
    "none": {},
    "dark hands on dark wood": {"surface": "wood", "table_colour": (30, 42, 68), "skin": 0.92},
    "hunting focus": {"hunting": 0.08},
    "checked cloth": {"surface": "checked"},
    "hand-held camera": {"hand_held": 0.015},
    "black sleeves on a black cloth": {
        "surface": "dark",
        "table_colour": (24, 22, 22),
        "sleeves": (24, 22, 23),
    },
    "black bars": {"size": (640, 480), "bars": (106, 0)},
    "steep camera": {"tilt": 42},
    "pale hands on pale wood": {"surface": "wood", "table_colour": (150, 185, 220), "skin": 0.15},
    "dim and flickering": {"exposure": 0.55, "noise": 5, "flicker": 0.05},
    "letterbox": {"size": (848, 480), "bars": (0, 78)},
    "oblong table": {"squareness": 14, "square_on": 1, "elbow_room": (5, 4), "any_build": True},
    "near camera": {"distance": 2.3, "stature": 1.15, "any_build": True},
}


def random_room(rng: Generator, hardship: str = "none", small: bool = False) -> Room:
    sizes = [(640, 480), (768, 432)] if small else [(640, 480), (848, 480), (960, 540), (960, 540)]
    room = Room(
        size=sizes[rng.integers(len(sizes))],
        fps=10 if small else int(rng.choice([10, 15, 15])),
        tilt=rng.uniform(0, 32),
        fill=rng.uniform(0.48, 0.62),
        surface=rng.choice(["wood", "wood", "wood", "plain", "white", "dark", "stone"]),
        exposure=rng.uniform(0.75, 1),
        noise=rng.uniform(1, 3.5),
        flicker=rng.choice([0, 0, 0.02]),
        drift=rng.choice([0, 0.08]),
        reacts=rng.uniform(0.4, 1),
        seated=True,
        tremble=rng.choice([0, 0.03]),
    )
    return replace(room, **HARDSHIPS[hardship])


def framing(room: Room, seats: Sequence[float]) -> Room:
    """Where several people share an edge, the camera draws back until one can see whose arm is whose."""
    return room if len(seats) <= 4 else replace(room, fill=0.8 * room.fill)


def random_seats(rng: Generator, count: int) -> list[float]:
    """Directions, clockwise from the dealer's. Up to four people have an edge of the table each."""
    if count <= 4:
        seats = 90.0 * np.sort(rng.permutation(4)[:count]) + rng.uniform(-8, 8, count)
    else:
        seats = 360 / count * (np.arange(count) + rng.random()) + rng.uniform(-4, 4, count)
    return np.roll(seats % 360, rng.integers(count)).tolist()
