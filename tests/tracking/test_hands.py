"""What is measured of an arm, from a drawn thumbnail and a perfect segmentation."""

import math

import numpy as np
import pytest

from gawp.tracking._frame import SegmentedFrame
from gawp.tracking._hands import Hands
from gawp.tracking._segmenter import CELL, PERSON, TABLE, Segmentation

ROWS, COLUMNS, ARM = 16, 24, slice(11, 14)
WOOD, SKIN, BLUE, RED = (40, 60, 90), (70, 90, 130), (200, 80, 30), (40, 40, 200)


def frame_of(cells, rows):
    """An arm reaches down over those rows. The network is unsure of it where it enters the picture."""
    kinds, tips = np.zeros((ROWS, COLUMNS, 4), np.float32), np.zeros((ROWS, COLUMNS), np.float32)
    kinds[rows, ARM, PERSON], tips[12, 12] = 1, 1
    kinds[:2, ARM, PERSON] *= 0.6
    kinds[..., TABLE] = 1 - kinds[..., PERSON]
    upwards = np.broadcast_to(np.float32([0, -1]), (ROWS, COLUMNS, 2))
    segmentation = Segmentation(kinds, tips, upwards, 10 * upwards, np.ones((ROWS, COLUMNS)))
    picture = cells.repeat(CELL, axis=0).repeat(CELL, axis=1)
    return SegmentedFrame(0, picture, picture, np.eye(3), segmentation)


def colours_of_arm(sleeve, rows_of_sleeve):
    cells = np.full((ROWS, COLUMNS, 3), WOOD, np.uint8)
    cells[:13, ARM], cells[:rows_of_sleeve, ARM] = SKIN, sleeve
    (hand,) = Hands().update(frame_of(cells, slice(0, 13)), np.zeros((ROWS, COLUMNS), np.uint8))
    return hand.colours


def test_a_bare_arm_has_no_sleeve():
    hand, forearm, sleeve = colours_of_arm(BLUE, 0)
    assert forearm == pytest.approx(hand)
    assert sleeve is None


def test_the_very_edge_of_a_sleeve_is_enough_to_tell_it_from_another():
    edge, whole, other = (colours_of_arm(*sleeve)[2] for sleeve in ((BLUE, 2), (BLUE, 8), (RED, 8)))
    assert math.dist(edge, whole) < 0.01 < 1 < math.dist(edge, other)
