from collections import Counter

import numpy as np
import pypdfium2
import pytest

import gawp
from gawp.artwork._deck import deck_pdf
from gawp.rules._cards import FACES

POINTS_PER_MM = 72 / 25.4


def pages(paper="a4", copies=1, backs=False, marks=False, dpi=100):
    document = pypdfium2.PdfDocument(deck_pdf(paper, copies, backs, marks))
    return [page.render(scale=dpi / 72).to_numpy()[..., :3].copy() for page in document]


def inked(page):
    """Left, top, right and bottom of all that is in colour, in pixels."""
    rows, columns = np.nonzero(np.ptp(page, axis=2) > 20)
    return np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1])


@pytest.mark.parametrize(("paper", "dpi"), [("a4", 72), ("letter", 150)])
@pytest.mark.parametrize("marks", [False, True])
def test_the_reader_reads_all_27_faces_and_no_help_card_or_back(paper, dpi, marks):
    tables = [gawp.scan(page) for page in pages(paper, backs=True, marks=marks, dpi=dpi)]
    assert [len(table.cards) for table in tables] == [9, 0, 9, 0, 9, 0, 0, 0]
    assert Counter(seen.card for table in tables for seen in table.cards) == Counter(FACES)


@pytest.mark.parametrize(("paper", "size"), [("a4", (210, 297)), ("letter", (215.9, 279.4))])
def test_the_deck_is_vector_and_true_to_size(paper, size):
    document = pypdfium2.PdfDocument(deck_pdf(paper, 3, False, False))
    assert len(document) == 10
    assert np.array(document[0].get_size()) / POINTS_PER_MM == pytest.approx(size, abs=0.1)
    assert not any(isinstance(part, pypdfium2.PdfImage) for part in document[0].get_objects())
    left, top, right, bottom = inked(document[0].render(scale=4 / POINTS_PER_MM).to_numpy()[..., :3]) / 4
    assert (right - left, bottom - top) == pytest.approx(
        (3 * 63 - 8.5, 3 * 88 - 8.5), abs=0.6
    )  # less borders


def test_backs_lie_behind_their_fronts_when_flipped_on_the_long_edge():
    full_front, full_back, *_, help_front, help_back = pages(backs=True, dpi=50)
    assert inked(full_back[:, ::-1]) == pytest.approx(inked(full_front), abs=2)
    back, front = inked(help_back[:, ::-1]), inked(help_front)
    assert (back[:2] < front[:2]).all()
    assert (back[2:] > front[2:]).all()


def test_marks_letter_every_rectangle():
    text = pypdfium2.PdfDocument(deck_pdf("a4", 1, False, True))[0].get_textpage().get_text_range()
    assert [text.count(ink) for ink in "RYB"] == [9, 9, 9]
