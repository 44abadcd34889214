from collections import Counter

import numpy as np
import pypdfium2
import pytest

import gawp
from gawp.artwork._deck import deck_pdf
from gawp.rules.cards._cards import FACES
from gawp.rules.terms._settings import MAX_PLAYERS

POINTS_PER_MM = 72 / 25.4


def pages(paper="a4", copies=1, backs=False, marks=False, low_ink=False, dpi=100):
    document = pypdfium2.PdfDocument(deck_pdf(paper, copies, backs, marks, low_ink))
    return [page.render(scale=dpi / 72).to_numpy()[..., :3].copy() for page in document]


def inked(page):
    """Left, top, right and bottom of all that is in colour, in pixels."""
    rows, columns = np.nonzero(np.ptp(page, axis=2) > 20)
    return np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1])


@pytest.mark.parametrize(
    ("paper", "dpi", "low_ink"), [("a4", 72, False), ("letter", 150, False), ("a4", 72, True)]
)
@pytest.mark.parametrize("marks", [False, True])
def test_the_reader_reads_all_27_faces_and_no_help_card_or_back(paper, dpi, low_ink, marks):
    tables = [
        gawp.scan(page) for page in pages(paper, backs=True, marks=marks, low_ink=low_ink, dpi=dpi)[:-1]
    ]
    assert [len(table.cards) for table in tables] == [9, 0, 9, 0, 9, 0, 0, 0]
    assert Counter(seen.card for table in tables for seen in table.cards) == Counter(FACES)


@pytest.mark.parametrize(("paper", "size"), [("a4", (210, 297)), ("letter", (215.9, 279.4))])
def test_the_deck_is_vector_and_true_to_size(paper, size):
    document = pypdfium2.PdfDocument(deck_pdf(paper, 3, False, False))
    assert len(document) == 11
    assert np.array(document[0].get_size()) / POINTS_PER_MM == pytest.approx(size, abs=0.1)
    assert not any(isinstance(part, pypdfium2.PdfImage) for part in document[0].get_objects())
    left, top, right, bottom = inked(document[0].render(scale=4 / POINTS_PER_MM).to_numpy()[..., :3]) / 4
    assert (right - left, bottom - top) == pytest.approx(
        (3 * 63 - 8.5, 3 * 88 - 8.5), abs=0.6
    )  # less borders


def test_backs_lie_behind_their_fronts_when_flipped_on_the_long_edge():
    front, back, *_ = pages(backs=True, dpi=50)
    assert inked(back[:, ::-1]) == pytest.approx(inked(front), abs=2)


def test_low_ink_uses_much_less():
    bold, pale = (
        sum((255 - page).sum() for page in pages(backs=True, low_ink=low, dpi=20)) for low in (False, True)
    )
    assert pale < bold / 2


def test_the_deck_ends_with_a_help_card_for_every_player_and_all_of_the_rules():
    *_, helps, rules = (
        page.get_textpage().get_text_range()
        for page in pypdfium2.PdfDocument(deck_pdf("letter", 1, False, False))
    )
    assert helps.count("Each colour beats the next") >= MAX_PLAYERS
    for last_words in (
        "alike on both.",
        "deal 4 more.",
        "no pair can be made.",
    ):  # A full column drops its end.
        assert last_words in " ".join(rules.split())


def test_marks_letter_every_rectangle():
    text = pypdfium2.PdfDocument(deck_pdf("a4", 1, False, True))[0].get_textpage().get_text_range()
    assert [text.count(ink) for ink in "RYB"] == [9, 9, 9]
