"""Changes that no known card explains: new cards, mugs, resting arms, and the gaps that things leave."""

import math
from dataclasses import dataclass
from itertools import compress

import cv2
import numpy as np

from gawp._arrays import Array
from gawp.reading._table import Corners
from gawp.referee._backdrop import SQUARE, grow
from gawp.referee._memory import Glance, Memory
from gawp.referee._shapes import Point, reach

PENDING_SECONDS = 1.0  # of stillness, for which a change of a card's size may yet prove to be one

_SMALLEST = 0.06  # card areas: a card whose outer rectangle has the table's colour shows little more
_CARD_AREAS = 0.3, 1.7  # of a change that may be one card
_NEARBY = 3.5  # card sizes from a card, within which the next may be dealt
_GHOST_CONTRAST = 2.5  # times by which an outline stood out more before, when a thing has gone and not come
_GHOST_LEVELS = 14  # the least by which such an outline stood out
_SHADOW_PIXELS = 8  # round a thing, in which its shadow comes and goes with it
_CLUTTER_SECONDS, _RESTING_ARM_SECONDS = 0.4, 6.0  # of stillness, to become part of the backdrop


@dataclass(frozen=True, slots=True)
class Leftover:
    pixels: Array  # flat indexes into the thumbnail
    centre: Point  # in the picture
    area: float  # card areas
    still: float  # seconds since it moved, or since an arm let go of it
    nearby: bool  # to the cards, as against somewhere in the room behind
    on_arm: bool
    beside_covered: bool  # it runs on over a card

    @property
    def may_be_card(self) -> bool:
        return self.nearby and _CARD_AREAS[0] <= self.area <= _CARD_AREAS[1]


def find_leftovers(memory: Memory, glance: Glance, arms_too: bool) -> list[Leftover]:
    if not glance.change.solid.any():
        return []
    loose = glance.change.solid & ~memory.mask()
    if not arms_too:
        loose &= ~glance.reached
    card_area = memory.card_pixels**2
    if np.count_nonzero(loose) < _SMALLEST * card_area:
        return []
    covered = grow(memory.mask(covered=True), 1)
    joined = cv2.morphologyEx(loose.view(np.uint8), cv2.MORPH_CLOSE, SQUARE)
    count, labels, stats, centres = cv2.connectedComponentsWithStats(joined, ltype=cv2.CV_16U)
    leftovers = []
    for label in range(1, count):
        area = float(stats[label, cv2.CC_STAT_AREA]) / card_area
        if area >= _SMALLEST:
            pixels = np.flatnonzero(labels == label)
            on_arm, beside = (bool(mask.ravel()[pixels].any()) for mask in (glance.reached, covered))
            free = glance.t - float(memory.backdrop.reached_at.ravel()[pixels].max())
            still = min(memory.stillness(glance.t, pixels), math.inf if on_arm else free)
            x, y = ((centres[label] + 0.5) / memory.backdrop.scale - 0.5).tolist()
            nearby = min((reach((x, y), corners) for corners in memory.known), default=0) < _NEARBY
            leftovers.append(Leftover(pixels, (x, y), area, still, nearby, on_arm, beside))
    return leftovers


def refilling(memory: Memory, leftovers: list[Leftover]) -> tuple[Corners, ...]:
    """The places that cards have left, and in whose middle one of these lies."""
    large = [left.pixels for left in leftovers if left.area >= _CARD_AREAS[0]]
    if not large or not memory.vacancies:
        return ()
    middles = np.mean(list(memory.vacancies), axis=1) * memory.backdrop.scale
    x, y = middles.astype(int).T
    filled = np.isin(y * memory.backdrop.size[0] + x, np.concatenate(large))
    return tuple(compress(memory.vacancies, filled))


def absorb_lasting(memory: Memory, glance: Glance, surveyed_at: float) -> bool:
    """Let new light, clutter and resting arms become the backdrop. Returns whether that may hide a card."""
    t, change, backdrop = glance.t, glance.change, memory.backdrop
    mask = np.zeros_like(change.solid)
    # An arm of the table's colour is known only by the cards that it crosses, so wait for them to rest.
    quiet = memory.stillness(t, np.flatnonzero(memory.mask())) >= _CLUTTER_SECONDS
    leftovers = find_leftovers(memory, glance, arms_too=True)
    sizeable = False
    for left in leftovers:
        if left.on_arm:
            inert = left.still >= _RESTING_ARM_SECONDS and not left.beside_covered
        else:
            examined = t - surveyed_at < left.still
            inert = examined and not (left.may_be_card and left.still < PENDING_SECONDS)
        settled = left.still >= _CLUTTER_SECONDS and (quiet or not left.nearby)
        if settled and (inert or _is_ghost(left, memory, glance)):
            mask.ravel()[left.pixels] = True
            sizeable |= left.area >= _CARD_AREAS[0]
    if sizeable:
        mask |= grow(mask, _SHADOW_PIXELS) & ~change.solid & ~memory.mask(covered=True)
    if quiet and not (memory.any_covered and glance.arms):
        things = memory.mask(covered=True) | change.solid if leftovers else memory.mask(covered=True)
        mask |= ~(glance.reached | grow(things, 1)) & (t - backdrop.moved_at >= _CLUTTER_SECONDS)
    if mask.any():
        backdrop.absorb(change, mask, with_light=quiet and not change.solid.any())
    return sizeable


def _is_ghost(leftover: Leftover, memory: Memory, glance: Glance) -> bool:
    """Whether this is where something used to be: its outline is in the backdrop, and not in the frame."""
    change = glance.change
    table = ~grow(change.solid | memory.mask(), 1)
    outline = leftover.pixels[grow(table, 3).ravel()[leftover.pixels]]
    if not len(outline):
        return False
    weight = cv2.blur(table.astype(np.float32), (9, 9)).ravel()[outline, None]

    def standing_out(picture: Array) -> float:
        beside = (
            cv2.blur(picture * table[..., None].astype(np.float32), (9, 9)).reshape(-1, 3)[outline] / weight
        )
        return float(np.median(np.abs(picture.reshape(-1, 3)[outline] - beside).max(axis=1)))

    return standing_out(change.expected) > max(_GHOST_LEVELS, _GHOST_CONTRAST * standing_out(change.picture))
