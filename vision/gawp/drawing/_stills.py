"""Pictures of a take, for the argument afterwards."""

from collections.abc import Sequence

import numpy as np

from gawp.capture import encode_jpeg, shrink_to
from gawp.common import Corners, Image
from gawp.drawing._marks import draw_highlight
from gawp.drawing._palette import WHITE

_WIDEST = 960  # pixels: enough to read every card
_QUALITY = 80


def marked_still(image: Image, places: Sequence[Corners]) -> bytes:
    """Return the picture as a JPEG, with those places marked."""
    picture = shrink_to(image, _WIDEST).copy()
    for corners in places:
        draw_highlight(picture, np.array(corners) * picture.shape[1] / image.shape[1], WHITE)
    return encode_jpeg(picture, _QUALITY)
