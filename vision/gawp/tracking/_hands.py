"""Follows each hand from frame to frame: where its owner sits, and what it carries."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from gawp._arrays import Array
from gawp._points import bearing
from gawp.reading._geometry import project
from gawp.tracking._arms import Arm
from gawp.tracking._backdrop import PEDESTAL, Difference
from gawp.tracking._masks import LOG_AXES, typical
from gawp.tracking._observation import Hand

_SHOULDER = 8.0  # card sizes from the middle of the cards, where a player's two arms have come together
_SAME_OWNER = math.radians(32)  # by which an arm's direction may be misjudged in one frame
_STRIDE = 5.0  # card sizes that a hand may move from one frame to the next
_LOST_SECONDS = 0.25  # unseen for longer, a hand has withdrawn
_CLEAR = 1.5  # an arm's support
_PALM = 0.7  # card sizes from the fingers
_SKIN = 2  # of the colours along an arm
_COLOURS, _PATCH = 10, np.array([0, 1, -1, 1j, -1j])


@dataclass(eq=False, slots=True)
class _HandTrack:
    key: int
    t: float
    fingers: complex
    owner: complex = 0j  # towards the shoulder: a sum over the frames, in which a clear arm counts most
    support: float = 0.0  # the most that it has had
    best_view: float = 0.0  # the same, discounted while it touches another arm
    skin: tuple[tuple[float, ...], ...] = ()  # colours of the hand, from before it touched another
    colours: tuple[tuple[float, ...], ...] = ()  # as they were then


class Hands:
    """Points are complex numbers in the thumbnail, and `card` is a card's size there."""

    def __init__(self) -> None:
        self._tracks: list[_HandTrack] = []
        self._keys = count(1)

    def update(
        self,
        difference: Difference,
        arms: Sequence[Arm],
        inks: Sequence[float],
        middle: complex,
        card: float,
        to_table: Array,
    ) -> tuple[Hand, ...]:
        t = difference.t
        self._tracks = [track for track in self._tracks if t - track.t < _LOST_SECONDS]
        owners = [_owner(arm, middle, card, complex(*difference.solid.shape[::-1])) for arm in arms]
        hands = []
        for arm, owner, ink, track in zip(
            arms, owners, inks, self._match(t, arms, owners, card), strict=True
        ):
            track.t, track.fingers = t, arm.fingers
            track.owner += owner * arm.support
            track.support, view = (
                max(track.support, min(arm.support, _CLEAR) * min(1.0, 0.3 + arm.solidity)),
                arm.support / (1 + 4 * bool(arm.overlap)),
            )
            if view > track.best_view:
                track.best_view, colours = view, _colours(difference, arm, card)
                track.skin = track.skin or colours[: 0 if arm.overlap else _SKIN]
                track.colours = track.skin + colours
            points = (
                arm.fingers,
                arm.fingers + arm.heading * arm.overlap,
                middle,
                middle + track.owner / abs(track.owner),
            )
            on_table = project(to_table, np.array(points).view(float).reshape(-1, 2))
            fingers, wrist, origin, towards = ((x, y) for x, y in on_table.tolist())
            hands.append(
                Hand(
                    track.key,
                    None if arm.looming else fingers,
                    bearing(towards, origin),
                    ink,
                    wrist if arm.overlap else None,
                    min(1.0, track.support / _CLEAR),
                    track.colours,
                )
            )
        return tuple(hands)

    def _match(
        self, t: float, arms: Sequence[Arm], owners: Sequence[complex], card: float
    ) -> list[_HandTrack]:
        """The track of each arm: the best fit first, and a new one where none fits."""
        fits = []
        for index, (arm, owner) in enumerate(zip(arms, owners, strict=True)):
            for track in self._tracks:
                turn = abs(cmath.phase(owner / track.owner)) / _SAME_OWNER
                stride = abs(arm.fingers - track.fingers) / card / _STRIDE
                if turn < 1 and stride < 1:
                    fits.append((turn + stride, index, track))
        chosen: dict[int, _HandTrack] = {}
        for _, index, track in sorted(fits, key=lambda fit: fit[0]):
            if index not in chosen and track not in chosen.values():
                chosen[index] = track
        for index, arm in enumerate(arms):
            if index not in chosen:
                chosen[index] = _HandTrack(next(self._keys), t, arm.fingers)
                self._tracks.append(chosen[index])
        return [chosen[index] for index in range(len(arms))]


def _owner(arm: Arm, middle: complex, card: float, size: complex) -> complex:
    """The direction from the middle in which the arm is a shoulder's distance away.

    Elbows stick out, so beyond the edge of the picture an arm is taken to turn half way to straight on.
    """
    if arm.looming:
        return arm.heading
    if arm.body and arm.body != middle:
        return (arm.body - middle) / abs(arm.body - middle)
    root = arm.root
    edges = {-1: root.real, 1: size.real - root.real, -1j: root.imag, 1j: size.imag - root.imag}
    onwards = arm.heading + sum(edge for edge, distance in edges.items() if distance < card / 2)
    onwards = onwards / abs(onwards) if abs(onwards) > 0.5 else arm.heading
    offset = (root - middle) / onwards
    along = math.sqrt(max((_SHOULDER * card) ** 2 - offset.imag**2, card**2))
    shoulder = complex(max(along, offset.real), offset.imag) * onwards
    return shoulder / abs(shoulder)


def _colours(difference: Difference, arm: Arm, card: float) -> tuple[tuple[float, ...], ...]:
    """Along an arm, where it stands out from the table."""
    height, width = difference.solid.shape
    start = arm.fingers + arm.heading * _PALM * card
    points = np.linspace(start, arm.root - arm.heading, _COLOURS)[:, None] + _PATCH
    rows, columns = points.imag.clip(0, height - 1).astype(int), points.real.clip(0, width - 1).astype(int)
    patches = difference.picture[rows, columns][difference.tinted[rows, columns].mean(axis=1) > 0.5]
    colours = np.log(typical(patches.swapaxes(1, 2)) / difference.gain + 2 * PEDESTAL) @ LOG_AXES
    return tuple(map(tuple, colours.tolist()))
