import pytest

from gawp import Card, SeenCard, Table, TableWarning
from gawp.evaluation._scoring import confusion, score
from gawp.evaluation._sidecars import Sidecar


def corners(place, slip=0):
    x = 100 * place + slip
    return ((x, 0), (x + 60, 0), (x + 60, 90), (x, 90))


def scored(truth, read, warned=False, slip=0, placed=True, **remarks):
    """Cards in a row: colours, `?` for a card with none, `-` for an empty place."""
    labels = [
        {"colours": None if text == "?" else text, "corners": corners(place) if placed else None}
        for place, text in enumerate(truth.split())
        if text != "-"
    ]
    cards = tuple(
        SeenCard(place + 1, None if text == "?" else Card(text), corners(place, slip)[::-1], 1)
        for place, text in enumerate(read.split())
        if text != "-"
    )
    warnings = (TableWarning("glare", "Glare."),) * warned
    return score(Table(900, 90, cards, warnings), Sidecar(cards=labels, **remarks))


@pytest.mark.parametrize(
    ("truth", "read", "options", "figures"),
    [
        ("RYB YBR", "RYB YBR", {}, {"right": 2, "perfect": 1}),
        ("RYB", "RYB", {"warned": True}, {"right": 1, "perfect": 1, "needless_warning": 1}),
        ("RYB YBR", "YBR RYB", {}, {"wrong": 2, "silent": 1}),
        ("RYB YBR", "RYB ?", {}, {"right": 1, "unsure": 1}),
        ("RYB YBR", "RYB -", {}, {"right": 1, "missed": 1, "silent": 1}),
        ("RYB YBR", "RYB -", {"warned": True}, {"right": 1, "missed": 1}),
        ("RYB -", "RYB YBR", {"warned": True}, {"right": 1, "ghost": 1, "silent": 1}),
        ("RYB -", "RYB ?", {}, {"right": 1, "phantom": 1}),
        ("RYB -", "RYB ?", {"other_cards": True, "warned": True}, {"right": 1, "perfect": 1}),
        ("RYB", "RYB", {"slip": 19}, {"right": 1, "perfect": 1}),
        ("RYB", "RYB", {"slip": 21}, {"missed": 1, "ghost": 1, "silent": 1}),
        ("RYB ?", "RYB ?", {"warned": True}, {"right": 1, "perfect": 1, "left_out": 1}),
        ("RYB ?", "RYB YBR", {}, {"right": 1, "ghost": 1, "silent": 1, "left_out": 1}),
        ("RYB YBR BBB", "? YBR RYB", {"placed": False}, {"right": 2, "unsure": 1}),
        ("", "", {"warned": True}, {"perfect": 1}),
    ],
)
def test_figures(truth, read, options, figures):
    expected = {"photos": 1, "cards": sum(text.isalpha() for text in truth.split()), **figures}
    assert +scored(truth, read, **options).figures == {
        name: count for name, count in expected.items() if count
    }


def test_confusion_counts_rectangles():
    assert confusion([scored("RYB RRR", "RYY ?"), scored("YYB -", "- BBB")]) == {
        "R": {"R": 1, "Y": 0, "B": 0, "unsure": 3, "missed": 0},
        "Y": {"R": 0, "Y": 1, "B": 0, "unsure": 0, "missed": 2},
        "B": {"R": 0, "Y": 1, "B": 0, "unsure": 0, "missed": 1},
    }
