"""Table tops and cloths, seen from above."""

from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from gawp.common._arrays import Array, Image
from synthetic.photos.decks import random_inks
from synthetic.photos.paint import Bgr, blend, clouds, filled, random_colour

# Sample photos that ship inside scikit-image, all CC0 or public domain.
_PHOTOS = ("astronaut", "brick", "chelsea", "coffee", "grass", "gravel", "rocket")
_KINDS = {
    "wood": 0.32, "plain": 0.12, "white": 0.1, "dark": 0.09, "inky": 0.12, "checked": 0.09, "stone": 0.05,
    "printed": 0.05, "photo": 0.06,
}  # fmt: skip


def random_surface(rng: Generator, width: int, height: int, kind: str | None = None) -> Image:
    """`kind` is wood, plain, white, dark, inky (the colour of an ink), checked, stone, printed or photo."""
    kind = kind or rng.choice(list(_KINDS), p=list(_KINDS.values()))
    grain = clouds(rng, width, height, 5, 4) * rng.uniform(0, 0.04)
    grain += clouds(rng, width, height, width // 3, height // 3) * rng.uniform(0, 0.22) ** 2
    if kind == "wood":
        grain += _wood_grain(rng, width, height)
    elif kind == "stone":
        for bumps in (8, 30, 110):
            grain += clouds(rng, width, height, bumps, bumps) * rng.uniform(0, 0.16)
    patterned = {"checked": _checked, "printed": _printed, "photo": sample_photo}.get(kind)
    surface = patterned(rng, width, height) if patterned else filled(width, height, _colour(rng, kind))
    return cv2.multiply(surface, cv2.merge([1 + grain] * 3), dtype=cv2.CV_8U)


def _colour(rng: Generator, kind: str) -> Bgr:
    if kind == "inky":
        return random_inks(rng)[rng.integers(3)]
    ranges = {
        "wood": ((5, 46), (0.2, 0.8), (0.18, 0.9)),
        "white": ((0, 360), (0, 0.08), (0.8, 1)),
        "dark": ((0, 360), (0, 0.6), (0.02, 0.22)),
    }
    return random_colour(rng, *ranges.get(kind, ((0, 360), (0, 0.7), (0.2, 0.9))))


def _wood_grain(rng: Generator, width: int, height: int) -> Array:
    grain = clouds(rng, width, height, rng.integers(3, 12), height // rng.integers(2, 6)) * rng.uniform(
        0.01, 0.1
    )
    rows = np.linspace(0, rng.uniform(20, 150), height, dtype=np.float32)[:, None]
    grain += np.sin(rows + clouds(rng, width, height, 4, 6) * 4) * rng.uniform(0, 0.4) ** 2
    if rng.random() < 0.3:
        for seam in range(0, height, rng.integers(height // 10, height // 3)):
            grain[seam:] += rng.normal(0, 0.04)
            grain[seam : seam + 2] -= 0.3
    return grain


def _checked(rng: Generator, width: int, height: int) -> Image:
    """Gingham, a chequerboard, stripes or tiles."""
    step = width * rng.uniform(0.015, 0.16)
    style = rng.choice(4, p=[0.55, 0.15, 0.15, 0.15])
    duty = 0.1 if style == 3 else 0.5
    across, down = (np.float32(np.arange(size) / step % 1 < duty) for size in (width, height))
    across, down = np.broadcast_arrays(across, down[:, None])
    opacity = ((across + down) / 2, np.abs(across - down), across, 1 - np.maximum(across, down))[style]
    ground = filled(width, height, _colour(rng, "white" if rng.random() < 0.8 else "plain"))
    return blend(
        ground, filled(width, height, _colour(rng, "inky" if rng.random() < 0.7 else "plain")), opacity
    )


def _printed(rng: Generator, width: int, height: int) -> Image:
    surface = filled(width, height, random_colour(rng))
    colours = [random_colour(rng) for _ in range(3)]
    for _ in range(rng.integers(20, 150)):
        centre = int(rng.integers(width)), int(rng.integers(height))
        axes = rng.integers(3, width // 16, 2).tolist()
        cv2.ellipse(
            surface, centre, axes, rng.uniform(0, 180), 0, 360, colours[rng.integers(3)], -1, cv2.LINE_AA
        )
    return surface


def sample_photo(rng: Generator, width: int, height: int) -> Image:
    """A recoloured part of a real photo, for detail that no drawing has."""
    photo = _load_photo(rng.choice(_PHOTOS))
    top, left = (rng.integers(size // 2) for size in photo.shape[:2])
    part = photo[top : top + rng.integers(120, 400), left : left + rng.integers(160, 500)]
    mixing = np.eye(3)[rng.permutation(3)] * rng.uniform(0.5, 1.2, 3) + rng.normal(0, 0.12, (3, 3))
    return cv2.transform(cv2.resize(part, (width, height)), mixing)


@cache
def _load_photo(name: str) -> Image:
    from skimage import data

    photo = getattr(data, name)()
    return cv2.cvtColor(photo, cv2.COLOR_GRAY2BGR if photo.ndim == 2 else cv2.COLOR_RGB2BGR)
