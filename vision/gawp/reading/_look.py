"""What the cards of one deck have in common."""

from dataclasses import dataclass
from typing import TypeAlias

Colour: TypeAlias = tuple[float, float, float]  # red, green, blue from 0 to 255, as the camera gave them


@dataclass(frozen=True, slots=True)
class Look:
    """A deck under one light, learnt from a picture or loaded from a profile. None means not known."""

    inks: tuple[Colour | None, ...] = (None, None, None)  # red, yellow, blue
    middle: float | None = None  # size of the middle rectangle over the outer: the root of their areas' ratio
    inner: float | None = None  # the same for the inner rectangle
    aspect: float | None = None  # the card's long side over its short side, on the table
