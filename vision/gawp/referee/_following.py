"""Makes a game's referee, and runs a source through it for `watch`, `review`, `eval` and the API."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count, takewhile
from typing import NamedTuple, TypeAlias

from gawp.capture import Frame, Source
from gawp.reading import Profile
from gawp.referee._events import RefereeEvent
from gawp.referee._piles import PileFollower
from gawp.referee._referee import RefereeCore
from gawp.referee._seating import Seat, Seating
from gawp.referee._view import Area
from gawp.rules import ROW, Settings

_LAST_WORD_SECONDS = 1.0  # of sound heard past the last picture, to finish a shout that it cut into

Listen: TypeAlias = Callable[[float], object]  # hears the sound track up to that time


class FollowedFrame(NamedTuple):
    frame: Frame
    events: Sequence[RefereeEvent]
    last: bool = False  # the source has ended at this frame, and the events are those that were held back


def follow(
    source: Source, referee: RefereeCore, listen: Listen = lambda _: None, until: float = math.inf
) -> Iterator[FollowedFrame]:
    """Yield each frame that the referee looks at with its events, and then the last frame once more."""
    frame = None
    for frame in takewhile(lambda frame: frame.t <= until, source.frames(referee.wants)):
        listen(frame.t)
        yield FollowedFrame(frame, referee.update(frame.t, frame.image))
    if frame is not None:
        listen(frame.t + _LAST_WORD_SECONDS)
        yield FollowedFrame(frame, referee.finish(), last=True)


# How long a table is bare when its piles have been gathered, by whether one plays alone.
# A winner of Sudden Death may hold every pile for a while.
_GATHERED_SECONDS = {True: 1.2, False: 4.0}


def make_referee(
    settings: Settings,
    area: Area | None = None,
    profile: Profile | None = None,
    seats: Sequence[Seat | None] = (),
    missed_after: float | None = None,
    hands: bool = True,
) -> RefereeCore:
    """Return the referee for that game. By default it calls no missed match: the game has hints."""
    rules = settings.rules
    # The keys outlast a reset, so that no new pile is taken for an old one.
    piles = partial(
        PileFollower,
        keys=count(1),
        most=ROW if rules.alone else None,
        gathered_after=_GATHERED_SECONDS[rules.alone],
    )
    referee = RefereeCore(
        rules.match_size == 3, missed_after, area, profile, piles if rules.piles else None, hands
    )
    referee.seat(Seating.of(seats, settings.playing))
    return referee
