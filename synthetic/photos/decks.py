"""Made-up Gawp decks. The retail deck's look is unknown, so every part of it varies."""

from dataclasses import dataclass, replace
from typing import Literal

import cv2
import numpy as np
from numpy.random import Generator, default_rng

from gawp.common._arrays import Array, Image
from gawp.rules.cards._cards import INKS
from synthetic.photos.finishes import TEXTURES, Texture, add_badge, add_lettering, inked, unsteady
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
    line: float = 0  # the rectangles are outlines of this width, with bare paper between them
    solid_centre: bool = False  # but the inner one is filled in
    ends: tuple[float, float] = (0, 0)  # paper beyond the border, at the head and the foot
    texture: Texture = ""
    wobble: float = 0  # by how much a hand has drawn the lines astray
    badge: float = 0  # width of a logo on the inner rectangle
    lettered: bool = False  # a caption or an index is printed near the edge
    shape: Literal["box", "oval", "diamond", "bars"] = "box"  # no network learns from the last two
    seed: int = 0  # for the details of texture, wobble and print

    def rectangles(self) -> Array:
        """The outer, middle and inner rectangles as left, top, right, bottom, in fractions of the card."""
        head, foot = np.divide(self.ends, self.aspect)
        outer = 0.5 - np.array([self.border, self.border / self.aspect + (head + foot) / 2])
        halves = np.array([(1, 1), self.middle, self.inner]) * outer
        centres = np.array([0.5, 0.5 + (head - foot) / 2]) + (outer - halves) * self.offset
        return np.hstack([centres - halves, centres + halves])

    def boxes(self) -> Array:
        """The bounds of the rings, in the same form. They run midway between outlines."""
        rectangles = self.rectangles()
        if not self.line:
            return rectangles
        insides = rectangles[:2] + self.line * np.array([1, 1 / self.aspect, -1, -1 / self.aspect])
        half_gaps = (rectangles[1:] - insides) / 2
        return (rectangles - half_gaps[[0, 0, 1]]).clip(0, 1)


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


def any_deck(rng: Generator) -> Deck:
    """A deck as any publisher or child might make it: with margins, outlines, textures or print."""

    def sometimes(chance: float, low: float, high: float) -> float:
        return rng.uniform(low, high) * (rng.random() < chance)

    deck = random_deck(rng, concentric=rng.random() < 0.85, unusual=rng.random() < 0.25)
    outlined = rng.random() < 0.42
    margins = (0.1, 0.25) if rng.random() < (0.2 if outlined else 0.5) else (0.04 * outlined, 0.11)
    deck = replace(
        deck,
        aspect=rng.uniform(1.05, 1.9) if rng.random() < 0.1 else deck.aspect,
        paper=_any_paper(rng) if rng.random() < 0.45 else deck.paper,
        border=rng.uniform(*margins),
        ends=[(0, 0), (0, rng.uniform(0.08, 0.3)), (rng.uniform(0.03, 0.2),) * 2][
            rng.choice(3, p=[0.8, 0.1, 0.1])
        ],
        rounding=sometimes(0.25, 0.02, 0.18),
        texture=TEXTURES[rng.integers(len(TEXTURES))] if rng.random() < (0.1 if outlined else 0.36) else "",
        wobble=sometimes(0.22, 0.003, 0.018),
        badge=sometimes(0.22, 0.5, 1.05) * min(0.36, deck.inner[0]),
        lettered=rng.random() < 0.2,
        shape="oval" if rng.random() < 0.04 else "box",
        seed=int(rng.integers(1 << 30)),
    )
    deck = replace(deck, badge=deck.badge * (1 - 2 * deck.border))
    if not outlined:
        return deck
    room = np.diff(deck.rectangles()[:, 0]).min() if not any(deck.offset) else 0.11
    line = max(0.014, room * rng.uniform(0.1, 0.8))
    keyline = deck.keyline if line > 0.06 and rng.random() < 0.2 else None
    return replace(deck, line=line, solid_centre=rng.random() < 0.4, keyline=keyline, marks="")


