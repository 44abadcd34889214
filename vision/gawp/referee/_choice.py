"""The referee for each game."""

from itertools import count

from gawp.reading._look import Look
from gawp.referee._pile_umpire import PileUmpire
from gawp.referee._pile_watcher import PileWatcher
from gawp.referee._referee import Referee
from gawp.referee._view import Area
from gawp.rules._settings import Settings


class PileReferee(Referee):
    """For Sudden Death, where `whole_piles` are taken, and Solitaire 2, where top cards are."""

    def __init__(self, whole_piles: bool, area: Area | None = None, profile: Look | None = None) -> None:
        self._whole_piles = whole_piles
        self._keys = count(1)  # they outlast a reset, so that no new pile is taken for an old one
        super().__init__(missed_after=None, area=area, profile=profile)
        self._watcher = PileWatcher(profile)

    def reset(self) -> None:
        super().reset()
        self._umpire = PileUmpire(self._whole_piles, self._keys, self._area)


def make_referee(settings: Settings, area: Area | None = None, profile: Look | None = None) -> Referee:
    """It calls no missed matches, since the game gives its own hints."""
    rules = settings.rules
    if rules.piles:
        return PileReferee(not rules.alone, area, profile)
    return Referee(rules.match_size == 3, missed_after=None, area=area, profile=profile)
