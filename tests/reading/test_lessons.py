from dataclasses import replace

import numpy as np

from gawp import Card
from gawp.reading._lessons import teach
from gawp.reading._reader import read_table, reread
from synthetic.photos.decks import Deck
from synthetic.photos.tables import Scene, render

# Alone, this deck's large inner rectangle is taken for a middle one.
PAIR = Scene(Deck(middle=(0.84, 0.84), inner=(0.64, 0.64)), size=(640, 480), rows=1, columns=2, fill=0.6)
ROW = Scene(size=(800, 600), rows=1, columns=4, faces=("RYB", "BBY", "RYB", "YRR"))


def colours(cards):
    return [seen.colours for seen in cards]


def test_a_corrected_card_is_read_rightly_wherever_it_next_lies():
    first = render(replace(PAIR, faces=("RRY", "BBB")), 0).image
    misread = read_table(first).cards[0]
    assert misread.colours != "RRY"
    look = teach(None, first, misread.corners, Card.parse("RRY"))
    later = render(replace(PAIR, faces=("YYY", "RRY")), 1).image
    table = read_table(later, look)
    assert colours(table.cards) == ["YYY", "RRY"]
    assert colours(reread(later, [table.cards[1].corners], table._learnt)) == ["RRY"]


def test_a_correction_of_an_ink_holds_in_its_place_and_casts_doubt_on_its_doubles():
    image = render(ROW, 0).image
    corners = read_table(image).cards[0].corners
    look = teach(None, image, corners, Card.parse("YYB"))
    assert colours(read_table(image, look).cards) == ["YYB", "BBY", None, "YRR"]
    undone = teach(look, image, corners, Card.parse("RYB"))
    assert tuple(colours(read_table(image, undone).cards)) == ROW.faces


def test_nothing_is_learnt_where_no_card_shows():
    image = render(ROW, 0).image
    corners = read_table(image).cards[0].corners
    assert teach(None, np.full_like(image, 120), corners, Card.parse("YYB")).lessons == ()
