"""Open whatever a user gives as SOURCE: a camera number, a stream URL or a video file."""

import re
from functools import partial
from pathlib import Path

from gawp.capture._formats import is_photo
from gawp.capture._frames import OnAlert, Source
from gawp.capture._live import LiveSource
from gawp.capture._recorded import RecordedVideo, open_video_file
from gawp.capture._streams import connect_stream, without_password
from gawp.capture._webcam import connect_camera
from gawp.common import GawpError, command_line

_CAMERA = re.compile(r"(?:/dev/video)?([0-9]{1,2})")  # OpenCV reads 100 and over as a choice of backend
_URL = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]+://")


class NotAVideoError(GawpError):
    """A photo was given where movement is needed."""


def open_source(
    source: str, on_alert: OnAlert | None = None, patience: float | None = None, start: float = 0.0
) -> Source:
    """Open a source, or raise a `GawpError` that says what to do.

    A live source that fails later reconnects by itself. After `patience` seconds with no picture it ends;
    with None it waits for ever. A recording begins `start` seconds in.
    """
    on_alert = on_alert or (lambda _: None)
    if camera := _CAMERA.fullmatch(source):
        number = int(camera[1])
        wake = partial(connect_camera, number)
        return LiveSource(f"camera {number}", wake(), wake, on_alert, patience)
    if not _URL.match(source):
        return open_video_file(Path(source).expanduser(), on_alert, start)
    name, connect = without_password(source), partial(connect_stream, source)
    decoder = connect()
    if round((decoder.duration or 0) * decoder.fps) > 1:  # a file, which would rush by if taken as live
        return RecordedVideo(name, decoder, connect, on_alert, start)
    return LiveSource(name, decoder, connect, on_alert, patience)


def refuse_photo(source: str) -> None:
    """Raise a GawpError if the source is a photo. `open_source` would take it for a video of one frame."""
    path = Path(source).expanduser()
    if is_file(source) and is_photo(path):
        raise NotAVideoError(f"{path}: this is a photo, not a video. {command_line('scan')} reads photos")


def is_file(source: str) -> bool:
    """Return whether SOURCE is meant as a path, rather than a camera or a URL."""
    return not (_CAMERA.fullmatch(source) or _URL.match(source))
