"""The referee of the games that are laid out in a grid."""

from dataclasses import replace

from gawp._arrays import Image
from gawp.reading._look import Look
from gawp.referee._events import Event, Shout, Take
from gawp.referee._evidence import make_evidence
from gawp.referee._umpire import Umpire
from gawp.referee._view import Area, View
from gawp.referee._watcher import Watcher
from gawp.rules._cards import Card


class Referee:
    """Frames and shouts in, events out. The same frames always give the same events. Not thread-safe."""

    def __init__(
        self,
        threes: bool = False,
        missed_after: float | None = 10.0,
        area: Area | None = None,
        profile: Look | None = None,
    ) -> None:
        self._threes, self._area = threes, area
        self.missed_after = missed_after  # seconds, or None for never; may be changed during play
        self._watcher = Watcher(profile)
        self.reset()

    def reset(self) -> None:
        """Forget the table and any take in progress, and keep the settings."""
        self._watcher.reset()
        self._umpire = Umpire(self._threes, self.missed_after, self._area)
        self._before: Image | None = None
        self._latest: Image | None = None
        self._t = -float("inf")

    def begin_game(self, threes: bool) -> None:
        """Forget any take in progress, and keep the cards with their keys and corrections."""
        self._threes = threes
        self._umpire.begin_game(threes)

    def wants(self, t: float) -> bool:
        """Whether `update` would look at a frame of that time. If not, it need not be converted."""
        return self._watcher.wants(t)

    def update(self, t: float, image: Image) -> list[Event]:
        """Take in a BGR frame, which is kept for a while and must not be written to afterwards."""
        if t < self._t:
            self.reset()  # another recording has begun
        if not self.wants(t):
            return []
        self._t, self._latest = t, image
        self._umpire.calls.missed_after = self.missed_after
        seen = self._watcher.observe(t, image, survey=self._umpire.calls.survey_due)
        events = self._with_evidence(self._umpire.update(seen))
        if self._umpire.undisturbed or self._before is None or any(isinstance(e, Take) for e in events):
            self._before = image
        return events

    def finish(self) -> list[Event]:
        """The source has ended: returns what was being held back."""
        return self._with_evidence(self._umpire.finish())

    def hear(self, shout: Shout, sure: bool = True) -> None:
        """A shout, timed by the frames' clock. One that is not `sure` counts only if a take follows."""
        self._umpire.shouts.hear(shout, sure)

    @property
    def view(self) -> View:
        return self._umpire.view

    def set_area(self, area: Area | None) -> None:
        """Only cards in this part of the picture count. With None the layout is found by itself."""
        self._area = area
        self._umpire.set_area(area)

    def correct(self, key: int, card: Card | None) -> None:
        """Overrule the camera on one card of `view`, or with None stop doing so."""
        self._umpire.correct(key, card)

    def _with_evidence(self, events: list[Event]) -> list[Event]:
        before, after = self._before, self._latest
        if before is None or after is None:
            return events
        return [
            replace(event, evidence=make_evidence(before, after, event.places))
            if isinstance(event, Take)
            else event
            for event in events
        ]
