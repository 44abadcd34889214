"""Whether two or three cards match, and why."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, permutations

from gawp.common import GawpError
from gawp.rules.cards._cards import INK_NAMES, RINGS, Card, beaten_by


@dataclass(frozen=True, slots=True)
class Reason:
    """How one rectangle of the cards compares."""

    ring: str
    holds: bool
    text: str  # "middle: yellow does not beat red"


@dataclass(frozen=True, slots=True)
class Verdict:
    """`order` indexes the cards judged, winner first; for no match, in the order that comes closest."""

    order: tuple[int, ...]
    reasons: tuple[Reason, ...]

    @property
    def valid(self) -> bool:
        return all(reason.holds for reason in self.reasons)

    @property
    def why(self) -> str:
        """One line: all three reasons for a match, else those that fail."""
        return "; ".join(reason.text for reason in self.reasons if reason.holds == self.valid)


def judge(cards: Sequence[Card]) -> Verdict:
    """Judge two cards as a pair or three as a three, in whatever order they are given."""
    if len(cards) not in (2, 3):
        raise GawpError(f"a match is two or three cards, not {len(cards)}")
    verdicts = (
        Verdict(order, tuple(_compare(ring, [cards[index] for index in order]) for ring in range(len(RINGS))))
        for order in permutations(range(len(cards)))
    )
    return max(verdicts, key=lambda verdict: sum(reason.holds for reason in verdict.reasons))


def _compare(ring: int, cards: Sequence[Card]) -> Reason:
    name, inks = RINGS[ring], [card.colours[ring] for card in cards]
    for winner, loser in pairwise(inks):
        if beaten_by(winner) != loser:
            return Reason(name, False, f"{name}: {INK_NAMES[winner]} does not beat {INK_NAMES[loser]}")
    return Reason(name, True, f"{name}: " + " beats ".join(INK_NAMES[ink] for ink in inks))


_COUNTS = {2: "a pair is two", 3: "a three is three"}


def judge_take(cards: Sequence[Card], match_size: int) -> tuple[bool, str]:
    """Return the verdict, and why."""
    if len(cards) != match_size:
        return False, f"{len(cards)} cards were taken, and {_COUNTS[match_size]}"
    verdict = judge(cards)
    return verdict.valid, verdict.why
