"""Measures the colour of each ring of a card."""

import numpy as np

from gawp._arrays import Array
from gawp.reading._patches import CARD, MARGIN, PATCH

# Points round the unit square, clear of its corners and midpoints, where colour-blind marks are printed.
_ROUND = np.array([(along, side) for side in (0, 1) for along in (0.1, 0.3, 0.7, 0.9)])
_ROUND = np.vstack([_ROUND, _ROUND[:, ::-1]])
# How far across the ring each lies. They differ, so that a misplaced keyline cannot lie under most of them.
_DEPTHS = np.resize([0.3, 0.5, 0.7], (len(_ROUND), 1))


def ring_points(boxes: Array, moves: Array) -> Array:
    """count × ring × point × 2: places in each patch. The arguments are as in `Candidates`."""
    centre = np.tile((boxes[:, 2, :2] + boxes[:, 2, 2:]) / 2, 2)
    within = np.concatenate([boxes[:, 1:], centre[:, None]], axis=1)
    tracks = boxes[:, :, None] + _DEPTHS * (within - boxes)[:, :, None]
    points = tracks[..., :2] + _ROUND * (tracks[..., 2:] - tracks[..., :2])
    x, y = points[..., 0], points[..., 1]
    nearness = np.stack([(1 - x) * (1 - y), x * (1 - y), x * y, (1 - x) * y], axis=-1)
    return np.asarray(MARGIN + CARD * (points + nearness @ moves[:, None]))


def ring_colours(patches: Array, boxes: Array, moves: Array) -> Array:
    """count × ring × RGB: the median of each ring."""
    pixels = ring_points(boxes, moves).astype(int).clip(0, PATCH - 1)
    samples = patches[np.arange(len(patches))[:, None, None], pixels[..., 1], pixels[..., 0]]
    return np.asarray(np.sort(samples, axis=2)[:, :, len(_ROUND) // 2, ::-1], float)


def margin_colours(patches: Array) -> Array:
    """count × side × RGB: what lies just beyond each side of the card."""
    near, far, along = MARGIN // 2, PATCH - 1 - MARGIN // 2, slice(2 * MARGIN, PATCH - 2 * MARGIN)
    sides = patches[:, near, along], patches[:, far, along], patches[:, along, near], patches[:, along, far]
    return np.asarray(np.stack(sides, axis=1).mean(axis=2)[..., ::-1])
