"""Short, small clips of a video, for the gallery."""

from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2

from gawp.capture._video import open_source
from gawp.capture._writing import VideoWriter

_MARGIN_SECONDS = 1.0  # shown on either side
_LONGEST_SECONDS = 12.0  # of a longer span only the end is shown, since that is where the call is
_LONGEST_SIDE = 640  # pixels


def cut_clip(video: Path, start: float, end: float) -> bytes:
    """An MP4 of those seconds, or no bytes if the video has no frame there."""
    start = max(0, max(start, end - _LONGEST_SECONDS) - _MARGIN_SECONDS)
    with TemporaryDirectory() as folder:
        path = Path(folder, "clip.mp4")
        with open_source(str(video.absolute()), start=start) as source, VideoWriter(path) as clip:
            for frame in takewhile(lambda frame: frame.t <= end + _MARGIN_SECONDS, source):
                scale = min(1, _LONGEST_SIDE / max(frame.image.shape))
                size = [max(1, round(side * scale)) for side in frame.image.shape[1::-1]]
                clip.write(frame.t, cv2.resize(frame.image, size))
        return path.read_bytes() if path.exists() else b""
