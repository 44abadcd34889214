"""Where the network sees a card that the tracker does not know: one just dealt, moved or knocked askew."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from gawp.common import Array, Corners
from gawp.reading import as_corners, project
from gawp.tracking._frame import CARD_CELLS, SegmentedFrame
from gawp.tracking._segmenter import CARD, HELD
from gawp.tracking._shapes import SAME_PLACE, middle, reach, shift

_LEAST_SHARE = 0.45  # of the cells round a spot that show a card
_UNMOVED = 0.25  # card sizes by which a spot may seem to wander
_MOST_STRAYS = 12  # more than these are a whole new table, for a survey to read


@dataclass(eq=False, slots=True)
class Stray:
    corners: Corners  # a guess
    since: float
    read_at: float = -math.inf


def find_strays(
    frame: SegmentedFrame, lying: Array, known: Sequence[Corners], before: Sequence[Stray]
) -> list[Stray]:
    """Return the things that may be cards, and lie in no known place.

    `lying` is the share of each cell that cards account for, and `known` the outlines of some.
    """
    kinds = frame.cells.kinds
    unknown = np.maximum(kinds[..., CARD] + kinds[..., HELD] - lying, 0)
    loose = cv2.blur(unknown, (3, 3), borderType=cv2.BORDER_CONSTANT)
    strays = []
    for _ in range(_MOST_STRAYS):
        _, share, _, (x, y) = cv2.minMaxLoc(loose)
        if share < _LEAST_SHARE:
            break
        left, top = max(0, x - 1), max(0, y - 1)
        weights = loose[top : y + 2, left : x + 2] ** 4
        spot = (np.indices(weights.shape) * weights).sum(axis=(1, 2))[::-1] / weights.sum() + (left, top)
        loose[max(0, y - 2) : y + 3, max(0, x - 2) : x + 3] = 0
        guess = _guess(frame, spot, known)
        same = (stray for stray in before if shift(stray.corners, guess) < _UNMOVED and stray not in strays)
        strays.append(next(same, None) or Stray(guess, frame.t))
    return strays


def _guess(frame: SegmentedFrame, spot: Array, known: Sequence[Corners]) -> Corners:
    """Return the corners of a card at that spot of the cells, shaped like the nearest that has been seen."""
    x, y = project(frame.from_cells, spot).tolist()
    nearest = min(known, key=lambda corners: reach((x, y), corners), default=None)
    if nearest is None:
        square = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * CARD_CELLS * SAME_PLACE
        return as_corners(project(frame.from_cells, spot + square))
    return as_corners(np.array(nearest) + np.subtract((x, y), middle(nearest)))
