"""What the tracker believes of short rendered scenes."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from gawp.common._points import angle_between, bearing
from gawp.reading import SeenCard
from gawp.rules import Card
from gawp.tracking import _reader
from gawp.tracking._places import PlaceTrack
from gawp.tracking._reader import Reader
from gawp.tracking._segmenter import PERSON, segment
from gawp.tracking._shapes import middle, reach, shift
from gawp.tracking._tracker import Tracker
from synthetic.videos.games import Game, Room
from synthetic.videos.rooms import HARDSHIPS

ROOM = Room(size=(640, 400), fps=10, fill=0.6)
FACES = [
    "RYB",
    "YBR",
    "RRY",
    "BYB",
    "YYR",
    "BBR",
    "RBY",
    "YRY",
    "BRB",
    "RRR",
    "YBB",
    "BYR",
    "RYY",
    "YYB",
    "BRY",
]


def table(**room):
    game = Game(3, replace(ROOM, **room))
    game.lay(FACES)
    game.wait(0.8)
    return game


def observed(game, alter=lambda t, image: image):
    game.wait(1)
    tracker = Tracker()
    return [tracker.observe(t, alter(t, game.frame(t))) for t in game.times() if tracker.wants(t)]


def keys(seen):
    return {place.key: str(place.card) for place in seen.places}


def test_a_place_is_hidden_before_it_is_bare_and_the_others_keep_their_keys():
    game = table()
    game.take([6], "left")
    seen = observed(game)
    (gone,) = keys(seen[0]).keys() - keys(seen[-1]).keys()
    assert keys(seen[0])[gone] == FACES[6]
    assert keys(seen[-1]).items() < keys(seen[0]).items()
    assert [place for each in seen for place in each.places if place.key == gone][-1].hidden


@pytest.mark.parametrize("hardship", ["dark hands on dark wood", "pale hands on pale wood"])
def test_a_hand_of_the_tables_colour_hides_a_card_and_does_not_empty_its_place(hardship):
    game = table(**HARDSHIPS[hardship])
    game.feint(5, "left", seconds=1.5)
    seen = observed(game)
    assert any(place.hidden for each in seen for place in each.places)
    assert all(keys(each) == keys(seen[0]) for each in seen)


def test_a_card_knocked_askew_keeps_its_key():
    game = table()
    game.scatter([7], "right")
    seen = observed(game)
    before = {place.key: place.corners for place in seen[0].places}
    assert len(seen[-1].places) == len(FACES) - 1
    assert max(shift(before[place.key], place.corners) for place in seen[-1].places) > 0.25


@pytest.mark.parametrize("direction", [0, 90, 180, 270])
def test_a_hand_is_found_at_its_card_and_points_to_its_owner(direction):
    game = table()
    game.feint(7, direction, seconds=0.8)
    corners = tuple(map(tuple, game.corners(7)))
    hands = [hand for seen in observed(game) for hand in seen.hands if hand.position]
    at_card = [hand for hand in hands if reach(hand.position, corners) < 0.8]
    assert len(at_card) >= 4
    assert all(angle_between(bearing(hand.owner, middle(corners)), direction) < 35 for hand in at_card)


def test_a_hand_holds_more_when_it_leaves_with_a_card_than_when_it_came():
    game = table(fill=0.4)
    game.grip = "pinched"
    game.take([9], "left")
    held = [hand.holding for seen in observed(game) for hand in seen.hands]
    assert max(held[len(held) // 2 :]) > held[0] + 0.1


def test_cards_that_turn_grey_keep_their_keys_and_faces():
    game = table()
    game.wait(3)
    seen = observed(game, lambda t, image: image[..., [1, 1, 1]].copy() if t > 1 else image)
    assert all(keys(each) == keys(seen[0]) for each in seen)
    assert not any(place.hidden for place in seen[-1].places)


def test_cards_stay_where_they_are_on_the_table_while_the_picture_drifts():
    game = table()
    game.wait(2)

    def drift(t, image):
        return cv2.warpAffine(image, np.array([[1, 0, 8 * t], [0, 1, -3 * t]]), ROOM.size, borderMode=1)

    first, *_, last = seen = observed(game, drift)
    assert all(keys(each) == keys(first) for each in seen)
    card, later = first.places[0], last.places[0]
    assert shift(card.corners, later.corners) < 0.1
    moved = np.subtract(last.in_picture(later.corners), card.corners).mean(axis=0)
    assert moved == pytest.approx((8 * last.t, -3 * last.t), abs=3)


def test_a_covered_lens_hides_every_card_and_loses_none():
    game = table()
    game.wait(1.5)
    seen = observed(game, lambda t, image: image // 40 if 1 < t < 2 else image)
    assert {all(place.hidden for place in each.places) for each in seen if each.blind} == {True}
    assert keys(seen[-1]) == keys(seen[0])
    assert not any(place.hidden for place in seen[-1].places)


def scrawled(image, rng):
    """Bands of any colour and breadth across a picture that may also be cropped, shifted, dimmed or tiny."""
    height, width = image.shape[:2]
    image = np.roll(image, rng.integers(-60, 60) * (rng.random() < 0.15), axis=rng.integers(2))
    for _ in range(rng.integers(4)):
        ends = (rng.uniform(-0.1, 1.1, (2, 2)) * (width, height)).astype(int).tolist()
        cv2.line(image, *ends, rng.integers(0, 256, 3).tolist(), int(rng.integers(10, 160)))
    if rng.random() < 0.1:
        image = image[rng.integers(height) :, rng.integers(width) :]
    return (image * rng.choice([1, 1, 1, 1, 0.5, 0.02])).astype(np.uint8)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(3))
def test_whatever_has_passed_the_lens_the_table_is_known_again(seed):
    rng, tracker, clean = np.random.default_rng(seed), Tracker(), table().frame(0)
    t, picture = 0.0, clean
    for frame in range(120):
        picture = scrawled(clean, rng) if frame and rng.random() < 0.4 else picture
        tracker.observe(t := t + 0.1, picture)
    for _ in range(100):
        seen = tracker.observe(t := t + 0.2, clean)
    assert sorted(keys(seen).values()) == sorted(FACES)
    assert not any(place.hidden for place in seen.places)


def test_a_card_that_the_segmenter_overlooks_is_found_by_reading_its_empty_place(monkeypatch):
    game = table()
    game.take([6], "left")
    game.wait(1)
    dealt_at = game.now
    game.deal({6: "YYY"})
    monkeypatch.setattr("gawp.tracking._inventory.find_strays", lambda *_: [])
    monkeypatch.setattr("gawp.tracking._inventory._LAYING", 0)
    monkeypatch.setattr("gawp.tracking._inventory.Inventory.survey_due", lambda *_: False)
    seen = observed(game)
    assert len(next(each for each in seen if each.t > dealt_at).places) == len(FACES) - 1
    assert "YYY" in keys(seen[-1]).values()


@pytest.mark.parametrize("floor", [0, 150])
def test_a_place_is_soon_bare_though_the_segmenter_takes_any_change_for_a_person(monkeypatch, floor):
    def credulous(picture, background):
        cells = segment(picture, background)
        change = cv2.absdiff(picture, background).max(axis=2)
        changed = cv2.resize(change, cells.fingertips.shape[::-1], interpolation=cv2.INTER_AREA) > 25
        cells.kinds[changed] = np.eye(4)[PERSON]
        return cells

    def with_a_dark_floor(t, image):
        image[:, :floor] = image[:, image.shape[1] - floor :] = 20
        return image

    game = table(fill=0.45, table_colour=(120, 150, 190))
    game.take([6, 11], "top")
    monkeypatch.setattr("gawp.tracking._tracker.segment", credulous)
    assert len(observed(game, with_a_dark_floor)[-1].places) == len(FACES) - 2


def misreading(monkeypatch, alter):
    """Have `alter(t, corners, seen)` give each reading of a place, and allow only the first survey."""
    read = Reader.read

    def altered(self, frame, places):
        return [alter(frame.t, *each) for each in zip(places, read(self, frame, places), strict=True)]

    monkeypatch.setattr(Reader, "read", altered)
    monkeypatch.setattr("gawp.tracking._inventory.Inventory.survey_due", lambda *_: False)


def test_a_bare_place_is_empty_though_the_reader_suspects_a_card_there(monkeypatch):
    game = table()
    game.take([9], "right")
    misreading(monkeypatch, lambda t, corners, seen: seen or SeenCard(1, None, corners, 0.5, 0, Card("RRR")))
    assert sorted(keys(observed(game)[-1]).values()) == sorted(FACES[:9] + FACES[10:])


@pytest.mark.parametrize(("face", "guessed"), [("RRY", True), ("BBY", False)])
def test_a_card_laid_squarely_on_another_is_a_new_card_though_it_cannot_be_read(monkeypatch, face, guessed):
    def unread(t, corners, seen):
        return seen and replace(seen, card=None, _guess=seen.guess if guessed else None)

    game = table()
    game.untidiness = 0
    game.lay({9: "RRR"})
    game.wait(1)
    game.deal({9: face}, "right")
    game.wait(1)
    misreading(monkeypatch, unread)
    seen = observed(game)
    assert sorted(keys(seen[-1]).values()) == sorted([*FACES[:9], *FACES[10:], "None"])


@pytest.mark.parametrize(("seconds", "face"), [(3, "RRY"), (20, "RRR")])
def test_an_untouched_card_gets_another_face_only_if_that_outlasts_a_spell_of_blur(
    monkeypatch, seconds, face
):
    def blurred(t, corners, seen):
        return replace(seen, card=Card("RRR")) if 1 < t < 1 + seconds and seen.colours == "RRY" else seen

    game = table()
    game.wait(9)
    misreading(monkeypatch, blurred)
    monkeypatch.setattr("gawp.tracking._inventory.Inventory._needs_reading", lambda *_: True)
    first, *_, last = seen = observed(game)
    (key,) = (key for key, colours in keys(first).items() if colours == "RRY")
    assert {keys(each)[key] for each in seen} == {"RRY", face}
    assert keys(last)[key] == face


def test_a_survey_of_few_cards_cannot_make_one_of_them_far_larger(monkeypatch):
    game, read_table, surveys = Game(3, ROOM), _reader.read_table, []
    game.lay({6: "RRY", 8: "YRR"})
    game.wait(5)

    def with_the_cloth_round_one(*arguments):
        surveys.append(read := read_table(*arguments))
        first, *others = read.cards
        corners = 1.8 * np.array(first.corners) - 0.8 * np.array(middle(first.corners))
        swollen = replace(first, card=Card("BRY"), corners=tuple(map(tuple, corners)))
        return replace(read, cards=(swollen, *others)) if len(surveys) > 1 else read

    monkeypatch.setattr(_reader, "read_table", with_the_cloth_round_one)
    first, *later = observed(game)
    assert len(surveys) > 2
    for seen in later:
        assert keys(seen) == keys(first)
        assert shift(seen.places[0].corners, first.places[0].corners) < 0.1


@pytest.mark.parametrize(("confidence", "count"), [(0.9, len(FACES)), (0.998, len(FACES) + 1)])
def test_where_the_segmenter_sees_no_face_only_a_sure_reading_makes_a_card(monkeypatch, confidence, count):
    game = table(fill=0.45)
    back, read_table = tuple(map(tuple, game.corners(5) - (100, 0))), _reader.read_table

    def with_a_misread_back(*arguments):
        read = read_table(*arguments)
        return replace(read, cards=(*read.cards, SeenCard(99, Card("BBB"), back, confidence)))

    monkeypatch.setattr(_reader, "read_table", with_a_misread_back)
    monkeypatch.setattr("gawp.tracking._inventory.is_bare", lambda *_: False)
    assert len(Tracker().observe(game.now, game.frame(game.now)).places) == count


def test_what_earlier_cards_showed_of_the_deck_is_remembered_among_few():
    full, few = table(), Game(3, ROOM)
    few.lay({6: "RRY", 8: "YRR"})
    reader = Reader(None)
    reader.survey(0, full.frame(0))
    before = reader._learnt
    reader.survey(1, few.frame(0))
    assert reader._learnt is not before
    assert (reader._learnt.middle, reader._learnt.inks[2]) == (before.middle, before.inks[2])


def test_a_card_that_is_misread_as_an_arm_leaves_it_is_the_same_card(monkeypatch):
    game = table()
    game.feint(9, "left", seconds=0.6)
    crossed, misread = tuple(map(tuple, game.corners(5))), []

    def once(t, corners, seen):
        if t < 1 or misread or not (seen and seen.card) or shift(corners, crossed) > 0.2:
            return seen
        misread.append(t)
        return replace(seen, card=Card("BRR"))

    misreading(monkeypatch, once)
    monkeypatch.setattr("gawp.tracking._places.PlaceTrack.was_passed_over", False)
    monkeypatch.setattr("gawp.tracking._inventory._TOUCHING", 0)
    seen = observed(game)
    assert misread
    assert all(keys(each) == keys(seen[0]) for each in seen)


def test_a_card_whose_going_neither_witness_notices_is_hidden_before_its_key_goes(monkeypatch):
    game = table()
    game.take([9], "right")
    game.wait(18)
    update = PlaceTrack._update

    def oblivious(place, t, moving):
        if not place.hidden:
            place.known_kinds, place.changed = place.kinds, 0.0
        update(place, t, moving)

    monkeypatch.setattr(PlaceTrack, "_update", oblivious)
    seen = observed(game)
    (gone,) = keys(seen[0]).keys() - keys(seen[-1]).keys()
    assert [place for each in seen for place in each.places if place.key == gone][-1].hidden
