"""What the referee asks of each kind of game, a grid or piles, and what it tells them."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

from gawp.common import Corners
from gawp.reading import TableWarning
from gawp.referee._events import RefereeEvent
from gawp.referee._view import Area, CardView
from gawp.referee._visits import Trails
from gawp.rules import Card
from gawp.tracking import Hand, Observation, Place, reach

_WITHIN_REACH = 1.1  # card sizes from a card's centre at which a hand may be touching it


@dataclass(slots=True)
class RefereeContext:
    """What every kind of game needs to know beside the newest observation."""

    area: Area | None = None
    missed_after: float | None = None
    trails: Trails = field(default_factory=Trails)
    corrections: dict[int, Card] = field(default_factory=dict)  # people's, by a card's key
    unseen_at: float = -math.inf  # when the camera last could not see

    def reaching(self, seen: Observation, places: Sequence[Corners], hiding: bool) -> list[Hand]:
        """Return the hands at those places. One at rest counts only while something is `hiding` a card."""
        return [
            hand
            for hand in seen.hands
            if hand.position is None
            or (
                any(reach(hand.position, corners) < _WITHIN_REACH for corners in places)
                and (hiding or not self.trails.is_resting(hand))
            )
        ]

    def show(self, seen: Observation, place: Place, key: int, number: int | None) -> CardView:
        card = self.corrections.get(key)
        confidence = 1.0 if card else place.confidence
        return CardView(
            key,
            number,
            card or place.card,
            seen.in_picture(place.corners),
            place.hidden,
            bool(card),
            confidence,
        )


class LayoutFollower(ABC):
    """Follows one kind of game. Corners are on the table, except in a `CardView` or a `Table`."""

    cropped = False  # a card in play is out of the picture

    @abstractmethod
    def update(self, seen: Observation, final: bool) -> list[RefereeEvent]:
        """Take in an observation, and return its events.

        `final`: no more frames will come, so nothing is to be held back.
        """

    @abstractmethod
    def cards(self, seen: Observation) -> list[CardView]:
        """Return the cards in play."""

    @abstractmethod
    def warnings(self, seen: Observation, ordered: tuple[CardView, ...]) -> tuple[TableWarning, ...]: ...

    @property
    @abstractmethod
    def busy(self) -> bool:
        """A hand is at the cards, or a take is being judged."""

    @property
    @abstractmethod
    def places(self) -> list[Corners]:
        """Where the cards in play belong."""

    @property
    def departed(self) -> list[Corners]:
        """Where cards lay that have left, and are not yet accounted for."""
        return []

    @property
    def margin(self) -> float | None:
        """By which those cards are shared out, if they are."""
        return None
