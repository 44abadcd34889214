"""Our own cards as vector drawings. Each is drawn about the origin, in millimetres."""

import math

from reportlab.lib.colors import Color
from reportlab.pdfgen.canvas import Canvas

from gawp.artwork._palette import CHARCOAL, INK_COLOURS, LETTER_COLOURS, WHITE, Rgb
from gawp.rules._cards import INK_NAMES, INKS, Card

CARD_WIDTH, CARD_HEIGHT = 63.0, 88.0  # poker size, so that common sleeves fit
_RECTANGLES = ((55.0, 80.0), (37.0, 56.0), (19.0, 30.0))  # the white border forgives a crooked cut
_KEYLINE = 0.5  # shows all three rectangles even where neighbours share an ink
_MARK_SIZE = 7.0  # a font size that makes capitals 5 mm high: legible, and a small part of any ring
_MARK_HEIGHTS = (34.0, 21.5, 0.0)  # the middle of each ring's top band, and of the card
_BACK_COLOUR: Rgb = (44, 74, 66)  # like none of the inks
_CAPITAL_HEIGHT = 0.72  # of Helvetica's size


def _colour(rgb: Rgb) -> Color:
    return Color(*(level / 255 for level in rgb))


def draw_face(canvas: Canvas, card: Card, marks: bool) -> None:
    """With `marks`, each rectangle bears its ink's letter, so the card reads downwards as it is typed."""
    _set_pen(canvas, _KEYLINE)
    for ink, (width, height), mark_height in zip(card.colours, _RECTANGLES, _MARK_HEIGHTS, strict=True):
        canvas.setFillColor(_colour(INK_COLOURS[ink]))
        canvas.rect(-width / 2, -height / 2, width, height, fill=True)
        if marks:
            _write(canvas, ink, 0, mark_height, _MARK_SIZE, LETTER_COLOURS[ink])


def draw_back(canvas: Canvas) -> None:
    width, height = _RECTANGLES[0]
    canvas.setFillColor(_colour(_BACK_COLOUR))
    canvas.roundRect(-width / 2, -height / 2, width, height, 4, stroke=False, fill=True)
    canvas.setFillColor(_colour(WHITE))
    for side in (-1, 1):  # a pair of staring eyes
        canvas.circle(side * 8, 0, 7, stroke=False, fill=True)
    canvas.setFillColor(_colour(CHARCOAL))
    for side in (-1, 1):
        canvas.circle(side * 6.5, 0, 3, stroke=False, fill=True)
    for _ in range(2):
        _write(canvas, "GAWP", 0, -22, 12, WHITE)
        canvas.rotate(180)


def draw_help(canvas: Canvas) -> None:
    """The three inks in a circle, each with an arrow to the one that it beats."""
    _write(canvas, "GAWP", 0, 35, 8, CHARCOAL)
    lines = (
        "Each colour beats the next.",
        "A pair: all three rectangles of one",
        "card beat those of the other.",
    )
    for row, line in enumerate(lines):
        _write(canvas, line, 0, -26 - 4.6 * row, 3.3, CHARCOAL, "Helvetica")
    radius = 16
    canvas.translate(0, 3)
    for step, ink in enumerate(INKS):
        angle = 90 - 120 * step
        x, y = radius * math.cos(math.radians(angle)), radius * math.sin(math.radians(angle))
        canvas.setFillColor(_colour(INK_COLOURS[ink]))
        canvas.circle(x, y, 7.5, stroke=False, fill=True)
        _write(canvas, INK_NAMES[ink].upper(), x, y, 3.1, LETTER_COLOURS[ink])
        _draw_arrow(canvas, radius, angle - 36, 38)


def _draw_arrow(canvas: Canvas, radius: float, start: float, sweep: float) -> None:
    """Clockwise round the origin; angles in degrees."""
    canvas.saveState()
    canvas.rotate(start - sweep)
    _set_pen(canvas, 1)
    canvas.setFillColor(_colour(CHARCOAL))
    canvas.arc(-radius, -radius, radius, radius, -1, sweep + 1)
    head = canvas.beginPath()
    head.moveTo(radius - 1.9, 0.2)
    head.lineTo(radius + 1.9, -0.2)
    head.lineTo(radius - 0.4, -3.4)
    canvas.drawPath(head, stroke=False, fill=True)
    canvas.restoreState()


def _set_pen(canvas: Canvas, width: float) -> None:
    canvas.setStrokeColor(_colour(CHARCOAL))
    canvas.setLineWidth(width)


def _write(
    canvas: Canvas, text: str, x: float, y: float, size: float, rgb: Rgb, font: str = "Helvetica-Bold"
) -> None:
    """Text with its middle at (x, y)."""
    canvas.setFillColor(_colour(rgb))
    canvas.setFont(font, size)
    canvas.drawCentredString(x, y - size * _CAPITAL_HEIGHT / 2, text)
