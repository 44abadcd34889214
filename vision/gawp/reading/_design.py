"""A deck's design: where on the card each rectangle's ink lies, learnt from cards whose faces are known.

Every pixel of a card is taken to be a mixture of three inks and bare paper, in shares that are the same on
all cards. Least squares then gives the three colours of any card, however its rectangles are drawn.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from gawp.common import Array
from gawp.reading._geometry import project
from gawp.reading._inks import ORDINARY_INKS
from gawp.reading._patches import CARD, MARGIN, PATCH, UNIT_SQUARE, Levels, card_to_picture, cut_patches

SIDE = CARD - 2  # pixels across a design: the outermost are partly table
PLAIN_SIZES = 0.66, 0.33  # of the middle and inner rectangles of a repainted card

_ROUNDS = 6
_ALIGNING_STEPS, _LONGEST_STEP = 3, 0.05  # the second in card sides
_STIFFNESS = 0.3  # against moving a card that has few edges to go by
_TABLE_LEVEL = 0.3  # of the brightest ink, round a repainted card
_TRACE = 0.2  # of a ring's fullest share, below which its ink is a chance likeness among a few cards
_FULL = 0.6  # and above which a pixel shows the ink itself
_LEAST_RING = 0.15  # the fullest share of any ring, for the thinnest line that a camera resolves
_MOSTLY_BARE = 0.3  # share of the card
_LEAST_CHANNEL = 0.15  # of the paper's brightness, that a printed ink reflects in its darkest channel
_SHADE_PIXELS = 3.0  # over which light and shade are taken to be even


@dataclass(frozen=True, eq=False)
class Design:
    shares: Array  # SIDE × SIDE × ring: how much of each pixel is that ring's ink
    paper: Array  # SIDE × SIDE × RGB: the light from whatever is the same on every card
    misfit: float  # what `unmix` gave for a usual card of those that it was learnt from

    def unmix(self, patches: Array) -> tuple[Array, Array]:
        """Return each card's colours (ring × RGB), and how unlike the design it is, from 0 up."""
        faces, fitted, amounts, _ = self._fit(patches)
        return amounts[:, :, :3, 0].transpose(0, 2, 1).clip(0, 255).astype(float), _misfit(faces, fitted)

    def aligned(self, pyramid: Levels, quads: Array) -> Array:
        """Return the quads moved, stretched and turned to where the design fits best, if that is near."""
        for _ in range(_ALIGNING_STEPS):
            faces, fitted, _, turns = self._fit(cut_patches(pyramid, quads))
            corners = UNIT_SQUARE + _corner_moves(faces, fitted)
            quads = np.array([
                np.roll(project(card_to_picture(np.roll(quad, -turn, axis=0)), moved), turn, axis=0)
                for quad, moved, turn in zip(quads, corners, turns, strict=True)
            ])  # fmt: skip
        return quads

    def _fit(self, patches: Array) -> tuple[Array, Array, Array, Array]:
        """Return each face turned the way that fits best, the fit, its amounts, and the quarter turns."""
        faces = _turns(_faces(patches))  # card × turn × pixel × channel
        amounts = self._inverse @ faces.transpose(0, 1, 3, 2)[..., None]
        fitted = (self._basis @ amounts)[..., 0].transpose(0, 1, 3, 2)
        turns = np.square(faces - fitted).sum(axis=(2, 3)).argmin(axis=1)
        best = np.arange(len(faces)), turns
        return faces[best], fitted[best], amounts[best], turns

    @cached_property
    def _basis(self) -> Array:
        """channel × pixel × (three rings, and the paper)."""
        shares, paper = self.shares.reshape(-1, 3), self.paper.reshape(-1, 3) / 255
        return np.array([np.column_stack([shares, channel]) for channel in paper.T], np.float32)

    @cached_property
    def _inverse(self) -> Array:
        transposed = self._basis.swapaxes(1, 2)
        # A deck may have no paper to see, so that amount is drawn gently to nothing.
        normal = transposed @ self._basis + np.diag([1e-3, 1e-3, 1e-3, 0.3])
        return np.linalg.solve(normal, transposed).astype(np.float32)


def learn_design(spreads: Sequence[tuple[Levels, Array]], inks: Array) -> tuple[Design, Array] | None:
    """Fit a design to the quads in some pictures, each beginning with a short side. `inks` is card × ring.

    Returns it with each card's colours, or None if some ring cannot be found.
    """
    rough = _fit_design(np.concatenate([cut_patches(*spread) for spread in spreads]), inks)
    if rough is None:
        return None
    patches = np.concatenate([cut_patches(spread[0], rough.aligned(*spread)) for spread in spreads])
    design = _fit_design(patches, inks)
    return (design, design.unmix(patches)[0]) if design else None


