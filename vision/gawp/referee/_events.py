"""What the referee announces. `t` is the source's time, in seconds, of the newest frame read."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from gawp.common import Corners, Point
from gawp.reading import Table
from gawp.referee._seating import Edge, edge_at
from gawp.rules import Card

# Why a take has no verdict: two players shared it, a card was never read, it was not seen going, or it
# would be right in the other game.
Doubt: TypeAlias = Literal["contested", "unread", "unseen", "game"]


@dataclass(frozen=True, slots=True)
class TableEvent:
    """The settled layout of the play area has changed."""

    t: float
    table: Table


@dataclass(frozen=True, slots=True)
class MissedEvent:
    """A match has lain untouched. `match` holds card ids of the last settled table."""

    t: float
    match: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class NoMatchEvent:
    """Every card is read, and there is no match."""

    t: float


@dataclass(frozen=True, slots=True)
class ShoutEvent:
    """Somebody called GAWP."""

    t: float
    player: str | None


@dataclass(frozen=True, slots=True)
class Evidence:
    """JPEG pictures of the table on either side of a take."""

    before: bytes = field(repr=False)
    after: bytes = field(repr=False)


@dataclass(frozen=True, slots=True)
class TakeEvent:
    """A player has lifted cards. `valid` is None when the referee is unsure."""

    t: float
    cards: tuple[Card | None, ...]
    valid: bool | None
    why: str
    direction: float | None = None  # of the taker from the layout: degrees clockwise from the top
    reached: float | None = None  # when the hand first touched one of the cards
    places: tuple[Corners, ...] = ()  # where each card lay
    evidence: Evidence | None = None
    shout: ShoutEvent | None = None  # the call that came before it
    doubt: Doubt | None = None  # why `valid` is None
    claimants: tuple[float, ...] = ()  # if the taker is in doubt, the direction of each player it may be
    middle: Point | None = None  # of the layout, from which those directions are taken

    @property
    def seat(self) -> Edge | None:
        return edge_at(self.direction)


@dataclass(frozen=True, slots=True)
class IdleShoutEvent:
    """No take followed a shout. Sound can mislead, so this only offers a penalty for people to confirm."""

    t: float
    shout: ShoutEvent


@dataclass(frozen=True, slots=True)
class NoticeEvent:
    """The referee has lost or regained sight of the game. `code` is for programs, `message` for people."""

    t: float
    code: str
    message: str


RefereeEvent: TypeAlias = (
    TableEvent | MissedEvent | NoMatchEvent | TakeEvent | ShoutEvent | IdleShoutEvent | NoticeEvent
)


def event_to_json(event: RefereeEvent) -> dict[str, Any]:
    """Return the line that `gawp watch --json` prints. Evidence stays out of it."""
    name, fields = _describe(event)
    return {"event": name, "t": round(event.t, 3), **fields}


def _describe(event: RefereeEvent) -> tuple[str, dict[str, Any]]:
    match event:
        case TableEvent():
            return "table", event.table.to_json()
        case MissedEvent():
            return "missed", {"match": list(event.match)}
        case NoMatchEvent():
            return "no_match", {}
        case ShoutEvent():
            return "shout", {"player": event.player}
        case IdleShoutEvent():
            return "idle_shout", {"shout": event_to_json(event.shout)}
        case NoticeEvent():
            return "notice", {"code": event.code, "message": event.message}
        case TakeEvent():
            return "take", {
                "cards": [card.colours if card else None for card in event.cards],
                "valid": event.valid,
                "seat": event.seat,
                "why": event.why,
                "doubt": event.doubt,
                "direction": None if event.direction is None else round(event.direction) % 360,
                "reached": None if event.reached is None else round(event.reached, 3),
                "shout": event_to_json(event.shout) if event.shout else None,
            }
