"""Things on a table that are not Gawp cards. Each is a sprite, and its width in card widths."""

import cv2
import numpy as np
from numpy.random import Generator

from gawp.common._arrays import Array, Image
from synthetic.photos.decks import Deck, back, help_card, random_inks
from synthetic.photos.paint import Bgr, cut_out, filled, random_colour, write
from synthetic.photos.surfaces import sample_photo

Thing = tuple[Image, float]
_WIDTH = 96  # pixels to a card width


def foreign_card(deck: Deck, rng: Generator, width: int = _WIDTH) -> Image:
    """A card of another game: white, with symbols, pips or a picture."""
    height = round(width * deck.aspect)
    picture = filled(width, height, deck.paper)
    colour = rng.choice([random_inks(rng)[0], random_colour(rng, saturation=(0.6, 1)), (20, 20, 20)]).tolist()
    style = rng.random()
    if style < 0.7:
        _draw_symbols(picture, rng, colour)
    elif style < 0.85:
        for x, y in rng.uniform(0.2, 0.8, (rng.integers(1, 10), 2)):
            pip = (x * width, y * height) + np.array([[-3, 0], [0, -4], [3, 0], [0, 4]]) * width / 28
            cv2.fillConvexPoly(picture, pip.astype(np.int32), colour, cv2.LINE_AA)
    elif style < 0.97:
        edge = width // 7
        picture[edge:-edge, edge:-edge] = _mosaic(rng, width - 2 * edge, height - 2 * edge)
    if style > 0.7:
        write(picture, rng.choice(list("AKQJ29")), (width / 10, height / 10), width / 9, colour)
    return cut_out(picture, deck.radius * width)


