"""What happens in a rendered game, and when."""

from bisect import bisect_right
from dataclasses import dataclass, field
from math import hypot, inf, pi, sin
from typing import Literal

import numpy as np

from gawp.common._arrays import Array

BACK = "back"  # stands for a card's colours when it is face down

# How a card travels: held by an edge for all to see, mostly hidden under the palm, or dragged on the table.
Grip = Literal["pinched", "palmed", "slid"]

# A hand's pose is six numbers: x, y and z of its fingertips, then one of these shapes, which are how far the
# fingers curl, how far they spread, and how straight the forefinger stays.
Shape = tuple[float, float, float]
RELAXED, OPEN, FLAT = (0.35, 0.3, 0), (0.15, 0.8, 0), (0, 0.6, 0)
GRIPPING, POINTING = (0.6, 0.05, 0), (1.3, 0, 1)

_SKID_SECONDS = 0.15


def ease(part: float) -> float:
    """From 0 to 1, starting and stopping gently."""
    part = min(max(part, 0.0), 1.0)
    return part * part * (3 - 2 * part)


@dataclass(eq=False)
class Lying:
    """A card that lies on the table from `start` until `end`."""

    colours: str
    centre: Array
    degrees: float
    start: float
    end: float = inf
    in_play: bool = True
    knocked_from: "Lying | None" = None

    def place(self, t: float) -> tuple[float, float, float]:
        """Its x, y and degrees."""
        old = self.knocked_from
        if old is None or t >= self.start + _SKID_SECONDS:
            return self.centre[0], self.centre[1], self.degrees
        part = ease((t - self.start) / _SKID_SECONDS)
        x, y = old.centre + part * (self.centre - old.centre)
        return x, y, old.degrees + part * (self.degrees - old.degrees)


@dataclass(eq=False)
class Carried:
    """A card in a hand, between two places. It is turned over on the way if their colours differ."""

    source: Lying
    grip: Grip
    target: Lying | None = None

    @property
    def start(self) -> float:
        return self.source.end

    @property
    def end(self) -> float:
        return self.target.start if self.target else inf


@dataclass(eq=False)
class Reach:
    """One outing of a hand, from rest to rest."""

    times: list[float]
    poses: list[Array]
    arcs: list[float] = field(default_factory=list)  # how high the hand swings between two poses
    carried: list[Carried] = field(default_factory=list)

    @property
    def start(self) -> float:
        return self.times[0]

    @property
    def end(self) -> float:
        return self.times[-1]

    @property
    def held(self) -> list[Carried]:
        """The cards that it has yet to put down, lowest first."""
        return [card for card in self.carried if card.target is None]

    def go(self, spot: Array, seconds: float, shape: Shape, height: float = 0.1) -> float:
        """Move on from the last pose. Returns the time of arrival."""
        dragging = any(card.grip == "slid" for card in self.held)
        self.arcs.append(0 if dragging else min(1.1, 0.22 * hypot(*(spot - self.poses[-1][:2]))))
        self.times.append(self.end + seconds)
        self.poses.append(np.array([*spot, height, *shape]))
        return self.end

    def stay(self, seconds: float, shape: Shape | None = None) -> float:
        x, y, height, *same = self.poses[-1]
        return self.go(np.array([x, y]), seconds, shape or tuple(same), height)

    def pose(self, t: float) -> Array:
        step = min(max(bisect_right(self.times, t), 1), len(self.times) - 1)
        part = ease((t - self.times[step - 1]) / max(self.times[step] - self.times[step - 1], 1e-6))
        pose = self.poses[step - 1] + part * (self.poses[step] - self.poses[step - 1])
        pose[2] += self.arcs[step - 1] * sin(pi * part)
        return pose


@dataclass
class Timeline:
    """Later cards lie on top of earlier ones. Each change holds from its time until the next."""

    cards: list[Lying] = field(default_factory=list)
    bumps: list[tuple[float, Array]] = field(default_factory=list)  # x and y in picture widths, and degrees
    lamps: list[tuple[float, Array]] = field(default_factory=list)  # blue, green, red, slope x, slope y
    shadows: list[tuple[float, float, Array]] = field(default_factory=list)  # from, to, where
    covers: list[tuple[float, float]] = field(default_factory=list)  # from, to

    def lying(self, t: float) -> list[Lying]:
        return [card for card in self.cards if card.start <= t < card.end]
