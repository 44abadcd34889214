"""Cards held up to the camera. They are told by being nearer than the table's, so those must be known."""

from gawp.capture import Frame
from gawp.common import Corners
from gawp.reading import Profile, ShowDetector, Table
from gawp.referee import View

_LYING_SECONDS = 1.0  # in view, before a card counts as on the table: the referee reads held cards too
_LONGEST_SECONDS = 20.0  # Nobody holds cards up for longer, so by then it is the camera that has come nearer.


class HeldUp:
    def __init__(self) -> None:
        self._detector = ShowDetector()
        self._first_seen: dict[int, float] = {}
        self._lying: list[Corners] = []
        self._none_at = 0.0  # when nothing was last being shown

    def update(self, frame: Frame, view: View, profile: Profile | None, in_game: bool) -> Table | None:
        """Return the cards that are being held up, if any.

        In a game the last cards on the table must not be taken for held ones: that gives a pair away.
        """
        if self._detector.shown is None:
            self._none_at = frame.t
            self._first_seen = {card.key: self._first_seen.get(card.key, frame.t) for card in view.cards}
            lying = [
                card.corners for card in view.cards if frame.t - self._first_seen[card.key] >= _LYING_SECONDS
            ]
            self._lying = lying or (self._lying if in_game else [])
        elif frame.t - self._none_at > _LONGEST_SECONDS:
            self._detector, self._lying = ShowDetector(), []
            return None
        if in_game and not self._lying:
            self._detector.shown = None
            return None
        self._detector.profile = profile
        return self._detector.update(frame.t, frame.image, self._lying)
