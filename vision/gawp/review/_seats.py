"""Where people sat: as they say on the command line, or as their arms showed."""

import cmath
import math
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gawp.common import SIDES, GawpError, angle_between
from gawp.referee import Seat

_CORNERS = {"top right": 45.0, "bottom right": 135.0, "bottom left": 225.0, "top left": 315.0}
_POINT = re.compile(r"(0|1|0\.\d+|1\.0+), ?(0|1|0\.\d+|1\.0+)")  # in fractions of the picture
COMPASS = dict(sorted((SIDES | _CORNERS).items(), key=lambda seat: seat[1]))
_ONE_SEAT_DEGREES = 40.0  # nearer than this, two groups of arms are one player's two hands
_ONE_SIDE_DEGREES = 55.0  # the same on one side of the picture, where there is usually one player


class SeatedPlayer(NamedTuple):
    name: str
    seat: Seat


def parse_seat(text: str) -> Seat:
    """Return degrees clockwise from the top for a side or a number, and a point for X,Y."""
    if point := _POINT.fullmatch(text):
        return float(point[1]), float(point[2])
    word = " ".join(text.lower().replace("-", " ").split())
    if (known := COMPASS.get(word)) is not None:
        return known
    try:
        degrees = float(text.strip().removesuffix("°"))
    except ValueError:
        degrees = math.nan
    if not abs(degrees) <= 360:
        raise GawpError(
            f"{text!r} is not a seat: give top, right, bottom, left, or degrees clockwise from the top"
        )
    return degrees % 360


def find_players(arms: Sequence[float], fewest: int, most: int) -> list[SeatedPlayer]:
    """Return a player for each direction from which arms came, clockwise from the top, and named for it.

    If there are too few for the game, "others" sit in the widest gap, so that questions can be given to them.
    """
    groups = [[arm] for arm in sorted(arms)]
    while len(groups) > 1:
        first = min(range(len(groups)), key=lambda at: _apart(groups[at - 1], groups[at]))
        if _apart(groups[first - 1], groups[first]) >= 1 and len(groups) <= most:
            break
        groups[first - 1].extend(groups[first])
        del groups[first]
    seats = sorted(map(_middle, groups), key=lambda seat: (seat + _CORNERS["top right"]) % 360)
    seats = seats or [0.0]
    players = [SeatedPlayer(*player) for player in zip(_names(seats), seats, strict=True)]
    if len(players) < fewest:
        players.append(SeatedPlayer("others", (seats[0] + 180) % 360))
    return players


def _middle(arms: Sequence[float]) -> float:
    return round(math.degrees(cmath.phase(sum(cmath.rect(1, math.radians(arm)) for arm in arms)))) % 360


def _apart(one: Sequence[float], other: Sequence[float]) -> float:
    """Return how far apart two directions are. From 1 up, they are two players'."""
    first, second = _middle(one), _middle(other)
    one_side = _nearest(first, SIDES) == _nearest(second, SIDES)
    return angle_between(first, second) / (_ONE_SIDE_DEGREES if one_side else _ONE_SEAT_DEGREES)


def _nearest(seat: float, compass: Mapping[str, float]) -> str:
    return min(compass, key=lambda name: angle_between(seat, compass[name]))


def _names(seats: Sequence[float]) -> list[str]:
    """Return the coarsest names that tell the seats apart."""
    for compass in (SIDES, COMPASS):
        names = [_nearest(seat, compass) for seat in seats]
        if len(set(names)) == len(names):
            return names
    return [f"{seat:.0f}°" for seat in seats]
