"""What one frame shows, with no pixels left in it.

Positions are on the table: pixels of the first picture, however the camera has moved since.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import TypeAlias

import numpy as np

from gawp.common import Array, Corners, Point
from gawp.reading import Table
from gawp.rules.cards import Card

STEADY = np.eye(3)  # the pose of a camera that has never moved

# Logarithms of brightness and of two hues, against the table's, so that exposure does not alter them.
ArmColour: TypeAlias = tuple[float, ...]


def typical_colour(colours: Sequence[Sequence[float]]) -> ArmColour | None:
    return tuple(map(median, zip(*colours, strict=True))) if colours else None


@dataclass(frozen=True, slots=True)
class Place:
    """A card that lies anywhere in the picture, or is remembered there while it is `hidden`.

    The key stays with the card, also if it is knocked askew. It goes when the place is seen bare or shows
    another face. A key that goes without having been hidden was a mistake of the reader's.
    """

    key: int
    card: Card | None
    corners: Corners
    hidden: bool = False
    glimpsed: float = 0.0  # when enough of the card last showed to know that it was there
    confidence: float = 1.0
    bared: float = math.inf  # when some of the table under it first showed, since it was hidden
    outside: bool = False  # the camera has turned away from it


@dataclass(frozen=True, slots=True)
class Hand:
    """A hand as this frame shows it. It keeps its key from frame to frame."""

    key: int
    position: Point | None  # of the fingertips; None for an arm over the cards whose hand does not show
    owner: Point  # the table's edge in front of the person whose hand it is
    owner_error: float = 1.0  # by how many card sizes that may be out, sideways
    palm: Point | None = None
    holding: float = 0.0  # card areas that it carries in plain sight, clear of the cards that lie
    colours: tuple[ArmColour | None, ...] = (None, None, None)  # of the hand, the forearm and the sleeve
    shoulder: Point | None = None  # where the arm leads, if enough of it shows


@dataclass(frozen=True, slots=True)
class Observation:
    t: float
    size: tuple[int, int]  # width and height of the picture
    places: tuple[Place, ...] = ()
    hands: tuple[Hand, ...] = ()
    pose: Array = field(default_factory=lambda: STEADY)  # the homography from the table to this picture
    blind: bool = False  # the lens is covered, or the room is dark
    pending: bool = False  # something has appeared among the cards that may turn out to be one
    counted_at: float = -math.inf  # when every card was last read afresh
    survey: Table | None = None  # the last reading of the whole picture, for its warnings

    def in_picture(self, corners: Corners) -> Corners:
        """Return where those points of the table are in this picture."""
        if self.pose is STEADY:
            return corners
        (a, b, c), (d, e, f), (g, h, i) = self.pose.tolist()
        return tuple(
            ((a * x + b * y + c) / (w := g * x + h * y + i), (d * x + e * y + f) / w) for x, y in corners
        )

    def on_table(self, pixel: Point) -> Point:
        """Return the point of the table that shows at that pixel."""
        x, y, w = np.linalg.solve(self.pose, (*pixel, 1)).tolist()
        return x / w, y / w
