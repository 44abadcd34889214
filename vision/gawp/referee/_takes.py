"""From cards that leave a grid to takes. Dealing, tidying, put-backs and sweeping are none."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations

from gawp.referee._assignment import SPLIT, SURE, Assignment, Odds, Share, Sharing, assign, lifting_odds
from gawp.referee._events import Doubt, Notice, Take, seat_at
from gawp.referee._visits import (
    AT_ONCE_SECONDS,
    FIRM,
    GRIP_SECONDS,
    ONE_BY_ONE_SECONDS,
    Trails,
    Visit,
    one_player,
    same_player,
    seat_of,
)
from gawp.rules._cards import Card
from gawp.rules._grabbed import judge_take
from gawp.rules._verdicts import judge
from gawp.tracking._observation import Hand, Place

_SWEEP_EXCESS = 3  # cards beyond a match: nobody grabs so many in play
_ADVANCED_LAYOUT = 20  # cards

# How usual it is for one player to come away with these.
_A_MATCH, _NO_MATCH, _TOO_FEW, _TOO_MANY = 1.0, 0.4, 0.3, 0.1


@dataclass(eq=False, slots=True)
class Departure:
    """A card that has left the layout."""

    t: float
    place: Place  # as it was last, with the face that the camera read
    key: int  # as shown to people
    card: Card | None  # as they corrected it
    shown: float  # when it was last in full view
    replaced: bool = False  # its place was never seen bare
    unseen: bool = False  # it went while the camera could not see
    doubtful: bool = False  # the same face lies there, laid by another hand


@dataclass(frozen=True, slots=True)
class Unsettled:
    """What a verdict may have to wait for."""

    reaching: Sequence[Hand]  # hands at the layout
    hidden: Sequence[tuple[Place, float]]  # cards in play, and when each was last in full view
    pending: bool  # something has appeared that may be one of the cards, only moved
    remaining: int  # cards in play


class Takes:
    def __init__(self, match_size: int, trails: Trails) -> None:
        self._size, self._trails = match_size, trails
        self.gone: list[Departure] = []  # and not yet accounted for
        self.assignment: Assignment | None = None  # of those, if they are enough for a take
        self.last_taker: Visit | None = None
        self._swept_at = -math.inf
        self._reached: dict[int, tuple[float, Hand]] = {}  # when each hand was last at the layout

    @property
    def last_departure(self) -> float | None:
        return max((gone.t for gone in self.gone if not gone.doubtful), default=None)

    def depart(self, departure: Departure) -> None:
        if departure.t - self._swept_at < ONE_BY_ONE_SECONDS:
            self._swept_at = departure.t
        else:
            self.gone.append(departure)

    def arrive(self, place: Place, layer: Visit | None) -> Departure | None:
        """A card was laid. Returns its departure, if it is one that has just left."""
        self._swept_at = -math.inf if layer or not self._reached else self._swept_at
        for gone in sorted(self.gone, key=lambda gone: (gone.place.key != place.key, -gone.t)):
            if gone.place.card == place.card and not gone.doubtful:
                if gone.place.key == place.key or same_player(layer, self._odds(gone)[0][0]):
                    self.gone.remove(gone)
                    return gone
                gone.doubtful = (
                    True  # the dealer's new card has the same face, or somebody else put this back
                )
                break
        return None

    def decide(self, t: float, now: Unsettled, final: bool = False) -> list[Take | Notice]:
        self._reached = {key: seen for key, seen in self._reached.items() if t - seen[0] < AT_ONCE_SECONDS}
        self._reached |= {hand.key: (t, hand) for hand in now.reaching}
        latest = self.last_departure or -math.inf
        self.gone = [gone for gone in self.gone if t - max(latest, gone.t) < ONE_BY_ONE_SECONDS]
        pool, self.assignment = self._pool(), None
        if len(pool) < self._size:
            return []
        if len(pool) >= 2 * self._size + _SWEEP_EXCESS or (len(pool) > self._size and not now.remaining):
            over = final or not (now.reaching or now.hidden) or t - latest >= AT_ONCE_SECONDS
            return self._sweep(t) if over else []
        odds = [self._odds(gone) for gone in pool]
        self.assignment = assignment = assign(odds, partial(self._usualness, pool))
        whole = [share for share in assignment.shares if len(share.cards) >= self._size]
        for shares in (
            [[share] for share in whole] if whole and assignment.margin >= SURE else [assignment.shares]
        ):
            taken = [pool[k] for share in shares for k in share.cards]
            visits = [visit for share in shares for visit in share.visits]
            match = self._is_match(taken)
            # Cards that were seen badly seldom make a match by chance, so a match is believed sooner.
            waited = (t - max(gone.t for gone in taken)) / (AT_ONCE_SECONDS * (1 if match else 1.5))
            settled = self._settled(taken, visits, now)
            done = self._withdrawn(t, visits, now, GRIP_SECONDS / (2 if match else 1))
            if final or waited >= 2 or (settled and (done or waited >= 1)):
                if len(shares[0].cards) >= self._size + _SWEEP_EXCESS:
                    return self._sweep(t)
                events = self._call(t, pool, shares, assignment, settled, now.remaining)
                return events + self.decide(t, now, final) if events else []
        return []

    def _withdrawn(self, t: float, visits: Sequence[Visit | None], now: Unsettled, seconds: float) -> bool:
        """Whether the takers left the layout that long ago. A hand that has just appeared may be theirs."""
        theirs = (
            at
            for at, hand in self._reached.values()
            if any(visit and one_player(hand, visit.hand) > 0.5 for visit in visits)
            or self._trails.age(hand) < seconds
        )
        return not now.pending and t - max(theirs, default=-math.inf) >= seconds

    def _odds(self, gone: Departure) -> Odds:
        return lifting_odds(self._trails, gone.place, gone.shown, gone.t)

    def _pool(self) -> list[Departure]:
        """The cards to account for. A doubtful or an old one only makes up the number."""
        sure = [gone for gone in self.gone if not gone.doubtful]
        recent = [gone for gone in sure if sure[-1].t - gone.t < AT_ONCE_SECONDS]
        if len(recent) == self._size or not sure:
            return recent
        spare = combinations([gone for gone in self.gone if gone.doubtful], max(0, self._size - len(sure)))
        return max(([*sure, *extra] for extra in spare), key=self._likelihood, default=sure)

    def _is_match(self, taken: Sequence[Departure], size: int | None = None) -> bool:
        cards = [gone.card for gone in taken if gone.card]
        return len(cards) == len(taken) == (size or self._size) and judge(cards).valid

    def _usualness(self, pool: Sequence[Departure], sharing: Sharing) -> float:
        handfuls = [[pool[k] for k in held] for held in sharing]
        short = [handful for handful in handfuls if len(handful) < self._size]
        whole = [handful for handful in handfuls if len(handful) >= self._size]
        parts = [[gone for handful in short for gone in handful]] if short else []
        return math.prod(map(self._likelihood, whole + parts)) * SPLIT ** max(0, len(short) - 1)

    def _likelihood(self, taken: Sequence[Departure]) -> float:
        if len(taken) != self._size:
            return _TOO_FEW if len(taken) < self._size else _TOO_MANY
        return _A_MATCH if self._is_match(taken) else _NO_MATCH

    def _settled(self, taken: Sequence[Departure], visits: Sequence[Visit | None], now: Unsettled) -> bool:
        """Whether every other card that these hands may have had is back in sight."""
        began = min(gone.shown for gone in taken) - AT_ONCE_SECONDS
        others = any(all(one_player(hand, v.hand) < 0.5 for v in visits if v) for hand in now.reaching)
        if others and not self._is_match(taken) and any(not visit or visit.grip < FIRM for visit in visits):
            return False  # another player's arm may be passing for bare table
        for place, shown in now.hidden:
            grips = self._trails.grips(place.corners, max(shown, place.glimpsed))
            theirs = any(same_player(grip, visit) for grip in grips for visit in visits)
            if shown >= began and (theirs or not (others or now.reaching)):
                return False
        return True

    def _sweep(self, t: float) -> list[Take | Notice]:
        self.gone, self.assignment, self._swept_at = [], None, t
        return [Notice(t, "swept", "The table has been cleared.")]

    def _call(
        self,
        t: float,
        pool: Sequence[Departure],
        shares: Sequence[Share],
        assignment: Assignment,
        settled: bool,
        remaining: int,
    ) -> list[Take | Notice]:
        lifts = [
            (pool[k], visit) for share in shares for k, visit in zip(share.cards, share.visits, strict=True)
        ]
        lifts.sort(key=lambda lift: lift[1].arrived if lift[1] else lift[0].t)
        taken, visits = (
            [gone for gone, _ in lifts],
            [visit for gone, visit in lifts if visit and not gone.unseen],
        )
        together = max(gone.t for gone in taken) - min(gone.t for gone in taken) < AT_ONCE_SECONDS
        if (len(shares) > 1 and not together and not self._is_match(taken)) or (
            len(taken) > self._size and not visits
        ):
            return []  # odd cards, lifted by different people
        self.gone = [gone for gone in self.gone if gone not in taken]
        split = shares if len(shares) > 1 else assignment.rivals if assignment.margin < SURE else ()
        directions = tuple(seat_of(hands) for share in split or shares for hands in share.players if visits)
        advanced = self._size == 2 and self._is_match(taken, 3)
        cards = tuple(gone.card for gone in taken)
        doubt, why = self._doubt(taken, bool(split) and len(directions) > 1, settled and not split)
        if advanced and not doubt and remaining + len(taken) >= _ADVANCED_LAYOUT:
            doubt, why = "game", "those are a three, and this game is being watched for pairs"
        valid, why = (None, why) if doubt else judge_take([card for card in cards if card], self._size)
        direction = directions[0] if len(directions) == 1 and not split else None
        self.last_taker = visits[0] if direction is not None else None
        take = Take(
            t,
            cards,
            valid,
            why,
            seat=seat_at(direction),
            direction=direction,
            reached=min((visit.arrived for visit in visits), default=None),
            places=tuple(gone.place.corners for gone in taken),
            doubt=doubt,
            claimants=directions if direction is None else (),
        )
        notice = Notice(t, "threes", "That was a three. If you are playing Advanced, choose it as the game.")
        return [take, notice] if advanced else [take]

    def _doubt(self, taken: Sequence[Departure], contested: bool, clear: bool) -> tuple[Doubt | None, str]:
        if any(gone.unseen for gone in taken):
            return "unseen", "the cards went while the camera could not see them"
        if contested:
            return "contested", "different players took these cards"
        if any(gone.card is None for gone in taken):
            return "unread", "one of the cards could not be read"
        if all(
            gone.replaced and len(self._trails.grips(gone.place.corners, gone.shown)) < 2 for gone in taken
        ):
            return "unseen", "other cards lie there now, but no hand was seen to take these away"
        if not self._is_match(taken) and (not clear or any(gone.doubtful for gone in taken)):
            return "unseen", "the hands hid which cards were taken"
        return None, ""
