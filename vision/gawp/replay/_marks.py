"""What the referee saw in one frame, as plain numbers: for a page or a video to draw over the picture."""

from typing import NamedTuple, TypeAlias

from gawp.reading._table import Corners
from gawp.referee._events import Take
from gawp.referee._view import View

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


def take_mark(take: Take) -> TakeMark:
    cards = tuple(card.colours if card else None for card in take.cards)
    return TakeMark(take.t, tuple(map(outline_of, take.places)), cards)


def outline_of(corners: Corners) -> Outline:
    return tuple([(round(x), round(y)) for x, y in corners])
