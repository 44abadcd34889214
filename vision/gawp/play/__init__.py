"""The referee's events and people's rulings become a game: seats, moves and the scoresheet."""

from typing import TYPE_CHECKING

from gawp._interfaces import load_on_first_use

if TYPE_CHECKING:
    from gawp.play._rulings import RULINGS
    from gawp.play._scorer import Scorer
    from gawp.play._scoresheet import Line, Position, Scoresheet
else:
    __getattr__ = load_on_first_use(__name__)

# For Gawp's other packages. Programs should use `gawp.__all__` alone: these may change.
__all__ = ["RULINGS", "Line", "Position", "Scorer", "Scoresheet"]
