"""From cards that leave and arrive to takes. Dealing, tidying, put-backs and sweeping are none."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from gawp.reading._table import Corners
from gawp.referee._events import Notice, Take
from gawp.referee._hands import Hands, Touch
from gawp.referee._observation import Arm
from gawp.referee._shapes import SAME_PLACE, apart, size
from gawp.rules._cards import Card
from gawp.rules._verdicts import judge

_WITHDRAWN_SECONDS = 0.12  # a hand that is lost for one frame has not left
_PENDING_SECONDS = 0.45  # time allowed to find that the cards were only moved
_RESTING_SECONDS = 1.0  # a hand that stays put for so long is going for no further card
_RESTING_SPAN = 0.5  # card sizes
_LONGEST_WAIT_SECONDS = 3.0
_ONE_BY_ONE_SECONDS = 5.0  # between the cards of one take
_DOUBTFUL_SECONDS = 4.0  # the same for a card that may never have left
_AT_ONCE_SECONDS = 1.5  # between two players' hands, for their cards to be one disputed take
_SWEEP_EXCESS = 3  # cards beyond a match: nobody grabs so many in play
_SWEEP_REST_SECONDS = 1.5  # without a card leaving, after which a sweep is over
_RIVAL = 0.45  # share of the firmest touch at which another hand may equally have lifted the card
_SHARED = 0.2  # the same, for a hand that is known to have lifted the other cards
_COUNTS = {2: "a pair is two", 3: "a three is three"}


@dataclass(eq=False, slots=True)
class Departure:
    """A card that has left the layout."""

    t: float
    key: int
    card: Card | None
    corners: Corners
    touches: Sequence[Touch]
    read_as: Card | None = None  # differs from `card` if a person corrected it
    replaced: bool = False  # its place was never seen bare
    unseen: bool = False  # it went while the referee could not see
    doubtful: bool = False  # the same face lies there, laid by another hand

    @property
    def firm_touches(self) -> list[Touch]:
        firmest = max((touch.firmness for touch in self.touches), default=0)
        return [touch for touch in self.touches if touch.firmness >= _RIVAL * firmest]

    @property
    def taker(self) -> Touch | None:
        """Where another card was laid at once, the last hand there was the dealer's."""
        firm = self.firm_touches
        if self.replaced and len(firm) > 1:
            return next((touch for touch in reversed(firm) if touch.arm.edge != firm[-1].arm.edge), firm[-2])
        return max(firm, key=lambda touch: touch.firmness, default=None)


Claim: TypeAlias = list[tuple[Departure, Touch | None]]  # the cards of one player, and who lifted each


@dataclass(frozen=True, slots=True)
class Moment:
    """What a verdict waits on."""

    t: float
    reaching: Sequence[Arm]  # arms whose hands are at the layout
    covered: bool  # some card in play is hidden
    pending: bool
    remaining: int  # cards still in play
    refilling: Sequence[Corners] = ()
    lost: bool = False  # so much is changing that no arm can be made out


