"""Encodes and decodes JPEGs: photos, a camera's frames and replays."""

import cv2
import numpy as np
import simplejpeg

from gawp.common import Image

SCALES = (1, 2, 4, 8)  # by which a JPEG can shrink as it is decoded, for a fraction of the time and memory

_DATA_LOST = ("premature end of data", "bad Huffman code", "instead of RST")  # in libjpeg's words


def encode_jpeg(image: Image, quality: int = 92) -> bytes:
    return cv2.imencode(".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, quality))[1].tobytes()


def decode_whole_jpeg(jpeg: bytes, width: int, height: int) -> Image:
    """Return a photo at the smallest of the `SCALES` that leaves it so large.

    Raise a ValueError if data has been lost, since that turns the colours wrong. Pass over other quirks.
    """
    try:
        return _decode(jpeg, min_width=width, min_height=height)
    except ValueError as complaint:
        if any(sign in str(complaint) for sign in _DATA_LOST):
            raise
        return _decode(jpeg, min_width=width, min_height=height, strict=False)


def decode_frame(jpeg: bytes) -> Image | None:
    """Return a camera's JPEG, which may lack tables or end early, or None if it holds no picture."""
    try:
        return _decode(jpeg, strict=False)
    except ValueError:
        return None


def _decode(jpeg: bytes, **options: int) -> Image:
    return np.asarray(simplejpeg.decode_jpeg(jpeg, "BGR", **options))
