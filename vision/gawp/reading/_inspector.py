"""Looks closely at one place: is it a card, where exactly are its edges, and what does it show?"""

from dataclasses import dataclass, replace

import numpy as np

from gawp.common import Array, run_network, sigmoid, softmax
from gawp.reading._design import Design, repainted
from gawp.reading._patches import UNIT_SQUARE, as_batch, card_to_picture, cut_patches, without_margin
from gawp.reading._pyramid import Pyramid
from gawp.reading._rings import ring_colours

OUTPUT_SIZES = (1, 8, 9, 12, 1, 3, 1, 1)  # presence, corners, inks, boxes, change, faults, any card, outlines
_OUTPUT_STARTS = np.cumsum(OUTPUT_SIZES)[:-1].tolist()
OUTPUT_UNIT = 0.1  # card sides to one unit of the network's geometric outputs
PRESENT = 0.5  # chance of being a card above which a place is reported
SURELY_PRESENT = 0.9  # above which it may vouch for others
_BEYOND_DOUBT = 0.97  # and above which it needs no second look
SMALLEST_CHANGE = 0.12  # of the outer rectangle; no deck's inner rectangle is smaller
HALF_HIDDEN = 0.6  # share of a ring hidden, past which a card's outline and hues are partly guessed
UNCOVERED = 0.15  # share of a ring hidden, below which nothing lies on the card
IN_VIEW = 0.3  # share of a ring that may be hidden while its median is still its ink
_SETTLED = 0.06  # card sides; a corner that moves more than this is inspected again where it moved to
_MOST_DRIFT = 0.08  # card sides; a place whose corners still move this far is not understood
_MOST_PASSES = 4
HOPELESS = 0.03  # presence below which a place gets no further look
_NOISE_MISFIT = 0.04  # that another camera and light add to the misfit of a design
_FITTING, _PARTLY_FITTING = 1.6, 2.5  # times the usual misfit: a card of the design, and one under a hand
# The presence of a card that fits closely, of one worth a warning, and of one worth following.
_FITTED, _SUSPECTED, _FOLLOWED = 0.999, 0.45, 0.08


@dataclass(frozen=True)
class Candidates:
    """What the inspector made of some places. Every array has a row for each."""

    quads: Array  # 4 × 2, pixels
    presence: Array  # the chance that a Gawp card lies there
    ink_logits: Array  # ring × ink
    boxes: Array  # ring × (left, top, right, bottom), in the card's unit square
    colours: Array  # ring × RGB, as measured
    change: Array  # size, over the outer rectangle, of the first rectangle in another ink; 0 if solid
    covered: Array  # share that is hidden of the ring most hidden
    glare: Array  # opacity
    blur: Array  # tenths of the card's short side
    patches: Array
    moves: Array  # 4 × 2: card sides from where the patch was cut to where each corner was found

    @property
    def drift(self) -> Array:
        return np.asarray(np.abs(self.moves).max(axis=(1, 2), initial=0))

    @property
    def settled(self) -> Array:
        return self.drift < _MOST_DRIFT

    @property
    def in_view(self) -> Array:
        return self.covered < IN_VIEW

    @property
    def clear(self) -> Array:
        """Which places surely hold a card whose rings can all be measured."""
        return (self.presence > SURELY_PRESENT) & self.in_view

    @property
    def plain(self) -> Array:
        """Which places hold a card that a second look could tell no more of."""
        return (self.presence > _BEYOND_DOUBT) & (self.covered < UNCOVERED) & self.settled

    def __len__(self) -> int:
        return len(self.quads)

    def __getitem__(self, rows: Array) -> "Candidates":
        return Candidates(*(column[rows] for column in vars(self).values()))

    def __add__(self, other: "Candidates") -> "Candidates":
        return Candidates(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))

    def replacing(self, which: Array, others: "Candidates") -> "Candidates":
        return (self + others)[np.where(which, len(self) + which.cumsum() - 1, np.arange(len(self)))]

    def weighed(self, evidence: Array | float) -> "Candidates":
        """Return a copy with each place's presence revised by a log-likelihood ratio."""
        chance = self.presence.clip(1e-6, 1 - 1e-6)
        return replace(self, presence=sigmoid(np.log(chance / (1 - chance)) + evidence))


