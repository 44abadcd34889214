"""The one clock that frames, sounds and moves are stamped by."""

import time

# The epoch is restated only after this much drift, so that an unchanged view stays unchanged.
_DRIFT_SECONDS = 0.02


class Clock:
    """Seconds, carrying on from `start`: a resumed game does not age while the program is stopped."""

    def __init__(self, start: float = 0.0) -> None:
        self._zero = time.perf_counter() - start
        self._epoch = 0.0

    def now(self) -> float:
        return time.perf_counter() - self._zero

    def reach(self, t: float) -> None:
        """Wait until `t`. If it has passed, go back to it, so that a slow machine skips nothing."""
        early = t - self.now()
        if early > 0:
            time.sleep(early)
        else:
            self._zero -= early

    @property
    def epoch(self) -> float:
        """The time of day at zero, from which the laptop's page tells this clock's time."""
        epoch = time.time() - self.now()
        if abs(epoch - self._epoch) > _DRIFT_SECONDS:
            self._epoch = epoch
        return self._epoch
