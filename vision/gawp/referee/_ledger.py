"""The books of a grid. Every card that leaves comes back, is taken or swept, or is asked about."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations

from gawp.common import Corners
from gawp.referee._assignment import Assignment, Odds, assign, lifting_odds
from gawp.referee._events import NoticeEvent, TakeEvent
from gawp.referee._handfuls import (
    Departure,
    Handful,
    is_match,
    likelihood,
    likelihood_of_sharing,
    went_together,
)
from gawp.referee._outings import GRIP_SECONDS
from gawp.referee._visits import AT_ONCE_SECONDS, FIRM, ONE_BY_ONE_SECONDS, Trails, Visit
from gawp.tracking import Hand, Place, apart, same_place

_SWEEP_EXCESS = 3  # cards beyond a match: nobody grabs so many in play
_KNOCKED = 1.5  # card sizes: a card that has gone further was carried
_BEYOND_APPEAL = 6.0  # a margin that no card in a rival's hand could overturn
_WAY_HOME_SECONDS = 0.35  # from the edge of the layout
_ADVANCED_LAYOUT = 20  # cards


@dataclass(frozen=True, slots=True)
class Unsettled:
    """What a verdict may have to wait for."""

    reaching: Sequence[Hand]  # hands at the layout
    hidden: Sequence[tuple[Place, float]]  # cards in play, and when each was last in full view
    pending: bool  # something has appeared that may be one of the cards, only moved
    remaining: int  # cards in play
    unread: Sequence[tuple[float, Visit | None]] = ()  # when each unread card was laid, and by whom


class Ledger:
    def __init__(self, match_size: int, trails: Trails) -> None:
        self._size, self._trails = match_size, trails
        self.gone: list[Departure] = []  # and not yet accounted for
        self.assignment: Assignment | None = None  # of those, once they are enough for a take
        self._swept_at = -math.inf
        self._put_back = False  # a card has come back that was carried off, and is yet to be called
        self._laid: deque[tuple[float, Place, Visit | None]] = deque(maxlen=4)  # new cards, lately
        self._reached: dict[int, tuple[float, Hand]] = {}  # when each hand was last at the layout

    @property
    def last_departure(self) -> float | None:
        return max((gone.t for gone in self.gone if not gone.doubtful), default=None)

    def depart(self, departure: Departure) -> None:
        """Enter a card that has left its place.

        It may have been read in another before this one was seen bare.
        """
        if departure.t - self._swept_at < ONE_BY_ONE_SECONDS:
            self._swept_at = departure.t
            return
        for laid in self._laid:
            t, place, layer = laid
            twin = t >= departure.shown and place.card == departure.place.card
            if twin and self._has_moved(departure, place, layer):
                self._laid.remove(laid)
                if layer or self._odds(departure)[0][0]:
                    return
                departure.doubtful = True  # no hand was seen to move it, so the other may be the dealer's
                break
        earlier = self._gone_from(departure.place.corners)
        # What has come and gone since a card was lifted from there may have been cloth of an ink's colour.
        # Where more than a take has gone, the table is being cleared or hidden, and every card counts.
        if len(self.gone) <= self._size:
            departure.doubtful |= any(not (gone.overlaid or gone.doubtful) for gone in earlier)
        if departure.disputed and earlier and earlier[-1].place.bared == math.inf:
            departure.card = departure.card or earlier[-1].card  # its taker's fingers only hid its face
        self.gone.append(departure)

    def note_bare(self, corners: Corners) -> None:
        """Note that nothing lies in a place after all, so that the card which left it was truly lifted."""
        for gone in self._gone_from(corners):
            gone.overlaid = False

    def arrive(self, t: float, place: Place, layer: Visit | None) -> Departure | None:
        """Enter a card that was laid. Return its departure, if it has only been moved or put back."""
        self._swept_at = -math.inf if layer or not self._reached else self._swept_at
        for gone in sorted(self.gone, key=lambda gone: apart(gone.place.corners, place.corners)):
            if gone.place.card == place.card and not gone.doubtful:
                if gone.carried_off and self._has_moved(gone, place, layer):
                    self._put_back = True  # too late to be no take, so its verdict can wait no longer
                    return None
                if self._has_moved(gone, place, layer):
                    self.gone.remove(gone)
                    return gone
                gone.doubtful = True  # the dealer's card has the same face, or another put this one back
                break
        self._laid.append((t, place, layer))
        if layer:
            self._trails.note_deal(layer, place.corners)
        return None

    def _gone_from(self, corners: Corners) -> list[Departure]:
        return [gone for gone in self.gone if same_place(gone.place.corners, corners)]

    def _has_moved(self, gone: Departure, place: Place, layer: Visit | None) -> bool:
        """Return whether the hand that laid a card with its face in that place is the one that lifted it."""
        lifter = self._odds(gone)[0][0]
        carried = apart(gone.place.corners, place.corners) > _KNOCKED
        if lifter and carried and not _was_at_card(layer):
            return False  # no hand has been there: it is a twin that had been overlooked
        return self._trails.same_player(layer, lifter)

    def decide(self, t: float, now: Unsettled, final: bool = False) -> list[TakeEvent | NoticeEvent]:
        self._reached = {key: seen for key, seen in self._reached.items() if t - seen[0] < AT_ONCE_SECONDS}
        self._reached |= {hand.key: (t, hand) for hand in now.reaching}
        latest, self.assignment = self.last_departure or -math.inf, None
        overdue = self._put_back or t - latest >= ONE_BY_ONE_SECONDS
        self._put_back = False
        # These leave the table as full as it was, so they matter only as part of a take.
        self.gone = [
            gone
            for gone in self.gone
            if t - max(latest, gone.t) < ONE_BY_ONE_SECONDS or not (gone.doubtful or gone.overlaid)
        ]
        pool = self._pool()
        if not pool or (len(pool) < self._size and not overdue):
            return []
        if len(pool) >= 2 * self._size + _SWEEP_EXCESS or (len(pool) != self._size and not now.remaining):
            over = final or not (now.reaching or now.hidden) or t - latest >= AT_ONCE_SECONDS
            return self._sweep(t) if over else []
        odds, sharing = list(map(self._odds, pool)), partial(likelihood_of_sharing, self._size, pool)
        lifted = [min(gone.t, gone.place.bared) for gone in pool]
        carriers = self._trails.carriers(min(lifted) - GRIP_SECONDS, max(lifted))
        self.assignment = assignment = assign(self._trails.players, odds, carriers, sharing)
        sure = assignment.sure
        handfuls = [Handful(pool, [s], ()) for s in assignment.shares if sure and len(s.cards) >= self._size]
        for handful in handfuls or [Handful(pool, assignment.shares, () if sure else assignment.rivals)]:
            # Odd cards that different people lifted at different times may well be put back.
            # And a card that another replaced unseen may have been misread as it was dealt.
            in_turn = handful.split and not went_together(handful.taken)
            odd = (in_turn or any(gone.overlaid for gone in handful.taken)) and not is_match(
                handful.taken, self._size
            )
            only_moved = self._may_be_laid(handful, now)
            settled = not only_moved and self._settled(t, handful, now)
            ready = not odd and not only_moved and self._ready(t, handful, assignment.margin, settled, now)
            if final or overdue or ready:
                return self._call(t, handful, settled, now.remaining) + self.decide(t, now, final)
        return []

    def _odds(self, gone: Departure) -> Odds:
        return lifting_odds(self._trails, gone.place, gone.shown, gone.t)

    def _pool(self) -> list[Departure]:
        """Return the cards to account for. A doubtful or an old one only makes up the number."""
        sure = [gone for gone in self.gone if not gone.doubtful]
        bared = [gone for gone in sure if not gone.overlaid]
        sure = bared if len(bared) == self._size else sure
        recent = [gone for gone in sure if sure[-1].t - gone.t < AT_ONCE_SECONDS]
        if len(recent) == self._size or not sure:
            return recent
        if len(sure) > self._size and is_match(sure[-self._size :], self._size) and len(recent) < self._size:
            return sure[-self._size :]
        spare = combinations([gone for gone in self.gone if gone.doubtful], max(0, self._size - len(sure)))
        return max(([*sure, *extra] for extra in spare), key=partial(likelihood, self._size), default=sure)

    def _may_be_laid(self, handful: Handful, now: Unsettled) -> bool:
        """Return whether the hand that lifted one of these cards has since laid one that is not yet read."""
        return any(
            laid > gone.shown and self._trails.same_player(layer, lifter)
            for laid, layer in now.unread
            for gone, lifter in zip(handful.taken, handful.visits, strict=True)
        )

    def _settled(self, t: float, handful: Handful, now: Unsettled) -> bool:
        """Return whether every other card that these hands may have had is back in sight."""
        began = min(gone.shown for gone in handful.taken) - AT_ONCE_SECONDS
        for place, shown in now.hidden:
            grips = self._trails.grips(place.corners, max(shown, place.glimpsed))
            theirs = any(
                self._trails.same_player(grip, visit)
                for grip in grips
                if not grip.idle
                for visit in handful.visits
            )
            if shown >= began and place.glimpsed < t and (theirs or not now.reaching):
                return False
        return True

    def _ready(self, t: float, handful: Handful, margin: float, settled: bool, now: Unsettled) -> bool:
        """Return whether the take is over. Badly seen cards seldom match, so a match is believed sooner."""
        match = is_match(handful.taken, self._size)
        patience = AT_ONCE_SECONDS if match else 1.5 * AT_ONCE_SECONDS
        # The hands' way home may yet show whose they are, and which of them have cards.
        rivalled = len(self._reached) > 1 and margin < _BEYOND_APPEAL
        # A card that nobody was seen to grip may have gone with a hand that another's arm hid.
        gripped = all(map(_was_at_card, handful.visits))
        in_doubt = len(handful.directions) != 1 or rivalled or not gripped
        gone_for = _WAY_HOME_SECONDS if in_doubt else GRIP_SECONDS * (0.5 if match else 1)
        waited = t - max(gone.t for gone in handful.taken)
        theirs = [at for at, hand in self._reached.values() if self._is_theirs(hand, handful)]
        away = t - max(theirs, default=-math.inf)
        carried_off = min(away, waited) >= AT_ONCE_SECONDS / 2
        for gone in handful.taken:
            gone.carried_off |= carried_off or waited >= AT_ONCE_SECONDS  # no tidying takes so long
        over = carried_off or (away >= gone_for and not now.pending) or (match and waited >= patience)
        sweeping = len(handful.taken) > self._size and bool(now.reaching)
        return (settled and over and not sweeping) or waited >= 2 * patience

    def _is_theirs(self, hand: Hand, handful: Handful) -> bool:
        if self._trails.is_resting(hand) and all(
            visit and visit.arm.hand != hand.key for visit in handful.visits
        ):
            return False  # their other hand, left lying on the cards
        arm, players = self._trails.arm(hand), self._trails.players
        return any(not visit or players.are_one(arm, visit.arm) for visit in handful.visits)

    def _sweep(self, t: float) -> list[TakeEvent | NoticeEvent]:
        self.gone, self.assignment, self._swept_at = [], None, t
        return [NoticeEvent(t, "swept", "The table has been cleared.")]

    def _call(
        self, t: float, handful: Handful, settled: bool, remaining: int
    ) -> list[TakeEvent | NoticeEvent]:
        taken = handful.taken
        if len(taken) >= self._size + _SWEEP_EXCESS and not handful.shared and remaining < len(taken):
            return self._sweep(t)
        self.gone = [gone for gone in self.gone if gone not in taken]
        three = self._size == 2 and is_match(taken, 3)
        take = handful.as_take(t, self._size, settled, three and remaining + len(taken) >= _ADVANCED_LAYOUT)
        self._trails.note_take(t, handful.witnessed, handful.shared)
        notice = NoticeEvent(
            t, "threes", "That was a three. If you are playing Advanced, choose it as the game."
        )
        return [take, notice] if three else [take]


def _was_at_card(visit: Visit | None) -> bool:
    """Return whether a hand was seen to do more than pass by."""
    return visit is not None and visit.grip >= FIRM / 2
