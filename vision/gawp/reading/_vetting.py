"""Decides which candidates are cards, by comparing them with one another.

A rectangle inside another ink is hardly ever anything but a Gawp card, so such patterned cards set the size
and shape. A solid card looks just like a tile, a sticker or a check in the cloth, and has to match them.
"""

from dataclasses import dataclass, replace

import numpy as np

from gawp.common import Array, median
from gawp.reading._faces import weigh_inks
from gawp.reading._finder import Votes
from gawp.reading._geometry import areas, edges
from gawp.reading._inks import INK_SPREAD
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
from gawp.reading._learning import learn_profile
from gawp.reading._overlaps import as_fan, distinct, in_the_open, outermost
from gawp.reading._plane import Plane, plane_of
from gawp.reading._profile import Profile
from gawp.reading._pyramid import Pyramid

_TOLERANCE = 0.2  # log of the size or shape on the table; a middle rectangle is smaller than this allows
_CLOSE_FIT = 0.08  # the same measure: a card whose edges were rightly found is within this
_ROUGH_FIT = 0.3  # and this, when the plane is only roughly known
_WORTH_RESIZING = 0.5  # a card's middle rectangle, or the card with a ring of table, is within this
TRUE_SHAPE_ODDS = 1.5  # nats in favour of a place being a card when it has exactly a card's shape
_TWIN_ODDS = 3.0  # the same among a few cards, where little else can vouch for a solid one
_IN_GRID_ODDS = 2.0  # and when it completes a grid, or a dispute of solid cards
_ALONE_ODDS = -3.0  # and when nothing else in the picture is one
_ANY_DISTANCE = 0.6  # log of the size; nothing so much smaller or larger is held up with the others
_SUSPECT = 0.3  # chance of being a card at which a rejected place is worth a warning
_MISSHAPEN = 0.4  # the chance left to a likely card of the wrong size or shape
_FAINT_SCORE, _MOST_FAINT = 0.02, 6  # the finder's score for a place worth trying, and how many are
_CONVINCING = 0.99  # presence that some patterned card reaches in any true picture
_PRINTED = 0.995  # presence that a solid card reaches only by its border or keylines
_MOST_DISPUTED = 3  # cards
_CARD_ASPECTS = (1.17, 2.0)  # tiles are square; cards, from 1.3 to 1.7, are measured roughly
_HAND_HELD_TILT = 55  # degrees; from further over, any diamond passes for a card
_SPECK = 0.04  # of the picture's size; a few things this small are too little to go on


@dataclass(frozen=True)
class Vetted:
    cards: Candidates
    plane: Plane
    holes: Array  # places in the grid where no card is seen
    suspects: Array  # card-sized places that may hold a card


def patterned(seen: Candidates) -> Array:
    """Return which places surely hold a card with more than one ink."""
    inks = seen.ink_logits.argmax(axis=2)
    mixed = (inks != inks[:, :1]).any(axis=1)
    mixed &= seen.covered < HALF_HIDDEN
    return np.asarray((seen.presence > SURELY_PRESENT) & (seen.change > SMALLEST_CHANGE) & mixed)


def vet_all(pyramid: Pyramid, seen: Candidates, votes: Votes | None, odd_inks: Array | None) -> Vetted | None:
    """Return the cards among all the places inspected in a picture; None if there are none."""
    models = distinct(seen[patterned(seen)])
    # One that is in doubt may be a solid card in a ring of table.
    if not (models.plain & (models.presence > _CONVINCING)).any():
        solids = _solids_alone(pyramid, seen[seen.change < SMALLEST_CHANGE]) if len(models) < 2 else None
        if solids or not models:
            return solids
    models = models[models.covered < UNCOVERED] or models
    plane = plane_of(pyramid, models.quads)
    if not plane.firm and _specks(pyramid, models):
        return None
    profile = learn_profile(models, odd_inks)

    def vetted(places: Candidates) -> Candidates:
        return weigh_inks(held_to_size(pyramid, plane, places), profile)

    seen = vetted(seen[seen.presence > HOPELESS])
    cards = distinct(seen) or models
    if len(cards) == 1 or models.presence.max() < _CONVINCING:
        cards = cards.weighed(_ALONE_ODDS)
    doubted = seen.quads[(seen.presence > _SUSPECT) & (seen.presence <= PRESENT)]
    suspects = doubted[in_the_open(doubted, cards.quads)]
    if len(cards) <= _MOST_DISPUTED + 1 and not plane.firm:
        cards, between = as_fan(cards)
        return Vetted(cards, plane, suspects[:0], np.concatenate([suspects, between]))
    holes = grid_holes(plane, cards.quads)
    if holes is None:
        if votes and plane.firm:
            more = inspect(pyramid, _faint_places(pyramid, votes, plane, cards.quads, profile))
            cards = distinct(cards + vetted(more[(more.presence > PRESENT) & more.in_view]))
    elif len(holes):
        cards = distinct(cards + vetted(inspect(pyramid, holes).weighed(_IN_GRID_ODDS)))
        holes = grid_holes(plane, cards.quads)
    else:
        cards = cards.weighed(_IN_GRID_ODDS)
    return Vetted(
        cards, plane, doubted[:0] if holes is None else holes, doubted[in_the_open(doubted, cards.quads)]
    )


