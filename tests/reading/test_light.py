from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
import pytest

from gawp.reading._reader import read_table, reread
from gawp.rules.cards._cards import FACES
from synthetic.photos.camera import Light
from synthetic.photos.decks import Deck
from synthetic.photos.tables import Scene, render

DEALT = tuple(face.colours for face in FACES[::2] + FACES[1:2])
TABLE = Scene(size=(800, 600), faces=DEALT)
DISPUTE = replace(TABLE, rows=1, columns=2, fill=0.6)
MUTED = Deck(inks=((70, 75, 150), (90, 160, 190), (160, 110, 70)), border=0)
LAMPS = {
    "amber": (0.25, 0.65, 1),
    "violet": (1, 0.45, 0.9),
    "green": (0.45, 1, 0.45),
    "blue": (1, 0.55, 0.35),
}


def under(lamp, scene):
    return render(replace(scene, light=Light(cast=lamp)), 1).image


def said(table):
    return tuple(seen.colours for seen in table.cards), [warning.code for warning in table.warnings]


@pytest.mark.parametrize("deck", [Deck(), MUTED], ids=["bright", "muted"])
@pytest.mark.parametrize("lamp", LAMPS)
def test_a_table_under_a_coloured_lamp_is_read_and_read_again(lamp, deck):
    image = under(LAMPS[lamp], replace(TABLE, deck=deck, surface="dark"))
    table = read_table(image)
    again = reread(image, [seen.corners for seen in table.cards], table._learnt)
    # Under an amber lamp, a borderless card of one dull blue or red hardly shows on dark wood.
    may_be_unread = {"BBB", "RRR"} if (lamp, deck) == ("amber", MUTED) else set()
    for cards in (table.cards, again):
        for seen, dealt in zip(cards, DEALT, strict=True):
            read = seen and seen.colours
            assert read == dealt or (read is None and dealt in may_be_unread)
    assert said(table)[1] == ["unclear"] * (None in said(table)[0])


@pytest.mark.parametrize("faces", [("YBY", "BYB"), ("RBR", "BRB"), ("YYB", "BBR"), ("RYY", "YRR")])
@pytest.mark.parametrize("lamp", LAMPS)
def test_two_cards_under_a_coloured_lamp_are_never_misnamed(lamp, faces):
    colours, codes = said(read_table(under(LAMPS[lamp], replace(DISPUTE, faces=faces))))
    assert Counter(filter(None, colours)) <= Counter(faces)
    assert colours == faces or "coloured_light" in codes


@pytest.mark.parametrize("scene", [TABLE, replace(DISPUTE, faces=("RYB", "YBR"))], ids=["table", "dispute"])
@pytest.mark.parametrize("lamp", [(0.02, 0.02, 1), (1, 0.01, 1)], ids=["red", "magenta"])
def test_a_lamp_under_which_yellow_is_red_is_blamed(lamp, scene):
    assert said(read_table(under(lamp, scene))) == ((), ["coloured_light"])


@pytest.mark.parametrize("scene", [TABLE, replace(DISPUTE, faces=("RYB", "YBR"))], ids=["table", "dispute"])
@pytest.mark.parametrize(
    "tint", [(1, 1, 1), (0.65, 0.85, 1), (1, 0.8, 0.95)], ids=["grey", "sepia", "infrared"]
)
def test_a_picture_with_no_colour_is_not_read(tint, scene):
    grey = cv2.cvtColor(render(scene, 1).image, cv2.COLOR_BGR2GRAY)
    assert said(read_table(np.uint8(grey[..., None] * tint))) == ((), ["no_colour"])


@pytest.mark.parametrize("surface", ["wood", "white", "inky"])
def test_a_bare_table_is_not_blamed_on_the_light(surface):
    bare = render(replace(TABLE, faces=("",) * 15, surface=surface), 1)
    assert said(read_table(bare.image)) == ((), ["no_cards"])


def test_cards_are_not_named_again_once_the_camera_has_switched_to_night_vision():
    image = render(TABLE, 1).image
    table = read_table(image)
    grey = cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    for look in (table._learnt, None):
        assert not any(
            seen and seen.card for seen in reread(grey, [seen.corners for seen in table.cards], look)
        )


def test_a_sepia_table_whose_highlights_are_burnt_out_is_not_read():
    grey = cv2.cvtColor(render(TABLE, 1).image, cv2.COLOR_BGR2GRAY)
    sepia = np.uint8((grey[..., None] * (0.8, 1, 1.2)).clip(0, 255))
    assert said(read_table(sepia)) == ((), ["no_colour"])
