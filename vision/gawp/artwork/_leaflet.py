"""The page of rules that is printed with the deck. It is drawn about the origin, in millimetres."""

from collections.abc import Mapping, Sequence

from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Frame, Paragraph

from gawp.artwork._faces import CARD_HEIGHT, CARD_WIDTH, Style, draw_circle, draw_face, write
from gawp.rules import Card

_WIDTH, _BOTTOM = 186.0, -130.0  # within the margins of both A4 and Letter
_GUTTER = 8.0
_EXAMPLE_SCALE = 0.27
_EXAMPLES = (  # where, the cards, the word between them, and the caption
    (-70, ("RYY", "YBB"), "beats", "A pair"),
    (-3, ("RYY", "YBB", "BRR"), "beats", "A three"),
    (67, ("RYY", "YRR"), "and", "Swapped: never a pair"),
)
_HEADING = ParagraphStyle("heading", fontName="Helvetica-Bold", fontSize=5, leading=6.4, spaceBefore=3)
_BODY = ParagraphStyle("body", fontName="Helvetica", fontSize=3.7, leading=4.8, spaceAfter=1.6)

_IDEA = {
    "The idea": (
        "Every card has three rectangles: outer, middle and inner. <b>Red beats yellow, yellow beats blue, "
        "and blue beats red.</b>",
        "Two cards are a <b>pair</b> when every rectangle of one beats the same rectangle of the other. "
        "In a <b>three</b>, the first beats the second, the second the third, and the third the first.",
        "The cards of a pair always share a pattern: the same rectangles are alike on both.",
    )
}
_MAIN_GAMES = {
    "Basic: find pairs": (
        "Shuffle, and deal 15 cards face up in 3 rows of 5. Everyone looks at once.",
        "When you see a pair, <b>shout “GAWP” before you touch it</b>, then take it straight away. Nobody "
        "else may take cards meanwhile. Keep the pair; the dealer fills the gaps.",
        "A wrong pair, or a shout with no take, costs 1 of the cards that you have won, if you have any. It "
        "is shuffled into the deck. Wrongly taken cards go back on the table.",
        "If there is no pair, deal 3 more cards. Do not replace those after the next pair.",
        "The game ends when the deck is used up and no pair is left. <b>Most cards wins.</b> Then the deal "
        "passes to the right.",
    ),
    "Advanced: find threes": (
        "Play as in Basic, with 20 cards in 4 rows of 5. A mistake costs 2 cards. If there is no three, deal "
        "4 more.",
    ),
}
_OTHER_GAMES = {
    "Sudden Death, for 2 to 6": (
        "Deal out the whole deck face down. In turn, each player turns one card onto their own face-up pile. "
        "Only the top cards count.",
        "When two tops are a pair, the first to shout takes the other pile, or both piles if neither is "
        "their own. Won cards go under the winner’s top card.",
        "When every card has been turned, most cards wins. For a longer game, shuffle your pile and go on "
        "until one player has every card.",
    ),
    "On your own": (
        "Play Basic or Advanced against the clock. Or deal a row of four, and keep dealing on top of them in "
        "a slow, steady rhythm. Lift out each pair before it is covered. When your hand runs out, gather the "
        "piles, shuffle and go on, until no pair can be made.",
    ),
}


def draw_leaflet(canvas: Canvas, style: Style, marks: bool) -> None:
    write(canvas, "How to play GAWP", 0, 122, 12)
    left, column = -_WIDTH / 2, (_WIDTH - _GUTTER) / 2
    _write_sections(canvas, _IDEA, Frame(left, 60, _WIDTH - 60, 48, 0, 0, 0, 0))
    _write_sections(canvas, _MAIN_GAMES, Frame(left, _BOTTOM, column, 140, 0, 0, 0, 0))
    _write_sections(canvas, _OTHER_GAMES, Frame(_GUTTER / 2, _BOTTOM, column, 140, 0, 0, 0, 0))
    for x, cards, word, caption in _EXAMPLES:
        _draw_example(canvas, x, 42, cards, word, style, marks)
        write(canvas, caption, x, 42 - _EXAMPLE_SCALE * CARD_HEIGHT / 2 - 4, 4)
    canvas.translate(66, 84)
    draw_circle(canvas, style)


def _write_sections(canvas: Canvas, sections: Mapping[str, Sequence[str]], frame: Frame) -> None:
    for heading, paragraphs in sections.items():
        frame.addFromList(
            [Paragraph(heading, _HEADING), *(Paragraph(text, _BODY) for text in paragraphs)], canvas
        )


def _draw_example(
    canvas: Canvas, x: float, y: float, cards: Sequence[str], word: str, style: Style, marks: bool
) -> None:
    step = _EXAMPLE_SCALE * CARD_WIDTH + 8
    for place, colours in enumerate(cards):
        middle = x + (place - (len(cards) - 1) / 2) * step
        if place:
            write(canvas, word, middle - step / 2, y, 3.2, font="Helvetica")
        canvas.saveState()
        canvas.transform(_EXAMPLE_SCALE, 0, 0, _EXAMPLE_SCALE, middle, y)
        draw_face(canvas, Card(colours), style, marks)
        canvas.restoreState()
