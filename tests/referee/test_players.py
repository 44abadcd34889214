"""Choosing among the players, with no pictures."""

import random
from dataclasses import replace

import pytest

from gawp.referee._assignment import assign
from gawp.referee._events import TakeEvent
from gawp.referee._players import STRANGERS, Arm, Players
from gawp.referee._seating import Seating
from gawp.referee._visits import Visit
from gawp.tracking import Hand
from synthetic.videos.rehearsal import Rehearsal, seat_point

# The hand, the forearm and the upper arm of two people who share a side of the table.
ANN = ((0.3, 0.2, -0.2), (0.3, 0.2, -0.2), (-0.5, 0.6, -0.4))
BEN = ((-0.4, 0.3, -0.3), (0.1, -0.3, 0.5), (0.1, -0.3, 0.5))
SIDE_BY_SIDE = {0: 75.0, 1: 105.0, 2: 270.0}
PAIRS = ["RYB", "YBR"] * 7 + ["RRR"]


class Evening:
    def __init__(self, seats):
        self.players, self._hands = Players(), 0
        self.players.seat(seats)

    def arm(self, direction, colours):
        self._hands += 1
        return Arm(self._hands, 10.0 * self._hands, direction, 8.0, colours)

    def learn(self, *arms):
        for direction, colours in arms:
            self.players.learn(self.arm(direction, colours))

    def likeliest(self, direction, colours):
        chances = self.players.chances(self.arm(direction, colours))
        player = max(chances, key=chances.get)
        return player if chances[player] > 0.9 else None


def test_an_arm_from_between_two_seats_is_nobodys_until_their_looks_are_known():
    evening = Evening(SIDE_BY_SIDE)
    assert evening.likeliest(90, ANN) is None
    evening.learn(*[(72, ANN), (108, BEN)] * 3)
    assert [evening.likeliest(90, looks) for looks in (ANN, BEN)] == [0, 1]


def test_an_arm_is_not_that_of_a_player_whose_two_hands_are_resting():
    players = Evening({0: 65.0, 1: 115.0}).players
    odds = [players.chances(Arm(1, 0, 90, 8, ANN, at_home=resting))[0] for resting in ((128,), (102, 128))]
    assert odds[0] == pytest.approx(0.5, abs=0.02)
    assert odds[1] > 0.8


def test_hands_that_rest_at_home_show_how_their_players_look_before_any_take():
    def taker(resting):
        play = Rehearsal(PAIRS)
        play.referee.seat(Seating.of(list(SIDE_BY_SIDE.values())))
        for key, (direction, colours) in enumerate(resting, 100):
            home = seat_point(direction)
            play.hands[key] = Hand(key, home, home, colours=colours)
        play.wait(30)
        for index in (0, 1):
            play.touch(index, 90, colours=BEN)
            play.remove(index)
        play.withdraw(90, 2)
        return play.said(TakeEvent)[0].direction

    assert taker([]) is None
    assert taker([(68, ANN), (112, BEN)]) == 105


def test_a_misleading_first_arm_is_not_built_upon():
    evening = Evening(SIDE_BY_SIDE)
    evening.learn((100, ANN), *[(74, ANN), (104, BEN)] * 4)
    assert [evening.likeliest(95, looks) for looks in (ANN, BEN)] == [0, 1]


@pytest.mark.parametrize("seed", range(5))
def test_seats_that_were_given_roughly_are_learnt(seed):
    dice, evening = random.Random(seed), Evening(SIDE_BY_SIDE)
    for _ in range(8):
        evening.learn((dice.gauss(66, 5), ANN), (dice.gauss(91, 5), BEN))
    assert [evening.likeliest(88, BEN), evening.likeliest(70, ANN)] == [1, 0]


def test_two_people_who_look_alike_are_still_told_apart_across_the_table():
    evening = Evening(SIDE_BY_SIDE)
    evening.learn(*[(75, ANN)] * 10)
    assert evening.likeliest(265, ANN) == 2


