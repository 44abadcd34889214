"""The events that programs are promised. The referee's own hold more, and may change."""

import copy
from dataclasses import dataclass, field
from typing import Any, Literal

from gawp.reading import Table
from gawp.referee import (
    MissedEvent,
    NoMatchEvent,
    NoticeEvent,
    RefereeEvent,
    TableEvent,
    TakeEvent,
    event_to_json,
)
from gawp.rules import Card


@dataclass(frozen=True, slots=True)
class Event:
    """`t` is the source's time, in seconds, of the newest frame that had been read when it was decided."""

    t: float
    _line: dict[str, Any] = field(kw_only=True, repr=False, compare=False)

    def to_json(self) -> dict[str, Any]:
        """Return the object that `gawp watch --json` prints."""
        return copy.deepcopy(self._line)


@dataclass(frozen=True, slots=True)
class TableSettled(Event):
    """The settled layout of the play area has changed."""

    table: Table


@dataclass(frozen=True, slots=True)
class Missed(Event):
    """A match has lain untouched. `match` holds card ids of the last settled table."""

    match: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class NoMatch(Event):
    """Every card is read, and there is no match."""


@dataclass(frozen=True, slots=True)
class Take(Event):
    """A player has lifted cards. When the referee is unsure, `valid` is None and `doubt` says why."""

    cards: tuple[Card | None, ...]
    valid: bool | None
    why: str
    doubt: str | None
    seat: Literal["top", "right", "bottom", "left"] | None
    direction: float | None  # whence the arm came: degrees clockwise from the top


@dataclass(frozen=True, slots=True)
class Notice(Event):
    """Sight of the game was lost or regained. `code` is for programs, `message` for people."""

    code: str
    message: str


def published(event: RefereeEvent) -> Event:
    t, line = event.t, event_to_json(event)
    match event:
        case TableEvent():
            return TableSettled(t, event.table, _line=line)
        case MissedEvent():
            return Missed(t, event.match, _line=line)
        case NoMatchEvent():
            return NoMatch(t, _line=line)
        case TakeEvent():
            return Take(
                t, event.cards, event.valid, event.why, event.doubt, event.seat, event.direction, _line=line
            )
        case NoticeEvent():
            return Notice(t, event.code, event.message, _line=line)
    return Event(t, _line=line)
