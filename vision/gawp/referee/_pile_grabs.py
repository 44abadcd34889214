"""Sudden Death as the camera sees it: cards are laid one by one, and piles leave whole."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from gawp._points import angle_between
from gawp.referee._events import Event
from gawp.referee._hands import Hands, Touch
from gawp.referee._pile_judge import PileJudge
from gawp.referee._pile_places import Change, Pile, are_pair
from gawp.rules._cards import Card

_SECOND_PILE_SECONDS = 2.5  # for a player to come back for the other pile of a pair
_LINGERING_SECONDS = 1.0  # a hand that stays at the piles holds up a verdict no longer than this
_STACKING_SECONDS = 5.0  # after a take, for the winner to make one pile of it all
_ONE_SEAT_DEGREES = 10.0  # two places whose cards came from so nearly one direction are one player's
_CLEARED_SECONDS = 4.0  # with no pile at all; longer than any winner holds theirs in the air


@dataclass(slots=True)
class _Winnings:
    """A take whose cards may yet turn up on the winner's pile."""

    t: float
    taker: Touch | None
    cards: set[Card | None]
    stacked: float | None = None  # when they did


class Grabs(PileJudge):
    """`held` has the piles that have gone, until the take that they belong to is complete."""

    def __init__(self, hands: Hands, keys: Iterator[int]) -> None:
        super().__init__(hands, keys)
        self._owners: dict[Pile, Touch] = {}  # who last laid a card on each pile
        self._won: _Winnings | None = None
        self._standing_at: float | None = None

    def add(self, change: Change) -> list[Event]:
        if change.new is None:
            if not self._is_own_pile_raised(change):
                self.held.append(change)
            return []
        if self._is_return(change):
            return []
        self._waiting.append(change)
        return self._catch_up(change.t)

    def _catch_up(self, t: float, final: bool = False) -> list[Event]:
        """New tops wait while the rest of a take may be hidden: they may be its cards, being stacked."""
        events: list[Event] = []
        while self._waiting:
            partners = [pile for lift in self.held for pile in self.places.partners(lift.pile, lift.old_card)]
            unsure = len(self.held) == 1 and any(pile.hidden for pile in partners or self.places.piles)
            if unsure and not final and t - self._waiting[0].t < _LINGERING_SECONDS:
                break
            events += self._new_top(replace(self._waiting.pop(0), t=t))
        return events

    def _new_top(self, change: Change) -> list[Event]:
        events: list[Event] = []
        if self.held and self._stacks(change, self._winnings(change.t)):
            events = self._announce(change.t, onto=change.pile)
        elif self._follows_take(change):
            events = self._announce(change.t)
        if self._won and self._stacks(change, self._won):
            self._won.stacked = change.t
            return events
        if lift := self._hidden_lift(change):
            self.held.append(lift)
            events += self._announce(change.t)
        if not change.slight:
            self._won = None  # play has gone on
            if change.touch:
                self._owners[change.pile] = change.touch
        # An arm of the table's colour can seem to shift a card just by passing over it.
        return events if change.same_face and not change.touch else events + self._laid(change.t, change)

    def decide(self, t: float, reaching: bool, final: bool) -> list[Event]:
        return self._catch_up(t, final) + self._close(t, reaching, final)

    def _close(self, t: float, reaching: bool, final: bool) -> list[Event]:
        if self.places.standing:
            self._standing_at = t
        elif self._standing_at is not None and t - self._standing_at >= _CLEARED_SECONDS:
            self._standing_at, self._owners = None, {}
            return self._swept(t)
        if self._won and t - self._won.t > _STACKING_SECONDS:
            self._won = None
        if not self.held:
            return []
        waited, taker = t - self.held[-1].t, self._taker(self.held)
        whole = taker and (len(self.held) > 1 or self._pairs_with_own_pile(self.held[0], taker))
        calm = not reaching and not self.places.unsettled
        ready = (calm or waited >= _LINGERING_SECONDS) if whole else waited >= _SECOND_PILE_SECONDS
        return self._announce(t) if ready or final else []

    def _owns(self, touch: Touch | None, pile: Pile) -> bool:
        """Whether that arm comes from the pile's owner, and from no other pile's more nearly."""
        if not touch or pile not in self._owners or not self._same_player(self._owners[pile], touch):
            return False
        direction = self._hands.direction
        angles = {
            other: angle_between(direction(touch.arm), direction(owner.arm))
            for other, owner in self._owners.items()
        }
        return angles[pile] <= min(angles.values()) + _ONE_SEAT_DEGREES

    def _pairs_with_own_pile(self, lift: Change, taker: Touch) -> bool:
        return any(self._owns(taker, pile) for pile in self.places.partners(lift.pile, lift.old_card))

    def _is_own_pile_raised(self, lift: Change) -> bool:
        """The winner picks up their own pile, to put the others under it."""
        won = self._won
        if not won or won.stacked or not self._owns(won.taker, lift.pile):
            return False
        won.cards.add(lift.old_card)
        return self._same_player(lift.touch, won.taker)

    def _is_return(self, change: Change) -> bool:
        """One pile, lifted and laid down again with the same card on top."""
        lift = self._held_at(change)
        if not lift or not change.new or change.new.card != lift.old_card:
            return False
        self.held.remove(lift)
        return True

    def _follows_take(self, change: Change) -> bool:
        """Play has gone on after the piles went, so the take is whole."""
        if not self.held or change.slight or (change.old and change.happened < self.held[0].happened):
            return False
        paired = bool(self.places.partners(self.held[0].pile, self.held[0].old_card))
        own = change.touch is not None and self._same_player(change.touch, self._taker(self.held))
        return len(self.held) > 1 or own or not paired or self._held_at(change) is not None

    def _stacks(self, change: Change, won: _Winnings) -> bool:
        """Whether this is the winner making one pile: it shows a card that was won, or the one it had."""
        if not change.new:
            return False
        if won.taker:
            theirs = [touch for touch in change.touches if self._same_player(touch, won.taker)]
            if change.pile in self._owners and not self._owns(won.taker, change.pile):
                return False
            if not theirs and (change.touches or change.pile not in self._owners):
                return False
            at_once = any(touch.arm.id == won.taker.arm.id and touch.t > won.taker.t for touch in theirs)
            if self.held and at_once:
                return True  # whatever shows: nobody turns a card with a pile in their hand
        if not change.same_face and change.new.card not in won.cards:
            return False
        # Once the pile is made, only the hand that was making it can still be at work.
        stacked = won.stacked
        return stacked is None or any(touch.t <= stacked for touch in change.touches)

    def _hidden_lift(self, change: Change) -> Change | None:
        """A rival was at this pile before its owner, who started a new one before the place was seen bare."""
        rivals = [touch for touch in change.touches if not self._same_player(touch, change.touch)]
        second = len(self.held) == 1 and are_pair(change.old_card, self.held[0].old_card)
        if not rivals or not second or not self._same_player(rivals[-1], self.held[0].touch):
            return None
        return Change(change.t, change.pile, change.old, None, rivals[-1:])

    def _winnings(self, t: float) -> _Winnings:
        return _Winnings(t, self._taker(self.held), {lift.old_card for lift in self.held})

    def _announce(self, t: float, onto: Pile | None = None) -> list[Event]:
        lifts, self._won = self.held, self._winnings(t)
        plain = all(len(lift.touches) == 1 for lift in lifts) and not self.places.unsettled
        paired = len(lifts) == 1 and bool(self.places.partners(lifts[0].pile, lifts[0].old_card))
        take = self._take(t, lifts, paired or (plain and not onto))  # who keeps the cards has seen a pair
        return [replace(take, onto=(onto.key, onto.place)) if onto else take]
