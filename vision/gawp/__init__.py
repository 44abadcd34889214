"""A referee for the card game Gawp. The names in `__all__` are the whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING

from gawp._interfaces import load_on_first_use
from gawp.common import GawpError
from gawp.reading import SeenCard, Table, TableWarning
from gawp.rules import Card, find_pairs, find_threes

__all__ = [
    "Card", "Event", "GawpError", "Missed", "NoMatch", "Notice", "Referee", "SeenCard", "Table",
    "TableSettled", "TableWarning", "Take", "annotate", "evaluate", "find_pairs", "find_threes", "scan",
    "watch",
]  # fmt: skip

if TYPE_CHECKING:
    from gawp._api import (
        Event,
        Missed,
        NoMatch,
        Notice,
        Referee,
        TableSettled,
        Take,
        annotate,
        evaluate,
        scan,
        watch,
    )

    __version__: str
else:
    _load = load_on_first_use(__name__)

    def __getattr__(name: str) -> object:
        return import_module("importlib.metadata").version("gawp") if name == "__version__" else _load(name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
