"""A video file: every frame, in order, with the time at which it was filmed."""

import os
import threading
from collections.abc import Iterator
from pathlib import Path

import cv2

from gawp._errors import GawpError
from gawp.capture._backend import capture_file, codec_of, describe, retrieve, size_of
from gawp.capture._frames import Frame, Notice, OnNotice, Source, Wanted

# Up to 1080p one thread decodes far faster than real time, for a third less CPU than several.
_ONE_THREAD_PIXELS = 1920 * 1080
# Frames that may fail in a row before the video counts as over: several seconds of damage.
_DAMAGED_FRAMES = 150
# Seconds by which a whole video may fall short of its stated length, which is often an estimate.
_LENGTH_SLACK = 1.0
_USUAL_FPS = 30.0  # for a file with neither timestamps nor a rate


class RecordedVideo(Source):
    live = False

    def __init__(self, name: str, capture: cv2.VideoCapture, on_notice: OnNotice) -> None:
        self._name, self._capture, self._on_notice = name, capture, on_notice
        self._lock = threading.Lock()  # releasing a capture while it decodes would crash
        self.fps = max(capture.get(cv2.CAP_PROP_FPS), 0.0)
        self.description = describe(name, capture, self.fps)
        self._interval = 1 / (self.fps or _USUAL_FPS)
        self._stated_frames = capture.get(cv2.CAP_PROP_FRAME_COUNT)

    def frames(self, wanted: Wanted | None = None) -> Iterator[Frame]:
        count, t = 0, -self._interval
        while (stamp := self._grab()) is not None:
            count += 1
            t = stamp if stamp > t else t + self._interval  # raw streams have no stamps
            if wanted is None or wanted(t):
                with self._lock:
                    image = retrieve(self._capture)
                if image is not None:
                    yield Frame(t, image)
        if self._capture.isOpened():
            self._check_length(count, t)

    def close(self) -> None:
        with self._lock:
            self._capture.release()

    def _grab(self) -> float | None:
        """Decode the next frame that can be, and give its timestamp in seconds."""
        with self._lock:
            if any(self._capture.grab() for _ in range(_DAMAGED_FRAMES)):
                return max(self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, 0.0)
        return None

    def _check_length(self, count: int, t: float) -> None:
        if count == 0:
            raise GawpError(f"{self._name}: the video is damaged, and no frame of it can be read")
        length = self._stated_frames * self._interval
        if count < self._stated_frames and t + self._interval < length - _LENGTH_SLACK:
            message = f"{self._name} is cut off: it ends at {t:.1f} s of {length:.1f} s."
            self._on_notice(Notice("cut_off", message))


def open_video_file(path: Path, on_notice: OnNotice) -> RecordedVideo:
    try:
        with path.open("rb") as file:
            if not file.read(1):
                raise GawpError(f"{path}: the file is empty")
            capture = _capture_for(path, file.fileno())
    except OSError as error:
        cause = "this is a folder, not a video" if path.is_dir() else (error.strerror or "").lower()
        raise GawpError(f"{path}: {cause}") from error
    if not capture.isOpened() or codec_of(capture) == "ANSI":  # FFmpeg would film a text file
        raise GawpError(f"{path}: not a video, or one that was cut off before its recording was finished")
    return RecordedVideo(str(path), capture, on_notice)


def _capture_for(path: Path, descriptor: int) -> cv2.VideoCapture:
    location = str(path.absolute())  # else FFmpeg takes "game:1.mp4" for a protocol
    if os.name == "posix" and os.fsencode(location) != location.encode(errors="replace"):
        location = f"/dev/fd/{descriptor}"  # OpenCV crashes on a name that is not valid UTF-8
    capture = capture_file(location, threads=1)
    width, height = size_of(capture)
    return capture_file(location) if width * height > _ONE_THREAD_PIXELS else capture
