"""Made-up Gawp decks. The retail deck's look is unknown, so every part of it varies."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from gawp._arrays import Array, Image
from gawp.rules._cards import INKS
from synthetic.photos.paint import Bgr, blend, cut_out, filled, random_colour, write


@dataclass(frozen=True)
class Deck:
    """Lengths are in card widths. The defaults are a plain, well-behaved deck."""

    aspect: float = 1.5
    inks: tuple[Bgr, Bgr, Bgr] = ((45, 40, 210), (30, 205, 245), (180, 90, 25))  # red, yellow, blue
    paper: Bgr = (240, 243, 245)
    border: float = 0.06
    keyline: Bgr | None = None
    keyline_width: float = 0.015
    middle: tuple[float, float] = (0.66, 0.68)  # width and height, over the outer rectangle's
    inner: tuple[float, float] = (0.32, 0.36)
    offset: tuple[float, float] = (0, 0)  # how far each rectangle is pushed towards its parent's edge, 0 to 1
    radius: float = 0.06
    rounding: float = 0  # radius of the rectangles' own corners
    marks_in_corners: bool = False
    marks: str = ""  # three signs for colour-blind players, one for each ink

    def boxes(self) -> Array:
        """The outer, middle and inner rectangles as left, top, right, bottom, in fractions of the card."""
        outer = 0.5 - np.array([self.border, self.border / self.aspect])
        halves = np.array([(1, 1), self.middle, self.inner]) * outer
        centres = 0.5 + (outer - halves) * self.offset
        return np.hstack([centres - halves, centres + halves])


def random_deck(rng: Generator, concentric: bool | None = None, unusual: bool = False) -> Deck:
    """`unusual` allows proportions at which a middle rectangle can be taken for an inner one."""
    aspect = rng.uniform(1.3, 1.68)
    middle = rng.uniform(0.46, 0.86) if unusual else rng.uniform(0.57, 0.79)
    inner = (
        rng.uniform(0.14, min(0.64, middle - 0.18)) if unusual else rng.uniform(0.2, min(0.48, middle - 0.2))
    )
    # Rings are scaled copies of the card (1), bands of even width (1 / aspect), or in between.
    squeeze = rng.choice([1, 1 / aspect, rng.uniform(1 / aspect, 1)], p=[0.4, 0.4, 0.2])
    if concentric is None:
        concentric = rng.random() < 0.72
    sideways = rng.uniform(-0.65, 0.65) * (rng.random() < 0.25)
    paper = random_colour(rng, (20, 60), (0, 0.07), (0.88, 1))
    return Deck(
        aspect=aspect,
        inks=random_inks(rng),
        paper=paper,
        border=rng.uniform(0.025, 0.11) * (rng.random() < 0.62),
        keyline=[None, None, random_colour(rng, value=(0.03, 0.16)), (20, 20, 20), paper][rng.integers(5)],
        keyline_width=rng.uniform(0.007, 0.03),
        middle=(middle, 1 - (1 - middle) * squeeze),
        inner=(inner, 1 - (1 - inner) * squeeze),
        offset=(0, 0) if concentric else (sideways, rng.uniform(0.15, 0.78)),
        radius=rng.uniform(0, 0.1),
        marks=rng.choice(["RYB", "o+=", "^*#"]) if rng.random() < 0.1 else "",
    )


def random_inks(rng: Generator) -> tuple[Bgr, Bgr, Bgr]:
    return (
        random_colour(rng, (-18, 15), (0.6, 0.98), (0.45 if rng.random() < 0.3 else 0.7, 1)),
        random_colour(rng, (39, 68), (0.33 if rng.random() < 0.4 else 0.7, 1), (0.72, 1)),
        random_colour(rng, (192, 243), (0.5, 1), (0.3, 0.92)),
    )


def face(deck: Deck, colours: str, width: int = 160) -> Image:
    """A card's sprite, upright."""
    height = round(width * deck.aspect)
    inks = [deck.inks[INKS.index(ink)] for ink in colours]
    picture = filled(width, height, deck.paper if deck.border else inks[0])
    boxes = deck.boxes() * (width, height, width, height)
    half_line = deck.keyline_width * width / 2 * np.array([-1, -1, 1, 1])
    for ring, (box, ink) in enumerate(zip(boxes, inks, strict=True)):
        if deck.keyline and (ring or deck.border):
            picture = _with_box(picture, box + half_line, deck.keyline, deck.rounding * width)
            box = box - half_line
        picture = _with_box(picture, box, ink, deck.rounding * width)
    if deck.marks:
        _mark(picture, deck, colours, boxes)
    return cut_out(picture, deck.radius * width)


