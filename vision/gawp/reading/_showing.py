"""Notices two or three cards held up to the camera, which is how people settle a dispute.

Held up, cards are nearer the lens than any on the table, and they stay there. A take lifts them only a
little, and moves on.
"""

from collections import deque
from collections.abc import Sequence

import numpy as np

from gawp.common import Array, Corners, Image, median
from gawp.reading._finder import propose
from gawp.reading._geometry import areas, as_quads, thickness
from gawp.reading._inspector import HOPELESS, SURELY_PRESENT, inspect
from gawp.reading._overlaps import distinct
from gawp.reading._profile import Profile
from gawp.reading._pyramid import Pyramid
from gawp.reading._reader import read_in_full
from gawp.reading._table import Table

_GLANCE = 128  # pixels on the picture's short side, at which the finder suits cards held up
_THINNEST = 0.13  # of that side, across a card: at arm's length from a webcam it is about 0.16
_NEARER = 1.45  # times the size of the cards on the table; a take lifts one to 1.2
_ROUGHLY = 0.85  # the finder may make a card this much smaller than it is
_ALIKE = 0.68  # of the largest card's size, above which another is held up with it
_MOST_PLACES = 16  # the largest proposals are inspected: enough to tell three cards from a layout
_STILL = 0.5  # of a card's thickness, moved from one glance to the next
_IDLE_SECONDS, _EAGER_SECONDS = 0.4, 0.15  # between glances, without and with cards in view
_STEADY_SECONDS = 0.4  # for which the same faces must be read
_DOUBT_SECONDS = 1.5  # for which cards must stay unread before that is said
_GONE_SECONDS = 1.0
_MEMORY_SECONDS = 10.0  # of the table's cards: whoever reports them may take those held up for a new layout


class ShowDetector:
    def __init__(self, profile: Profile | None = None) -> None:
        self.profile = profile
        self.shown: Table | None = None
        self._due = -np.inf
        self._sizes: deque[tuple[float, float]] = deque()  # when, and the size of the cards then on the table
        self._last: Table | None = None
        self._since = self._seen_at = -np.inf

    def update(self, t: float, image: Image, lying: Sequence[Corners] = ()) -> Table | None:
        """Return the cards now being shown, as the same object until they change or go. Give it every frame.

        `lying` are the corners of the cards known to be on the table. A card that stays unreadable is None,
        and the table's warnings say why.
        """
        if self._due - _IDLE_SECONDS <= t < self._due:  # any earlier, and the clock has started again
            return self.shown
        table = self._held_up(image, self._table_size(t, lying))
        if table:
            if not self._last or not _same_show(self._last, table):
                self._since = t
            self._seen_at = t
            read = all(seen.card for seen in table.cards)
            steady = t - self._since >= (_STEADY_SECONDS if read else _DOUBT_SECONDS)
            if steady and (not self.shown or _faces(self.shown) != _faces(table)):
                self.shown = table
        elif not 0 <= t - self._seen_at < _GONE_SECONDS:
            self.shown = None
        self._last = table
        self._due = t + (_EAGER_SECONDS if table and not self.shown else _IDLE_SECONDS)
        return self.shown

    def _table_size(self, t: float, lying: Sequence[Corners]) -> float:
        if self._sizes and self.shown:
            return min(size for _, size in self._sizes)
        if lying:
            self._sizes.append((t, float(_sizes(as_quads(lying)).max())))
        while self._sizes and not 0 <= t - self._sizes[0][0] < _MEMORY_SECONDS:
            self._sizes.popleft()
        return min((size for _, size in self._sizes), default=0)

    def _held_up(self, image: Image, table_size: float) -> Table | None:
        height, width = image.shape[:2]
        side, pyramid = min(height, width), Pyramid(image)

        def near(quads: Array, slack: float) -> Array:
            sizes = _sizes(quads)
            wide = thickness(quads) > slack * _THINNEST * side
            return np.asarray(wide & (sizes > slack * _NEARER * table_size))

        places = propose(pyramid, np.array([0, 0, width, height]), _GLANCE / side)
        if near(places, _ROUGHLY).sum() < 2:
            return None
        seen = inspect(pyramid, places[np.argsort(-_sizes(places))[:_MOST_PLACES]])
        sizes = _sizes(seen.quads)
        largest = sizes[seen.presence > SURELY_PRESENT].max(initial=0)
        seen = seen[(sizes > _ALIKE * largest) & (seen.presence > HOPELESS)]
        if not largest or not 2 <= len(distinct(seen)) <= 3:
            return None
        table = read_in_full(image, self.profile, seen.quads).table
        quads = as_quads([card.corners for card in table.cards])
        # Two cards of a three are a pair, so a third that may be there must be waited for.
        maybe_more = len(quads) == 2 and any(warning.code == "possible_card" for warning in table.warnings)
        return table if 2 <= len(quads) <= 3 and near(quads, 1).all() and not maybe_more else None


def _sizes(quads: Array) -> Array:
    return np.sqrt(areas(quads))


def _faces(table: Table) -> list[str]:
    return sorted(seen.colours or "" for seen in table.cards)


def _same_show(before: Table, now: Table) -> bool:
    old, new = (as_quads([seen.corners for seen in table.cards]) for table in (before, now))
    moved = np.linalg.norm(old.mean(axis=(0, 1)) - new.mean(axis=(0, 1)))
    return _faces(before) == _faces(now) and bool(moved < _STILL * median(thickness(new)))