def _fit_design(patches: Array, inks: Array) -> Design | None:
    if len(np.unique(inks)) < len(ORDINARY_INKS):
        return None
    turned, colours = _turns(_faces(patches)), ORDINARY_INKS.copy()
    faces, gains = turned[:, 0], np.ones((len(patches), 1, 1))
    for _ in range(_ROUNDS):
        shares = _shares(faces / gains, colours[inks])
        if not (shares.max(axis=0) > 0).all():
            return None
        colours = _inks_at(faces / gains, shares, inks)
        shares = _shares(faces / gains, colours[inks])
        inked = shares @ colours[inks]
        paper = (faces / gains - inked).mean(axis=0).clip(0, 255)
        expected = (inked + paper)[:, None]
        gains = (turned * expected).sum(axis=(2, 3), keepdims=True)
        gains /= np.square(expected).sum(axis=(2, 3), keepdims=True) + 1
        best = np.arange(len(faces)), np.square(turned - gains * expected).sum(axis=(2, 3)).argmin(axis=1)
        faces, gains = turned[best], gains[best].clip(0.05)
    if shares.max(axis=0).min() < _LEAST_RING:
        return None
    shares, paper = (each.reshape(SIDE, SIDE, 3) for each in (shares.clip(0, 1), paper))
    return Design(shares, paper, float(np.median(Design(shares, paper, 0).unmix(patches)[1])))


def repainted(colours: Array) -> Array:
    """Return patches of plain cards with rings of those colours, and black keylines, on a grey table."""
    reach = np.abs(np.arange(PATCH) + 0.5 - PATCH / 2) / (CARD / 2)
    reach = np.maximum(reach, reach[:, None])[..., None]
    outside, inside = np.array([1, *PLAIN_SIZES]), np.array([*PLAIN_SIZES, -1])
    rings = np.clip(CARD / 2 * np.minimum(outside - reach, reach - inside), 0, 1)
    table = _TABLE_LEVEL * colours.max(axis=(1, 2))[:, None, None, None] * (reach > 1)
    return np.asarray(rings @ colours[:, None, :, ::-1] + table, np.uint8)


def _faces(patches: Array) -> Array:
    """Return the card in each patch as RGB, a little blurred so that a line may be slightly out of place."""
    blurred = [cv2.GaussianBlur(patch.astype(np.float32), (3, 3), 0.6) for patch in patches]
    inside = slice(MARGIN + 1, MARGIN + 1 + SIDE)
    return np.reshape(blurred, (-1, PATCH, PATCH, 3))[:, inside, inside, ::-1]


def _turns(faces: Array) -> Array:
    turns = np.stack([np.rot90(faces, turn, axes=(1, 2)) for turn in range(4)], axis=1)
    return turns.reshape(len(faces), 4, SIDE * SIDE, 3)


def _shares(faces: Array, colours: Array) -> Array:
    """Return pixel × ring: how far each pixel follows each ring's colour from card to card."""
    causes = (colours - colours.mean(axis=0)).transpose(0, 2, 1).reshape(-1, 3)
    effects = (faces - faces.mean(axis=0)).transpose(0, 2, 1).reshape(len(causes), -1)
    shares = np.linalg.lstsq(causes, effects)[0].T
    return np.asarray(shares * (shares > _TRACE * shares.max(axis=0)))


def _inks_at(faces: Array, shares: Array, inks: Array) -> Array:
    """Return ink × RGB. A thin line is paled by the paper beside it, which is taken out again."""
    full = shares * (shares > _FULL * shares.max(axis=0))
    rings = (full / full.sum(axis=0)).T @ faces
    colours = np.array([np.median(rings[inks == ink], axis=0) for ink in range(3)])
    bare = ~shares.any(axis=1)
    if bare.mean() < _MOSTLY_BARE:
        return colours
    paper = np.median(faces[:, bare], axis=(0, 1))
    if paper.sum() < colours.sum(axis=1).min():
        return colours  # dark paper only dims a line
    darkest = (colours / (paper + 1)).min()
    paleness = np.clip((darkest - _LEAST_CHANNEL) / (1 - _LEAST_CHANNEL), 0, 0.8)
    return np.asarray((colours - paleness * paper) / (1 - paleness))


def _corner_moves(faces: Array, fitted: Array) -> Array:
    """Return card × corner × 2, in card sides: one Gauss-Newton step of an affine fit."""
    down, across = np.gradient(((faces + fitted) / 2).reshape(-1, SIDE, SIDE, 3), axis=(1, 2))
    y, x = (np.indices((SIDE, SIDE, 1), np.float32)[:2] + 0.5 - SIDE / 2) / CARD
    slopes = np.stack([each * factor for each in (across, down) for factor in (x, y, 1)], axis=1)
    slopes = CARD * slopes.reshape(len(faces), 6, -1)
    stiffness = _STIFFNESS * np.square(faces).sum(axis=(1, 2))[:, None, None] + 1
    errors = (fitted - faces).reshape(len(faces), -1, 1)
    step = np.linalg.solve(slopes @ slopes.swapaxes(1, 2) + stiffness * np.eye(6), slopes @ errors)
    moves = np.c_[UNIT_SQUARE - 0.5, np.ones(4)] @ step.reshape(-1, 2, 3).swapaxes(1, 2)
    return np.asarray(moves.clip(-_LONGEST_STEP, _LONGEST_STEP))


def _misfit(faces: Array, fitted: Array) -> Array:
    """Return what the design leaves unexplained, over the card's brightness. Shade counts for nothing."""
    shade = [
        cv2.blur(each.sum(axis=2).T.reshape(SIDE, SIDE, -1) + 1, (int(2 * _SHADE_PIXELS) + 1,) * 2)
        for each in (faces, fitted.clip(0))
    ]
    lit = fitted * (shade[0] / shade[1]).reshape(SIDE * SIDE, -1).T[..., None]
    return np.asarray(
        np.sqrt(np.square(faces - lit).sum(axis=(1, 2)) / (np.square(faces).sum(axis=(1, 2)) + 1))
    )
