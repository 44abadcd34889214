"""Who sits where, and so whose arm it was."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from gawp._points import Point, angle_between, bearing

# A point in fractions of the picture, or degrees clockwise from the top as seen from the cards.
Seat: TypeAlias = Point | float

# An arm names a player only if it points this much nearer to them than to anyone else, as a share of the
# angle between the two. People lean, so a near tie is better asked about.
_CLEAR_LEAD = 0.2
# Nor may any other seat be this near: at a crowded table an elbow turns an arm by about as much.
_ELBOW_DEGREES = 33.0


def clockwise(seats: Sequence[Seat]) -> list[int]:
    """The order in which to list players who sit there. The first stays first."""
    bearings = [bearing(seat, (0.5, 0.5)) if isinstance(seat, tuple) else seat for seat in seats]
    return sorted(range(len(seats)), key=lambda seat: (bearings[seat] - bearings[0]) % 360)


def whose_arm(direction: float | None, bearings: Mapping[int, float]) -> tuple[int, ...]:
    """The player who sits in that direction, or the two between whom it lies."""
    if direction is None:
        return ()
    nearest = tuple(sorted(bearings, key=lambda player: angle_between(direction, bearings[player]))[:2])
    if len(nearest) < 2:
        return nearest
    first, second = (bearings[player] for player in nearest)
    lead = angle_between(direction, second) - angle_between(direction, first)
    clear = lead > _CLEAR_LEAD * angle_between(first, second)
    return nearest[:1] if clear and angle_between(direction, second) >= _ELBOW_DEGREES else nearest
