"""Cards on the move: how much of one each hand has in plain sight."""

from collections.abc import Sequence

import cv2
import numpy as np

from gawp.common import Array
from gawp.tracking._frame import CARD_CELLS, SegmentedFrame
from gawp.tracking._segmenter import CARD, HELD

_LYING_SECONDS = 0.5  # in one spot, after which a card counts as lying there
_FAINT = 0.1  # rise in the chance of a card that is only noise
_IN_HAND = 1.6  # card sizes from the fingertips


class CarriedCards:
    """The network takes winnings under a hand for held cards, so only what is new at its spot counts."""

    def __init__(self) -> None:
        self._t = 0.0
        self._lying: Array = np.empty(0)

    def update(self, frame: SegmentedFrame, known: Array, tips: Sequence[complex]) -> list[float]:
        """Return the card areas at each of those fingertips. `known` masks the cards that have places."""
        cards = frame.cells.kinds[..., CARD] + frame.cells.kinds[..., HELD]
        if self._lying.shape != cards.shape:
            self._lying = cards
        change = cards - self._lying
        self._lying, self._t = self._lying + min(1, (frame.t - self._t) / _LYING_SECONDS) * change, frame.t
        new = (change > _FAINT) & (cv2.dilate(known, np.ones((3, 3))) < _FAINT)
        if not tips:
            return []
        distances = np.abs((np.argwhere(new) @ (1j, 1))[:, None] - np.array(tips))
        areas = change[new] * (distances.min(axis=1) < _IN_HAND * CARD_CELLS) / CARD_CELLS**2
        held: list[float] = np.bincount(distances.argmin(axis=1), areas, len(tips)).tolist()
        return held
