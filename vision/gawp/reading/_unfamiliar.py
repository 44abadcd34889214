"""Decks that the inspector is unsure of. All the cards of a picture share one design, which may settle it."""

import numpy as np

from gawp.common import Array, median, softmax
from gawp.reading._design import Design, learn_design
from gawp.reading._faces import FACE_INKS, NamedFaces
from gawp.reading._finder import propose
from gawp.reading._geometry import areas, thickness
from gawp.reading._inks import hues, ink_distances, ink_medians, nameable
from gawp.reading._inspector import UNCOVERED, Candidates, inspect
from gawp.reading._overlaps import distinct
from gawp.reading._patches import MARGIN
from gawp.reading._plane import plane_of
from gawp.reading._pyramid import Pyramid

FEWEST_FOR_A_DESIGN = 6  # cards

_SIZES = (360, 160, 720)  # of the picture as the finder sees it: for a layout, a close-up, and far-off cards
_EASY_PIXELS = 17, 56  # across a card, as the finder sees it
_OTHER_SIZE = 0.35  # log of the ratio to a card's size, beyond which a thing is no card of this deck
_SURE = 0.9  # the inspector's chance for an ink
_SOME_GLARE = 0.2  # opacity
_VARIED = 0.06  # mean distance of the cards' hues from their mean: backs are all alike
_RELABELLINGS = 5
_RING = 0.5  # of a ring's fullest share, above which a pixel belongs to it


def doubt(cards: Candidates, faces: NamedFaces) -> float:
    """Return the share of the cards that puzzle the inspector although they are in plain sight."""
    outer = FACE_INKS[faces.best, 0]
    if len(cards) > FEWEST_FOR_A_DESIGN and (outer == outer[0]).all():
        return 1.0  # it has taken a margin for a ring
    chances = np.take_along_axis(softmax(cards.ink_logits), FACE_INKS[faces.best][..., None], axis=2)
    overruled = chances.min(axis=(1, 2)) < _SURE
    puzzling = ~faces.named | (overruled & (overruled.sum() > 1))  # one alone may be ill lit
    return float((puzzling & (cards.covered < 2 * UNCOVERED) & (cards.glare < _SOME_GLARE)).mean())


def any_cards(pyramid: Pyramid) -> Candidates:
    """Return the cards of any game that are of the commonest size. The pyramid must be for `any_card`."""
    whole, tries = np.array([0, 0, pyramid.width, pyramid.height]), []
    for size in _SIZES:
        scale = min(size / np.sqrt(pyramid.width * pyramid.height), 2)
        tries.append(distinct(inspect(pyramid, propose(pyramid, whole, scale))))
        cards = tries[-1] = tries[-1][tries[-1].settled]
        if len(cards) > 1 and _EASY_PIXELS[0] < median(thickness(cards.quads)) * scale < _EASY_PIXELS[1]:
            break
    cards = max(tries, key=lambda found: areas(found.quads).sum())
    return cards[plane_of(pyramid, cards.quads).size_misfit(cards.quads) < _OTHER_SIZE] if cards else cards


def are_faces(cards: Candidates) -> bool:
    """Return whether these cards differ from one another, as face-down ones do not."""
    if len(cards) < 2:
        return False
    colours = hues(cards.patches[:, 2 * MARGIN : -2 * MARGIN, 2 * MARGIN : -2 * MARGIN].mean(axis=(1, 2)))
    return bool(np.linalg.norm(colours - colours.mean(axis=0), axis=1).mean() > _VARIED)


def own_design(pyramid: Pyramid, quads: Array, guesses: Array) -> Design | None:
    """Learn the design of those cards from guesses at their inks, which it corrects as it goes.

    Returns None unless it finds three nested rings of red, yellow and blue.
    """
    spread, inks = (pyramid, plane_of(pyramid, quads).upright(quads)), guesses
    for _ in range(_RELABELLINGS):
        if (learnt := learn_design([spread], inks)) is None:
            return None
        design, colours = learnt
        palette = ink_medians(colours.reshape(-1, 3), inks.ravel())
        inks, before = ink_distances(colours, palette).argmin(axis=2), inks
        if (inks == before).all():
            return design if nameable(palette) and _is_nested(design) else None
    return None


def _is_nested(design: Design) -> bool:
    rings = design.shares > _RING * design.shares.max(axis=(0, 1))
    pixels = [np.argwhere(rings[..., ring]) for ring in range(3)]
    low, high = (np.array([np.quantile(each, share, axis=0) for each in pixels]) for share in (0.03, 0.97))
    return bool((np.diff(low, axis=0) >= 0).all() and (np.diff(high, axis=0) <= 0).all())
