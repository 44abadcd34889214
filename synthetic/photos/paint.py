"""Small drawing tools that the renderers share. A sprite is a BGRA picture of something flat."""

import colorsys

import cv2
import numpy as np
from numpy.random import Generator

from gawp.common._arrays import Array, Image

Bgr = tuple[float, float, float]
Span = tuple[float, float]


def random_colour(
    rng: Generator, hue: Span = (0, 360), saturation: Span = (0, 1), value: Span = (0.1, 1)
) -> Bgr:
    red, green, blue = colorsys.hsv_to_rgb(
        rng.uniform(*hue) % 360 / 360, rng.uniform(*saturation), rng.uniform(*value)
    )
    return 255 * blue, 255 * green, 255 * red


def filled(width: int, height: int, colour: Bgr) -> Image:
    return cv2.rectangle(np.empty((height, width, 3), np.uint8), (0, 0), (width, height), colour, -1)


def clouds(rng: Generator, width: int, height: int, across: int, down: int) -> Array:
    """Smooth noise of about unit spread, with so many bumps across and down."""
    coarse = rng.standard_normal((down, across), np.float32)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)


def blend(base: Image, top: Image, opacity: Array) -> Image:
    opacity = opacity.astype(np.float32)
    return cv2.blendLinear(base, top, 1 - opacity, opacity)


def cut_out(picture: Image, radius: float) -> Image:
    """The picture as a sprite with rounded corners, `radius` in pixels."""
    height, width = picture.shape[:2]
    radius = max(radius, 0.6)
    x, y = (
        np.maximum(np.abs(np.arange(size, dtype=np.float32) - (size - 1) / 2) - (size / 2 - radius), 0)
        for size in (width, height)
    )
    sprite = cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA)
    sprite[..., 3] = 255 * np.clip(radius + 0.5 - np.hypot(x, y[:, None]), 0, 1)
    return sprite


def write(picture: Image, text: str, centre: tuple[float, float], width: float, colour: Bgr) -> None:
    """Letter the picture in place, `width` pixels wide."""
    font = cv2.FONT_HERSHEY_DUPLEX
    (unit_width, unit_height), _ = cv2.getTextSize(text, font, 1, 1)
    scale = width / unit_width
    origin = round(centre[0] - width / 2), round(centre[1] + scale * unit_height / 2)
    cv2.putText(picture, text, origin, font, scale, colour, max(1, round(2 * scale)), cv2.LINE_AA)


def lay(canvas: Image, sprite: Image, corners: Array, shadow: float = 0) -> tuple[tuple[slice, slice], Array]:
    """Paint a sprite into four corners (clockwise from its top left) of the canvas, in place.

    Returns the window of the canvas that was touched, and the sprite's opacity there.
    """
    limit = canvas.shape[1::-1]
    left, top = np.clip(np.floor(corners.min(axis=0)) - 4, 0, limit).astype(int)
    right, bottom = np.clip(np.ceil(corners.max(axis=0)) + 5, 0, limit).astype(int)
    window = slice(top, bottom), slice(left, right)
    size = int(right - left), int(bottom - top)
    if not min(size):
        return window, np.zeros(size[::-1], np.float32)
    height, width = sprite.shape[:2]
    edge = np.float32([[0, 0], [width, 0], [width, height], [0, height]]) - 0.5
    warp = cv2.getPerspectiveTransform(edge, np.float32(corners - (left, top)))
    colour = cv2.warpPerspective(sprite, warp, size, borderMode=cv2.BORDER_REPLICATE)
    opacity = cv2.warpPerspective(cv2.extractChannel(sprite, 3), warp, size).astype(np.float32) / 255
    under = canvas[window]
    if shadow:
        under = blend(under, np.zeros_like(under), shadow * cv2.blur(opacity, (4, 4)))
    canvas[window] = blend(under, cv2.cvtColor(colour, cv2.COLOR_BGRA2BGR), opacity)
    return window, opacity