def inspect(pyramid: Pyramid, quads: Array) -> Candidates:
    """Inspect each place, following its corners until they stop moving, and further if it is in doubt."""
    seen = inspect_once(pyramid, quads)
    for _ in range(_MOST_PASSES - 1):
        sure = np.minimum(seen.presence, softmax(seen.ink_logits).max(axis=2).min(axis=1)) > _BEYOND_DOUBT
        strict = ~sure & (seen.presence > PRESENT)
        moving = (seen.drift > np.where(strict, _SETTLED / 2, _SETTLED)) & (seen.presence > HOPELESS)
        if not moving.any():
            break
        seen = seen.replacing(moving, inspect_once(pyramid, seen.quads[moving]))
    return seen


def inspect_once(pyramid: Pyramid, quads: Array, margin: bool = True) -> Candidates:
    """Inspect the places in one pass.

    Without `margin`, the inspector is shown only what lies inside these corners.
    """
    patches = cut_patches(pyramid, quads)
    patches = patches if margin or not len(quads) else without_margin(patches)
    presence, moves, inks, boxes, change, faults, any_card, outlined = _outputs(pyramid, patches)
    moves = (moves * OUTPUT_UNIT).clip(-0.3, 0.3).reshape(-1, 4, 2)
    warps = np.reshape([card_to_picture(quad) for quad in quads], (-1, 3, 3))
    moved = (UNIT_SQUARE + moves) @ warps[:, :, :2].swapaxes(1, 2) + warps[:, None, :, 2]
    covered, glare, blur = sigmoid(faults).T
    boxes = 0.5 + OUTPUT_UNIT * boxes.reshape(-1, 3, 4)
    seen = Candidates(
        quads=moved[..., :2] / np.maximum(moved[..., 2:], 0.1),
        presence=sigmoid(presence[:, 0]),
        ink_logits=inks.reshape(-1, 3, 3),
        boxes=boxes,
        colours=ring_colours(patches, boxes, moves, outlined[:, 0] > 0),
        change=OUTPUT_UNIT * change[:, 0],
        covered=covered,
        glare=glare,
        blur=blur,
        patches=patches,
        moves=moves,
    )
    if not pyramid.any_card:
        return seen
    cards = replace(seen, presence=np.maximum(seen.presence, sigmoid(any_card[:, 0])))
    return _read_by_design(pyramid, pyramid.design, cards, seen.presence) if pyramid.design else cards


def _outputs(pyramid: Pyramid, patches: Array) -> list[Array]:
    output = np.empty((0, sum(OUTPUT_SIZES)))
    if len(patches):
        output = run_network("inspector", as_batch(patches, pyramid.recolouring))
    return np.split(output, _OUTPUT_STARTS, axis=1)


def _read_by_design(pyramid: Pyramid, design: Design, cards: Candidates, familiar: Array) -> Candidates:
    """Measure each card's colours by the design, and let the inspector name them on a plain card.

    A card that does not fit has no inks. It is a Gawp card only as far as it is `familiar` to the inspector.
    """
    likely = cards.presence > HOPELESS
    if not likely.any():
        return cards
    seen = cards[likely]
    quads = design.aligned(pyramid, seen.quads)
    colours, misfit = design.unmix(cut_patches(pyramid, quads))
    presence, _, inks, _, change, *_ = _outputs(pyramid, repainted(colours))
    excess = misfit / (design.misfit + _NOISE_MISFIT)
    inky = np.minimum(seen.presence, sigmoid(presence[:, 0]))
    fits = (excess < _FITTING) & (inky > PRESENT)
    doubt = np.maximum(familiar[likely], inky * np.where(excess < _PARTLY_FITTING, _SUSPECTED, _FOLLOWED))
    seen = replace(
        seen,
        quads=np.where(fits[:, None, None], quads, seen.quads),
        moves=seen.moves * ~(fits & (excess < 1))[:, None, None],  # it needs no second look
        presence=np.where(fits, np.maximum(inky, _FITTED * (excess < 1)), doubt),
        ink_logits=inks.reshape(-1, 3, 3) * fits[:, None, None],
        colours=colours,
        change=OUTPUT_UNIT * change[:, 0],
        covered=np.where(fits, np.minimum(seen.covered, UNCOVERED / 2), np.maximum(seen.covered, IN_VIEW)),
    )
    return cards.replacing(likely, seen)
