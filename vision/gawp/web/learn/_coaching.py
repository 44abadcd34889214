"""The rules engine's verdict on some cards, with the one sentence that helps a learner most."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from gawp.rules import INK_NAMES, Card, Reason, beaten_by, judge, pattern_of


@dataclass(frozen=True, slots=True)
class Explanation:
    right: bool
    text: str
    cards: tuple[str, ...] = ()  # winner first
    reasons: tuple[Reason, ...] = ()


def explain(cards: Sequence[Card], knows_patterns: bool = True) -> Explanation:
    verdict = judge(cards)
    faces = tuple(cards[index].colours for index in verdict.order)
    if verdict.valid:
        text = "Every rectangle wins." if len(cards) == 2 else "Each card beats the next, all the way round."
    elif not knows_patterns:
        text = "One card must win in all three rectangles."
    else:
        text = _what_is_wrong(faces)
    return Explanation(verdict.valid, text, faces, verdict.reasons)


def _what_is_wrong(faces: Sequence[str]) -> str:
    if len(set(faces)) < len(faces):
        return "Twins never match: no colour beats itself."
    if len(set(map(pattern_of, faces))) > 1:
        return "Their patterns differ. In a match, the same rectangles are alike on every card."
    if any(swapped(*two) for two in combinations(faces, 2)):
        return "Two colours have just swapped places. Swapped cards never match."
    return "So close! The pattern is right, but one card must win in all three rectangles."


def swapped(first: str, second: str) -> bool:
    """Return whether two of the first card's colours have changed places to make the second."""
    return any(first.translate(str.maketrans(a + b, b + a)) == second for a, b in combinations(set(first), 2))


def explain_ink(winner: str, loser: str) -> Explanation:
    """Explain whether one colour beats another."""
    right = beaten_by(winner) == loser
    first, second = INK_NAMES[winner], INK_NAMES[loser]
    if right:
        return Explanation(True, f"{first.title()} beats {second}.")
    if winner == loser:
        return Explanation(False, f"{first.title()} against {second} is a draw. Follow the arrows.")
    return Explanation(False, f"That is the wrong way round: {second} beats {first}. Follow the arrows.")
