"""Observations become events: who took which cards, and what the table shows."""

from typing import TYPE_CHECKING

from gawp._interfaces import load_on_first_use

if TYPE_CHECKING:
    from gawp.referee._events import (
        Evidence,
        IdleShoutEvent,
        MissedEvent,
        NoMatchEvent,
        NoticeEvent,
        RefereeEvent,
        ShoutEvent,
        TableEvent,
        TakeEvent,
        event_to_json,
    )
    from gawp.referee._following import follow, make_referee
    from gawp.referee._pile_events import Chances, TopChange, TopsSettled
    from gawp.referee._referee import RefereeCore
    from gawp.referee._seating import Seat, Seating
    from gawp.referee._view import Area, CardView, HandView, View
else:
    __getattr__ = load_on_first_use(__name__)

# For Gawp's other packages. Programs should use `gawp.__all__` alone: these may change.
__all__ = [
    "Area", "CardView", "Chances", "Evidence", "HandView", "IdleShoutEvent", "MissedEvent", "NoMatchEvent",
    "NoticeEvent", "RefereeCore", "RefereeEvent", "Seat", "Seating", "ShoutEvent", "TableEvent", "TakeEvent",
    "TopChange", "TopsSettled", "View", "event_to_json", "follow", "make_referee",
]  # fmt: skip
