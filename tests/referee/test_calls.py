"""The table, missed matches, no match, and shouts, with no pictures."""

import json

import pytest

from gawp import GawpError
from gawp.reading._table import SeenCard, Table, TableWarning
from gawp.referee._events import (
    IdleShoutEvent,
    MissedEvent,
    NoMatchEvent,
    ShoutEvent,
    TableEvent,
    TakeEvent,
    event_to_json,
)
from gawp.rules.cards._cards import Card
from synthetic.videos.rehearsal import SIZE, Rehearsal, place, slot

BARREN = ["RYB", "RRY", "RYY", "RBB", "RRR", "RYR", "RBY", "RBR", "RRB", "RRR"]
ONE_PAIR = [*BARREN[:9], "YBR"]


def test_a_missed_match_is_called_once_and_again_after_a_take():
    play = Rehearsal(ONE_PAIR, missed_after=5)
    play.wait(20)
    (missed,) = play.said(MissedEvent)
    assert missed.match == (1, 10)
    assert 5 <= missed.t < 5.5
    play.lift([1, 2])
    play.deal(1, ONE_PAIR[1], "left")
    play.deal(2, ONE_PAIR[2], "left")
    play.wait(4)
    assert len(play.said(MissedEvent)) == 1
    play.wait(2)
    assert len(play.said(MissedEvent)) == 2


def test_missed_matches_can_be_turned_off():
    play = Rehearsal(ONE_PAIR, missed_after=None)
    play.wait(30)
    assert [type(event) for event in play.events] == [TableEvent]


def test_a_waving_hand_changes_nothing_and_does_not_restart_the_clock():
    play = Rehearsal(ONE_PAIR, missed_after=5)
    play.touch(3, "top", seconds=2)
    play.cover(3, covered=False)
    play.withdraw("top", 2.5)
    assert [type(event) for event in play.events] == [TableEvent, MissedEvent]


def test_no_match_comes_once_after_three_still_seconds():
    play = Rehearsal(BARREN)
    play.wait(20)
    (call,) = play.said(NoMatchEvent)
    assert 3 <= call.t < 3.5
    play.deal(10, "RRR")
    play.wait(4)
    assert len(play.said(NoMatchEvent)) == 2


def test_a_pair_is_no_match_in_a_game_of_threes():
    play = Rehearsal(ONE_PAIR, threes=True)
    play.wait(12)
    assert [type(event) for event in play.events] == [TableEvent, NoMatchEvent]


@pytest.mark.parametrize("doubt", ["unread", "covered", "blind", "pending", "empty"])
def test_no_match_is_never_called_in_doubt(doubt):
    play = Rehearsal({"unread": [*BARREN, "?"], "empty": []}.get(doubt, BARREN))
    play.cover(*[0] * (doubt == "covered"))
    play.wait(12, **{doubt: True} if doubt in ("blind", "pending") else {})
    assert not play.said(NoMatchEvent)


@pytest.mark.parametrize(("faces", "calls"), [(BARREN, 0), (["RRR", "YYY"], 1)], ids=["swept", "played out"])
def test_a_bare_table_is_called_only_at_the_end_of_a_game(faces, calls):
    play = Rehearsal(faces)
    play.lift(range(len(faces)))
    play.wait(8)
    assert len(play.said(NoMatchEvent)) == calls


def test_warnings_carry_the_numbers_of_the_cards_in_play():
    play = Rehearsal([*BARREN[:8], "?", "?"])
    won = SeenCard(1, None, place(-3, 0), 0)
    warning = TableWarning("glare", "Glare hides cards 1 and 10. Move the lamp.", (1, 10))
    play.wait(0.1, survey=Table(*SIZE, (won, SeenCard(10, None, slot(8), 0)), (warning,)))
    assert [warning.message for warning in play.referee.view.warnings] == [
        "Glare hides card 9. Move the lamp or tilt the camera.",
        "I am not sure of card 10. Clear it of glare and shadows.",
    ]


def test_the_view_shows_what_is_covered_and_that_a_hand_is_busy():
    play = Rehearsal(BARREN)
    assert not play.referee.view.busy
    assert play.referee.view.area == pytest.approx((0.3, 0.25, 0.4, 0.325))
    play.touch(3, "top")
    view = play.referee.view
    assert view.busy
    assert [card.id for card in view.cards if card.covered] == [4]


def test_a_correction_can_be_withdrawn_and_needs_a_card_that_is_there():
    play = Rehearsal(BARREN)
    key = play.referee.view.cards[0].key
    play.referee.correct(key, Card("BBB"))
    assert play.referee.view.cards[0].corrected
    play.referee.correct(key, None)
    assert play.referee.view.cards[0].card == Card(BARREN[0])
    with pytest.raises(GawpError, match="no longer"):
        play.referee.correct(999, Card("BBB"))


def shouted(play, *shouts):
    for player, sure in shouts:
        play.referee.hear(ShoutEvent(play.t, player), sure)
        play.wait(0.2)


@pytest.mark.parametrize(
    ("shouts", "player"),
    [
        ([("Ann", True), ("Bob", True)], "Ann"),
        ([("cough", False), ("Bob", True)], "Bob"),
        ([("cough", False), ("burst", False)], "burst"),
    ],
)
def test_a_take_gets_the_first_call_or_else_the_nearest_burst(shouts, player):
    play = Rehearsal(ONE_PAIR)
    shouted(play, *shouts)
    play.lift([0, 9])
    play.wait(10)
    assert play.said(TakeEvent)[0].shout.player == player
    assert not play.said(IdleShoutEvent)


def test_a_shout_with_no_take_is_offered_once_and_joins_no_later_take():
    play = Rehearsal(ONE_PAIR)
    shouted(play, ("Ann", True), ("Bob", True))
    play.wait(4)
    (idle,) = play.said(IdleShoutEvent)
    assert (idle.shout.player, idle.t) == ("Ann", pytest.approx(4, abs=0.11))
    play.lift([0, 9])
    assert play.said(TakeEvent)[0].shout is None


def test_a_mere_burst_is_never_offered_as_a_penalty():
    play = Rehearsal(ONE_PAIR)
    shouted(play, (None, False))
    play.wait(10)
    assert not play.said(IdleShoutEvent)


def test_a_hand_that_starts_in_time_may_finish_late():
    play = Rehearsal(ONE_PAIR)
    shouted(play, ("Ann", True))
    play.wait(2.4)
    play.lift([0, 9])
    assert play.said(TakeEvent)[0].shout.player == "Ann"
    assert not play.said(IdleShoutEvent)


def test_a_shout_that_is_reported_after_its_take_costs_nothing():
    play = Rehearsal(ONE_PAIR)
    play.lift([0, 9])
    play.referee.hear(ShoutEvent(1.0, "Ann"), sure=True)
    play.wait(10)
    assert not play.said(IdleShoutEvent)


def test_events_print_as_the_contract_says():
    play = Rehearsal(ONE_PAIR, missed_after=2)
    play.wait(2)
    shouted(play, ("Ann", True))
    play.lift([0, 9], "right")
    play.wait(4)
    table, missed, take, _, no_match = json.loads(json.dumps([event_to_json(e) for e in play.events]))
    assert (table["event"], table["pairs"], len(table["cards"])) == ("table", [[1, 10]], 10)
    assert (missed["event"], missed["match"]) == ("missed", [1, 10])
    assert take.items() >= {"event": "take", "cards": ["RYB", "YBR"], "valid": True, "seat": "right"}.items()
    assert take["shout"] == {"event": "shout", "t": 3.0, "player": "Ann"}
    assert no_match.keys() == {"event", "t"}
