"""Where the cards of a take lay, for a page or a video to draw over the picture."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

from gawp.common import Corners
from gawp.referee import RefereeEvent, TakeEvent, TopsSettled

Outline: TypeAlias = tuple[tuple[int, int], ...]  # four corners, in pixels of the source


class TakeMark(NamedTuple):
    t: float  # of the verdict
    places: tuple[Outline, ...]  # where each card lay
    cards: tuple[str | None, ...]  # as they were read, in the same order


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
