"""Seats as directions in a picture."""

from collections.abc import Sequence

from gawp._points import bearing, centre
from gawp.play._seats import Seat
from gawp.replay._marks import Marks


def bearings(seats: Sequence[Seat | None], frame: Marks) -> dict[int, float]:
    """The direction of each player whose seat is known, from the cards of a frame."""
    middles = [centre(card.outline) for card in frame.cards] or [(frame.width / 2, frame.height / 2)]
    return {
        player: bearing((seat[0] * frame.width, seat[1] * frame.height), centre(middles))
        if isinstance(seat, tuple)
        else seat
        for player, seat in enumerate(seats)
        if seat is not None
    }
