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

CARD_PIXELS = 9.5  # the root of a card's area: enough to show its rings and the gap beside it
_FEWEST_PIXELS, _MOST_PIXELS = 160 * 90, 320 * 180
_PEDESTAL = 8  # levels added before dividing, to tame ratios in the dark
_SHADE = 0.42, 1.8  # what a shadow can do to brightness by coming or going
_SOLID_LEVELS, _SOLID_SHARE = 9, 0.05  # above noise and compression, and below any ink against skin
_FAINT_LEVELS, _FAINT_SHARE = 2.0, 0.025  # barely above noise: an arm of the table's colour shows no more
_MOTION_LEVELS = 7
_EDGE_LEVELS = 24  # contrast within 3 × 3 pixels that counts as an edge
_EDGE_SAMPLES = 400
_SHAKE = 0.08, 0.42  # pixels by which edges may be displaced with no alarm: the least and the most
_SHAKE_MARGIN = 3.0  # the most that an edge's pixels change, over the median
_DETAILED = 0.7  # share of the backdrop's contrast
_STEADY_GAIN = 0.05  # logarithm of the change from one frame to the next that needs no proof
_FITTING = 0.15  # share of the edges that a new exposure must explain
_DISPLACED = 0.11  # pixels by which most edges have moved for good when the camera has been knocked
_DARK_LEVELS = 14  # the brightest part of a picture in which nothing can be read
_FEATURELESS_LEVELS = 20  # the strongest edge in a picture of a hand or a cloth on the lens
_WHOLESALE = 0.3  # share of the picture changed, or logarithm of its gain, that no hand accounts for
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
    wanted = pixels * (CARD_PIXELS / card_size) ** 2 if card_size else 0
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
    traces: Array  # differs in a way that no shadow explains
    solid: Array  # the same, without thin lines
    displaced: bool  # most edges have moved, and stay there
    detailed: bool  # about as many edges show as ever, so nothing large is in the way
    grain: Array  # by how many levels the shake of the camera can alter each pixel's brightness

    def is_blank(self, had_cards: bool, was_blank: bool) -> bool:
        """Whether the lens is covered or the room is dark, as against a table that has been cleared."""
        if had_cards and self.detailed and self.gain.min() > _WHOLESALE:
            return False
        grey = brightness(self.picture)
        dimming = np.abs(np.log(self.gain * _middle(self.light[::6, ::6].ravel()))).max()
        wholesale = max(self.solid.mean(), dimming) > _WHOLESALE / (2 if was_blank else 1)
        featureless = had_cards and wholesale and contrast(grey).max() < _FEATURELESS_LEVELS
        return bool(featureless or grey.max() < _DARK_LEVELS)

    @cached_property
    def field(self) -> Array:
        """`light` without its detail: what lamps and broad shadows have done."""
        height, width = self.light.shape
        coarse = width // _FIELD_CELL, height // _FIELD_CELL
        open_ = (~grow(self.traces, 1)).astype(np.float32)
        total, weight = (
            cv2.resize(cv2.blur(a, (_FIELD_CELL,) * 2), coarse) for a in (self.light * open_, open_)
        )
        wide = (cv2.blur(total, (5, 5)) + 1e-3) / (cv2.blur(weight, (5, 5)) + 1e-3)
        cells = (total + 0.05 * wide) / (weight + 0.05)
        return cv2.resize(cv2.medianBlur(cells, 5), (width, height))

    @cached_property
    def oddness(self) -> Array:
        """How far each pixel's brightness departs from that, in multiples of what noise can do."""
        grey = brightness(self.expected) + np.float32(_PEDESTAL)
        excess = cv2.absdiff(self.light, self.field) * grey
        noise = max(_FAINT_LEVELS, 3 * float(_middle(excess[::5, ::5].ravel())))
        return np.asarray((excess - self.grain) / (noise + _FAINT_SHARE * grey))

    @cached_property
    def faint(self) -> Array:
        """Whatever differs at all, arms' shadows included, but for broad changes of light."""
        return np.asarray(self.solid | (self.oddness > 1))


