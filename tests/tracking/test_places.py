"""What one place makes of its two witnesses, when its colours stay the same under a passing arm."""

import math
from types import SimpleNamespace

import numpy as np

from gawp.rules import Card
from gawp.tracking._frame import OTHER_COLOUR
from gawp.tracking._places import PlaceTrack

# The network's shares of table, card, person and held card.
A_CARD, AN_ARM, THE_TABLE = [0, 1, 0, 0], [0, 0, 1, 0], [1, 0, 0, 0]


def after(*sights):
    """Return a place after these frames. Each is what the network sees, and a contrast with the table."""
    place = PlaceTrack(1, Card("RRR"), ((0, 0), (40, 0), (40, 60), (0, 60)), 1.0)
    place.known_kinds, place.known_colours = A_CARD, np.zeros((25, 3))
    for t, (kinds, contrast) in enumerate(sights):
        place.kinds, place.reached = kinds, kinds is AN_ARM
        place.colours = np.tile(contrast * OTHER_COLOUR, (25, 1))
        place._update(SimpleNamespace(t=t, table_colour=np.zeros(3)), moving=False)
    return place


def test_a_sleeve_that_stands_out_is_not_the_table_whatever_the_network_says():
    assert after((AN_ARM, 0.7), (THE_TABLE, 0.7)).bared == math.inf


def test_a_place_is_bared_though_its_card_and_the_arm_were_both_nearly_of_the_tables_colour():
    assert after((AN_ARM, 0.7), (THE_TABLE, 0.1)).bared == 1
