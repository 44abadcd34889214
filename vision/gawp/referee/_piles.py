"""What the two games that are played on piles share: changes of top cards become cards laid, and takes."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain

from gawp.reading._layout import reading_order
from gawp.reading._table import Corners, SeenCard, Table, TableWarning
from gawp.referee._assignment import SPLIT, SURE, Assignment, assign, lifting_odds
from gawp.referee._calls import MOVED
from gawp.referee._events import Doubt, Event, Notice, seat_at
from gawp.referee._game import Game, Shared
from gawp.referee._pile_events import CardLaid, PileTake, TopsSettled
from gawp.referee._play_area import WITHIN_REACH
from gawp.referee._tops import TopChange, Tops
from gawp.referee._view import CardView
from gawp.referee._visits import Visit, seat_of
from gawp.referee._warnings import restate
from gawp.rules._verdicts import judge
from gawp.tracking._observation import Observation
from gawp.tracking._shapes import reach, shift

SECOND_CARD_SECONDS = 2.5  # for a hand to come back for the other half of a pair


class Piles(Game):
    """Holds each change until it is plain whether it was a card laid, part of a take, or only tidying."""

    def __init__(self, shared: Shared, keys: Iterator[int], most_piles: int | None = None) -> None:
        self._shared, self._tops = shared, Tops(shared, keys, most_piles)
        self._held: list[TopChange] = []
        self._waiting: list[TopChange] = []  # new tops, whose meaning hangs on another pile
        self._reaching = False  # a hand is at the piles
        self._announced: TopsSettled | None = None
        self._seen = Observation(0.0, (0, 0))

    @abstractmethod
    def _add(self, change: TopChange) -> list[Event]: ...

    @abstractmethod
    def _decide(self, t: float, final: bool) -> list[Event]: ...

    @property
    def busy(self) -> bool:
        return self._reaching or bool(self._held) or self._tops.any_hidden

    @property
    def places(self) -> list[Corners]:
        return [pile.corners for pile in self._tops.piles]

    @property
    def departed(self) -> list[Corners]:
        return [change.pile.corners for change in self._held]

    @property
    def margin(self) -> float | None:
        return self._assign(self._held).margin if self._held else None

    def cards(self, seen: Observation) -> list[CardView]:
        ids = {key: number for number, key in enumerate(self._announced.piles, 1)} if self._announced else {}
        return [
            self._shared.show(seen, replace(top, hidden=pile.hidden), top.key, ids.get(pile.key))
            for pile in self._tops.piles
            if (top := pile.top)
        ]

    def warnings(self, seen: Observation, ordered: tuple[CardView, ...]) -> tuple[TableWarning, ...]:
        return restate(seen.survey, ordered, complete=False)

    def update(self, seen: Observation, final: bool) -> list[Event]:
        self._seen = seen
        hands = [hand.position for hand in seen.hands]
        self._reaching = any(
            not at or reach(at, place) < WITHIN_REACH for at in hands for place in self.places
        )
        events = list(chain(*map(self._add, self._tops.update(seen))))
        events += [] if seen.blind else self._decide(seen.t, final)
        tops = TopsSettled(seen.t, *self._table())
        if events or not self._announced or _differ(self._announced, tops):
            self._announced = tops
            events.append(tops)
        return events

    def _table(self) -> tuple[Table, tuple[int, ...]]:
        """The top cards in reading order, and their piles. A change that is being held does not show yet."""
        before = {change.pile: change.old for change in (*reversed(self._waiting), *self._held)}
        tops = [(pile.key, top) for pile in self._tops.piles if (top := before.get(pile, pile.top))]
        tops = [tops[index] for index in _order(tuple(top.corners for _, top in tops))]
        cards = (
            SeenCard(number, top.card, self._seen.in_picture(top.corners), top.confidence)
            for number, (_, top) in enumerate(tops, 1)
        )
        return Table(*self._seen.size, tuple(cards)), tuple(key for key, _ in tops)

    def _held_at(self, change: TopChange) -> TopChange | None:
        return next((held for held in self._held if held.pile is change.pile), None)

    def _laid(self, t: float, change: TopChange) -> list[Event]:
        if not change.new:
            return []
        place, direction = (
            self._seen.in_picture(change.new.corners),
            change.grip.hand.direction if change.grip else None,
        )
        return [CardLaid(t, self._table()[0], change.pile.key, change.new.card, place, direction)]

    def _assign(self, lifts: Sequence[TopChange]) -> Assignment:
        trails = self._shared.trails
        odds = [lifting_odds(trails, lift.old, lift.since, lift.t) for lift in lifts if lift.old]
        return assign(odds or [[(None, 1.0)]], lambda sharing: SPLIT ** (len(sharing) - 1))

    def _taker(self, lifts: Sequence[TopChange]) -> Visit | None:
        """The first grip of the one player who plainly lifted these."""
        assignment = self._assign(lifts)
        share, *others = assignment.shares
        if others or assignment.margin < SURE or len(share.players) != 1:
            return None
        return min(filter(None, share.visits), key=lambda visit: visit.arrived, default=None)

    def _take(self, t: float, lifts: Sequence[TopChange], plain: bool) -> PileTake:
        """`plain`: no card can have come or gone unseen. Without that, only a pair is believed."""
        self._held = [change for change in self._held if change not in lifts]
        taker, shares = self._taker(lifts), self._assign(lifts).shares
        seats = tuple(seat_of(hands) for share in shares for hands in share.players)
        cards = [change.old_card for change in lifts if change.old_card]
        verdict = judge(cards) if len(cards) == len(lifts) == 2 else None
        seen = all(lift.since >= self._shared.unseen_at for lift in lifts)
        sure = seen and (plain or bool(verdict and verdict.valid))
        doubt: Doubt | None = None if sure else "unseen"
        return PileTake(
            t,
            tuple(change.old_card for change in lifts),
            verdict.valid if verdict and sure else None,
            verdict.why if verdict and sure else "",
            seat=seat_at(seats[0]) if taker else None,
            direction=seats[0] if taker else None,
            reached=taker.arrived if taker else None,
            places=tuple(change.old.corners for change in lifts if change.old),
            doubt=doubt,
            claimants=() if taker else seats,
            piles=tuple(change.pile.key for change in lifts),
            sure=sure,
        )

    def _swept(self, t: float) -> list[Event]:
        self._held, self._tops.piles = [], []
        return [Notice(t, "swept", "The piles have been gathered.")]


_order = lru_cache(maxsize=8)(reading_order)


def _differ(old: TopsSettled, new: TopsSettled) -> bool:
    pairs = zip(old.table.cards, new.table.cards, strict=False)
    return old.piles != new.piles or any(
        was.card != now.card or (was.corners != now.corners and shift(was.corners, now.corners) > MOVED)
        for was, now in pairs
    )