class Backdrop:
    def __init__(self, t: float, image: Image, card_size: float | None = None) -> None:
        self.full_size = image.shape[1], image.shape[0]
        self.size = _thumbnail_size(self.full_size, card_size)
        self._last_absorbed: Change | None = None
        self.scale = np.divide(self.size, self.full_size)  # from the picture's pixels to the thumbnail's
        self.moved_at = np.full(self.size[::-1], t)  # when each pixel last moved
        self.reached_at = self.moved_at.copy()  # when an arm or its shadow last lay on it
        self.relit = np.ones(3)  # gains since the backdrop was made or this was reset
        self._set(self.shrink(image))
        self._previous = brightness(self.picture)

    def shrink(self, image: Image) -> Array:
        # Averaging every pixel would cost as much as decoding; a few dozen samples each are steady enough.
        return cv2.pyrDown(cv2.resize(image, (2 * self.size[0], 2 * self.size[1])))

    def compare(self, t: float, image: Image) -> Change:
        picture = self.shrink(image)
        gain = self._gain = self._measure_gain(picture)
        lighting = np.diag(gain)
        expected = cv2.transform(self.picture, lighting)
        grey, wanted = brightness(picture), brightness(expected)
        light = (grey + np.float32(_PEDESTAL)) / (wanted + np.float32(_PEDESTAL))
        edges = contrast(grey)
        relit = cv2.multiply(wanted, cv2.blur(light, (7, 7)), dtype=cv2.CV_8U)  # a shadow moves no edge
        misfit, jitter = self._edge_shift(grey, relit), self._note_motion(t, grey, edges)
        shake = min(max(_SHAKE_MARGIN * misfit, _SHAKE[0]), _SHAKE[1])
        span = cv2.transform(self._span, lighting * shake)
        traces = _unexplained(picture, expected, light, span, grey)
        solid = thick(traces) if traces.any() else traces
        displaced = misfit > max(_DISPLACED, 4 * jitter)
        detailed = cv2.norm(edges) > _DETAILED * self._detail * float(gain.mean())
        return Change(picture, expected, gain, light, traces, solid, displaced, detailed, brightness(span))

    def absorb(self, change: Change, mask: Array, with_light: bool = False) -> None:
        """What shows under the mask is now part of the table, and so is the light on it if `with_light`."""
        patch = change.picture
        if not with_light:
            patch = cv2.divide(patch, cv2.cvtColor(change.field, cv2.COLOR_GRAY2BGR), dtype=cv2.CV_8U)
        base = self.picture if self.absorbed(change) else change.expected
        if not self.absorbed(change):
            self.relit *= change.gain
        self._last_absorbed = change
        self._set(cv2.copyTo(patch, mask.view(np.uint8), base.copy()))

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
        hidden = grow(cv2.erode(change.faint.view(np.uint8), SQUARE).view(bool), 3) & ~trusted | doubted
        self._set(cv2.copyTo(change.expected, hidden.view(np.uint8), fresh.copy()))

    def _set(self, picture: Array) -> None:
        self.picture, self._gain = picture, np.ones(3)
        self._span = contrast(picture)
        grey = brightness(picture)
        strength = contrast(grey)
        self._detail = cv2.norm(strength)
        edges = np.flatnonzero(strength > _EDGE_LEVELS)
        edges = edges[:: len(edges) // _EDGE_SAMPLES + 1]
        flat = grey.ravel().astype(np.int16)
        across, down = (
            np.abs(flat.take(edges + step, mode="clip") - flat.take(edges - step, mode="clip"))
            for step in (1, grey.shape[1])
        )
        # A shift along an edge does not show in it, so upright and level edges are measured apart.
        self._edges = [
            (some, strength.ravel()[some].astype(np.float32))
            for some in (edges[across > down], edges[across <= down])
            if len(some)
        ]
        self._samples = _samples(picture)

    def _measure_gain(self, picture: Array) -> Array:
        """The exposure, which an arm must not sway even when it fills the picture."""
        gain = _middle(_samples(picture) / self._samples)
        if np.abs(np.log(gain / self._gain)).max() < _STEADY_GAIN or not self._edges:
            return gain
        # A plain sleeve can pass for a plain table in another light, but not for the edges of the cards.
        edges, strength = (np.concatenate(part) for part in zip(*self._edges, strict=True))
        now, before = (
            image.reshape(-1, 3)[edges] + np.float32(_PEDESTAL) for image in (picture, self.picture)
        )
        sharp = contrast(brightness(picture)).ravel()[edges] / strength

        def fit(gain: Array) -> float:
            alike = np.abs(np.log(now / before / gain)).max(axis=1) < 2 * _STEADY_GAIN
            return float(np.mean(alike & (sharp > gain.mean() / 2)))

        return gain if fit(gain) >= max(fit(self._gain), _FITTING) else self._gain

    def _edge_shift(self, grey: Array, other: Array) -> float:
        """About how many pixels the typical edge has moved."""
        difference = cv2.absdiff(grey, other).ravel()
        return max(
            (float(_middle(difference[some] / strength)) for some, strength in self._edges), default=0.0
        )

    def _note_motion(self, t: float, grey: Array, edges: Array) -> float:
        """Stamp the pixels that have moved since the last frame. Returns the camera's shake."""
        ratio = float(_middle(_samples(grey) / _samples(self._previous))[0])
        previous, self._previous = cv2.convertScaleAbs(self._previous, alpha=ratio), grey
        jitter = self._edge_shift(grey, previous)
        shake = min(max(1.5 * _SHAKE_MARGIN * jitter, 2 * _SHAKE[0]), _SHAKE[1])
        limit = cv2.addWeighted(edges, shake, grey, 2 * _SOLID_SHARE, _MOTION_LEVELS)
        self.moved_at[cv2.absdiff(grey, previous) > limit] = t
        return jitter


def _samples(picture: Array) -> Array:
    """A few hundred pixels, as a row for each channel."""
    some = picture[2::6, 2::6]
    return np.asarray(some.reshape(some.shape[0] * some.shape[1], -1).T + np.float32(_PEDESTAL / 4))


def thick(mask: Array) -> Array:
    """The mask without its lines of one pixel, which are edges that have trembled."""
    block = np.ones((2, 2), np.uint8)
    return cv2.dilate(cv2.erode(mask.view(np.uint8), block), block, anchor=(0, 0)).view(bool)


def _unexplained(picture: Array, expected: Array, light: Array, span: Array, grey: Array) -> Array:
    """Where the picture differs by more than noise, shake and shadows account for."""
    limit = cv2.convertScaleAbs(grey, alpha=_SOLID_SHARE, beta=_SOLID_LEVELS)
    differs = _largest_channel(cv2.subtract(cv2.absdiff(picture, expected), span)) > limit
    if not differs.any():
        return differs
    # A shadow scales a whole neighbourhood alike, so the pattern beneath it survives.
    shade = cv2.medianBlur(cv2.convertScaleAbs(np.clip(light, *_SHADE), alpha=128), 5)
    shaded = cv2.multiply(expected, cv2.cvtColor(shade, cv2.COLOR_GRAY2BGR), scale=1 / 128)
    return np.asarray(differs & (_largest_channel(cv2.subtract(cv2.absdiff(picture, shaded), span)) > limit))
