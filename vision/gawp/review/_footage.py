"""One pass of the referee over a video. What it saw waits on disk, so that memory stays flat."""

import pickle
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import IO, NamedTuple, TypeAlias

from gawp._errors import GawpError
from gawp.capture._video import open_source, refuse_photo
from gawp.referee._events import Event, Shout, Take
from gawp.referee._following import follow
from gawp.referee._pile_events import TopsSettled
from gawp.referee._referee import Referee
from gawp.replay._marks import Marks, marks_of

# The stage, the seconds of video done, and how many there are if that is known. It may raise to stop.
Progress: TypeAlias = Callable[[str, float, float | None], object]
# The sounds up to a time, each with whether it is surely a shout.
Hear: TypeAlias = Callable[[float], Sequence[tuple[Shout, bool]]]

_EARLIEST_YEAR = 1990


class Look(NamedTuple):
    marks: Marks
    sounds: Sequence[tuple[Shout, bool]]
    events: Sequence[Event]


@dataclass
class Footage:
    video: Path
    filmed: datetime
    frame_seconds: float  # 0 if the video does not say
    _spool: IO[bytes]
    seconds: float = 0.0
    faults: list[str] = field(default_factory=list)
    arms: list[float] = field(default_factory=list)  # whence each came that took or laid a card, in degrees
    first_laid: float | None = None  # of those, the first that laid one

    def looks(self) -> Iterator[Look]:
        """One reader at a time."""
        self._spool.seek(0)
        while True:
            try:
                yield pickle.load(self._spool)
            except EOFError:
                return

    def marks(self) -> Iterator[Marks]:
        return (look.marks for look in self.looks())

    def add(self, marks: Marks, sounds: Sequence[tuple[Shout, bool]], events: Sequence[Event]) -> None:
        for event in events:
            if isinstance(event, Take):
                self.arms += event.claimants if event.direction is None else [event.direction]
            elif isinstance(event, TopsSettled):
                self.arms += [max(c.layers, key=lambda each: each[1])[0] for c in event.changes if c.layers]
                self.first_laid = next(iter(self.arms), None)
        pickle.dump(Look(marks, sounds, events), self._spool)
        self.seconds = marks.t


def _believable(created: datetime | None) -> datetime:
    """A camera whose clock was never set, or a file that has lost its date, says 1970 or some such year."""
    now = datetime.now().astimezone()
    return created.astimezone() if created and _EARLIEST_YEAR <= created.year <= now.year + 1 else now


@contextmanager
def watched(video: Path, referee: Referee, hear: Hear | None, progress: Progress) -> Iterator[Footage]:
    name = str(video.absolute())  # never taken for a camera's number
    refuse_photo(name)
    faults: list[str] = []
    with tempfile.TemporaryFile() as spool:
        with open_source(name, lambda alert: faults.append(alert.message)) as source:
            filmed = _believable(source.created)
            footage = Footage(video, filmed, 1 / source.fps if source.fps else 0.0, spool, faults=faults)
            looked = False
            for frame, events, last in follow(source, referee):
                marks = marks_of(frame.t, (frame.image.shape[1], frame.image.shape[0]), referee.view)
                if events or not last:
                    footage.add(marks, hear(frame.t) if hear else (), events)
                looked = True
                progress("Refereeing", frame.t, source.duration)
        if not looked:
            raise GawpError(f"{video}: no frame of it can be read")
        yield footage
