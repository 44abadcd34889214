"""What the cards of one deck have in common."""

from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from gawp._arrays import Array

Colour: TypeAlias = tuple[float, float, float]  # red, green, blue from 0 to 255, as the camera gave them


@dataclass(frozen=True, slots=True)
class Look:
    """A deck under one light, learnt from a picture or loaded from a profile. None means not known."""

    inks: tuple[Colour | None, ...] = (None, None, None)  # red, yellow, blue
    middle: float | None = None  # size of the middle rectangle over the outer: the root of their areas' ratio
    inner: float | None = None  # the same for the inner rectangle
    aspect: float | None = None  # the card's long side over its short side, on the table
    recolour: bool = False  # the inks are so unusual that pictures are recoloured before they are read

    def ink_array(self) -> Array:
        """ink × RGB, with NaN for an ink that is not known."""
        return np.array([ink or (np.nan,) * 3 for ink in self.inks], float)

    def with_inks(self, inks: Array) -> "Look":
        return replace(self, inks=tuple(None if np.isnan(r) else (r, g, b) for r, g, b in inks.tolist()))
