"""The referee at work on its own thread, so that no buzz waits for a frame to be read."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from queue import SimpleQueue

from gawp.capture import Frame
from gawp.common import GawpError, Image
from gawp.reading import Profile, Table
from gawp.referee import RefereeCore, RefereeEvent, View
from gawp.replay import ReplayBuffer, as_jpeg
from gawp.web import Room
from gawp.web.table._feeds import Feed
from gawp.web.table._held_up import HeldUp

_PREVIEW_SECONDS = 0.05  # at least, between pictures for the page: every frame at 15 fps, half at 30
_SHORTEST_REST_SECONDS = 0.06  # The page waits this long between frames anyway.
_POSITION_SECONDS = 0.25  # the steps in which a recording's progress is reported
_GOODBYE_SECONDS = 5.0  # Python aborts if it exits while a thread is inside OpenCV.


@dataclass(frozen=True, slots=True)
class Report:
    """How things stood at one frame."""

    view: View
    held_up: Table | None = None  # cards that are being shown to the camera
    position: float = 0.0  # seconds into a recording
    ended: bool = False  # that recording is over


class RefereeThread:
    """`on_sight` gets each change, on the server's loop. No other thread touches the referee."""

    def __init__(
        self, feed: Feed, room: Room, referee: RefereeCore, on_sight: Callable[[Sequence[RefereeEvent]], None]
    ) -> None:
        self.feed = feed
        self.report = Report(View())
        self.fault: str | None = None
        self.image: Image | None = None
        self.profile: Profile | None = None
        self.in_game = False
        self.recorder = ReplayBuffer()
        self._room, self._referee, self._on_sight = room, referee, on_sight
        self._orders: SimpleQueue[tuple[RefereeCore, Callable[[RefereeCore], object]]] = SimpleQueue()
        self._sent, self._sent_for = Report(View()), referee
        self._held_up = HeldUp()
        self._previewed = float("-inf")

    @property
    def view(self) -> View:
        return self.report.view

    def replace_referee(self, referee: RefereeCore) -> None:
        self._referee, self.report = referee, Report(self.view)

    def order(self, action: Callable[[RefereeCore], object]) -> None:
        """Have something done to the referee before the next frame, however long that is in coming."""
        self._orders.put((self._referee, action))

    @contextmanager
    def watching(self) -> Iterator[None]:
        thread = threading.Thread(target=self.watch, name="referee", daemon=True)
        thread.start()
        try:
            yield
        finally:
            self.feed.close()
            thread.join(_GOODBYE_SECONDS)

    def watch(self) -> None:
        """Referee frames until the feed is closed."""
        referee = self._referee
        try:
            for frame in self.feed.frames(lambda t: self._preview_due(t) or self._wants(t)):
                if referee is self._referee:  # else the frame may be from before a recording was cued
                    self._handle(referee, frame)
                referee = self._referee
        except GawpError as error:
            self.feed.fault = str(error)

    def _wants(self, t: float) -> bool:
        return not self._orders.empty() or self._referee.wants(t)

    def _preview_due(self, t: float) -> bool:
        return self.feed.kind in ("machine", "recording") and not 0 <= t - self._previewed < _PREVIEW_SECONDS

    def _handle(self, referee: RefereeCore, frame: Frame) -> None:
        fresh, self.image = frame.image is not self.image, frame.image
        jpeg = None
        try:
            if self._wants(frame.t):
                jpeg = self._look(referee, frame)
                self.fault = None
        except Exception:  # One bad frame must not end the evening.
            if self.fault is None:
                logging.getLogger(__name__).exception("A frame could not be read.")
            self.fault = "I cannot read this picture. I will keep trying."
            referee.reset()
        # A picture that stands still is repeated only for pages that have just been opened.
        if self._preview_due(frame.t) and (fresh or frame.t - self._previewed >= 1):
            self._previewed = frame.t
            if loop := self._room.loop:
                loop.call_soon_threadsafe(self._room.show, jpeg or as_jpeg(frame.image))

    def _look(self, referee: RefereeCore, frame: Frame) -> bytes:
        """Referee one frame, and return it as a JPEG."""
        while not self._orders.empty():
            meant, action = self._orders.get()
            with suppress(GawpError):  # A corrected card has been taken meanwhile, as the page will show.
                action(meant)
        if referee is not self._sent_for:
            self._held_up, self._sent = HeldUp(), Report(View())
        held_up = self._held_up.update(frame, self._sent.view, self.profile, self.in_game)
        # Cards that are held up hide the table, and must not pass for a part of the game.
        events = [] if held_up and self.in_game else referee.update(frame.t, frame.image)
        position = self.feed.position // _POSITION_SECONDS * _POSITION_SECONDS
        report = Report(referee.view, held_up, position, self.feed.ended)
        jpeg = self.recorder.add(frame.t, frame.image, report.view, events, frame.jpeg)
        if events or referee is not self._sent_for or report != self._sent:
            self._sent, self._sent_for = report, referee
            self._room.run(partial(self._deliver, referee, report, events))
        self._ask_for_rest(referee)
        return jpeg

    def _ask_for_rest(self, referee: RefereeCore) -> None:
        """Tell the laptop's page how long it need send no frame, since the referee would pass over it."""
        seconds = self.feed.seconds_until(referee.next_look)
        if self.feed.kind == "browser" and seconds > _SHORTEST_REST_SECONDS and (loop := self._room.loop):
            rest = {"type": "rest", "seconds": seconds}
            loop.call_soon_threadsafe(self._room.tell, rest, lambda client: client.is_host)

    def _deliver(self, referee: RefereeCore, report: Report, events: Sequence[RefereeEvent]) -> None:
        if referee is self._referee:  # else it was watching the game before this one
            self.report = report
            self._on_sight(events)
