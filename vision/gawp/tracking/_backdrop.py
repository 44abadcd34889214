"""The table as it looks with no hand on it, and how each frame differs from that.

All of it works on a steadied thumbnail in which a card is about ten pixels across. Levels run from 0 to 255.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from gawp._arrays import Array, Image
from gawp.reading._geometry import project
from gawp.tracking._camera import follow, landmarks
from gawp.tracking._masks import brightness, contrast, thick, typical

CARD_PIXELS = 10.0  # the root of a card's area: enough to show its rings and the gap beside it
PEDESTAL = 8  # levels added before dividing, to tame ratios in the dark

_FEWEST_PIXELS, _MOST_PIXELS = 160 * 90, 320 * 180
SHADE = 0.42, 1.8  # what a shadow can do to brightness by coming or going
_SOLID_LEVELS, _SOLID_SHARE = 9, 0.05  # above noise and compression, and below any ink against skin
_EDGE_LEVELS = 24  # contrast within 3 × 3 pixels that counts as an edge
_EDGE_SAMPLES = 400
_OFF_COURSE = 0.045  # pixels by which the typical edge has moved when the camera is worth following
_SLACK = 0.1, 0.42  # pixels by which shake and blur may displace an edge with no alarm: least and most
_SLACK_MARGIN = 3.0  # the most that an edge's pixels change, over the median
_FAINTEST = 0.35  # share of its contrast that an edge keeps, however blurred, unless it is covered
_SHARP = 0.7  # share of the backdrop's contrast
_STEADY_GAIN = 0.05  # logarithm of the change from one frame to the next that needs no proof
_FITTING = 0.15  # share of the edges that a new exposure must explain
_BAR_LEVELS = 6  # the brightest that compression makes a black bar
_RELIT = 0.2  # change of exposure, as a logarithm, after which the backdrop is made anew
_RESCALED = 0.25  # the same for the size that the thumbnail should have
_DARK_LEVELS = 14  # the brightest part of a picture in which nothing can be read
_WHOLESALE = 0.3  # share of the picture changed, or logarithm of its gain, that no hand accounts for


@dataclass(frozen=True)
class Difference:
    """One frame against the backdrop. Masks are boolean."""

    t: float
    picture: Array  # uint8
    expected: Array  # the backdrop under this frame's exposure, uint8
    gain: Array  # blue, green and red, against the backdrop
    light: Array  # brightness over the expected brightness
    grain: Array  # by how many levels shake and blur can alter each pixel's brightness
    solid: Array  # differs in a way that no shadow explains
    tinted: Array  # the same by half as much, which noise also does here and there
    sharp: bool  # about as much contrast shows as ever: in focus, and with nothing large in the way

    def is_blank(self, had_cards: bool) -> bool:
        """Whether the lens is covered or the room is dark, as against a table that has been cleared."""
        if had_cards and self.sharp and self.gain.min() > _WHOLESALE:
            return False
        grey = brightness(self.picture)
        dimming = np.abs(np.log(self.gain * typical(self.light[::6, ::6].ravel()))).max()
        wholesale = max(self.solid.mean(), dimming) > _WHOLESALE
        return bool(
            (had_cards and wholesale and contrast(grey).max() < _EDGE_LEVELS) or grey.max() < _DARK_LEVELS
        )


class Backdrop:
    """`pose` takes the table to this picture, in which a card is `card` pixels across if that is known."""

    def __init__(self, t: float, image: Image, pose: Array, card: float | None) -> None:
        self._window = _within_bars(image)
        self.size = _thumbnail_size(self._crop(image), card)
        self.anchor = self._shrinking(image) @ pose  # from the table to the backdrop
        self.to_table = np.linalg.inv(self.anchor)
        self.drift = np.eye(3)  # from the backdrop to the newest thumbnail
        self.moved_at = np.full(self.size[::-1], float(t))  # when each pixel last moved
        self._gain = np.ones(3)
        self._landmarks: Array | None = None  # found when first needed
        self._set(self._shrink(image))
        self._previous = self.picture.copy()

    def pose(self, image: Image) -> Array:
        return np.asarray(np.linalg.inv(self._shrinking(image)) @ self.drift @ self.anchor)

    def aim(self, image: Image, pose: Array) -> None:
        """The camera has been found to point so."""
        self.drift = self._shrinking(image) @ pose @ self.to_table

    def still(self, t: float, pixels: Array) -> float:
        """For how many seconds nothing has moved at those flat indexes."""
        return t - float(self.moved_at.ravel()[pixels].max(initial=-math.inf))

    def compare(self, t: float, image: Image) -> Difference:
        picture, misfit = self._steady(self._shrink(image))
        lighting, grey = np.diag(self._gain), brightness(picture)
        expected = cv2.transform(self.picture, lighting)
        light = (grey + np.float32(PEDESTAL)) / (brightness(expected) + np.float32(PEDESTAL))
        span = cv2.transform(self._span, lighting * min(max(_SLACK_MARGIN * misfit, _SLACK[0]), _SLACK[1]))
        edges = contrast(grey)
        self._note_motion(t, picture, grey, edges)
        limit = cv2.convertScaleAbs(grey, alpha=_SOLID_SHARE, beta=_SOLID_LEVELS)
        excess = _unexplained(picture, expected, light, span, limit)
        solid, tinted = thick(excess > limit), excess > limit // 2
        sharp = cv2.norm(edges) > _SHARP * self._detail * float(self._gain.mean())
        return Difference(t, picture, expected, self._gain, light, brightness(span), solid, tinted, sharp)

    def absorb(self, difference: Difference, mask: Array) -> None:
        """What shows under the mask is now part of the table."""
        patch = cv2.transform(difference.picture, np.diag(1 / difference.gain))
        self._set(cv2.copyTo(patch, mask.view(np.uint8), self.picture))
        cv2.copyTo(difference.picture, mask.view(np.uint8), difference.expected)
        difference.solid[mask], difference.light[mask] = False, 1

    def suits(self, image: Image, card: float | None) -> bool:
        """Whether the light, the camera's aim and the size of the cards are still much as they were."""
        scale, middle = (
            np.divide(_thumbnail_size(self._crop(image), card), self.size),
            np.divide(self.size, 2),
        )
        return bool(
            np.abs(np.log(scale)).max() < _RESCALED
            and np.abs(np.log(self._gain)).max() < _RELIT
            and math.dist(project(self.drift, middle), middle) < CARD_PIXELS
            and (self._window == (0, 0, 1, 1) or np.allclose(self._window, _within_bars(image), atol=0.03))
        )

    def _bounds(self, image: Image) -> list[int]:
        height, width = image.shape[:2]
        left, top, right, bottom = self._window
        return [int(left * width), int(top * height), math.ceil(right * width), math.ceil(bottom * height)]

    def _crop(self, image: Image) -> Image:
        left, top, right, bottom = self._bounds(image)
        return image[top:bottom, left:right]

    def _shrinking(self, image: Image) -> Array:
        left, top, right, bottom = self._bounds(image)
        x, y = self.size[0] / (right - left), self.size[1] / (bottom - top)
        return np.array([[x, 0, x * (0.5 - left) - 0.25], [0, y, y * (0.5 - top) - 0.25], [0, 0, 1]])

    def _shrink(self, image: Image) -> Array:
        # Averaging every pixel would cost as much as decoding; a few dozen samples each are steady enough.
        return cv2.pyrDown(cv2.resize(self._crop(image), (2 * self.size[0], 2 * self.size[1])))

    def _steady(self, thumbnail: Array) -> tuple[Array, float]:
        """The thumbnail as the backdrop's camera would see it, and by how many pixels it still misfits."""
        picture = self._undo(thumbnail, self.drift)
        self._gain = self._measure_gain(picture)
        grey = cv2.convertScaleAbs(brightness(picture), alpha=1 / self._gain.mean())
        misfit = self._misfit(grey)
        if misfit > _OFF_COURSE:
            self._landmarks = landmarks(self._grey) if self._landmarks is None else self._landmarks
            if (step := follow(self._grey, grey, self._landmarks)) is not None:
                steadied = self._undo(thumbnail, self.drift @ step)
                better = self._misfit(cv2.convertScaleAbs(brightness(steadied), alpha=1 / self._gain.mean()))
                if better < 0.8 * misfit:
                    self.drift = self.drift @ step
                    return steadied, better
        return picture, misfit

    def _undo(self, thumbnail: Array, drift: Array) -> Array:
        if drift[0, 2] == 0 and drift[0, 0] == 1:
            return thumbnail
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(thumbnail, drift, self.size, None, flags, cv2.BORDER_REPLICATE)

    def _set(self, picture: Array) -> None:
        self.picture, self._span, self._grey = picture, contrast(picture), brightness(picture)
        self._broad = cv2.blur(self._grey, (7, 7))
        self._landmarks = None
        strength = contrast(self._grey)
        self._detail = cv2.norm(strength)
        edges = np.flatnonzero(strength > _EDGE_LEVELS)
        edges = edges[:: len(edges) // _EDGE_SAMPLES + 1]
        flat = self._grey.ravel().astype(np.int16)
        across, down = (
            np.abs(flat.take(edges + step, mode="clip") - flat.take(edges - step, mode="clip"))
            for step in (1, self.size[0])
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
        gain = typical(_samples(picture) / self._samples)
        if np.abs(np.log(gain / self._gain)).max() < _STEADY_GAIN or not self._edges:
            return gain
        # A plain sleeve can pass for a plain table in another light, but not for the edges of the cards.
        edges, strength = (np.concatenate(part) for part in zip(*self._edges, strict=True))
        now, before = (
            image.reshape(-1, 3)[edges] + np.float32(PEDESTAL) for image in (picture, self.picture)
        )
        sharp = contrast(brightness(picture)).ravel()[edges] / strength

        def fit(gain: Array) -> float:
            alike = np.abs(np.log(now / before / gain)).max(axis=1) < 2 * _STEADY_GAIN
            return float(np.mean(alike & (sharp > gain.mean() / 2)))

        return gain if fit(gain) >= max(fit(self._gain), _FITTING) else self._gain

    def _misfit(self, grey: Array) -> float:
        """About how many pixels the typical edge in sight has moved. A shadow moves none."""
        now, sharp, worst = cv2.blur(grey, (7, 7)), contrast(grey), 0.0
        for some, strength in self._edges:
            shade = (self._broad.take(some) + 1.0) / (now.take(some) + 1.0)
            shifts = np.abs(grey.take(some) * shade - self._grey.take(some)) / strength
            in_sight = shifts[
                (sharp.take(some) * shade > _FAINTEST * strength) & (np.abs(np.log(shade)) < 0.4)
            ]
            worst = max(worst, float(typical(in_sight)) if len(in_sight) > _FITTING * len(some) else 0.0)
        return worst

    def _note_motion(self, t: float, picture: Array, grey: Array, edges: Array) -> None:
        ratio = typical(_samples(picture) / _samples(self._previous))
        step = _largest_channel(cv2.absdiff(picture, cv2.transform(self._previous, np.diag(ratio))))
        jitter = max(
            (float(typical(step.ravel()[some] / strength)) for some, strength in self._edges), default=0
        )
        slack = min(max(1.5 * _SLACK_MARGIN * jitter, 1.5 * _SLACK[0]), _SLACK[1])
        self.moved_at[step > cv2.addWeighted(edges, slack, grey, 2 * _SOLID_SHARE, _SOLID_LEVELS + 1)] = t
        self._previous = picture


def _within_bars(image: Image) -> tuple[float, float, float, float]:
    """Left, top, right and bottom of what is no black bar, in fractions of the picture."""
    lit = image[::4, ::4].max(axis=2) > _BAR_LEVELS
    xs, ys = (np.flatnonzero(lit.any(axis=axis)) for axis in (0, 1))
    if min(len(xs) / lit.shape[1], len(ys) / lit.shape[0]) < 0.25:
        return 0, 0, 1, 1  # a dark room
    return (
        xs[0] / lit.shape[1],
        ys[0] / lit.shape[0],
        (xs[-1] + 1) / lit.shape[1],
        (ys[-1] + 1) / lit.shape[0],
    )


def _thumbnail_size(image: Image, card: float | None) -> tuple[int, int]:
    pixels = image.shape[0] * image.shape[1]
    wanted = pixels * (CARD_PIXELS / card) ** 2 if card else 0
    scale = math.sqrt(min(max(wanted, _FEWEST_PIXELS), _MOST_PIXELS) / pixels)
    width, height = (max(16, min(640, round(side * scale))) for side in image.shape[1::-1])
    return width, height


def _samples(picture: Array) -> Array:
    """A few hundred pixels, as a row for each channel."""
    some = picture[2::6, 2::6]
    return np.asarray(some.reshape(some.shape[0] * some.shape[1], -1).T + np.float32(PEDESTAL / 4))


def _largest_channel(picture: Array) -> Array:
    blue, green, red = cv2.split(picture)
    return cv2.max(cv2.max(blue, green), red)


def _unexplained(picture: Array, expected: Array, light: Array, span: Array, limit: Array) -> Array:
    """By how many levels the picture differs, beyond what shake and shadows account for."""
    differs = _largest_channel(cv2.subtract(cv2.absdiff(picture, expected), span))
    if not (differs > limit).any():
        return differs
    # A shadow scales a whole neighbourhood alike, so the pattern beneath it survives.
    shade = cv2.medianBlur(cv2.convertScaleAbs(np.clip(light, *SHADE), alpha=128), 5)
    shaded = cv2.multiply(expected, cv2.cvtColor(shade, cv2.COLOR_GRAY2BGR), scale=1 / 128)
    return cv2.min(differs, _largest_channel(cv2.subtract(cv2.absdiff(picture, shaded), span)))
