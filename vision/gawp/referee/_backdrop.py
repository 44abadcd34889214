"""The table as it looks with no hand on it, and how each frame differs from that.

All of it works on a thumbnail in which a card is about nine pixels across. Levels run from 0 to 255.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from gawp._arrays import Array, Image

SQUARE = np.ones((3, 3), np.uint8)

_CARD_PIXELS = 9.5  # the root of a card's area: enough to show its rings and the gap beside it
_FEWEST_PIXELS, _MOST_PIXELS = 160 * 90, 320 * 180
_PEDESTAL = 8  # levels added before dividing, to tame ratios in the dark
_SHADE = 0.42, 1.8  # what a shadow can do to brightness by coming or going
_SOLID_LEVELS, _SOLID_SHARE = 9, 0.05  # above noise and compression, and below any ink against skin
_FAINT_LEVELS, _FAINT_SHARE = 2.0, 0.025  # barely above noise: an arm of the table's colour shows no more
_MOTION_LEVELS = 7
_EDGE_LEVELS = 24  # contrast within 3 × 3 pixels that counts as an edge
_EDGE_SAMPLES = 400
_SHAKE = 0.08, 0.42  # pixels by which edges may be displaced with no alarm: the least and the most
_DISPLACED = 0.11  # pixels by which most edges have moved for good when the camera has been knocked
_FIELD_CELL = 8  # pixels: light varies over several cards, and an arm is narrower


def grow(mask: Array, pixels: int) -> Array:
    return cv2.dilate(mask.view(np.uint8), SQUARE, iterations=pixels).view(bool)


def brightness(picture: Array) -> Array:
    return cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)


def contrast(grey: Array) -> Array:
    return cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, SQUARE)


def _largest_channel(picture: Array) -> Array:
    blue, green, red = cv2.split(picture)
    return cv2.max(cv2.max(blue, green), red)


def _middle(values: Array) -> Array:
    """The median along the last axis, without `np.median`'s overhead."""
    half = values.shape[-1] // 2
    return np.partition(values, half)[..., half]


def _thumbnail_size(full_size: tuple[int, int], card_size: float | None) -> tuple[int, int]:
    pixels = math.prod(full_size)
    wanted = pixels * (_CARD_PIXELS / card_size) ** 2 if card_size else 0
    scale = math.sqrt(min(max(wanted, _FEWEST_PIXELS), _MOST_PIXELS) / pixels)
    width, height = (max(16, min(640, round(side * scale))) for side in full_size)
    return width, height


