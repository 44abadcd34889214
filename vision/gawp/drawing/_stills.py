"""Pictures of a take, for the argument afterwards."""

from collections.abc import Sequence

import cv2
import numpy as np

from gawp._arrays import Image
from gawp.reading._table import Corners

_WIDEST = 960  # pixels: enough to read every card
_QUALITY = 80
_MARK = (255, 255, 255), (0, 0, 0)  # a line and its halo show on any table
_MARK_SCALE = 1.18  # the mark stands clear of the card


def marked_still(image: Image, places: Sequence[Corners]) -> bytes:
    """A JPEG, with those places marked."""
    height, width = image.shape[:2]
    scale = min(1.0, _WIDEST / max(width, height))
    picture = cv2.resize(image, (max(1, round(width * scale)), max(1, round(height * scale))))
    for corners in np.array(places).reshape(-1, 4, 2):
        middle = corners.mean(axis=0)
        outline = np.rint((middle + (corners - middle) * _MARK_SCALE) * scale).astype(np.int32)
        cv2.polylines(picture, [outline], True, _MARK[1], 4, cv2.LINE_AA)
        cv2.polylines(picture, [outline], True, _MARK[0], 2, cv2.LINE_AA)
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, _QUALITY])[1].tobytes()
