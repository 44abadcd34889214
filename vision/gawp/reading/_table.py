"""What a read of one picture returns."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from gawp.common import Corners
from gawp.reading._notebook import table_as_html
from gawp.rules.cards import Card, find_pairs, find_threes

if TYPE_CHECKING:  # `import gawp` stays free of NumPy
    from gawp.reading._profile import Profile

# Codes of the warnings that the inks cannot be named in this light. With one, a table may hold no cards.
LIGHT_FAULTS = NO_COLOUR, COLOURED_LIGHT = "no_colour", "coloured_light"
UNKNOWN_DECK = "unknown_deck"  # the code of the warning that the deck must be taught


@dataclass(frozen=True, slots=True)
class SeenCard:
    """A card in a picture. `card` is None when it cannot be read with confidence."""

    id: int
    card: Card | None
    corners: Corners
    confidence: float
    _covered: float = field(default=0.0, repr=False, compare=False)  # share of the ring most hidden
    _guess: Card | None = field(default=None, repr=False, compare=False)

    @property
    def guess(self) -> Card | None:
        """The likeliest face, also of a card that is unread. Never judge by it."""
        return self.card or self._guess

    @property
    def colours(self) -> str | None:
        return self.card.colours if self.card else None

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "colours": self.colours,
            "corners": [[round(x, 1), round(y, 1)] for x, y in self.corners],
            "confidence": round(self.confidence, 3),
            **({"guess": self._guess.colours} if self._guess and not self.card else {}),
        }


@dataclass(frozen=True, slots=True)
class TableWarning:
    """A cause and its cure. `code` is for programs, `message` for people."""

    code: str
    message: str
    _cards: tuple[int, ...] = field(default=(), repr=False, compare=False)  # the ids that the message names

    def to_json(self) -> dict[str, str]:
        return {"code": self.code, "message": self.message}


@dataclass(frozen=True, slots=True)
class Conditions:
    """How well the camera sees the cards."""

    tilt: float  # degrees from overhead
    card_pixels: float  # across the smaller cards
    brightness: float  # grey level of the brighter inks
    blur: float  # tenths of a card's width
    glare: float  # opacity, on the worst card


@dataclass(frozen=True, slots=True)
class Table:
    """The cards of one picture, with ids from 1 in reading order."""

    width: int
    height: int
    cards: tuple[SeenCard, ...]
    warnings: tuple[TableWarning, ...] = ()
    _learnt: "Profile | None" = field(default=None, repr=False, compare=False)
    _conditions: Conditions | None = field(default=None, repr=False, compare=False)

    @property
    def pairs(self) -> list[tuple[int, int]]:
        """Every pair as card ids, winner first."""
        cards = self.cards
        return [(cards[a].id, cards[b].id) for a, b in find_pairs([seen.card for seen in cards])]

    @property
    def threes(self) -> list[tuple[int, int, int]]:
        """Every three once, as card ids, each card beating the next."""
        cards = self.cards
        return [
            (cards[a].id, cards[b].id, cards[c].id) for a, b, c in find_threes([seen.card for seen in cards])
        ]

    def to_json(self) -> dict[str, Any]:
        return {
            "width": self.width,
            "height": self.height,
            "cards": [seen.to_json() for seen in self.cards],
            "pairs": [list(pair) for pair in self.pairs],
            "threes": [list(three) for three in self.threes],
            "warnings": [warning.to_json() for warning in self.warnings],
        }

    def _repr_html_(self) -> str:
        """Return the table as a notebook shows it."""
        return table_as_html(self.to_json())
