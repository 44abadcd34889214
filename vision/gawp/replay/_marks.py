"""What the referee saw in one frame, as plain numbers: for a page or a video to draw over the picture."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

from gawp.common import Corners, centre
from gawp.referee import RefereeEvent, Seating, TakeEvent, TopsSettled, View

Outline: TypeAlias = tuple[tuple[int, int], ...]  # four corners, in pixels of the source


class CardMark(NamedTuple):
    colours: str | None
    outline: Outline
    covered: bool


class HandMark(NamedTuple):
    x: int
    y: int
    direction: int  # of its owner: degrees clockwise from the top


class Marks(NamedTuple):
    t: float
    width: int
    height: int
    busy: bool  # a hand is over the cards, or a take is being judged
    cards: tuple[CardMark, ...]
    hands: tuple[HandMark, ...]

    def around(self, seating: Seating) -> Seating:
        """Return the seating as it is seen from this frame's cards."""
        middles = [centre(card.outline) for card in self.cards] or [(self.width / 2, self.height / 2)]
        return seating.around(centre(middles), (self.width, self.height))


class TakeMark(NamedTuple):
    t: float  # of the verdict
    places: tuple[Outline, ...]  # where each card lay
    cards: tuple[str | None, ...]  # as they were read, in the same order


def marks_of(t: float, size: tuple[int, int], view: View) -> Marks:
    cards = tuple(
        CardMark(seen.card.colours if seen.card else None, outline_of(seen.corners), seen.covered)
        for seen in view.cards
    )
    hands = tuple(
        HandMark(round(hand.position[0]), round(hand.position[1]), round(hand.direction))
        for hand in view.hands
    )
    return Marks(t, *size, bool(view.busy), cards, hands)


def take_marks(events: Iterable[RefereeEvent]) -> Iterator[TakeMark]:
    """Yield a mark for each take, and for each top of a pile that may prove to be part of one."""
    for event in events:
        if isinstance(event, TakeEvent):
            cards = tuple(card.colours if card else None for card in event.cards)
            yield TakeMark(event.t, tuple(map(outline_of, event.places)), cards)
        elif isinstance(event, TopsSettled):
            lifted = (change for change in event.changes if change.old != "")
            yield from (TakeMark(event.t, (outline_of(change.place),), (change.old,)) for change in lifted)


def outline_of(corners: Corners) -> Outline:
    return tuple([(round(x), round(y)) for x, y in corners])
