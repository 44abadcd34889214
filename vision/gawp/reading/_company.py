"""Decides which places hold cards by the company that they keep.

A rectangle inside another ink is hardly ever anything but a Gawp card, so such patterned cards set the size
and shape. A solid card looks just like a tile, a sticker or a check in the cloth, and has to match them.
"""

from dataclasses import dataclass

import numpy as np

from gawp._arrays import Array
from gawp.reading._geometry import areas, shared_area
from gawp.reading._inspector import PRESENT, SMALLEST_CHANGE, SURELY_PRESENT, Sightings, inspect
from gawp.reading._layout import grid_holes
from gawp.reading._patches import Pyramid
from gawp.reading._plane import Plane, fit_plane

_SAME_PLACE = 0.55  # intersection over union; a card half under another has 0.33
_NESTED = 0.85  # share of a place that lies inside a larger card, of which it is then a rectangle
_TOLERANCE = 0.2  # log of the size or shape on the table; a middle rectangle is smaller than this allows
_ENOUGH_TO_COMPARE = 4  # cards; fewer fix the plane only roughly
_SUSPECT = 0.1  # chance of being a card at which a rejected place is worth a warning
_SOLID_FACES = 3  # a picture with more solid shapes than this beyond its patterned cards shows something else
_CARD_ASPECTS = (1.22, 1.8)  # playing cards run from 1.3 to 1.7; tiles are square
_HAND_HELD_TILT = 50  # degrees; from further over, any diamond passes for a card
_CLOSE_ENOUGH = 0.07  # a disputed card's size over the picture's


@dataclass(frozen=True)
class Company:
    cards: Sightings
    plane: Plane
    holes: Array  # places in the grid where no card is seen
    suspects: Array  # card-sized places that may hold a card


def patterned(seen: Sightings) -> Array:
    """Which places surely hold a card with more than one ink."""
    inks = seen.ink_logits.argmax(axis=2)
    mixed = (inks != inks[:, :1]).any(axis=1)
    return np.asarray((seen.presence > SURELY_PRESENT) & (seen.change > SMALLEST_CHANGE) & mixed)


def gather(pyramid: Pyramid, seen: Sightings) -> Company | None:
    """The cards among the places inspected; None if there are none."""
    witnesses = _distinct(seen[patterned(seen)])
    if not len(witnesses):
        return _solids_alone(pyramid, _distinct(seen))
    plane = _plane_of(pyramid, witnesses)
    if len(witnesses) < _ENOUGH_TO_COMPARE:
        fitting = patterned(seen) | (plane.misfit(seen.quads) < 1.5 * _TOLERANCE)
    else:
        fitting = plane.misfit(seen.quads) < _TOLERANCE
    cards = _distinct(seen[fitting]) or witnesses
    if (~patterned(cards)).sum() > len(witnesses) + _SOLID_FACES:
        cards = cards[(cards.change > SMALLEST_CHANGE) & (cards.presence > SURELY_PRESENT)] or witnesses
    holes = grid_holes(plane, cards.quads)
    if len(holes):
        found = inspect(pyramid, holes)
        cards = _distinct(cards + found[plane.misfit(found.quads) < _TOLERANCE])
        holes = grid_holes(plane, cards.quads)
    doubted = seen.quads[(seen.presence > _SUSPECT) & fitting]
    return Company(cards, plane, holes, doubted[~_centres_on(doubted, cards.quads)])


def _solids_alone(pyramid: Pyramid, solids: Sightings) -> Company | None:
    """With no patterned card to vouch for them, solid ones count only as a close-up of a dispute."""
    solids = solids[solids.presence > SURELY_PRESENT]
    if not 2 <= len(solids) <= _SOLID_FACES:
        return None
    plane = _plane_of(pyramid, solids)
    plausible = (
        _CARD_ASPECTS[0] < plane.aspect < _CARD_ASPECTS[1]
        and plane.tilt < _HAND_HELD_TILT
        and plane.misfit(solids.quads).max() < _TOLERANCE / 2
        and areas(solids.quads).min() > _CLOSE_ENOUGH**2 * pyramid.width * pyramid.height
    )
    return Company(solids, plane, solids.quads[:0], solids.quads[:0]) if plausible else None


def _plane_of(pyramid: Pyramid, cards: Sightings) -> Plane:
    size = np.array([pyramid.width, pyramid.height])
    return fit_plane(cards.quads, size / 2, float(np.linalg.norm(size)))


def _distinct(seen: Sightings) -> Sightings:
    """The places that hold a card, each once."""
    seen = seen[seen.presence > PRESENT]
    quads, sizes = seen.quads, areas(seen.quads)
    merit = seen.presence - seen.drift
    low, high = quads.min(axis=1), quads.max(axis=1)
    box_overlap = (np.minimum(high[:, None], high) - np.maximum(low[:, None], low)).clip(0).prod(axis=2)
    keep = np.ones(len(seen), bool)
    for a, b in np.argwhere(np.triu(box_overlap > _SAME_PLACE * np.minimum(sizes[:, None], sizes), 1)):
        shared = shared_area(quads[a], quads[b])
        small, large = (a, b) if sizes[a] < sizes[b] else (b, a)
        if shared > _NESTED * sizes[small] and np.log(sizes[large] / sizes[small]) / 2 > _TOLERANCE:
            keep[small if seen.presence[large] > SURELY_PRESENT else large] = False
        elif shared > _SAME_PLACE * (sizes[a] + sizes[b] - shared):
            keep[a if merit[a] < merit[b] else b] = False
    return seen[keep]


def _centres_on(places: Array, cards: Array) -> Array:
    """Whether each place's centre is near a card's."""
    distances = np.linalg.norm(places.mean(axis=1)[:, None] - cards.mean(axis=1), axis=2)
    return np.asarray((distances < 0.6 * np.sqrt(areas(cards))).any(axis=1))
