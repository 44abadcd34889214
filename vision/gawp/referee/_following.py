"""The one loop that runs a source through a referee, for `watch`, `review`, `eval` and the API."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple, TypeAlias

from gawp.capture._frames import Frame, Source
from gawp.referee._events import Event
from gawp.referee._referee import Referee

_LAST_WORD_SECONDS = 1.0  # of sound heard past the last picture, to finish a shout that it cut into

Listen: TypeAlias = Callable[[float], object]  # hears the sound track up to that time


class Step(NamedTuple):
    frame: Frame
    events: Sequence[Event]
    last: bool = False  # the source has ended at this frame, and the events are those that were held back


def follow(
    source: Source, referee: Referee, listen: Listen = lambda _: None, until: float = math.inf
) -> Iterator[Step]:
    """Yield each frame that the referee looks at with its events, and then the last frame once more."""
    frame = None
    for frame in takewhile(lambda frame: frame.t <= until, source.frames(referee.wants)):
        listen(frame.t)
        yield Step(frame, referee.update(frame.t, frame.image))
    if frame is not None:
        listen(frame.t + _LAST_WORD_SECONDS)
        yield Step(frame, referee.finish(), last=True)