def test_with_no_seats_given_the_players_are_found_as_they_play():
    evening = Evening({})
    assert evening.players.chances(evening.arm(75, ANN)).keys() == set(STRANGERS)
    evening.learn(*[(70, ANN), (108, BEN), (82, ANN), (270, ANN)] * 2)
    arms = [evening.arm(*arm) for arm in ((88, ANN), (96, BEN), (260, ANN))]
    assert [evening.players.direction(0, [arm]) for arm in arms] == pytest.approx([76, 108, 270], abs=5)


def take(play, first, direction, colours):
    for index in (first, first + 1):
        play.touch(index, direction, colours=colours)
        play.remove(index)
    play.withdraw(direction, 4)
    return play.said(TakeEvent)[-1]


def test_an_answer_prevents_the_next_question_and_can_be_changed():
    play, seating = Rehearsal(PAIRS), Seating(SIDE_BY_SIDE)
    play.referee.seat(seating)
    asked = take(play, 0, 90, BEN)
    assert (asked.valid, asked.direction, sorted(asked.claimants)) == (True, None, [75, 105])
    play.referee.seat(seating, {asked.t: 1})
    assert take(play, 2, 90, BEN).direction == 105
    assert take(play, 4, 86, ANN).direction == 75
    play.referee.seat(seating, {asked.t: 0})
    assert take(play, 6, 90, BEN).direction == 75


def test_a_players_two_hands_are_not_two_neighbours():
    play = Rehearsal(PAIRS)
    play.referee.seat(Seating(SIDE_BY_SIDE))
    take(play, 6, 104, BEN)
    take(play, 8, 72, ANN)
    play.touch(0, 86, seconds=0, colours=BEN)
    play.touch(13, 118, colours=BEN)
    play.remove(0)
    play.remove(13)
    play.withdraw(86, 0)
    play.withdraw(118)
    assert (play.said(TakeEvent)[-1].valid, play.said(TakeEvent)[-1].direction) == (True, 105)


def test_two_people_who_look_alike_are_found_as_two_if_they_sit_apart():
    evening = Evening({})
    evening.learn(*[(270, ANN)] * 4, *[(0, ANN)] * 2)
    assert None not in (found := {evening.likeliest(direction, ANN) for direction in (270, 0)})
    assert len(found) == 2


def test_an_arm_from_where_nobody_sits_is_given_to_nobody_until_people_name_one():
    play, seating = Rehearsal(PAIRS), Seating({0: 0.0, 1: 45.0})
    play.referee.seat(seating)
    asked = take(play, 0, 200, BEN)
    assert (asked.valid, asked.direction) == (True, None)
    play.referee.seat(seating, {asked.t: 1})
    assert take(play, 2, 200, BEN).direction == 45


def test_one_earlier_arm_does_not_decide_where_a_found_player_sits():
    def expected_after(arms):
        evening = Evening({})
        evening.learn(*[(290, ANN)] * arms)
        return evening.players.direction(0, [evening.arm(320, ANN)])

    assert expected_after(1) > 304
    assert expected_after(20) < 298


def test_a_slight_doubt_about_a_split_is_raised_only_when_a_name_must_be_asked_for_anyway():
    evening = Evening(SIDE_BY_SIDE)

    def is_sure(rivals_odds):
        taker, rival = evening.arm(90, ANN), evening.arm(270, (None,) * 3)
        first = [(Visit(taker, 1, 0, 0.2), 1)]
        second = [(Visit(taker, 1, 0.5, 0.7), 1), (Visit(rival, 1, 0.5, 0.7), rivals_odds)]
        return assign(evening.players, [first, second], [], lambda sharing: 1).sure

    assert is_sure(1 / 1000)
    assert not is_sure(1 / 20)
    evening.learn(*[(72, ANN), (108, BEN)] * 3)
    assert is_sure(1 / 20)


@pytest.mark.parametrize("home", [60, 120])
def test_a_hand_from_between_two_neighbours_is_named_by_where_it_goes_home(home):
    play = Rehearsal(PAIRS)
    play.referee.seat(Seating.of([60.0, 120.0]))
    for index in (6, 7):
        play.touch(index, 90)
        play.remove(index)
    place = seat_point(home)
    play.hands[90] = replace(play.hands[90], position=place, owner=place)
    play.wait(2)
    assert play.said(TakeEvent)[0].direction == home
