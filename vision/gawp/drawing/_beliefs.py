"""Draws what the tracker believes over the frame that it believes it of."""

from collections.abc import Sequence

import cv2
import numpy as np

from gawp._arrays import Image
from gawp._points import Point, centre
from gawp.reading._table import Corners
from gawp.tracking._observation import Observation
from gawp.tracking._shapes import typical_size

_WIDEST = 960  # pixels
_SHOWING, _HIDDEN, _UNREAD, _GONE = (80, 220, 80), (0, 170, 255), (160, 160, 160), (255, 80, 255)
_EMPTY_HAND, _CARRYING = (255, 255, 255), (255, 255, 0)
_A_CARD = 0.15  # card areas


def draw_beliefs(image: Image, seen: Observation, departed: Sequence[Corners], lines: Sequence[str]) -> Image:
    """Places are green, orange while hidden, and magenta once their card has left. Hands point home."""
    scale = min(1.0, _WIDEST / max(image.shape[:2]))
    picture = cv2.resize(image, None, fx=scale, fy=scale)
    card = scale * (typical_size([place.corners for place in seen.places]) or 50)

    def pixels(points: Sequence[Point]) -> list[Point]:
        return [(x * scale, y * scale) for x, y in seen.in_picture(tuple(points))]

    outlines = [
        (p.corners, _HIDDEN if p.hidden else _SHOWING if p.card else _UNREAD, str(p.card or "?"))
        for p in seen.places
    ]
    for corners, colour, label in [*outlines, *((corners, _GONE, "gone") for corners in departed)]:
        cv2.polylines(picture, [np.rint(pixels(corners)).astype(np.int32)], True, colour, 2, cv2.LINE_AA)
        x, y = centre(pixels(corners))
        _write(picture, label, (x - 16, y + 4), colour)
    for hand in seen.hands:
        ((x, y),) = (
            pixels([hand.position]) if hand.position else [(picture.shape[1] / 2, picture.shape[0] / 2)]
        )
        colour, (owner,) = _CARRYING if hand.holding >= _A_CARD else _EMPTY_HAND, pixels([hand.owner])
        cv2.circle(picture, (round(x), round(y)), round(card / 3), colour, 2, cv2.LINE_AA)
        cv2.line(picture, (round(x), round(y)), (round(owner[0]), round(owner[1])), colour, 1, cv2.LINE_AA)
        _write(picture, f"#{hand.key}", (x, y - card / 2), colour)
    states = {"blind": seen.blind, "pending": seen.pending, "counted": seen.counted_at == seen.t}
    flags = [name for name, holds in states.items() if holds]
    for row, line in enumerate([f"{seen.t:.2f} s {' '.join(flags)}", *lines]):
        _write(picture, line, (8, 18 + 18 * row), _EMPTY_HAND)
    return picture


def _write(picture: Image, text: str, at: Point, colour: tuple[int, int, int]) -> None:
    x, y = round(at[0]), round(at[1])
    (width, height), below = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, 0.45, 1)
    cv2.rectangle(picture, (x - 1, y - height - 1), (x + width, y + below), (0, 0, 0), -1)
    cv2.putText(picture, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.45, colour, 1, cv2.LINE_AA)
