"""What one frame shows, with no pixels left in it. Perception writes these; the rules of play read them."""

from dataclasses import dataclass

from gawp._arrays import Array
from gawp.reading._table import Corners, Table
from gawp.referee._events import Seat
from gawp.referee._shapes import Point
from gawp.rules._cards import Card


@dataclass(frozen=True, slots=True)
class Sighting:
    """A card lying anywhere in the picture, or remembered there while it is `covered`.

    Its key goes when its place is seen bare, and gives way to a new key when another face shows there.
    A key that goes without having been covered was a mistake of the reader's.
    """

    key: int
    card: Card | None
    corners: Corners
    covered: bool = False
    confidence: float = 1.0


@dataclass(frozen=True, slots=True)
class Arm:
    """An arm in the picture. It keeps its `id` until it has withdrawn."""

    id: int
    edge: Seat
    origin: Point  # towards the shoulder, outside the picture
    hand: Point
    looming: bool = False  # so close to the lens that it crosses the picture, and its hand may be anywhere
    root: Point | None = None  # where it crosses the edge of the picture now


@dataclass(frozen=True, slots=True)
class Observation:
    t: float
    size: tuple[int, int]  # width and height of the picture
    cards: tuple[Sighting, ...] = ()
    arms: tuple[Arm, ...] = ()
    blind: bool = False  # the lens is covered, or the room is dark
    lost: bool = False  # the picture no longer fits the remembered table
    moved: Array | None = None  # homography from the last picture to this one, after the camera has moved
    pending: bool = False  # something has appeared that may turn out to be a card
    surveyed: bool = False  # the whole picture was read afresh
    survey: Table | None = None  # the last read of the whole picture, for its warnings
    refilling: tuple[Corners, ...] = ()  # places seen bare, where something lies that is yet to be read
