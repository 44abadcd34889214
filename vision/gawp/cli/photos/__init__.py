"""`gawp scan` and `gawp check`."""

from typing import TYPE_CHECKING

from gawp._interfaces import load_on_first_use

if TYPE_CHECKING:
    from gawp.cli.photos._check import check_command
    from gawp.cli.photos._dispute import settle
    from gawp.cli.photos._layout import describe_match, show_table
    from gawp.cli.photos._scan import scan_command
else:
    __getattr__ = load_on_first_use(__name__)

# For Gawp's other packages. Programs should use `gawp.__all__` alone: these may change.
__all__ = ["check_command", "describe_match", "scan_command", "settle", "show_table"]
