"""`gawp demo`, `play`, `gotcha` and `games`."""

from typing import TYPE_CHECKING

from gawp._interfaces import load_on_first_use

if TYPE_CHECKING:
    from gawp.cli.playing._demo import demo_command
    from gawp.cli.playing._games import games_command
    from gawp.cli.playing._gotcha import gotcha_command
    from gawp.cli.playing._play import play_command
else:
    __getattr__ = load_on_first_use(__name__)

# For Gawp's other packages. Programs should use `gawp.__all__` alone: these may change.
__all__ = ["demo_command", "games_command", "gotcha_command", "play_command"]
