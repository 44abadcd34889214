"""Whether the table shows where a pile was. That the reader finds no card there proves nothing."""

import numpy as np

from gawp._arrays import Array
from gawp.referee._backdrop import grow
from gawp.referee._memory import Glance, Memory
from gawp.referee._places import Place

_SURROUNDINGS = 4, 14  # thumbnail pixels from a top card: beyond its pile, and still in the same light
_ALIKE_LEVELS = 14  # by which a pixel of bare table differs from the most similar one nearby
_ALIKE_EARLIER_LEVELS = 28  # the same against an earlier frame, with other shadows and flicker
_BARE = 0.85  # share of a place that must look like the table
_SAMPLES = 150


def _exposure(glance: Glance) -> Array:
    return np.asarray(np.median(glance.change.picture[::8, ::8], axis=(0, 1)) + 1)


def ground(memory: Memory, glance: Glance, place: Place) -> Array:
    """Colours of the table round a place, as multiples of the picture's typical colour."""
    near, far = _SURROUNDINGS
    around = grow(place.outline.mask, far) & ~glance.reached
    for other in memory.places:
        around &= ~grow(other.outline.mask, near)
    colours = glance.change.picture[around]
    return np.asarray(colours[:: len(colours) // _SAMPLES + 1] / _exposure(glance))


def looks_bare(memory: Memory, glance: Glance, place: Place, earlier: Array | None) -> bool:
    """`earlier` is the ground when the pile was last in sight: a sleeve resting on it lies round it too."""
    inside = glance.change.picture.reshape(-1, 3)[place.outline.core]

    def resembles(colours: Array, levels: float) -> bool:
        if not len(colours) or not len(inside):
            return False
        distance = np.abs(inside[:, None] - colours * _exposure(glance)).max(axis=2).min(axis=1)
        return bool(np.mean(distance <= levels) >= _BARE)

    now = resembles(ground(memory, glance, place), _ALIKE_LEVELS)
    return now and (earlier is None or resembles(earlier, _ALIKE_EARLIER_LEVELS))
