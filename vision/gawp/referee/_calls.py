"""When to announce the table, a missed match, and that there is none."""

import math
from collections.abc import Sequence

from gawp.reading import LIGHT_FAULTS, Table, TableWarning, reading_order
from gawp.referee._events import MissedEvent, NoMatchEvent, TableEvent
from gawp.referee._view import CardView
from gawp.referee._warnings import numbered, restate
from gawp.rules import Card, find_matches
from gawp.tracking import Observation, shift

_SETTLE_SECONDS = 0.25  # without a hand, before a layout counts as settled
_NO_MATCH_SECONDS = 3.0  # also the longest that a hand left lying on the cards delays their announcement
MOVED = 0.3  # card sizes: a smaller nudge is no news


class Calls:
    def __init__(self, match_size: int) -> None:
        self._size = match_size
        self.ids: dict[int, int] = {}  # from a card's key to its id in the last table
        self._table: Table | None = None
        self._faces: dict[int, Card | None] = {}
        self._changed_at = self._stirred_at = self._faces_at = -math.inf
        self.in_game = False  # there has been a take since the last sweep, so a bare table ends a game
        self._called = False
        self._most = 0  # cards in the fullest layout so far

    def begin_game(self, match_size: int) -> None:
        """Have the table announced again. Until then its cards keep their ids."""
        self._size, self._table, self.in_game, self._most = match_size, None, False, 0
        self._changed_at = -math.inf

    def restart(self, t: float) -> None:
        """Start the clock again, since cards were lifted, even if the same ones come back."""
        self._changed_at, self._called = t, False

    def note(self, seen: Observation, faces: dict[int, Card | None], busy: bool) -> bool:
        """Take in the layout, and return whether it has settled. `busy`: a hand is at it."""
        if faces != self._faces or self._changed_at == -math.inf:
            self._faces_at = seen.t if faces != self._faces else self._faces_at
            self._faces, self._most = faces, max(self._most, len(faces))
            self.restart(seen.t)
        if busy or seen.pending or self._stirred_at == -math.inf:
            self._stirred_at = seen.t
        overdue = not self._table or self.ids.keys() != faces.keys()
        return seen.t - self._stirred_at >= _SETTLE_SECONDS or (
            overdue and seen.t - self._changed_at >= _NO_MATCH_SECONDS
        )

    def update(
        self, seen: Observation, cards: Sequence[CardView], missed_after: float | None
    ) -> list[TableEvent | MissedEvent | NoMatchEvent]:
        t = seen.t
        if self._outdated(seen, cards):
            return [self._announce(seen, cards)]
        if seen.survey and any(warning.code in LIGHT_FAULTS for warning in seen.survey.warnings):
            return []  # the cards are remembered, but may have changed unread
        if self._called or seen.counted_at < self._faces_at:
            return []  # a call waits for every card to be read afresh
        call = self._call(t, cards, missed_after)
        self._called = call is not None
        return [call] if call else []

    def _outdated(self, seen: Observation, cards: Sequence[CardView]) -> bool:
        table = self._table
        if not table or (table.width, table.height) != seen.size or self.ids.keys() != self._faces.keys():
            return True
        pairs = ((table.cards[self.ids[card.key] - 1], card) for card in cards)
        return any(
            old.card != new.card or (old.corners != new.corners and shift(old.corners, new.corners) > MOVED)
            for old, new in pairs
        )

    def _announce(self, seen: Observation, cards: Sequence[CardView]) -> TableEvent:
        ordered = [cards[index] for index in reading_order([card.corners for card in cards])]
        self.ids = {card.key: number for number, card in enumerate(ordered, 1)}
        self._table = Table(*seen.size, numbered(ordered), self.warnings(seen, ordered))
        return TableEvent(seen.t, self._table)

    def warnings(self, seen: Observation, ordered: Sequence[CardView]) -> tuple[TableWarning, ...]:
        """Return the warnings about cards that are in reading order."""
        return restate(seen.survey, ordered, complete=len(ordered) >= self._most)

    def _call(
        self, t: float, cards: Sequence[CardView], missed_after: float | None
    ) -> MissedEvent | NoMatchEvent | None:
        calm = t - max(self._stirred_at, self._changed_at)
        overdue = missed_after is not None and t - self._changed_at >= missed_after
        if calm < (_SETTLE_SECONDS if overdue else _NO_MATCH_SECONDS):
            return None
        if matches := find_matches([card.card for card in cards], self._size):
            first = min(tuple(self.ids[cards[index].key] for index in match) for match in matches)
            return MissedEvent(t, first) if overdue else None
        certain = (cards or self.in_game) and calm >= _NO_MATCH_SECONDS and all(card.card for card in cards)
        return NoMatchEvent(t) if certain and not any(card.covered for card in cards) else None
