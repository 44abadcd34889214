"""Where one game on a grid ends and the next begins, as the cards show it."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from gawp.common import centre
from gawp.reading import SeenCard
from gawp.referee import NoticeEvent, RefereeEvent, TableEvent, TakeEvent

_FULL_LAYOUT = 12  # cards: a deal is well under way, and no game's leftovers are so many
_FEWEST_REFILLED = 7  # cards: no dealer lets the layout run lower while the deck lasts
_MISREAD = 1 / 6  # of a layout's cards, that may be missing or read otherwise when it comes back into view


@dataclass(slots=True)
class Clearing:
    """Most of a layout has left its places, and not in takes."""

    layout: TableEvent  # as it was last announced
    t: float
    bare: bool = False  # the table has been seen with no cards


class Deals:
    """Follows the referee's events, until they show a new deal."""

    def __init__(self) -> None:
        self._layout: TableEvent | None = None
        self._played = False
        self._taken = 0  # cards, since that layout
        self._clearing: Clearing | None = None

    def see(self, event: RefereeEvent) -> Clearing | None:
        """Return how the last game's cards went, if this event shows that another has been dealt."""
        if isinstance(event, TakeEvent):
            self._played = True
            self._taken += len(event.cards) if event.valid is not None or event.doubt == "contested" else 0
            if event.valid and self._clearing and not self._clearing.bare:
                self._clearing = None  # the cards had only been moved
        elif isinstance(event, NoticeEvent) and event.code == "swept":
            self._clear(event.t, bare=False)
        elif isinstance(event, TableEvent):
            return self._laid_out(event)
        return None

    def _laid_out(self, layout: TableEvent) -> Clearing | None:
        cards, before = layout.table.cards, self._layout.table.cards if self._layout else ()
        gone = sum(not any(_is_still(old, new) for new in cards) for old in before) - self._taken
        if not cards or gone > len(before) / 2:
            self._clear(layout.t, bare=not cards)
        self._layout, self._taken = layout, 0
        if len(cards) < _FULL_LAYOUT or (clearing := self._clearing) is None:
            return None
        self._clearing = None
        return None if _has_come_back(clearing, cards) else clearing

    def _clear(self, t: float, bare: bool) -> None:
        if self._played and self._layout:
            self._clearing = self._clearing or Clearing(self._layout, t)
            self._clearing.bare |= bare


def _is_still(old: SeenCard, new: SeenCard) -> bool:
    near = math.dist(centre(old.corners), centre(new.corners)) < math.dist(*old.corners[::2]) / 2
    return near and old.colours == new.colours


def _has_come_back(clearing: Clearing, cards: Iterable[SeenCard]) -> bool:
    """Return whether these are the same cards, which were hidden, closed up or seen from a knocked camera."""
    old = Counter(seen.colours for seen in clearing.layout.table.cards)
    missing = (old - Counter(seen.colours for seen in cards)).total()
    fewest = _FULL_LAYOUT if clearing.bare else _FEWEST_REFILLED
    return old.total() >= fewest and missing <= _MISREAD * old.total()


def tidied_after(events: Iterable[RefereeEvent]) -> float:
    """Return when people began to pick up the leftovers, or infinity if they did not.

    Handfuls of them look like wrong takes. The game's last layout is the fullest since its last match.
    """
    last: TableEvent | None = None
    cleared = False
    for event in events:
        if isinstance(event, TakeEvent) and event.valid:
            last, cleared = None, False
        elif isinstance(event, TableEvent):
            if last is None or (len(event.table.cards) >= len(last.table.cards) and not cleared):
                last = event
            else:
                full = len(event.table.cards) >= _FULL_LAYOUT
                last, cleared = (event, False) if full else (last, cleared or not event.table.cards)
        elif isinstance(event, NoticeEvent) and event.code == "swept":
            cleared = last is not None
    return last.t if last and cleared else math.inf
