"""The marks that every picture shares: outlines, labels, cards and hands. Each is drawn in place.

Points are in pixels of the picture, and colours are RGB.
"""

import math
from functools import cache

import cv2
import numpy as np
from numpy.typing import ArrayLike

from gawp.common import Array, Image
from gawp.drawing._palette import CHARCOAL, INK_COLOURS, LETTER_COLOURS, ORANGE, SKY, WHITE, Rgb

_FONT = cv2.FONT_HERSHEY_SIMPLEX
_HALO_PIXELS = 3  # by which a dark line is wider than the one on top, so that both show on any table
_CLEAR_OF_THE_CARD = 1.2  # times its size
_CHIP_PIXELS = 14
_HAND_PIXELS, _ARM_PIXELS = 16, 60  # the radius of a hand's ring, and the reach of its stalk


def draw_outline(picture: Image, corners: ArrayLike, colour: Rgb, thickness: int = 2) -> None:
    cv2.polylines(picture, [_whole(corners)], True, colour[::-1], thickness, cv2.LINE_AA)


def draw_highlight(picture: Image, corners: ArrayLike, colour: Rgb) -> None:
    """Draw a thick outline that stands clear of a card."""
    middle = np.mean(np.asarray(corners), axis=0)
    for ink, thickness in ((CHARCOAL, 3 + _HALO_PIXELS), (colour, 3)):
        draw_outline(picture, middle + (corners - middle) * _CLEAR_OF_THE_CARD, ink, thickness)


def draw_label(picture: Image, text: str, origin: ArrayLike, colour: Rgb = WHITE) -> None:
    """Write ASCII text on a dark plate. `origin` is the left end of its baseline."""
    x, y = _whole(origin).tolist()
    (width, height), below = cv2.getTextSize(text, _FONT, 0.5, 1)
    cv2.rectangle(picture, (x - 2, y - height - 2), (x + width + 1, y + below), CHARCOAL[::-1], -1)
    cv2.putText(picture, text, (x, y), _FONT, 0.5, colour[::-1], 1, cv2.LINE_AA)


def draw_card(picture: Image, corners: ArrayLike, colours: str | None) -> None:
    """Outline a card thinly, with its colours astride its top."""
    draw_outline(picture, corners, WHITE if colours else ORANGE, 1)
    chips, (xs, ys) = _chips(colours or "?"), _whole(corners).T.tolist()
    left, top = max(0, sum(xs) // 4 - chips.shape[1] // 2), max(0, min(ys) - _CHIP_PIXELS // 2)
    room = picture[top : top + chips.shape[0], left : left + chips.shape[1]]
    room[:] = chips[: room.shape[0], : room.shape[1]]


def draw_hand(picture: Image, position: ArrayLike, direction: float, colour: Rgb = SKY) -> None:
    """Draw a ring, with a stalk towards its owner. `direction` is in degrees clockwise from the top."""
    towards = np.array([math.sin(math.radians(direction)), -math.cos(math.radians(direction))])
    middle, wrist, end = (
        _whole(position + reach * towards).tolist() for reach in (0, _HAND_PIXELS, _ARM_PIXELS)
    )
    for ink, thickness in ((CHARCOAL, 3 + _HALO_PIXELS), (colour, 3)):
        cv2.circle(picture, middle, _HAND_PIXELS, ink[::-1], thickness, cv2.LINE_AA)
        cv2.line(picture, wrist, end, ink[::-1], thickness, cv2.LINE_AA)


@cache
def _chips(inks: str) -> Image:
    """Return a lettered chip for each rectangle, side by side."""
    side = _CHIP_PIXELS
    chips = np.full((side + 1, len(inks) * side + 1, 3), CHARCOAL[::-1], np.uint8)
    for place, ink in enumerate(inks):
        chips[1:-1, place * side + 1 : (place + 1) * side] = INK_COLOURS.get(ink, ORANGE)[::-1]
        colour = LETTER_COLOURS.get(ink, CHARCOAL)[::-1]
        cv2.putText(chips, ink, (place * side + 3, side - 3), _FONT, 0.38, colour, 1, cv2.LINE_AA)
    return chips


def _whole(points: ArrayLike) -> Array:
    return np.asarray(np.rint(points), np.int32)
