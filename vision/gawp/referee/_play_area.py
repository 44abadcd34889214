"""Which cards are in play: the dealt layout, and not the won cards that lie beside it."""

from collections.abc import Sequence
from itertools import combinations
from statistics import median

from scipy.cluster.hierarchy import DisjointSet

from gawp.common import Corners
from gawp.referee._view import Area
from gawp.referee._visits import MEMORY_SECONDS
from gawp.rules import Card
from gawp.tracking import Observation, Place, among, gap, middle, overlap, same_place

_NEIGHBOUR_GAP = 0.55  # card sizes: a dealer leaves about 0.2, and won cards lie further off
_LOOSE_GAP = 1.8  # times the layout's usual gap, for a dealer who spreads cards widely
_ROW_GAP = 1.6  # card sizes across which rows of like length are still one layout
_LIKE_LENGTH = 0.6  # share of the longest row's cards
_ROW = 3  # cards
_STACKED = 0.15  # share of a card that overlaps another: more than careless dealing gives
_NEW_LAYOUT = 6  # cards side by side elsewhere: no player spreads so many winnings so neatly


class PlayArea:
    """It remembers the slots that cards in play have had, so it outlasts the cards."""

    def __init__(self, area: Area | None = None) -> None:
        self.area = area
        self.slots: list[Corners] = []
        self._dealt: list[Corners] = []  # the slots as they were at the first take
        self._inside: set[int] = set()
        self._outside: set[int] = set()
        self._won: set[int] = set()
        self._winnings: list[tuple[float, Card | None]] = []

    def select(self, seen: Observation) -> list[Place]:
        """Return the cards in play."""
        cards, keys = seen.places, {card.key for card in seen.places}
        if self.area:
            self._inside = {card.key for card in cards if within(seen, card, self.area)}
        elif keys != self._inside | self._outside:
            self._inside &= keys
            self._won &= keys
            arrivals = [card for card in cards if card.key not in self._inside | self._outside]
            if len(self._inside) < len(self.slots):  # a dealer fills the gaps before adding to the layout
                self._mark_won(seen.t, arrivals)
            self._regroup(cards)
        self._outside = keys - self._inside
        chosen = [card for card in cards if card.key in self._inside]
        for card in chosen:
            if card.corners not in self.slots:
                others = [slot for slot in self.slots if not same_place(card.corners, slot)]
                self.slots = [*others, card.corners]
        return chosen

    def expect_winnings(self, t: float, cards: Sequence[Card | None]) -> None:
        """Note the faces that are being taken. If they turn up outside the slots, they are no extra cards."""
        self._winnings = [(t, card) for card in cards]

    def note_take(self, in_use: Sequence[Corners]) -> None:
        """Give up the slots that extra cards left before this take, since won cards may be laid there.

        `in_use` are the places of the cards in play, and of those that are being taken.
        """
        self._dealt = self._dealt or self.slots
        self.slots = [slot for slot in self.slots if among(slot, self._dealt) or among(slot, in_use)]

    def clear(self) -> None:
        """Forget the layout: the table was swept, and the next deal may lie elsewhere."""
        self.slots, self._dealt = [], []
        self._won |= self._outside
        self._winnings = []

    def _mark_won(self, t: float, arrivals: Sequence[Place]) -> None:
        for card in arrivals:
            winning = next(
                (w for w in self._winnings if card.card in (w[1], None) and t - w[0] < MEMORY_SECONDS), None
            )
            if winning:
                self._winnings.remove(winning)
                if not among(card.corners, self.slots):
                    self._won.add(card.key)

    def _regroup(self, cards: Sequence[Place]) -> None:
        loose = [card for card in cards if card.key not in self._won and not _stacked(card, cards)]
        main = _main_group(loose)
        intact = len(self.slots) <= len(self._inside)  # no card has left yet
        elsewhere = not any(card.key in self._inside or among(card.corners, self.slots) for card in main)
        larger = len(main) >= max(_NEW_LAYOUT, 2 * len(self._inside))
        if (intact and len(self._inside) < _NEW_LAYOUT) or (elsewhere and larger):
            self._inside, self.slots, self._dealt = set(), [card.corners for card in main], []
        self._inside |= {card.key for card in cards if among(card.corners, self.slots)}
        limit = _neighbour_gap(self.slots)
        playing = [card.corners for card in cards if card.key in self._inside]
        for group in _groups(loose, limit) + [main] * (intact and len(loose) >= _NEW_LAYOUT):
            if any(gap(card.corners, other) < limit for card in group for other in playing):
                self._inside |= {card.key for card in group}


def within(seen: Observation, place: Place, area: Area) -> bool:
    (left, top, width, height), ((x, y),) = area, seen.in_picture((middle(place.corners),))
    return left <= x / seen.size[0] <= left + width and top <= y / seen.size[1] <= top + height


def _stacked(card: Place, cards: Sequence[Place]) -> bool:
    return any(other is not card and overlap(card.corners, other.corners) > _STACKED for other in cards)


def _neighbour_gap(places: Sequence[Corners]) -> float:
    if len(places) < _NEW_LAYOUT:
        return _NEIGHBOUR_GAP
    usual = median(min(gap(a, b) for b in places if b is not a) for a in places)
    return max(_NEIGHBOUR_GAP, _LOOSE_GAP * usual)


def _groups(cards: Sequence[Place], limit: float) -> list[list[Place]]:
    """Return cards joined by gaps under the limit, largest group first."""
    components = DisjointSet(cards)
    for first, second in combinations(cards, 2):
        if gap(first.corners, second.corners) < limit:
            components.merge(first, second)
    groups = ([card for card in cards if card in subset] for subset in components.subsets())
    return sorted(groups, key=len, reverse=True)


def _main_group(cards: list[Place]) -> list[Place]:
    """Return the largest group, with the rows of like length that lie beside it. A few cards are all one."""
    if len(cards) < _NEW_LAYOUT:
        return cards
    limit = _neighbour_gap([card.corners for card in cards])
    groups = _groups(cards, limit)
    least = max(_ROW, _LIKE_LENGTH * len(groups[0]))
    rows = [card for group in groups if len(group) >= least or group is groups[0] for card in group]
    return _groups(rows, max(limit, _ROW_GAP))[0]
