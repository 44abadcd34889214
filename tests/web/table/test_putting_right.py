"""People outrank the machine, and the page never loses its place."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from pydantic_core import to_json

from gawp.common._messages import GawpError
from gawp.reading._table import SeenCard, Table, TableWarning
from gawp.referee._events import NoMatchEvent, NoticeEvent, ShoutEvent
from gawp.referee._view import View
from gawp.rules.cards._cards import Card
from gawp.web.table._disputes import read_photo
from gawp.web.table._referee_thread import Report
from synthetic.devices.webcam import LAYOUT

PHOTO = Path(__file__).parents[3] / "fixtures" / "photos" / "dispute-pair.jpg"
PAIR, NEAR_MISS = ("RYY", "YBB"), ("YRY", "BRB")
NO_PAIR = ("RRR", "RRY", "RRB") * 5
THREE_SEATS = {"Ann": (0, 0.5), "Bob": (1, 0.5), "Cat": (0.5, 1)}


def without(*faces, layout=LAYOUT):
    left = list(layout)
    for face in faces:
        left.remove(face)
    return left


def order(evening):
    return evening.game["next"]["text"]


def stall(evening):
    evening.session.see([NoMatchEvent(evening.t)])


def test_the_order_to_deal_more_outlasts_a_ruling_and_goes_when_a_correction_shows_a_pair(evening):
    evening.start(layout=NO_PAIR)
    stall(evening)
    evening.move("take", player=0)
    assert (order(evening), evening.scores) == ("Deal 3 more.", [2, 0])
    evening.lay(("YYY", *NO_PAIR[1:]))
    assert evening.game["next"]["action"] == "play"


def test_no_match_is_acted_on_though_it_fell_due_in_a_pause(evening):
    evening.start(layout=NO_PAIR)
    evening.move("pause")
    stall(evening)
    evening.move("resume")
    assert order(evening) == "Deal 3 more."


def test_a_deck_that_was_guessed_too_small_does_not_end_the_game(evening):
    evening.send("rule", name="deck_size", value=15)
    evening.start(layout=NO_PAIR)
    stall(evening)
    assert order(evening) == "Deal 3 more, if the deck has any left."
    evening.move("deck_empty")
    assert "game is over" in evening.send("move", move={"kind": "pause"})
    evening.wait(60)
    evening.move("reopen")
    evening.lay((*NO_PAIR, *PAIR, "RRR"))
    evening.take("left", *PAIR)
    assert (evening.scores, evening.game["clock"]["seconds"]) == ([2, 0], 1)


def test_cards_that_went_back_before_the_overruling_are_collected_at_no_cost(evening):
    evening.start()
    evening.take("left", *NEAR_MISS)
    wrong = evening.last_call["id"]
    evening.lay(without(*NEAR_MISS))
    evening.lay(LAYOUT)
    evening.move("amend", target=wrong, valid=True)
    assert order(evening) == "Ann picks up the pair again."
    evening.take("left", *NEAR_MISS)
    evening.lay(without(*NEAR_MISS))
    assert (evening.scores, order(evening), evening.game["cards_left"]) == ([2, 0], "Deal 2 cards.", 66)


def test_wrong_cards_are_owed_whoever_took_them_and_whatever_is_taken_next(evening):
    evening.start()
    evening.take(None, *NEAR_MISS)
    evening.lay(without(*NEAR_MISS))
    assert (order(evening), evening.game["cards_left"]) == ("Put 2 cards back on the table.", 66)
    evening.take("left", *PAIR)
    evening.lay(without(*NEAR_MISS, *PAIR))
    assert (order(evening), evening.game["cards_left"]) == ("Put 2 cards back on the table.", 66)
    evening.lay(without(*PAIR))
    assert order(evening) == "Deal 2 cards."


@pytest.mark.parametrize(
    ("answer", "scores", "then"),
    [({"player": 1}, [0, 2], "Deal 2 cards."), ({"void": True}, [0, 0], "Put 2 cards back on the table.")],
)
def test_a_contested_take_says_who_and_waits_for_its_answer_even_past_the_end(evening, answer, scores, then):
    evening.start()
    evening.take(None, *PAIR, valid=None, doubt="contested", claimants=(270, 90))
    evening.lay(without(*PAIR))
    evening.wait(60)
    evening.move("finish")
    (question,) = evening.game["questions"]
    assert question["text"] == "Ann and Bob each took one. Who gets the pair?"
    assert evening.game["summary"]["winners"] == []
    evening.move("amend", target=question["id"], **answer)
    evening.move("reopen")
    assert (evening.scores, order(evening)) == (scores, then)
    assert evening.history[-2]["about"] == {
        "id": question["id"],
        "kind": "take",
        "at": evening.history[0]["at"],
        "seconds": None,
    }


def test_an_added_take_has_no_reaction_time_and_can_be_overruled(evening):
    evening.start()
    evening.wait(5)
    evening.move("take", player=0)
    assert evening.last_call["reaction"] is None
    evening.move("amend", target=evening.last_call["id"], valid=False)
    assert evening.last_call["text"] == "Not a pair: the table says so."


def test_players_join_sit_and_leave_during_a_game_and_the_next_game_has_them(evening):
    evening.start()
    evening.send("add_player", name="Cat")
    evening.take("left", *PAIR)
    assert evening.last_call["asks"] == "player"  # That arm could be Cat's.
    evening.send("seat", name="Cat", seat=(0.5, 1))
    evening.take("bottom", *PAIR)
    evening.send("remove_player", name="Ann")
    assert "fewer players" in evening.send("remove_player", name="Bob")
    evening.restart()
    assert [(player["present"], player["score"]) for player in evening.game["players"]] == [
        (0, 0),
        (1, 0),
        (1, 2),
    ]
    lines = [line for line in evening.history if line["kind"] != "take"]
    assert [line["text"] for line in lines] == ["Cat joined", "Cat took a seat", "Ann left"]
    evening.send("undo", id=lines[2]["id"])
    evening.move("finish")
    evening.send("start")
    assert [player["name"] for player in evening.game["players"]] == list(THREE_SEATS)
    assert evening.game["seats"] == list(THREE_SEATS.values())


def test_undoing_a_joining_leaves_later_players_their_own_takes(evening):
    evening.start()
    for name in ("Cat", "Dan"):
        evening.send("add_player", name=name)
    evening.move("take", player=3)
    evening.send("undo", id=evening.history[0]["id"])
    assert evening.session.sheet.summary().scores == {"Ann": 0, "Bob": 0, "Dan": 2}


def test_a_best_time_needs_a_whole_game_and_can_be_removed(evening):
    evening.send("choose", game="solitaire_1")
    evening.start({}, (*PAIR, *NO_PAIR[2:]))
    evening.take("left", *PAIR)
    evening.lay(NO_PAIR[2:])
    stall(evening)
    evening.move("deck_empty")
    assert (evening.game["best_times"], evening.game["summary"]["no_record"]) == (
        [],
        "I saw 15 of the deck's 81 cards played.",
    )
    evening.move("recount", counts=[68])
    assert evening.game["best_times"] == []
    evening.send("undo", id=evening.history[-1]["id"])
    evening.move("deck_size", size=15)
    (best,) = evening.game["best_times"]
    evening.send("remove_best_time", game=best["game"])
    evening.send("undo", id=evening.history[-1]["id"])
    assert (evening.game["phase"], evening.game["best_times"]) == ("over", [best])
    evening.send("remove_best_time", game=best["game"])
    evening.send("start")
    evening.restart()
    assert (evening.game["deck_size"], evening.game["best_times"]) == (15, [])


def test_with_no_picture_the_page_says_that_it_cannot_see(evening):
    evening.start()
    evening.filming = False
    evening.wait(60)
    evening.move("ask_any")
    assert order(evening) == evening.told[-1]["calls"][0]["text"] == "I cannot see the table."
    assert evening.game["hint"] is None


def test_a_picture_with_no_colour_and_a_shaky_camera_are_named(evening):
    evening.start()
    evening.session.see([NoticeEvent(evening.t, "shaky", "Steady it.")])
    evening.session.referee_thread.report = Report(View(warnings=(TableWarning("no_colour", "No colour."),)))
    assert (evening.view()["trouble"], evening.view()["notices"]) == ("No colour.", ["Steady it."])
    evening.wait(30)
    assert (order(evening), evening.view()["notices"]) == ("I cannot see the table.", [])


def reaching(evening, busy):
    evening.session.referee_thread.report = Report(View(busy=busy))


def test_whoever_buzzed_first_keeps_the_floor_until_their_take_is_judged(evening):
    evening.start(THREE_SEATS)
    bob, cat = evening.phone("Bob"), evening.phone("Cat")
    evening.send("buzz", cat)
    evening.wait(2.98)
    reached = evening.t
    reaching(evening, True)
    for _ in range(8):
        evening.wait(0.4)
        evening.send("buzz", bob)
        assert evening.game["lock"]["player"] == 2
    evening.take("bottom", *PAIR, reached=reached)
    assert (evening.scores, evening.game["questions"], evening.game["lock"]) == ([0, 0, 2], [], None)


def test_a_buzzer_who_reaches_for_nothing_frees_the_floor_and_the_question_stays(evening):
    evening.start()
    evening.send("buzz", evening.phone("Ann"))
    evening.wait(3.5)
    assert evening.game["lock"] is None
    evening.wait(120)
    assert [call["asks"] for call in evening.game["questions"]] == ["penalty"]


@pytest.mark.parametrize(("allowed", "verdict"), [(3, "unshouted"), (8, "right")])
def test_a_burst_serves_for_as_long_as_the_house_rule_allows(evening, allowed, verdict):
    evening.send("rule", name="reach_seconds", value=allowed)
    evening.send("choose", keys=True)
    evening.start()
    evening.session.scorer.hear(ShoutEvent(evening.t, None), sure=False)
    evening.wait(5)
    evening.take("left", *PAIR)
    assert evening.last_call["kind"] == verdict


def test_a_phone_has_no_news_of_the_last_game(evening):
    evening.start()
    phone = evening.phone("Ann")
    evening.take("right", *PAIR)
    evening.move("finish")
    evening.send("start")
    assert (evening.view(phone)["game"]["news"], evening.view(phone)["game"]["summary"]) == (None, None)


@pytest.mark.parametrize(
    ("game", "cards", "text"),
    [
        ("basic", [*PAIR, "RRR"], "These two are a pair"),
        ("basic", NO_PAIR[:3], "No two are a pair"),
        ("advanced", [*PAIR, "BRR"], "A three"),
        ("advanced", PAIR, "A pair, but this game needs three"),
    ],
)
def test_cards_held_up_or_tapped_are_judged_for_the_game_in_hand(evening, game, cards, text):
    evening.send("choose", game=game)
    evening.start()
    evening.send("check", cards=cards)
    shown = Table(9, 9, tuple(SeenCard(1, Card(face), ((0, 0),) * 4, 1) for face in cards))
    evening.session.referee_thread.report = replace(evening.session.referee_thread.report, held_up=shown)
    assert evening.told[-1]["text"] == evening.view()["held_up"]["text"] == text


def test_a_view_does_not_grow_with_the_game(evening):
    evening.start()
    sizes = []
    for _ in range(2):
        for _ in range(20):
            evening.take("left", *NEAR_MISS)
        sizes.append(len(to_json(evening.view())))
    assert sizes[1] < 1.05 * sizes[0]
    assert len(json.loads(to_json(evening.history))) == 40


def test_moves_that_never_found_room_on_the_disk_are_reported_at_shutdown(evening):
    evening.start()
    with evening.full_disk():
        evening.take("left", *PAIR)
        with pytest.raises(GawpError, match=r"Ann 2, Bob 0.*disk is full"):
            evening.session.close()
    evening.session.close()
    evening.restart()
    assert evening.scores == [2, 0]


def test_a_pair_that_only_changed_hands_is_not_expected_back_on_the_table(evening):
    evening.start()
    evening.take("left", *PAIR)
    evening.move("amend", target=evening.last_call["id"], player=1)
    evening.lay(LAYOUT)  # The dealer has dealt its twins.
    evening.take("left", *PAIR)
    assert evening.scores == [2, 2]


def test_a_count_of_more_cards_than_the_deck_could_hold_is_refused(evening):
    evening.start()
    assert "That makes 200 cards" in evening.send("move", move={"kind": "recount", "counts": [100, 100]})
    evening.move("recount", counts=[44, 40])  # The size of the deck was a guess.
    assert evening.scores == [44, 40]


def test_a_photo_is_closed_only_by_its_sender_or_the_laptop(evening):
    evening.start()
    ann, bob, dispute = evening.phone("Ann"), evening.phone("Bob"), evening.session.dispute
    for closer, stays in ((bob, True), (ann, False), (evening.host, False)):
        dispute.open(*read_photo(PHOTO.read_bytes(), None, ann))
        evening.send("photo_close", closer, photo=dispute.id)
        assert (evening.view()["photo"] is not None) == stays
