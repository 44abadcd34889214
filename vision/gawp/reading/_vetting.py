"""Decides which candidates are cards, by comparing them with one another.

A rectangle inside another ink is hardly ever anything but a Gawp card, so such patterned cards set the size
and shape. A solid card looks just like a tile, a sticker or a check in the cloth, and has to match them.
"""

from dataclasses import dataclass, replace

import numpy as np

from gawp._arrays import Array
from gawp.reading._faces import weigh_inks
from gawp.reading._geometry import areas, edges
from gawp.reading._inspector import (
    HALF_HIDDEN,
    HOPELESS,
    PRESENT,
    SMALLEST_CHANGE,
    SURELY_PRESENT,
    UNCOVERED,
    Candidates,
    inspect,
    inspect_once,
)
from gawp.reading._layout import grid_holes
from gawp.reading._learning import learn_look
from gawp.reading._overlaps import distinct, in_the_open
from gawp.reading._patches import Pyramid
from gawp.reading._plane import Plane, fit_plane

_TOLERANCE = 0.2  # log of the size or shape on the table; a middle rectangle is smaller than this allows
_CLOSE_FIT = 0.08  # the same measure: a card whose edges were rightly found is within this
_ROUGH_FIT = 0.3  # and this, when the plane is only roughly known
_WORTH_RESIZING = 0.5  # a card's middle rectangle, or the card with a ring of table, is within this
_TRUE_SHAPE_ODDS = 1.5  # nats in favour of a place being a card when it has exactly a card's shape
_IN_GRID_ODDS = 2.0  # and when it would complete a grid
_ALONE_ODDS = -3.0  # and when nothing else in the picture is one
_SUSPECT = 0.15  # chance of being a card at which a rejected place is worth a warning
_MOSTLY = 0.7  # share of the cards; no deal has so many of one face
_MOST_DISPUTED = 3  # cards
_CARD_ASPECTS = (1.17, 2.0)  # tiles are square; cards, from 1.3 to 1.7, are measured roughly
_BAR_ASPECT = 1.7  # longer shapes, all in one ink, are more likely the symbols on another game's card
_HAND_HELD_TILT = 55  # degrees; from further over, any diamond passes for a card
_SPECK = 0.04  # of the picture's size; lettering this small passes for a card or two


@dataclass(frozen=True)
class Vetted:
    cards: Candidates
    plane: Plane
    holes: Array  # places in the grid where no card is seen
    suspects: Array  # card-sized places that may hold a card


def patterned(seen: Candidates) -> Array:
    """Which places surely hold a card with more than one ink."""
    inks = seen.ink_logits.argmax(axis=2)
    mixed = (inks != inks[:, :1]).any(axis=1)
    mixed &= seen.covered < HALF_HIDDEN
    return np.asarray((seen.presence > SURELY_PRESENT) & (seen.change > SMALLEST_CHANGE) & mixed)


def vet_all(pyramid: Pyramid, seen: Candidates, odd_inks: Array | None) -> Vetted | None:
    """The cards among all the places inspected in a picture; None if there are none."""
    models = distinct(seen[patterned(seen)])
    if not len(models):
        return _solids_alone(pyramid, distinct(seen))
    doubtful = _monotonous(models)
    models = models[models.covered < UNCOVERED] or models
    plane = _plane_of(pyramid, models)
    if (doubtful and not _like_cards(pyramid, plane, models)) or (
        not plane.firm and _specks(pyramid, models)
    ):
        return None
    look = learn_look(models, odd_inks)
    seen = weigh_inks(held_to_size(pyramid, plane, seen[seen.presence > HOPELESS]), look)
    cards = distinct(seen) or models
    if len(cards) == 1:
        cards = cards.weighed(_ALONE_ODDS)
    holes = grid_holes(plane, cards.quads)
    if len(holes):
        filling = held_to_size(pyramid, plane, inspect(pyramid, holes).weighed(_IN_GRID_ODDS))
        cards = distinct(cards + weigh_inks(filling, look))
        holes = grid_holes(plane, cards.quads)
    doubted = seen.quads[(seen.presence > _SUSPECT) & (seen.presence <= PRESENT)]
    return Vetted(cards, plane, holes, doubted[in_the_open(doubted, cards.quads)])


def held_to_size(pyramid: Pyramid, plane: Plane, seen: Candidates) -> Candidates:
    """Reject what is not the size and shape of a card, and look again at what is nearly so.

    Without a white border, the table round a card can be taken for its outer ring, or that ring for the
    table. Shown only what lies inside a true card's outline, the inspector cannot make either mistake.
    """
    misfit = plane.misfit(seen.quads)
    if not plane.firm:
        return seen.keeping(patterned(seen) | (misfit < _ROUGH_FIT))
    near = misfit < _WORTH_RESIZING
    if (odd := near & (misfit > _CLOSE_FIT)).any():
        again = inspect(pyramid, plane.card_at(seen.quads[odd]))
        fits = (plane.misfit(again.quads) < misfit[odd]) & (again.presence > PRESENT)
        seen = seen.replacing(odd, seen[odd].replacing(fits, again[fits]))
        misfit = plane.misfit(seen.quads)
    guessed = near & (seen.covered > HALF_HIDDEN) & (seen.presence > SURELY_PRESENT)
    seen = seen.keeping(guessed | (misfit < _TOLERANCE))
    if (odd := (misfit > _CLOSE_FIT) & (seen.presence > PRESENT) & (seen.covered < UNCOVERED)).any():
        framed = inspect_once(pyramid, plane.card_at(seen.quads[odd]), margin=False)
        seen = seen.replacing(odd, replace(framed, presence=np.minimum(framed.presence, seen.presence[odd])))
    return seen.weighed(_TRUE_SHAPE_ODDS * (1 - (misfit / _CLOSE_FIT) ** 2).clip(-2) * ~guessed)


def resized(before: Array, after: Array) -> Array:
    """Which quads have changed their size or shape."""
    old, new = (np.sort(np.linalg.norm(edges(quads), axis=2)) + 1 for quads in (before, after))
    return np.asarray(np.abs(np.log(new / old)).max(axis=1) > _CLOSE_FIT)


def _solids_alone(pyramid: Pyramid, solids: Candidates) -> Vetted | None:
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
        return Vetted(solids.weighed(_TRUE_SHAPE_ODDS), plane, solids.quads[:0], solids.quads[:0])
    return None


def _monotonous(models: Candidates) -> bool:
    """Whether most show one and the same boundary, as the cells of a lattice or outlined symbols would."""
    faces, counts = np.unique(models.ink_logits.argmax(axis=2), axis=0, return_counts=True)
    return bool(counts.max() > _MOSTLY * len(models) and not np.diff(faces[counts.argmax()]).all())


def _like_cards(pyramid: Pyramid, plane: Plane, seen: Candidates) -> bool:
    return bool(
        _CARD_ASPECTS[0] < plane.aspect < _CARD_ASPECTS[1]
        and plane.tilt < _HAND_HELD_TILT
        and not _specks(pyramid, seen)
    )


def _specks(pyramid: Pyramid, seen: Candidates) -> bool:
    return bool(np.median(areas(seen.quads)) < _SPECK**2 * pyramid.width * pyramid.height)


def _plane_of(pyramid: Pyramid, cards: Candidates) -> Plane:
    size = np.array([pyramid.width, pyramid.height])
    return fit_plane(cards.quads, size / 2, float(np.linalg.norm(size)))
