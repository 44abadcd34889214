"""Decks with bare paper, print and other looks: read unaided, refused, or taught."""

from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
import pytest

from gawp import Card, GawpError
from gawp.reading._calibration import LabelledPicture, learn_deck
from gawp.reading._geometry import as_corners
from gawp.reading._reader import read_or_guess, read_table, reread
from gawp.store._profiles import load_profile, save_profile
from synthetic.photos.camera import Light
from synthetic.photos.decks import Deck
from synthetic.photos.tables import Scene, render
from synthetic.photos.trials import trial

FACES = (
    "RYB", "BBY", "YRR", "RRR", "BYB",
    "YYR", "RBY", "BRR", "YBB", "RRB",
    "BRY", "YYY", "RYY", "YBR", "BBR",
)  # fmt: skip
TABLE = Scene(size=(960, 600), faces=FACES, gap=0.3)
ELSEWHERE = replace(TABLE, faces=FACES[::-1], tilt=25, light=Light(0.75, (0.85, 1, 1.08), blur=0.9))
LOOKS = {
    "wide margin": Deck(border=0.22),
    "cream margin": Deck(border=0.2, paper=(165, 220, 240)),
    "outlines": Deck(line=0.05, border=0.08),
    "outlines on black": Deck(line=0.05, border=0.08, paper=(25, 25, 25)),
    "felt pen": Deck(line=0.04, border=0.1, wobble=0.012),
    "gaps": Deck(line=0.1, solid_centre=True),
    "badge": Deck(badge=0.26, seed=3),
    "patterns": Deck(texture="patterned", keyline=(20, 20, 20)),
    "thin outer rings": Deck(middle=(0.86, 0.88), inner=(0.69, 0.73)),
}
BARS = Deck(shape="bars")  # no network has learnt from it


def colours(table):
    return tuple(seen.colours for seen in table.cards)


def sample(deck, faces=FACES, said=None):
    picture = render(replace(TABLE, deck=deck, faces=faces), 1)
    cards = [Card((said or {}).get(card.colours, card.colours)) for card in picture.cards]
    numbers = [1 + faces.index(card.colours) for card in picture.cards]
    return LabelledPicture(
        picture.image, cards, [as_corners(card.corners) for card in picture.cards], numbers
    )


def taught(deck):
    """The profile, as it comes back from the disk."""
    return load_profile(str(save_profile("deck", learn_deck([sample(deck)]).profile)))


def dispute(deck, faces):
    return render(replace(ELSEWHERE, deck=deck, rows=1, columns=2, faces=faces, fill=0.6), 3).image


@pytest.mark.parametrize("look", LOOKS)
def test_a_table_of_an_unusual_deck_is_read_unaided(look):
    assert colours(read_table(render(replace(TABLE, deck=LOOKS[look]), 0).image)) == FACES


@pytest.mark.parametrize("deck", [BARS, replace(BARS, paper=(30, 30, 30))], ids=["white", "black"])
def test_a_deck_unlike_any_is_blamed_and_its_cards_are_outlined_for_teaching(deck):
    picture = render(replace(TABLE, deck=deck), 0)
    table = read_table(image := picture.image)
    assert not any(colours(table))
    assert table.warnings[0].code == "unknown_deck"
    assert "Teach the deck" in table.warnings[0].message
    outlines = np.array([seen.corners for seen in read_or_guess(image).cards if seen.guess])
    assert len(outlines) <= len(FACES) + 1
    misses = [
        max(np.linalg.norm(outlines - corner, axis=2).min() for corner in card.corners)
        for card in picture.cards
    ]
    # Black paper on dark wood leaves some corners to move.
    assert sum(miss > 5 for miss in misses) <= len(FACES) / 3


@pytest.mark.parametrize("deck", [BARS, LOOKS["cream margin"], LOOKS["thin outer rings"]], ids=range(3))
def test_a_taught_deck_is_read_in_another_light_and_from_two_cards(deck):
    profile, image = taught(deck), render(replace(ELSEWHERE, deck=deck), 2).image
    table = read_table(image, profile)
    assert colours(table) == ELSEWHERE.faces
    again = reread(image, [seen.corners for seen in table.cards], table._learnt)
    assert tuple(seen.colours for seen in again) == ELSEWHERE.faces
    for faces in (("RRY", "YBB"), ("BBB", "YYB")):
        assert colours(read_table(dispute(deck, faces), profile)) == faces


def test_two_solid_cards_of_a_taught_deck_are_read_though_any_part_of_one_fits_the_design():
    deck, faces = Deck(texture="marbled"), ("RRR", "YYY")
    profile = taught(deck)
    close_up = replace(ELSEWHERE, deck=deck, rows=1, columns=2, faces=faces, fill=0.85, size=(400, 300))
    for seed in (1, 2, 3):
        assert colours(read_table(render(close_up, seed).image, profile)) == faces


def test_a_design_is_passed_over_for_another_deck():
    profile = taught(BARS)
    assert colours(read_table(render(TABLE, 0).image, profile)) == FACES
    assert colours(read_table(dispute(Deck(), ("RYB", "BBR")), profile)) == ("RYB", "BBR")


def test_corners_that_were_placed_roughly_still_teach():
    exact = sample(BARS)
    slips = np.random.default_rng(0).normal(0, 2, (len(FACES), 4, 2))
    rough = replace(exact, places=[as_corners(quad) for quad in np.array(exact.places) + slips])
    image = render(replace(ELSEWHERE, deck=BARS), 2).image
    assert colours(read_table(image, learn_deck([rough]).profile)) == ELSEWHERE.faces


@pytest.mark.parametrize("deck", [BARS, Deck()], ids=["bars", "plain"])
def test_a_wrong_answer_is_named_and_not_learnt(deck):
    with pytest.raises(GawpError, match="cannot square card 7 with"):
        learn_deck([sample(deck, said={"RBY": "RBR"})])


def test_face_down_cards_are_not_called_another_deck(monkeypatch):
    from synthetic.photos import decks, tables

    back = decks.back(Deck(), np.random.default_rng(4))
    monkeypatch.setattr(tables, "face", lambda *_: back)
    table = read_table(render(replace(TABLE, rows=2, columns=3), 0).image)
    assert [warning.code for warning in table.warnings] == ["no_cards"]


@pytest.mark.parametrize(("kind", "index"), [("dispute", 9), ("tilt-60", 119), ("tilt-75", 38)])
def test_an_outer_rectangle_in_a_pale_ink_is_not_taken_for_a_margin(kind, index):
    picture = trial(kind, index)
    read = read_table(cv2.imdecode(np.frombuffer(picture.jpeg, np.uint8), cv2.IMREAD_COLOR))
    assert any(colours(read))
    assert Counter(filter(None, colours(read))) <= Counter(card.colours for card in picture.cards)
