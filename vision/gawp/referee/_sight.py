"""Tells people when the camera cannot see, has been moved, or will not keep still."""

import math
from collections import deque

from gawp.referee._events import Notice
from gawp.tracking._observation import Observation
from gawp.tracking._shapes import shift, warp

_BLIND_SECONDS = 0.6  # a shorter blackout is a sleeve passing the lens
_GAP_SECONDS = 1.0  # between frames: a whole take fits in it
_NOTICEABLE = 0.12  # card sizes by which the camera must move for it to be news
_RESTLESS = 4, 10.0  # such moves, within so many seconds, of a camera that will not keep still


class Sight:
    def __init__(self) -> None:
        self.unseen_at = -math.inf  # when a take could last have gone unseen
        self._last: Observation | None = None
        self._aimed: Observation | None = None  # when the camera was last said to have moved
        self._sighted_at = -math.inf
        self._blind = self._shaky = False
        self._moves: deque[float] = deque(maxlen=_RESTLESS[0])

    def update(self, seen: Observation) -> list[Notice]:
        t, notices = seen.t, []
        if self._blind or (self._last and t - self._last.t > _GAP_SECONDS):
            self.unseen_at = t
        self._sighted_at = self._sighted_at if seen.blind and self._last else t
        self._last, blind = seen, t - self._sighted_at >= _BLIND_SECONDS
        if blind and not self._blind:
            notices.append(
                Notice(t, "blind", "The camera sees nothing. Uncover the lens or turn on a light.")
            )
        elif self._blind and not blind:
            notices.append(Notice(t, "resumed", "The camera sees the table again."))
        self._blind = blind
        return notices + self._movement(seen)

    def _movement(self, seen: Observation) -> list[Notice]:
        aimed = self._aimed = self._aimed if self._aimed and self._aimed.size == seen.size else seen
        if not seen.places or aimed.pose is seen.pose:
            return []
        corners = seen.places[len(seen.places) // 2].corners
        if shift(warp(corners, aimed.pose), warp(corners, seen.pose)) < _NOTICEABLE:
            return []
        count, seconds = _RESTLESS
        self._aimed, lately = seen, seen.t - self._moves[-1] if self._moves else math.inf
        if lately < _BLIND_SECONDS:
            return []  # still the same knock
        self._moves.append(seen.t)
        if lately > seconds:
            self._shaky = False
            return [Notice(seen.t, "moved", "The camera has moved. The cards have been found again.")]
        if self._shaky or len(self._moves) < count or seen.t - self._moves[0] > seconds:
            return []
        self._shaky = True
        return [Notice(seen.t, "shaky", "The camera will not keep still. Stand it on something firm.")]
