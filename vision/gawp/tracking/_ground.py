"""Whether the table shows in a place, and not a hand of the table's colour."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from gawp._arrays import Array
from gawp.tracking._backdrop import SHADE, Difference
from gawp.tracking._masks import grow, share
from gawp.tracking._places import PlaceTrack

_OPPONENTS = np.array([[1, 1, 1], [0, -1.5, 1.5], [1.5, -0.75, -0.75]], np.float32).T / 3  # grey, red, blue
_PALETTE_REACH = 8, 16, 32, 64  # pixels round a card to sample the table in: a tight grid shows none close by
_PALETTE_SAMPLES = 100
_COMMON = 3  # of those samples: a colour that fewer have is a crumb, or the edge of a hand
_ALIKE_LEVELS, _ALIKE_SHARE = 9, 0.08  # by which the table under a card may differ from that beside it
_HUE_SLACK = 0.55  # share of that by which its hue may: grain and shadows alter brightness most
_EMPTIED = 0.25  # share of a place that changes when its card goes, though its inks resemble the cloth
_BARE = 0.88  # share of a place that must have the table's colours
_IN_SIGHT = 0.35  # share of the ring that must be as it was, to tell the light there
_STRAY = 0.03  # share of the ring that noise changes
_TINTED = 0.3  # share of the ring that noise tints: more is hair or skin, nearly of the table's colour
_EVEN_LEVELS, _EVEN_SHARE = 3.0, 0.05  # a shadow departs from a slope by less than an arm's outline does
_UNEVEN = 0.1  # share of the ring that may depart from it further


class Ground(IntEnum):
    """How much a place looks like bare table."""

    CHANGED = (
        1  # the card is not there, but what shows is like nothing nearby, or what is round it is odd too
    )
    LIKELY = 2  # the table's colours, in uneven light or with something beside it
    PLAIN = 3  # the table's colours, with everything round it as it was


def judge_ground(
    difference: Difference, places: Sequence[PlaceTrack], cards: Array
) -> dict[PlaceTrack, Ground]:
    """For each place that has changed enough to be empty. `cards` is the mask of every place."""
    solid, showing = difference.solid.ravel(), np.zeros(cards.size, bool)
    suspects = [place for place in places if place.changed >= _EMPTIED]
    if not suspects:
        return {}
    for place in places:
        showing[place.outline.pixels] |= not place.hidden
    palettes: dict[PlaceTrack, _Palette] = {}
    emptied = np.zeros(cards.size, bool)
    grounds = {}
    for place in suspects:
        ring, core = place.outline.ring, place.outline.core
        clear, core = ring[~solid[ring]], core[~showing[core]]
        if len(clear) <= _IN_SIGHT * len(ring) or not len(core):
            continue
        light = np.sort(difference.light.ravel()[clear])[np.array([1, 3, 5]) * len(clear) // 6]
        if not SHADE[0] < light[1] < SHADE[1]:
            continue
        palette = _Palette(difference, _table_near(place, cards), *light)
        if palette.holds(difference.picture, core).mean() >= _BARE:
            palettes[place] = palette
            emptied |= place.outline.margin.ravel()
        elif len(clear) >= (1 - _STRAY) * len(ring) and share(difference.tinted, clear) < _TINTED:
            grounds[place] = Ground.CHANGED
    for place, palette in palettes.items():
        ring = place.outline.ring[~emptied[place.outline.ring]]
        changed = ring[solid[ring]]
        tablelike = palette.holds(difference.picture, changed)
        if np.count_nonzero(tablelike & cards.ravel()[changed]) > _STRAY * len(ring):
            continue  # part of a neighbour has turned into table too, and cards do not do that
        clear = ring[~solid[ring]]
        if share(difference.tinted, clear) >= _TINTED:
            grounds[place] = Ground.CHANGED
        else:
            alone = np.count_nonzero(~tablelike) <= _STRAY * len(ring)
            grounds[place] = Ground.PLAIN if alone and _evenly_lit(difference, clear) else Ground.LIKELY
    return grounds


def find_ghosts(difference: Difference, candidates: Array, table: Array) -> Array:
    """Where something has left that was taken for backdrop: pixels that have turned into table."""
    ghosts, pixels = np.zeros_like(candidates), np.flatnonzero(candidates & difference.solid)
    if len(pixels):
        palette = _Palette(difference, np.flatnonzero(table & ~grow(difference.solid, 2)), 0.75, 0.9, 1.05)
        ghosts.ravel()[pixels] = palette.holds(difference.picture, pixels, 3 * _COMMON) & ~palette.holds(
            difference.expected, pixels, 1
        )
    return ghosts


def _table_near(place: PlaceTrack, cards: Array) -> Array:
    table = ~grow(cards, 2)
    for pixels in _PALETTE_REACH:
        nearby = np.flatnonzero(grow(place.outline.mask, pixels) & table)
        if len(nearby) >= len(place.outline.pixels):
            break
    return nearby


class _Palette:
    """The colours that the backdrop has at some pixels, under a light that runs from `dim` to `bright`."""

    def __init__(
        self, difference: Difference, nearby: Array, dim: float, usual: float, bright: float
    ) -> None:
        colours = difference.expected.reshape(-1, 3)[nearby[:: len(nearby) // _PALETTE_SAMPLES + 1]] * usual
        level = float(colours.mean()) if len(colours) else 0.0
        slack = _ALIKE_LEVELS + _ALIKE_SHARE * level
        shading = (bright - dim) / usual * np.abs(colours @ _OPPONENTS).mean(axis=0) if len(colours) else 0
        self._scale = _OPPONENTS / (slack * np.array([1, _HUE_SLACK, _HUE_SLACK]) + shading).astype(
            np.float32
        )
        self._colours = colours @ self._scale

    def holds(self, picture: Array, pixels: Array, common: int = _COMMON) -> Array:
        shown = picture.reshape(-1, 3)[pixels] @ self._scale
        distances = (
            (shown**2).sum(axis=1)[:, None] + (self._colours**2).sum(axis=1) - 2 * shown @ self._colours.T
        )
        return np.asarray(np.count_nonzero(distances < 1, axis=1) >= common)


def _evenly_lit(difference: Difference, pixels: Array) -> bool:
    """Whether the light on these pixels has changed no more sharply than under a soft shadow."""
    if len(pixels) < 8:
        return False
    y, x = np.divmod(pixels, difference.solid.shape[1])
    slope = np.stack([x - x.mean(), y - y.mean(), np.ones(len(x))], axis=1)
    light = difference.light.ravel()[pixels]
    misfit = np.abs(light - slope @ np.linalg.lstsq(slope, light)[0])
    level = difference.expected.reshape(-1, 3)[pixels].mean(axis=1)
    allowed = _EVEN_LEVELS + _EVEN_SHARE * level + difference.grain.ravel()[pixels]
    return bool(np.count_nonzero(misfit * level > allowed) <= _UNEVEN * len(pixels))
