"""Tells people when the camera cannot see, has been moved, will not keep still, or alters its own picture."""

import math
from collections import deque

from gawp.reading import LIGHT_FAULTS, Table
from gawp.referee._events import NoticeEvent
from gawp.tracking import Observation, shift, size, warp

_BLIND_SECONDS = 0.6  # a shorter blackout is a sleeve passing the lens
_GAP_SECONDS = 1.0  # between frames: a whole take fits in it
_NOTICEABLE = 0.12  # card sizes by which the camera must move for it to be news
_ZOOMED = 0.06  # logarithm by which the cards change size; a knock or a hand's sway does less
_FRAMING_SECONDS = 60.0  # after a zoom, within which any movement is put down to auto-framing too
_RESTLESS_MOVES, _RESTLESS_SECONDS = 4, 10.0  # so many moves in so long: the camera will not keep still

_EFFECTS = (
    "On a Mac it is under the green camera in the menu bar; on Windows, "
    "under Studio Effects in Quick Settings, or in the webcam's own app."
)
_MESSAGES = {
    "blind": "The camera sees nothing. Uncover the lens or turn on a light.",
    "resumed": "The camera sees the table again.",
    "moved": "The camera has moved. The cards have been found again.",
    "shaky": "The camera will not keep still. Stand it on something firm.",
    "framing": (f"The picture has zoomed. If the camera did that, switch off auto-framing. {_EFFECTS}"),
    "cropped": "Some cards are out of the picture, so I cannot see them taken. Turn the camera back.",
    "blurred": f"The cards stay blurred. If the camera blurs the background, switch that off. {_EFFECTS}",
}


class SightMonitor:
    def __init__(self) -> None:
        self.unseen_at = -math.inf  # when a take could last have gone unseen
        self._last: Observation | None = None
        self._aimed: Observation | None = None  # when the camera was last said to have moved
        self._sighted_at = -math.inf
        self._blind = self._shaky = False
        self._moves: deque[float] = deque(maxlen=_RESTLESS_MOVES)
        self._zoomed_at = -math.inf
        self._faults: set[str] = set()  # that have been said, and still hold
        self._survey: Table | None = None
        self._blurred_surveys = 0

    def update(self, seen: Observation, cropped: bool) -> list[NoticeEvent]:
        """Return the notices that are due. `cropped`: a card in play is out of the picture."""
        t, codes, last = seen.t, [], self._last
        if self._blind or (last and t - last.t > _GAP_SECONDS):
            self.unseen_at = t
        self._sighted_at = self._sighted_at if seen.blind and last else t
        self._last, blind = seen, t - self._sighted_at >= _BLIND_SECONDS
        if blind != self._blind:
            codes.append("blind" if blind else "resumed")
        self._blind = blind
        notices = [NoticeEvent(t, code, _MESSAGES[code]) for code in (*codes, *self._movement(seen))]
        return notices + self._lasting_faults(seen, cropped)

    def _lasting_faults(self, seen: Observation, cropped: bool) -> list[NoticeEvent]:
        """Say each once for as long as it lasts. A focus that only hunts spoils no two surveys running."""
        warnings = {warning.code: warning.message for warning in seen.survey.warnings} if seen.survey else {}
        if seen.survey is not self._survey:
            self._survey = seen.survey
            self._blurred_surveys = self._blurred_surveys + 1 if "blur" in warnings else 0
        holding = {"cropped": cropped, "blurred": self._blurred_surveys >= 2}
        faults = {code: _MESSAGES[code] for code, holds in holding.items() if holds}
        faults |= {code: warnings[code] for code in LIGHT_FAULTS if code in warnings}
        said, self._faults = self._faults, set(faults)
        return [NoticeEvent(seen.t, code, message) for code, message in faults.items() if code not in said]

    def _movement(self, seen: Observation) -> list[str]:
        t = seen.t
        aimed = self._aimed = self._aimed if self._aimed and self._aimed.size == seen.size else seen
        if not seen.places or aimed.pose is seen.pose:
            return []
        corners = seen.places[len(seen.places) // 2].corners
        before, now = warp(corners, aimed.pose), warp(corners, seen.pose)
        lately = t - self._moves[-1] if self._moves else math.inf
        zoomed = abs(math.log(size(now) / size(before))) > _ZOOMED
        if zoomed or t - self._zoomed_at < _FRAMING_SECONDS:
            fresh = t - self._zoomed_at >= _FRAMING_SECONDS
            self._aimed, self._zoomed_at = (seen, t) if zoomed else (aimed, self._zoomed_at)
            return ["framing"] * fresh
        if shift(before, now) < _NOTICEABLE or abs(math.log(size(now) / size(before))) > _ZOOMED / 4:
            return []
        self._aimed = seen
        if lately < _BLIND_SECONDS:
            return []  # still the same knock
        self._moves.append(t)
        if lately > _RESTLESS_SECONDS:
            self._shaky = False
            return ["moved"]
        if self._shaky or len(self._moves) < _RESTLESS_MOVES or t - self._moves[0] > _RESTLESS_SECONDS:
            return []
        self._shaky = True
        return ["shaky"]
