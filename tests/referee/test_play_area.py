"""Which cards are in play, with no pictures."""

import pytest

from gawp.referee._events import TakeEvent
from synthetic.videos.rehearsal import Rehearsal, place, slot

GRID = ["RRR", "YYY", *["RYB"] * 13]
BESIDE = place(-1.9, 1)


def in_play(play):
    return {card.corners for card in play.referee.view.cards}


def laid(places, **settings):
    play = Rehearsal(**settings)
    for corners in places:
        play.put(corners, "RYB")
    play.wait(0.5)
    return play


@pytest.mark.parametrize(
    "won",
    [
        [BESIDE],
        [place(-2, 0), place(-2, 1), place(-2, 2)],
        [place(-1.2, 0.6), place(-1.2, 1), place(-1.2, 1.4)],
    ],
    ids=["apart", "a row apart", "a close heap"],
)
def test_won_cards_beside_the_grid_are_not_in_play(won):
    grid = set(map(slot, range(15)))
    assert in_play(laid([*won, *grid])) == grid


@pytest.mark.parametrize(
    "places",
    [
        [place(1.8 * column, 1.6 * row) for column in range(4) for row in range(3)],
        [place(column, 1.8 * row) for column in range(5) for row in range(3)],
        [place(0, 0), place(4, 2)],
    ],
    ids=["wide gaps", "distant rows", "two cards"],
)
def test_loose_layouts_are_whole(places):
    assert in_play(laid(places)) == set(places)


def test_extra_cards_join_and_won_cards_laid_as_close_do_not():
    play = Rehearsal(GRID)
    play.lift([0, 1])
    play.deal(place(-1.1, 1), "RRR", "left")
    play.deal(place(5, 0), "BBB")
    assert in_play(play) == {*map(slot, range(2, 15)), place(5, 0)}


def test_won_cards_laid_as_close_stay_out_though_they_cannot_be_read():
    play = Rehearsal(GRID)
    play.lift([0, 1])
    play.deal(place(-1.1, 1), "?", "left")
    assert in_play(play) == set(map(slot, range(2, 15)))


def test_the_layout_does_not_grow_from_a_place_that_an_extra_card_has_left():
    play = Rehearsal(GRID)
    play.deal(place(5, 1), "BBB")
    play.lift([0, place(5, 1)])
    play.deal(place(6, 1), "YRY", "right")
    assert in_play(play) == set(map(slot, range(1, 15)))


def test_the_dealers_extra_card_is_in_play_though_its_twin_was_just_won():
    play = Rehearsal(GRID)
    play.lift([0, 1], "left")
    for where, face in ((0, "BBB"), (1, "BBB"), (place(5, 0), GRID[0])):
        play.deal(where, face, "top")
    assert place(5, 0) in in_play(play)


def test_cards_that_are_shown_beside_the_layout_before_the_verdict_are_won():
    play = Rehearsal(GRID)
    for index in (0, 1):
        play.touch(index, "top")
        play.remove(index)
    play.touch(2, "top", 0.2)
    play.put(place(2, -1), GRID[0])
    play.cover(2, covered=False)
    play.withdraw("top", 7)
    assert in_play(play) == set(map(slot, range(2, 15)))
    assert [take.valid for take in play.said(TakeEvent)] == [True]


def test_a_new_deal_may_begin_with_the_twin_of_a_card_just_won():
    play = Rehearsal(GRID[:8])
    play.lift([0, 1], "top")
    play.lift(range(2, 8), "top")
    play.deal(0, GRID[0], "top")
    assert in_play(play) == {slot(0)}


def test_a_wrong_take_may_be_put_back():
    play = Rehearsal(GRID)
    play.lift([0, 2])
    play.deal(0, GRID[0], "left")
    play.deal(2, GRID[2], "left")
    assert len(in_play(play)) == 15


def test_the_last_cards_stay_in_play_however_far_apart_and_won_cards_never_take_over():
    play = Rehearsal(GRID)
    for row in range(3):
        play.put(place(-2, row), "BBB")
    for index in range(1, 13, 2):
        play.lift([index, index + 1])
    assert in_play(play) == {slot(0), slot(13), slot(14)}
    play.lift([0, 14])
    play.put(place(-3, 1), "YYY")
    play.wait(1)
    assert in_play(play) == {slot(13)}


def test_moving_won_cards_is_no_take():
    play = Rehearsal(GRID)
    won = [place(-2, 0), place(-2, 1)]
    for corners in won:
        play.deal(corners, "BBB", "left")
    play.lift(won)
    play.wait(4)
    assert not play.said(TakeEvent)


def test_won_cards_stay_out_of_the_next_deal():
    play = Rehearsal(GRID)
    play.deal(BESIDE, "BBB", "left")
    play.lift(range(15), "top")
    for index in range(15):
        play.deal(index, "RRR")
    assert in_play(play) == set(map(slot, range(15)))


def test_a_stray_card_gives_way_to_the_deal():
    play = laid([BESIDE])
    for index in range(15):
        play.deal(index, "RRR")
    assert in_play(play) == set(map(slot, range(15)))


def test_a_set_area_rules_and_changing_it_is_no_take():
    play = Rehearsal(GRID, area=(0, 0, 0.38, 1))
    assert in_play(play) == {slot(0), slot(5), slot(10)}
    play.cover(5, 10)
    play.wait(0.1)
    play.referee.set_area((0, 0, 1, 0.4))
    play.wait(4)
    assert in_play(play) == set(map(slot, range(5)))
    play.referee.set_area(None)
    play.wait(0.1)
    assert len(in_play(play)) == 15
    assert not play.said(TakeEvent)


def test_won_cards_may_be_laid_where_an_extra_card_once_lay():
    play = Rehearsal(GRID)
    play.lift([0, 1])
    for where, face in ((0, "RRR"), (1, "YYY"), (place(5, 1), "BBB")):
        play.deal(where, face)
    play.lift([2, place(5, 1)])
    play.deal(2, "RYB")
    play.wait(5)
    play.lift([0, 1], "right")
    play.deal(place(5, 1), "YYY", "right")
    assert in_play(play) == set(map(slot, range(2, 15)))


def test_a_gap_in_the_deal_may_be_filled_long_afterwards_with_no_card_beside_it():
    play = Rehearsal(GRID)
    for pair in ([0, 1], [5, 6]):
        play.lift(pair)
    play.wait(30)
    play.deal(0, "BBB")
    assert slot(0) in in_play(play)


def test_an_extra_card_may_be_put_back_after_an_argument():
    play = Rehearsal(GRID)
    play.lift([0, 1])
    for where, face in ((0, "RRR"), (1, "YYY"), (place(5, 1), "BYY")):
        play.deal(where, face)
    play.lift([2, place(5, 1)])
    play.wait(6)
    play.deal(place(5, 1), "BYY", "left")
    assert place(5, 1) in in_play(play)
