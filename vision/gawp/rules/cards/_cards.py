"""A card, and which card beats which."""

import re
from dataclasses import dataclass
from itertools import product

from gawp.common import GawpError

INKS = "RYB"  # each beats the next, and the last beats the first
INK_NAMES = {"R": "red", "Y": "yellow", "B": "blue"}
RINGS = ("outer", "middle", "inner")

_NEXT_INK = str.maketrans(INKS, INKS[1:] + INKS[0])
_SPELLINGS = {spelling: ink for ink, name in INK_NAMES.items() for spelling in (name, name[0])}
_SEPARATORS = re.compile(r"[\s,/\-\u2010-\u2015]+")  # editors turn hyphens into dashes


class CardError(GawpError, ValueError):
    """Text that names no card."""

    def __init__(self, text: str) -> None:
        super().__init__(
            f"{text[:40]!r} is not a card: give three of red, yellow and blue, outer to inner, "
            "as in RYB or red-yellow-blue"
        )


@dataclass(frozen=True, slots=True, order=True)
class Card:
    """One of the 27 faces. `colours` is three of the letters R, Y and B, outer to inner."""

    colours: str

    def __post_init__(self) -> None:
        if len(self.colours) != len(RINGS) or self.colours.strip(INKS):
            raise CardError(self.colours)

    @classmethod
    def parse(cls, text: str) -> "Card":
        """Read `RYB`, `r/y/b`, `red-yellow-blue` and the like. Anything else raises a ValueError."""
        words = [word for word in _SEPARATORS.split(text.lower()) if word]
        if len(words) == 1:
            words = list(words[0])
        if len(words) != len(RINGS) or not all(word in _SPELLINGS for word in words):
            raise CardError(text)
        return cls("".join(_SPELLINGS[word] for word in words))

    def beats(self, other: "Card") -> bool:
        """Return whether every rectangle of this card beats the same rectangle of the other."""
        return beaten_by(self.colours) == other.colours

    def __str__(self) -> str:
        return self.colours


def beaten_by(inks: str) -> str:
    """Return the ink that each of these letters beats."""
    return inks.translate(_NEXT_INK)


FACES = tuple(Card("".join(inks)) for inks in product(INKS, repeat=len(RINGS)))
