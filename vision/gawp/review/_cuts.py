"""Cuts in a video: where one frame has little to do with the one before."""

from itertools import pairwise, takewhile
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from gawp.capture import Frame, open_source
from gawp.common import Array, Image

_THUMBNAIL = 32, 18  # cells
_CHANGED_LEVELS = 24  # by which a cell's colour must differ: more than noise and flicker do
_CUT_SHARE = 0.3  # of the cells: more than two arms can cover between frames


class Cut(NamedTuple):
    """It lies between two frames that the referee looked at."""

    before: float
    after: float
    share: float  # of the picture that changed


class Cuts:
    """A lamp that is switched on looks the same, so only the cards can say that a new game follows."""

    def __init__(self) -> None:
        self._cuts: list[Cut] = []
        self._last: tuple[float, Array] | None = None

    def see(self, frame: Frame) -> bool:
        """Take in the next frame, and return whether it follows a cut."""
        last, self._last = self._last, (frame.t, _thumbnail(frame.image))
        if last is None or (share := _changed(last[1], self._last[1])) < _CUT_SHARE:
            return False
        self._cuts.append(Cut(last[0], frame.t, share))
        return True

    def plainest(self, since: float) -> Cut | None:
        return max((cut for cut in self._cuts if cut.after > since), key=lambda cut: cut.share, default=None)


def first_frame_after(video: Path, cut: Cut) -> float:
    """Return the time of the very frame at which the cut comes, which the referee may have passed over."""
    with open_source(str(video.absolute()), start=cut.before) as source:
        frames = takewhile(lambda frame: frame.t <= cut.after, source)
        thumbnails = [(frame.t, _thumbnail(frame.image)) for frame in frames]
    changes = [(_changed(first, second), t) for (_, first), (t, second) in pairwise(thumbnails)]
    return max(changes, default=(0.0, cut.after))[1]


def _thumbnail(image: Image) -> Array:
    return cv2.resize(image, _THUMBNAIL, interpolation=cv2.INTER_LINEAR)


def _changed(first: Array, second: Array) -> float:
    return float(np.mean(cv2.absdiff(first, second).max(axis=2) > _CHANGED_LEVELS))