def _with_box(picture: Image, box: Array, colour: Bgr, radius: float) -> Image:
    height, width = picture.shape[:2]
    radius = max(min(radius, (box[2:] - box[:2]).min() / 3), 0.5)
    x, y = (
        np.maximum(np.abs(np.arange(size) + 0.5 - (low + high) / 2) - (high - low) / 2 + radius, 0).astype(
            np.float32
        )
        for size, low, high in zip((width, height), box[:2], box[2:], strict=True)
    )
    inside = np.clip(radius + 0.5 - np.sqrt(x**2 + y[:, None] ** 2), 0, 1)
    return blend(picture, filled(width, height, colour), inside)


def _mark(picture: Image, deck: Deck, colours: str, boxes: Array) -> None:
    width = picture.shape[1]
    tops = [*boxes[:, 1], boxes[2, 3]]
    for ring, (ink, box) in enumerate(zip(colours, boxes, strict=True)):
        if deck.marks_in_corners:
            centres, size = [box[:2] + 0.07 * width, box[2:] - 0.07 * width], 0.06
        else:
            centres, size = [((box[0] + box[2]) / 2, (tops[ring] + tops[ring + 1]) / 2)], 0.08
        for centre in centres:
            colour = (20, 20, 20) if ink == "Y" else deck.paper
            write(picture, deck.marks[INKS.index(ink)], centre, size * width, colour)


def back(deck: Deck, rng: Generator, width: int = 160) -> Image:
    """A face-down card, in any of several designs."""
    height = round(width * deck.aspect)
    palette = [*deck.inks, deck.paper, (25, 25, 25), random_colour(rng)]
    ground, figure, lettering = (palette[index] for index in rng.permutation(len(palette))[:3])
    y, x = np.mgrid[:height, :width] / width
    step = rng.uniform(0.05, 0.25)
    patterns = [
        (x + y) % step < step * rng.uniform(0.2, 0.5),
        ((x + y) % step < step / 4) | ((x - y) % step < step / 4),
        np.hypot(x % step - step / 2, y % step - step / 2) < step / 3,
        np.hypot(x - 0.5, y - deck.aspect / 2) % (2 * step) < step,
        np.hypot(x - 0.5, y - deck.aspect / 2) < rng.uniform(0.2, 0.42),
        np.abs(x - 0.5) + np.abs(y / deck.aspect - 0.5) < rng.uniform(0.25, 0.45),
        x < 0,
    ]
    design = rng.integers(len(patterns))
    picture = blend(filled(width, height, ground), filled(width, height, figure), patterns[design])
    if design == len(patterns) - 1 or rng.random() < 0.6:
        write(picture, "GAWP", (width / 2, height / 2), width * rng.uniform(0.6, 0.8), lettering)
    if deck.border:
        cv2.rectangle(picture, (0, 0), (width - 1, height - 1), deck.paper, round(2 * deck.border * width))
    return cut_out(picture, deck.radius * width)


def help_card(deck: Deck, rng: Generator, width: int = 160) -> Image:
    """Three arrows in a circle."""
    height = round(width * deck.aspect)
    picture = filled(width, height, deck.paper)
    centre, radius = np.array([width // 2, height // 2]), round(width * rng.uniform(0.24, 0.38))
    thickness = max(1, round(width * rng.uniform(0.04, 0.12)))
    for third, ink in enumerate(deck.inks):
        start = 120 * third
        cv2.ellipse(picture, centre, (radius, radius), 0, start, start + 85, ink, thickness, cv2.LINE_AA)
        angles = np.radians(start + np.array([85, 85, 112]))
        reaches = radius + np.array([-1.3, 1.3, 0]) * thickness
        head = centre + np.stack([np.cos(angles), np.sin(angles)], axis=1) * reaches[:, None]
        cv2.fillConvexPoly(picture, head.astype(np.int32), ink, cv2.LINE_AA)
    return cut_out(picture, deck.radius * width)
