"""Solitaire 2 as the camera sees it. A new top card was either dealt or uncovered, and memory tells which."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from gawp.referee._events import Event
from gawp.referee._hands import Hands
from gawp.referee._pile_judge import PileJudge
from gawp.referee._pile_places import Change, Pile, are_pair
from gawp.rules._cards import Card
from gawp.rules._solitaire import ROW

_PARTNER_SECONDS = 0.8  # for the other card of a pair to be seen gone too, when one hand lifts both
_SECOND_CARD_SECONDS = 2.5  # the same when the hand comes back for it
_GATHERING_SECONDS = 5.0  # from one pile being picked up to the next


class Lifts(PileJudge):
    def __init__(self, hands: Hands, keys: Iterator[int]) -> None:
        super().__init__(hands, keys, most_piles=ROW)
        self._beneath: dict[Pile, list[Card | None]] = defaultdict(list)  # under each top card, lowest first
        self._last_dealt: Pile | None = None
        self._follows: dict[Pile, Pile | None] = {}  # the pile that was dealt to before each, last time round

    def add(self, change: Change) -> list[Event]:
        events: list[Event] = []
        if earlier := self._held_at(change):
            if self._uncovers(earlier) and change.new and change.new.card == earlier.old_card:
                self.held.remove(earlier)  # lifted and put back
                return []
            if any(map(self._gathered, self.held)):
                earlier.new = change.new  # piles are being pushed together, or a card was slow to be found
                return []
            events = self._pairs(change.t, hurried=True) or self._alone(change.t, earlier)
        self.held.append(change)
        return events

    def decide(self, t: float, reaching: bool, final: bool) -> list[Event]:
        events = self._pairs(t, hurried=final or not reaching)
        if self.held and not self.places.standing:
            self._beneath.clear()
            return events + self._swept(t)
        for change in list(self.held):
            if final or t - self.held[-1].t >= self._patience(change):
                events += self._alone(t, change)
        return events

    def _uncovers(self, change: Change) -> bool:
        """Whether the pile looks as it would with its top card lifted."""
        beneath = self._beneath[change.pile]
        if not change.old or not change.new:
            return change.new is None
        return bool(beneath) and beneath[-1] == change.new.card

    def _gathered(self, change: Change) -> bool:
        return change.new is None and bool(self._beneath[change.pile])

    def _is_next(self, pile: Pile) -> bool:
        """Whether the next card dealt belongs there."""
        piles = self.places.piles
        if len(piles) == ROW and pile is piles[0] and self._follows.get(pile) not in piles:
            return self._last_dealt is piles[-1]  # the first time round the row
        return self._last_dealt is not None and self._follows.get(pile) is self._last_dealt

    def _was_paired(self, change: Change) -> bool:
        held = any(are_pair(change.old_card, other.old_card) for other in self.held)
        return held or bool(self.places.partners(change.pile, change.old_card))

    def _patience(self, change: Change) -> float:
        if any(map(self._gathered, self.held)):
            return _GATHERING_SECONDS
        paired = self._was_paired(change)
        if self._uncovers(change):
            dealt = change.new and self._is_next(change.pile) and not paired
            return _PARTNER_SECONDS if dealt or self._twin(change) else _SECOND_CARD_SECONDS
        return _PARTNER_SECONDS if paired else 0.0

    def _pairs(self, t: float, hurried: bool) -> list[Event]:
        """Two changes that are one take. An odd one waits until it cannot be the start of a gathering."""
        calm = hurried and len(self.held) == 2 and bool(self.places.standing)
        for lifts in combinations([change for change in self.held if change.old], 2):
            gathered = any(map(self._gathered, lifts))
            if are_pair(lifts[0].old_card, lifts[1].old_card):
                one_visit = len({touch.arm.id for lift in lifts for touch in lift.touches[:1]}) == 1
                likely = [self._uncovers(lift) or lift.pile.inherited for lift in lifts]
                taken = all(map(self._uncovers, lifts)) or (any(likely) and one_visit)
                if taken and (calm or not gathered):
                    return self._lifted(t, list(lifts), plain=True)
            elif calm and not gathered and all(map(self._uncovers, lifts)) and not self._half_seen(lifts):
                # A top card that looks the same as before may only have been nudged.
                plain = all(len(lift.touches) == 1 and not lift.same_face for lift in lifts)
                return self._lifted(t, list(lifts), plain)
        return []

    def _half_seen(self, lifts: Sequence[Change]) -> bool:
        """Whether a card that pairs with one of these is still out of sight, and may have gone with it."""
        return any(pile.hidden for lift in lifts for pile in self.places.partners(lift.pile, lift.old_card))

    def _twin(self, change: Change) -> Change | None:
        """The other card of the pair, if it lay on its own double and so left no change behind."""
        for pile in self.places.partners(change.pile, change.old_card):
            if self._beneath[pile][-1:] == [pile.card] and not pile.hidden:
                return Change(change.t, pile, pile.top, pile.top)
        return None

    def _alone(self, t: float, change: Change) -> list[Event]:
        """Settle a change that no other goes with."""
        due = self._is_next(change.pile)
        if self._uncovers(change) and not change.same_face and not (due and change.new):
            twin = self._twin(change)
            return self._lifted(t, [change, twin] if twin else [change], plain=False)
        self.held.remove(change)
        if change.slight and not due:
            return []
        if change.old:
            self._beneath[change.pile].append(change.old_card)
        self._follows[change.pile], self._last_dealt = self._last_dealt, change.pile
        return self._laid(t, change)

    def _lifted(self, t: float, lifts: list[Change], plain: bool) -> list[Event]:
        for lift in lifts:
            beneath = self._beneath[lift.pile]
            self._beneath[lift.pile] = beneath[:-1] if lift.new else []
        return [self._take(t, lifts, plain)]
