"""What the referee announces. `t` is the source's time, in seconds, of the newest frame read."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from gawp.reading._table import Corners, Table
from gawp.rules._cards import Card

Seat: TypeAlias = Literal["top", "right", "bottom", "left"]


@dataclass(frozen=True, slots=True)
class TableSettled:
    """The settled layout of the play area has changed."""

    t: float
    table: Table


@dataclass(frozen=True, slots=True)
class Missed:
    """A match has lain untouched. `match` holds card ids of the last settled table."""

    t: float
    match: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class NoMatch:
    """Every card is read, and there is no match."""

    t: float


@dataclass(frozen=True, slots=True)
class Evidence:
    """JPEG pictures of the table on either side of a take."""

    before: bytes
    after: bytes


@dataclass(frozen=True, slots=True)
class Take:
    """A player has lifted cards."""

    t: float
    cards: tuple[Card | None, ...]
    valid: bool | None
    why: str
    seat: Seat | None = None
    direction: float | None = None  # whence the arm came, from the layout: degrees clockwise from the top
    reached: float | None = None  # when the hand first touched one of the cards
    places: tuple[Corners, ...] = ()  # where each card lay
    evidence: Evidence | None = None


@dataclass(frozen=True, slots=True)
class Shout:
    """Somebody called GAWP."""

    t: float
    player: str | None


Event: TypeAlias = TableSettled | Missed | NoMatch | Take | Shout
