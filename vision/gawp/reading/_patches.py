"""Cuts each card out of a picture as a small square, with a margin of table round it."""

import cv2
import numpy as np

from gawp.common import Array, Image

PATCH = 48  # pixels; the thinnest ring is then about three wide
MARGIN = 7  # pixels of table on each side, so that an edge which was misjudged still shows
CARD = PATCH - 2 * MARGIN
UNIT_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)

_OVERSAMPLING = 2  # keylines thinner than a patch's pixel must be averaged in, not skipped
_LONGEST_WARP = 32_766  # OpenCV 4 refuses to warp a picture with a longer side
_LONGEST_SIDE = 2 * _OVERSAMPLING * CARD  # pixels; a longer card is cut from a halved picture
_DARKEST = 12  # grey levels; brightening anything darker only shows noise
_FROM_PATCH = np.array(
    [[1, 0, 0.5 - MARGIN * _OVERSAMPLING], [0, 1, 0.5 - MARGIN * _OVERSAMPLING], [0, 0, 1]]
)
_FROM_PATCH[:2] /= CARD * _OVERSAMPLING


class Levels:
    """A picture and its halvings, each made when it is first needed."""

    def __init__(self, image: Image) -> None:
        self._levels = [image]
        self.height, self.width = image.shape[:2]

    def level(self, halvings: int) -> Image:
        while len(self._levels) <= halvings:
            last = self._levels[-1]
            height, width = (max(1, size // 2) for size in last.shape[:2])
            self._levels.append(cv2.resize(last[: 2 * height, : 2 * width], (width, height)))
        return self._levels[halvings]


def card_to_picture(quad: Array) -> Array:
    """Return the homography from the unit square onto four corners."""
    return cv2.getPerspectiveTransform(UNIT_SQUARE, quad.astype(np.float32))


def cut_patches(pyramid: Levels, quads: Array) -> Array:
    """Return a rectified patch of each place, count × PATCH × PATCH × 3.

    What lies outside the picture is black.
    """
    if not len(quads):
        return np.empty((0, PATCH, PATCH, 3), np.uint8)
    side = PATCH * _OVERSAMPLING
    large = np.empty((len(quads), side, side, 3), np.uint8)
    longest = np.linalg.norm(quads - quads[:, [1, 2, 3, 0]], axis=2).max(axis=1)
    least_reduction = max(1, max(pyramid.width, pyramid.height) / _LONGEST_WARP)
    halvings = np.ceil(np.log2(np.maximum(longest / _LONGEST_SIDE, least_reduction))).astype(int)
    for patch, quad, level in zip(large, quads, halvings, strict=True):
        warp = card_to_picture((quad + 0.5) / 2**level - 0.5) @ _FROM_PATCH
        cv2.warpPerspective(
            pyramid.level(level), warp, (side, side), patch, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        )
    column = cv2.resize(large.reshape(-1, side, 3), (PATCH, PATCH * len(quads)))
    return column.reshape(-1, PATCH, PATCH, 3)


def without_margin(patches: Array) -> Array:
    """Return the same cards on a plain dark table."""
    plain = np.empty_like(patches)
    plain[:] = patches.mean(axis=(1, 2, 3), keepdims=True) / 5
    plain[:, MARGIN:-MARGIN, MARGIN:-MARGIN] = patches[:, MARGIN:-MARGIN, MARGIN:-MARGIN]
    return plain


def as_batch(pictures: Array, recolouring: Array | None = None) -> Array:
    """Return pictures as a network takes them: channels first, about zero, with the exposure evened out."""
    if recolouring is not None:
        column = pictures.reshape(-1, *pictures.shape[2:])
        pictures = cv2.transform(column, recolouring[::-1, ::-1].copy()).reshape(pictures.shape)
    sample = pictures[:, ::3, ::3].reshape(len(pictures), -1).astype(np.float32)
    gain = 2 / np.maximum(sample.mean(axis=1) + 2 * sample.std(axis=1), _DARKEST)
    batch: Array = pictures.transpose(0, 3, 1, 2).astype(np.float32, order="C")
    batch *= gain[:, None, None, None]
    batch -= 1
    return batch
