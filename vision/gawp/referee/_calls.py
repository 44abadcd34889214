"""When to announce the table, a missed match, and that there is none."""

import math
from collections.abc import Sequence

from gawp.reading._layout import reading_order
from gawp.reading._table import SeenCard, Table, TableWarning
from gawp.referee._events import Missed, NoMatch, TableSettled
from gawp.referee._observation import Observation
from gawp.referee._shapes import shift
from gawp.referee._view import CardView
from gawp.referee._warnings import restate
from gawp.rules._matches import find_matches

_SETTLE_SECONDS = 0.25  # without a hand, before a layout counts as settled
_RESTING_SECONDS = 3.0  # a hand left lying on the cards delays the announcement no longer than this
_NO_MATCH_SECONDS = 3.0
_MOVED = 0.3  # card sizes: a smaller nudge is no news


class Calls:
    def __init__(self, match_size: int, missed_after: float | None) -> None:
        self._size, self.missed_after = match_size, missed_after
        self.ids: dict[int, int] = {}  # from a card's key to its id in the last table
        self.survey_due = False  # a call is ready, and waits for the whole picture to be read afresh
        self._table: Table | None = None
        self._faces: dict[int, object] = {}
        self._changed_at = self._stirred_at = -math.inf
        self.in_game = False  # there has been a take since the last sweep, so a bare table ends a game
        self._called = False
        self._most = 0  # cards in the fullest layout so far

    def begin_game(self, match_size: int) -> None:
        """The table is announced again. Until then its cards keep their ids."""
        self._size, self._table, self.in_game, self._most = match_size, None, False, 0
        self._changed_at = -math.inf

    def restart(self, t: float) -> None:
        """Cards were lifted: the clock starts again, even if the same ones come back."""
        self._changed_at, self._called = t, False

    def update(
        self, seen: Observation, cards: Sequence[CardView], busy: bool, hold: bool, final: bool = False
    ) -> list[TableSettled | Missed | NoMatch]:
        """`busy`: a hand is at the layout. `hold`: the cards that have just left may yet make a take."""
        t = seen.t
        faces: dict[int, object] = {card.key: card.card for card in cards}
        if faces != self._faces or self._changed_at == -math.inf:
            self._faces, self._most = faces, max(self._most, len(faces))
            self.restart(t)
        if busy or seen.pending or self._stirred_at == -math.inf:
            self._stirred_at = t
        self.survey_due = False
        if seen.blind or seen.lost or (hold and not final):
            return []
        if self._outdated(seen, cards):
            calm = t - self._stirred_at >= _SETTLE_SECONDS or t - self._changed_at >= _RESTING_SECONDS
            return [self._announce(seen, cards)] if calm or final else []
        call = None if self._called else self._call(t, cards)
        if call and seen.surveyed:
            self._called = True
            return [call]
        self.survey_due = call is not None
        return []

    def _outdated(self, seen: Observation, cards: Sequence[CardView]) -> bool:
        table = self._table
        if not table or (table.width, table.height) != seen.size or self.ids.keys() != self._faces.keys():
            return True
        pairs = ((table.cards[self.ids[card.key] - 1], card) for card in cards)
        return any(
            old.card != new.card or (old.corners != new.corners and shift(old.corners, new.corners) > _MOVED)
            for old, new in pairs
        )

    def _announce(self, seen: Observation, cards: Sequence[CardView]) -> TableSettled:
        ordered = [cards[index] for index in reading_order([card.corners for card in cards])]
        self.ids = {card.key: number for number, card in enumerate(ordered, 1)}
        self._table = Table(*seen.size, _numbered(ordered), self.warnings(seen, ordered))
        return TableSettled(seen.t, self._table)

    def warnings(self, seen: Observation, ordered: Sequence[CardView]) -> tuple[TableWarning, ...]:
        """About cards that are in reading order."""
        return restate(seen.survey, _numbered(ordered), complete=len(ordered) >= self._most)

    def _call(self, t: float, cards: Sequence[CardView]) -> Missed | NoMatch | None:
        calm = t - max(self._stirred_at, self._changed_at)
        overdue = self.missed_after is not None and t - self._changed_at >= self.missed_after
        if calm < (_SETTLE_SECONDS if overdue else _NO_MATCH_SECONDS):
            return None
        if matches := find_matches([card.card for card in cards], self._size):
            first = min(tuple(self.ids[cards[index].key] for index in match) for match in matches)
            return Missed(t, first) if overdue else None
        certain = (cards or self.in_game) and calm >= _NO_MATCH_SECONDS and all(card.card for card in cards)
        return NoMatch(t) if certain else None


def _numbered(ordered: Sequence[CardView]) -> tuple[SeenCard, ...]:
    return tuple(SeenCard(number, c.card, c.corners, c.confidence) for number, c in enumerate(ordered, 1))
