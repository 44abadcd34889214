"""Decides which places hold cards by the company that they keep.

A rectangle inside another ink is hardly ever anything but a Gawp card, so such patterned cards set the size
and shape. A solid card looks just like a tile, a sticker or a check in the cloth, and has to match them.
"""

from dataclasses import dataclass, replace

import numpy as np

from gawp._arrays import Array
from gawp.reading._faces import weigh_inks
from gawp.reading._geometry import areas, shared_area
from gawp.reading._inspector import (
    HOPELESS,
    PRESENT,
    SMALLEST_CHANGE,
    SURELY_PRESENT,
    Sightings,
    inspect,
    inspect_patches,
)
from gawp.reading._layout import grid_holes
from gawp.reading._learning import learn_look
from gawp.reading._patches import Pyramid, cut_patches, without_margin
from gawp.reading._plane import Plane, fit_plane

_SAME_PLACE = 0.55  # intersection over union; a card half under another has 0.33
_NESTED = 0.85  # share of a place that lies inside a larger card, of which it is then a rectangle
_TOLERANCE = 0.2  # log of the size or shape on the table; a middle rectangle is smaller than this allows
_CLOSE_FIT = 0.08  # the same measure: a card whose edges were rightly found is within this
_ROUGH_FIT = 0.3  # and this, when the plane is only roughly known
_WORTH_RESIZING = 0.5  # a card's middle rectangle, or the card with a ring of table, is within this
_TRUE_SHAPE_ODDS = 1.5  # nats in favour of a place being a card when it has exactly a card's shape
_ENOUGH_TO_COMPARE = 4  # cards; fewer fix the plane only roughly
_SUSPECT = 0.15  # chance of being a card at which a rejected place is worth a warning
_MOST_DISPUTED = 3  # cards
_UNCOVERED = 0.15  # share of a ring hidden
_CARD_ASPECTS = (1.22, 1.8)  # playing cards run from 1.3 to 1.7; tiles are square
_HAND_HELD_TILT = 55  # degrees; from further over, any diamond passes for a card
_CLOSE_ENOUGH = 0.05  # a card's size over the picture's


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
    faces = witnesses.ink_logits.argmax(axis=2)
    if (faces == faces[0]).all() and not _like_cards(pyramid, plane, witnesses):
        return None  # a lattice or an outlined shape passes for one face, over and over
    look, plane_is_known = learn_look(witnesses), len(witnesses) >= _ENOUGH_TO_COMPARE

    def vetted(places: Sightings) -> Sightings:
        if plane_is_known:
            return weigh_inks(_held_to_size(pyramid, plane, places), look)
        return weigh_inks(places[patterned(places) | (plane.misfit(places.quads) < _ROUGH_FIT)], look)

    seen = vetted(seen[seen.presence > HOPELESS])
    cards = _distinct(seen) or witnesses
    holes = grid_holes(plane, cards.quads)
    if len(holes):
        cards = _distinct(cards + vetted(inspect(pyramid, holes)))
        holes = grid_holes(plane, cards.quads)
    doubted = seen.quads[(seen.presence > _SUSPECT) & (seen.presence <= PRESENT)]
    return Company(cards, plane, holes, doubted[_in_the_open(doubted, cards.quads)])


def _held_to_size(pyramid: Pyramid, plane: Plane, seen: Sightings) -> Sightings:
    """Drop what is not the size and shape of a card, and look again at what is nearly so.

    Without a white border, the table round a card can be taken for its outer ring, or that ring for the
    table. Shown only what lies inside a true card's outline, the inspector cannot make either mistake.
    """
    seen = seen[plane.misfit(seen.quads) < _WORTH_RESIZING]
    odd = plane.misfit(seen.quads) > _CLOSE_FIT
    if odd.any():
        again = inspect(pyramid, plane.card_at(seen.quads[odd]))
        fits = (plane.misfit(again.quads) < plane.misfit(seen.quads[odd])) & (again.presence > PRESENT)
        seen = seen.replacing(odd, seen[odd].replacing(fits, again[fits]))
    seen = seen[plane.misfit(seen.quads) < _TOLERANCE]
    misfit = plane.misfit(seen.quads)
    odd = (misfit > _CLOSE_FIT) & (seen.presence > PRESENT) & (seen.covered < _UNCOVERED)
    if odd.any():
        outlines = plane.card_at(seen.quads[odd])
        framed = inspect_patches(outlines, without_margin(cut_patches(pyramid, outlines)))
        seen = seen.replacing(odd, replace(framed, presence=np.minimum(framed.presence, seen.presence[odd])))
    return seen.weighed(_TRUE_SHAPE_ODDS * (1 - (misfit / _CLOSE_FIT) ** 2).clip(-2))


def _solids_alone(pyramid: Pyramid, solids: Sightings) -> Company | None:
    """With no patterned card to vouch for them, solid ones count only as a close-up of a dispute."""
    if not 2 <= len(solids) <= _MOST_DISPUTED:
        return None
    plane = _plane_of(pyramid, solids)
    if (
        _like_cards(pyramid, plane, solids)
        and plane.misfit(solids.quads).max() < _CLOSE_FIT
        and (solids.covered < _UNCOVERED).all()
    ):
        return Company(solids.weighed(np.array(_TRUE_SHAPE_ODDS)), plane, solids.quads[:0], solids.quads[:0])
    return None


def _like_cards(pyramid: Pyramid, plane: Plane, seen: Sightings) -> bool:
    return bool(
        _CARD_ASPECTS[0] < plane.aspect < _CARD_ASPECTS[1]
        and plane.tilt < _HAND_HELD_TILT
        and np.median(areas(seen.quads)) > _CLOSE_ENOUGH**2 * pyramid.width * pyramid.height
    )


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


def _in_the_open(places: Array, cards: Array) -> Array:
    """Whether less than a third of each place lies on the cards."""
    taken = np.array([sum(shared_area(place, card) for card in cards) for place in places])
    return np.asarray(taken < areas(places) / 3)
