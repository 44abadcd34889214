"""What counts as a take, with no pictures."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gawp.referee._events import NoticeEvent, TableEvent, TakeEvent
from gawp.referee._handfuls import Departure
from gawp.referee._ledger import Ledger
from gawp.referee._seating import Seating
from gawp.referee._visits import Trails
from gawp.rules.cards._cards import FACES, Card
from gawp.tracking import Hand, Place
from synthetic.videos.rehearsal import Rehearsal, place, seat_point, slot

# 0 beats 6, 6 beats 12, 12 beats 0; 4 beats 14.
LAYOUT = [
    "RYB",
    "RRY",
    "RRY",
    "YYB",
    "RRR",
    "YYB",
    "YBR",
    "RYY",
    "RYY",
    "BBB",
    "RBB",
    "RBB",
    "BRY",
    "RYR",
    "YYY",
]


def verdicts(play):
    return [(sorted(map(str, take.cards)), take.valid, take.seat) for take in play.said(TakeEvent)]


@pytest.mark.parametrize(("seat", "direction"), [("top", 0), ("right", 90), ("bottom", 180), ("left", 270)])
def test_a_pair_is_judged_with_its_seat_and_direction(seat, direction):
    play = Rehearsal(LAYOUT)
    play.lift([0, 6], seat)
    (take,) = play.said(TakeEvent)
    assert (take.cards, take.valid, take.seat) == ((Card("RYB"), Card("YBR")), True, seat)
    assert take.direction == pytest.approx(direction)
    assert take.places == (slot(0), slot(6))
    assert take.reached == pytest.approx(1.1)
    assert "red beats yellow" in take.why


def test_a_wrong_pair_says_why_and_putting_it_back_is_no_take():
    play = Rehearsal(LAYOUT)
    play.lift([0, 1])
    play.deal(0, "RYB", "left")
    play.deal(1, "RRY", "left")
    play.wait(6)
    assert verdicts(play) == [(["RRY", "RYB"], False, "left")]
    assert "red does not beat red" in play.said(TakeEvent)[0].why


def test_threes_wait_for_the_third_card():
    play = Rehearsal(LAYOUT, threes=True)
    play.lift([0, 6])
    play.wait(2)
    assert not play.said(TakeEvent)
    play.lift([12])
    assert verdicts(play) == [(["BRY", "RYB", "YBR"], True, "left")]


def test_the_take_is_announced_before_the_table_that_lacks_its_cards():
    play = Rehearsal(LAYOUT)
    play.lift([0])
    play.wait(1)
    play.lift([6])
    play.wait(1)
    assert [type(event) for event in play.events] == [TableEvent, TakeEvent, TableEvent]


def test_one_card_lifted_and_put_back_keeps_its_key_and_is_no_take():
    play = Rehearsal(LAYOUT)
    keys = [card.key for card in play.referee.view.cards]
    for index in (0, 6):
        play.lift([index])
        play.deal(index, LAYOUT[index], "left")
    play.wait(6)
    assert [type(event) for event in play.events] == [TableEvent]
    assert [card.key for card in play.referee.view.cards] == keys


def test_a_card_that_leaves_alone_and_stays_away_is_asked_about():
    play = Rehearsal(LAYOUT)
    play.lift([0])
    play.wait(8)
    play.lift([6])
    play.wait(8)
    assert verdicts(play) == [(["RYB"], None, "left"), (["YBR"], None, "left")]


def test_a_card_lifted_earlier_is_no_part_of_a_whole_take():
    play = Rehearsal(LAYOUT)
    play.lift([3])
    play.wait(2)
    play.lift([0, 6])
    assert verdicts(play) == [(["RYB", "YBR"], True, "left")]


def test_too_many_cards_are_one_wrong_take():
    play = Rehearsal(LAYOUT)
    play.lift([0, 6, 12])
    play.wait(6)
    assert verdicts(play) == [(["BRY", "RYB", "YBR"], False, "left")]
    assert play.said(TakeEvent)[0].why == "3 cards were taken, and a pair is two"


def test_tidying_two_cards_is_no_take():
    play = Rehearsal(LAYOUT)
    for index in (4, 9):
        play.touch(index, "right")
        play.remove(index)
    play.put(place(4.7, 0), LAYOUT[4])
    play.put(place(4.7, 1), LAYOUT[9])
    play.withdraw("right", 6)
    assert not play.said(TakeEvent)


def test_a_hovering_hand_neither_delays_the_verdict_nor_gets_the_credit():
    play = Rehearsal(LAYOUT)
    play.touch(7, "right")
    play.lift([0, 6], "bottom")
    assert verdicts(play) == [(["RYB", "YBR"], True, "bottom")]


def test_a_hand_that_stays_on_the_table_gets_its_verdict():
    play = Rehearsal(LAYOUT)
    for index in (0, 6):
        play.touch(index, "left")
        play.remove(index)
    play.touch(5, "left", seconds=3.2)
    assert verdicts(play) == [(["RYB", "YBR"], True, "left")]


def test_two_players_at_once_get_a_verdict_each():
    play = Rehearsal(LAYOUT)
    for left, right in ((0, 4), (6, 14)):
        play.touch(left, "left", seconds=0)
        play.touch(right, "right")
        play.remove(left)
        play.remove(right)
    play.withdraw("left", 0)
    play.withdraw("right")
    assert verdicts(play) == [(["RYB", "YBR"], True, "left"), (["RRR", "YYY"], True, "right")]


def test_two_players_with_one_card_each_leave_the_referee_unsure():
    play = Rehearsal(LAYOUT)
    play.touch(0, "left", seconds=0)
    play.lift([14], "right")
    play.remove(0)
    play.withdraw("left")
    assert verdicts(play) == [(["RYB", "YYY"], None, None)]


def test_a_contested_take_says_so_and_names_both_players():
    play = Rehearsal(LAYOUT)
    play.touch(0, "left", seconds=0)
    play.lift([6], "top")
    play.remove(0)
    play.withdraw("left")
    (take,) = play.said(TakeEvent)
    assert (take.valid, take.doubt, take.direction) == (None, "contested", None)
    assert sorted(take.claimants) == pytest.approx([0, 270])


@pytest.mark.parametrize("lingers", [0.3, 1, 2.5])
@pytest.mark.parametrize("aim", [0, 1])
def test_the_loser_of_a_race_for_neighbours_is_not_named_however_long_they_linger(aim, lingers):
    play = Rehearsal(["RYB", "YBR", *LAYOUT[2:]])
    play.touch(0, "left", 0.3)
    play.touch(1, "left", 0.3)
    play.withdraw("left", 0)
    play.touch(aim, "top", lingers)
    play.remove(0)
    play.remove(1)
    play.withdraw("top")
    assert verdicts(play) == [(["RYB", "YBR"], True, "left")]


def test_two_hands_that_were_on_both_cards_at_once_leave_the_taker_open():
    play = Rehearsal(LAYOUT)
    for index in (0, 6):
        play.touch(index, "left", seconds=0)
        play.touch(index, "top")
        play.remove(index)
    play.withdraw("left", 0)
    play.withdraw("top")
    (take,) = play.said(TakeEvent)
    assert (take.seat, sorted(take.claimants)) == (None, pytest.approx([0, 270]))


@pytest.mark.parametrize(("other_skin", "valid"), [((5.0, 0.2, -0.2), True), ((4.2, 0.5, -0.5), None)])
def test_two_hands_from_one_side_are_one_player_only_if_they_look_alike(other_skin, valid):
    play = Rehearsal(LAYOUT)
    play.touch(0, 335, seconds=0, colours=((5.0, 0.2, -0.2),) * 3)
    play.touch(12, 25, colours=(other_skin,) * 3)
    play.remove(0)
    play.remove(12)
    play.withdraw(335, 0)
    play.withdraw(25)
    assert verdicts(play) == [(["BRY", "RYB"], valid, "top" if valid else None)]


def test_a_neighbour_that_is_knocked_out_of_its_place_is_not_taken():
    play = Rehearsal(LAYOUT)
    for index in (0, 1, 6):
        play.touch(index, "left")
        play.remove(index)
    play.withdraw("left", 0)
    play.wait(0.4, pending=True)
    play.put(place(0.3, 0), LAYOUT[1])
    play.wait(1)
    assert verdicts(play) == [(["RYB", "YBR"], True, "left")]


def test_an_advanced_game_watched_as_basic_is_said_to_be_one_and_costs_no_penalty():
    play = Rehearsal([*LAYOUT, *LAYOUT[1:6]])
    play.lift([0, 6, 12])
    assert [(take.valid, take.doubt) for take in play.said(TakeEvent)] == [(None, "game")]
    assert [notice.code for notice in play.said(NoticeEvent)] == ["threes"]


def test_a_match_lifted_slowly_from_two_sides_is_asked_about():
    play = Rehearsal(LAYOUT)
    play.lift([0], "left")
    play.wait(2)
    play.lift([6], "right")
    assert verdicts(play) == [(["RYB", "YBR"], None, None)]


def test_three_odd_cards_that_rivals_lift_in_quick_succession_are_asked_about_at_once():
    play = Rehearsal(LAYOUT, threes=True)
    for index, seat in ((1, "left"), (4, "right"), (9, "left")):
        play.lift([index], seat)
        play.wait(0.3)
    play.wait(1)
    assert verdicts(play) == [(["BBB", "RRR", "RRY"], None, None)]


def test_odd_cards_lifted_by_different_players_are_asked_about_once_they_stay_away():
    play = Rehearsal(LAYOUT)
    play.lift([1], "left")
    play.wait(2)
    play.lift([4], "right")
    play.wait(3)
    assert not play.said(TakeEvent)
    play.wait(5)
    assert not play.referee.view.busy
    play.lift([0, 6], "top")
    assert verdicts(play) == [(["RRR", "RRY"], None, None), (["RYB", "YBR"], True, "top")]


def test_cards_that_come_out_from_under_an_arm_are_read_before_a_take_is_called():
    play = Rehearsal(LAYOUT)
    for index in (0, 6):
        play.touch(index, "left")
        play.remove(index)
    play.withdraw("left", 0)
    play.wait(0.7, pending=True)
    for index in (0, 6):
        play.put(index, LAYOUT[index])
    play.wait(6)
    assert not play.said(TakeEvent)


def test_places_refilled_before_they_are_seen_bare_credit_the_taker():
    play = Rehearsal(LAYOUT)
    play.touch(0, "left")
    play.touch(6, "left")
    play.withdraw("left", 0)
    play.touch(0, "top")
    play.touch(6, "top")
    play.put(0, "BBB")
    play.put(6, "RRR")
    play.withdraw("top")
    assert verdicts(play) == [(["RYB", "YBR"], True, "left")]


def test_the_dealer_may_refill_with_the_same_face_during_the_take():
    play = Rehearsal(LAYOUT)
    play.touch(0, "left")
    play.remove(0)
    play.touch(6, "left", seconds=0.1)
    play.deal(0, "RYB", "top")
    play.remove(6)
    play.withdraw("left")
    assert verdicts(play) == [(["RYB", "YBR"], True, "left")]


@pytest.mark.parametrize(("other", "valid"), [(6, True), (14, None)])
def test_a_twin_laid_unseen_is_believed_only_if_it_makes_a_match(other, valid):
    play = Rehearsal(LAYOUT)
    play.touch(0, "left")
    play.lift([other], "left")
    play.touch(0, "top")
    twin = play.cards[slot(0)]
    play.cards[slot(0)] = replace(twin, corners=place(0.06, 0.03), hidden=False)
    play.withdraw("top")
    assert verdicts(play) == [(sorted(["RYB", LAYOUT[other]]), valid, "left")]


def test_an_unread_card_makes_the_verdict_unsure():
    play = Rehearsal(["?", *LAYOUT[1:]])
    play.lift([0, 6])
    (take,) = play.said(TakeEvent)
    assert (take.cards, take.valid) == ((None, Card("YBR")), None)


def test_a_corrected_card_is_judged_as_corrected():
    play = Rehearsal(["?", *LAYOUT[1:]])
    play.referee.correct(play.referee.view.cards[0].key, Card("RYB"))
    play.wait(0.5)
    assert play.said(TableEvent)[-1].table.cards[0].card == Card("RYB")
    play.lift([0, 6])
    assert verdicts(play) == [(["RYB", "YBR"], True, "left")]


def test_cards_that_go_while_the_lens_is_covered_are_unsure():
    play = Rehearsal(LAYOUT)
    play.cover(*range(15))
    play.wait(2, blind=True)
    play.cover(*set(range(15)) - {0, 6}, covered=False)
    play.wait(0.1)
    play.remove(0)
    play.remove(6)
    play.wait(1)
    assert [notice.code for notice in play.said(NoticeEvent)] == ["blind", "resumed"]
    assert verdicts(play) == [(["RYB", "YBR"], None, None)]


def test_cards_that_the_reader_withdraws_are_no_take():
    play = Rehearsal(LAYOUT)
    play.remove(0)
    play.remove(6)
    play.wait(3)
    assert not play.said(TakeEvent)
    assert len(play.said(TableEvent)[-1].table.cards) == 13


def test_sweeping_is_no_take_and_the_next_deal_is_played():
    play = Rehearsal(LAYOUT)
    play.lift(range(15), "top")
    assert [notice.code for notice in play.said(NoticeEvent)] == ["swept"]
    for index, face in enumerate(LAYOUT):
        play.deal(index, face)
    play.lift([4, 14])
    assert verdicts(play) == [(["RRR", "YYY"], True, "left")]


def test_the_first_cards_of_a_sweep_are_no_take_while_the_arm_cannot_be_made_out():
    play = Rehearsal(LAYOUT)
    for index in (0, 6):
        play.touch(index, "top", 0.2)
        play.remove(index)
    play.wait(0.1)
    del play.hands["top"]
    play.cover(1, 2, 5)
    play.wait(1.2)
    play.lift([index for index in range(15) if index not in (0, 6)], "top")
    assert [notice.code for notice in play.said(NoticeEvent)] == ["swept"]
    assert not verdicts(play)


def test_cards_hidden_by_a_resting_arm_that_is_not_seen_are_no_wrong_take():
    play = Rehearsal(LAYOUT)
    for index in (4, 3, 2):
        play.touch(index, "right", 0.2)
    del play.hands["right"]
    for index in (4, 3):
        play.remove(index)
    play.cover(2)
    play.wait(2)
    assert not verdicts(play)


def test_cards_that_only_seem_gone_under_an_arm_do_not_make_a_take_a_sweep():
    play = Rehearsal(LAYOUT)
    for index in (0, 6, 1, 2, 3):
        play.touch(index, "left", 0.2)
        play.remove(index)
    play.wait(0.2)
    for index in (1, 2, 3):
        play.put(index, LAYOUT[index])
    play.withdraw("left", 1)
    assert not play.said(NoticeEvent)
    assert verdicts(play) == [(["RYB", "YBR"], True, "left")]


def test_the_last_two_cards_are_a_take():
    play = Rehearsal(["RRR", "YYY"])
    play.lift([0, 1])
    assert verdicts(play) == [(["RRR", "YYY"], True, "left")]


def test_the_end_of_the_source_brings_the_verdict_that_was_waiting():
    play = Rehearsal(LAYOUT)
    for index in (0, 6):
        play.touch(index, "left")
        play.remove(index)
    play.wait(0.1)
    take, table = play.referee.finish()
    assert take.valid
    assert len(table.table.cards) == 13


_TURNS = st.tuples(
    st.lists(st.integers(0, 14), min_size=2, max_size=2, unique=True),
    st.sampled_from(["top", "right", "bottom", "left"]),
    st.lists(st.sampled_from(FACES), min_size=2, max_size=2),
)


@given(st.lists(_TURNS, max_size=3))
def test_every_take_of_an_orderly_game_is_called_once(turns):
    play, expected = Rehearsal(LAYOUT), []
    for slots, seat, refills in turns:
        first, second = (play.cards[slot(index)].card for index in slots)
        expected.append((sorted([str(first), str(second)]), first.beats(second) or second.beats(first), seat))
        play.lift(slots, seat)
        for index, card in zip(slots, refills, strict=True):
            play.deal(index, card.colours)
    assert verdicts(play) == expected


def test_cards_that_go_with_no_hand_seen_are_asked_about_by_name():
    play = Rehearsal(LAYOUT)
    play.cover(0, 6)
    play.wait(0.5)
    play.remove(0)
    play.remove(6)
    play.wait(1)
    assert verdicts(play) == [(["RYB", "YBR"], None, None)]
    assert play.said(TakeEvent)[0].doubt == "unseen"


@pytest.mark.parametrize(("rival", "valid"), [(True, None), (False, True)])
def test_a_card_that_no_hand_came_near_may_have_gone_with_a_rival_who_was_at_the_other(rival, valid):
    play = Rehearsal(["RYB", *LAYOUT[1:4], "YBR", *LAYOUT[7:]])
    play.cover(4)
    play.touch(0, "left")
    if rival:
        play.touch(0, "top", seconds=0.2)
        play.withdraw("top", 0)
    play.remove(0)
    play.remove(4)
    play.withdraw("left", 2)
    assert [take.valid for take in play.said(TakeEvent)] == [valid]


def test_a_wrong_pair_taken_in_two_trips_is_judged():
    play = Rehearsal(LAYOUT)
    play.lift([0])
    play.wait(2.5)
    play.lift([1])
    assert verdicts(play) == [(["RRY", "RYB"], False, "left")]


def test_a_moved_card_may_be_read_in_its_new_place_before_the_old_one_is_seen_bare():
    play = Rehearsal(LAYOUT)
    play.lift([0, 6])
    play.touch(14, "top")
    play.touch(0, "top")
    play.put(0, LAYOUT[14])
    play.wait(0.2)
    play.remove(14)
    play.withdraw("top", 6)
    assert verdicts(play) == [(["RYB", "YBR"], True, "left")]


def test_the_dealer_may_move_two_cards_that_match_into_the_gaps():
    play = Rehearsal(LAYOUT)
    play.lift([0, 6])
    for source, target in ((4, 0), (14, 6)):
        play.touch(source, "top")
        play.remove(source)
        play.touch(target, "top")
        play.put(target, LAYOUT[source])
    play.withdraw("top", 8)
    assert verdicts(play) == [(["RYB", "YBR"], True, "left")]


_LIFTS = st.tuples(
    st.integers(0, 14),
    st.sampled_from(["top", "right", "bottom", "left", None]),
    st.sampled_from([0, 1, 3, 7]),
)


@given(st.lists(_LIFTS, max_size=5, unique_by=lambda lift: lift[0]))
def test_every_card_that_leaves_for_good_is_in_one_call_or_question(lifts):
    play = Rehearsal(LAYOUT)
    for index, seat, pause in lifts:
        if seat:
            play.lift([index], seat)
        else:
            play.cover(index)
            play.wait(0.3)
            play.remove(index)
        play.wait(pause)
    play.wait(12)
    said = sorted(str(card) for take in play.said(TakeEvent) for card in take.cards)
    assert said == sorted(LAYOUT[index] for index, _, _ in lifts)


def test_a_twin_that_the_dealer_drops_from_afar_is_not_the_card_that_was_taken():
    play = Rehearsal(LAYOUT)
    play.touch(0, "left")
    play.touch(place(5, 0.2), "right", seconds=0.2)
    play.put(place(5, 1), "RYB")
    play.withdraw("right", seconds=0.1)
    play.remove(0)
    play.lift([6], "left")
    assert verdicts(play) == [(["RYB", "YBR"], True, "left")]


def test_a_twin_that_had_been_overlooked_is_not_the_card_that_was_taken():
    play = Rehearsal(LAYOUT[:14])
    play.touch(0, "left")
    play.put(14, "RYB")
    play.remove(0)
    play.lift([6], "left")
    assert verdicts(play) == [(["RYB", "YBR"], True, "left")]


def test_a_wrong_take_is_called_though_a_hand_stays_busy_on_the_cards_until_it_is_put_back():
    table = Rehearsal(["RYB", "RRR", "BBB", "YYR", "BRR"])
    for card in (0, 1):
        table.touch(card, "left")
        table.remove(card)
    for card in 3 * [3, 4]:
        table.touch(card, "left")
    for card, face in enumerate(["RYB", "RRR"]):
        table.touch(card, "left")
        table.put(card, face)
    table.cover(3, 4, covered=False)
    table.withdraw("left", seconds=6)
    assert [sorted(map(str, take.cards)) for take in table.said(TakeEvent)] == [["RRR", "RYB"]]


def test_a_hand_that_fidgets_beside_a_card_is_no_rival_for_it():
    table = Rehearsal(["RYB", "YBR", "BBB", "YYR", "BRR"])
    table.touch(place(0, -1), "top", seconds=2)
    table.touch(place(0, -0.5), "top", seconds=0)
    table.lift([0, 1], "left")
    table.wait(3)
    assert [(take.valid, take.seat) for take in table.said(TakeEvent)] == [(True, "left")]


def test_a_card_that_the_dealer_moves_is_the_same_card_though_it_is_read_only_later():
    play = Rehearsal(LAYOUT)
    play.lift([0, 6])
    play.wait(2)
    play.touch(14, "top")
    play.remove(14)
    play.deal(0, "?", "top")
    play.wait(1)
    play.cards[slot(0)] = replace(play.cards[slot(0)], card=Card(LAYOUT[14]))
    play.wait(7)
    assert len(play.said(TakeEvent)) == 1


def test_two_cards_that_match_are_no_take_while_their_mover_has_laid_unread_ones():
    play = Rehearsal(LAYOUT)
    play.lift([0, 6])
    play.wait(2)
    moves = ((4, 0), (14, 6))
    for source, target in moves:
        play.touch(source, "top")
        play.remove(source)
        play.touch(target, "top")
        play.put(target, "?")
    play.withdraw("top", 2)
    for source, target in moves:
        play.cards[slot(target)] = replace(play.cards[slot(target)], card=Card(LAYOUT[source]))
    play.wait(7)
    assert verdicts(play) == [(["RYB", "YBR"], True, "left")]


def test_a_hand_that_is_swung_aside_is_not_given_to_the_player_who_sits_there():
    play = Rehearsal(LAYOUT)
    for card in (0, 6):
        play.touch(card, "top", owner_error=3.0)
        play.remove(card)
    play.hands["top"] = replace(play.hands["top"], position=(20, 380))
    play.wait(0.3)
    play.withdraw("top", 2)
    assert verdicts(play) == [(["RYB", "YBR"], True, "top")]


def test_a_card_that_is_read_again_under_a_resting_hand_is_not_its_twin_that_was_just_taken():
    play = Rehearsal(["RYB", "RYB", *LAYOUT[2:]])
    play.cover(1)
    play.wait(0.3)
    play.put(1, "?")
    play.wait(0.3)
    for card in (6, 0):
        play.touch(card, "bottom")
        play.remove(card)
    play.cover(1)
    play.wait(0.1)
    play.put(1, "RYB")
    play.withdraw("bottom", 7)
    assert verdicts(play) == [(["RYB", "YBR"], True, "bottom")]


def test_an_unread_card_that_is_straightened_and_then_read_is_no_question():
    play = Rehearsal(LAYOUT[:14])
    play.deal(14, "?")
    play.touch(14, "top")
    play.cards[slot(14)] = replace(play.cards[slot(14)], bared=play.t)
    play.wait(0.1)
    play.put(14, "YYY")
    play.withdraw("top", 7)
    assert verdicts(play) == []


def test_a_split_is_seen_though_the_cloth_passes_for_one_card_until_its_taker_has_gone():
    play = Rehearsal(LAYOUT)
    play.touch(0, "left", seconds=0)
    play.touch(6, "right")
    play.remove(0)
    play.withdraw("left", 0)
    play.withdraw("right", 0.7)
    play.cards[slot(6)] = replace(play.cards[slot(6)], glimpsed=play.t)
    play.wait(0.1)
    play.remove(6)
    play.wait(3)
    assert [take.doubt for take in play.said(TakeEvent)] == ["contested"]


def go_home(play, holdings):
    """The hands from those seats go back to them, with so much of a card showing in each."""
    for _ in range(3):
        for seat, holding in holdings.items():
            hand = play.hands[seat]
            position = tuple(
                at + 0.3 * (home - at) for at, home in zip(hand.position, hand.owner, strict=True)
            )
            play.hands[seat] = replace(hand, position=position, holding=holding)
        play.wait(0.1)
    play.hands.clear()
    play.wait(2)


@pytest.mark.parametrize(("in_rivals_hand", "seat"), [(0.0, "left"), (0.4, None)])
def test_a_rival_who_was_at_a_card_too_is_believed_by_what_they_carry_home(in_rivals_hand, seat):
    play = Rehearsal(LAYOUT)
    play.touch(0, "left")
    play.remove(0)
    play.touch(6, "left", seconds=0.1)
    play.touch(6, "top", seconds=0.2)
    play.remove(6)
    go_home(play, {"left": 0.4, "top": in_rivals_hand})
    assert verdicts(play) == [(["RYB", "YBR"], True if seat else None, seat)]


@pytest.mark.parametrize(("in_rivals_hand", "seat"), [(0.0, "left"), (0.4, None)])
def test_a_hand_that_was_hidden_under_another_is_found_out_by_the_card_in_it(in_rivals_hand, seat):
    play = Rehearsal(LAYOUT)
    play.touch(7, "top", seconds=0)
    play.cover(7, covered=False)
    play.touch(0, "left")
    play.remove(0)
    play.touch(6, "left")
    play.remove(6)
    go_home(play, {"left": 0.4, "top": in_rivals_hand})
    assert verdicts(play) == [(["RYB", "YBR"], True if seat else None, seat)]


def test_with_no_hand_seen_a_take_keeps_its_card_although_its_twin_has_just_been_dealt():
    play = Rehearsal(LAYOUT)
    play.remove(14)
    play.wait(1)
    play.cover(0, 6)
    play.wait(0.3)
    play.put(14, "RYB")
    play.wait(0.3)
    play.remove(0)
    play.remove(6)
    play.wait(6)
    assert verdicts(play) == [(["RYB", "YBR"], None, None)]


@pytest.mark.parametrize(("misread", "other", "valid"), [("RYY", 6, None), ("BBB", 14, True)])
def test_a_card_that_changed_its_face_under_a_resting_hand_makes_no_take_wrong(misread, other, valid):
    play = Rehearsal(LAYOUT)
    play.touch(0, "bottom")
    play.put(0, misread)
    play.wait(6)
    play.lift([0, other], "bottom")
    play.wait(7)
    assert [take.valid for take in play.said(TakeEvent)] == [valid]


@pytest.mark.parametrize(("other", "valid"), [(6, True), (1, None)])
def test_a_card_that_cannot_be_read_under_its_takers_fingers_is_the_card_that_lay_there(other, valid):
    play = Rehearsal(LAYOUT)
    play.touch(0, "bottom")
    play.put(0, "?")
    play.wait(0.5)
    play.lift([0, other], "bottom")
    assert verdicts(play) == [(sorted(["RYB", LAYOUT[other]]), valid, "bottom")]


def test_a_wrong_take_is_called_although_a_card_was_misread_as_it_was_lifted():
    play = Rehearsal(LAYOUT)
    play.touch(0, "bottom")
    play.put(0, "RYY")
    play.wait(0.1)
    play.cover(0)
    play.wait(0.1)
    play.remove(0)
    play.lift([1], "bottom")
    play.wait(1.5)
    play.deal(0, "RYB", "bottom")
    play.deal(1, "RRY", "bottom")
    assert verdicts(play) == [(["RRY", "RYB"], False, "bottom")]


def test_cloth_that_is_read_as_a_card_in_the_middle_of_a_take_is_no_part_of_it():
    play = Rehearsal(LAYOUT)
    play.touch(0, "left")
    play.remove(0)
    play.touch(6, "left", 0.2)
    play.put(0, "RRR")
    play.wait(1.6)
    play.cover(0)
    play.remove(6)
    play.wait(0.1)
    play.remove(0)
    play.withdraw("left", 6)
    assert verdicts(play) == [(["RYB", "YBR"], True, "left")]


def test_a_card_dealt_and_lifted_again_counts_when_more_than_a_take_has_gone():
    ledger = Ledger(2, Trails())
    for t, index in enumerate((0, 1, 2, 0)):
        card = Card(LAYOUT[index])
        ledger.depart(Departure(t, Place(t, card, slot(index)), t, card, t))
    assert not any(gone.doubtful for gone in ledger.gone)


@pytest.mark.parametrize(("in_rivals_hand", "doubt"), [(0.0, None), (0.4, "contested")])
def test_a_hand_that_passed_under_another_arm_is_given_time_to_show_its_card(in_rivals_hand, doubt):
    play = Rehearsal(LAYOUT)
    play.referee.seat(Seating.of([90, 270]))
    play.cover(4)
    play.touch(14, "right")
    play.remove(14)
    play.remove(4)
    play.hands["right"] = replace(play.hands["right"], position=(1000, 400))
    play.wait(0.2)
    play.hands["left"] = Hand(99, (200, 400), seat_point(270), shoulder=seat_point(270))
    go_home(play, {"right": 0.4, "left": in_rivals_hand})
    assert [take.doubt for take in play.said(TakeEvent)] == [doubt]