def _any_paper(rng: Generator) -> Bgr:
    """Black, cream, brown, grey, pastel, green or purple: any colour that is not an ink's."""
    kinds = (
        ((0, 360), (0, 0.3), (0.04, 0.18)),
        ((0, 360), (0, 0.3), (0.04, 0.18)),
        ((30, 55), (0.08, 0.24), (0.85, 1)),
        ((22, 36), (0.3, 0.48), (0.45, 0.8)),
        ((0, 360), (0, 0.08), (0.25, 0.85)),
        ((0, 360), (0.08, 0.22), (0.8, 1)),
        ((95, 165), (0.3, 0.9), (0.2, 0.8)),
        ((275, 305), (0.3, 0.8), (0.25, 0.7)),
    )
    return random_colour(rng, *kinds[rng.integers(len(kinds))])


def random_inks(rng: Generator) -> tuple[Bgr, Bgr, Bgr]:
    return (
        random_colour(rng, (-18, 15), (0.6, 0.98), (0.45 if rng.random() < 0.3 else 0.7, 1)),
        random_colour(rng, (39, 68), (0.33 if rng.random() < 0.4 else 0.7, 1), (0.72, 1)),
        random_colour(rng, (192, 243), (0.5, 1), (0.3, 0.92)),
    )


def face(deck: Deck, colours: str, width: int = 160) -> Image:
    """A card's sprite, upright."""
    size = width, round(width * deck.aspect)
    inks = [INKS.index(ink) for ink in colours]
    paints = {
        ink: inked(size, deck.inks[ink], deck.paper, deck.texture, default_rng([deck.seed, ink]))
        for ink in set(inks)
    }
    paper = filled(*size, deck.paper)
    picture = paper if deck.border else paints[inks[0]]
    boxes, outwards = deck.rectangles() * np.tile(size, 2), width * np.array([-1, -1, 1, 1])
    if deck.shape == "bars":  # side by side, the outer one's at the head
        boxes[:, 1], boxes[:, 3] = (size[1] * (np.array([0.08, 0.42, 0.72]) + deep) for deep in (0, 0.22))
    for ring, (box, ink) in enumerate(zip(boxes, inks, strict=True)):
        if deck.keyline and (ring or deck.border):
            half_line = deck.keyline_width / 2 * outwards
            picture = blend(picture, filled(*size, deck.keyline), _inside(deck, size, box + half_line))
            box = box - half_line
        picture = blend(picture, paints[ink], _inside(deck, size, box))
        if deck.line and not (deck.solid_centre and ring == 2):
            picture = blend(picture, paper, _inside(deck, size, box - deck.line * outwards))
    if deck.marks:
        _mark(picture, deck, colours, boxes)
    if deck.wobble:
        picture = unsteady(picture, deck.wobble, default_rng([deck.seed, *inks]))
    if deck.badge:
        add_badge(
            picture, boxes[2].reshape(2, 2).mean(axis=0), deck.badge, deck.paper, default_rng(deck.seed)
        )
    if deck.lettered:
        add_lettering(picture, deck.paper, default_rng(deck.seed))
    return cut_out(picture, deck.radius * width)


def _inside(deck: Deck, size: tuple[int, int], box: Array) -> Array:
    """Return the share of each pixel that lies within the deck's shape, fitted to that box."""
    halves = np.maximum((box[2:] - box[:2]) / 2, 0.01)
    x, y = (
        np.abs(np.arange(side) + 0.5 - middle).astype(np.float32)
        for side, middle in zip(size, (box[:2] + box[2:]) / 2, strict=True)
    )
    if deck.shape in ("oval", "diamond"):
        power = 2 if deck.shape == "oval" else 1
        reach = ((x / halves[0]) ** power + (y[:, None] / halves[1]) ** power) ** (1 / power)
        return np.clip(0.5 + (1 - reach) * halves.min(), 0, 1)
    radius = max(min(deck.rounding * size[0], 2 * halves.min() / 3), 0.5)
    x, y = np.maximum(x - halves[0] + radius, 0), np.maximum(y - halves[1] + radius, 0)
    return np.clip(radius + 0.5 - np.sqrt(x**2 + y[:, None] ** 2, dtype=np.float32), 0, 1)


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
