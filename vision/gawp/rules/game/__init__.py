"""A game as a state machine: moves in, calls out, with shouts, hints and rulings."""

from typing import TYPE_CHECKING

from gawp._interfaces import load_on_first_use

if TYPE_CHECKING:
    from gawp.rules.game._game import Game
    from gawp.rules.game._roster import objection
    from gawp.rules.game._shout_timing import ShoutTiming
    from gawp.rules.game._steps import lead_text, result_text
    from gawp.rules.game._summary import reaction_times, record_seconds, record_terms, tally_patterns
    from gawp.rules.game._view import view
else:
    __getattr__ = load_on_first_use(__name__)

# For Gawp's other packages. Programs should use `gawp.__all__` alone: these may change.
__all__ = [
    "Game", "ShoutTiming", "lead_text", "objection", "reaction_times", "record_seconds", "record_terms",
    "result_text", "tally_patterns", "view",
]  # fmt: skip
