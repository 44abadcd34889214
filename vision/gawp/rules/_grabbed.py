"""Whether a handful of cards is a match."""

from collections.abc import Sequence

from gawp.rules._cards import Card
from gawp.rules._verdicts import judge

_COUNTS = {2: "a pair is two", 3: "a three is three"}


def judge_take(cards: Sequence[Card], match_size: int) -> tuple[bool, str]:
    """The verdict, and why."""
    if len(cards) != match_size:
        return False, f"{len(cards)} cards were taken, and {_COUNTS[match_size]}"
    verdict = judge(cards)
    return verdict.valid, verdict.why
