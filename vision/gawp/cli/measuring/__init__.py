"""`gawp record`, `label` and `eval`."""

from typing import TYPE_CHECKING

from gawp._interfaces import load_on_first_use

if TYPE_CHECKING:
    from gawp.cli.measuring._eval import eval_command
    from gawp.cli.measuring._label import label_command
    from gawp.cli.measuring._record import record_command
else:
    __getattr__ = load_on_first_use(__name__)

# For Gawp's other packages. Programs should use `gawp.__all__` alone: these may change.
__all__ = ["eval_command", "label_command", "record_command"]
