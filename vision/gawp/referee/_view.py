"""What the referee believes of one frame: the one result that pages, replays and reviews draw and score."""

from dataclasses import dataclass, field
from typing import TypeAlias

from gawp.common import Corners, centre
from gawp.reading import TableWarning
from gawp.referee._seating import Seating
from gawp.rules import Card

Area: TypeAlias = tuple[float, float, float, float]  # x, y, width, height, in fractions of the picture


@dataclass(frozen=True, slots=True)
class CardView:
    """A card in play. `key` stays with it for as long as it lies on the table, and is never used again."""

    key: int
    id: int | None  # its number in the last settled table; None if it was dealt since
    card: Card | None  # None while it cannot be read
    corners: Corners
    covered: bool = False
    corrected: bool = False  # a person gave its colours
    confidence: float = 1.0

    @property
    def colours(self) -> str | None:
        return self.card.colours if self.card else None


@dataclass(frozen=True, slots=True)
class HandView:
    """A hand that is moving, or at the cards. `key` stays with it until it has withdrawn."""

    key: int
    position: tuple[float, float]  # pixels
    direction: float  # of its owner from the layout: degrees clockwise from the top


@dataclass(frozen=True, slots=True)
class View:
    """The play area in one frame. Cards are in reading order."""

    width: int = 0
    height: int = 0
    cards: tuple[CardView, ...] = ()
    area: Area | None = None  # as set, else round the layout; None while there is neither
    busy: bool = False  # a hand is over the cards, or a take is still being judged
    warnings: tuple[TableWarning, ...] = ()
    hands: tuple[HandView, ...] = field(default=(), compare=False)  # they move in every frame
    t: float = field(default=0.0, compare=False)

    @property
    def faces(self) -> tuple[str | None, ...]:
        return tuple(seen.colours for seen in self.cards)

    def around(self, seating: Seating) -> Seating:
        """Return the seating as it is seen from this frame's cards."""
        middles = [centre(card.corners) for card in self.cards] or [(self.width / 2, self.height / 2)]
        return seating.around(centre(middles), (self.width, self.height))
