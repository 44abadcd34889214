"""Our own cards as vector drawings. Each is drawn about the origin, in millimetres."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from reportlab.lib.colors import Color
from reportlab.pdfgen.canvas import Canvas

from gawp.drawing import CHARCOAL, INK_COLOURS, LETTER_COLOURS, PALE_INK_COLOURS, WHITE, Rgb
from gawp.rules import INK_NAMES, INKS, Card

CARD_WIDTH, CARD_HEIGHT = 63.0, 88.0  # poker size, so that common sleeves fit
_MARK_SIZE = 7.0  # a font size that makes capitals 5 mm high: legible, and a small part of any ring
_BACK_COLOUR: Rgb = (44, 74, 66)  # like none of the inks
_CAPITAL_HEIGHT = 0.72  # of Helvetica's size


@dataclass(frozen=True)
class Style:
    rectangles: tuple[tuple[float, float], ...]  # The white border round them forgives a crooked cut.
    keyline: Rgb  # shows all three rectangles even where neighbours share an ink
    keyline_width: float
    inks: Mapping[str, Rgb]
    letters: Mapping[str, Rgb]
    solid_back: bool


BOLD = Style(((55, 80), (37, 56), (19, 30)), CHARCOAL, 0.5, INK_COLOURS, LETTER_COLOURS, solid_back=True)
LOW_INK = Style(
    ((52, 76), (35, 53), (18, 29)),
    WHITE,
    1.9,
    PALE_INK_COLOURS,
    dict.fromkeys(INKS, CHARCOAL),
    solid_back=False,
)


def _colour(rgb: Rgb) -> Color:
    return Color(*(level / 255 for level in rgb))


def draw_face(canvas: Canvas, card: Card, style: Style, marks: bool) -> None:
    """Draw one card.

    With `marks`, each rectangle bears its ink's letter, so the card reads downwards as it is typed.
    """
    _set_pen(canvas, style.keyline_width, style.keyline)
    outer, middle, inner = (height / 2 for _, height in style.rectangles)
    mark_heights = ((outer + middle) / 2, (middle + inner) / 2, 0)
    for ink, (width, height), mark_height in zip(card.colours, style.rectangles, mark_heights, strict=True):
        canvas.setFillColor(_colour(style.inks[ink]))
        canvas.rect(-width / 2, -height / 2, width, height, fill=True)
        if marks:
            write(canvas, ink, 0, mark_height, _MARK_SIZE, style.letters[ink])


def draw_back(canvas: Canvas, style: Style) -> None:
    width, height = style.rectangles[0]
    _set_pen(canvas, 0.6, _BACK_COLOUR)
    canvas.setFillColor(_colour(_BACK_COLOUR))
    canvas.roundRect(-width / 2, -height / 2, width, height, 4, fill=style.solid_back)
    canvas.setFillColor(_colour(WHITE))
    for side in (-1, 1):  # a pair of staring eyes
        canvas.circle(side * 8, 0, 7, fill=True)
    canvas.setFillColor(_colour(CHARCOAL))
    for side in (-1, 1):
        canvas.circle(side * 6.5, 0, 3, stroke=False, fill=True)
    for _ in range(2):
        write(canvas, "GAWP", 0, -22, 12, WHITE if style.solid_back else _BACK_COLOUR)
        canvas.rotate(180)


def draw_help(canvas: Canvas, style: Style) -> None:
    write(canvas, "GAWP", 0, 35, 8)
    lines = (
        "Each colour beats the next.",
        "A pair: all three rectangles of one",
        "card beat those of the other.",
    )
    for row, line in enumerate(lines):
        write(canvas, line, 0, -26 - 4.6 * row, 3.3, font="Helvetica")
    canvas.translate(0, 3)
    draw_circle(canvas, style)


def draw_circle(canvas: Canvas, style: Style) -> None:
    """Draw the three inks, each with an arrow to the one that it beats."""
    radius = 16
    for step, ink in enumerate(INKS):
        angle = 90 - 120 * step
        x, y = radius * math.cos(math.radians(angle)), radius * math.sin(math.radians(angle))
        canvas.setFillColor(_colour(style.inks[ink]))
        canvas.circle(x, y, 7.5, stroke=False, fill=True)
        write(canvas, INK_NAMES[ink].upper(), x, y, 3.1, style.letters[ink])
        _draw_arrow(canvas, radius, angle - 36, 38)


def _draw_arrow(canvas: Canvas, radius: float, start: float, sweep: float) -> None:
    """Draw an arrow clockwise round the origin; angles in degrees."""
    canvas.saveState()
    canvas.rotate(start - sweep)
    _set_pen(canvas, 1, CHARCOAL)
    canvas.setFillColor(_colour(CHARCOAL))
    canvas.arc(-radius, -radius, radius, radius, -1, sweep + 1)
    head = canvas.beginPath()
    head.moveTo(radius - 1.9, 0.2)
    head.lineTo(radius + 1.9, -0.2)
    head.lineTo(radius - 0.4, -3.4)
    canvas.drawPath(head, stroke=False, fill=True)
    canvas.restoreState()


def _set_pen(canvas: Canvas, width: float, rgb: Rgb) -> None:
    canvas.setStrokeColor(_colour(rgb))
    canvas.setLineWidth(width)


def write(
    canvas: Canvas,
    text: str,
    x: float,
    y: float,
    size: float,
    rgb: Rgb = CHARCOAL,
    font: str = "Helvetica-Bold",
) -> None:
    """Write text with its middle at (x, y)."""
    canvas.setFillColor(_colour(rgb))
    canvas.setFont(font, size)
    canvas.drawCentredString(x, y - size * _CAPITAL_HEIGHT / 2, text)
