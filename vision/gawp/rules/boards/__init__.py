"""Where the cards are in each kind of game: on a grid, or on piles."""

from typing import TYPE_CHECKING

from gawp._interfaces import load_on_first_use

if TYPE_CHECKING:
    from gawp.rules.boards._board import Bar, Board, Judgement, padded, with_item
    from gawp.rules.boards._grid import Grid
    from gawp.rules.boards._piles import Piles
    from gawp.rules.boards._solitaire import ROW, Solitaire
    from gawp.rules.boards._sudden_death import SuddenDeath
else:
    __getattr__ = load_on_first_use(__name__)

# For Gawp's other packages. Programs should use `gawp.__all__` alone: these may change.
__all__ = [
    "ROW", "Bar", "Board", "Grid", "Judgement", "Piles", "Solitaire", "SuddenDeath", "padded", "with_item",
]  # fmt: skip
