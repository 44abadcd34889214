"""From a flat table to a photo: the view, the light and the sensor."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from gawp.common._arrays import Array, Image
from gawp.reading._geometry import project
from synthetic.photos.paint import Bgr, blend, clouds, filled, random_colour


def aim(rng: Generator, points: Array, size: tuple[int, int], tilt: float, turn: float, fill: float) -> Array:
    """The homography of a camera `tilt` degrees from overhead; the points span `fill` of its frame."""
    points = points.reshape(-1, 2)
    centre = points.mean(axis=0)
    distance = np.linalg.norm(points - centre, axis=1).max() * rng.uniform(2, 4.5)
    rotation = np.eye(3)
    for axis, degrees in ((2, turn), (0, -tilt), (2, rng.normal(0, 3))):
        rotation = cv2.Rodrigues(np.eye(3)[axis] * np.radians(degrees))[0] @ rotation
    view = np.column_stack([rotation[:, :2], (0, 0, distance) - rotation[:, :2] @ centre])
    seen = project(view, points)
    low, high = seen.min(axis=0), seen.max(axis=0)
    zoom = fill * (size / (high - low)).min()
    slack = np.abs(size - zoom * (high - low))
    shift = np.divide(size, 2) - zoom * (low + high) / 2 + slack * rng.uniform(-0.3, 0.3, 2)
    return np.array([[zoom, 0, shift[0]], [0, zoom, shift[1]], [0, 0, 1]]) @ view


@dataclass(frozen=True)
class Light:
    """Gains apply to encoded values, which for a power-law encoding is the same as changing the lamp."""

    exposure: float = 1
    cast: tuple[float, float, float] = (1, 1, 1)  # blue, green, red
    unevenness: float = 0.04
    shadow: float = 0  # share of the light that a hard shadow takes away
    glare: float = 0  # opacity of a reflection at its centre; above 1 it has a blind core
    haze: float = 0  # opacity of a veil over everything
    blur: float = 0.6  # pixels
    smear: float = 0  # pixels of camera shake
    noise: float = 2  # grey levels
    quality: int = 85  # JPEG


def random_light(rng: Generator, harsh: bool) -> Light:
    def sometimes(chance: float, low: float, high: float) -> float:
        return rng.uniform(low, high) * (rng.random() < chance * (1 if harsh else 0))

    warmth, tint = rng.normal((0.02, 0), (0.16, 0.06) if harsh else (0.05, 0.02)).clip(-0.25, 0.36)
    return Light(
        exposure=rng.uniform(0.78, 1.12) * (1 - sometimes(0.45, 0.1, 0.72)) * (1 + sometimes(0.15, 0, 0.35)),
        cast=(np.exp(-1.2 * warmth), np.exp(tint), np.exp(0.6 * warmth)),
        unevenness=rng.uniform(0.01, 0.2 if harsh else 0.07),
        shadow=sometimes(0.45, 0.15, 0.65),
        glare=sometimes(0.35, 0.2, 1.25),
        haze=rng.uniform(0, 0.05) + sometimes(0.2, 0, 0.2),
        blur=rng.uniform(0.35, 0.9) + sometimes(0.3, 0, 1.5),
        smear=sometimes(0.1, 2, 7),
        noise=rng.uniform(0.5, 4) + sometimes(0.4, 0, 9),
        quality=int(rng.integers(45 if harsh else 70, 95)),
    )


def random_lamp(rng: Generator) -> Bgr:
    """The cast of a lamp that the camera has not balanced: as often amber as any other colour."""
    hue = (20, 45) if rng.random() < 0.4 else (0, 360)
    blue, green, red = random_colour(rng, hue, (0.3, 0.78), (1, 1))
    return blue / 255, green / 255, red / 255


@dataclass(frozen=True)
class Lens:
    """Barrel distortion. The middle of the nearer edges stays put, so that no card leaves the frame."""

    size: tuple[int, int]
    barrel: (
        float  # how much more of the table a pixel holds at the corners: 0.1 is a wide lens, 0.6 a fisheye
    )

    def _stretch(self, squared_radius: Array) -> Array:
        """Radii are in half diagonals of the photo."""
        fixed = min(self.size) / float(np.hypot(*self.size))
        return (1 + self.barrel * squared_radius) / (1 + self.barrel * fixed**2)

    def photograph(self, flat: Image) -> Image:
        x, y = (np.arange(side, dtype=np.float32) - (side - 1) / 2 for side in self.size)
        stretch = self._stretch((x**2 + y[:, None] ** 2) * (4 / float(np.hypot(*self.size)) ** 2))
        return cv2.remap(flat, x * stretch - x[0], y[:, None] * stretch - y[0], cv2.INTER_LINEAR)

    def bend(self, points: Array) -> Array:
        """Where points of the flat picture lie in the photo."""
        centre, radii = (np.array(self.size) - 1) / 2, np.linspace(0, 4, 400)
        stretches = self._stretch(radii**2)
        radius = np.linalg.norm(points - centre, axis=-1, keepdims=True) * 2 / np.hypot(*self.size)
        return centre + (points - centre) / np.interp(radius, radii * stretches, stretches)


def illuminate(
    rng: Generator, scene: Image, light: Light, glare_at: Array, glare_size: float
) -> tuple[Image, Array]:
    """The lit scene, and the opacity of the glare at each pixel."""
    height, width = scene.shape[:2]
    gain = light.exposure * (1 + light.unevenness * clouds(rng, width, height, 3, 3))
    gains = [gain * np.float32(cast) for cast in light.cast]
    if light.shadow:
        field = clouds(rng, width, height, *rng.integers(3, 12, 2)) - rng.uniform(-0.3, 0.8)
        shade = np.clip(field * rng.uniform(4, 50), 0, 1)
        # Shadows are lit by something else, so they have a colour of their own.
        gains = [gain * (1 - np.float32(light.shadow * rng.uniform(0.88, 1.12)) * shade) for gain in gains]
    lit = cv2.multiply(scene, cv2.merge(gains), dtype=cv2.CV_8U)
    across, down = (
        np.exp(-(((np.arange(size) - centre) / (glare_size * rng.uniform(0.6, 1.5))) ** 2)).astype(np.float32)
        for size, centre in zip((width, height), glare_at, strict=True)
    )
    glare = np.minimum(np.outer(down, across * np.float32(light.glare)), 1)
    lamp = np.minimum(np.multiply(light.cast, 290 * light.exposure), 255)
    return blend(lit, filled(width, height, lamp.tolist()), np.maximum(glare, light.haze)), glare


def expose(rng: Generator, lit: Image, light: Light) -> bytes:
    """Lens, sensor and JPEG encoder."""
    height, width = lit.shape[:2]
    picture = cv2.GaussianBlur(lit, (0, 0), light.blur)
    if light.smear:
        picture = cv2.blur(picture, rng.permutation([1, round(light.smear) | 1]).tolist())
    grain = rng.choice([1, 1, 2, 3])  # denoising and demosaicing leave blotches larger than a pixel
    count = (height // grain) * (width // grain) * 3
    noise = np.resize(_noise()[rng.integers(100_000) :][:count], (height // grain, width // grain, 3))
    picture = cv2.addWeighted(picture, 1, cv2.resize(noise, (width, height)), light.noise, 0, dtype=cv2.CV_8U)
    if rng.random() < 0.25:
        sharpening = rng.uniform(0.3, 1)
        picture = cv2.addWeighted(picture, 1 + sharpening, cv2.blur(picture, (3, 3)), -sharpening, 0)
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, light.quality])[1].tobytes()


@cache
def _noise() -> Array:
    return np.random.default_rng(0).standard_normal(1_500_007, np.float32)
