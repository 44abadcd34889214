"""The referee at work on its own thread, so that no buzz waits for a frame to be read."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from queue import SimpleQueue

import cv2

from gawp._arrays import Image
from gawp._errors import GawpError
from gawp.capture._frames import Frame
from gawp.referee._events import Event
from gawp.referee._referee import Referee
from gawp.referee._view import View
from gawp.web._room import Room
from gawp.web.table._feeds import Feed

_PREVIEW_SECONDS = 0.05  # at least, between pictures for the page: every frame at 15 fps, half at 30
_PREVIEW_SIDE = 1280  # pixels
_JPEG_QUALITY = 80
_GOODBYE_SECONDS = 5.0  # Python aborts if it exits while a thread is inside OpenCV.


class Lookout:
    """`on_sight` gets each change, on the server's loop. Only the lookout's thread touches the referee."""

    def __init__(
        self, feed: Feed, room: Room, referee: Referee, on_sight: Callable[[Sequence[Event]], None]
    ) -> None:
        self.feed = feed
        self.view = View()
        self.fault: str | None = None
        self.image: Image | None = None
        self._room, self._referee, self._on_sight = room, referee, on_sight
        self._orders: SimpleQueue[tuple[Referee, Callable[[Referee], object]]] = SimpleQueue()
        self._reported = View()
        self._previewed = float("-inf")

    def replace_referee(self, referee: Referee) -> None:
        self._referee = referee

    def order(self, action: Callable[[Referee], object]) -> None:
        """Have something done to the referee before the next frame."""
        if not self.feed.silent:
            self._orders.put((self._referee, action))

    @contextmanager
    def watching(self) -> Iterator[None]:
        thread = threading.Thread(target=self.watch, name="lookout", daemon=True)
        thread.start()
        try:
            yield
        finally:
            self.feed.close()
            thread.join(_GOODBYE_SECONDS)

    def watch(self) -> None:
        """Until the feed is closed."""
        try:
            for frame in self.feed.frames(lambda t: self._preview_due(t) or self._wants(t)):
                self._handle(frame)
        except GawpError as error:
            self.feed.fault = str(error)

    def _wants(self, t: float) -> bool:
        return not self._orders.empty() or self._referee.wants(t)

    def _preview_due(self, t: float) -> bool:
        return self.feed.kind in ("machine", "recording") and t - self._previewed >= _PREVIEW_SECONDS

    def _handle(self, frame: Frame) -> None:
        fresh, self.image = frame.image is not self.image, frame.image
        referee = self._referee
        try:
            if self._wants(frame.t):
                self._look(referee, frame)
                self.fault = None
        except Exception:  # One bad frame must not end the evening.
            if self.fault is None:
                logging.getLogger(__name__).exception("A frame could not be read.")
            self.fault = "I cannot read this picture. The terminal has the details."
            referee.reset()
        # A picture that stands still is repeated only for pages that have just been opened.
        if self._preview_due(frame.t) and (fresh or frame.t - self._previewed >= 1):
            self._previewed = frame.t
            if loop := self._room.loop:
                loop.call_soon_threadsafe(self._room.show, as_jpeg(frame.image))

    def _look(self, referee: Referee, frame: Frame) -> None:
        while not self._orders.empty():
            meant, action = self._orders.get()
            try:
                action(meant)
            except GawpError as error:
                self._room.run(partial(self._room.tell, {"type": "error", "message": str(error)}))
        events, view = referee.update(frame.t, frame.image), referee.view
        if events or view != self._reported:
            self._reported = view
            self._room.run(partial(self._report, referee, events, view))

    def _report(self, referee: Referee, events: Sequence[Event], view: View) -> None:
        self.view = view
        if referee is self._referee:  # else it was watching the game before this one
            self._on_sight(events)


def as_jpeg(image: Image) -> bytes:
    """Small enough for a page."""
    scale = _PREVIEW_SIDE / max(image.shape[:2])
    if scale < 1:
        size = [max(1, round(side * scale)) for side in image.shape[1::-1]]
        image = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])[1].tobytes()