class Takes:
    def __init__(self, match_size: int, hands: Hands) -> None:
        self._size, self._hands = match_size, hands
        self._sure_sweep = 2 * match_size + _SWEEP_EXCESS  # cards: too many even for two takes at once
        self._gone: list[Departure] = []
        self._reached: dict[int, tuple[float, Arm]] = {}
        self._hidden_at = self._lost_at = self._swept_at = -math.inf
        self.last_taker: Arm | None = None
        self._fewest = 0  # cards in play at any time since the last sweep

    @property
    def last_departure(self) -> float | None:
        """When a card last left that has not been accounted for."""
        return max((gone.t for gone in self._gone if not gone.doubtful), default=None)

    @property
    def judging(self) -> bool:
        return sum(not gone.doubtful for gone in self._gone) >= self._size

    def depart(self, departure: Departure) -> None:
        if departure.t - self._swept_at < _SWEEP_REST_SECONDS:
            self._swept_at = departure.t
        else:
            self._gone.append(departure)

    def arrive(self, card: Card | None, layer: Arm | None) -> int | None:
        """A card was laid. If it is one that has just left, returns the key that it had."""
        for gone in reversed(self._gone):
            if gone.read_as == card and not gone.doubtful:
                if not layer or not gone.taker or self._hands.same_player(layer, gone.taker.arm):
                    self._gone.remove(gone)
                    return gone.key
                # The dealer's new card has the same face, or somebody else put this one back.
                gone.doubtful = not self.judging
                break
        return None

    def decide(self, now: Moment, final: bool = False) -> list[Take | Notice]:
        self._watch(now)
        events: list[Take | Notice] = []
        claims = self._claims()
        for claim in claims:
            count = len(claim)
            if count >= self._size + _SWEEP_EXCESS or (count > self._size and not now.remaining):
                # An arm of the table's colour makes a few cards seem gone until it has left.
                beyond_doubt = count >= self._sure_sweep or not now.remaining
                return self._sweep(now) if beyond_doubt or final or self._ready(claim, now) else events
            if count >= self._size and (final or self._ready(claim, now)):
                self._gone = [gone for gone in self._gone if all(gone is not mine for mine, _ in claim)]
                events += self._verdict(now.t, claim)
        if all(len(claim) < self._size for claim in claims):
            self._expire(now.t)
        return events

    def _sweep(self, now: Moment) -> list[Take | Notice]:
        again = now.t - self._swept_at < _ONE_BY_ONE_SECONDS
        self._gone, self._swept_at, self._fewest = [], now.t, now.remaining
        return [] if again else [Notice(now.t, "swept", "The table has been cleared.")]

    def _watch(self, now: Moment) -> None:
        self._reached = {
            number: seen for number, seen in self._reached.items() if now.t - seen[0] < _WITHDRAWN_SECONDS
        } | {arm.id: (now.t, arm) for arm in now.reaching}
        if now.covered and not now.reaching:
            self._hidden_at = now.t
        if now.lost:
            self._lost_at = now.t
        self._fewest = min(self._fewest, now.remaining)
        if now.remaining >= self._fewest + _SWEEP_EXCESS:
            self._swept_at = -math.inf  # the next deal has begun
        elif now.reaching and now.t - self._swept_at < _SWEEP_REST_SECONDS:
            self._swept_at = now.t

    def _expire(self, t: float) -> None:
        newest = self.last_departure or 0.0
        self._gone = [
            gone
            for gone in self._gone
            if (t - gone.t < _DOUBTFUL_SECONDS if gone.doubtful else t - newest < _ONE_BY_ONE_SECONDS)
        ]

    def _claims(self) -> list[Claim]:
        """The departed cards, player by player."""
        sure = [gone for gone in self._gone if not gone.doubtful]
        if len(sure) < self._size:
            doubtful = [gone for gone in self._gone if gone.doubtful]
            whole = sure and len(self._gone) == self._size and self._one_player([*sure, *doubtful])
            return [whole] if whole else []
        if len(sure) == self._size and (whole := self._one_player(sure)):
            return [whole]
        arms = Counter(gone.taker.arm.id if gone.taker else None for gone in sure)
        if set(arms.values()) == {self._size} and None not in arms:
            return [
                [(gone, gone.taker) for gone in sure if gone.taker and gone.taker.arm.id == arm]
                for arm in arms
            ]
        claims: list[Claim] = []
        for gone in sure:
            claim = next((claim for claim in claims if self._alike(claim[0][1], gone.taker)), None)
            if claim is None:
                claims.append(claim := [])
            claim.append((gone, gone.taker))
        together = len(sure) == self._size and sure[-1].t - sure[0].t < _AT_ONCE_SECONDS
        if len(sure) >= self._sure_sweep or together or self._is_match(sure):
            return [[(gone, gone.taker) for gone in sure]]
        return [self._last_visit(claim) for claim in claims]

    def _is_match(self, taken: Sequence[Departure]) -> bool:
        cards = [gone.card for gone in taken if gone.card]
        return len(cards) == len(taken) == self._size and judge(cards).valid

    def _alike(self, first: Touch | None, second: Touch | None) -> bool:
        return self._hands.same_player(first.arm, second.arm) if first and second else first is second

    def _one_player(self, cards: Sequence[Departure]) -> Claim | None:
        """The likeliest player to have lifted all these cards, if any touched them all."""
        options = []
        for candidate in (touch for gone in cards for touch in gone.firm_touches):
            claim = [(gone, self._touch_by(candidate, gone)) for gone in cards]
            if all(touch for _, touch in claim):
                options.append(claim)
        return max(options, key=_support, default=None)

    def _touch_by(self, player: Touch, gone: Departure) -> Touch | None:
        least = _SHARED * max((touch.firmness for touch in gone.touches), default=0)
        theirs = [touch for touch in gone.touches if touch.firmness >= least and self._alike(player, touch)]
        if gone.taker in theirs:
            return gone.taker
        return max(theirs, key=lambda touch: touch.firmness, default=None)

    def _last_visit(self, claim: Claim) -> Claim:
        """A card lifted some time before a whole take is no part of it."""
        recent = [(gone, touch) for gone, touch in claim if claim[-1][0].t - gone.t < _AT_ONCE_SECONDS]
        visits = {touch.arm.id for _, touch in recent if touch}
        visit: Claim = [(gone, touch) for gone, touch in claim if touch and touch.arm.id in visits]
        return visit if len(visit) == self._size else claim

    def _ready(self, claim: Claim, now: Moment) -> bool:
        """Whether the taker has finished. Other people's hands hold nothing up."""
        waited = now.t - max(gone.t for gone, _ in claim)
        if waited >= _LONGEST_WAIT_SECONDS:
            return True
        if now.lost or (now.pending and waited < _PENDING_SECONDS):
            return False
        if any(apart(gone.corners, place) < SAME_PLACE for gone, _ in claim for place in now.refilling):
            return False  # it may be the same card, come out from under an arm of the table's colour
        takers = [touch for _, touch in claim if touch]
        busy = [
            arm
            for _, arm in self._reached.values()
            if any(self._hands.same_player(arm, touch.arm) for touch in takers)
        ]
        if not busy:
            # Cards that an unseen arm merely hides seldom make a match.
            likely = waited >= _RESTING_SECONDS and self._is_match([gone for gone, _ in claim])
            return likely or now.t - self._hidden_at >= _WITHDRAWN_SECONDS
        span = _RESTING_SPAN * size(claim[0][0].corners)
        since = now.t - _RESTING_SECONDS
        watched = waited >= _RESTING_SECONDS and self._lost_at < since
        return watched and all(self._hands.wandered(arm, since) < span for arm in busy)

    def _verdict(self, t: float, claim: Claim) -> list[Take]:
        touches = [touch for gone, touch in claim if touch and not gone.unseen]
        if not touches and len(claim) != self._size:
            return []
        alone = all(self._alike(touches[0], touch) for touch in touches) or len(claim) > self._size
        firmest = max(touches, key=lambda touch: touch.firmness) if touches and alone else None
        self.last_taker = firmest.arm if firmest else None
        claim = sorted(claim, key=lambda part: part[1].t if part[1] else part[0].t)
        valid, why = self._judge([gone for gone, _ in claim], alone)
        take = Take(
            t,
            tuple(gone.card for gone, _ in claim),
            valid,
            why,
            seat=firmest.arm.edge if firmest else None,
            direction=self._hands.direction(firmest.arm) if firmest else None,
            reached=min((touch.t for touch in touches), default=None),
            places=tuple(gone.corners for gone, _ in claim),
        )
        return [take]

    def _judge(self, taken: Sequence[Departure], alone: bool) -> tuple[bool | None, str]:
        cards = [gone.card for gone in taken if gone.card]
        if any(gone.unseen for gone in taken):
            return None, "the cards went while the camera could not see them"
        if not alone:
            return None, "different players took these cards"
        if all(gone.replaced and len(gone.firm_touches) < 2 for gone in taken):
            return None, "other cards lie there now, but no hand was seen to take these away"
        if len(taken) > self._size:
            return False, f"{len(taken)} cards were taken, and {_COUNTS[self._size]}"
        if len(cards) < len(taken):
            return None, "one of the cards could not be read"
        verdict = judge(cards)
        if not verdict.valid and any(gone.doubtful for gone in taken):
            return None, "one of the cards was replaced too quickly to be sure which"
        return verdict.valid, verdict.why


def _support(claim: Claim) -> tuple[int, float]:
    return sum(touch is gone.taker for gone, touch in claim), sum(t.firmness for _, t in claim if t)
