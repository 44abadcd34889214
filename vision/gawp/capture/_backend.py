"""Opening a `cv2.VideoCapture` quietly, and asking what it holds."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import cv2

from gawp._arrays import Image

# Both bound how long closing a dead stream can take, and both outlast a Wi-Fi hiccup.
CONNECT_TIMEOUT_MS = 5000
READ_TIMEOUT_MS = 3000

# FFmpeg would study a stream for seconds and then hand over those seconds late. TCP is OpenCV's own
# choice for RTSP, which it drops when any option is set.
_STREAM_OPTIONS = "fflags;nobuffer|fpsprobesize;0|rtsp_flags;prefer_tcp"
_OPTIONS_VARIABLE = "OPENCV_FFMPEG_CAPTURE_OPTIONS"
_options_lock = threading.Lock()  # the options go by the environment, and would cost a file its first frames


def silence_opencv() -> None:
    """Keep OpenCV's and FFmpeg's logs off the terminal, unless the user has asked for them."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # AV_LOG_QUIET
    if "OPENCV_LOG_LEVEL" not in os.environ:
        getattr(cv2.utils, "logging", cv2).setLogLevel(0)  # the function moved in OpenCV 5


def capture_file(location: str, threads: int = 0) -> cv2.VideoCapture:
    """A video that comes upright. `threads` of 0 lets FFmpeg use every core."""
    with _options_lock:
        return _capture(location, [cv2.CAP_PROP_N_THREADS, threads])


def capture_stream(url: str) -> cv2.VideoCapture:
    """A stream with no buffer of its own. It has one thread, since each further one holds a frame back."""
    settings = [
        cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, CONNECT_TIMEOUT_MS,
        cv2.CAP_PROP_READ_TIMEOUT_MSEC, READ_TIMEOUT_MS,
        cv2.CAP_PROP_N_THREADS, 1,
    ]  # fmt: skip
    with _options_lock, _stream_options():
        capture = _capture(url, settings)
    if codec_of(capture) == "MJPG":
        # Take the JPEGs undecoded: OpenCV's own decoding stretches or garbles them once they change size.
        capture.set(cv2.CAP_PROP_FORMAT, -1)
    return capture


def retrieve(capture: cv2.VideoCapture) -> Image | None:
    """The picture that was last grabbed, or None if it is damaged."""
    retrieved, data = capture.retrieve()
    if not retrieved:
        return None
    if data.ndim == 3:
        return data
    from gawp.capture._photos import PhotoError, load_photo  # files have no need of Pillow

    try:
        # Some webcams end every frame a few bytes early.
        return load_photo(data.tobytes(), strict=False).image
    except PhotoError:
        return None


@contextmanager
def _stream_options() -> Iterator[None]:
    users_own = _OPTIONS_VARIABLE in os.environ
    os.environ.setdefault(_OPTIONS_VARIABLE, _STREAM_OPTIONS)
    try:
        yield
    finally:
        if not users_own:
            del os.environ[_OPTIONS_VARIABLE]


def _capture(location: str, settings: list[int]) -> cv2.VideoCapture:
    silence_opencv()
    capture = cv2.VideoCapture(location, cv2.CAP_FFMPEG, settings)
    capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)  # the default differs between releases
    return capture


def codec_of(capture: cv2.VideoCapture) -> str:
    """The four-letter code of the picture format, or nothing if the backend has no readable one."""
    code = (int(capture.get(cv2.CAP_PROP_FOURCC)) & 0xFFFFFFFF).to_bytes(4, "little").strip(b"\0 ")
    return code.decode().upper() if code.isalnum() else ""


def size_of(capture: cv2.VideoCapture) -> tuple[int, int]:
    """Width and height in pixels."""
    return int(capture.get(cv2.CAP_PROP_FRAME_WIDTH)), int(capture.get(cv2.CAP_PROP_FRAME_HEIGHT))


def describe(name: str, capture: cv2.VideoCapture, fps: float) -> str:
    """What a source really gives, which may be less than it was asked for."""
    width, height = size_of(capture)
    facts = (f"{width} × {height}", codec_of(capture), f"{fps:.3g} fps" if fps > 0 else "")
    return f"{name}: {', '.join(filter(None, facts))}"
