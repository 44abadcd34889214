"""The referee for each game."""

from collections.abc import Sequence
from functools import partial
from itertools import count

from gawp.reading._look import Look
from gawp.referee._piles import Piles
from gawp.referee._referee import Referee
from gawp.referee._seating import Seat, Seating
from gawp.referee._view import Area
from gawp.rules._settings import Settings
from gawp.rules._solitaire import ROW

# How long a table is bare when its piles have been gathered, by whether one plays alone.
# A winner of Sudden Death may hold every pile for a while.
_GATHERED_SECONDS = {True: 1.2, False: 4.0}


def make_referee(
    settings: Settings,
    area: Area | None = None,
    profile: Look | None = None,
    seats: Sequence[Seat | None] = (),
    missed_after: float | None = None,
    hands: bool = True,
) -> Referee:
    """Return the referee for that game. By default it calls no missed match: the game has hints."""
    rules = settings.rules
    # The keys outlast a reset, so that no new pile is taken for an old one.
    piles = partial(
        Piles, keys=count(1), most=ROW if rules.alone else None, gathered_after=_GATHERED_SECONDS[rules.alone]
    )
    referee = Referee(
        rules.match_size == 3, missed_after, area, profile, piles if rules.piles else None, hands
    )
    referee.seat(Seating.of(seats, settings.playing))
    return referee
