"""A video's games among the past games, under its date and with a replay of each call. It is one step."""

import hashlib
import math
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from gawp.common import GawpError, clock
from gawp.play import RULINGS, Scoresheet
from gawp.referee import View
from gawp.replay import (
    LONGEST_SECONDS,
    REVIEW_LOG,
    Replay,
    SavedGame,
    Span,
    first_frame,
    original_frames,
    original_of,
    save_replay,
    write_clip,
)
from gawp.review._footage import Footage, Progress
from gawp.review._scoring import Review
from gawp.rules import moves
from gawp.store import DamagedError, Log, log_path, move_file, sweep_evidence, writing_evidence

_FINGERPRINT_BYTES = 1_000_000  # with its size, enough to know a video under any name
_SAME_TAKE_SECONDS = 2.0  # by which two reviews may differ on the time of a take


class StoredReview(NamedTuple):
    address: int | str
    refusal: str | None = None  # why an earlier review of that game stands in place of this one


def cut_clips(reviews: Sequence[Review], folder: Path, progress: Progress) -> None:
    """Cut every replay's clip into a folder, for a video that will be gone when they are opened."""
    for number, review in enumerate(reviews):
        original = original_of(review.footage.video)
        for span, frames in _excerpts(review.footage, [moment.span for moment in review.moments]):
            progress("Cutting the replays", span.called, reviews[-1].footage.end)
            pictures = original_frames(original, [frame.t for frame in frames])
            write_clip(_clip(folder, number, span), pictures)


def save_reviews(reviews: Sequence[Review], clips: Path | None = None) -> list[StoredReview]:
    """Save all of a video's games or none, in place of earlier reviews of them. `clips` is from `cut_clips`.

    No game counts twice, and no ruling is lost: an earlier review stands if people have ruled on it, or if it
    covers more of the game.
    """
    try:
        with Log.share(_log_of(reviews[0].footage.video)) as log, writing_evidence(), log.transaction():
            earlier = [SavedGame(Scoresheet(log, number)) for number in log.numbers()]
            stored = []
            for number, review in enumerate(reviews):
                same = [old for old in earlier if _overlap(_played(old.sheet), _played(review.sheet))]
                covered = reviews[0].footage.start, reviews[-1].footage.end
                if standing := next(filter(None, (_standing(old, *covered) for old in same)), None):
                    stored.append(standing)
                    continue
                for old in same:
                    old.erase()
                filmed = review.footage.filmed.timestamp()
                saved = SavedGame(Scoresheet(log, review.sheet.save_to(log, filmed)))
                _save_replays(saved, review, clips, number)
                stored.append(StoredReview(saved.address))
            return stored
    finally:
        with suppress(GawpError):  # The next sweep will do it.
            sweep_evidence()


def _save_replays(saved: SavedGame, review: Review, clips: Path | None, number: int) -> None:
    original = None if clips else original_of(review.footage.video)
    for span, frames in _excerpts(review.footage, [moment.span for moment in review.moments]):
        path = saved.replay_path(span.move)
        replay = Replay(
            start=span.start, called=span.called, take=span.take, frames=frames, original=original
        )
        save_replay(path, replay)
        if clips:
            move_file(_clip(clips, number, span), path.with_suffix(".mp4"))


def _clip(folder: Path, game: int, span: Span) -> Path:
    return folder / f"{game}-{span.move}.mp4"


def _log_of(video: Path) -> Path:
    """Return the log for that video's games. A damaged one is left as it is."""
    with video.open("rb") as file:
        fingerprint = hashlib.sha256(b"%d %b" % (video.stat().st_size, file.read(_FINGERPRINT_BYTES)))
    paths = (log_path(f"{REVIEW_LOG}{fingerprint.hexdigest()[:12]}-{turn}") for turn in count(1))
    return next(path for path in paths if not _is_damaged(path))


def _is_damaged(path: Path) -> bool:
    try:
        with Log.read(path) as log:
            for number in log.numbers():
                Scoresheet(log, number)
    except DamagedError:
        return True
    return False


def _played(sheet: Scoresheet) -> tuple[float, float]:
    """Return when in its video the game's first and last cards were taken or turned."""
    deeds = (line.move for line in sheet.lines() if isinstance(line.move, moves.CardsTaken | moves.Turn))
    times = [move.t for move in deeds if not (isinstance(move, moves.CardsTaken) and move.added)]
    return min(times, default=math.inf), max(times, default=-math.inf)


def _overlap(one: tuple[float, float], other: tuple[float, float]) -> bool:
    return max(one[0], other[0]) <= min(one[1], other[1]) + _SAME_TAKE_SECONDS


def _standing(old: SavedGame, start: float, end: float) -> StoredReview | None:
    """Return an earlier review, if it is not to make way for one that ran from `start` to `end`."""
    first, last = _played(old.sheet)
    if any(line.undone or _is_ruling(line.move) for line in old.sheet.lines()):
        cause = "somebody has put it right by hand"
    elif first < start or last > end + _SAME_TAKE_SECONDS:
        cause = "that review covers more of it"
    else:
        return None
    return StoredReview(
        old.address,
        f"The game at {clock(first)} is among the past games already, and {cause}, so that one stands. "
        "Delete it first to review it afresh.",
    )


def _is_ruling(move: moves.Move) -> bool:
    """Return whether people made this move, and not the review."""
    if isinstance(move, moves.CardsTaken):
        return move.added
    if isinstance(move, moves.Recount):
        return not move.carried_over
    if isinstance(move, moves.Finish):
        return move.vouched
    return isinstance(move, RULINGS)


def _excerpts(footage: Footage, spans: list[Span]) -> Iterator[tuple[Span, tuple[View, ...]]]:
    owed = sorted(spans, key=lambda span: span.end, reverse=True)
    recent: deque[View] = deque()

    def ended_by(t: float) -> Iterator[tuple[Span, tuple[View, ...]]]:
        while owed and owed[-1].end < t:
            span = owed.pop()
            start = first_frame(recent, span)
            yield span, tuple(frame for frame in recent if frame.t >= start) or (recent[-1],)

    for view in footage.views():
        yield from ended_by(view.t)
        if not recent or view.t > recent[-1].t:
            recent.append(view)
        while view.t - recent[0].t > LONGEST_SECONDS:
            recent.popleft()
    yield from ended_by(float("inf"))
