"""New fixtures: which frames are worth keeping, and the files that each one becomes."""

import filecmp
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

import cv2

from gawp.capture import Frame, Photo, VideoWriter, encode_jpeg, load_photo
from gawp.common import Image
from gawp.drawing import annotate
from gawp.evaluation._sidecars import draft_sidecar, sidecar_of
from gawp.evaluation._video_cases import events_of
from gawp.evaluation._video_sidecars import draft_video_sidecar
from gawp.reading import Profile, Table, guess_cards
from gawp.referee import RefereeCore, TakeEvent
from gawp.store import make_folder, write_new, write_whole

NUMBERED = "numbered"  # the subfolder of annotated copies

_STILL_SECONDS = 1.0  # longer than a hand pauses in passing
_THUMBNAIL = (96, 54)  # coarse enough to average noise away; an inner rectangle still fills a pixel
_CHANGE = 40  # levels of 255 in any channel: above flicker, below the step between two inks
_QUALITY = 95  # of the JPEG: a fixture should test the reader, not the compression
_VIDEO_QUALITY = 20  # x264's rate factor: any better mostly stores the camera's noise


def settled_scenes(frames: Iterable[Frame]) -> Iterator[Image]:
    """Yield a frame each time that the picture comes to rest looking different; the last one if it never
    rests.

    The reader has no say in this, since the tables that it fails on are the ones most worth keeping.
    """
    kept = resting = frame = None
    since = 0.0
    for frame in frames:
        thumbnail = cv2.resize(frame.image, _THUMBNAIL, interpolation=cv2.INTER_AREA)
        if _differs(thumbnail, resting):
            resting, since = thumbnail, frame.t
        elif frame.t - since >= _STILL_SECONDS and _differs(thumbnail, kept):
            kept = thumbnail
            yield frame.image
    if kept is None and frame:
        yield frame.image


def at_intervals(frames: Iterable[Frame], seconds: float) -> Iterator[Image]:
    due = 0.0
    for frame in frames:
        if frame.t >= due:
            due = frame.t + seconds
            yield frame.image


def _differs(thumbnail: Image, other: Image | None) -> bool:
    return other is None or cv2.norm(thumbnail, other, cv2.NORM_INF) > _CHANGE


class FixtureRecorder:
    """Numbers its fixtures on from those already in the folder, and never touches them."""

    def __init__(self, folder: Path, profile: Profile | None) -> None:
        self._folder, self._profile = folder, profile
        paths = [*make_folder(folder).iterdir(), *folder.glob(f"{NUMBERED}/*")]
        self._number = max(
            (int(path.stem) for path in paths if re.fullmatch("[0-9]{1,9}", path.stem)), default=0
        )

    def save(self, image: Image) -> tuple[Path, Table]:
        path = self._next(".jpg")
        jpeg = encode_jpeg(image, _QUALITY)
        write_new(path, jpeg)
        return path, self._label(path, load_photo(jpeg))  # as `gawp eval` will see it

    def adopt(self, source: Path, name: Path) -> tuple[Path, Table] | None:
        """Copy a photo unchanged to that name in the folder, and label it. None if that is done already."""
        path = self._folder / name
        # Phones number their photos alike, so another may have this name, or its sidecar's.
        for number in count(2):
            if filecmp.cmp(source, path, False) if path.exists() else not sidecar_of(path).exists():
                break
            path = path.with_stem(f"{name.stem}-{number}")
        if sidecar_of(path).exists():
            return None
        photo = load_photo(source)
        if not path.exists():
            write_whole(path, source.read_bytes())
        return path, self._label(path, photo)

    def _label(self, path: Path, photo: Photo) -> Table:
        table = guess_cards(photo, self._profile)
        write_new(sidecar_of(path), draft_sidecar(table).encode())
        write_whole(path.parent / NUMBERED / f"{path.stem}.jpg", encode_jpeg(annotate(photo.image, table)))
        return table

    def save_video(self, frames: Iterable[Frame]) -> Path | None:
        """Save the frames, with no sound, until they end or Ctrl-C is pressed.

        Return None if there were none.
        """
        path = self._next(".mp4")
        with VideoWriter(path, _VIDEO_QUALITY) as video, suppress(KeyboardInterrupt):
            for frame in frames:
                video.write(frame.t, frame.image)
        return path if path.exists() else None

    def label_video(self, path: Path, threes: bool) -> list[TakeEvent]:
        """Referee it as `gawp eval` will, and write what was called as its sidecar."""
        events = events_of(path, RefereeCore(threes, profile=self._profile))
        takes = [event for event in events if isinstance(event, TakeEvent)]
        write_new(sidecar_of(path), draft_video_sidecar(takes, threes).encode())
        return takes

    def _next(self, suffix: str) -> Path:
        self._number += 1
        return self._folder / f"{self._number:03}{suffix}"
