"""Hints, in steps that give away a little more each time, and the answer to "Are there any?"."""

from dataclasses import dataclass

from gawp.rules.boards import Board
from gawp.rules.cards import INK_NAMES, PATTERNS, pattern_of
from gawp.rules.terms import Call, list_words, match_name

THERE_IS_ONE, ITS_PATTERN, ONE_CARD, THE_MATCH = 1, 2, 3, 4


def _spoken(face: str) -> str:
    return "-".join(INK_NAMES[ink] for ink in face)


@dataclass(frozen=True, slots=True)
class Hint:
    """How much has been said of one match, and when."""

    match: tuple[str, ...]
    step: int
    at: float

    @property
    def pattern(self) -> str | None:
        return pattern_of(self.match[0]) if self.step >= ITS_PATTERN else None

    @property
    def shown(self) -> tuple[str, ...]:
        return {ONE_CARD: self.match[:1], THE_MATCH: self.match}.get(self.step, ())

    @property
    def text(self) -> str:
        name = match_name(len(self.match))
        return {
            THERE_IS_ONE: f"There is a {name}.",
            ITS_PATTERN: f"Look for cards with {PATTERNS[pattern_of(self.match[0])].name}.",
            ONE_CARD: f"One card is {_spoken(self.match[0])}.",
            THE_MATCH: f"The {name} is {list_words([_spoken(face) for face in self.match])}.",
        }[self.step]


CANNOT_SEE = "I cannot see the table."


def answer_any(board: Board, blind: bool) -> Call:
    """Return a call that says whether there is a match, and no more.

    It is never "no" while a card is unread.
    """
    name = match_name(board.settings.rules.match_size)
    if blind:
        return Call("answer", CANNOT_SEE)
    if board.matches:
        return Call("answer", f"Yes, there is a {name}.")
    if None in board.showing:
        what = "pile" if board.settings.rules.piles else "card"
        return Call("answer", f"I can't tell: I can't read {what} {board.showing.index(None) + 1}.")
    return Call("answer", f"No, there is no {name}." if any(board.showing) else "I can't see any cards.")
