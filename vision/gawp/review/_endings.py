"""When the game that is being watched ends, and the next in its video begins."""

from collections.abc import Sequence
from dataclasses import replace

from gawp.capture import Frame
from gawp.referee import NoticeEvent, RefereeEvent
from gawp.review._cuts import Cuts, first_frame_after
from gawp.review._deals import Deals
from gawp.review._footage import Footage
from gawp.review._scoring import score
from gawp.review._terms import ReviewSettings

_SWEPT_SECONDS = 8.0  # within which a cut to a bare table is announced as a sweep


class GameEnd:
    """Follows some footage as it is being added to."""

    def __init__(self, footage: Footage, terms: ReviewSettings) -> None:
        self._footage, self._terms, self._piles = footage, terms, terms.settings().rules.piles
        self._deals, self._cuts = Deals(), Cuts()

    def next_game(self, frame: Frame, events: Sequence[RefereeEvent]) -> float | None:
        """Take in the newest frame. Return when the next game begins, once that is known."""
        cut = self._cuts.see(frame)
        if self._piles:
            swept = any(isinstance(event, NoticeEvent) and event.code == "swept" for event in events)
            return self._after_piles(frame.t, swept) if cut or swept else None
        clearing = next(filter(None, map(self._deals.see, events)), None)
        if clearing is None:
            return None
        return self._cut_since(clearing.layout.t) or clearing.t

    def _after_piles(self, now: float, swept: bool) -> float | None:
        """Return when the next game on piles begins, if this one is over.

        Piles may be gathered within a game, so the count says whether it is over, where there is one.
        """
        cut = self._cut_since(now - _SWEPT_SECONDS)
        so_far = replace(self._footage)
        so_far.stop_before(cut or now)
        review = score(so_far, self._terms)
        one_round = self._terms.game == "sudden_death" and (self._terms.deck is None or cut is not None)
        return (cut or now) if review.moments and (review.finished or (swept and one_round)) else None

    def _cut_since(self, t: float) -> float | None:
        cut = self._cuts.plainest(t)
        return first_frame_after(self._footage.video, cut) if cut else None
