"""A review among the past games, under its video's date and with a replay of each call."""

import hashlib
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from gawp._errors import GawpError
from gawp.play._scoresheet import Scoresheet
from gawp.replay._marks import Marks
from gawp.replay._replay import Replay, clip_of, original_of, save_replay
from gawp.replay._saved import REVIEW_LOG, SavedGame, delete_review, log_path, reading
from gawp.replay._spans import LONGEST_SECONDS, Span, first_frame
from gawp.review._footage import Footage, Progress
from gawp.review._scoring import Review
from gawp.store._evidence import make_room
from gawp.store._log import Log

_FINGERPRINT_BYTES = 1_000_000  # with its size, enough to know a video under any name


def save_review(footage: Footage, review: Review, cutting: Progress | None = None) -> str:
    """Gives the name of its log. Clips are cut from the video when they are opened, or with `cutting` now."""
    name = _free_log(footage.video)
    with Log.open(name) as log:
        saved = SavedGame(name, Scoresheet(log, review.sheet.save_to(log, footage.filmed.timestamp())))
    original = original_of(footage.video)
    for span, frames in _excerpts(footage, [moment.span for moment in review.moments]):
        path = saved.replay_path(span.move)
        replay = Replay(
            start=span.start, called=span.called, take=span.take, frames=frames, original=original
        )
        if cutting:
            cutting("Cutting the replays", span.called, footage.seconds)
            clip_of(path, replay)
            replay = replay.model_copy(update={"original": None})
        save_replay(path, replay)
    make_room()
    return name


def _free_log(video: Path) -> str:
    """An earlier review of the same video makes way, lest it count twice, unless people have ruled on it."""
    with video.open("rb") as file:
        fingerprint = hashlib.sha256(b"%d %b" % (video.stat().st_size, file.read(_FINGERPRINT_BYTES)))
    names = (f"{REVIEW_LOG}{fingerprint.hexdigest()[:12]}-{turn}" for turn in count(1))
    name = next(name for name in names if _may_go(name))
    if log_path(name).exists():
        delete_review(name)
    return name


def _may_go(log: str) -> bool:
    """A damaged one is left as it is."""
    with suppress(GawpError), reading(log, 1) as saved:
        return not saved.ruled
    return not log_path(log).exists()


def _excerpts(footage: Footage, spans: list[Span]) -> Iterator[tuple[Span, tuple[Marks, ...]]]:
    owed = sorted(spans, key=lambda span: span.end, reverse=True)
    recent: deque[Marks] = deque()

    def ended_by(t: float) -> Iterator[tuple[Span, tuple[Marks, ...]]]:
        while owed and owed[-1].end < t:
            span = owed.pop()
            start = first_frame(recent, span)
            yield span, tuple(frame for frame in recent if frame.t >= start) or (recent[-1],)

    for marks in footage.marks():
        yield from ended_by(marks.t)
        if not recent or marks.t > recent[-1].t:
            recent.append(marks)
        while marks.t - recent[0].t > LONGEST_SECONDS:
            recent.popleft()
    yield from ended_by(float("inf"))
