"""The events of the games on piles. A pile's key stays with its place on the table.

The referee reports how the tops change. What that amounts to depends on the cards beneath, which only the
game knows, so `gawp.play` decides that.
"""

from dataclasses import dataclass
from typing import TypeAlias

from gawp.common import Corners
from gawp.referee._events import TableEvent

Chances: TypeAlias = tuple[tuple[float, float], ...]  # the direction of each player it may be, and the chance


@dataclass(frozen=True, slots=True)
class TopChange:
    """A hand has been at a pile. A face is its colours, None if it is unread, or "" for a bare place."""

    pile: int
    place: Corners
    old: str | None
    new: str | None
    reached: float  # when the first hand came
    lifters: Chances = ()  # who lifted the old top, if anybody did
    layers: Chances = ()  # who laid the new one, if anybody did
    hands: int = 0  # that had a firm grip
    shifted: bool = True  # the top does not lie just as it did
    unseen: bool = False  # it happened while the camera could not see


@dataclass(frozen=True, slots=True)
class TopsSettled(TableEvent):
    """The top cards as they now lie. `piles` holds the key of each card's pile."""

    piles: tuple[int, ...] = ()
    changes: tuple[TopChange, ...] = ()  # since the last such event
    hidden: tuple[int, ...] = ()  # the keys of the piles that are out of sight
    busy: bool = False  # a hand is at the piles
    repeated: bool = False  # nothing is new but the time
