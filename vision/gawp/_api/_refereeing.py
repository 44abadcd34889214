"""`gawp.Referee` and `gawp.watch`. Each loads OpenCV when it is first called."""

import math
import os
from collections.abc import Generator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, cast

from gawp._api._events import Event, published
from gawp.common import GawpError
from gawp.referee import NoticeEvent

if TYPE_CHECKING:
    from gawp.common import Image
    from gawp.referee import Area

_PATIENCE_SECONDS = 20.0  # with no picture from a camera or stream, as `gawp watch` waits
_ROUNDING = 0.011  # by which fractions written to two places may overshoot the picture


class _UnusableError(GawpError, ValueError):
    """An argument of the right type and the wrong value."""


class Referee:
    """Frames in, events out. The same frames always give the same events. Use each from one thread.

    `missed_after` is in seconds, or None for never. `area` is x, y, width and height in fractions of the
    picture; by default it is the dealt layout. `profile` is as for `scan`.
    """

    def __init__(
        self,
        threes: bool = False,
        *,
        missed_after: float | None = 10.0,
        area: Sequence[float] | None = None,
        profile: str | os.PathLike[str] | None = None,
    ) -> None:
        from gawp.referee import RefereeCore
        from gawp.store import load_profile

        if missed_after is not None and not missed_after >= 0:
            raise _UnusableError(f"missed_after={missed_after}: give seconds, 0 or more, or None for never")
        self._referee = RefereeCore(
            threes=threes,
            missed_after=None if missed_after == math.inf else missed_after,
            area=None if area is None else _checked_area(area),
            profile=load_profile(None if profile is None else os.fspath(profile)),
        )

    def update(self, t: float, frame: "Image") -> list[Event]:
        """Look at a BGR frame filmed at `t` seconds. An earlier time than the last starts afresh."""
        _check_frame(frame)
        if not math.isfinite(t):
            raise _UnusableError(f"t={t}: give the frame's time in seconds")
        # The referee keeps frames, and the caller may draw on this one or read the next into it.
        events = self._referee.update(float(t), frame[..., :3].copy()) if self._referee.wants(t) else []
        return [published(event) for event in events]

    def finish(self) -> list[Event]:
        """Return what was being held back, now that the frames have ended."""
        return [published(event) for event in self._referee.finish()]


def watch(
    source: str | os.PathLike[str] | int = 0,
    *,
    threes: bool = False,
    missed_after: float | None = 10.0,
    area: Sequence[float] | None = None,
    profile: str | os.PathLike[str] | None = None,
) -> Generator[Event, None, None]:
    """Yield the events of a video file, a camera number or a stream URL. The other arguments are `Referee`'s.

    The source is opened at once, and let go when it ends or the generator is closed.
    """
    # A Path is always a file, even one called "0".
    name = str(source if isinstance(source, int | str) else Path(source).expanduser().absolute())
    events = _follow(name, Referee(threes, missed_after=missed_after, area=area, profile=profile))
    next(events)  # as far as the open source
    return cast(Generator[Event, None, None], events)


def _follow(name: str, referee: Referee) -> Generator[Event | None, None, None]:
    from gawp.capture import open_source, refuse_photo
    from gawp.referee import follow

    refuse_photo(name)
    t = 0.0
    faults: list[Event] = []
    with open_source(
        name,
        lambda fault: faults.append(published(NoticeEvent(t, fault.code, fault.message))),
        _PATIENCE_SECONDS,
    ) as source:
        yield None
        for step in follow(source, referee._referee):
            t = step.frame.t
            while faults:
                yield faults.pop(0)
            yield from map(published, step.events)
    yield from faults


def _check_frame(frame: object) -> None:
    import numpy as np

    if not isinstance(frame, np.ndarray):
        hint = " (VideoCapture.read gives None at the end of a video)" if frame is None else ""
        raise TypeError(f"a frame is a BGR array, not {type(frame).__name__}{hint}")
    if frame.dtype != np.uint8 or frame.ndim != 3 or frame.shape[2] not in (3, 4) or not frame.size:
        raise _UnusableError(
            f"the frame: expected height × width × 3 of uint8 (BGR), not {frame.shape} of {frame.dtype}"
        )


def _checked_area(area: Sequence[float]) -> "Area":
    if len(area) != 4 or not all(
        0 <= start < 1 and 0 < size <= 1 + _ROUNDING - start for start, size in (area[::2], area[1::2])
    ):
        raise _UnusableError(f"area={area}: give x, y, width and height, in fractions of the picture")
    x, y, width, height = map(float, area)
    return x, y, width, height
