"""Whether something that has moved in is printed in the deck's inks."""

import cv2
import numpy as np

from gawp._arrays import Array, Image
from gawp.reading._look import Look
from gawp.tracking._backdrop import PEDESTAL
from gawp.tracking._masks import LOG_AXES

_SAMPLES = 120
_SAME_HUE = 0.28  # distance between logarithms of colour, brightness apart: skin is twice as far from red
_SAME_LIGHT = 0.6  # logarithm by which a card in the air may be darker or brighter than on the table
_LOGARITHMS = np.log(np.arange(256, dtype=np.float32) + 2 * PEDESTAL)
_AXES = LOG_AXES / (_SAME_LIGHT, _SAME_HUE, _SAME_HUE)  # in which an ink is a ball of radius 1


class Inks:
    def __init__(self, look: Look | None) -> None:
        known = (look or Look()).ink_array()[:, ::-1]
        self._centres = None if np.isnan(known).any() else np.log(known + 2 * PEDESTAL) @ _AXES

    def share(self, image: Image, to_picture: Array, points: Array) -> float:
        """How many of those points of a thumbnail, which blurs the rings, show an ink in the full picture."""
        if self._centres is None or not len(points):
            return float(bool(len(points)))  # until the inks are known, anything may be one
        some = points[None, :: len(points) // _SAMPLES + 1].astype(np.float32)
        x, y = cv2.perspectiveTransform(some, to_picture)[0].T.astype(np.intp)
        colours = image.reshape(-1, 3).take(y * image.shape[1] + x, axis=0, mode="clip")
        offsets = (_LOGARITHMS[colours] @ _AXES)[:, None] - self._centres
        return np.count_nonzero(np.einsum("pic,pic->pi", offsets, offsets) < 1) / len(colours)
