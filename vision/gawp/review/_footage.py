"""What the referee saw of one game in a video. It waits on disk, so that memory stays flat."""

import pickle
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import IO, NamedTuple, TypeAlias

from gawp.referee import RefereeEvent, ShoutEvent, View

# The stage, the seconds of video done, and how many there are if that is known. It may raise to stop.
Progress: TypeAlias = Callable[[str, float, float | None], object]
Sounds: TypeAlias = Sequence[tuple[ShoutEvent, bool]]  # each with whether it is surely a shout


class RefereedFrame(NamedTuple):
    view: View
    sounds: Sounds
    events: Sequence[RefereeEvent]


@dataclass
class Footage:
    """Times are seconds into the video."""

    video: Path
    filmed: datetime  # when the video began
    frame_seconds: float  # 0 if the video does not say
    _spool: IO[bytes]
    start: float = 0.0
    end: float = 0.0  # the time of its last frame
    faults: list[str] = field(default_factory=list)

    @property
    def seconds(self) -> float:
        return self.end - self.start

    def add(self, frame: RefereedFrame) -> None:
        self._spool.seek(0, 2)
        pickle.dump(frame, self._spool)
        self.end = frame.view.t

    def stop_before(self, t: float) -> None:
        """Forget what was seen from that time on."""
        self.end = max((view.t for view in self.views() if view.t < t), default=self.start)

    def frames(self) -> Iterator[RefereedFrame]:
        """Yield what was seen in each frame. There can be one reader at a time."""
        self._spool.seek(0)
        while True:
            try:
                frame: RefereedFrame = pickle.load(self._spool)
            except EOFError:
                return
            if frame.view.t > self.end:
                return
            yield frame

    def views(self) -> Iterator[View]:
        return (frame.view for frame in self.frames())

    def events(self) -> Iterator[RefereeEvent]:
        return (event for frame in self.frames() for event in frame.events)
