"""A camera or stream: read on its own thread, so that the newest frame wins and none queues up."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from typing import Protocol

from gawp.capture._frames import Frame, OnAlert, Picture, Source, SourceAlert, Wanted
from gawp.capture._health import LOST_AFTER, PictureHealth
from gawp.common import GawpError

_STALE_AFTER = 1.0  # seconds; an older frame, left by a source that then stopped, is no longer the table
_RETRY_EVERY = 0.5  # seconds between attempts to reconnect
_POLL_EVERY = 0.1  # seconds; Windows delivers Ctrl-C only between waits
_BAD_FRAMES = 5  # in a row before reconnecting: a few may be damaged JPEGs
_CLOSE_WITHIN = 6.0  # seconds: longer than any connection waits, but not for ever, as a hung driver would


class Connection(Protocol):
    """One opening of a camera or a stream."""

    description: str
    fps: float

    def pictures(self) -> Iterator[Picture]:
        """Yield each picture as it arrives, until the connection fails."""

    def close(self) -> None: ...


class LiveSource(Source):
    """Takes over a connection, and calls `reconnect` for another whenever that one fails."""

    live = True

    def __init__(
        self,
        name: str,
        connection: Connection,
        reconnect: Callable[[], Connection],
        on_alert: OnAlert,
        patience: float | None,
    ) -> None:
        self.description, self.fps = connection.description, connection.fps
        self._name, self._reconnect, self._on_alert, self._patience = name, reconnect, on_alert, patience
        self._closed = threading.Event()
        self._arrival = threading.Condition()
        self._newest: Frame | None = None
        self._waiting_for: Wanted | None = None  # set only while the consumer waits, so safe to call
        self._started = time.perf_counter()
        self._arrived_at = 0.0
        self._reader = threading.Thread(target=self._read, args=(connection,), name="camera", daemon=True)
        self._reader.start()

    def frames(self, wanted: Wanted | None = None) -> Iterator[Frame]:
        health = PictureHealth(self._name)
        while not self._closed.is_set():
            frame = self._take_newest(wanted)
            silence = self._now() - self._arrived_at
            if frame is not None:
                self._tell(health.see(frame))
                yield frame
            elif self._patience is not None and silence > self._patience:
                message = f"Nothing has come from {self._name} for {self._patience:g} s, so it has ended."
                self._tell([SourceAlert("gone", message)])
                return
            elif silence > LOST_AFTER:
                self._tell(health.silent())

    def close(self) -> None:
        self._closed.set()
        self._reader.join(_CLOSE_WITHIN)  # Python aborts if it exits while a thread is inside OpenCV

    def _now(self) -> float:
        return time.perf_counter() - self._started

    def _tell(self, alerts: list[SourceAlert]) -> None:
        for alert in alerts:
            self._on_alert(alert)

    def _take_newest(self, wanted: Wanted | None) -> Frame | None:
        with self._arrival:
            if self._newest is None:
                self._waiting_for = wanted
                self._arrival.wait(_POLL_EVERY)
                self._waiting_for = None
            frame, self._newest = self._newest, None
        return frame if frame is not None and self._now() - frame.t < _STALE_AFTER else None

    def _read(self, first: Connection) -> None:
        self._follow(lambda: first)
        while not self._closed.wait(_RETRY_EVERY):
            self._follow(self._reconnect)

    def _follow(self, connect: Callable[[], Connection]) -> None:
        """Read pictures until the connection fails. The consumer learns of that from the silence."""
        with suppress(GawpError, MemoryError), closing(connect()) as connection:
            failures = 0
            for picture in connection.pictures():
                failures = 0 if self._offer(picture) else failures + 1
                if failures == _BAD_FRAMES or self._closed.is_set():
                    return

    def _offer(self, picture: Picture) -> bool:
        """Pass a picture on to the consumer. Return False if it is damaged."""
        t = self._now()
        with self._arrival:
            if self._waiting_for is not None and not self._waiting_for(t):
                self._arrived_at = t
                return True
        image = picture.image()
        if image is not None:
            with self._arrival:
                self._newest, self._arrived_at = Frame(t, image), t
                self._arrival.notify()
        return image is not None
