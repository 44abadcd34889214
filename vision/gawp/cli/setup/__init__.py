"""`gawp doctor`, `calibrate`, `deck` and `launcher`."""

from typing import TYPE_CHECKING

from gawp._interfaces import load_on_first_use

if TYPE_CHECKING:
    from gawp.cli.setup._calibrate import calibrate_command
    from gawp.cli.setup._deck import deck_command
    from gawp.cli.setup._doctor import doctor_command
    from gawp.cli.setup._launcher import launcher_command
else:
    __getattr__ = load_on_first_use(__name__)

# For Gawp's other packages. Programs should use `gawp.__all__` alone: these may change.
__all__ = ["calibrate_command", "deck_command", "doctor_command", "launcher_command"]
