"""A video file: every frame, in order, with the time at which it was filmed."""

import stat
import threading
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path

import av

from gawp.capture._containers import open_container
from gawp.capture._decoder import Decoder, NoVideoError
from gawp.capture._formats import FRAME_SIDE
from gawp.capture._frames import Frame, OnAlert, Source, SourceAlert, Wanted
from gawp.common import GawpError

# Seconds by which a whole video may fall short of its stated length, which is often an estimate.
_LENGTH_SLACK = 1.0
_USUAL_FPS = 30.0  # for a file with neither timestamps nor a rate
_ROUNDING = 1e-3  # seconds; a start that was once a frame's time still includes that frame


class RecordedVideo(Source):
    """Begins `start` seconds in. Frames keep the times that they have when it is read from the beginning."""

    live = False

    def __init__(
        self, name: str, decoder: Decoder, reopen: Callable[[], Decoder], on_alert: OnAlert, start: float
    ) -> None:
        self._name, self._on_alert, self._start = name, on_alert, start
        self.description, self.fps = decoder.description, decoder.fps
        self.duration, self.created = decoder.duration, decoder.created
        self._decoder = _wound_to(start, decoder, reopen) if start > 0 else decoder
        self._pictures = self._decoder.pictures()
        self._interval = 1 / (self.fps or _USUAL_FPS)
        self._t = -self._interval
        self._any_picture = False
        self._lock = threading.Lock()  # closing a decoder while it works would crash
        self._closed = False

    def frames(self, wanted: Wanted | None = None) -> Iterator[Frame]:
        while True:
            with self._lock:
                if self._closed:
                    return
                picture = next(self._pictures, None)
            if picture is None:
                self._check_length()
                return
            stamp = picture.stamp
            # Raw streams have no stamps, and joined files repeat theirs.
            self._t = t = max(
                stamp if stamp is not None and stamp > self._t else self._t + self._interval, 0.0
            )
            given = t >= self._start - _ROUNDING and (wanted is None or wanted(t))
            if self._any_picture and not given:
                continue
            with self._lock:
                image = None if self._closed else picture.image()
            self._any_picture |= image is not None
            if given and image is not None:
                yield Frame(t, image)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._decoder.close()

    def _check_length(self) -> None:
        if not self._any_picture:
            # FFmpeg forgets the size of some kinds of frame as it refuses them.
            or_large = "" if all(self._decoder.size) else f" or over the limit of {FRAME_SIDE} pixels a side"
            raise GawpError(f"{self._name}: the video is damaged{or_large}, and no frame of it can be read")
        if self.duration and max(self._t, self._decoder.reached) < self.duration - _LENGTH_SLACK:
            message = f"The video is cut off: it ends at {self._t:.1f} s of {self.duration:.1f} s."
            self._on_alert(SourceAlert("cut_off", message))


def _wound_to(start: float, decoder: Decoder, reopen: Callable[[], Decoder]) -> Decoder:
    """Return a decoder that stands at or before the start.

    A format with no index may overshoot or lose the time, and is then read from its beginning.
    """
    decoder.seek(start)
    first = next(decoder.pictures(), None)
    if first is not None and first.stamp is not None and first.stamp <= start + _ROUNDING:
        decoder.seek(start)
        return decoder
    decoder.close()
    return reopen()


def open_video_file(path: Path, on_alert: OnAlert, start: float) -> RecordedVideo:
    try:
        facts = path.stat()
    except (OSError, ValueError) as error:
        raise GawpError(f"{path}: {_cause(error)}") from None
    if stat.S_ISDIR(facts.st_mode):
        raise GawpError(f"{path}: this is a folder, not a video")
    if stat.S_ISREG(facts.st_mode) and not facts.st_size:
        raise GawpError(f"{path}: the file is empty")

    def decoder() -> Decoder:
        try:
            return Decoder(str(path), open_container(path))
        except MemoryError:
            raise
        except (av.FFmpegError, NoVideoError) as error:
            raise GawpError(f"{path}: {_cause(error)}") from None

    video = RecordedVideo(str(path), decoder(), decoder, on_alert, start)
    video.created = video.created or datetime.fromtimestamp(max(facts.st_mtime, 0), UTC)
    return video


def _cause(error: Exception) -> str:
    if isinstance(error, (FileNotFoundError, NotADirectoryError)):
        return "no such file or directory"
    if isinstance(error, PermissionError):
        return "permission denied"
    return "not a video, or one that was cut off before its recording was finished"
