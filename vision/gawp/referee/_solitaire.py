"""Solitaire 2 as the camera sees it. A new top card was either dealt or uncovered, and memory tells which."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from gawp.referee._events import Event
from gawp.referee._game import Shared
from gawp.referee._piles import SECOND_CARD_SECONDS, Piles
from gawp.referee._tops import Pile, TopChange, are_pair
from gawp.referee._visits import ONE_BY_ONE_SECONDS
from gawp.rules._cards import Card
from gawp.rules._solitaire import ROW

_PARTNER_SECONDS = 0.8  # for the other card of a pair to be seen gone too, when one hand lifts both


class Solitaire(Piles):
    def __init__(self, shared: Shared, keys: Iterator[int]) -> None:
        super().__init__(shared, keys, most_piles=ROW)
        self._beneath: dict[Pile, list[Card | None]] = defaultdict(list)  # under each top card, lowest first
        self._last_dealt: Pile | None = None
        self._follows: dict[Pile, Pile | None] = {}  # the pile that was dealt to before each, last time round

    def _add(self, change: TopChange) -> list[Event]:
        events: list[Event] = []
        if earlier := self._held_at(change):
            if self._uncovers(earlier) and change.new and change.new.card == earlier.old_card:
                self._held.remove(earlier)  # lifted and put back
                return []
            if any(map(self._gathered, self._held)):
                earlier.new = change.new  # piles are being pushed together, or a card was slow to be found
                return []
            events = self._pairs(change.t, hurried=True) or self._alone(change.t, earlier)
        self._held.append(change)
        return events

    def _decide(self, t: float, final: bool) -> list[Event]:
        events = self._pairs(t, hurried=final or not self._reaching)
        if self._held and not self._tops.standing:
            self._beneath.clear()
            return events + self._swept(t)
        for change in list(self._held):
            if final or t - self._held[-1].t >= self._patience(change):
                events += self._alone(t, change)
        return events

    def _uncovers(self, change: TopChange) -> bool:
        """Whether the pile looks as it would with its top card lifted."""
        beneath = self._beneath[change.pile]
        if not change.old or not change.new:
            return change.new is None
        return bool(beneath) and beneath[-1] == change.new.card

    def _gathered(self, change: TopChange) -> bool:
        return change.new is None and bool(self._beneath[change.pile])

    def _is_next(self, pile: Pile) -> bool:
        """Whether the next card dealt belongs there."""
        piles = self._tops.piles
        if len(piles) == ROW and pile is piles[0] and self._follows.get(pile) not in piles:
            return self._last_dealt is piles[-1]  # the first time round the row
        return self._last_dealt is not None and self._follows.get(pile) is self._last_dealt

    def _was_paired(self, change: TopChange) -> bool:
        held = any(are_pair(change.old_card, other.old_card) for other in self._held)
        return held or bool(self._tops.partners(change))

    def _patience(self, change: TopChange) -> float:
        if any(map(self._gathered, self._held)):
            return ONE_BY_ONE_SECONDS
        paired = self._was_paired(change)
        if self._uncovers(change):
            dealt = change.new and self._is_next(change.pile) and not paired
            return _PARTNER_SECONDS if dealt or self._twin(change) else SECOND_CARD_SECONDS
        return _PARTNER_SECONDS if paired else 0.0

    def _pairs(self, t: float, hurried: bool) -> list[Event]:
        """Two changes that are one take. An odd one waits until it cannot be the start of a gathering."""
        calm = hurried and len(self._held) == 2 and bool(self._tops.standing)
        for lifts in combinations([change for change in self._held if change.old], 2):
            gathered = any(map(self._gathered, lifts))
            if are_pair(lifts[0].old_card, lifts[1].old_card):
                one_visit = len({grip.hand.key for lift in lifts for grip in lift.grips[:1]}) == 1
                likely = [self._uncovers(lift) or lift.pile.inherited for lift in lifts]
                taken = all(map(self._uncovers, lifts)) or (any(likely) and one_visit)
                if taken and (calm or not gathered):
                    return self._lifted(t, list(lifts), plain=True)
            elif calm and not gathered and all(map(self._uncovers, lifts)) and not self._half_seen(lifts):
                # A top card that looks the same as before may only have been nudged.
                plain = all(len(lift.grips) == 1 and not lift.same_face for lift in lifts)
                return self._lifted(t, list(lifts), plain)
        return []

    def _half_seen(self, lifts: Sequence[TopChange]) -> bool:
        """Whether a card that pairs with one of these is still out of sight, and may have gone with it."""
        return any(pile.hidden for lift in lifts for pile in self._tops.partners(lift))

    def _twin(self, change: TopChange) -> TopChange | None:
        """The other card of the pair, if it lay on its own double and so left no change behind."""
        for pile in self._tops.partners(change):
            if self._beneath[pile][-1:] == [pile.card] and not pile.hidden:
                return TopChange(change.t, pile, pile.top, pile.top, change.since)
        return None

    def _alone(self, t: float, change: TopChange) -> list[Event]:
        """Settle a change that no other goes with."""
        due = self._is_next(change.pile)
        if self._uncovers(change) and not change.same_face and not (due and change.new):
            twin = self._twin(change)
            return self._lifted(t, [change, twin] if twin else [change], plain=False)
        self._held.remove(change)
        if change.slight and not due:
            return []
        if change.old:
            self._beneath[change.pile].append(change.old_card)
        self._follows[change.pile], self._last_dealt = self._last_dealt, change.pile
        return self._laid(t, change)

    def _lifted(self, t: float, lifts: list[TopChange], plain: bool) -> list[Event]:
        for lift in lifts:
            beneath = self._beneath[lift.pile]
            self._beneath[lift.pile] = beneath[:-1] if lift.new else []
        return [self._take(t, lifts, plain)]