@dataclass(frozen=True)
class Change:
    """One frame against the backdrop. Masks are boolean."""

    picture: Array  # uint8
    expected: Array  # the backdrop under this frame's exposure, uint8
    gain: Array  # blue, green and red, against the backdrop
    light: Array  # brightness over the expected brightness
    solid: Array  # differs in a way that no shadow explains
    displaced: bool  # most edges have moved, and stay there
    grain: Array  # by how many levels the shake of the camera can alter each pixel's brightness

    @cached_property
    def faint(self) -> Array:
        """Whatever differs at all, arms' shadows included, but for broad changes of light."""
        height, width = self.light.shape
        neutral = np.where(self.solid, np.float32(1), self.light)
        coarse = cv2.resize(neutral, (width // _FIELD_CELL, height // _FIELD_CELL))
        field = cv2.resize(cv2.medianBlur(coarse, 5), (width, height))
        grey = brightness(self.expected).astype(np.float32) + _PEDESTAL
        excess = np.abs(self.light - field) * grey - self.grain
        noise = max(
            _FAINT_LEVELS,
            4 * float(_middle(np.abs(self.light - field)[::5, ::5].ravel() * grey[::5, ::5].ravel())),
        )
        return np.asarray(self.solid | (excess > noise + _FAINT_SHARE * grey))


class Backdrop:
    def __init__(self, t: float, image: Image, card_size: float | None = None) -> None:
        self.full_size = image.shape[1], image.shape[0]
        self.size = _thumbnail_size(self.full_size, card_size)
        self._last_absorbed: Change | None = None
        self.scale = np.divide(self.size, self.full_size)  # from the picture's pixels to the thumbnail's
        self.moved_at = np.full(self.size[::-1], t)  # when each pixel last moved
        self.relit = np.ones(3)  # gains since the backdrop was made or this was reset
        self._set(self.shrink(image))
        self._previous = brightness(self.picture)

    def shrink(self, image: Image) -> Array:
        # Averaging every pixel would cost as much as decoding; 16 samples each are steady enough.
        double = cv2.resize(image, (2 * self.size[0], 2 * self.size[1]))
        return cv2.resize(double, self.size, interpolation=cv2.INTER_AREA)

    def compare(self, t: float, image: Image) -> Change:
        picture = self.shrink(image)
        samples = picture[2::6, 2::6].reshape(-1, 3).T + np.float32(_PEDESTAL / 4)
        gain = _middle(samples / self._samples)
        lighting = np.diag(gain)
        expected = cv2.transform(self.picture, lighting)
        grey, wanted = brightness(picture), brightness(expected)
        light = (grey + np.float32(_PEDESTAL)) / (wanted + np.float32(_PEDESTAL))
        misfit, jitter = self._edge_shift(grey, wanted), self._note_motion(t, grey)
        shake = min(max(2.5 * misfit, _SHAKE[0]), _SHAKE[1])
        span = cv2.transform(self._span, lighting * shake)
        solid = self._solid(picture, expected, light, span, grey)
        displaced = misfit > max(_DISPLACED, 4 * jitter)
        return Change(picture, expected, gain, light, solid, displaced, brightness(span))

    def absorb(self, change: Change, mask: Array) -> None:
        """What shows under the mask is now part of the table."""
        base = self.picture if self.absorbed(change) else change.expected
        if not self.absorbed(change):
            self.relit *= change.gain
        self._last_absorbed = change
        self._set(cv2.copyTo(change.picture, mask.view(np.uint8), base.copy()))

    def absorbed(self, change: Change) -> bool:
        """Whether some of that frame has been absorbed already."""
        return self._last_absorbed is change

    def suits(self, card_size: float | None) -> bool:
        """Whether the thumbnail is fine enough for cards of that size in the picture."""
        return _thumbnail_size(self.full_size, card_size)[0] < 1.3 * self.size[0]

    def inherit(
        self, t: float, image: Image, old: "Backdrop", homography: Array, trusted: Array, doubted: Array
    ) -> None:
        """Carry over from before the camera moved what is `doubted`, or hidden and not `trusted`."""
        to_small = np.diag([*self.scale, 1])
        mapping = to_small @ homography @ np.diag([*(1 / old.scale), 1])
        fresh = self.picture
        moved = cv2.warpPerspective(old.picture, mapping, self.size, borderMode=cv2.BORDER_REPLICATE)
        self._set(moved)
        change = self.compare(t, image)
        hidden = grow(cv2.erode(change.solid.view(np.uint8), SQUARE).view(bool), 3) & ~trusted | doubted
        self._set(cv2.copyTo(change.expected, hidden.view(np.uint8), fresh.copy()))

    def _set(self, picture: Array) -> None:
        self.picture = picture
        self._samples = picture[2::6, 2::6].reshape(-1, 3).T + np.float32(_PEDESTAL / 4)
        self._span = contrast(picture)
        strength = contrast(brightness(picture)).ravel()
        edges = np.flatnonzero(strength > _EDGE_LEVELS)
        self._edges = edges[:: len(edges) // _EDGE_SAMPLES + 1]
        self._edge_strength = strength[self._edges].astype(np.float32)

    def _edge_shift(self, grey: Array, other: Array) -> float:
        """About how many pixels the typical edge has moved."""
        if not len(self._edges):
            return 0.0
        return float(_middle(cv2.absdiff(grey, other).ravel()[self._edges] / self._edge_strength))

    def _note_motion(self, t: float, grey: Array) -> float:
        """Stamp the pixels that have moved since the last frame. Returns the camera's shake."""
        ratio = _middle(
            (grey[2::6, 2::6].ravel() + np.float32(2)) / (self._previous[2::6, 2::6].ravel() + np.float32(2))
        )
        previous, self._previous = cv2.convertScaleAbs(self._previous, alpha=float(ratio)), grey
        jitter = self._edge_shift(grey, previous)
        shake = min(max(4 * jitter, 2 * _SHAKE[0]), _SHAKE[1])
        limit = cv2.addWeighted(contrast(grey), shake, grey, 2 * _SOLID_SHARE, _MOTION_LEVELS)
        self.moved_at[cv2.absdiff(grey, previous) > limit] = t
        return jitter

    @staticmethod
    def _solid(picture: Array, expected: Array, light: Array, span: Array, grey: Array) -> Array:
        limit = cv2.convertScaleAbs(grey, alpha=_SOLID_SHARE, beta=_SOLID_LEVELS)
        differs = _largest_channel(cv2.subtract(cv2.absdiff(picture, expected), span)) > limit
        if not differs.any():
            return differs
        # A shadow scales a whole neighbourhood alike, so the pattern beneath it survives.
        shade = cv2.medianBlur(cv2.convertScaleAbs(np.clip(light, *_SHADE), alpha=128), 5)
        shaded = cv2.multiply(expected, cv2.cvtColor(shade, cv2.COLOR_GRAY2BGR), scale=1 / 128)
        return np.asarray(
            differs & (_largest_channel(cv2.subtract(cv2.absdiff(picture, shaded), span)) > limit)
        )
