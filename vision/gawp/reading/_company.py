"""Decides which places hold cards by the company that they keep.

A rectangle inside another ink is hardly ever anything but a Gawp card, so such patterned cards set the size
and shape. A solid card looks just like a tile, a sticker or a check in the cloth, and has to match them.
"""

from dataclasses import dataclass, replace

import numpy as np

from gawp._arrays import Array
from gawp.reading._faces import weigh_inks
from gawp.reading._geometry import areas
from gawp.reading._inspector import (
    HALF_HIDDEN,
    HOPELESS,
    PRESENT,
    SMALLEST_CHANGE,
    SURELY_PRESENT,
    UNCOVERED,
    Sightings,
    inspect,
    inspect_patches,
)
from gawp.reading._layout import grid_holes
from gawp.reading._learning import learn_look
from gawp.reading._overlaps import distinct, in_the_open
from gawp.reading._patches import Pyramid, cut_patches, without_margin
from gawp.reading._plane import Plane, fit_plane

_TOLERANCE = 0.2  # log of the size or shape on the table; a middle rectangle is smaller than this allows
_CLOSE_FIT = 0.08  # the same measure: a card whose edges were rightly found is within this
_ROUGH_FIT = 0.3  # and this, when the plane is only roughly known
_WORTH_RESIZING = 0.5  # a card's middle rectangle, or the card with a ring of table, is within this
_TRUE_SHAPE_ODDS = 1.5  # nats in favour of a place being a card when it has exactly a card's shape
_IN_GRID_ODDS = 2.0  # and when it would complete a grid
_ALONE_ODDS = -3.0  # and when nothing else in the picture is one
_ENOUGH_TO_COMPARE = 4  # cards; fewer fix the plane only roughly
_SUSPECT = 0.15  # chance of being a card at which a rejected place is worth a warning
_MOSTLY = 0.7  # share of the cards; no deal has so many of one face
_MOST_DISPUTED = 3  # cards
_CARD_ASPECTS = (1.17, 2.0)  # tiles are square; cards, from 1.3 to 1.7, are measured roughly
_BAR_ASPECT = 1.7  # longer shapes, all in one ink, are more likely the symbols on another game's card
_HAND_HELD_TILT = 55  # degrees; from further over, any diamond passes for a card
_SPECK = 0.04  # of the picture's size; lettering this small passes for a card or two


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
    mixed &= seen.covered < HALF_HIDDEN
    return np.asarray((seen.presence > SURELY_PRESENT) & (seen.change > SMALLEST_CHANGE) & mixed)


def gather(pyramid: Pyramid, seen: Sightings) -> Company | None:
    """The cards among the places inspected; None if there are none."""
    witnesses = distinct(seen[patterned(seen)])
    if not len(witnesses):
        return _solids_alone(pyramid, distinct(seen))
    doubtful = _monotonous(witnesses)
    witnesses = witnesses[witnesses.covered < UNCOVERED] or witnesses
    plane = _plane_of(pyramid, witnesses)
    if doubtful and not _like_cards(pyramid, plane, witnesses):
        return None
    look, plane_is_known = learn_look(witnesses), len(witnesses) >= _ENOUGH_TO_COMPARE
    if not plane_is_known and _specks(pyramid, witnesses):
        return None

    def vetted(places: Sightings) -> Sightings:
        if plane_is_known:
            return weigh_inks(_held_to_size(pyramid, plane, places), look)
        return weigh_inks(places[patterned(places) | (plane.misfit(places.quads) < _ROUGH_FIT)], look)

    seen = vetted(seen[seen.presence > HOPELESS])
    cards = distinct(seen) or witnesses
    if len(cards) == 1:
        cards = cards.weighed(_ALONE_ODDS)
    holes = grid_holes(plane, cards.quads)
    if len(holes):
        cards = distinct(cards + vetted(inspect(pyramid, holes).weighed(_IN_GRID_ODDS)))
        holes = grid_holes(plane, cards.quads)
    doubted = seen.quads[(seen.presence > _SUSPECT) & (seen.presence <= PRESENT)]
    return Company(cards, plane, holes, doubted[in_the_open(doubted, cards.quads)])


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
    guessed = (seen.covered > HALF_HIDDEN) & (seen.presence > SURELY_PRESENT)
    fitting = guessed | (plane.misfit(seen.quads) < _TOLERANCE)
    seen, guessed = seen[fitting], guessed[fitting]
    misfit = plane.misfit(seen.quads)
    odd = (misfit > _CLOSE_FIT) & (seen.presence > PRESENT) & (seen.covered < UNCOVERED)
    if odd.any():
        outlines = plane.card_at(seen.quads[odd])
        framed = inspect_patches(outlines, without_margin(cut_patches(pyramid, outlines)))
        seen = seen.replacing(odd, replace(framed, presence=np.minimum(framed.presence, seen.presence[odd])))
    return seen.weighed(_TRUE_SHAPE_ODDS * (1 - (misfit / _CLOSE_FIT) ** 2).clip(-2) * ~guessed)


def _solids_alone(pyramid: Pyramid, solids: Sightings) -> Company | None:
    """With no patterned card to vouch for them, solid ones count only as a close-up of a dispute."""
    if not 2 <= len(solids) <= _MOST_DISPUTED:
        return None
    plane = _plane_of(pyramid, solids)
    one_ink = len(np.unique(solids.ink_logits.argmax(axis=2))) == 1
    if (
        _like_cards(pyramid, plane, solids)
        and not (one_ink and plane.aspect > _BAR_ASPECT)
        and plane.misfit(solids.quads).max() < _CLOSE_FIT
        and (solids.covered < UNCOVERED).all()
    ):
        return Company(solids.weighed(_TRUE_SHAPE_ODDS), plane, solids.quads[:0], solids.quads[:0])
    return None


def _monotonous(witnesses: Sightings) -> bool:
    """Whether most show one and the same boundary, as the cells of a lattice or outlined symbols would."""
    faces, counts = np.unique(witnesses.ink_logits.argmax(axis=2), axis=0, return_counts=True)
    return bool(counts.max() > _MOSTLY * len(witnesses) and not np.diff(faces[counts.argmax()]).all())


def _like_cards(pyramid: Pyramid, plane: Plane, seen: Sightings) -> bool:
    return bool(
        _CARD_ASPECTS[0] < plane.aspect < _CARD_ASPECTS[1]
        and plane.tilt < _HAND_HELD_TILT
        and not _specks(pyramid, seen)
    )


def _specks(pyramid: Pyramid, seen: Sightings) -> bool:
    return bool(np.median(areas(seen.quads)) < _SPECK**2 * pyramid.width * pyramid.height)


def _plane_of(pyramid: Pyramid, cards: Sightings) -> Plane:
    size = np.array([pyramid.width, pyramid.height])
    return fit_plane(cards.quads, size / 2, float(np.linalg.norm(size)))
