"""Points and directions in a picture."""

import math
from collections.abc import Sequence
from typing import TypeAlias

Point: TypeAlias = tuple[float, float]
Corners: TypeAlias = tuple[Point, ...]  # four, clockwise round a card's edge

SIDES = {"top": 0.0, "right": 90.0, "bottom": 180.0, "left": 270.0}


def centre(points: Sequence[Point]) -> Point:
    return sum(x for x, _ in points) / len(points), sum(y for _, y in points) / len(points)


def bearing(point: Point, centre: Point) -> float:
    """Return the direction of a point in degrees clockwise from the top of the picture."""
    return math.degrees(math.atan2(point[0] - centre[0], centre[1] - point[1])) % 360


def angle_between(one: float, other: float) -> float:
    return abs((one - other + 180) % 360 - 180)
