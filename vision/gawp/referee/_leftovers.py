"""Changes that no known card explains: new cards, mugs, resting arms, and the gaps that things leave."""

from dataclasses import dataclass

import cv2
import numpy as np

from gawp._arrays import Array
from gawp.referee._backdrop import SQUARE, brightness, contrast, grow
from gawp.referee._memory import Glance, Memory

_SMALLEST = 0.06  # card areas: a card whose outer rectangle has the table's colour shows little more
_GHOST_CONTRAST = 2.0  # times by which an outline was sharper before, when a thing has gone and not come
_GHOST_LEVELS = 12  # the least contrast that such an outline had


@dataclass(frozen=True, slots=True)
class Leftover:
    pixels: Array  # flat indexes into the thumbnail
    centre: Array  # x and y there
    area: float  # card areas
    still: float  # seconds
    on_arm: bool
    beside_covered: bool  # it runs on over a card


def find_leftovers(memory: Memory, glance: Glance, card: float, arms_too: bool) -> list[Leftover]:
    """`card` is a card's size in the thumbnail."""
    change = glance.change
    known, covered = np.zeros_like(change.solid), np.zeros_like(change.solid)
    for place in memory.places:
        known |= place.outline.mask
        if place.covered:
            covered |= place.outline.margin
    loose = change.solid & ~known if arms_too else change.solid & ~known & ~glance.reached
    if np.count_nonzero(loose) < _SMALLEST * card**2:
        return []
    joined = cv2.morphologyEx(loose.view(np.uint8), cv2.MORPH_CLOSE, SQUARE)
    count, labels, stats, centres = cv2.connectedComponentsWithStats(joined, ltype=cv2.CV_16U)
    leftovers = []
    for label in range(1, count):
        area = float(stats[label, cv2.CC_STAT_AREA]) / card**2
        if area >= _SMALLEST:
            pixels = np.flatnonzero(labels == label)
            on_arm, beside = (bool(mask.ravel()[pixels].any()) for mask in (glance.reached, covered))
            still = memory.stillness(glance.t, pixels)
            leftovers.append(Leftover(pixels, centres[label], area, still, on_arm, beside))
    return leftovers


def is_ghost(leftover: Leftover, glance: Glance) -> bool:
    """Whether this is where something used to be: its outline is in the backdrop, and not in the frame."""
    change = glance.change
    mask = np.zeros_like(change.solid)
    mask.ravel()[leftover.pixels] = True
    outline = mask & grow(~change.solid, 1)
    if not outline.any():
        return False
    before, now = (
        contrast(brightness(picture))[outline].mean() for picture in (change.expected, change.picture)
    )
    return bool(before > max(_GHOST_LEVELS, _GHOST_CONTRAST * now))
