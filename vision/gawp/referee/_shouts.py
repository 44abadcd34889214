"""Pairs each take with the shout that announced it."""

from collections import deque

from gawp.referee._events import IdleShout, Shout, Take

_AT_ONCE_SECONDS = 3.0  # from a shout to the first card
_LONGEST_TAKE_SECONDS = 9.0  # from a shout to its verdict, however slow the hand
_KEPT = 64  # shouts, should no frames come for a while


class Shouts:
    def __init__(self) -> None:
        self._heard: deque[tuple[Shout, bool]] = deque(maxlen=_KEPT)
        self._closed = -float("inf")  # shouts up to this time have had their answer

    def hear(self, shout: Shout, sure: bool) -> None:
        if shout.t > self._closed:
            self._heard.append((shout, sure))

    def claim(self, take: Take) -> Shout | None:
        """The first call in time for this take, or failing that the loud burst nearest to it."""
        reached = take.t if take.reached is None else take.reached
        timely = [(s, sure) for s, sure in self._heard if reached - _AT_ONCE_SECONDS <= s.t <= take.t]
        self._close(take.t)
        if calls := [shout for shout, sure in timely if sure]:
            return min(calls, key=lambda shout: shout.t)
        bursts = [shout for shout, _ in timely]
        return min(bursts, key=lambda shout: (shout.t > reached, abs(reached - shout.t)), default=None)

    def unanswered(self, t: float, busy: bool) -> list[IdleShout]:
        """The call, if any, that has now gone without a take. A mere burst is forgotten."""
        first = min((shout for shout, sure in self._heard if sure), key=lambda shout: shout.t, default=None)
        if first is None or t - first.t < (_LONGEST_TAKE_SECONDS if busy else _AT_ONCE_SECONDS):
            return []
        self._close(first.t + _AT_ONCE_SECONDS)
        return [IdleShout(t, first)]

    def _close(self, t: float) -> None:
        self._closed = t
        self._heard = deque(((shout, sure) for shout, sure in self._heard if shout.t > t), _KEPT)
