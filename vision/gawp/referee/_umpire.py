"""The referee's judgement: observations in, events out, and never a pixel."""

import math
from dataclasses import dataclass, replace
from functools import partial

from gawp._errors import GawpError
from gawp.reading._layout import reading_order
from gawp.referee._calls import Calls
from gawp.referee._events import Event, Notice, Take
from gawp.referee._hands import Hands
from gawp.referee._layout import Layout
from gawp.referee._observation import Arm, Observation, Sighting
from gawp.referee._shapes import SAME_PLACE, apart, shift
from gawp.referee._shouts import Shouts
from gawp.referee._takes import Departure, Moment, Takes
from gawp.referee._view import Area, CardView, View
from gawp.rules._cards import Card

_GAP_SECONDS = 1.0  # between frames: a whole take fits in it
_BLIND_SECONDS = 0.6  # a shorter blackout is a sleeve passing the lens
_PROBATION_SECONDS = 0.15  # a card that showed for less was passing by in a hand
_SUDDEN_SECONDS = 0.3  # no hand takes a card so fast, so if none was seen the picture jumped
_FORGOTTEN_SECONDS = 10.0  # hidden for so long, a card may have gone at any time
_LAYING_SECONDS = 1.5  # a new card is read within this time of being let go
_HOLD_SECONDS = 2.0  # the table is not announced while a take may be half done
_RELAID = 0.03  # card sizes: more than the corners of an untouched card ever jitter
_FIRM = 0.4  # a touch that may have lifted or laid a card


@dataclass(slots=True)
class _Held:
    """What is remembered of a card in play."""

    sighting: Sighting
    key: int  # as shown to users: a card that is put back gets its old one
    first_seen: float
    last_seen: float  # uncovered


