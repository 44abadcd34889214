"""Names each card's face from three witnesses: the inspector, the table's inks and its ring sizes.

Each witness adds a bounded log-likelihood to each of the 27 faces. One that is sure can settle another's
doubt, while two that are sure and disagree leave the card unread. They are not independent,
so the sum is only a score: `_confidence` makes a chance of it.
"""

from dataclasses import dataclass, replace

import numpy as np

from gawp.common import Array, softmax
from gawp.reading._confidence import Signs, confidence, read_signs
from gawp.reading._inks import INK_SPREAD
from gawp.reading._inspector import HALF_HIDDEN, SMALLEST_CHANGE, SURELY_PRESENT, UNCOVERED, Candidates
from gawp.reading._learning import SIZE_SPREAD
from gawp.reading._profile import Profile
from gawp.reading._rings import border_colours, margin_colours
from gawp.rules.cards import FACES, INKS, Card

_DOUBTED = 0.5  # the most confidence given to a card that is hidden, unsettled or of a foreign hue
FACE_INKS = np.array([[INKS.index(ink) for ink in face.colours] for face in FACES])
_OUTER, _MIDDLE, _INNER = FACE_INKS.T
_ONE_CHANGE = (_MIDDLE == _OUTER) | (_MIDDLE == _INNER)
_SAME_ENDS = (_OUTER[:, None] == _OUTER) & (_INNER[:, None] == _INNER)
_SAME_BUT_FOR_SIZE = np.eye(len(FACES), dtype=bool) | (_SAME_ENDS & _ONE_CHANGE[:, None] & _ONE_CHANGE)
_INSPECTOR_SAY, _INK_SAY, _SIZE_SAY = 8.0, 5.0, 14.0  # the most that each may count against a face, in nats
_TRUE_INK_ODDS = 2.0  # nats in favour of a place being a card when its hues are exactly the inks
_SOLID_ODDS = 5.0  # and more when it is a solid rectangle that has an ink's brightness too
_SAME_BRIGHTNESS = 0.3  # log of the ratio; uneven light gives this across a table
_EDGE = 20  # grey levels between a card and the table
_MOSTLY_SHOWING = 0.4  # share of a ring hidden, up to which its median is still worth weighing
_MOSTLY_HIDDEN = 0.8  # share of a ring, past which its ink is not taken on trust
_FOREIGN_HUE = 3.5 * INK_SPREAD  # from every ink: the ring is something else, unless glare has paled it
_BEYOND_DOUBT = 0.995  # presence at which an odd hue is a keyline or a sheen that was sampled
_SHARED = 0.15  # share of the cards that must have it too
_OTHER_BORDER = 0.11  # of a card's size, by which one deck's outer rectangles never differ
_SOME_GLARE = 0.12  # opacity


@dataclass(frozen=True)
class NamedFaces:
    best: Array  # index in FACES of each card's likeliest face
    confidence: Array  # the chance that the place holds a card with that face
    named: Array  # whether that is enough to say so
    signs: Signs  # from which the chance was reckoned

    @property
    def cards(self) -> list[Card | None]:
        return [FACES[face] if named else None for face, named in zip(self.best, self.named, strict=True)]

    def doubting(self, which: Array) -> "NamedFaces":
        capped = np.minimum(self.confidence, np.where(which, _DOUBTED, 1))
        return replace(self, confidence=capped, named=self.named & ~which)

    def told(self, which: Array, face: int) -> "NamedFaces":
        """Return a copy in which these cards have the face that a person gave, for certain."""
        return NamedFaces(
            np.where(which, face, self.best),
            np.maximum(self.confidence, which),
            self.named | which,
            self.signs,
        )


def weigh_inks(seen: Candidates, profile: Profile) -> Candidates:
    """Revise each place's presence by whether its rings are in this deck's inks."""
    distances = profile.distances(seen.colours)
    misfit = np.sort(distances.min(axis=2))[:, 1]  # the median ring
    evidence = np.nan_to_num(np.maximum(_TRUE_INK_ODDS - (misfit / INK_SPREAD) ** 2, -_INK_SAY))
    excused = (seen.glare > _SOME_GLARE) | (seen.covered > HALF_HIDDEN)
    return seen.weighed(
        np.where(excused, evidence.clip(0), evidence) + _SOLID_ODDS * _solid_ink(seen, distances, profile)
    )


