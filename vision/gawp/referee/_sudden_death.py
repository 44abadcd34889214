"""Sudden Death as the camera sees it: cards are laid one by one, and piles leave whole for the winner's."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from gawp._points import angle_between
from gawp.referee._events import Event
from gawp.referee._game import Shared
from gawp.referee._piles import SECOND_CARD_SECONDS, Piles
from gawp.referee._tops import Pile, TopChange, are_pair
from gawp.referee._visits import AT_ONCE_SECONDS, GRIP_SECONDS, ONE_BY_ONE_SECONDS, Visit, same_player
from gawp.rules._cards import Card

_ONE_SEAT_DEGREES = 10.0  # two places whose cards came from so nearly one direction are one player's


@dataclass(slots=True)
class _Winnings:
    """A take whose cards may yet turn up on the winner's pile."""

    t: float
    taker: Visit | None
    cards: set[Card | None]
    home: Pile | None  # the winner's, if that is known
    stacked: float | None = None  # when they did


class SuddenDeath(Piles):
    """What is held are the piles that have gone, until the take that they belong to is complete."""

    def __init__(self, shared: Shared, keys: Iterator[int]) -> None:
        super().__init__(shared, keys)
        self._owners: dict[Pile, Visit] = {}  # who last laid a card on each pile
        self._won: _Winnings | None = None
        self._standing_at: float | None = None

    def _add(self, change: TopChange) -> list[Event]:
        lift, won = self._held_at(change), self._won
        if not change.new:
            if (
                won
                and not won.stacked
                and self._is_home(won, change.pile)
                and same_player(change.grip, won.taker)
            ):
                won.cards.add(
                    change.old_card
                )  # the winner picks up their own pile, to put the others under it
            else:
                self._held.append(change)
        elif lift and change.new.card == lift.old_card:
            self._held.remove(lift)  # lifted and laid down again
        else:
            self._waiting.append(change)
        return self._catch_up(change.t)

    def _decide(self, t: float, final: bool) -> list[Event]:
        events = self._catch_up(t, final)
        if self._tops.standing:
            self._standing_at = t
        elif self._standing_at is not None and t - self._standing_at >= ONE_BY_ONE_SECONDS - 1:
            self._standing_at, self._owners = None, {}  # no winner holds their pile in the air so long
            return events + self._swept(t)
        if self._won and t - self._won.t > ONE_BY_ONE_SECONDS:
            self._won = None
        if not self._held:
            return events
        won = self._winnings(t)
        done = (
            (len(self._held) > 1 or won.home in self._tops.partners(self._held[0]))
            and won.home
            and not self._reaching
            and not self._tops.any_hidden
        )
        ready = final or done or t - self._held[-1].t >= SECOND_CARD_SECONDS
        return events + self._announce(won) if ready else events

    def _catch_up(self, t: float, final: bool = False) -> list[Event]:
        """New tops wait while the rest of a take may be hidden: they may be its cards, being stacked."""
        events: list[Event] = []
        while self._waiting:
            others = len(self._held) == 1 and (self._tops.partners(self._held[0]) or self._tops.piles)
            if (
                others
                and any(p.hidden for p in others)
                and not final
                and t - self._waiting[0].t < AT_ONCE_SECONDS
            ):
                break
            events += self._new_top(replace(self._waiting.pop(0), t=t))
        return events

    def _new_top(self, change: TopChange) -> list[Event]:
        events: list[Event] = []
        if self._held and self._stacks(change, won := self._winnings(change.t)):
            events = self._announce(replace(won, home=change.pile))
        elif self._follows_take(change):
            events = self._announce(self._winnings(change.t))
        if self._won and self._stacks(change, self._won):
            self._won.stacked = change.t
            self._won.cards.add(change.old_card)
            return events
        if lift := self._hidden_lift(change):
            self._held.append(lift)
            events += self._announce(self._winnings(change.t))
        if not change.slight:
            self._won = None  # play has gone on
            if change.grip:
                self._owners[change.pile] = change.grip
        # Only its owner lays a card on its own double. Anybody else has nudged it.
        owned = change.grip and (change.pile not in self._owners or self._owns(change.grip, change.pile))
        return events + self._laid(change.t, change) if owned or not change.same_face else events

    def _owns(self, visit: Visit | None, pile: Pile) -> bool:
        """Whether that hand is like the one that lays cards on the pile, and like no other's more nearly."""
        if not visit:
            return False
        angles = {
            other: angle_between(visit.hand.direction, owner.hand.direction)
            for other, owner in self._owners.items()
            if same_player(owner, visit)
        }
        return pile in angles and angles[pile] <= min(angles.values()) + _ONE_SEAT_DEGREES

    def _is_home(self, won: _Winnings, pile: Pile) -> bool:
        return pile is won.home if won.home else self._owns(won.taker, pile)

    def _winnings(self, t: float) -> _Winnings:
        """Home is the standing pile that the taker's hand went on to, and stayed at longest."""
        taker, lifted = self._taker(self._held), max(lift.happened for lift in self._held)
        stays = [
            (grip.left - grip.arrived, pile)
            for pile in self._tops.standing
            for grip in self._shared.trails.grips(pile.corners, min(lifted, self._held[-1].t))
            if taker and same_player(grip, taker) and grip.left > self._held[-1].t
        ]
        seconds, home = max(stays, key=lambda stay: stay[0], default=(0.0, None))
        return _Winnings(
            t, taker, {lift.old_card for lift in self._held}, home if seconds > 2 * GRIP_SECONDS else None
        )

    def _follows_take(self, change: TopChange) -> bool:
        """Play has gone on after the piles went, so the take is whole."""
        if not self._held or change.slight or (change.old and change.happened < self._held[0].happened):
            return False
        own = change.grip is not None and same_player(change.grip, self._taker(self._held))
        return len(self._held) > 1 or own or not self._held[0].paired or bool(self._held_at(change))

    def _stacks(self, change: TopChange, won: _Winnings) -> bool:
        """Whether this is the winner making one pile: it shows a card that was won, or the one it had."""
        if not change.new:
            return False
        if self._held and change.same_face and self._owns(change.grip, change.pile):
            return True  # whoever the arm seemed to belong to
        if taker := won.taker:
            theirs = [grip for grip in change.grips if same_player(grip, taker)]
            owner = self._owners.get(change.pile)
            at_home = same_player(owner, taker) and (theirs or (owner and not change.grips))
            if not at_home and change.pile is not won.home:
                return False
            if self._held and any(g.hand.key == taker.hand.key and g.arrived > taker.arrived for g in theirs):
                return True  # whatever shows: nobody turns a card with a pile in their hand
        if not change.same_face and change.new.card not in won.cards:
            return False
        # Once the pile is made, only the hand that was making it can still be at work.
        return won.stacked is None or any(grip.arrived <= won.stacked + GRIP_SECONDS for grip in change.grips)

    def _hidden_lift(self, change: TopChange) -> TopChange | None:
        """A rival was at this pile before its owner, who started a new one before the place was seen bare."""
        rivals = [grip for grip in change.grips if not same_player(grip, change.grip)]
        second = len(self._held) == 1 and are_pair(change.old_card, self._held[0].old_card)
        if not rivals or not second or not same_player(rivals[-1], self._held[0].grip):
            return None
        return replace(change, new=None, grips=rivals[-1:])

    def _announce(self, won: _Winnings) -> list[Event]:
        """Where the cards went says who won better than an elbow does, and who keeps them has seen a pair."""
        lifts, self._won = self._held, won
        plain = all(len(lift.grips) == 1 for lift in lifts) and not self._tops.any_hidden
        paired = len(lifts) == 1 and lifts[0].paired
        take = self._take(won.t, lifts, paired or (plain and not won.home))
        if not won.home:
            return [take]
        onto = won.home.key, self._seen.in_picture(won.home.corners)
        if not same_player(won.taker, self._owners.get(won.home)):
            return [replace(take, onto=onto)]  # if they truly disagree, people are asked
        return [replace(take, onto=onto, seat=None, direction=None, claimants=())]
