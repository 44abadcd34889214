"""One camera, through OpenCV, whose backends differ in which call waits and in what a frame is."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress

import cv2

from gawp.capture._cameras import camera_advice, camera_backend, silence_opencv
from gawp.capture._frames import Picture, describe
from gawp.capture._jpeg import decode_frame
from gawp.capture._macos import wait_for_camera_prompt
from gawp.common import GawpError, Image

# 720p resolves a 24-card layout and is cheap to watch; the second is for cameras that lack that mode.
_SIZES = ((1280, 720), (1920, 1080))
_FPS = 30
_MJPG = cv2.VideoWriter.fourcc(*"MJPG")  # uncompressed 720p fits through USB 2 only at about 10 fps

_WAKE_WITHIN = 4.0  # seconds for the first picture: some cameras fail a few reads as they wake
_WAKE_PAUSE = 0.1  # seconds between those reads, which may fail at once
_MISSES = 2  # waits in a row that bring nothing, before the camera counts as lost
_V4L2_WAIT = "2"  # seconds for a frame, where OpenCV would wait 10; its other backends wait 1


class Webcam:
    """Takes over an open capture, and asks it for MJPG at 720p or better."""

    def __init__(self, name: str, capture: cv2.VideoCapture, backend: int) -> None:
        self._capture, self._backend = capture, backend
        capture.set(cv2.CAP_PROP_FOURCC, _MJPG)
        for width, height in _SIZES:
            capture.set(cv2.CAP_PROP_FRAME_WIDTH, width)
            capture.set(cv2.CAP_PROP_FRAME_HEIGHT, height)
            if self._size()[1] >= _SIZES[0][1]:
                break
        capture.set(cv2.CAP_PROP_FPS, _FPS)
        if self._codec() != "MJPG":  # V4L2 wants the format before the size, DirectShow after it
            capture.set(cv2.CAP_PROP_FOURCC, _MJPG)
        if backend == cv2.CAP_V4L2 and self._codec() == "MJPG":
            # Take the JPEGs undecoded: OpenCV would print a complaint for every frame that some webcams send.
            capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)
        fps = capture.get(cv2.CAP_PROP_FPS)
        self.fps = fps if fps > 0 else 0.0  # -1 or NaN where the backend does not know
        self.description = describe(name, self._size(), self._codec(), self.fps)

    def wakes(self) -> bool:
        """Return whether a picture comes. A camera that is busy may open, and then give nothing."""
        deadline = time.monotonic() + _WAKE_WITHIN
        while (picture := self._wait()) is None or picture.image() is None:
            if time.monotonic() > deadline:
                return False
            time.sleep(_WAKE_PAUSE)
        return True

    def pictures(self) -> Iterator[Picture]:
        misses = 0
        while misses < _MISSES:
            picture = self._wait()
            misses = 0 if picture else misses + 1
            if picture:
                yield picture

    def close(self) -> None:
        self._capture.release()

    def _wait(self) -> Picture | None:
        with suppress(cv2.error):
            if not self._capture.grab():
                return None
            if self._backend != cv2.CAP_DSHOW:
                return Picture(self._retrieve)
            # DirectShow's grab() only asks whether the camera is plugged in. It is retrieve() that waits.
            if (image := self._retrieve()) is not None:
                return Picture(lambda: image)
        return None

    def _retrieve(self) -> Image | None:
        try:
            retrieved, data = self._capture.retrieve()
        except cv2.error:
            return None
        if not retrieved or data is None:
            return None
        if len(data) == 1:  # one row: the driver's own bytes
            return decode_frame(data.tobytes())
        return cv2.cvtColor(data, cv2.COLOR_GRAY2BGR) if data.ndim == 2 else data

    def _codec(self) -> str:
        """Return the four-letter code of the picture format, or nothing if the
        backend has no readable one.
        """
        code = (int(self._capture.get(cv2.CAP_PROP_FOURCC)) & 0xFFFFFFFF).to_bytes(4, "little").strip(b"\0 ")
        return code.decode().upper() if code.isalnum() else ""

    def _size(self) -> tuple[int, int]:
        get = self._capture.get
        return int(get(cv2.CAP_PROP_FRAME_WIDTH)), int(get(cv2.CAP_PROP_FRAME_HEIGHT))


def connect_camera(number: int) -> Webcam:
    """Return a camera that has given a picture, or raise a `GawpError` that says what to do."""
    silence_opencv()
    os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", _V4L2_WAIT)
    backend = camera_backend()
    capture = cv2.VideoCapture(number, backend)
    if not capture.isOpened() and backend == cv2.CAP_AVFOUNDATION and wait_for_camera_prompt():
        capture = cv2.VideoCapture(number, backend)
    if capture.isOpened() and (webcam := Webcam(f"camera {number}", capture, backend)).wakes():
        return webcam
    capture.release()
    raise GawpError(camera_advice(number))
