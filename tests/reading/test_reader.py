import json
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from gawp.drawing._stages import stage_pictures
from gawp.reading._profile import Profile
from gawp.reading._pyramid import Pyramid
from gawp.reading._reader import read_in_full, read_table, reread
from gawp.reading._vetting import vet_all
from gawp.rules.cards._cards import FACES
from synthetic.photos.camera import Light
from synthetic.photos.decks import Deck, face, random_deck
from synthetic.photos.paint import lay
from synthetic.photos.tables import Scene, render

PHOTOS = Path(__file__).parents[2] / "fixtures" / "photos"
SMALL = Scene(size=(800, 600))


def colours_at(table, corners):
    """What was read at a true card's place; "missed" if nothing was seen there."""
    centre, reach = np.mean(corners, axis=0), np.linalg.norm(np.subtract(corners[0], corners[2])) / 8
    near = [seen for seen in table.cards if np.linalg.norm(np.mean(seen.corners, axis=0) - centre) < reach]
    return near[0].colours if near else "missed"


def assert_perfect(table, picture):
    assert [colours_at(table, card.corners) for card in picture.cards] == [c.colours for c in picture.cards]
    assert len(table.cards) == len(picture.cards)


@pytest.mark.parametrize("photo", sorted(PHOTOS.glob("*.jpg")), ids=lambda path: path.stem)
def test_a_fixture_is_read_as_labelled(photo):
    truth = json.loads(photo.with_suffix(".json").read_text())["cards"]
    table = read_table(cv2.imread(str(photo)))
    said = [colours_at(table, card["corners"]) for card in truth]
    # A card that is mostly hidden may go unseen, but never without a warning.
    assert [None if colours == "missed" else colours for colours in said] == [
        card["colours"] for card in truth
    ]
    assert table.warnings or "missed" not in said
    assert len(table.cards) == len(truth) - said.count("missed")


@pytest.mark.parametrize("seed", range(4))
def test_all_27_faces_of_a_random_deck_are_read_in_reading_order(seed):
    rng = np.random.default_rng(seed)
    faces = tuple(card.colours for card in rng.permutation(FACES))
    scene = Scene(random_deck(rng), rows=3, columns=9, faces=faces, tilt=10 * seed, turn=8 * seed - 12)
    table = read_table(render(scene, rng).image)
    assert tuple(seen.colours for seen in table.cards) == faces
    assert [seen.id for seen in table.cards] == list(range(1, 28))
    assert table.warnings == ()


def test_corners_lie_on_the_cards_physical_edge():
    picture = render(replace(SMALL, tilt=35, turn=20), 1)
    found = np.array([seen.corners for seen in read_table(picture.image).cards]).reshape(-1, 2)
    for card in picture.cards:
        errors = np.linalg.norm(card.corners[:, None] - found, axis=2).min(axis=1)
        assert errors.max() < 0.07 * np.linalg.norm(card.corners[0] - card.corners[1])


@pytest.mark.parametrize(
    "scene",
    [
        Scene(rows=1, columns=2, faces=("RYB", "BBR"), fill=0.97),
        Scene(size=(1920, 1080), fill=0.22),
        Scene(size=(480, 1400), rows=6, columns=2),
    ],
    ids=["close-up", "distant", "tall"],
)
def test_cards_are_found_at_any_size(scene):
    picture = render(scene, 2)
    assert_perfect(read_table(picture.image), picture)


@pytest.mark.parametrize("fill", [0.3, 0.38, 0.46, 0.54, 0.62, 0.7])
def test_no_card_is_lost_between_the_sizes_that_a_glance_and_a_full_look_suit(fill):
    picture = render(Scene(rows=4, columns=6, tilt=45, fill=fill), 5)  # the far row is much the smallest
    assert_perfect(read_table(picture.image), picture)


def test_the_other_cards_tell_a_large_inner_rectangle_from_a_middle_one():
    deck = Deck(middle=(0.82, 0.82), inner=(0.6, 0.6))
    picture = render(
        replace(SMALL, deck=deck, rows=2, columns=3, faces=("RYB", "YBR", "RRY", "RYY", "BBR", "BRB")), 3
    )
    assert_perfect(read_table(picture.image), picture)


@pytest.mark.parametrize("seed", range(6))
def test_blinding_glare_never_gives_a_wrong_card_or_a_silent_gap(seed):
    picture = render(replace(SMALL, light=Light(glare=2.5)), seed)
    table = read_table(picture.image)
    read = [(colours_at(table, card.corners), card.colours) for card in picture.cards]
    assert all(said in (truth, None, "missed") for said, truth in read)
    assert all(said == truth for said, truth in read) or table.warnings


def test_solid_shapes_alone_are_not_a_table():
    tiles = replace(SMALL, deck=Deck(border=0, aspect=1), rows=3, columns=3, faces=("RRR", "YYY", "BBB") * 3)
    assert read_table(render(tiles, 0).image).cards == ()
    assert read_table(render(replace(tiles, rows=1, columns=2), 0).image).cards == ()


def test_bars_on_another_games_card_are_not_solid_cards():
    bars = replace(
        SMALL, deck=Deck(border=0, aspect=1.9), rows=1, columns=3, faces=("RRR",) * 3, surface="white"
    )
    assert read_table(render(replace(bars, fill=0.5, tilt=0), 0).image).cards == ()


def test_a_lone_card_is_read():
    picture = render(replace(SMALL, rows=1, columns=1, faces=("BYY",), fill=0.4), 0)
    assert_perfect(read_table(picture.image), picture)


