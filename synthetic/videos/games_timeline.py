"""What happens in a rendered game, and when. Lengths are in card widths, x to the right and y down."""

from dataclasses import dataclass, field
from math import inf

import numpy as np

from gawp._arrays import Array

BACK = "back"  # stands for a card's colours when it is face down


@dataclass
class Lying:
    """A card that lies still on the table from `start` until `end`."""

    colours: str
    centre: Array
    degrees: float
    start: float
    end: float = inf
    in_play: bool = True


@dataclass
class Carried:
    colours: str
    degrees: float
    start: float
    end: float = inf


@dataclass
class Reach:
    """One visit of an arm. It comes from `direction`, in degrees clockwise from the top."""

    direction: float
    times: list[float]
    tips: list[Array]  # where the fingers are at each of the times
    carried: list[Carried] = field(default_factory=list)

    def go(self, tip: Array, seconds: float) -> float:
        """Move on from the last position. Returns the time of arrival."""
        self.times.append(self.times[-1] + seconds)
        self.tips.append(tip)
        return self.times[-1]

    def tip(self, t: float) -> Array:
        step, part = divmod(float(np.interp(t, self.times, range(len(self.times)))), 1)
        start, end = self.tips[int(step)], self.tips[min(int(step) + 1, len(self.tips) - 1)]
        return start + (end - start) * part * part * (3 - 2 * part)


@dataclass
class Timeline:
    """Later cards lie on top of earlier ones. Each change holds from its time until the next."""

    cards: list[Lying] = field(default_factory=list)
    reaches: list[Reach] = field(default_factory=list)
    bumps: list[tuple[float, Array]] = field(default_factory=list)  # x and y in picture widths, and degrees
    lamps: list[tuple[float, Array]] = field(
        default_factory=list
    )  # gains: blue, green, red, slope x, slope y
    shadows: list[tuple[float, float, Array]] = field(default_factory=list)  # from, to, where
    covers: list[tuple[float, float]] = field(default_factory=list)  # from, to

    def lying(self, t: float) -> list[Lying]:
        return [card for card in self.cards if card.start <= t < card.end]


def outwards(direction: float) -> Array:
    """The unit vector towards a seat."""
    return np.array([np.sin(np.radians(direction)), -np.cos(np.radians(direction))])
