"""A referee for the card game Gawp. The names in `__all__` are the whole public API."""

from gawp._errors import GawpError
from gawp.rules._cards import Card
from gawp.rules._matches import find_pairs, find_threes

__all__ = ["Card", "GawpError", "find_pairs", "find_threes"]
