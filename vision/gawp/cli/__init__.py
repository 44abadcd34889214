"""The command line. This holds what commands share, and each subpackage a family of them."""

from typing import TYPE_CHECKING

from gawp._interfaces import load_on_first_use

if TYPE_CHECKING:
    from gawp.cli._app import main
    from gawp.cli._options import JobsOption, JsonFlag, Lan, NoOpen, Port, ProfileOption, ThreesFlag, argument
    from gawp.cli._output import BAD_INPUT, counted, one_line, print_error, print_json
    from gawp.cli._parallel import in_parallel
else:
    __getattr__ = load_on_first_use(__name__)

# For Gawp's other packages. Programs should use `gawp.__all__` alone: these may change.
__all__ = [
    "BAD_INPUT", "JobsOption", "JsonFlag", "Lan", "NoOpen", "Port", "ProfileOption", "ThreesFlag", "argument",
    "counted", "in_parallel", "main", "one_line", "print_error", "print_json",
]  # fmt: skip
