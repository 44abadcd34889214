"""A pile is a place whose top card changes. This follows the piles, and reports each change."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from gawp.reading._table import Corners
from gawp.referee._game import Shared
from gawp.referee._play_area import within
from gawp.referee._visits import AT_ONCE_SECONDS, Visit
from gawp.rules._cards import Card
from gawp.rules._matches import find_pairs
from gawp.tracking._observation import Observation, Place
from gawp.tracking._shapes import apart, shift

_SAME_PILE = 0.7  # card sizes from the last top card; the next pile, even if it touches, is 0.85 away
_RELAID = (
    0.05,
    0.012,
)  # card sizes by which a top card has shifted if it is its own twin: untouched, and gripped


@dataclass(eq=False, slots=True)
class Pile:
    """It outlasts its cards, since the next pile is usually started in the same place."""

    key: int
    corners: Corners
    inherited: bool  # it was there before the referee, so nothing is known of what is under it
    top: Place | None = None
    shown: float = 0.0  # when `top` was last in full view
    hidden: bool = False  # at some time since then
    played: bool = False  # a card has been seen to come or go

    @property
    def card(self) -> Card | None:
        return self.top.card if self.top else None


@dataclass(eq=False, slots=True)
class TopChange:
    """None is a bare place."""

    t: float
    pile: Pile
    old: Place | None
    new: Place | None
    since: float  # the earliest that it can have happened
    grips: Sequence[Visit] = ()  # the hands that may have done it, earliest first
    paired: bool = False  # the old card made a pair with another top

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
    def grip(self) -> Visit | None:
        return self.grips[-1] if self.grips else None

    @property
    def happened(self) -> float:
        """A new pile at which no hand was seen has been slow to be found."""
        return self.grip.arrived if self.grip else self.t if self.old else self.since


def are_pair(one: Card | None, other: Card | None) -> bool:
    return bool(find_pairs([one, other]))


class Tops:
    def __init__(self, shared: Shared, keys: Iterator[int], most: int | None) -> None:
        self.piles: list[Pile] = []
        self._shared, self._keys, self._most = shared, keys, most
        self._opened: float | None = None

    @property
    def standing(self) -> list[Pile]:
        return [pile for pile in self.piles if pile.top]

    @property
    def any_hidden(self) -> bool:
        return any(pile.hidden for pile in self.piles)

    def partners(self, change: TopChange) -> list[Pile]:
        """The other piles whose tops pair with the card that was there."""
        return [
            pile for pile in self.piles if pile is not change.pile and are_pair(change.old_card, pile.card)
        ]

    def update(self, seen: Observation) -> list[TopChange]:
        self._opened = seen.t if self._opened is None else self._opened
        area, corrections = self._shared.area, self._shared.corrections
        shown: dict[Pile, list[Place]] = {}
        for place in seen.places:
            if (not area or within(seen, place, area)) and (
                pile := self._pile_of(place, seen.t == self._opened)
            ):
                corrected = replace(place, card=corrections[place.key]) if place.key in corrections else place
                shown.setdefault(pile, []).append(corrected)
        changes = [
            self._follow(seen.t, pile, _uppermost(shown.get(pile, []), pile.top)) for pile in self.piles
        ]
        return sorted(filter(None, changes), key=lambda change: change.happened)

    def _pile_of(self, place: Place, inherited: bool) -> Pile | None:
        """A card that lies apart starts a pile, if the game has room for it."""
        pile = min(self.piles, key=lambda pile: apart(place.corners, pile.corners), default=None)
        if pile and apart(place.corners, pile.corners) <= _SAME_PILE:
            return pile
        if place.hidden or not place.card or len(self.piles) == self._most:
            return None
        self.piles.append(Pile(next(self._keys), place.corners, inherited))
        return self.piles[-1]

    def _follow(self, t: float, pile: Pile, top: Place | None) -> TopChange | None:
        if top and top.hidden:
            pile.hidden = True
            pile.top = pile.top and replace(pile.top, glimpsed=top.glimpsed)
            return None
        change = self._change(t, pile, top)
        if change:
            pile.played, change.paired = True, bool(self.partners(change))
        pile.shown = t if top or pile.top else pile.shown
        pile.top, pile.hidden, pile.corners = top, False, top.corners if top else pile.corners
        return change

    def _change(self, t: float, pile: Pile, top: Place | None) -> TopChange | None:
        old = pile.top
        # With no hand near, it is only that the reader has thought better of it.
        if not (pile.hidden if old else top and (pile.shown or not pile.inherited)):
            return None
        since = pile.shown if old else t - AT_ONCE_SECONDS
        change = TopChange(t, pile, old, top, since, self._shared.trails.grips((top or pile).corners, since))
        if top and change.same_face and shift(pile.corners, top.corners) <= _RELAID[bool(change.grips)]:
            return None
        return change if pile.played or not change.slight else None  # a misread back is only ever jostled


def _uppermost(places: Sequence[Place], last: Place | None) -> Place | None:
    """An untidy pile may show parts of several cards. The top one is whole, and was found last."""
    known = [place for place in places if last and place.key == last.key]
    newer = [place for place in places if not place.hidden and (not known or place.key >= known[0].key)]
    return max(newer or known or places, key=lambda place: (place.card is not None, place.key), default=None)
