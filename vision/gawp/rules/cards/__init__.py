"""The 27 faces, their matches, and the verdict on a handful of them."""

from typing import TYPE_CHECKING

from gawp._interfaces import load_on_first_use

if TYPE_CHECKING:
    from gawp.rules.cards._cards import FACES, INK_NAMES, INKS, Card, CardError, beaten_by
    from gawp.rules.cards._matches import (
        PATTERNS,
        find_matches,
        find_pairs,
        find_threes,
        has_match,
        pattern_of,
    )
    from gawp.rules.cards._verdicts import Reason, judge, judge_take
else:
    __getattr__ = load_on_first_use(__name__)

# For Gawp's other packages. Programs should use `gawp.__all__` alone: these may change.
__all__ = [
    "FACES", "INKS", "INK_NAMES", "PATTERNS", "Card", "CardError", "Reason", "beaten_by", "find_matches",
    "find_pairs", "find_threes", "has_match", "judge", "judge_take", "pattern_of",
]  # fmt: skip
