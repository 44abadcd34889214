"""The failures as one HTML file that needs nothing else."""

import base64
from collections.abc import Sequence
from html import escape

import cv2
import numpy as np

from gawp._arrays import Array, Image
from gawp.artwork._overlay import annotate
from gawp.capture._photos import encode_jpeg, load_photo
from gawp.evaluation._cases import Case
from gawp.evaluation._clips import cut_clip
from gawp.evaluation._report import confusion_grid, describe, summary
from gawp.evaluation._video_cases import VideoCase
from gawp.evaluation._video_report import kinds_grid, video_summary
from gawp.evaluation._video_scoring import MISJUDGEMENTS, Fault

_MOST_PHOTOS = 100  # the worst; keeps the file to about 20 MB
_MOST_CLIPS = 40  # about 10 MB more
_PICTURE_SIDE = 1100  # pixels
_CLOSE_UP_SIDE = 160
_CLOSE_UP_MARGIN = 1.25  # over the card's extent, to show what lies round it
_FAULT_COLOUR = (200, 60, 255)  # BGR magenta, like no ink

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 72rem; margin: 2rem auto; padding: 0 1rem;
       background: #14161f; color: #f2efe6; }
h2 { font-size: 1.1rem; overflow-wrap: anywhere; }
section { background: #1f2330; border-radius: 12px; padding: 0.5rem 1.25rem 1.25rem; margin: 1.5rem 0; }
img, video { max-width: 100%; border-radius: 6px; }
th, td { padding: 0.2rem 0.9rem; text-align: right; }
figure { display: inline-block; vertical-align: top; width: 160px; margin: 1rem 1rem 0 0; font-size: 0.9rem; }
.clip { width: min(100%, 33rem); }
.wrong b, .ghost b, .wrong_player b, .awarded b, .sure_ghost b { color: #ff8a80; }
.warning { color: #ffd166; }
"""


def gallery(photos: Sequence[Case], videos: Sequence[VideoCase]) -> str:
    return "\n".join([
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>Gawp: failures</title>',
        f'<meta name="viewport" content="width=device-width"><style>{_STYLE}</style>',
        *(_reading_failures(photos) if photos else ()),
        *(_refereeing_failures(videos) if videos else ()),
    ])  # fmt: skip


def _reading_failures(cases: Sequence[Case]) -> list[str]:
    """Misleading photos come first, then those with most faults."""
    failed = [case for case in cases if case.score.faults]
    failed.sort(key=lambda case: (-case.score.figures["silent"], -len(case.score.faults)))
    notes = summary(cases)
    if len(failed) > _MOST_PHOTOS:
        notes.append(f"The worst {_MOST_PHOTOS} of {len(failed)} imperfect photos are shown.")
    return [
        "<h1>Reading failures</h1>",
        *(_tag("p", note) for note in notes),
        _table("Rectangles", confusion_grid(cases)),
        *map(_photo_section, failed[:_MOST_PHOTOS]),
    ]


def _refereeing_failures(cases: Sequence[VideoCase]) -> list[str]:
    """Confident mistakes come first, and are the first to be given a clip."""
    failed = [case for case in cases if case.score.faults]
    failed.sort(key=lambda case: (-case.score.figures["misjudged"], -len(case.score.faults)))
    timed = [fault for case in failed for fault in case.score.faults if fault.end > fault.start]
    shown = sorted(timed, key=lambda fault: fault.outcome not in MISJUDGEMENTS)[:_MOST_CLIPS]
    notes = video_summary(cases)
    if len(timed) > len(shown):
        notes.append(f"The worst {len(shown)} of {len(timed)} faults have a clip.")
    return [
        "<h1>Refereeing failures</h1>",
        *(_tag("p", note) for note in notes),
        *([_table("Kinds of take", kinds)] if (kinds := kinds_grid(cases)) else ()),
        *(_video_section(case, shown) for case in failed),
    ]


def _table(caption: str, grid: Sequence[Sequence[str]]) -> str:
    headings, *rows = grid
    return "".join([
        f"<table><caption>{caption}</caption><tr>", *(_tag("th", cell) for cell in headings),
        *("<tr>" + _tag("th", name) + "".join(_tag("td", cell) for cell in cells) for name, *cells in rows),
        "</table>",
    ])  # fmt: skip


def _video_section(case: VideoCase, with_clips: Sequence[Fault]) -> str:
    figures = []
    for fault in case.score.faults:
        clip = cut_clip(case.video, fault.start, fault.end) if fault in with_clips else b""
        source = f"data:video/mp4;base64,{base64.b64encode(clip).decode()}"
        player = f'<video controls loop muted playsinline src="{source}"></video>' if clip else ""
        caption = f"<figcaption><b>{fault.outcome}</b>: {escape(fault.text)}</figcaption>"
        figures.append(f'<figure class="clip {fault.outcome}">{player}{caption}</figure>')
    return "".join(["<section>", _tag("h2", str(case.video)), *figures, "</section>"])


def _photo_section(case: Case) -> str:
    photo = load_photo(case.photo)
    shrink = min(1, _PICTURE_SIDE / max(photo.image.shape))
    size = np.maximum(1, np.array(photo.image.shape[1::-1]) * shrink).astype(int)
    picture = cv2.resize(photo.image, tuple(size), interpolation=cv2.INTER_AREA)
    figures = []
    for fault in case.score.faults:
        close_up = ""
        if corners := (fault.label and fault.label.corners) or (fault.seen and fault.seen.corners):
            place = np.array(corners) / photo.width
            cv2.polylines(
                picture, [(place * size[0]).round().astype(np.int32)], True, _FAULT_COLOUR, 6, cv2.LINE_AA
            )
            close_up = _picture(_close_up(photo.image, place * photo.image.shape[1]), "Close-up")
        caption = f"<figcaption><b>{fault.outcome}</b>: {escape(describe(fault))}</figcaption>"
        figures.append(f'<figure class="{fault.outcome}">{close_up}{caption}</figure>')
    warnings = (f'<p class="warning">{escape(warning.message)}</p>' for warning in case.table.warnings)
    overview = _picture(
        annotate(picture, case.table), "The photo as it was read, with its faults outlined in magenta"
    )
    title = _tag("h2", str(case.photo))
    return "".join(["<section>", title, overview, *warnings, "<div>", *figures, "</div></section>"])


def _close_up(image: Image, corners: Array) -> Image:
    zoom = _CLOSE_UP_SIDE / max(1, _CLOSE_UP_MARGIN * np.ptp(corners, axis=0).max())
    shift = _CLOSE_UP_SIDE / 2 - zoom * corners.mean(axis=0)
    return cv2.warpAffine(image, np.column_stack([zoom * np.eye(2), shift]), (_CLOSE_UP_SIDE, _CLOSE_UP_SIDE))


def _picture(image: Image, description: str) -> str:
    data = base64.b64encode(encode_jpeg(image, quality=82)).decode()
    return f'<img alt="{description}" src="data:image/jpeg;base64,{data}">'


def _tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>"
