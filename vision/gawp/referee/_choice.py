"""The referee for each game."""

from functools import partial
from itertools import count

from gawp.reading._look import Look
from gawp.referee._referee import Referee
from gawp.referee._solitaire import Solitaire
from gawp.referee._sudden_death import SuddenDeath
from gawp.referee._view import Area
from gawp.rules._settings import Settings


def make_referee(settings: Settings, area: Area | None = None, profile: Look | None = None) -> Referee:
    """It calls no missed matches, since the game gives its own hints."""
    rules = settings.rules
    # The keys outlast a reset, so that no new pile is taken for an old one.
    piles = partial(Solitaire if rules.alone else SuddenDeath, keys=count(1)) if rules.piles else None
    return Referee(rules.match_size == 3, None, area, profile, piles)
