"""The failures as one HTML file that needs nothing else."""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import cv2
import numpy as np

from gawp.capture import encode_jpeg, load_photo, open_source, shrink_to
from gawp.common import Array, Image
from gawp.drawing import PINK, annotate, draw_outline, render_report
from gawp.evaluation._report import confusion_grid, describe, summary
from gawp.evaluation._scoring import Case
from gawp.evaluation._video_cases import VideoCase
from gawp.evaluation._video_report import kinds_grid, video_summary
from gawp.evaluation._video_scoring import MISJUDGEMENTS, Fault
from gawp.replay import write_clip

_MOST_PHOTOS = 100  # the worst; keeps the file to about 20 MB
_MOST_CLIPS = 40  # about 10 MB more
_PICTURE_SIDE = 1100  # pixels
_CLOSE_UP_SIDE = 160
_CLOSE_UP_MARGIN = 1.25  # over the card's extent, to show what lies round it
_JPEG_QUALITY = 82
_CLIP_SIDE, _CLIP_QUALITY = 640, 28  # pixels, and x264's rate factor
_CLIP_MARGIN_SECONDS = 1.0  # shown on either side of a fault
_LONGEST_CLIP_SECONDS = 12.0  # of a longer span only the end is shown, since that is where the call is


class _Exhibit(NamedTuple):
    outcome: str
    text: str
    close_up: bytes = b""
    clip: bytes = b""


class _FailedFile(NamedTuple):
    path: Path
    exhibits: Sequence[_Exhibit]
    overview: bytes = b""
    warnings: Sequence[str] = ()


class _GalleryPart(NamedTuple):
    title: str
    notes: Sequence[str]
    caption: str
    grid: Sequence[Sequence[str]]
    files: Iterable[_FailedFile]


def gallery(photos: Sequence[Case], videos: Sequence[VideoCase]) -> bytes:
    parts = [_reading_failures(photos)] if photos else []
    parts += [_refereeing_failures(videos)] if videos else []
    return render_report("evaluation/gallery.html", parts=parts)


def _reading_failures(cases: Sequence[Case]) -> _GalleryPart:
    """Return the gallery's part on photos. Misleading photos come first, then those with most faults."""
    failed = [case for case in cases if case.score.faults]
    failed.sort(key=lambda case: (-case.score.figures["silent"], -len(case.score.faults)))
    notes = summary(cases)
    if len(failed) > _MOST_PHOTOS:
        notes.append(f"The worst {_MOST_PHOTOS} of {len(failed)} imperfect photos are shown.")
    files = map(_failed_photo, failed[:_MOST_PHOTOS])
    return _GalleryPart("Reading failures", notes, "Rectangles", confusion_grid(cases), files)


def _refereeing_failures(cases: Sequence[VideoCase]) -> _GalleryPart:
    """Return the gallery's part on videos.

    Confident mistakes come first, and are the first to be given a clip.
    """
    failed = [case for case in cases if case.score.faults]
    failed.sort(key=lambda case: (-case.score.figures["misjudged"], -len(case.score.faults)))
    timed = [fault for case in failed for fault in case.score.faults if fault.end > fault.start]
    shown = sorted(timed, key=lambda fault: fault.outcome not in MISJUDGEMENTS)[:_MOST_CLIPS]
    notes = video_summary(cases)
    if len(timed) > len(shown):
        notes.append(f"The worst {len(shown)} of {len(timed)} faults have a clip.")
    files = (_failed_video(case, shown) for case in failed)
    return _GalleryPart("Refereeing failures", notes, "Kinds of take", kinds_grid(cases), files)


def _failed_video(case: VideoCase, with_clips: Sequence[Fault]) -> _FailedFile:
    exhibits = [
        _Exhibit(fault.outcome, fault.text, clip=_clip(case.video, fault) if fault in with_clips else b"")
        for fault in case.score.faults
    ]
    return _FailedFile(case.video, exhibits)


def _clip(video: Path, fault: Fault) -> bytes:
    """Return an MP4 of the fault's seconds, or no bytes if the video has no frame there."""
    start = max(0, max(fault.start, fault.end - _LONGEST_CLIP_SECONDS) - _CLIP_MARGIN_SECONDS)
    with TemporaryDirectory() as folder, open_source(str(video.absolute()), start=start) as source:
        frames = takewhile(lambda frame: frame.t <= fault.end + _CLIP_MARGIN_SECONDS, source)
        write_clip(path := Path(folder, "clip.mp4"), frames, _CLIP_SIDE, _CLIP_QUALITY)
        return path.read_bytes() if path.exists() else b""


def _failed_photo(case: Case) -> _FailedFile:
    photo = load_photo(case.photo)
    picture, exhibits = shrink_to(photo.image, _PICTURE_SIDE).copy(), []
    for fault in case.score.faults:
        close_up = b""
        if corners := (fault.label and fault.label.corners) or (fault.seen and fault.seen.corners):
            place = np.array(corners) / photo.width
            draw_outline(picture, place * picture.shape[1], PINK, 6)
            close_up = encode_jpeg(_close_up(photo.image, place * photo.image.shape[1]), _JPEG_QUALITY)
        exhibits.append(_Exhibit(fault.outcome, describe(fault), close_up))
    overview = encode_jpeg(annotate(picture, case.table), _JPEG_QUALITY)
    return _FailedFile(case.photo, exhibits, overview, [warning.message for warning in case.table.warnings])


def _close_up(image: Image, corners: Array) -> Image:
    zoom = _CLOSE_UP_SIDE / max(1, _CLOSE_UP_MARGIN * np.ptp(corners, axis=0).max())
    shift = _CLOSE_UP_SIDE / 2 - zoom * corners.mean(axis=0)
    return cv2.warpAffine(image, np.column_stack([zoom * np.eye(2), shift]), (_CLOSE_UP_SIDE, _CLOSE_UP_SIDE))
