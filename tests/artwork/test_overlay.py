import numpy as np
import pytest

from gawp import Card, SeenCard, Table
from gawp.drawing._overlay import annotate


def table(*faces):
    """A row of cards in a photo of 1600 × 800."""
    cards = (
        SeenCard(place + 1, face and Card(face), ((x, 250), (x + 200, 250), (x + 200, 550), (x, 550)), 1)
        for place, (face, x) in enumerate(zip(faces, (100, 700, 1300), strict=False))
    )
    return Table(1600, 800, tuple(cards))


def drawn(table, threes=False):
    """Where a half-size picture changes."""
    blank = np.full((400, 800, 3), 100, np.uint8)
    picture = annotate(blank, table, threes)
    assert (blank == 100).all()
    return (picture != blank).any(axis=2)


def test_cards_are_outlined_in_place_and_only_matches_are_joined():
    unmatched = drawn(table("RYB", None))
    assert unmatched[200, [50, 150, 350, 450]].all()
    assert not unmatched[:, 170:330].any()
    assert drawn(table("RYB", "YBR"))[:, 170:330].any(axis=0).all()
    assert not drawn(table("RYB", "YBR"), threes=True)[:, 170:330].any()
    assert drawn(table("RYB", "YBR", "BRY"), threes=True)[:, 100:680].any(axis=0).all()


@pytest.mark.parametrize(
    ("faces", "winner", "loser"), [(("RYB", "YBR"), 100, 400), (("YBR", "RYB"), 400, 100)]
)
def test_an_arrow_starts_on_the_winner_and_stops_short_of_the_loser(faces, winner, loser):
    changed = drawn(table(*faces))
    assert changed[200, winner]
    assert not changed[200, loser]


def test_a_one_pixel_picture_with_no_cards_is_unchanged():
    assert annotate(np.full((1, 1, 3), 7, np.uint8), Table(1, 1, ())).tolist() == [[[7, 7, 7]]]
