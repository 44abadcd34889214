"""Measures the colour of each ring of a card."""

import numpy as np

from gawp.common import Array
from gawp.reading._patches import CARD, MARGIN, PATCH

# Points round the unit square, clear of its corners and midpoints, where colour-blind marks are printed.
_ROUND = np.array([(along, side) for side in (0, 1) for along in (0.1, 0.3, 0.7, 0.9)])
_ROUND = np.vstack([_ROUND, _ROUND[:, ::-1]])
# How far across the ring each lies. They differ, so that a misplaced keyline cannot lie under most of them.
_DEPTHS = np.resize([0.3, 0.5, 0.7], (len(_ROUND), 1))
_ACROSS = np.linspace(
    0, 0.85, 10
)  # the depths at which a ring is searched for its outline; the first is paper


def ring_points(boxes: Array, moves: Array, depths: Array = _DEPTHS) -> Array:
    """Return count × ring × point × 2: places in each patch. The arguments are as in `Candidates`."""
    centre = np.tile((boxes[:, 2, :2] + boxes[:, 2, 2:]) / 2, 2)
    within = np.concatenate([boxes[:, 1:], centre[:, None]], axis=1)
    tracks = boxes[:, :, None] + depths * (within - boxes)[:, :, None]
    points = tracks[..., :2] + _ROUND * (tracks[..., 2:] - tracks[..., :2])
    x, y = points[..., 0], points[..., 1]
    nearness = np.stack([(1 - x) * (1 - y), x * (1 - y), x * y, (1 - x) * y], axis=-1)
    return np.asarray(MARGIN + CARD * (points + nearness @ moves[:, None]))


def ring_colours(patches: Array, boxes: Array, moves: Array, outlined: Array) -> Array:
    """Return count × ring × RGB: the median of each ring or, on a card that is `outlined`, of the line within
    it.
    """
    samples = _samples(patches, ring_points(boxes, moves))
    if outlined.any():
        samples[outlined] = _lines(patches[outlined], boxes[outlined], moves[outlined])
    return np.asarray(np.sort(samples, axis=2)[:, :, len(_ROUND) // 2, ::-1], float)


def border_colours(patches: Array, boxes: Array, moves: Array) -> Array:
    """Return count × RGB: the median of what lies between each card's edge and its outer rectangle."""
    edge = np.broadcast_to([0.0, 0, 1, 1], (len(boxes), 1, 4))
    return ring_colours(patches, np.concatenate([edge, boxes[:, :2]], axis=1), moves, np.zeros(0, bool))[:, 0]


def _samples(patches: Array, points: Array) -> Array:
    pixels = points.astype(int).clip(0, PATCH - 1)
    return np.asarray(patches[np.arange(len(patches))[:, None, None], pixels[..., 1], pixels[..., 0]])


def _lines(patches: Array, boxes: Array, moves: Array) -> Array:
    """Return, across each ring at each point, the sample that is least like the paper."""
    across = np.array([_samples(patches, ring_points(boxes, moves, depth)) for depth in _ACROSS], float)
    paper = np.median(across[0, :, 1:], axis=(1, 2), keepdims=True)
    unlike = across - paper
    # Only colour counts, since the table beyond the outer ring, a shadow or print is darker too.
    unlike -= (
        (unlike * paper).sum(axis=4, keepdims=True)
        * paper
        / (np.square(paper).sum(axis=3, keepdims=True) + 1)
    )
    most = np.square(unlike[1:]).sum(axis=4, keepdims=True).argmax(axis=0)
    return np.asarray(np.take_along_axis(across[1:], most[None], axis=0)[0])


def margin_colours(patches: Array) -> Array:
    """Return count × side × RGB: what lies just beyond each side of the card."""
    near, far, along = MARGIN // 2, PATCH - 1 - MARGIN // 2, slice(2 * MARGIN, PATCH - 2 * MARGIN)
    sides = patches[:, near, along], patches[:, far, along], patches[:, along, near], patches[:, along, far]
    return np.asarray(np.stack(sides, axis=1).mean(axis=2)[..., ::-1])
