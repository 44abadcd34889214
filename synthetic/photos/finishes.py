"""What a printer or a child may do to a card's face: textured inks, an unsteady hand, badges and lettering.

Pictures are BGR and upright. Lengths are in card widths.
"""

from typing import Literal, TypeAlias

import cv2
import numpy as np
from numpy.random import Generator

from gawp.common._arrays import Array, Image
from synthetic.photos.paint import Bgr, blend, clouds, filled, random_colour, write

Texture: TypeAlias = Literal["", "marbled", "crayon", "patterned", "shaded"]
TEXTURES: tuple[Texture, ...] = ("marbled", "crayon", "patterned", "patterned", "shaded")
_WORDS = ("GAWP", "GAWP!", "gawp", "G", "17", "?", "*", ":)")


def inked(size: tuple[int, int], ink: Bgr, paper: Bgr, texture: Texture, rng: Generator) -> Image:
    """Return a whole card's width and height in that ink."""
    (width, height), flat = size, filled(*size, ink)
    if not texture:
        return flat
    y, x = np.mgrid[:height, :width].astype(np.float32) / width
    cos, sin = np.cos(angle := rng.choice([0, 1, 2, 3, rng.uniform(0, 4)]) * np.pi / 4), np.sin(angle)
    along, across = x * cos + y * sin, y * cos - x * sin
    light, dark = filled(*size, (250, 250, 250)), filled(*size, (15, 15, 15))
    if texture == "patterned":
        step, share = rng.uniform(0.05, 0.16), rng.uniform(0.12, 0.4)
        first, second = (axis / step % 1 for axis in (along, across))
        dots = np.hypot(first - 0.5, second - 0.5) < share
        marks = (first < share, (first < share / 2) | (second < share / 2), dots)[rng.integers(3)]
        return blend(flat, light if rng.random() < 0.6 else dark, marks * rng.uniform(0.4, 1))
    if texture == "crayon":
        strokes = clouds(rng, width, height, *rng.permutation([5, 60]).tolist())
        return blend(flat, filled(*size, paper), (rng.uniform(0.1, 0.35) + 0.25 * strokes).clip(0, 1))
    if texture == "marbled":
        field = sum(clouds(rng, width, height, bumps, bumps) for bumps in rng.integers(5, 40, 2).tolist())
    else:
        field = 4 * (along - along.mean())
    field = field * rng.uniform(0.06, 0.2)
    return blend(blend(flat, light, field.clip(0, 0.7)), dark, (-field).clip(0, 0.7))


def unsteady(picture: Image, wobble: float, rng: Generator) -> Image:
    """Return the picture with its lines astray by about `wobble`."""
    height, width = picture.shape[:2]
    y, x = np.mgrid[:height, :width].astype(np.float32)
    bumps = rng.integers(3, 8, 2).tolist()
    across, down = (axis + np.float32(wobble * width) * clouds(rng, width, height, *bumps) for axis in (x, y))
    return cv2.remap(picture, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def add_badge(picture: Image, centre: Array, size: float, paper: Bgr, rng: Generator) -> None:
    """Print a logo in place: a word, on an oval, a label or a star or on nothing. `centre` is in pixels."""
    half = size * picture.shape[1] / 2 * np.array([1, rng.uniform(0.45, 1)])
    grounds = paper, (245, 245, 245), (20, 20, 20), random_colour(rng, (90, 160))
    ground = grounds[rng.choice(4, p=[0.4, 0.35, 0.2, 0.05])]
    lettering = (20, 20, 20) if sum(ground) > 300 else (245, 245, 245)
    turn = np.linspace(0, 2 * np.pi, 40, endpoint=False)
    circle = np.stack([np.cos(turn), np.sin(turn)], axis=1)
    shapes = circle, circle, np.sign(circle), circle * (0.75 + 0.25 * np.cos(5 * turn))[:, None]
    if (shape := rng.integers(len(shapes) + 1)) < len(shapes):
        outline = [np.int32(16 * (centre + half * shapes[shape]))]
        cv2.fillPoly(picture, outline, ground, cv2.LINE_AA, 4)
        if rng.random() < 0.5:
            cv2.polylines(picture, outline, True, lettering, 1, cv2.LINE_AA, 4)
    word = rng.choice(_WORDS)
    write(picture, word, centre, half[0] * min(1.5, 0.5 * len(word)), lettering)


def add_lettering(picture: Image, paper: Bgr, rng: Generator) -> None:
    """Print a caption along the foot, or an index in two corners, in place."""
    height, width = picture.shape[:2]
    colour = (20, 20, 20) if sum(paper) > 300 else (245, 245, 245)
    if rng.random() < 0.5:
        inset, size = rng.uniform(0.05, 0.12) * width, rng.uniform(0.25, 0.55) * width
        write(picture, rng.choice(["GAWP", "gawp game"]), (width / 2, height - inset), size, colour)
    else:
        inset, index = rng.uniform(0.07, 0.13) * width, str(rng.integers(1, 82))
        for spot in ((inset, inset), (width - inset, height - inset)):
            write(picture, index, spot, inset * 0.6 * len(index), colour)
