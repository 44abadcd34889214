"""Who sits where, and so whose arm it was."""

from collections.abc import Mapping, Sequence

from gawp._points import Point, angle_between, bearing

# An arm names a player only if it points this much nearer to them than to anyone else, as a share of the
# angle between the two. People lean, so a near tie is better asked about.
_CLEAR_LEAD = 0.2


def clockwise(seats: Sequence[Point]) -> list[int]:
    """The order in which to list players who sit at these fractions of the picture. The first stays first."""
    bearings = [bearing(seat, (0.5, 0.5)) for seat in seats]
    return sorted(range(len(seats)), key=lambda seat: (bearings[seat] - bearings[0]) % 360)


def whose_arm(direction: float | None, bearings: Mapping[int, float]) -> int | None:
    """The player who sits in that direction, or None if it could as well be a neighbour."""
    if direction is None or not bearings:
        return None
    first, *others = sorted(bearings, key=lambda player: angle_between(direction, bearings[player]))
    if not others:
        return first
    lead = angle_between(direction, bearings[others[0]]) - angle_between(direction, bearings[first])
    return first if lead > _CLEAR_LEAD * angle_between(bearings[first], bearings[others[0]]) else None
