"""Tables to practise on. Each holds exactly one match, so a miss says which pattern was missed."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from gawp.rules import FACES, PATTERNS, Card, beaten_by, find_matches, pattern_of

COPIES = 3  # of each face, as in the printed deck


@dataclass(frozen=True, slots=True)
class Puzzle:
    cards: list[str]
    match: tuple[int, ...]
    pattern: str
    pattern_name: str


def deal_puzzle(match_size: int, count: int, missed: Sequence[str], last: str | None, dice: Random) -> Puzzle:
    """Return a table to practise on.

    Its match has one of the `missed` patterns if there is any, but never the `last` table's again.
    """
    others = [face for face in FACES if pattern_of(face.colours) != last]
    cards = [dice.choice([face for face in others if pattern_of(face.colours) in missed] or others)]
    while len(cards) < match_size:
        cards.append(Card(beaten_by(cards[-1].colours)))
    pattern = pattern_of(cards[0].colours)
    for card in dice.sample(FACES * COPIES, len(FACES) * COPIES):
        if len(cards) < count and len(find_matches([*cards, card], match_size)) == 1:
            cards.append(card)
    dice.shuffle(cards)
    (match,) = find_matches(cards, match_size)
    return Puzzle([card.colours for card in cards], match, pattern, PATTERNS[pattern].name)
