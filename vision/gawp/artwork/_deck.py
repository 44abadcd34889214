"""The printable deck: nine cards to a sheet, edge to edge, so that one cut serves two cards."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import product
from typing import TypeAlias

from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from gawp.artwork._faces import BOLD, CARD_HEIGHT, CARD_WIDTH, LOW_INK, draw_back, draw_face, draw_help
from gawp.artwork._leaflet import draw_leaflet
from gawp.rules import FACES, Card, beaten_by

Drawing: TypeAlias = Callable[[Canvas], None]

_PAPERS = {"a4": A4, "letter": LETTER}
_COLUMNS = _ROWS = 3
_PER_SHEET = _COLUMNS * _ROWS
_MARGIN_MARK = 6.0  # mm outside the cards; Letter leaves 7.7
_CROSS_ARM = 1.5  # mm where cards meet, for scissors and for when the margins are cut off


def deck_pdf(paper: str, copies: int, backs: bool, marks: bool, low_ink: bool = False) -> bytes:
    """Return a PDF of every face `copies` times, help cards, and the rules.

    With `backs`, those follow each sheet.
    """
    style = LOW_INK if low_ink else BOLD
    faces: list[Drawing] = [
        partial(draw_face, card=card, style=style, marks=marks) for card in _printing_order()
    ]
    cards = faces * copies + [partial(draw_help, style=style)] * _PER_SHEET
    sheets = [cards[start : start + _PER_SHEET] for start in range(0, len(cards), _PER_SHEET)]
    canvas = Canvas(None, pagesize=_PAPERS[paper], invariant=True)
    canvas.setTitle("Gawp: a printable deck")
    canvas.setAuthor("Gawp")
    canvas.setViewerPreference("PrintScaling", "None")
    advice = [f"Print at 100% (actual size): each card is {CARD_WIDTH:g} × {CARD_HEIGHT:g} mm"]
    if backs:
        canvas.setViewerPreference("Duplex", "DuplexFlipLongEdge")
        advice.append("Print on both sides, flipped on the long edge")
    for number, sheet in enumerate(sheets, 1):
        with _page(canvas, paper):
            _draw_cards(canvas, sheet)
            _draw_cut_marks(canvas)
            _draw_captions(canvas, [f"Gawp, sheet {number} of {len(sheets)}", *advice])
        if backs:
            with _page(canvas, paper):
                _draw_cards(canvas, [partial(draw_back, style=style)] * _PER_SHEET)
    with _page(canvas, paper):
        draw_leaflet(canvas, style, marks)
    return bytes(canvas.getpdfdata())


def _printing_order() -> Iterator[Card]:
    """Yield the faces in the order in which they are printed.

    Each row is a three, so any one sheet has every ink in every rectangle and will do to calibrate.
    """
    for face in FACES[: len(FACES) // 3]:
        for _ in range(3):
            yield face
            face = Card(beaten_by(face.colours))


@contextmanager
def _page(canvas: Canvas, paper: str) -> Iterator[None]:
    """Draw one page within the block.

    Millimetres from the middle of the page: a centred grid is what makes the two sides line up.
    """
    width, height = _PAPERS[paper]
    canvas.transform(mm, 0, 0, mm, width / 2, height / 2)
    yield
    canvas.showPage()


def _draw_cards(canvas: Canvas, cards: Sequence[Drawing]) -> None:
    for place, draw in enumerate(cards):
        row, column = divmod(place, _COLUMNS)
        canvas.saveState()
        canvas.translate((column - (_COLUMNS - 1) / 2) * CARD_WIDTH, ((_ROWS - 1) / 2 - row) * CARD_HEIGHT)
        draw(canvas)
        canvas.restoreState()


def _draw_cut_marks(canvas: Canvas) -> None:
    canvas.setStrokeGray(0.45)
    canvas.setLineWidth(0.12)
    for column, row in product(range(_COLUMNS + 1), range(_ROWS + 1)):
        x, y = (column - _COLUMNS / 2) * CARD_WIDTH, (row - _ROWS / 2) * CARD_HEIGHT
        left, right, down, up = (
            _MARGIN_MARK if at_edge else _CROSS_ARM
            for at_edge in (column == 0, column == _COLUMNS, row == 0, row == _ROWS)
        )
        canvas.lines([(x - left, y, x + right, y), (x, y - down, x, y + up)])


def _draw_captions(canvas: Canvas, captions: Sequence[str]) -> None:
    """Write the captions up the left margin, the only one that is wide enough on both papers: one beside each
    row.
    """
    canvas.rotate(90)
    canvas.setFillGray(0.35)
    canvas.setFont("Helvetica", 2.6)
    for row, caption in enumerate(captions):
        canvas.drawCentredString(row * CARD_HEIGHT - CARD_HEIGHT, _COLUMNS * CARD_WIDTH / 2 + 2, caption)
