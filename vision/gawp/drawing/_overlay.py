"""A table drawn over its photo: numbered cards, the colours read, and arrows from winner to loser."""

from collections.abc import Sequence
from itertools import cycle, pairwise

import cv2
import numpy as np
import PIL.Image
from PIL import ImageDraw, ImageFont

from gawp.common import Array, Image
from gawp.drawing._palette import CHARCOAL, INK_COLOURS, LETTER_COLOURS, ORANGE, WHITE, Rgb
from gawp.reading import SeenCard, Table

_OVERSAMPLING = 2  # Pillow draws with hard edges, which shrinking smooths
_ARROW_COLOURS: tuple[Rgb, ...] = (  # none like an ink
    (255, 255, 255), (94, 234, 170), (255, 140, 220), (130, 225, 255), (200, 170, 255), (200, 245, 110),
)  # fmt: skip
_BOW = 0.14  # of an arrow's length: a straight one would run over the other cards of its row
_SMALLEST_UNIT = 13  # pixels: the least height of a legible label


def annotate(image: Image, table: Table, threes: bool = False) -> Image:
    """Return a copy of the picture with the table drawn on it.

    The picture may be a reduced one of the table's.
    """
    height, width = image.shape[:2]
    layer = PIL.Image.new("RGBA", (width * _OVERSAMPLING, height * _OVERSAMPLING))
    scale = np.array(layer.size) / (table.width, table.height)
    outlines = {seen.id: (np.array(seen.corners) + 0.5) * scale for seen in table.cards}
    pen = _Pen(layer, _unit(list(outlines.values()), layer.width))
    for seen in table.cards:
        pen.outline(outlines[seen.id], WHITE if seen.card else ORANGE)
    matches: Sequence[tuple[int, ...]] = [(*ids, ids[0]) for ids in table.threes] if threes else table.pairs
    for match, colour in zip(matches, cycle(_ARROW_COLOURS)):
        for winner, loser in pairwise(match):
            pen.arrow(outlines[winner].mean(axis=0), outlines[loser].mean(axis=0), colour)
    for seen in table.cards:
        pen.label(seen, outlines[seen.id])
    picture = PIL.Image.fromarray(cv2.cvtColor(image, cv2.COLOR_BGR2RGB))
    smooth = layer.reduce(_OVERSAMPLING)
    picture.paste(smooth, mask=smooth)
    return cv2.cvtColor(np.asarray(picture), cv2.COLOR_RGB2BGR)


def _unit(outlines: Sequence[Array], width: int) -> float:
    """Return a label's height, such that it fits across a card. All other sizes follow from it."""
    sides = [np.sqrt(cv2.contourArea(outline.astype(np.float32))) for outline in outlines] or [0]
    return float(max(_SMALLEST_UNIT * _OVERSAMPLING, min(np.median(sides) / 5.5, width / 30)))


class _Pen:
    def __init__(self, layer: PIL.Image.Image, unit: float) -> None:
        self._draw = ImageDraw.Draw(layer)
        self._size = np.array(layer.size)
        self._unit = unit
        self._font = ImageFont.load_default(0.68 * unit)

    def outline(self, corners: Array, colour: Rgb) -> None:
        loop = np.vstack([corners, corners[:2]])
        self._line(loop, CHARCOAL, 0.16)
        self._line(loop, colour, 0.08)

    def arrow(self, start: Array, end: Array, colour: Rgb) -> None:
        unit, chord = self._unit, end - start
        along = np.linspace(0, 1, 120)[:, None]
        curve = start + along * chord + 4 * along * (1 - along) * _BOW * chord[::-1] * (1, -1)
        # Stopping short keeps apart the heads of arrows that meet at one card.
        clear = np.linalg.norm(curve - end, axis=1)
        shaft = curve[clear > 1.2 * unit]
        if len(shaft) < 2:
            return
        heading = (end - shaft[-1]) / np.linalg.norm(end - shaft[-1]) * unit
        across = heading[::-1] * (0.36, -0.36)
        head = shaft[-1] + np.array([across, 0.8 * heading, -across])
        for ink, spread in ((CHARCOAL, 0.12), (colour, 0.0)):
            self._line(shaft, ink, 0.15 + spread)
            self._line(np.vstack([head, head[:2]]), ink, 0.04 + spread)
            self._draw.polygon(head.ravel().tolist(), fill=ink)
            self._draw.circle(tuple(start), (0.2 + spread / 2) * unit, fill=ink)

    def label(self, seen: SeenCard, corners: Array) -> None:
        """Draw the id, then a chip for each rectangle, astride the card's top edge."""
        unit = self._unit
        size = np.array([3.75 if seen.colours else 2.1, 1]) * unit
        top_edge = min((corners + np.roll(corners, 1, axis=0)) / 2, key=lambda middle: middle[1])
        left, top = np.clip(top_edge - size * (0.5, 0.35), 0, np.maximum(self._size - size, 0))
        self._draw.rounded_rectangle((left, top, left + size[0], top + unit), 0.3 * unit, fill=CHARCOAL)
        self._text(left + 0.62 * unit, top, str(seen.id), WHITE)
        for place, ink in enumerate(seen.colours or "?"):
            middle = left + (1.58 + 0.83 * place) * unit
            chip = (middle - 0.38 * unit, top + 0.12 * unit, middle + 0.38 * unit, top + 0.88 * unit)
            self._draw.rounded_rectangle(chip, 0.18 * unit, fill=INK_COLOURS.get(ink, ORANGE))
            self._text(middle, top, ink, LETTER_COLOURS.get(ink, CHARCOAL))

    def _line(self, points: Array, colour: Rgb, width: float) -> None:
        self._draw.line(points.ravel().tolist(), colour, max(1, round(width * self._unit)), joint="curve")

    def _text(self, middle: float, top: float, text: str, colour: Rgb) -> None:
        place = (middle, top + 0.745 * self._unit)
        self._draw.text(place, text, colour, self._font, anchor="ms", stroke_width=0.018 * self._unit)
