"""The table page's memory: replays, past games, standings, reviews of videos and saved mistakes."""

from typing import TYPE_CHECKING

from gawp._interfaces import load_on_first_use

if TYPE_CHECKING:
    from gawp.web.archive._archive import Archive
    from gawp.web.archive._naming import name_other_games
    from gawp.web.archive._open_games import OpenGames
else:
    __getattr__ = load_on_first_use(__name__)

# For Gawp's other packages. Programs should use `gawp.__all__` alone: these may change.
__all__ = ["Archive", "OpenGames", "name_other_games"]
