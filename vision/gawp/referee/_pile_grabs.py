"""Sudden Death as the camera sees it: cards are laid one by one, and piles leave whole."""

from dataclasses import dataclass, field

from gawp.referee._events import Event
from gawp.referee._hands import Hands, Touch
from gawp.referee._pile_judge import PileJudge
from gawp.referee._pile_places import Change, Pile, are_pair
from gawp.rules._cards import Card

_SECOND_PILE_SECONDS = 2.5  # for a player to come back for the other pile of a pair
_LINGERING_SECONDS = 1.0  # a hand that stays at the piles holds up a verdict no longer than this
_STACKING_SECONDS = 5.0  # after a take, for the winner to make one pile of it all
_CLEARED_SECONDS = 4.0  # with no pile at all; longer than any winner holds theirs in the air


@dataclass(slots=True)
class _Winnings:
    """A take whose cards may yet turn up on the winner's pile."""

    t: float
    taker: Touch | None
    cards: set[Card | None]
    stacked: set[Pile] = field(default_factory=set)


class Grabs(PileJudge):
    """`held` has the piles that have gone, until the take that they belong to is complete."""

    def __init__(self, hands: Hands) -> None:
        super().__init__(hands)
        self._owners: dict[Pile, Touch] = {}  # who last laid a card on each pile
        self._won: _Winnings | None = None
        self._standing_at: float | None = None

    def add(self, change: Change) -> list[Event]:
        if change.new is None:
            if not self._is_stacking(change):
                self.held.append(change)
            return []
        if self._is_return(change):
            return []
        events = self._announce(change.t) if self._closes_take(change) else []
        if self._is_stacking(change):
            return events
        if lift := self._hidden_lift(change):
            self.held.append(lift)
            events += self._announce(change.t)
        if change.touch and not change.same_face:
            self._owners[change.pile] = change.touch
        return events + self._laid(change.t, change)

    def decide(self, t: float, reaching: bool, final: bool) -> list[Event]:
        if self.places.standing:
            self._standing_at = t
        elif self._standing_at is not None and t - self._standing_at >= _CLEARED_SECONDS:
            self._standing_at, self._owners = None, {}
            return self._swept(t)
        if not self.held:
            return []
        waited = t - self.held[-1].t
        calm = not reaching and not self.places.unsettled
        whole = len(self.held) > 1 or self._pairs_with_own_pile(self.held[0])
        ready = (calm or waited >= _LINGERING_SECONDS) if whole else waited >= _SECOND_PILE_SECONDS
        return self._announce(t) if ready or final else []

    def _same_player(self, one: Touch | None, other: Touch | None) -> bool:
        return one is None or other is None or self._hands.same_player(one.arm, other.arm)

    def _pairs_with_own_pile(self, lift: Change) -> bool:
        partners = self.places.partners(lift.pile, lift.old_card)
        return any(
            pile in self._owners and self._same_player(self._owners[pile], lift.touch) for pile in partners
        )

    def _is_return(self, change: Change) -> bool:
        """One pile, straightened or moved: lifted, and laid down again with the same card on top."""
        if len(self.held) != 1 or change.old or not change.new or change.new.card != self.held[0].old_card:
            return False
        if self.held[0].pile in self._owners:
            self._owners[change.pile] = self._owners[self.held[0].pile]
        self.held = []
        return True

    def _closes_take(self, change: Change) -> bool:
        """The taker has moved on to their own pile, or play has gone on where a pile was."""
        if not self.held or change.happened < self.held[0].happened:
            return False
        return bool(self._held_at(change)) or self._same_player(change.touch, self.held[0].touch)

    def _is_stacking(self, change: Change) -> bool:
        won = self._won
        if not won or change.t - won.t > _STACKING_SECONDS or not self._same_player(change.touch, won.taker):
            return False
        if change.new is None:
            own = (
                self._same_player(self._owners.get(change.pile), won.taker) and change.pile not in won.stacked
            )
            won.cards |= {change.old_card} if own else set()
            return own
        one_visit = bool(change.touch and won.taker and change.touch.arm.id == won.taker.arm.id)
        if (change.new.card in won.cards or change.same_face) and (one_visit or not won.stacked):
            won.stacked.add(change.pile)
            if won.taker:
                self._owners.setdefault(change.pile, won.taker)
            return True
        self._won = None  # the winner has turned a new card
        return False

    def _hidden_lift(self, change: Change) -> Change | None:
        """A rival was at this pile before its owner, who started a new one before the place was seen bare."""
        rivals = [touch for touch in change.touches if not self._same_player(touch, change.touch)]
        paired = self.places.partners(change.pile, change.old_card) or any(
            are_pair(change.old_card, lift.old_card) for lift in self.held
        )
        if not rivals or not paired:
            return None
        return Change(change.t, change.pile, change.old, None, rivals[-1:], unseen=not self.held)

    def _announce(self, t: float) -> list[Event]:
        lifts = [lift for lift in self.held if self._same_player(lift.touch, self.held[0].touch)]
        if len(self.held) == 2 and are_pair(self.held[0].old_card, self.held[1].old_card):
            lifts = self.held
        plain = all(len(lift.touches) == 1 for lift in lifts) and not self.places.unsettled
        paired = len(lifts) == 1 and bool(self.places.partners(lifts[0].pile, lifts[0].old_card))
        take = self._take(t, lifts, plain or paired)
        self._won = _Winnings(t, lifts[0].touch, set(take.cards))
        return [take]