class Umpire:
    def __init__(self, threes: bool = False, missed_after: float | None = 10.0, area: Area | None = None):
        size = 3 if threes else 2
        self._hands = Hands()
        self._layout = Layout(area)
        self._takes = Takes(size, self._hands)
        self.calls = Calls(size, missed_after)
        self.shouts = Shouts()
        self._held: dict[int, _Held] = {}
        self._corrections: dict[int, Card] = {}
        self._seen: Observation | None = None
        self._now = Moment(0.0, (), False, False, 0)
        self._unseen_at = -math.inf
        self._blind_since: float | None = None
        self._blind_said = False

    def update(self, seen: Observation) -> list[Event]:
        events: list[Event] = [*self._notices(seen)]
        self._seen = seen
        self._hands.record(seen.t, seen.arms)
        self._follow(seen)
        reaching = [arm for arm in seen.arms if arm.looming or self._layout.near(arm.hand)]
        covered = any(held.sighting.covered for held in self._held.values())
        self._now = Moment(
            seen.t, reaching, covered, seen.pending, len(self._held), seen.refilling, seen.lost
        )
        return events + self._decide(seen, final=False)

    def finish(self) -> list[Event]:
        """No more frames will come: say what was being held back."""
        return self._decide(self._seen, final=True) if self._seen else []

    @property
    def busy(self) -> bool:
        return bool(self._now.reaching) or self._now.covered or self._takes.judging

    @property
    def undisturbed(self) -> bool:
        """Every card in play is in sight, and no take has begun."""
        return not self.busy and self._takes.last_departure is None

    @property
    def view(self) -> View:
        if not self._seen:
            return View(area=self._layout.area)
        width, height = self._seen.size
        cards, area = self._cards(), self._layout.area
        if not area and (bounds := self._layout.bounds()):
            left, top, right, bottom = (
                min(1.0, max(0.0, b / s)) for b, s in zip(bounds, (width, height) * 2, strict=True)
            )
            area = left, top, right - left, bottom - top
        ordered = tuple(cards[index] for index in reading_order([card.corners for card in cards]))
        return View(width, height, ordered, area, self.busy, self.calls.warnings(self._seen, ordered))

    def begin_game(self, threes: bool) -> None:
        size = 3 if threes else 2
        self._takes, self.shouts = Takes(size, self._hands), Shouts()
        self.calls.begin_game(size)
        self.set_area(self._layout.area)

    def set_area(self, area: Area | None) -> None:
        self._layout = Layout(area)

    def correct(self, key: int, card: Card | None) -> None:
        keys = {view.key for view in self._cards()}
        if key not in keys:
            raise GawpError("that card is no longer showing on the table")
        self._corrections = {k: face for k, face in self._corrections.items() if k in keys and k != key}
        if card:
            self._corrections[key] = card

    def _cards(self) -> list[CardView]:
        return [
            CardView(
                held.key,
                self.calls.ids.get(held.key),
                self._corrections.get(held.key, held.sighting.card),
                held.sighting.corners,
                held.sighting.covered,
                held.key in self._corrections,
                1.0 if held.key in self._corrections else held.sighting.confidence,
            )
            for held in self._held.values()
        ]

    def _notices(self, seen: Observation) -> list[Notice]:
        t, notices = seen.t, []
        if self._blind_said or (self._seen and t - self._seen.t > _GAP_SECONDS):
            self._unseen_at = t
        if seen.moved is not None:
            self._layout.follow(seen.moved)
            notices.append(Notice(t, "moved", "The camera has moved. The cards have been found again."))
        if not seen.blind:
            self._blind_since = None
        elif self._blind_since is None:
            self._blind_since = t
        blind = self._blind_since is not None and t - self._blind_since >= _BLIND_SECONDS
        if blind and not self._blind_said:
            notices.append(
                Notice(t, "blind", "The camera sees nothing. Uncover the lens or turn on a light.")
            )
        elif self._blind_said and not blind:
            notices.append(Notice(t, "resumed", "The camera sees the table again."))
        self._blind_said = blind
        return notices

    def _follow(self, seen: Observation) -> None:
        """Tell the takes of each card that has left or arrived."""
        chosen = self._layout.select(seen.t, seen.cards, seen.size, partial(self._dealt, seen.t))
        playing = {card.key: card for card in chosen}
        if bounds := self._layout.bounds():
            self._hands.middle = (bounds[0] + bounds[2]) / 2, (bounds[1] + bounds[3]) / 2
        arrivals = [card for key, card in playing.items() if key not in self._held]
        for key in sorted(self._held.keys() - playing.keys()):
            held = self._held.pop(key)
            vanished = held.sighting.covered and all(card.key != key for card in seen.cards)
            if vanished and held.last_seen - held.first_seen >= _PROBATION_SECONDS:
                replaced = any(apart(card.corners, held.sighting.corners) < SAME_PLACE for card in arrivals)
                self._takes.depart(replace(self._departure(seen.t, held), replaced=replaced))
                self.calls.restart(seen.t)
        for card in arrivals:
            old_key = self._takes.arrive(card.card, self._layer(seen.t, card))
            first_seen = seen.t - _PROBATION_SECONDS if old_key else seen.t
            self._held[card.key] = _Held(card, old_key or card.key, first_seen, seen.t)
        for key, held in self._held.items():
            if seen.moved is None:
                self._suspect_relaid(seen.t, held, playing[key])
            held.sighting = playing[key]
            held.last_seen = held.last_seen if held.sighting.covered else seen.t

    def _departure(self, t: float, held: _Held) -> Departure:
        card = held.sighting
        touches = self._hands.touches(card.corners, held.last_seen)
        hidden = t - held.last_seen
        unseen = self._unseen_at > held.last_seen or hidden > _FORGOTTEN_SECONDS
        unseen = unseen or (not touches and hidden < _SUDDEN_SECONDS)
        face = self._corrections.get(held.key, card.card)
        return Departure(t, held.key, face, card.corners, touches, unseen=unseen, read_as=card.card)

    def _layer(self, t: float, card: Sighting) -> Arm | None:
        """The arm that laid a card."""
        touches = self._hands.touches(card.corners, t - _LAYING_SECONDS)
        return next((touch.arm for touch in reversed(touches) if touch.firmness >= _FIRM), None)

    def _dealt(self, t: float, card: Sighting) -> bool:
        """Whether a card was plainly laid by another player than the last taker."""
        layer, taker = self._layer(t, card), self._takes.last_taker
        return bool(layer and taker and not self._hands.same_player(layer, taker))

    def _suspect_relaid(self, t: float, held: _Held, card: Sighting) -> None:
        """Two hands were on it and now it lies a little differently: perhaps it is its own twin."""
        was = held.sighting
        if was.covered and not card.covered and shift(was.corners, card.corners) > _RELAID:
            departure = self._departure(t, held)
            if sum(touch.firmness >= _FIRM for touch in departure.touches) > 1:
                self._takes.depart(replace(departure, replaced=True, doubtful=True))

    def _decide(self, seen: Observation, final: bool) -> list[Event]:
        events: list[Event] = []
        for event in self._takes.decide(self._now, final):
            if isinstance(event, Take):
                self._layout.expect_winnings(seen.t, event.cards)
                event = replace(event, shout=self.shouts.claim(event))
            else:
                self._layout.clear()
            self.calls.restart(seen.t)
            self.calls.in_game = isinstance(event, Take)
            events.append(event)
        left = self._takes.last_departure
        hold = self._takes.judging or (left is not None and seen.t - left < _HOLD_SECONDS)
        events += self.calls.update(seen, self._cards(), self.busy, hold, final)
        return events + self.shouts.unanswered(seen.t, self.busy or hold)
