"""The referee: it has each frame tracked, and its game followed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from gawp.common import GawpError, Image, bearing
from gawp.drawing import marked_still
from gawp.reading import Profile, reading_order
from gawp.referee._events import Evidence, IdleShoutEvent, RefereeEvent, ShoutEvent, TakeEvent
from gawp.referee._game import LayoutFollower, RefereeContext
from gawp.referee._grid import GridFollower
from gawp.referee._seating import Seating
from gawp.referee._sight import SightMonitor
from gawp.referee._view import Area, CardView, HandView, View
from gawp.rules import Card, ShoutTiming
from gawp.tracking import Observation, Tracker, typical_size

_FEWEST_FOR_A_MIDDLE = 8  # cards: fewer may be a corner of the layout that is being dealt
_TICKS = 2**20  # to a second: a power of two, so that a float holds any span of them exactly


class RefereeCore:
    """Frames and shouts in, events out. The same frames always give the same events. Not thread-safe.

    It follows a grid, unless `piles` makes another kind of game.
    Without `hands` it has only the cards to go by.
    """

    def __init__(
        self,
        threes: bool = False,
        missed_after: float | None = 10.0,
        area: Area | None = None,
        profile: Profile | None = None,
        piles: Callable[[RefereeContext], LayoutFollower] | None = None,
        hands: bool = True,
    ) -> None:
        self._size, self._piles, self._seating = 3 if threes else 2, piles, Seating()
        self._shared = RefereeContext(area, missed_after)
        self._tracker = Tracker(profile, hands)
        self.reset()

    def reset(self) -> None:
        """Forget the table and any take in progress, and keep the settings."""
        self._tracker.reset()
        self._shared = shared = RefereeContext(self._shared.area, self._shared.missed_after)
        self.game = self._piles(shared) if self._piles else GridFollower(shared, self._size)
        self.seen: Observation | None = None  # the newest
        self._first_at = self._latest_at = 0.0  # the times of frames, as they were given
        self._sight, self._shouts = SightMonitor(), ShoutTiming[ShoutEvent]()
        self._order: tuple[object, Sequence[int]] = [], ()
        self._before: Image | None = None
        self._latest: Image | None = None
        self._measured: object = None  # what the seats' directions were last worked out from

    def begin_game(self, threes: bool) -> None:
        """Forget any take in progress, and keep a grid's cards with their keys and corrections."""
        self._size, self._shouts = 3 if threes else 2, ShoutTiming()
        if isinstance(self.game, GridFollower):
            self.game.begin(self._size)

    def seat(self, seating: Seating, answers: Mapping[float, int] | None = None) -> None:
        """Say who sits where, and who people say made the takes that were called at certain times."""
        self._seating, self._measured = seating, None
        self._shared.trails.answer(answers or {})

    def wants(self, t: float) -> bool:
        """Return whether `update` would look at a frame of that time. If not, it need not be converted."""
        return self._tracker.wants(self._in_ticks(t))

    @property
    def next_look(self) -> float:
        """The earliest time of a frame that it `wants`."""
        return self._tracker.next_look

    def update(self, t: float, image: Image) -> list[RefereeEvent]:
        """Take in a BGR frame, which is kept for a while and must not be written to afterwards."""
        if self.seen and t < self._latest_at:
            self.reset()  # another recording has begun
        if not self.wants(t):
            return []
        self._first_at = self._first_at if self.seen else t
        self._latest, self._latest_at = image, t
        events = self._as_given(self.decide(self._tracker.observe(self._in_ticks(t), image)))
        undisturbed = not self.game.busy and not self.game.departed
        if undisturbed or self._before is None or any(isinstance(event, TakeEvent) for event in events):
            self._before = image
        return events

    def decide(self, seen: Observation) -> list[RefereeEvent]:
        """Return the events of an observation: the half of `update` that needs no pixels."""
        self.seen, notices = seen, self._sight.update(seen, self.game.cropped)
        self._shared.unseen_at = self._sight.unseen_at
        self._find_middle(seen)
        self._shared.trails.record(seen)
        return [*notices, *self._events(seen, final=False)]

    def finish(self) -> list[RefereeEvent]:
        """Return what was being held back, now that the source has ended."""
        return self._as_given(self._events(self.seen, final=True)) if self.seen else []

    def hear(self, shout: ShoutEvent, sure: bool = True) -> None:
        """Take in a shout, timed by the frames' clock.

        One that is not `sure` counts only if a take follows.
        """
        self._shouts.hear(shout.t, shout, sure)

    @property
    def view(self) -> View:
        seen = self.seen
        if not seen:
            return View(area=self._shared.area)
        cards = self.game.cards(seen)
        # Putting them in order fits a plane, which costs more than all the rest. Ids change when cards move.
        if (lying := [(card.key, card.id) for card in cards]) != self._order[0]:
            self._order = lying, reading_order([card.corners for card in cards])
        ordered = tuple(cards[index] for index in self._order[1])
        trails, at_cards = self._shared.trails, self._shared.reaching(seen, self.game.places, self.game.busy)
        hands = tuple(
            HandView(hand.key, seen.in_picture((hand.position,))[0], bearing(hand.owner, trails.middle))
            for hand in seen.hands
            if hand.position and (hand in at_cards or not trails.is_resting(hand))
        )
        area = self._shared.area or self._round_places(seen)
        warnings = self.game.warnings(seen, ordered)
        return View(*seen.size, ordered, area, self.game.busy, warnings, hands, self._latest_at)

    def set_area(self, area: Area | None) -> None:
        """Let only cards in this part of the picture count. With None the layout is found by itself."""
        self._shared.area = area

    def use_profile(self, profile: Profile | None) -> None:
        """Read with another profile from the next frame on, and keep the table."""
        self._tracker.use_profile(profile)

    def correct(self, key: int, card: Card | None) -> None:
        """Overrule the camera on one card of `view`, or with None stop doing so."""
        showing: list[CardView] = self.game.cards(self.seen) if self.seen else []
        keys = {view.key for view in showing}
        if key not in keys:
            raise GawpError("that card is no longer showing on the table")
        kept = {other: face for other, face in self._shared.corrections.items() if other in keys - {key}}
        self._shared.corrections = kept | ({key: card} if card else {})

    def _in_ticks(self, t: float) -> float:
        """Return that time in whole ticks, so that a game gives the same events wherever in a video it lies.

        Otherwise rounding would decide whether a frame comes just within eight seconds of another.
        """
        return (round(self._first_at * _TICKS) + round((t - self._first_at) * _TICKS)) / _TICKS

    def _as_given(self, events: Sequence[RefereeEvent]) -> list[RefereeEvent]:
        """Give the events of the newest frame that frame's own time."""
        now = self._in_ticks(self._latest_at)
        return [replace(event, t=self._latest_at) if event.t == now else event for event in events]

    def _find_middle(self, seen: Observation) -> None:
        """Measure from the middle of a grid. Piles may lie to one side: there, use the picture's."""
        places, trails = self.game.places, self._shared.trails
        if self._measured == (measured := (len(places), seen.size, seen.pose.tobytes())):
            return
        self._measured, (width, height) = measured, seen.size
        trails.card = typical_size(places) or height / 8
        points = [point for corners in places for point in corners]
        if isinstance(self.game, GridFollower) and len(places) > _FEWEST_FOR_A_MIDDLE:
            x, y = ((min(axis) + max(axis)) / 2 for axis in zip(*points, strict=True))
            trails.middle = x, y
        else:
            trails.middle = seen.on_table((width / 2, height / 2))
        trails.players.seat(self._seating.around(seen.in_picture((trails.middle,))[0], seen.size).directions)

    def _events(self, seen: Observation, final: bool) -> list[RefereeEvent]:
        events = [
            self._complete(seen, e) if isinstance(e, TakeEvent) else e for e in self.game.update(seen, final)
        ]
        idle = self._shouts.unanswered(seen.t, self.game.busy or bool(self.game.departed))
        return [*events, IdleShoutEvent(seen.t, idle)] if idle else events

    def _complete(self, seen: Observation, take: TakeEvent) -> TakeEvent:
        places, before, after = tuple(map(seen.in_picture, take.places)), self._before, self._latest
        if before is not None and after is not None:
            take = replace(take, evidence=Evidence(marked_still(before, places), marked_still(after, places)))
        (middle,) = seen.in_picture((self._shared.trails.middle,))
        return replace(take, places=places, middle=middle, shout=self._shouts.answer(take.reached, take.t))

    def _round_places(self, seen: Observation) -> Area | None:
        points = [point for corners in self.game.places for point in seen.in_picture(corners)]
        if not points:
            return None
        xs, ys = ([min(1.0, max(0.0, p[axis] / seen.size[axis])) for p in points] for axis in (0, 1))
        return min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)
