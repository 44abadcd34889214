"""A camera or stream: read on its own thread, so that the newest frame wins and none queues up."""

import threading
import time
from collections.abc import Callable, Iterator

import cv2

from gawp.capture._backend import CONNECT_TIMEOUT_MS, describe, retrieve
from gawp.capture._frames import Frame, Notice, OnNotice, Source, Wanted
from gawp.capture._health import LOST_AFTER, PictureHealth

_STALE_AFTER = 1.0  # seconds; an older frame, left by a source that then stopped, is no longer the table
_RETRY_EVERY = 0.5  # seconds between attempts to reconnect
_POLL_EVERY = 0.1  # seconds; Windows delivers Ctrl-C only between waits
_BAD_FRAMES = 2  # in a row before reconnecting: one may be a damaged JPEG


class LiveSource(Source):
    """Takes over an open capture, and calls `reconnect` for another whenever that one fails."""

    live = True

    def __init__(
        self,
        name: str,
        capture: cv2.VideoCapture,
        reconnect: Callable[[], cv2.VideoCapture],
        on_notice: OnNotice,
        patience: float | None,
        fps: float = 0.0,
    ) -> None:
        self.fps = fps
        self.description = describe(name, capture, fps)
        self._name, self._reconnect, self._on_notice, self._patience = name, reconnect, on_notice, patience
        self._closed = threading.Event()
        self._arrival = threading.Condition()
        self._newest: Frame | None = None
        self._waiting_for: Wanted | None = None  # set only while the consumer waits, so safe to call
        self._started = time.perf_counter()
        self._grabbed_at = 0.0
        self._reader = threading.Thread(target=self._read, args=(capture,), name="camera", daemon=True)
        self._reader.start()

    def frames(self, wanted: Wanted | None = None) -> Iterator[Frame]:
        health = PictureHealth(self._name)
        while not self._closed.is_set():
            frame = self._take_newest(wanted)
            silence = self._now() - self._grabbed_at
            if frame is not None:
                self._tell(health.see(frame))
                yield frame
            elif self._patience is not None and silence > self._patience:
                message = f"Nothing has come from {self._name} for {self._patience:g} s, so it has ended."
                self._tell([Notice("gone", message)])
                return
            elif silence > LOST_AFTER:
                self._tell(health.silent())

    def close(self) -> None:
        self._closed.set()
        # Python aborts if it exits while a thread is inside OpenCV, so wait, but not for a hung driver.
        self._reader.join(CONNECT_TIMEOUT_MS / 1000 + 1)

    def _now(self) -> float:
        return time.perf_counter() - self._started

    def _tell(self, notices: list[Notice]) -> None:
        for notice in notices:
            self._on_notice(notice)

    def _take_newest(self, wanted: Wanted | None) -> Frame | None:
        with self._arrival:
            if self._newest is None:
                self._waiting_for = wanted
                self._arrival.wait(_POLL_EVERY)
                self._waiting_for = None
            frame, self._newest = self._newest, None
        return frame if frame is not None and self._now() - frame.t < _STALE_AFTER else None

    def _read(self, capture: cv2.VideoCapture) -> None:
        while True:
            failures = 0
            while failures < _BAD_FRAMES and not self._closed.is_set():
                failures = 0 if self._read_one(capture) else failures + 1
            capture.release()
            if self._closed.wait(_RETRY_EVERY):
                return
            capture = self._reconnect()

    def _read_one(self, capture: cv2.VideoCapture) -> bool:
        try:
            if not capture.grab():
                return False
            t = self._now()
            with self._arrival:
                if self._waiting_for is not None and not self._waiting_for(t):
                    self._grabbed_at = t
                    return True
            image = retrieve(capture)
        except cv2.error:  # V4L2 raises on an empty JPEG
            return False
        if image is not None:
            with self._arrival:
                self._newest, self._grabbed_at = Frame(t, image), t
                self._arrival.notify()
        return image is not None
