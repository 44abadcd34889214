"""Which of the cards that the network sees are new, on segmentations that are drawn by hand."""

from itertools import count

import cv2
import numpy as np
import pytest

from gawp.rules import Card
from gawp.tracking._frame import SegmentedFrame
from gawp.tracking._inventory import Inventory
from gawp.tracking._places import PlaceTrack
from gawp.tracking._reader import Reader
from gawp.tracking._segmenter import CARD, CELL, TABLE, Segmentation
from gawp.tracking._shapes import shift
from gawp.tracking._strays import find_strays

ROWS, COLUMNS = 16, 24
WIDTH, HEIGHT = 8, 11  # of a card's face, in the thumbnail's pixels


def card_at(left, top=24, width=WIDTH):
    left, top = left - 0.5, top - 0.5
    return (left, top), (left + width, top), (left + width, top + HEIGHT), (left, top + HEIGHT)


def frame_with(lefts, t=0.0):
    faces = np.zeros((ROWS * CELL, COLUMNS * CELL), np.float32)
    for left in lefts:
        faces[24 : 24 + HEIGHT, left : left + WIDTH] = 1
    kinds, flat = np.zeros((ROWS, COLUMNS, 4), np.float32), np.zeros((ROWS, COLUMNS, 2), np.float32)
    kinds[..., CARD] = cv2.resize(faces, (COLUMNS, ROWS), interpolation=cv2.INTER_AREA)
    kinds[..., TABLE] = 1 - kinds[..., CARD]
    picture = np.zeros((*faces.shape, 3), np.uint8)
    return SegmentedFrame(t, picture, picture, np.eye(3), Segmentation(kinds, flat[..., 0], flat, flat, flat))


def strays_among(known, seen):
    frame, inventory = frame_with(seen), Inventory(Reader(None), count())
    inventory.places = [PlaceTrack(left, Card("RYB"), card_at(left), 1.0) for left in known]
    return find_strays(frame, inventory.mask(frame), inventory.known, [])


@pytest.mark.parametrize("first", range(20, 20 + CELL))
def test_a_card_laid_close_beside_another_is_new_wherever_the_cells_fall(first):
    lefts = [first + k * (WIDTH + 1) for k in range(3)]
    assert strays_among(lefts, lefts) == []
    for new in (0, -1):
        (stray,) = strays_among([left for left in lefts if left != lefts[new]], lefts)
        assert shift(stray.corners, card_at(lefts[new])) < 0.35


def test_a_stray_takes_the_shape_of_the_first_true_card():
    nothing = np.zeros((ROWS, COLUMNS), np.float32)
    before = find_strays(frame_with([20]), nothing, [card_at(60, width=3 * WIDTH)], [])
    (stray,) = find_strays(frame_with([20], 1.0), nothing, [card_at(60)], before)
    assert shift(stray.corners, card_at(20)) < 0.2
