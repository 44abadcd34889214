"""Small operations on thumbnails, and on boolean masks of them."""

import cv2
import numpy as np

from gawp._arrays import Array

# From logarithms of BGR to brightness, and to two hues that no shadow changes.
LOG_AXES = np.array([[1, 1, 1], [0, -1, 1], [2, -1, -1]]).T / np.array([3, 2**0.5, 6**0.5])

_SQUARE = np.ones((3, 3), np.uint8)
_BLOCK = np.ones((2, 2), np.uint8)


def grow(mask: Array, pixels: int) -> Array:
    return cv2.dilate(mask.view(np.uint8), _SQUARE, iterations=pixels).view(bool)


def thick(mask: Array) -> Array:
    """The mask without its lines of one pixel, which are edges that have trembled."""
    return cv2.dilate(cv2.erode(mask.view(np.uint8), _BLOCK), _BLOCK, anchor=(0, 0)).view(bool)


def share(mask: Array, pixels: Array) -> float:
    """How many of those flat indexes are set, from 0 to 1."""
    return int(np.count_nonzero(mask.take(pixels))) / max(1, len(pixels))


def points_of(pixels: Array, width: int) -> Array:
    """The x and y of flat indexes."""
    return np.stack(np.divmod(pixels, width)[::-1], axis=1)


def brightness(picture: Array) -> Array:
    return cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)


def contrast(picture: Array) -> Array:
    return cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, _SQUARE)


def typical(values: Array) -> Array:
    """The median along the last axis, without `np.median`'s overhead."""
    half = values.shape[-1] // 2
    return np.partition(values, half)[..., half]
