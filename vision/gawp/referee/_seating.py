"""Who sits where. A direction is seen from the cards, in degrees clockwise from the picture's top."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Self, TypeAlias

from gawp.common import Point, angle_between, bearing

Seat: TypeAlias = Point | float  # a point in fractions of the picture, or a direction
Edge: TypeAlias = Literal["top", "right", "bottom", "left"]

_EDGES: tuple[Edge, ...] = ("top", "right", "bottom", "left")
# A direction names a player only if it is this much nearer to them than to anyone else, as a share of the
# angle between the two.
_CLEAR_LEAD = 0.2


def edge_at(direction: float | None) -> Edge | None:
    """Return the edge of the picture that lies most nearly that way."""
    return None if direction is None else _EDGES[round(direction / 90) % 4]


@dataclass(frozen=True, slots=True)
class Seating:
    """The seat of each player, by their number. It is empty if the seats are not known."""

    seats: Mapping[int, Seat] = field(default_factory=dict)
    middle: Point = (0.5, 0.5)  # of the cards, in pixels
    size: tuple[float, float] = (1.0, 1.0)  # of the picture

    @classmethod
    def of(cls, seats: Sequence[Seat | None], playing: Iterable[int] | None = None) -> Self:
        """Seat those who are `playing`, or by default everybody whose seat is known.

        One unknown seat among those playing spoils them all: that arm would be taken for a neighbour's.
        """
        known = {player: seat for player, seat in enumerate(seats) if seat is not None}
        players = list(known if playing is None else playing)
        return cls({player: known[player] for player in players} if known.keys() >= set(players) else {})

    def around(self, middle: Point, size: tuple[float, float]) -> Self:
        """Return the same seats, as seen from cards whose middle is at that pixel of such a picture."""
        return replace(self, middle=middle, size=size)

    @property
    def directions(self) -> dict[int, float]:
        width, height = self.size
        return {
            player: bearing((seat[0] * width, seat[1] * height), self.middle)
            if isinstance(seat, tuple)
            else seat
            for player, seat in self.seats.items()
        }

    def clockwise(self) -> list[int]:
        """Return the players in clockwise order. The first stays first."""
        directions = self.directions
        first = next(iter(directions.values()), 0.0)
        return sorted(directions, key=lambda player: (directions[player] - first) % 360)

    def towards(self, direction: float | None) -> tuple[int, ...]:
        """Return the player who sits in that direction, or the two between whom it lies."""
        if direction is None:
            return ()
        directions = self.directions
        nearest = tuple(
            sorted(directions, key=lambda player: angle_between(direction, directions[player]))[:2]
        )
        if len(nearest) < 2:
            return nearest
        first, second = (directions[player] for player in nearest)
        lead = angle_between(direction, second) - angle_between(direction, first)
        return nearest[:1] if lead > _CLEAR_LEAD * angle_between(first, second) else nearest