def test_rereading_follows_a_nudged_card_and_reports_an_empty_place():
    full = render(replace(SMALL, rows=2, columns=3, faces=("RYB", "YBR", "BBY", "RRR", "YRY", "BRB")), 4)
    table = read_table(full.image)
    nudged = np.roll(full.image, 7, axis=1)
    places = [table.cards[0].corners, tuple(map(tuple, np.subtract(table.cards[0].corners, (190, 0))))]
    card, nothing = reread(nudged, places, table._learnt)
    assert card.colours == "RYB"
    assert np.allclose(np.subtract(card.corners, table.cards[0].corners), (7, 0), atol=4)
    assert nothing is None
    assert reread(nudged, [], None) == []


def test_debugging_draws_a_picture_of_each_stage():
    image = cv2.imread(str(PHOTOS / "plain.jpg"))
    stages = stage_pictures(image, read_in_full(image))
    assert list(stages) == ["1-proposed", "2-inspected", "3-kept", "4-table-plane", "5-rings"]
    assert all(picture.std() > 10 for picture in stages.values())


@pytest.mark.parametrize(
    "scene",
    [
        replace(SMALL, rows=4, columns=6, fill=0.98, barrel=0.9),
        replace(SMALL, rows=2, columns=3, gap=0.9, piled=4, faces=("RRR", "YYY", "RYB", "BBY", "YRR", "BBB")),
        replace(SMALL, rows=1, columns=3, held="fanned", fill=0.5),
        replace(SMALL, rows=1, columns=3, held="apart", fill=0.7, faces=("YYY", "RBY", "BBB")),
        replace(SMALL, cloth_ink=0),
        replace(SMALL, lookalikes=3, fill=0.5),
    ],
    ids=["fisheye", "piles", "fanned", "held-apart", "red-cloth", "lookalikes"],
)
def test_an_awkward_scene_is_read(scene):
    picture = render(scene, 0)
    assert_perfect(read_table(picture.image), picture)


def _two_cards_and_a_solid_one(deck, nearness):
    picture = np.full((720, 1280, 3), (70, 90, 110), np.uint8)
    outline = np.array([[-1, -1.5], [1, -1.5], [1, 1.5], [-1, 1.5]]) * 70
    for colours, x, size in (("RYB", 220, 1), ("YBR", 480, 1), ("BBB", 880, nearness)):
        lay(picture, face(deck, colours), size * outline + (x, 360))
    return picture


@pytest.mark.parametrize("nearness", [0.6, 1.5, 2])
def test_a_solid_card_is_read_though_held_at_another_distance(nearness):
    table = read_table(_two_cards_and_a_solid_one(Deck(keyline=(20, 20, 20)), nearness))
    assert [seen.colours for seen in table.cards] == ["RYB", "YBR", "BBB"]


def test_a_doubtful_solid_card_of_another_size_is_at_least_suspected():
    picture = _two_cards_and_a_solid_one(Deck(keyline=(20, 20, 20)), 1.5)
    cards = read_in_full(picture).vetted.cards
    vetted = vet_all(Pyramid(picture), replace(cards, presence=np.array([1, 1, 0.8])), None, None)
    assert len(vetted.cards) + len(vetted.suspects) == 3


def test_rereading_finds_no_card_on_a_hand_or_a_sleeve():
    for seed in range(4):
        table = read_table(render(SMALL, seed).image)
        assert len(table.cards) == 15
        arms = render(replace(SMALL, faces=("",) * 15, arms=3), seed).image
        assert not any(reread(arms, [seen.corners for seen in table.cards], table._learnt))


def test_rereading_holds_what_it_finds_to_the_size_of_a_card():
    picture = render(replace(SMALL, faces=("RYB",) * 7 + ("",)), 0)
    table, image = read_table(picture.image), picture.image.copy()
    place = np.mean([table.cards[6].corners, table.cards[7].corners], axis=0)
    lay(image, face(Deck(border=0), "RRR"), place.mean(axis=0) + 0.72 * (place - place.mean(axis=0)))
    assert reread(image, [place], table._learnt) == [None]


def test_plain_solid_cards_on_a_pale_table_are_read_and_read_again():
    faces = ("YBY", "RRR", "RBR", "BRB", "BBB", "YRR", "BYR", "RRR", "BBY", "YYY", "RRB", "YBB")
    deck, dim = Deck(border=0, radius=0), Light(exposure=0.5)
    image = render(
        replace(SMALL, deck=deck, light=dim, columns=4, faces=faces, surface="white", tilt=0), 0
    ).image
    table = read_table(image)
    assert tuple(seen.colours for seen in table.cards) == faces
    again = reread(image, [seen.corners for seen in table.cards], table._learnt)
    assert tuple(seen and seen.colours for seen in again) == faces


def test_a_lone_card_in_muted_inks_is_read_once_the_decks_inks_are_known():
    inks = (130, 60, 48), (198, 170, 112), (5, 118, 192)
    image = np.full((300, 300, 3), 222, np.uint8)
    for margin, ink in ((0, 2), (14, 1)):
        image[100 + margin * 4 // 3 : 200 - margin * 4 // 3, 112 + margin : 188 - margin] = inks[ink][::-1]
    image, place = cv2.GaussianBlur(image, (0, 0), 0.8), ((112, 100), (188, 100), (188, 200), (112, 200))
    sizes = Profile(middle=0.64, inner=0.3)
    assert reread(image, [place], sizes)[0].card is None
    assert reread(image, [place], replace(sizes, inks=inks))[0].colours == "BYY"
