"""What the judges of the two pile games share: how changes are put into words."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import chain

from gawp.reading._layout import reading_order
from gawp.reading._table import SeenCard, Table
from gawp.referee._events import Event, Notice
from gawp.referee._hands import Hands, Touch
from gawp.referee._pile_events import CardLaid, PileTake
from gawp.referee._pile_places import Change, PilePlaces
from gawp.rules._verdicts import judge


class PileJudge(ABC):
    """Holds each change until it is plain whether it was a card laid, part of a take, or only tidying."""

    def __init__(self, hands: Hands, keys: Iterator[int], most_piles: int | None = None) -> None:
        self.places = PilePlaces(hands, keys, most_piles)
        self.held: list[Change] = []
        self._waiting: list[Change] = []  # new tops, whose meaning hangs on another pile
        self._hands = hands

    @abstractmethod
    def add(self, change: Change) -> list[Event]: ...

    @abstractmethod
    def decide(self, t: float, reaching: bool, final: bool) -> list[Event]:
        """`reaching`: a hand is at the piles. `final`: no more frames will come."""

    def tops(self) -> tuple[Table, tuple[int, ...]]:
        """The top cards in reading order, and their piles. A change that is being held does not show yet."""
        before = {change.pile: change.old for change in (*reversed(self._waiting), *self.held)}
        tops = [(pile.key, top) for pile in self.places.piles if (top := before.get(pile, pile.top))]
        tops = [tops[index] for index in reading_order([top.corners for _, top in tops])]
        cards = (
            SeenCard(number, top.card, top.corners, top.confidence) for number, (_, top) in enumerate(tops, 1)
        )
        return Table(*self.places.picture, tuple(cards)), tuple(key for key, _ in tops)

    def _held_at(self, change: Change) -> Change | None:
        return next((held for held in self.held if held.pile is change.pile), None)

    def _laid(self, t: float, change: Change) -> list[Event]:
        if not change.new:
            return []
        direction = self._hands.direction(change.touch.arm) if change.touch else None
        return [CardLaid(t, self.tops()[0], change.pile.key, change.new.card, change.new.corners, direction)]

    def _taker(self, lifts: Sequence[Change]) -> Touch | None:
        """The first touch of the one player who was seen at these piles, or who alone was at them all."""
        touched = [lift.touches for lift in lifts if lift.touches]
        common = [
            touch
            for touch in chain(*touched)
            if all(any(self._same_player(touch, other) for other in touches) for touches in touched)
        ]
        alone = common and all(self._same_player(common[0], touch) for touch in common)
        return min(common, key=lambda touch: touch.t) if alone else None

    def _same_player(self, one: Touch | None, other: Touch | None) -> bool:
        """An arm that was not seen may be anybody's."""
        return one is None or other is None or self._hands.same_player(one.arm, other.arm)

    def _take(self, t: float, lifts: Sequence[Change], plain: bool) -> PileTake:
        """`plain`: no card can have come or gone unseen. Without that, only a pair is believed."""
        self.held = [change for change in self.held if change not in lifts]
        taker = self._taker(lifts)
        arm = taker.arm if taker else None
        cards = [change.old_card for change in lifts if change.old_card]
        verdict = judge(cards) if len(cards) == len(lifts) == 2 else None
        sure = not any(change.unseen for change in lifts) and (plain or bool(verdict and verdict.valid))
        return PileTake(
            t,
            tuple(change.old_card for change in lifts),
            verdict.valid if verdict and sure else None,
            verdict.why if verdict and sure else "",
            seat=arm.edge if arm else None,
            direction=self._hands.direction(arm) if arm else None,
            reached=taker.t if taker else None,
            places=tuple(change.old.corners for change in lifts if change.old),
            piles=tuple(change.pile.key for change in lifts),
            sure=sure,
        )

    def _swept(self, t: float) -> list[Event]:
        self.held, self.places.piles = [], []
        return [Notice(t, "swept", "The piles have been gathered.")]
