"""Open whatever a user gives as SOURCE: a camera number, a stream URL or a video file."""

import re
from functools import partial
from pathlib import Path

import cv2

from gawp._errors import GawpError
from gawp.capture._backend import capture_file, capture_stream
from gawp.capture._cameras import camera_advice, capture_camera
from gawp.capture._frames import OnNotice, Source
from gawp.capture._live import LiveSource
from gawp.capture._recorded import RecordedVideo, open_video_file

_CAMERA = re.compile(r"(?:/dev/video)?([0-9]{1,2})")  # OpenCV reads 100 and over as a choice of backend
_URL = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]+://")
_FIRST_FRAME_TRIES = 3  # some cameras fail a read or two as they wake


def open_source(source: str, on_notice: OnNotice | None = None, patience: float | None = None) -> Source:
    """Open a source, or raise a `GawpError` that says what to do.

    A live source that fails later reconnects by itself. After `patience` seconds with no picture it ends;
    with None it waits for ever.
    """
    on_notice = on_notice or (lambda _: None)
    if camera := _CAMERA.fullmatch(source):
        return _open_camera(int(camera[1]), on_notice, patience)
    if _URL.match(source):
        return _open_url(source, on_notice, patience)
    return open_video_file(Path(source).expanduser(), on_notice)


def is_file(source: str) -> bool:
    """Whether SOURCE is meant as a path, rather than a camera or a URL."""
    return not (_CAMERA.fullmatch(source) or _URL.match(source))


def _open_camera(number: int, on_notice: OnNotice, patience: float | None) -> Source:
    connect = partial(capture_camera, number)
    capture = connect()
    if not any(
        capture.grab() for _ in range(_FIRST_FRAME_TRIES)
    ):  # a busy camera may open, then give nothing
        capture.release()
        raise GawpError(camera_advice(number))
    fps = max(capture.get(cv2.CAP_PROP_FPS), 0.0)
    return LiveSource(f"camera {number}", capture, connect, on_notice, patience, fps)


def _open_url(url: str, on_notice: OnNotice, patience: float | None) -> Source:
    name = re.sub(r"(?<=://)[^/]*@", "", url, count=1)  # a password must not reach the screen
    connect = partial(capture_stream, url)
    capture = connect()
    if not capture.isOpened():
        raise GawpError(
            f"{name}: no video stream answers there. Check that the camera app is running on the same "
            "network, and that this is the address of the video itself (it often ends in /video)"
        )
    if capture.get(cv2.CAP_PROP_FRAME_COUNT) > 1:  # a file on a server, which would rush by if taken as live
        capture.release()
        return RecordedVideo(name, capture_file(url), on_notice)
    return LiveSource(name, capture, connect, on_notice, patience)
