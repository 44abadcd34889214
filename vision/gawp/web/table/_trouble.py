"""What keeps the referee from seeing the table, and what it has asked people to change."""

from gawp.reading import LIGHT_FAULTS
from gawp.referee import NoticeEvent
from gawp.web.table._referee_thread import RefereeThread

_CAMERA_ADVICE = ("shaky", "framing", "cropped", "blurred")
_ADVICE = (*_CAMERA_ADVICE, "threes")
_ADVICE_SECONDS = 20.0  # for which it stays on the page
_NO_PICTURE = {
    "browser": "Waiting for the camera. If the browser asks, allow it.",
    "phone": "No picture is coming from the phone. Wake it and keep its camera page open.",
    "machine": "No picture is coming from the camera. Check its cable: I will carry on when it is back.",
    "recording": "The recording has stopped.",
}


class Notices:
    """The referee's words on its own sight, for as long as they hold."""

    def __init__(self) -> None:
        self._standing: dict[str, NoticeEvent] = {}

    def note(self, notice: NoticeEvent) -> None:
        """Take in a notice. Any later word ends a blind spell."""
        self._standing = {code: old for code, old in self._standing.items() if code in _ADVICE}
        self._standing[notice.code] = notice

    def advice(self, now: float, in_game: bool) -> list[str]:
        codes = _ADVICE if in_game else _CAMERA_ADVICE
        said = (notice for code, notice in self._standing.items() if code in codes)
        return [notice.message for notice in said if now - notice.t < _ADVICE_SECONDS]

    def blindness(self, referee_thread: RefereeThread) -> str | None:
        """Return why the table cannot be seen, and the cure."""
        feed, view = referee_thread.feed, referee_thread.view
        if fault := feed.fault or referee_thread.fault:
            return fault
        if feed.silent:
            return _NO_PICTURE[feed.kind]
        causes = [notice.message for code, notice in self._standing.items() if code == "blind"]
        causes += [fault.message for fault in view.warnings if fault.code in LIGHT_FAULTS and not view.cards]
        return next(iter(causes), None)
