"""The last half minute of a live table, from which a clip is cut for each call."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from gawp.capture import Frame, decode_frame, encode_jpeg, shrink_to
from gawp.common import GawpError, Image
from gawp.referee import RefereeEvent, View
from gawp.replay._marks import TakeMark, take_marks
from gawp.replay._replay import LONGEST_SIDE, Replay, save_replay, write_clip
from gawp.replay._spans import AFTER_SECONDS, LONGEST_SECONDS, Span, first_frame
from gawp.store import writing_evidence

BUFFER_BYTES = 32_000_000  # about 15 seconds of hands at 720p; a still table is looked at less often
_JPEG_QUALITY = 85  # as good as a webcam's own
_TAKES_KEPT = 128  # more than the buffer can hold
_WAITING_CLIPS = 6  # each holds on to its frames, so a machine that cannot keep up does without the rest


class Shot(NamedTuple):
    view: View
    jpeg: bytes


@dataclass(frozen=True, slots=True)
class SeenTable:
    """A frame as it came, and what the referee made of it."""

    image: Image
    view: View

    @property
    def corrections(self) -> set[tuple[int, object]]:
        return {(seen.key, seen.card) for seen in self.view.cards if seen.corrected}


class ReplayBuffer:
    """One thread adds frames. Clips are written on another, so that no verdict waits for one."""

    def __init__(self) -> None:
        self.newest: SeenTable | None = None
        self.corrected: SeenTable | None = None  # as it lay when people last corrected a card
        self._arrival = threading.Condition()
        self._shots: deque[Shot] = deque()
        self._bytes = 0
        self._takes: deque[TakeMark] = deque(maxlen=_TAKES_KEPT)
        self._writer = ThreadPoolExecutor(1, "replay")
        self._writing: dict[Path, Future[None]] = {}

    def add(
        self,
        t: float,
        image: Image,
        view: View,
        events: Sequence[RefereeEvent] = (),
        jpeg: bytes | None = None,
    ) -> bytes:
        """Keep a frame that the referee has looked at, with what it made of it. Return the frame's JPEG.

        `jpeg` is the one that it came as, if any.
        """
        if self.newest and image is self.newest.image and self._shots:  # a recording that stands still
            jpeg = self._shots[-1].jpeg
        jpeg = jpeg or as_jpeg(image)
        # While cards are held up to the camera, the view is that of an earlier frame.
        shot = Shot(replace(view, t=t, width=image.shape[1], height=image.shape[0]), jpeg)
        self.newest = SeenTable(image, view)
        self._note_corrections(self.newest)
        with self._arrival:
            self._takes.extend(take_marks(events))
            self._shots.append(shot)
            self._bytes += len(jpeg)
            while self._shots and not (
                self._bytes <= BUFFER_BYTES and 0 <= t - self._shots[0].view.t <= LONGEST_SECONDS
            ):
                self._bytes -= len(self._shots.popleft().jpeg)
            self._arrival.notify_all()
        return jpeg

    @property
    def takes(self) -> list[TakeMark]:
        with self._arrival:
            return list(self._takes)

    def keep(self, name: Path, span: Span) -> None:
        """Write a replay in the background, unless its frames have gone or never came."""
        with self._arrival:
            start = first_frame([shot.view for shot in self._shots], span)
            shots = [shot for shot in self._shots if start <= shot.view.t <= span.end]
        self._writing = {name: job for name, job in self._writing.items() if not job.done()}
        if shots and shots[0].view.t < span.called and len(self._writing) < _WAITING_CLIPS:
            self._writing[name] = self.afterwards(partial(self._write, name, span, shots))

    def afterwards(self, work: Callable[[], None]) -> Future[None]:
        """Do something in the background, once the clips in hand are written."""
        return self._writer.submit(_reported, work)

    def writing(self, name: Path) -> Future[None] | None:
        """Return the job that is writing a replay, or has lately done so."""
        return self._writing.get(name)

    def close(self) -> None:
        """Finish the clips in hand."""
        self._writer.shutdown()

    def _note_corrections(self, table: SeenTable) -> None:
        """Keep the table as it lay when a card was corrected.

        A new correction is kept at once, and again as soon as the hands have left.
        """
        old, new = self.corrected.corrections if self.corrected else set(), table.corrections
        if new - old or (self.corrected and self.corrected.view.busy and new == old):
            self.corrected = table

    def _write(self, name: Path, span: Span, shots: list[Shot]) -> None:
        with writing_evidence():
            write_clip(name, self._frames(shots, span.end))
            frames = tuple(shot.view for shot in shots)
            save_replay(name, Replay(start=span.start, called=span.called, take=span.take, frames=frames))

    def _frames(self, shots: list[Shot], end: float) -> Iterator[Frame]:
        """Yield the frames in hand, and then those up to `end`, which are added to `shots` as they come."""
        yield from map(_decoded, shots)
        with self._arrival:
            self._arrival.wait_for(lambda: self._shots and self._shots[-1].view.t >= end, AFTER_SECONDS)
            later = [shot for shot in self._shots if shots[-1].view.t < shot.view.t <= end]
        shots += later
        yield from map(_decoded, later)


def as_jpeg(image: Image) -> bytes:
    """Return a picture at the size and quality that serve for replays and for the page."""
    return encode_jpeg(shrink_to(image, LONGEST_SIDE), _JPEG_QUALITY)


def _reported(work: Callable[[], None]) -> None:
    """Do the work, and only log its failure.

    A verdict is worth more than its pictures, so the game goes on.
    """
    try:
        work()
    except Exception as error:
        unforeseen = not isinstance(error, GawpError)
        logging.getLogger(__name__).warning("A replay is lost: %s", error, exc_info=unforeseen)


def _decoded(shot: Shot) -> Frame:
    image = decode_frame(shot.jpeg)
    assert image is not None
    return Frame(shot.view.t, image)
