"""Things of which some part, seen alone, resembles a Gawp card."""

import cv2
import numpy as np
from numpy.random import Generator

from gawp.common._arrays import Array, Image
from gawp.reading._patches import UNIT_SQUARE
from synthetic.photos.decks import random_inks
from synthetic.photos.paint import Bgr, cut_out, filled, random_colour, write

Lookalike = tuple[Image, float, Array]  # a sprite, its width in card widths, those parts in its unit square
_SIDE = 240  # pixels
_MOST_PARTS = 3


def random_lookalike(rng: Generator) -> Lookalike:
    draw = (_lattice, _symbols, _symbols, _lettering, _frames)[rng.integers(5)]
    picture, width, boxes = draw(rng)
    boxes = rng.permutation(np.array(boxes, float))[:_MOST_PARTS, None] / np.tile(picture.shape[1::-1], 2)
    return cut_out(picture, 3), width, boxes[..., :2] + (UNIT_SQUARE - 0.5) * boxes[..., 2:]


# Each of these gives a picture, its width, and its parts as centre and size in pixels.


def _two_inks(rng: Generator) -> tuple[Bgr, Bgr]:
    palette = [*random_inks(rng), *random_inks(rng)[:2], (240, 240, 240), (25, 25, 25)]
    first, second = rng.permutation(len(palette))[:2]
    return palette[first], palette[second]


def _lattice(rng: Generator) -> tuple[Image, float, list[Array]]:
    """A card's back, a crate or a tartan: each cell is one ink inside another."""
    ground, bars = _two_inks(rng)
    picture, counts = filled(_SIDE, _SIDE, bars), rng.integers(4, 8, 2)
    cell = _SIDE / counts
    half = (cell - cell.min() * rng.uniform(0.12, 0.45)) / 2
    centres = [(np.array(place) + 0.5) * cell for place in np.ndindex(*counts)]
    for centre in centres:
        cv2.rectangle(picture, np.int32(centre - half), np.int32(centre + half), ground, -1)
    inside = [centre for centre in centres if ((centre > cell) & (centre < _SIDE - cell)).all()]
    return picture, rng.uniform(2, 5), [np.r_[centre, 2 * (cell - half)] for centre in inside]


def _symbols(rng: Generator) -> tuple[Image, float, list[Array]]:
    """Another game's card from close by: ovals, diamonds, squiggles or hearts, filled, hatched or hollow."""
    paper = random_colour(rng, (0, 360) if rng.random() < 0.5 else (25, 55), (0, 0.3), (0.7, 1))
    picture, ink = filled(_SIDE * 2 // 3, _SIDE, paper), random_inks(rng)[rng.choice([0, 0, 1, 2])]
    turn = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    circle = np.stack([np.cos(turn), np.sin(turn)], axis=1)
    shape = rng.integers(5)
    outline = np.sign(circle) * np.abs(circle) ** (0.65, 1, 2, 0.7, 1.3)[shape]
    outline[:, 1] += 0.45 * np.sin(outline[:, 0] * 3.5) * (shape == 3)
    outline[:, 1] -= 0.6 * (np.abs(outline[:, 0]) - 0.5) * (shape == 4)
    half = np.array([rng.uniform(35, 62), rng.uniform(20, 30)])
    count, fill, line = rng.integers(1, 4), rng.choice([0, 0.35, 1, 1]), int(rng.integers(2, 7))
    boxes = []
    for row in np.arange(count) - (count - 1) / 2:
        centre = np.array([_SIDE / 3, _SIDE * (0.5 + 0.29 * row)])
        points = np.int32(outline * half + centre)
        cv2.fillPoly(picture, [points], (fill * np.array(ink) + (1 - fill) * np.array(paper)).tolist())
        cv2.polylines(picture, [points], True, ink, line, cv2.LINE_AA)
        boxes.append(np.r_[centre, 2 * half * rng.uniform(0.85, 1.1)])
    return picture, rng.uniform(1.2, 3), boxes


def _lettering(rng: Generator) -> tuple[Image, float, list[Array]]:
    """A packet or a jumper, whose O and D are one ink inside another."""
    ground, ink = _two_inks(rng)
    picture, boxes = filled(_SIDE, _SIDE // 2, ground), []
    for row, column in np.ndindex(2, 6):
        centre = np.array([20 + 40 * column, 30 + 60 * row])
        write(picture, rng.choice(list("OD0QBA8PGUo")), centre, rng.uniform(30, 40), ink)
        boxes.append(np.r_[centre, 34, 44])
    return picture, rng.uniform(1.5, 4), boxes


def _frames(rng: Generator) -> tuple[Image, float, list[Array]]:
    """A photo frame, a screen or a label: rectangles in one another, but some black, white or green."""
    size = np.array([_SIDE // 2, round(_SIDE * rng.uniform(0.55, 0.9))])
    strangers = [(25, 25, 25), (235, 238, 240), random_colour(rng, (95, 150), (0.5, 1), (0.4, 0.9))]
    colours = [random_inks(rng)[rng.integers(3)], strangers[rng.integers(3)], strangers[rng.integers(3)]]
    if rng.random() < 0.5:
        colours[:2] = colours[1::-1]
    picture = filled(*size, colours[0])
    for colour, inset in zip(colours[1:], (rng.uniform(0.08, 0.18), rng.uniform(0.24, 0.36)), strict=True):
        cv2.rectangle(picture, np.int32(size * inset), np.int32(size * (1 - inset)), colour, -1)
    return picture, rng.uniform(0.8, 2), [np.r_[size / 2, size]]
