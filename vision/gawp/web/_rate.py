"""A cap on how fast one sender may go."""

from dataclasses import dataclass


@dataclass(slots=True)
class RateLimit:
    """Allows `per_second` on average, and `burst` at once."""

    per_second: float
    burst: float
    _used: float = 0.0
    _at: float = 0.0

    def allows(self, now: float) -> bool:
        self._used = max(0.0, self._used - (now - self._at) * self.per_second)
        self._at = now
        if self._used + 1 > self.burst:
            return False
        self._used += 1
        return True
