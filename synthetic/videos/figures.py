"""Draws people. Each part is a layer of its own, so that one which keeps still is not drawn again."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import hypot

import cv2
import numpy as np

from gawp.common._arrays import Array, Image
from synthetic.photos.paint import Bgr, clouds
from synthetic.videos.people import HEAD_RADIUS, LEFT, RIGHT, Arm, Body, Looks
from synthetic.videos.room import SQUARE, View

# A round limb is drawn as ever narrower, brighter copies of itself: share of its width, gain, and sheen.
_SHADES = ((1, 0.66, 0), (0.88, 0.8, 0), (0.72, 0.92, 1), (0.5, 1, 3), (0.24, 1.05, 8))
_FINGER_RADII = (0.185, 0.15, 0.155, 0.145, 0.13)  # card widths; the thumb first
_PALM = [0, 1, 4, 8, 12, 16]  # the joints round it: the thumb's first two, and the knuckles
_SHIFT = 3  # bits of a pixel's fraction, for OpenCV's drawing
_MOTTLE_SIDE = 256


@dataclass(frozen=True)
class Layer:
    window: tuple[slice, slice]
    colour: Image  # already multiplied by its opacity
    clearness: Image

    def paint(self, picture: Image) -> None:
        under = picture[self.window]
        cv2.add(cv2.multiply(under, self.clearness, scale=1 / 255), self.colour, dst=under)


class Figures:
    """Draws onto a picture that has `margin` more pixels than the view at each edge."""

    def __init__(self, view: View, margin: int) -> None:
        self._view, self._margin = view, margin
        self._size = np.add(view.size, 2 * margin)

    def see(self, points: Array) -> tuple[Array, Array]:
        pixels, scales = self._view.of_space(points)
        return pixels + self._margin, scales

    def arm(
        self, arm: Arm, looks: Looks, side: int, cards: Sequence[tuple[Image, Array]], smear: Array
    ) -> Layer | None:
        """`cards` are sprites and their corners in space. The hand moves by `smear` pixels as it is shot."""
        joints, scales = self.see(np.vstack([arm.fingers.reshape(-1, 3), arm.wrist, arm.elbow, arm.shoulder]))
        scales = scales * looks.size
        faces = [(sprite, self.see(corners)[0]) for sprite, corners in cards]
        reach = np.r_[np.full(21, 0.6), 0.9, 1] * scales + np.abs(smear).max() / 2
        sheet = self._sheet(looks, joints, reach, *(corners for _, corners in faces))
        if sheet is None:
            return None
        wrist, elbow, shoulder = (
            np.array([*joints[k], scales[k] * build])
            for k, build in ((20, (1 + looks.build) / 2), (21, looks.build), (22, looks.build))
        )
        sheet.limb(elbow, wrist, 0.62, 0.4, looks.skin)
        _draw_hand(sheet, joints[:20], scales[:20], wrist, looks.skin)
        if looks.watch and side == LEFT:
            sheet.band(elbow, wrist, 0.9, 0.45, 0.25, (35, 32, 30))
        if looks.sleeve:
            _draw_sleeve(sheet, elbow, elbow + looks.sleeve * (wrist - elbow), 0.74, 0.54, looks)
        sheet.mottle(joints[20])
        for sprite, corners in reversed(faces):
            sheet.slip_under(sprite, corners)
        sheet.smear(smear)
        if not looks.sleeve:
            sheet.limb(shoulder, elbow, 0.74, 0.62, looks.skin)
        _draw_sleeve(sheet, shoulder, elbow if looks.sleeve else (shoulder + elbow) / 2, 0.9, 0.76, looks)
        return sheet.layer()

    def trunk(self, body: Body, looks: Looks) -> Layer | None:
        corners, scales = self.see(
            np.vstack([body.hips, body.arms[RIGHT].shoulder, body.arms[LEFT].shoulder])
        )
        sheet = self._sheet(looks, corners, 1.2 * looks.girth * scales)
        if sheet:
            sheet.slab(corners, 1.15 * looks.girth * looks.size * scales.mean(), looks.shirt)
            sheet.mottle(corners[2])
        return sheet and sheet.layer()

    def head(self, body: Body, looks: Looks, out: Array) -> Layer | None:
        """The face looks down at the table, so from above there is mostly hair."""
        offsets = np.array([(*(0.7 * out), -1.9), (*(-0.4 * out), -0.75), (0, 0, 0), (*(0.3 * out), 0.15)])
        centres, scales = self.see(body.head + looks.size * offsets)
        sheet = self._sheet(looks, centres, 1.1 * HEAD_RADIUS * scales)
        if sheet:
            neck, chin, brow, crown = np.column_stack([centres, scales * looks.size])
            sheet.limb(neck, brow, 0.75, 0.75, looks.skin)
            sheet.limb(chin, brow, 0.75 * HEAD_RADIUS, 0.9 * HEAD_RADIUS, looks.skin)
            sheet.limb(brow, crown, 0.97 * HEAD_RADIUS, HEAD_RADIUS, looks.hair)
            sheet.mottle(centres[2])
        return sheet and sheet.layer()

    def _sheet(self, looks: Looks, points: Array, radii: Array, *more: Array) -> "_Sheet | None":
        """Enough of the picture to hold these discs and points, or None if they are all outside it."""
        extremes = np.vstack([points - radii[:, None], points + radii[:, None], *more])
        low = np.maximum(extremes.min(axis=0) - 2, 0).astype(int)
        high = np.minimum(extremes.max(axis=0) + 3, self._size).astype(int)
        return _Sheet(low, high, looks.relief) if (high - low).min() > 2 else None


def _draw_hand(sheet: "_Sheet", joints: Array, scales: Array, wrist: Array, skin: Bgr) -> None:
    fingers, scale = joints.reshape(5, 4, 2), scales.mean()
    nail = tuple(0.75 * channel + 0.25 * pale for channel, pale in zip(skin, (190, 190, 235), strict=True))
    for finger, radius in zip(fingers, _FINGER_RADII, strict=True):
        sheet.chain(finger, radius * scale, skin)
        sheet.disc(finger[3], 0.6 * radius * scale, nail)
    across = fingers[4, 0] - fingers[1, 0]
    palm = np.vstack([joints[_PALM], wrist[:2] + 0.26 * across, wrist[:2] - 0.22 * across])
    sheet.slab(palm, 0.17 * scale, skin, rim=False)
    for knuckle in fingers[1:, 0]:
        sheet.stroke(knuckle, (knuckle + 2 * wrist[:2]) / 3, 0.05 * scale, _shade(skin, 1.08, 8))


def _draw_sleeve(sheet: "_Sheet", start: Array, end: Array, wide: float, narrow: float, looks: Looks) -> None:
    sheet.limb(start, end, wide, narrow, looks.shirt)
    if not looks.stripes and not looks.folds:
        return
    colour, width = (looks.stripes, 0.3) if looks.stripes else (_shade(looks.shirt, 0.8, 0), 0.06)
    for part in (0.12, 0.3, 0.52, 0.7, 0.9):
        sheet.band(start, end, part, 0.85 * (wide + part * (narrow - wide)), width, colour)


def _shade(colour: Bgr, gain: float, sheen: float) -> Bgr:
    return colour[0] * gain + sheen, colour[1] * gain + sheen, colour[2] * gain + sheen


@cache
def _mottle(tiles: int) -> Image:
    """Gains round 128 that keep skin and cloth from being flat. They repeat every second tile."""
    rng, side = np.random.default_rng(0), _MOTTLE_SIDE
    gain = 128 + 6 * clouds(rng, side, side, 11, 11) + 3.5 * clouds(rng, side, side, 55, 55)
    tile = np.pad(gain.astype(np.uint8), (0, (tiles - 1) * side), "symmetric")
    return cv2.merge([tile, tile, tile, np.full_like(tile, 128)])


class _Sheet:
    """A clear BGRA window of the picture. A joint is x, y and the pixels in a card width there."""

    def __init__(self, low: Array, high: Array, relief: float) -> None:
        self._origin, self._relief = low, relief
        self._window = slice(low[1], high[1]), slice(low[0], high[0])
        self._pixels = np.zeros((high[1] - low[1], high[0] - low[0], 4), np.uint8)

    def _shaded(self, colour: Bgr, gain: float, sheen: float) -> Bgr:
        return _shade(colour, gain**self._relief, sheen * self._relief)

    def _fixed(self, points: Array) -> Array:
        return ((points - self._origin) * (1 << _SHIFT)).astype(np.int32)

    def disc(self, centre: Array, radius: float, colour: Bgr) -> None:
        spot = self._fixed(centre).tolist()
        cv2.circle(self._pixels, spot, int(radius * (1 << _SHIFT)), (*colour, 255), -1, cv2.LINE_8, _SHIFT)

    def stroke(self, start: Array, end: Array, width: float, colour: Bgr) -> None:
        ends = self._fixed(np.array([start, end])).tolist()
        cv2.line(self._pixels, *ends, (*colour, 255), max(1, round(width)), cv2.LINE_8, _SHIFT)

    def chain(self, points: Array, radius: float, colour: Bgr) -> None:
        line = [self._fixed(points)]
        for share, gain, sheen in _SHADES[::2]:
            width = max(1, round(2 * radius * share))
            cv2.polylines(
                self._pixels, line, False, (*self._shaded(colour, gain, sheen), 255), width, 8, _SHIFT
            )

    def limb(self, start: Array, end: Array, wide: float, narrow: float, colour: Bgr) -> None:
        """A rounded cone between two joints. Its radii are in card widths."""
        ends = np.array([start[:2], end[:2]])
        angle = np.arctan2(*(ends[1] - ends[0])[::-1]) + np.pi / 2 + np.linspace(0, np.pi, 9)
        half = np.column_stack([np.cos(angle), np.sin(angle)])
        rim, centres = np.vstack([half * wide * start[2], -half * narrow * end[2]]), ends.repeat(9, axis=0)
        for share, gain, sheen in _SHADES:
            self._fill(centres + share * rim, self._shaded(colour, gain, sheen))

    def slab(self, points: Array, radius: float, colour: Bgr, rim: bool = True) -> None:
        """The points' hull, grown by `radius` pixels. With no `rim` it runs into what it is drawn over."""
        angle = np.linspace(0, 2 * np.pi, 12, endpoint=False)
        grown = points[:, None] + radius * np.column_stack([np.cos(angle), np.sin(angle)])
        hull = cv2.convexHull(grown.reshape(-1, 2).astype(np.float32))[:, 0]
        middle = hull.mean(axis=0)
        for share, gain, sheen in _SHADES if rim else ((1, 0.82, 0), (0.9, 0.92, 1), (0.65, 1, 3)):
            self._fill(middle + share * (hull - middle), self._shaded(colour, gain, sheen))

    def band(self, start: Array, end: Array, part: float, radius: float, width: float, colour: Bgr) -> None:
        """A stripe or a fold across a limb."""
        middle, (x, y, _) = start + part * (end - start), (end - start).tolist()
        axes = np.array([[x * width, y * width], [-2 * y * radius, 2 * x * radius]])
        self._fill(middle[:2] + SQUARE @ axes * (middle[2] / max(hypot(x, y), 1)), colour)

    def _fill(self, points: Array, colour: Bgr) -> None:
        cv2.fillConvexPoly(self._pixels, self._fixed(points), (*colour, 255), cv2.LINE_8, _SHIFT)

    def mottle(self, anchor: Array) -> None:
        """The pattern moves with `anchor`."""
        left, top = ((self._origin - anchor) % (2 * _MOTTLE_SIDE)).astype(int)
        height, width = self._pixels.shape[:2]
        gains = _mottle(3 + max(height, width) // _MOTTLE_SIDE)[top : top + height, left : left + width]
        cv2.multiply(self._pixels, gains, dst=self._pixels, scale=1 / 128)

    def slip_under(self, sprite: Image, corners: Array) -> None:
        """Put a card beneath what has been drawn."""
        corners = corners - self._origin
        left, top = np.maximum(corners.min(axis=0), 0).astype(int)
        right, bottom = np.maximum(corners.max(axis=0) + 2, 0).astype(int)
        over = self._pixels[top:bottom, left:right]
        if over.size and cv2.contourArea(corners.astype(np.float32)) > 4:
            height, width = sprite.shape[:2]
            edge = np.float32([[0, 0], [width, 0], [width, height], [0, height]]) - 0.5
            warp = cv2.getPerspectiveTransform(edge, np.float32(corners - (left, top)))
            card = cv2.warpPerspective(cv2.cvtColor(sprite, cv2.COLOR_RGBA2mRGBA), warp, over.shape[1::-1])
            clear = cv2.merge([255 - cv2.extractChannel(over, 3)] * 4)
            cv2.add(over, cv2.multiply(card, clear, scale=1 / 255), dst=over)

    def smear(self, pixels: Array) -> None:
        """Blur along a movement, by averaging with a shifted copy at half the distance each time."""
        height, width = self._pixels.shape[:2]
        for step in (pixels / 4, pixels / 8, pixels / 16):
            x, y = np.abs(step).round().astype(int)
            if (x or y) and 2 * x < width and 2 * y < height:
                ahead, behind = (slice(2 * x, width), slice(0, width - 2 * x))[
                    :: 1 if step.prod() > 0 else -1
                ]
                one, other = self._pixels[2 * y :, ahead], self._pixels[: height - 2 * y, behind]
                self._pixels[y : height - y, x : width - x] = cv2.addWeighted(one, 0.5, other, 0.5, 0)

    def layer(self) -> Layer:
        soft = cv2.GaussianBlur(self._pixels, (3, 3), 0)
        clearness = cv2.cvtColor(cv2.bitwise_not(cv2.extractChannel(soft, 3)), cv2.COLOR_GRAY2BGR)
        return Layer(self._window, cv2.cvtColor(soft, cv2.COLOR_BGRA2BGR), clearness)
