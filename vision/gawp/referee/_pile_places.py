"""Piles as places on the table, and each change to what lies on top of one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from gawp.reading._table import Corners
from gawp.referee._hands import Hands, Touch
from gawp.referee._observation import Observation, Sighting
from gawp.referee._shapes import apart, shift, warp
from gawp.rules._cards import Card

SAME_PILE = 0.7  # card sizes from the last top card; the next pile, even if it touches, is 0.85 away
_RELAID = 0.05  # card sizes: more than the corners of an untouched card jitter
_FIRM = 0.4  # a touch that may have lifted or laid a card
_LAYING_SECONDS = 2.0  # a card on a bare place is found within this time of being let go
_OPENING_SECONDS = 0.5  # cards found so soon were there before the referee


@dataclass(eq=False, slots=True)
class Pile:
    """It outlasts its cards, since the next pile is usually started in the same place."""

    key: int
    place: Corners
    top: Sighting | None = None
    seen_at: float = 0.0  # when `top` was last plainly so
    hidden: bool = False  # covered at some time since then
    played: bool = False  # a card has been seen to come or go
    inherited: bool = False  # it was there before the referee, so nothing is known of what is under it

    @property
    def card(self) -> Card | None:
        return self.top.card if self.top else None


@dataclass(eq=False, slots=True)
class Change:
    """A pile's top has changed. None is a bare place."""

    t: float
    pile: Pile
    old: Sighting | None
    new: Sighting | None
    touches: Sequence[Touch] = field(default_factory=list)  # the arms that may have done it, earliest first
    unseen: bool = False  # it happened while the camera could not see

    @property
    def old_card(self) -> Card | None:
        return self.old.card if self.old else None

    @property
    def same_face(self) -> bool:
        return bool(self.old and self.new and self.old.card == self.new.card)

    @property
    def slight(self) -> bool:
        """Perhaps no new card at all: the old one nudged, or half hidden."""
        return self.same_face or bool(self.old and self.new and not self.new.card)

    @property
    def touch(self) -> Touch | None:
        return self.touches[-1] if self.touches else None

    @property
    def happened(self) -> float:
        """A new pile at which no arm was seen lately has been slow to be found."""
        return self.touch.t if self.touch else self.t - (0.0 if self.old else _LAYING_SECONDS)


def are_pair(one: Card | None, other: Card | None) -> bool:
    return bool(one and other and (one.beats(other) or other.beats(one)))


class PilePlaces:
    def __init__(self, hands: Hands, keys: Iterator[int], most: int | None) -> None:
        self.piles: list[Pile] = []
        self.picture = (0, 0)  # width and height
        self._hands, self._most = hands, most
        self._keys = keys
        self._opened: float | None = None

    @property
    def standing(self) -> list[Pile]:
        return [pile for pile in self.piles if pile.top]

    @property
    def unsettled(self) -> bool:
        """Some pile is covered."""
        return any(pile.hidden for pile in self.piles)

    def partners(self, pile: Pile, card: Card | None) -> list[Pile]:
        """The other piles whose tops pair with that card."""
        return [other for other in self.piles if other is not pile and are_pair(card, other.card)]

    def firm_touches(self, place: Corners, since: float) -> list[Touch]:
        return [touch for touch in self._hands.touches(place, since) if touch.firmness >= _FIRM]

    def update(self, seen: Observation, cards: Sequence[Sighting], unseen_at: float) -> list[Change]:
        self._opened = seen.t if self._opened is None else self._opened
        self.picture = seen.size
        if seen.moved is not None:
            for pile in self.piles:
                pile.place = warp(pile.place, seen.moved)
        if seen.blind or seen.lost:
            for pile in self.piles:
                pile.hidden = True
            return []
        shown = self._sort(seen.t, cards)
        changes = [self._follow(seen, pile, shown.get(pile, []), unseen_at) for pile in self.piles]
        return sorted(filter(None, changes), key=lambda change: change.happened)

    def _sort(self, t: float, cards: Sequence[Sighting]) -> dict[Pile, list[Sighting]]:
        """Give each card to its pile. One that lies apart starts a pile, if the game has room for it."""
        shown: dict[Pile, list[Sighting]] = {}
        for card in cards:
            pile = min(self.piles, key=lambda pile: apart(card.corners, pile.place), default=None)
            if pile is None or apart(card.corners, pile.place) > SAME_PILE:
                if card.covered or not card.card or (self._most and len(self.piles) >= self._most):
                    continue
                inherited = t - (self._opened or 0.0) < _OPENING_SECONDS
                self.piles.append(pile := Pile(next(self._keys), card.corners, inherited=inherited))
            shown.setdefault(pile, []).append(card)
        return shown

    def _follow(
        self, seen: Observation, pile: Pile, cards: list[Sighting], unseen_at: float
    ) -> Change | None:
        top = _uppermost(cards, pile.top)
        if top and top.covered:
            pile.hidden = True
            return None
        if not self._differs(pile, top):
            self._settle(seen.t, pile, top)
            return None
        since = pile.seen_at if pile.top else seen.t - _LAYING_SECONDS
        touches = self.firm_touches(top.corners if top else pile.place, since)
        change = Change(seen.t, pile, pile.top, top, touches, unseen=unseen_at > since)
        # With no hand near, it is only that the reader has thought better of it.
        played = pile.hidden if pile.top else bool(pile.seen_at) or not pile.inherited
        played &= pile.played or not change.slight  # a misread back is jostled, but never gets another face
        pile.played |= played
        self._settle(seen.t, pile, top)
        return change if played else None

    def _differs(self, pile: Pile, top: Sighting | None) -> bool:
        if not top or not pile.top:
            return top is not pile.top
        if top.key != pile.top.key and top.card != pile.card:
            return True
        return pile.hidden and shift(pile.place, top.corners) > _RELAID

    @staticmethod
    def _settle(t: float, pile: Pile, top: Sighting | None) -> None:
        if top or pile.top:
            pile.seen_at = t
        pile.top, pile.hidden = top, False
        pile.place = top.corners if top else pile.place


def _uppermost(cards: Sequence[Sighting], last: Sighting | None) -> Sighting | None:
    """An untidy pile may show parts of several cards. The top one is whole, and was found last."""
    known = [card for card in cards if last and card.key == last.key]
    newer = [card for card in cards if not card.covered and (not known or card.key >= known[0].key)]
    return max(newer or known or cards, key=lambda card: (card.card is not None, card.key), default=None)
