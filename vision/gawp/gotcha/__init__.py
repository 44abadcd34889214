"""Gotcha!, the second game."""

from typing import TYPE_CHECKING

from gawp._interfaces import load_on_first_use

if TYPE_CHECKING:
    from gawp.gotcha._deck_file import BUILT_IN_DECK, load_deck, save_built_in_deck
    from gawp.gotcha._session import GotchaSession
else:
    __getattr__ = load_on_first_use(__name__)

# For Gawp's other packages. Programs should use `gawp.__all__` alone: these may change.
__all__ = ["BUILT_IN_DECK", "GotchaSession", "load_deck", "save_built_in_deck"]
