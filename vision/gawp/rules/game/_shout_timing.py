"""Pairs each take with the shout that announced it, where no score is kept."""

import math
from collections import deque
from typing import Generic, TypeVar

from gawp.rules.terms import Settings

_AT_ONCE_SECONDS: float = Settings.model_fields["reach_seconds"].default  # from a shout to the first card
_KEPT = 64  # shouts, should no frames come for a while

Shout = TypeVar("Shout")


class ShoutTiming(Generic[Shout]):
    def __init__(self) -> None:
        self._heard: deque[tuple[float, Shout, bool]] = deque(maxlen=_KEPT)
        self._closed = -math.inf  # shouts up to this time have had their answer

    def hear(self, t: float, shout: Shout, sure: bool) -> None:
        """Take in a shout. One that is not `sure` is a loud burst, which counts only if a take follows."""
        if t > self._closed:
            self._heard.append((t, shout, sure))

    def answer(self, reached: float | None, t: float) -> Shout | None:
        """Return the first call in time for a take that was judged at `t`, or
        failing that the nearest burst.
        """
        touch = t if reached is None else reached
        timely = [heard for heard in self._heard if touch - _AT_ONCE_SECONDS <= heard[0] <= t]
        self._close(t)
        if calls := [heard for heard in timely if heard[2]]:
            return min(calls, key=lambda heard: heard[0])[1]
        return min(timely, key=lambda heard: (heard[0] > touch, abs(touch - heard[0])))[1] if timely else None

    def unanswered(self, t: float, busy: bool) -> Shout | None:
        """Return the call, if any, that has now gone without a take.

        A hand that is `busy` may finish late.
        """
        first = min((heard for heard in self._heard if heard[2]), key=lambda heard: heard[0], default=None)
        if first is None or t - first[0] < _AT_ONCE_SECONDS * (3 if busy else 1):
            return None
        self._close(first[0] + _AT_ONCE_SECONDS)
        return first[1]

    def _close(self, t: float) -> None:
        self._closed = t
        self._heard = deque((heard for heard in self._heard if heard[0] > t), _KEPT)
