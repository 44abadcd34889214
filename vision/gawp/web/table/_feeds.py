"""Where the page's frames come from: a browser, a camera of this machine, or a recording."""

import io
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Literal

import cv2
import numpy as np
import PIL.Image

from gawp._errors import GawpError
from gawp.capture._frames import Frame, Notice, Wanted
from gawp.capture._video import open_source
from gawp.web._room import Client
from gawp.web.table._clock import Clock

MAX_FRAME_PIXELS = 4096 * 2304  # any 4K camera
SILENT_SECONDS = 3.0  # without a frame, after which a camera counts as gone
_STILL_SECONDS = 0.1  # between repeats of a recording's frame while it stands still


class Feed(ABC):
    """Frames stamped by the table's clock, until it is closed."""

    kind: Literal["browser", "phone", "machine", "recording"]
    label = ""
    fault: str | None = None  # why no good picture is coming, if the source has said

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._closed = False
        self.last_frame = -SILENT_SECONDS

    @property
    def silent(self) -> bool:
        return self._clock.now() - self.last_frame >= SILENT_SECONDS

    @abstractmethod
    def frames(self, wanted: Wanted) -> Iterator[Frame]: ...

    def rewind(self) -> None:  # noqa: B027
        """A new game begins."""

    def close(self) -> None:
        self._closed = True


class BrowserFeed(Feed):
    """JPEG frames from the laptop's page or from a phone. The newest wins."""

    def __init__(self, clock: Clock) -> None:
        super().__init__(clock)
        self.kind = "browser"
        self._arrival = threading.Condition()
        self._newest: tuple[float, bytes] | None = None
        self._phone: str | None = None
        self._phone_seen = -SILENT_SECONDS

    def push(self, sender: Client, jpeg: bytes) -> bool:
        """Whether the frame is used. A phone that starts filming takes over from the laptop."""
        _check_frame(jpeg)
        now = self._clock.now()
        if not sender.is_host:
            if now - self._phone_seen >= SILENT_SECONDS:
                self._phone, self.kind = sender.id, "phone"
            if sender.id != self._phone:
                raise GawpError("Another phone is the camera. Close that page first.")
            self._phone_seen = now
        if sender.is_host != (self.kind == "browser"):
            return False
        with self._arrival:
            self._newest, self.last_frame = (now, jpeg), now
            self._arrival.notify()
        return True

    def frames(self, wanted: Wanted) -> Iterator[Frame]:
        while True:
            with self._arrival:
                self._arrival.wait_for(lambda: self._newest or self._closed)
                newest, self._newest = self._newest, None
            if self._closed or newest is None:
                return
            t, jpeg = newest
            if (
                wanted(t)
                and (image := cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)) is not None
            ):
                yield Frame(t, image)

    def close(self) -> None:
        with self._arrival:
            super().close()
            self._arrival.notify()


def _check_frame(jpeg: bytes) -> None:
    """By its header alone: a small file can claim to be a huge picture."""
    try:
        width, height = PIL.Image.open(io.BytesIO(jpeg), formats=["JPEG"]).size
    except (OSError, ValueError, PIL.Image.DecompressionBombError):
        raise GawpError("The camera sent something that is not a picture.") from None
    if width * height > MAX_FRAME_PIXELS:
        raise GawpError(f"The camera's picture is too large: {width} × {height}.")


class SourceFeed(Feed):
    """What `--source` names. A recording plays at its own speed, and stands still unless `playing()`."""

    def __init__(self, clock: Clock, source: str, playing: Callable[[], bool]) -> None:
        super().__init__(clock)
        self._name, self._playing = source, playing
        self._source = open_source(source, self._note)
        self._rewound = False
        self.kind = "machine" if self._source.live else "recording"
        self.label = self._source.description

    def frames(self, wanted: Wanted) -> Iterator[Frame]:
        return self._live(wanted) if self._source.live else self._recorded()

    def rewind(self) -> None:
        self._rewound = True

    def close(self) -> None:
        super().close()
        self._source.close()

    def _note(self, notice: Notice) -> None:
        self.fault = None if notice.code in ("back", "resized") else notice.message

    def _live(self, wanted: Wanted) -> Iterator[Frame]:
        for frame in self._source.frames(lambda _: wanted(self._clock.now())):
            self.last_frame = self._clock.now()
            yield Frame(self.last_frame, frame.image)

    def _recorded(self) -> Iterator[Frame]:
        t = self._clock.now()
        while not self._closed:
            self._rewound = False
            for step, frame in self._steps():
                self.last_frame = t = t + step
                self._clock.reach(t)
                if self._closed or self._rewound:
                    break
                yield Frame(t, frame.image)
            self._source.close()
            if not self._closed:
                self._source, self.fault = open_source(self._name, self._note), None

    def _steps(self) -> Iterator[tuple[float, Frame]]:
        """Each frame with the seconds since the one before. The last frame stays for good."""
        shown: Frame | None = None
        for frame in self._source:
            yield frame.t - shown.t if shown else _STILL_SECONDS, frame
            shown = frame
            while not self._playing():
                yield _STILL_SECONDS, frame
        while shown:
            yield _STILL_SECONDS, shown
