"""The games that are laid out in a grid: which cards are in play, which have left, and what to call."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from gawp.common import Corners
from gawp.reading import TableWarning
from gawp.referee._calls import Calls
from gawp.referee._events import RefereeEvent, TakeEvent
from gawp.referee._game import LayoutFollower, RefereeContext
from gawp.referee._handfuls import Departure
from gawp.referee._ledger import Ledger, Unsettled
from gawp.referee._outings import GRIP_SECONDS
from gawp.referee._play_area import PlayArea
from gawp.referee._view import CardView
from gawp.referee._visits import (
    AT_ONCE_SECONDS,
    FIRM,
    MEMORY_SECONDS,
    ONE_BY_ONE_SECONDS,
    Visit,
)
from gawp.tracking import Observation, Place, same_place, shift

_RELAID = 0.03  # card sizes: more than the corners of an untouched card ever jitter


@dataclass(slots=True)
class _InPlay:
    place: Place
    key: int  # as shown to people: a card that is put back gets its old one
    arrived: float
    shown: float  # when it was last in full view
    layer: Visit | None  # the hand that laid it
    disputed: bool = False  # it may be the card that lay there before, read otherwise


class GridFollower(LayoutFollower):
    def __init__(self, shared: RefereeContext, match_size: int) -> None:
        self._shared = shared
        self._playing: dict[int, _InPlay] = {}
        self._now = Unsettled((), (), False, 0)
        self._calls = Calls(match_size)
        self.begin(match_size)

    def begin(self, match_size: int) -> None:
        """Forget any take in progress, and keep the cards."""
        self._ledger = Ledger(match_size, self._shared.trails)
        self._area = PlayArea(self._shared.area)
        self._calls.begin_game(match_size)

    @property
    def busy(self) -> bool:
        return bool(self._now.reaching or self._now.hidden or self._ledger.assignment)

    @property
    def places(self) -> list[Corners]:
        return self._area.slots

    @property
    def departed(self) -> list[Corners]:
        return [gone.place.corners for gone in self._ledger.gone]

    @property
    def margin(self) -> float | None:
        return self._ledger.assignment.margin if self._ledger.assignment else None

    def cards(self, seen: Observation) -> list[CardView]:
        return [
            self._shared.show(seen, held.place, held.key, self._calls.ids.get(held.key))
            for held in self._playing.values()
        ]

    def warnings(self, seen: Observation, ordered: tuple[CardView, ...]) -> tuple[TableWarning, ...]:
        return self._calls.warnings(seen, ordered)

    def update(self, seen: Observation, final: bool) -> list[RefereeEvent]:
        if self._area.area != self._shared.area:
            self._area = PlayArea(self._shared.area)
        self._follow(seen)
        hidden = [
            (held.place, held.shown)
            for held in self._playing.values()
            if held.place.hidden and not held.place.outside
        ]
        self.cropped = any(held.place.outside for held in self._playing.values())
        reaching = self._shared.reaching(seen, self.places, bool(hidden))
        unread = [(held.arrived, held.layer) for held in self._playing.values() if not held.place.card]
        self._now = Unsettled(reaching, hidden, seen.pending, len(self._playing), unread)
        events: list[RefereeEvent] = []
        departed = self.departed
        for event in self._ledger.decide(seen.t, self._now, final):
            if isinstance(event, TakeEvent):
                self._area.note_take([*departed, *(held.place.corners for held in self._playing.values())])
                self._area.expect_winnings(seen.t, event.cards)
                self._calls.in_game = True
            elif event.code == "swept":
                self._area.clear()
                self._calls.in_game = False
            self._calls.restart(seen.t)
            events.append(event)
        if self._ledger.assignment:  # they may be shown to the others before the verdict
            self._area.expect_winnings(seen.t, [gone.place.card for gone in self._ledger.gone])
        left = self._ledger.last_departure
        hold = bool(self._ledger.assignment) or (left is not None and seen.t - left < AT_ONCE_SECONDS)
        faces = {
            held.key: self._shared.corrections.get(held.key, held.place.card)
            for held in self._playing.values()
        }
        settled = self._calls.note(seen, faces, self.busy) and not hold
        if seen.blind or not (settled or final):
            return events
        calls = self._calls.update(seen, self.cards(seen), self._shared.missed_after)
        return events + calls

    def _follow(self, seen: Observation) -> None:
        """Tell the ledger of each card that has left or arrived."""
        t = seen.t
        playing = {place.key: place for place in self._area.select(seen)}
        arrivals = [place for key, place in playing.items() if key not in self._playing]
        reread: list[Corners] = []
        for key in sorted(self._playing.keys() - playing.keys()):
            held = self._playing.pop(key)
            vanished = held.place.hidden and all(place.key != key for place in seen.places)
            if vanished and held.shown - held.arrived < GRIP_SECONDS:  # it was passing by in a hand
                self._ledger.note_bare(held.place.corners)
            elif vanished:
                overlaid = self._overlaid(held, arrivals)
                self._ledger.depart(replace(self._departure(t, held), overlaid=overlaid))
                self._calls.restart(t)
                reread += [held.place.corners] if overlaid and held.place.card else []
        for place in arrivals:
            disputed = any(same_place(place.corners, corners) for corners in reread)
            held = _InPlay(place, place.key, t, t, self._layer(t, place), disputed)
            self._playing[place.key] = held
            self._enter(held, place)
        for key, held in self._playing.items():
            place = playing[key]
            if held.place.hidden and not place.hidden and self._relaid(held, place):
                self._ledger.depart(replace(self._departure(t, held), doubtful=True))
            if place.card != held.place.card and t - held.arrived < ONE_BY_ONE_SECONDS:
                self._enter(held, place)  # only now is it read rightly
            held.place, held.shown = place, held.shown if place.hidden else t

    def _enter(self, held: _InPlay, place: Place) -> None:
        """Tell the ledger of a card that was laid. One that has only come back is no new card."""
        if back := self._ledger.arrive(held.arrived, place, held.layer):
            held.key, held.arrived = back.key, -math.inf

    def _departure(self, t: float, held: _InPlay) -> Departure:
        place, shared = held.place, self._shared
        unseen = place.outside or shared.unseen_at > held.shown or t - place.glimpsed > MEMORY_SECONDS
        card = shared.corrections.get(held.key, place.card)
        disputed = held.disputed and held.key not in shared.corrections
        return Departure(t, place, held.key, card, held.shown, unseen=unseen, disputed=disputed)

    def _overlaid(self, held: _InPlay, arrivals: Sequence[Place]) -> bool:
        """Return whether a card that has just come in its place may be the same one, read otherwise."""
        corners = held.place.corners
        unseen = held.place.bared == math.inf and len(self._shared.trails.grips(corners, held.shown)) < 2
        in_its_place = [new for new in arrivals if same_place(new.corners, corners)]
        return any(unseen or not new.card or not held.place.card for new in in_its_place)

    def _layer(self, t: float, place: Place) -> Visit | None:
        """Return the hand that laid a card: the last to grip it, or else the one that came nearest."""
        visits = self._shared.trails.visits(place.corners, t - AT_ONCE_SECONDS)
        return max(visits, key=lambda visit: (min(visit.grip, FIRM), visit.arrived), default=None)

    def _relaid(self, held: _InPlay, place: Place) -> bool:
        """Return whether two players had it and it has moved, so that this may be its twin."""
        if held.place.bared == math.inf and shift(held.place.corners, place.corners) <= _RELAID:
            return False
        grips = self._shared.trails.grips(place.corners, held.shown)
        return any(not self._shared.trails.same_player(grips[0], grip) for grip in grips)