def _solid_ink(seen: Candidates, distances: Array, profile: Profile) -> Array:
    """Return which places are a rectangle of exactly one of the inks.

    The inspector cannot tell one from a tile.
    """
    brightness = np.log((seen.colours[:, 0].sum(axis=1)[:, None] + 1) / (profile.ink_array().sum(axis=1) + 1))
    exact = ((distances.max(axis=1) < INK_SPREAD / 2) & (np.abs(brightness) < _SAME_BRIGHTNESS)).any(axis=1)
    exact &= (seen.change < SMALLEST_CHANGE) & seen.settled & (seen.covered < UNCOVERED)
    if exact.any():
        steps = np.abs(margin_colours(seen.patches) - seen.colours[:, :1]).max(axis=2)
        exact &= (steps > _EDGE).sum(axis=1) >= 3  # bare cloth of that colour has no edges
    return np.asarray(exact)


def name_faces(seen: Candidates, profile: Profile) -> NamedFaces:
    distances = profile.distances(seen.colours)
    opinion = np.maximum(np.log(softmax(seen.ink_logits) + 1e-12), -_INSPECTOR_SAY)
    opinion = opinion[:, range(3), FACE_INKS].sum(axis=2)
    measurable = (seen.presence > SURELY_PRESENT) & (seen.covered < _MOSTLY_SHOWING)
    chances = softmax(
        opinion + measurable[:, None] * (_ink_evidence(distances) + _size_evidence(seen.change, profile))
    )
    best = chances.argmax(axis=1)
    rings_known = profile.middle is not None
    # The inspector can only guess whether RRY is RYY, so where the sizes can tell, it is not asked.
    same = _SAME_BUT_FOR_SIZE[best] if rings_known else np.eye(len(FACES))[best]
    signs = read_signs(seen, chances.max(axis=1), (softmax(opinion) * same).sum(axis=1), rings_known)
    # No render can say how often a reading is right when the card is of something never rendered.
    foreign = (distances.min(axis=2) > _FOREIGN_HUE) & (seen.clear & (seen.glare < _SOME_GLARE))[:, None]
    # Print is on every card, and a sheen on every ring. Anything else may be lying on the card.
    veiled = (distances.min(axis=2) > _FOREIGN_HUE / 2).all(axis=1, keepdims=True)
    excused = (seen.presence > _BEYOND_DOUBT)[:, None] & (
        veiled | (foreign.sum(axis=0) > _SHARED * len(seen))
    )
    unknown = (foreign & ~excused).any(axis=1) | (seen.covered > _MOSTLY_HIDDEN) | ~seen.settled
    unknown |= _has_inked_border(seen, _OUTER[best], profile)
    return NamedFaces(best, *confidence(signs, seen.change < SMALLEST_CHANGE), signs).doubting(unknown)


def _has_inked_border(seen: Candidates, outer_inks: Array, profile: Profile) -> Array:
    """Return which cards have a border that the others lack, in one of the inks: it may be their outer
    rectangle.
    """
    sizes = np.sqrt(np.abs(np.prod(seen.boxes[:, 0, 2:] - seen.boxes[:, 0, :2], axis=1)))
    usual = np.sort(sizes[seen.clear])[3 * seen.clear.sum() // 4 :][:1]
    bordered = sizes < usual.max(initial=0) - _OTHER_BORDER
    if profile.design or not bordered.any():
        return np.zeros(len(seen), bool)
    inky = profile.distances(border_colours(seen.patches, seen.boxes, seen.moves)) < 2 * INK_SPREAD
    return np.asarray(bordered & (inky & (np.arange(len(INKS)) != outer_inks[:, None])).any(axis=1))


def _ink_evidence(distances: Array) -> Array:
    """Return the evidence of the inks, count × face.

    An unknown ink gives none, since there is no saying what it would look like.
    """
    if np.isnan(distances).any():
        return np.zeros((len(distances), len(FACES)))
    fit = -np.minimum((distances / INK_SPREAD) ** 2 / 2, _INK_SAY)
    outer, middle, inner = (fit[:, ring, inks] for ring, inks in enumerate(FACE_INKS.T))
    # The middle ring was sampled where the inspector put it, so it cannot tell RRY from RYY.
    either = np.maximum(fit[:, 1, _OUTER], fit[:, 1, _INNER])
    return np.asarray(outer + np.where(_ONE_CHANGE, either, middle) + inner)


def _size_evidence(change: Array, profile: Profile) -> Array:
    """Return the evidence, count × face, that the ink first changes where each face would have it."""
    if profile.middle is None or profile.inner is None:
        return np.zeros((len(change), len(FACES)))
    expected = np.where(_MIDDLE != _OUTER, profile.middle, np.where(_INNER != _OUTER, profile.inner, 0))
    return np.asarray(-np.minimum(((change[:, None] - expected) / SIZE_SPREAD) ** 2 / 2, _SIZE_SAY))
