"""What one frame shows, with no pixels left in it.

Positions are on the table: pixels of the first picture, however the camera has moved since.
"""

from dataclasses import dataclass, field

import numpy as np

from gawp._arrays import Array
from gawp._points import Point
from gawp.reading._table import Corners, Table
from gawp.rules._cards import Card

STEADY = np.eye(3)  # the pose of a camera that has never moved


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


@dataclass(frozen=True, slots=True)
class Hand:
    """A hand at or near the cards. It keeps its key until it has withdrawn."""

    key: int
    position: Point | None  # of the fingers; None for a sleeve so near the lens that they may be anywhere
    direction: float  # of its owner from the middle of the cards: degrees clockwise from the top
    ink: float = 0.0  # card areas of red, yellow and blue at the fingers: what it carries
    wrist: Point | None = None  # if it touches another arm, the fingers may be as far back as this
    clarity: float = 1.0  # from 0 to 1: how plainly an arm was seen behind it
    colours: tuple[tuple[float, ...], ...] = ()  # along the arm: logarithms of brightness and of two hues


@dataclass(frozen=True, slots=True)
class Observation:
    t: float
    size: tuple[int, int]  # width and height of the picture
    places: tuple[Place, ...] = ()
    hands: tuple[Hand, ...] = ()
    pose: Array = field(default_factory=lambda: STEADY)  # the homography from the table to this picture
    blind: bool = False  # the lens is covered, or the room is dark
    pending: bool = False  # something has appeared among the cards that may turn out to be one
    surveyed: bool = False  # the whole picture was read afresh
    survey: Table | None = None  # the last read of the whole picture, for its warnings

    def in_picture(self, corners: Corners) -> Corners:
        """Where those points of the table are in this picture."""
        if self.pose is STEADY:
            return corners
        (a, b, c), (d, e, f), (g, h, i) = self.pose.tolist()
        return tuple(
            ((a * x + b * y + c) / (w := g * x + h * y + i), (d * x + e * y + f) / w) for x, y in corners
        )
