"""Draws what the tracker believes over the frame that it believes it of."""

from collections.abc import Sequence

import numpy as np

from gawp.capture import shrink_to
from gawp.common import Array, Corners, Image, Point, bearing
from gawp.drawing._marks import draw_hand, draw_label, draw_outline
from gawp.drawing._palette import GREEN, GREY, ORANGE, PINK, SKY, WHITE
from gawp.tracking import Observation

_WIDEST = 960  # pixels
_HOLDING_A_CARD = 0.15  # card areas


def draw_beliefs(image: Image, seen: Observation, departed: Sequence[Corners], lines: Sequence[str]) -> Image:
    """Return a marked copy. Places are green, orange while hidden, and pink once their card has left."""
    picture = shrink_to(image, _WIDEST).copy()

    def pixels(*points: Point) -> Array:
        return np.asarray(np.array(seen.in_picture(points)) * picture.shape[1] / image.shape[1])

    outlines = [
        (place.corners, ORANGE if place.hidden else GREEN if place.card else GREY, str(place.card or "?"))
        for place in seen.places
    ]
    for corners, colour, label in [*outlines, *((corners, PINK, "gone") for corners in departed)]:
        draw_outline(picture, pixels(*corners), colour)
        draw_label(picture, label, pixels(*corners).mean(axis=0) + np.array([-16, 4]), colour)
    for hand in seen.hands:
        (x, y), (owner_x, owner_y) = pixels(
            hand.position or seen.on_table((seen.size[0] / 2, seen.size[1] / 2)), hand.owner
        )
        colour = SKY if hand.holding >= _HOLDING_A_CARD else WHITE
        draw_hand(picture, (x, y), bearing((owner_x, owner_y), (x, y)), colour)
        draw_label(picture, f"#{hand.key}", (x, y - 24), colour)
    states = {"blind": seen.blind, "pending": seen.pending, "counted": seen.counted_at == seen.t}
    flags = [name for name, holds in states.items() if holds]
    for row, line in enumerate([f"{seen.t:.2f} s {' '.join(flags)}", *lines]):
        draw_label(picture, line, (8, 20 + 20 * row))
    return picture
