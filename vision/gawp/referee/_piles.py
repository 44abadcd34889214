"""The games on piles. A pile is a place whose top card changes, and each change is reported."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from gawp.common import Corners
from gawp.reading import SeenCard, Table, TableWarning, reading_order
from gawp.referee._assignment import Odds, lifting_odds
from gawp.referee._calls import MOVED
from gawp.referee._events import NoticeEvent, RefereeEvent
from gawp.referee._game import LayoutFollower, RefereeContext
from gawp.referee._outings import GRIP_SECONDS
from gawp.referee._pile_events import Chances, TopChange, TopsSettled
from gawp.referee._play_area import within
from gawp.referee._view import CardView
from gawp.referee._visits import AT_ONCE_SECONDS, FIRM, MEMORY_SECONDS
from gawp.referee._warnings import restate
from gawp.rules import Card
from gawp.tracking import Observation, Place, apart, shift

_SAME_PILE = 0.7  # card sizes from the last top card; the next pile, even if it touches, is 0.85 away
_BESIDE = 2.0  # card sizes: further than the next pile of a row is laid
_LIKELY = 0.6  # confidence at which an unread card uses up a pile: a misread back seldom has so much
_RELAID = 0.04  # card sizes: more than the corners of an untouched card jitter on an untidy pile


@dataclass(eq=False, slots=True)
class _Pile:
    """It outlasts its cards, since the next pile is usually started in the same place."""

    key: int
    corners: Corners
    inherited: bool  # it was there before the referee
    top: Place | None = None
    shown: float = -math.inf  # when `top` was last in full view, or the place was seen bare
    hidden: bool = False  # at some time since then


class PileFollower(LayoutFollower):
    """Follows up to `most` piles. They are gathered when none has stood for `gathered_after` seconds."""

    def __init__(
        self, shared: RefereeContext, keys: Iterator[int], most: int | None, gathered_after: float
    ) -> None:
        self._shared, self._keys, self._most, self._gathered_after = shared, keys, most, gathered_after
        self._piles: list[_Pile] = []
        self._gathered_from: list[Corners] = []  # the last piles' places
        self._winnings: list[Corners] = []  # where won cards lie face up
        self._gone_at: dict[Card, float] = {}  # when each face last went from the top of a pile
        self._announced: TopsSettled | None = None
        self._changed_at = self._standing_at = -math.inf
        self._reaching = False

    @property
    def busy(self) -> bool:
        return self._reaching or any(pile.hidden for pile in self._piles)

    @property
    def places(self) -> list[Corners]:
        return [pile.corners for pile in self._piles]

    def cards(self, seen: Observation) -> list[CardView]:
        ids = {key: number for number, key in enumerate(self._announced.piles, 1)} if self._announced else {}
        return [
            self._shared.show(seen, replace(top, hidden=pile.hidden), top.key, ids.get(pile.key))
            for pile in self._piles
            if (top := pile.top)
        ]

    def warnings(self, seen: Observation, ordered: tuple[CardView, ...]) -> tuple[TableWarning, ...]:
        return restate(seen.survey, ordered, complete=False)

    def update(self, seen: Observation, final: bool) -> list[RefereeEvent]:
        t, last = seen.t, self._announced
        changes = self._follow(seen)
        hidden = tuple(pile.key for pile in self._piles if pile.hidden)
        self._reaching = bool(self._shared.reaching(seen, self.places, bool(hidden)))
        self._changed_at = t if changes else self._changed_at
        # With no more frames to come, nothing is worth waiting for.
        now = t + MEMORY_SECONDS if final else t
        tops = TopsSettled(now, *self._table(seen), changes, hidden, self._reaching)
        events: list[RefereeEvent] = []
        if changes or not last or _differ(last, tops):
            events.append(tops)
        elif final or (t - self._changed_at < MEMORY_SECONDS and t - last.t > GRIP_SECONDS):
            events.append(replace(tops, repeated=True))
        self._announced = tops if events else last
        if any(pile.top for pile in self._piles):
            self._standing_at = t
        elif self._piles and t - self._standing_at >= self._gathered_after:
            self._piles, self._gathered_from = [], self.places
            events.append(NoticeEvent(t, "swept", "The piles have been gathered."))
        return events

    def _table(self, seen: Observation) -> tuple[Table, tuple[int, ...]]:
        """Return the top cards in reading order, and their piles."""
        tops = [(pile.key, pile.top) for pile in self._piles if pile.top]
        tops = [tops[index] for index in _order(tuple(top.corners for _, top in tops))]
        cards = (
            SeenCard(number, top.card, seen.in_picture(top.corners), top.confidence)
            for number, (_, top) in enumerate(tops, 1)
        )
        return Table(*seen.size, tuple(cards)), tuple(key for key, _ in tops)

    def _follow(self, seen: Observation) -> tuple[TopChange, ...]:
        area, corrections = self._shared.area, self._shared.corrections
        self._winnings = [won for won in self._winnings if any(_beside(p.corners, won) for p in seen.places)]
        shown: dict[_Pile, list[Place]] = {}
        for place in seen.places:
            if (not area or within(seen, place, area)) and (pile := self._pile_of(seen.t, place)):
                card = corrections.get(place.key, place.card)
                shown.setdefault(pile, []).append(replace(place, card=card))
        changes = []
        for pile in self._piles:
            top = _uppermost(shown.get(pile, []), pile.top)
            if top and top.hidden:
                pile.hidden, pile.top = (
                    True,
                    pile.top and replace(pile.top, glimpsed=top.glimpsed, bared=top.bared),
                )
                continue
            # With no hand over it, another face is only the reader thinking better of it.
            if pile.hidden or (top and not pile.top and not pile.inherited):
                changes.append(self._change(seen, pile, top))
                if pile.top and pile.top.card and changes[-1].shifted:
                    self._gone_at[pile.top.card] = seen.t
            pile.shown = seen.t if top or pile.top else pile.shown
            pile.top, pile.corners = top, top.corners if top else pile.corners
            pile.hidden = pile.inherited = False
        return tuple(change for change in changes if change.hands or change.shifted)

    def _pile_of(self, t: float, place: Place) -> _Pile | None:
        """Return the pile that a card lies on.

        A card that lies apart starts a pile, if the game has room for it and it has not just been won.
        """
        pile = min(self._piles, key=lambda pile: apart(place.corners, pile.corners), default=None)
        if pile and apart(place.corners, pile.corners) <= _SAME_PILE:
            return pile
        no_room = self._most and (len(self._piles) == self._most or place.confidence < _LIKELY)
        if place.hidden or no_room or any(_beside(place.corners, won) for won in self._winnings):
            return None
        just_gone = place.card and t - self._gone_at.get(place.card, -math.inf) < MEMORY_SECONDS
        in_the_row = any(_beside(place.corners, other) for other in [*self.places, *self._gathered_from])
        if self._most and just_gone and not in_the_row:
            self._winnings.append(place.corners)
            return None
        self._piles.append(_Pile(next(self._keys), place.corners, inherited=self._announced is None))
        return self._piles[-1]

    def _change(self, seen: Observation, pile: _Pile, top: Place | None) -> TopChange:
        t, old, trails = seen.t, pile.top, self._shared.trails
        since = pile.shown - GRIP_SECONDS if old else max(pile.shown, t - AT_ONCE_SECONDS)
        visits = trails.visits((top or pile).corners, since)
        grips = [visit for visit in visits if visit.grip >= FIRM]
        faces = ["" if not place else place.card.colours if place.card else None for place in (old, top)]
        return TopChange(
            pile.key,
            seen.in_picture((top or pile).corners),
            faces[0],
            faces[1],
            reached=grips[0].arrived if grips else since,
            lifters=self._chances(lifting_odds(trails, old, pile.shown, t)) if old else (),
            layers=self._chances([(visit, visit.grip) for visit in grips[-1:] or visits]),
            hands=len(grips),
            shifted=faces[0] != faces[1] or shift(pile.corners, (top or pile).corners) > _RELAID,
            unseen=self._shared.unseen_at > since,
        )

    def _chances(self, odds: Odds) -> Chances:
        """Turn the odds of hands into chances of players. What is left over is an unseen hand's."""
        players, total = self._shared.trails.players, sum(weight for _, weight in odds)
        return tuple(
            (players.direction(player, [visit.arm]), chance * weight / total)
            for visit, weight in odds
            if visit
            for player, chance in players.chances(visit.arm).items()
        )


_order = lru_cache(maxsize=8)(reading_order)


def _beside(first: Corners, second: Corners) -> bool:
    return apart(first, second) < _BESIDE


def _differ(old: TopsSettled, new: TopsSettled) -> bool:
    pairs = zip(old.table.cards, new.table.cards, strict=False)
    return old.piles != new.piles or any(
        was.card != now.card or (was.corners != now.corners and shift(was.corners, now.corners) > MOVED)
        for was, now in pairs
    )


def _uppermost(places: Sequence[Place], last: Place | None) -> Place | None:
    """Return the top card of a pile.

    An untidy pile may show parts of several cards. The top one is whole, and was found last.
    """
    known = [place for place in places if last and place.key == last.key]
    newer = [place for place in places if not place.hidden and (not known or place.key >= known[0].key)]
    return max(newer or known or places, key=lambda place: (place.card is not None, place.key), default=None)
