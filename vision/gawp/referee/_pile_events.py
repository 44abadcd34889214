"""What the referee of piles adds to the events. A pile's key stays with its place on the table."""

from dataclasses import dataclass

from gawp.reading._table import Corners
from gawp.referee._events import TableSettled, Take
from gawp.rules._cards import Card


@dataclass(frozen=True, slots=True)
class CardLaid(TableSettled):
    """A new card lies on a pile, or has started one. `card` is None if it cannot be read."""

    pile: int
    card: Card | None
    place: Corners
    direction: float | None = None  # whence the arm came: degrees clockwise from the top


@dataclass(frozen=True, slots=True)
class TopsSettled(TableSettled):
    """The top cards have changed. `piles` holds the key of each card's pile."""

    piles: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class PileTake(Take):
    """Piles, or their top cards, were lifted. `valid` is None for one pile: that depends on who took it."""

    piles: tuple[int, ...] = ()
    onto: tuple[int, Corners] | None = None  # the key and place of the pile that they were seen to join
    sure: bool = True  # no card can have landed on these piles unseen
