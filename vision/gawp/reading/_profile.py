"""What the cards of one deck have in common."""

from dataclasses import dataclass, field, replace
from typing import TypeAlias

import numpy as np

from gawp.common import Array
from gawp.reading._design import PLAIN_SIZES, Design
from gawp.reading._inks import ink_distances, recolouring
from gawp.reading._plane import Plane
from gawp.rules.cards import Card

Colour: TypeAlias = tuple[float, float, float]  # red, green, blue from 0 to 255, as the camera gave them


@dataclass(frozen=True, eq=False)
class Lesson:
    """How a card looked when people said what it is."""

    card: Card
    colours: Array  # ring × RGB
    change: float  # as in `Candidates`
    centre: Array | None = None  # pixels; None once it is kept for good

    @property
    def for_good(self) -> bool:
        return self.centre is None


@dataclass(frozen=True, slots=True)
class Profile:
    """A deck under one light, learnt from a picture or loaded from a profile. None means not known."""

    inks: tuple[Colour | None, ...] = (None, None, None)  # red, yellow, blue
    middle: float | None = None  # size of the middle rectangle over the outer: the root of their areas' ratio
    inner: float | None = None  # the same for the inner rectangle
    aspect: float | None = None  # the card's long side over its short side, on the table
    recolour: bool = False  # the inks are so unusual that pictures are recoloured before they are read
    design: Design | None = None  # for a deck that the inspector cannot read by itself
    spare_design: Design | None = None  # for one that it can, to settle a doubt
    lessons: tuple[Lesson, ...] = ()  # cards that people have corrected
    plane: Plane | None = field(default=None, compare=False)  # of the table in the picture that was read

    def ink_array(self) -> Array:
        """Return the inks, ink × RGB, with NaN for an ink that is not known."""
        return np.array([ink or (np.nan,) * 3 for ink in self.inks], float)

    def recolouring(self) -> Array | None:
        return recolouring(self.ink_array()) if self.recolour else None

    def distances(self, colours: Array) -> Array:
        """Return the distance from the hue of each colour to each ink's."""
        inks, matrix = self.ink_array(), self.recolouring()
        if matrix is not None:  # as the camera gave them, such inks are too close together to compare
            colours, inks = (colours @ matrix.T).clip(0), (inks @ matrix.T).clip(0)
        return ink_distances(colours, inks)

    def by_design(self, design: Design) -> "Profile":
        """Return the profile with which to read by that design, which repaints every card to one pattern."""
        return replace(self, middle=PLAIN_SIZES[0], inner=PLAIN_SIZES[1], design=design, spare_design=None)

    def filled_from(self, earlier: "Profile") -> "Profile":
        """Return a copy with the inks and ring sizes that this lacks. A few cards seldom show them all."""
        if (self.recolour, self.design is None) != (earlier.recolour, earlier.design is None):
            return self
        sized = self if self.middle else earlier
        inks = tuple(new or old for new, old in zip(self.inks, earlier.inks, strict=True))
        return replace(self, inks=inks, middle=sized.middle, inner=sized.inner)

    def with_inks(self, inks: Array) -> "Profile":
        return replace(self, inks=tuple(None if np.isnan(r) else (r, g, b) for r, g, b in inks.tolist()))
