from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from gawp import GawpError
from gawp.reading._calibration import calibrate
from gawp.reading._reader import read_table, reread
from synthetic.photos.camera import Light, random_light
from synthetic.photos.decks import Deck, random_deck
from synthetic.photos.tables import Scene, render

SPREAD = Scene(size=(800, 600))
# Orange, lime and violet, on nearly square cards whose inner rectangle is as large as most decks' middle one.
ODD_DECK = Deck(
    aspect=1.25, inks=((30, 125, 245), (70, 230, 190), (170, 50, 115)), middle=(0.82, 0.82), inner=(0.6, 0.6)
)


def colours(table):
    return tuple(seen.colours for seen in table.cards)


def dispute(deck, faces, seed):
    return render(replace(SPREAD, deck=deck, rows=1, columns=2, faces=faces, fill=0.6), seed).image


@pytest.fixture(scope="module")
def odd_profile():
    return calibrate([render(replace(SPREAD, deck=ODD_DECK), 1).image]).profile


def test_the_inks_rings_and_shape_are_learnt():
    deck = Deck(aspect=1.6, middle=(0.7, 0.7), inner=(0.4, 0.4))
    calibration = calibrate([render(replace(SPREAD, deck=deck, turn=30), 0).image])
    look = calibration.profile
    assert (look.middle, look.inner) == pytest.approx((0.7, 0.4), abs=0.03)
    assert look.aspect == pytest.approx(1.6, abs=0.06)
    assert np.allclose(look.inks, np.array(deck.inks)[:, ::-1], atol=20)
    assert min(gap.difference for gap in calibration.gaps) > 30
    assert not look.recolour


@pytest.mark.parametrize("faces", [("RRY", "YYB"), ("BBR", "RRY"), ("RRB", "YYR")])
def test_a_profile_turns_failure_into_success_on_an_odd_deck(odd_profile, faces):
    photo = dispute(ODD_DECK, faces, 2)
    assert colours(read_table(photo)) != faces
    table = read_table(photo, odd_profile)
    assert colours(table) == faces
    assert (
        tuple(seen.colours for seen in reread(photo, [seen.corners for seen in table.cards], table._learnt))
        == faces
    )


@pytest.mark.parametrize("seed", range(8))
def test_a_profile_from_another_room_or_deck_loses_nothing(odd_profile, seed):
    rng = np.random.default_rng(seed)
    deck = random_deck(rng)
    elsewhere = calibrate(
        [render(replace(SPREAD, deck=deck, light=Light(0.7, (0.65, 0.95, 1.2))), seed).image]
    ).profile
    rows, columns = ((1, 2), (3, 5))[seed % 2]
    here = render(replace(SPREAD, deck=deck, light=random_light(rng, False), rows=rows, columns=columns), rng)
    unaided = colours(read_table(here.image))
    truth = Counter(card.colours for card in here.cards)
    assert len(unaided) == truth.total()
    for profile in (elsewhere, odd_profile):
        aided = colours(read_table(here.image, profile))
        assert all(before in (after, None) for before, after in zip(unaided, aided, strict=True))
        assert Counter(filter(None, aided)) <= truth


@pytest.mark.parametrize(
    ("scene", "reason"),
    [
        (replace(SPREAD, faces=("",) * 15), "No Gawp cards"),
        (replace(SPREAD, rows=1, columns=3), "too few cards"),
        (replace(SPREAD, faces=("RYR", "YRR", "YRY") * 5), "too little blue"),
        (replace(SPREAD, faces=("RYY", "YYB", "BRR") * 5), "all three rectangles"),
        (replace(SPREAD, light=Light(exposure=0.1)), "dark"),
    ],
)
def test_a_poor_sample_is_refused_with_the_reason(scene, reason):
    with pytest.raises(GawpError, match=reason):
        calibrate([render(scene, 0).image])


def test_a_spoilt_frame_among_good_ones_is_left_out():
    good = render(SPREAD, 0).image
    assert calibrate([np.zeros_like(good), good]).summary() == calibrate([good]).summary()