def _faint_places(pyramid: Pyramid, votes: Votes, plane: Plane, cards: Array, profile: Profile) -> Array:
    """Return the faint places.

    Where else a card may lie, with no grid to say. The finder takes a solid one for a coaster.
    """
    places = votes.proposals(_FAINT_SCORE)
    x, y = places.mean(axis=1).clip(0, (pyramid.width - 1, pyramid.height - 1)).astype(int).T
    inky = (profile.distances(pyramid.level(0)[y, x, ::-1].astype(float)) < 2 * INK_SPREAD).any(axis=1)
    places = plane.card_at(places[inky])
    return np.asarray(places[in_the_open(places, cards)][:_MOST_FAINT])


def held_to_size(pyramid: Pyramid, plane: Plane, seen: Candidates) -> Candidates:
    """Reject what is not the size and shape of a card, and look again at what is nearly so.

    Without a white border, the table round a card can be taken for its outer ring, or that ring for the
    table. Shown only what lies inside a true card's outline, the inspector cannot make either mistake.
    """
    misfit = plane.misfit(seen.quads)
    near = misfit < _WORTH_RESIZING
    if not plane.firm:  # held up, cards are each at their own distance and lean
        printed = patterned(seen) | (seen.presence > _PRINTED)
        size_misfit = plane.size_misfit(seen.quads)
        alike = np.where(printed, size_misfit < _ANY_DISTANCE, near & (size_misfit < _ROUGH_FIT))
        likely = (seen.presence > PRESENT) & (size_misfit < _ANY_DISTANCE)
        seen = _rejecting(seen, ~alike, suspected=printed | likely)
        return seen.weighed(_TWIN_ODDS * (misfit < _CLOSE_FIT) * (seen.presence > PRESENT))
    if (odd := near & (misfit > _CLOSE_FIT)).any():
        again = inspect(pyramid, plane.card_at(seen.quads[odd]))
        fits = (plane.misfit(again.quads) < misfit[odd]) & (again.presence > PRESENT)
        seen = seen.replacing(odd, seen[odd].replacing(fits, again[fits]))
        misfit = plane.misfit(seen.quads)
    excused = near & (seen.covered > HALF_HIDDEN) & (seen.presence > SURELY_PRESENT)
    if (odd := near & (misfit > _TOLERANCE) & patterned(seen) & seen.plain).any():
        # Cards in rows cannot show their true shape, so one that is knocked askew may seem the wrong shape.
        excused |= odd & (plane.size_misfit(seen.quads) < _CLOSE_FIT)
    seen = _rejecting(seen, ~excused & (misfit > _TOLERANCE), suspected=near & patterned(seen))
    misfit *= ~(excused & seen.plain)
    if (odd := (misfit > _CLOSE_FIT) & (seen.presence > PRESENT) & (seen.covered < UNCOVERED)).any():
        framed = inspect_once(pyramid, plane.card_at(seen.quads[odd]), margin=False)
        seen = seen.replacing(odd, replace(framed, presence=np.minimum(framed.presence, seen.presence[odd])))
    evidence = TRUE_SHAPE_ODDS * (1 - (misfit / _CLOSE_FIT) ** 2).clip(-2)
    return seen.weighed(evidence * (~excused & (misfit <= _TOLERANCE)))


def _rejecting(seen: Candidates, misfits: Array, suspected: Array) -> Candidates:
    """Return the places with the misfits rejected. Those that are `suspected` still earn a warning."""
    return replace(seen, presence=np.where(misfits, _MISSHAPEN * suspected, seen.presence))


def resized(before: Array, after: Array) -> Array:
    """Return which quads have changed their size or shape."""
    old, new = (np.sort(np.linalg.norm(edges(quads), axis=2)) + 1 for quads in (before, after))
    return np.asarray(np.abs(np.log(new / old)).max(axis=1) > _CLOSE_FIT)


def _solids_alone(pyramid: Pyramid, solids: Candidates) -> Vetted | None:
    """Return the cards of a picture that has only solid ones.

    With no patterned card to vouch for them, solid ones count only as a close-up of a dispute.
    """
    # Any part of a solid card fits a design as well as the whole does.
    solids = distinct(outermost(solids[solids.plain]) if pyramid.design else solids)
    if not 2 <= len(solids) <= _MOST_DISPUTED:
        return None
    plane = plane_of(pyramid, solids.quads)
    if (
        _CARD_ASPECTS[0] < plane.aspect < _CARD_ASPECTS[1]
        and plane.tilt < _HAND_HELD_TILT
        and not _specks(pyramid, solids)
        and (plane.misfit(solids.quads) < np.where(solids.presence > _PRINTED, _ROUGH_FIT, _CLOSE_FIT)).all()
        and (solids.covered < np.where(solids.presence > _PRINTED, HALF_HIDDEN, UNCOVERED)).all()
    ):
        return Vetted(
            solids.weighed(TRUE_SHAPE_ODDS + _IN_GRID_ODDS), plane, solids.quads[:0], solids.quads[:0]
        )
    return None


def _specks(pyramid: Pyramid, seen: Candidates) -> bool:
    return bool(median(areas(seen.quads)) < _SPECK**2 * pyramid.width * pyramid.height)
