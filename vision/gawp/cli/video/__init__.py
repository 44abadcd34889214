"""`gawp watch` and `gawp review`."""

from typing import TYPE_CHECKING

from gawp._interfaces import load_on_first_use

if TYPE_CHECKING:
    from gawp.cli.video._review import review_command
    from gawp.cli.video._watch import watch_command
else:
    __getattr__ = load_on_first_use(__name__)

# For Gawp's other packages. Programs should use `gawp.__all__` alone: these may change.
__all__ = ["review_command", "watch_command"]