def abstract_card(deck: Deck, rng: Generator, width: int = _WIDTH) -> Image:
    """A card in the deck's own paper and inks, with shapes strewn on it that do not nest."""
    size = width, round(width * deck.aspect)
    picture, sides = filled(*size, deck.paper), rng.choice([3, 4, 5, 24])
    line, stretch = int(rng.choice([-1, -1, max(1, width // 25)])), rng.uniform(0.4, 1.6)
    for along in np.linspace(0.22, 0.78, rng.integers(2, 6)):
        turn = (np.arange(sides) + rng.integers(2) / 2) * 2 * np.pi / sides
        outline = np.stack([np.cos(turn) * stretch, np.sin(turn)], axis=1) * rng.uniform(0.1, 0.22) * width
        centre = np.array([rng.uniform(0.3, 0.7), along]) * size
        cv2.drawContours(
            picture, [np.int32(outline + centre)], 0, deck.inks[rng.integers(3)], line, cv2.LINE_AA
        )
    return cut_out(picture, deck.radius * width)


def _draw_symbols(picture: Image, rng: Generator, colour: Bgr) -> None:
    height, width = picture.shape[:2]
    turn = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    circle = np.stack([np.cos(turn), np.sin(turn)], axis=1)
    outline = np.sign(circle) * np.abs(circle) ** rng.choice([0.05, 0.6, 1, 2])  # bar, lozenge, oval, diamond
    outline[:, 1] += 0.5 * np.sin(outline[:, 0] * 3.5) * (rng.random() < 0.25)
    outline *= width * rng.uniform(0.28, 0.38), height * rng.uniform(0.08, 0.12)
    count, fill = rng.integers(1, 4), rng.choice([0, 0.3, 1])
    tint = [
        fill * ink + (1 - fill) * paper for ink, paper in zip(colour, picture[0, 0].tolist(), strict=True)
    ]
    for row in np.arange(count) - (count - 1) / 2:
        points = (outline + np.array([width / 2, height * (0.5 + 0.28 * row)])).astype(np.int32)
        cv2.fillPoly(picture, [points], tint, cv2.LINE_AA)
        cv2.polylines(picture, [points], True, colour, max(1, width // 50), cv2.LINE_AA)


def _mosaic(rng: Generator, width: int, height: int) -> Image:
    if rng.random() < 0.4:
        return sample_photo(rng, width, height)
    palette = np.uint8([*random_inks(rng), (20, 20, 20), (240, 240, 240)])
    cells = palette[rng.integers(len(palette), size=rng.integers(4, 14, 2))]
    return cv2.resize(cells, (width, height), interpolation=cv2.INTER_NEAREST)


def _tiles(rng: Generator) -> Thing:
    """A puzzle cube or a colour chart: square patches on black."""
    rows = int(rng.integers(2, 7))
    columns, cell = rows + 2 * int(rng.integers(2)), 40
    picture = filled(columns * cell, rows * cell, random_colour(rng, value=(0.02, 0.2)))
    palette = [*random_inks(rng), (240, 240, 240), *(random_colour(rng, value=(0.5, 1)) for _ in range(3))]
    gap, radius = int(rng.integers(2, 7)), rng.uniform(0, 7)
    for row, column in np.ndindex(rows, columns):
        tile = cut_out(filled(cell - 2 * gap, cell - 2 * gap, palette[rng.integers(len(palette))]), radius)
        place = picture[
            row * cell + gap : (row + 1) * cell - gap, column * cell + gap : (column + 1) * cell - gap
        ]
        np.copyto(place, tile[..., :3], where=tile[..., 3:] > 127)
    return cut_out(picture, 4), columns * rng.uniform(0.5, 1.5)


def _crockery(rng: Generator) -> Thing:
    sprite = np.zeros((_WIDTH, _WIDTH, 4), np.uint8)
    for radius in (0.49, rng.uniform(0.3, 0.45), rng.uniform(0, 0.3)):
        colour = random_inks(rng)[rng.integers(3)] if rng.random() < 0.5 else random_colour(rng)
        cv2.circle(sprite, (_WIDTH // 2, _WIDTH // 2), int(radius * _WIDTH), (*colour, 255), -1)
    return sprite, rng.uniform(0.9, 2.5)


def _box(rng: Generator) -> Thing:
    """The game's box, a book or a packet: printed, and larger than a card."""
    height = round(_WIDTH * rng.uniform(1, 1.7))
    inks = random_inks(rng)
    picture = (
        sample_photo(rng, _WIDTH, height)
        if rng.random() < 0.4
        else filled(_WIDTH, height, inks[rng.integers(3)])
    )
    for _ in range(rng.integers(4)):
        corner = rng.integers(0, _WIDTH, 2)
        cv2.rectangle(picture, corner, corner + rng.integers(8, 50, 2), inks[rng.integers(3)], -1)
    for word in ("GAWP", "ages 6 and up")[: rng.integers(1, 3)]:
        colour = (245, 245, 245) if rng.random() < 0.5 else (20, 20, 20)
        write(
            picture,
            word,
            (_WIDTH / 2, height * rng.uniform(0.15, 0.85)),
            _WIDTH * rng.uniform(0.7, 0.9),
            colour,
        )
    return cut_out(picture, 2), rng.uniform(1.1, 3)


def _slab(rng: Generator) -> Thing:
    """A phone, a coaster or a pen: plain, and not both the colour and the shape of a card."""
    if rng.random() < 0.4:
        return cut_out(filled(16, 16 * int(rng.integers(4, 12)), random_inks(rng)[rng.integers(3)]), 4), 0.3
    hue, saturation = ((90, 160), (0.3, 1)) if rng.random() < 0.3 else ((0, 360), (0, 0.12))
    colour = random_colour(rng, hue, saturation, (0.03, 1))
    return cut_out(filled(_WIDTH, round(_WIDTH * rng.uniform(1, 2.1)), colour), 8), rng.uniform(0.6, 1.8)


def random_thing(deck: Deck, rng: Generator) -> Thing:
    kind = rng.integers(10)
    if kind < 6:
        return (back, back, back, help_card, foreign_card, foreign_card)[kind](deck, rng, _WIDTH), 1
    return (_tiles, _crockery, _box, _slab)[kind - 6](rng)


def thumb(rng: Generator) -> Thing:
    """A thumb at the top of the sprite, on the fist that pinches some cards."""
    sprite = np.zeros((400, 100, 4), np.uint8)
    skin = np.array(random_colour(rng, (5, 32), (0.15, 0.62), (0.22, 0.98)))
    sprite[..., :3] = skin
    tip, thick = (int(rng.integers(35, 65)), 16), int(rng.integers(18, 30))
    cv2.line(sprite, (50, 130), (50, 400), (*skin, 255), int(rng.integers(50, 70)))
    cv2.ellipse(sprite, (50, 110), (46, 55), 0, 0, 360, (*skin, 255), -1)
    cv2.line(sprite, (50, 90), tip, (*0.75 * skin, 255), thick + 3)
    cv2.line(sprite, (50, 95), tip, (*skin, 255), thick)
    cv2.ellipse(sprite, tip, (thick // 3, thick // 2 - 2), 0, 0, 360, (*(0.7 * skin + 70), 255), -1)
    return sprite, rng.uniform(0.9, 1.4)


def arm(rng: Generator) -> Thing:
    """A hand at the top of the sprite, and its sleeve, which is often the colour of an ink."""
    sprite = np.zeros((640, 160, 4), np.uint8)
    skin = (*random_colour(rng, (10, 32), (0.2, 0.62), (0.25, 0.98)), 255)
    sleeve = (*(random_inks(rng)[rng.integers(3)] if rng.random() < 0.6 else random_colour(rng)), 255)
    sprite[..., :3] = skin[:3]
    cv2.line(sprite, (80, 160), (80, 640), skin, int(rng.integers(55, 80)))
    cv2.ellipse(sprite, (80, 135), (45, 55), 0, 0, 360, skin, -1)
    spread = rng.uniform(0.5, 1.1)
    for finger, tip in zip(np.arange(-2, 3), (95, 35, 15, 22, 50), strict=True):
        cv2.line(sprite, (80 + 17 * finger, 130), (int(80 + 30 * finger * spread), tip), skin, 19)
    cv2.rectangle(sprite, (33, int(rng.integers(200, 700))), (127, 700), sleeve, -1)
    roundness: Array = 1 - rng.uniform(0, 0.9) * np.linspace(-1, 1, 160)[:, None] ** 2
    sprite[..., :3] = sprite[..., :3] * roundness
    return sprite, rng.uniform(2, 3)
