"""Where the page's frames come from: a browser, a camera of this machine, or a recording."""

import hashlib
import io
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Literal

import PIL.Image

from gawp.capture import Frame, SourceAlert, Wanted, decode_frame, open_source
from gawp.common import GawpError
from gawp.web import Client
from gawp.web.table._clock import Clock

MAX_FRAME_PIXELS = 4096 * 2304  # any 4K camera
SILENT_SECONDS = 3.0  # without a frame, after which a camera counts as gone
_STILL_SECONDS = 0.1  # between repeats of a recording's frame while it stands still
_RUN_UP_SECONDS = 10.0  # of a resumed recording are read again at full speed: longer than any take
_LAST_LOOK_SECONDS = 4.0  # at a recording's last frame: enough for the referee to find that it has no match
_TELLING_BYTES = 1 << 16  # of a file tell it from others, wherever it is moved


class Feed(ABC):
    """Frames stamped by the table's clock, until it is closed."""

    kind: Literal["browser", "phone", "machine", "recording"]
    label = ""
    fault: str | None = None  # why no good picture is coming, if the source has said
    video: str | None = None  # what tells a recording from others
    position = 0.0  # seconds into a recording
    ended = False  # a recording has been played to its end

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._closed = False
        self.last_frame = -SILENT_SECONDS

    @property
    def silent(self) -> bool:
        return self._clock.now() - self.last_frame >= SILENT_SECONDS

    @abstractmethod
    def frames(self, wanted: Wanted) -> Iterator[Frame]: ...

    def seconds_until(self, t: float) -> float:
        return t - self._clock.now()

    def cue(self, seconds: float) -> None:  # noqa: B027
        """Make a recording go on from there."""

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
        """Return whether the frame is used. A phone that starts filming takes over from the laptop."""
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
            if wanted(t) and (image := decode_frame(jpeg)) is not None:
                yield Frame(t, image, jpeg)

    def close(self) -> None:
        with self._arrival:
            super().close()
            self._arrival.notify()


def _check_frame(jpeg: bytes) -> None:
    """Refuse a frame that is no JPEG or is too large, by its header alone: a small file can claim to be a
    huge picture.
    """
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
        self._cued: float | None = None
        self.kind = "machine" if self._source.live else "recording"
        self.label = self._source.description
        self.video = None if self._source.live else _fingerprint(source)

    def frames(self, wanted: Wanted) -> Iterator[Frame]:
        return self._live(wanted) if self._source.live else self._recorded()

    def cue(self, seconds: float) -> None:
        self._cued = seconds

    def close(self) -> None:
        super().close()
        self._source.close()

    def _note(self, alert: SourceAlert) -> None:
        self.fault = None if alert.code in ("back", "resized", "cut_off") else alert.message

    def _live(self, wanted: Wanted) -> Iterator[Frame]:
        for frame in self._source.frames(lambda _: wanted(self._clock.now())):
            self.last_frame = self._clock.now()
            yield Frame(self.last_frame, frame.image)

    def _recorded(self) -> Iterator[Frame]:
        while not self._closed:
            resume, self._cued, self.ended = self._cued or 0.0, None, False
            start = max(0.0, resume - _RUN_UP_SECONDS)
            self._source.close()
            self._source, self.fault = open_source(self._name, self._note, start=start), None
            t = self._clock.now() - (resume - start)
            for step, frame in self._steps(resume):
                t += step
                if frame.t >= resume:
                    self._clock.reach(t)
                if self._closed or self._cued is not None:
                    break
                self.last_frame, self.position = self._clock.now(), frame.t
                yield Frame(t, frame.image)
        self._source.close()

    def _steps(self, resume: float) -> Iterator[tuple[float, Frame]]:
        """Yield each frame with the seconds since the one before. The last frame stays for good."""
        shown: Frame | None = None
        for frame in self._source:
            yield frame.t - shown.t if shown else _STILL_SECONDS, frame
            shown = frame
            while frame.t >= resume and not self._playing():
                yield _STILL_SECONDS, frame
        if shown is None:
            if self._closed:
                return
            raise GawpError("No picture of this video can be read.")
        for repeat in count():
            self.ended = repeat * _STILL_SECONDS >= _LAST_LOOK_SECONDS
            yield _STILL_SECONDS, Frame(max(shown.t, resume), shown.image)


def _fingerprint(source: str) -> str:
    telling = source.encode(errors="replace")
    with suppress(OSError, ValueError), Path(source).expanduser().open("rb") as file:
        telling = file.read(_TELLING_BYTES) + str(file.seek(0, io.SEEK_END)).encode()
    return hashlib.sha256(telling).hexdigest()[:12]
