"""Names each card's face from three witnesses: the inspector, the table's inks and its ring sizes.

Each witness adds a bounded log-likelihood to each of the 27 faces. One that is sure can settle another's
doubt, while two that are sure and disagree leave the card unread.
"""

from dataclasses import dataclass, replace

import numpy as np

from gawp._arrays import Array
from gawp.reading._inks import INK_SPREAD, ink_distances, learn_inks, ring_colours
from gawp.reading._inspector import Sightings
from gawp.reading._look import Look
from gawp.reading._networks import softmax
from gawp.rules._cards import FACES, INKS, Card

SURE = 0.985  # chance of being right below which a card is left unread
_FACE_INKS = np.array([[INKS.index(ink) for ink in face.colours] for face in FACES])
_OUTER, _MIDDLE, _INNER = _FACE_INKS.T
_INSPECTOR_SAY, _INK_SAY, _SIZE_SAY = 8.0, 5.0, 14.0  # the most that each may count against a face, in nats
_SIZE_SPREAD = 0.03  # error of a rectangle's measured size, over the outer rectangle's
MOSTLY_HIDDEN = 0.8  # share of a ring, past which its ink is not taken on trust
_IN_VIEW = 0.3  # share of a ring that may be hidden while its median is still its ink
_SURELY_A_CARD = 0.9
_MOST_DRIFT = 0.08  # card sides; a place whose corners never settled is not understood
_FOREIGN_HUE = 3.5 * INK_SPREAD  # from every ink: the ring is something else, unless glare has paled it
_SOME_GLARE = 0.12  # opacity


@dataclass(frozen=True)
class Faces:
    cards: list[Card | None]
    confidence: Array
    colours: Array  # count × ring × RGB, as measured


def learn_look(seen: Sightings, prior: Look | None = None) -> Look:
    """The inks and ring sizes that these cards show, completed from the prior wherever it fits them."""
    clear = seen[(seen.covered < _IN_VIEW) & (seen.presence > _SURELY_A_CARD)]
    colours, chances = ring_colours(clear).reshape(-1, 3), softmax(clear.ink_logits)
    inks = learn_inks(colours, chances.reshape(-1, 3))
    look = Look(inks=tuple(None if np.isnan(ink[0]) else tuple(ink.tolist()) for ink in inks))
    outer, middle, inner = chances.argmax(axis=2).T
    # Only where both boundaries show is there no doubt which rectangle is which.
    telling = clear[(outer != middle) & (middle != inner) & (chances.max(axis=2).min(axis=1) > 0.9)]
    if len(telling):
        sizes = np.sqrt(np.abs(np.prod(telling.boxes[..., 2:] - telling.boxes[..., :2], axis=2)))
        return replace(look, middle=float(np.median(telling.change)), inner=float(np.median(sizes[:, 2] / sizes[:, 0])))
    if prior and prior.middle and prior.inner:
        misfit = np.abs(clear.change[:, None] - [0, prior.inner, prior.middle]).min(axis=1)
        if (misfit < 2 * _SIZE_SPREAD).all():
            return replace(look, middle=prior.middle, inner=prior.inner)
    return look


def inks_of(look: Look) -> Array:
    return np.array([ink or (np.nan,) * 3 for ink in look.inks], float)


def name_faces(seen: Sightings, look: Look) -> Faces:
    colours = ring_colours(seen)
    distances = ink_distances(colours, inks_of(look))
    opinion = np.maximum(np.log(softmax(seen.ink_logits) + 1e-12), -_INSPECTOR_SAY)
    scores = opinion[:, range(3), _FACE_INKS].sum(axis=2)
    in_view = seen.covered < _IN_VIEW
    scores += in_view[:, None] * (_ink_evidence(distances) + _size_evidence(seen.change, look))
    chances = softmax(scores)
    confidence = chances.max(axis=1)
    foreign = (distances.min(axis=2) > _FOREIGN_HUE).any(axis=1) & in_view & (seen.glare < _SOME_GLARE)
    trusted = (seen.covered < MOSTLY_HIDDEN) & (seen.presence > _SURELY_A_CARD) & (seen.drift < _MOST_DRIFT) & ~foreign
    confidence = np.where(trusted, confidence, np.minimum(confidence, 0.5))
    cards = [FACES[best] if sure >= SURE else None for best, sure in zip(chances.argmax(axis=1), confidence, strict=True)]
    return Faces(cards, confidence, colours)


def _ink_evidence(distances: Array) -> Array:
    """count × face. With an ink unknown there is no saying what it would look like, and so no evidence."""
    if np.isnan(distances).any():
        return np.zeros((len(distances), len(FACES)))
    fit = -np.minimum((distances / INK_SPREAD) ** 2 / 2, _INK_SAY)
    outer, middle, inner = (fit[:, ring, inks] for ring, inks in enumerate(_FACE_INKS.T))
    # The middle ring was sampled where the inspector put it, so it cannot tell RRY from RYY.
    either = np.maximum(fit[:, 1, _OUTER], fit[:, 1, _INNER])
    return np.asarray(outer + np.where((_MIDDLE == _OUTER) | (_MIDDLE == _INNER), either, middle) + inner)


def _size_evidence(change: Array, look: Look) -> Array:
    """count × face: whether the ink first changes where each face would have it."""
    if look.middle is None or look.inner is None:
        return np.zeros((len(change), len(FACES)))
    expected = np.where(_MIDDLE != _OUTER, look.middle, np.where(_INNER != _OUTER, look.inner, 0))
    return np.asarray(-np.minimum(((change[:, None] - expected) / _SIZE_SPREAD) ** 2 / 2, _SIZE_SAY))
