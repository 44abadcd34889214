"""A game from events to views, with no pictures."""

import json
import time

import numpy as np
import pytest

from gawp.hearing._spectra import RATE
from gawp.referee._view import CardView, View
from gawp.rules.cards._cards import Card
from gawp.web.table._referee_thread import Report
from synthetic.audio.sounds import scene
from synthetic.devices.webcam import LAYOUT

PAIR, NEAR_MISS = ("RYY", "YBB"), ("YRY", "BRB")


def listen(evening, sound, muted=False):
    """As the page sends it, in real time."""
    for piece in np.array_split((sound * 32767).astype("<i2"), len(sound) * 10 // RATE):
        evening.session.hear(json.dumps({"rate": RATE, "muted": muted}).encode() + b"\n" + piece.tobytes())
        evening.wait(0.1)


def test_a_take_is_scored_for_whoever_sits_there(evening):
    evening.start()
    evening.take("right", *PAIR)
    assert evening.scores == [0, 2]


def test_the_scores_follow_every_correction_and_its_undoing(evening):
    evening.start()
    evening.take("left", *PAIR)
    first = evening.last_call["id"]
    evening.lay(LAYOUT)
    evening.take("left", *NEAR_MISS)
    assert evening.scores == [1, 0]
    evening.move("amend", target=first, player=1)
    assert evening.scores == [0, 2]
    evening.send("undo", id=evening.history[-1]["id"])
    assert evening.scores == [1, 0]
    evening.send("undo", id=first)
    assert evening.scores == [0, 0]
    evening.send("undo", id=first, undone=False)
    assert evening.scores == [1, 0]


@pytest.mark.parametrize("number", [-1, 0, 99])
def test_only_a_move_of_this_game_can_be_undone(evening, number):
    evening.start()
    assert "not part of this game" in evening.send("undo", id=number)


def test_a_restart_resumes_the_game_with_its_undone_moves(evening):
    evening.start()
    evening.take("left", *PAIR)
    evening.take("right", *PAIR)
    evening.send("undo", id=evening.last_call["id"])
    before = evening.game | {"revision": 0}, evening.history
    evening.restart()
    assert (evening.game, evening.history) == before
    assert [line["undone"] for line in evening.history] == [False, True]


def test_another_evenings_game_is_offered_but_not_forced(evening, monkeypatch):
    evening.start()
    evening.take("left", *PAIR)
    tomorrow = time.time() + 24 * 3600
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    evening.restart()
    assert evening.game is None
    assert evening.view()["setup"]["unfinished"] == "Basic"
    evening.send("return_to_game")
    assert evening.scores == [2, 0]


def test_on_a_full_disk_a_take_is_not_shown_until_it_is_saved_and_is_not_lost(evening):
    evening.start()
    with evening.full_disk():
        evening.take("left", *PAIR)
        evening.wait(1)
        assert (evening.scores, evening.told, evening.view()["trouble"]) == ([0, 0], [], "The disk is full.")
    evening.wait(1)
    assert evening.told[-1]["calls"][0]["kind"] == "right"
    evening.restart()
    assert evening.scores == [2, 0]


def test_nothing_counts_during_a_pause(evening):
    evening.start()
    evening.move("pause")
    evening.take("left", *PAIR)
    evening.move("resume")
    assert (evening.scores, evening.history) == ([0, 0], [])


def test_a_take_that_people_add_leaves_the_layout_as_the_camera_sees_it(evening):
    evening.start()
    evening.move("take", player=1, valid=True)
    assert evening.scores == [0, 2]
    assert (len(evening.game["table"]), evening.game["cards_left"]) == (15, 64)


def test_a_second_start_does_not_throw_the_game_away(evening):
    evening.start()
    evening.take("left", *PAIR)
    evening.send("start")
    assert evening.scores == [2, 0]


def test_the_deal_passes_to_the_right(evening):
    evening.start({"Ann": (0.5, 1), "Bob": (1, 0.5), "Cat": (0, 0.5)})
    dealers = []
    for _ in range(3):
        dealers += [player["name"] for player in evening.game["players"] if player["dealer"]]
        evening.move("finish")
        evening.send("start")
    assert dealers == ["Ann", "Bob", "Cat"]


def test_a_match_is_given_away_only_step_by_step(evening):
    evening.start()
    evening.wait(19)
    assert evening.game["hint"] is None
    shown = []
    for _ in range(4):
        evening.wait(9)
        shown.append(len(evening.game["hint"]["cards"]))
    assert shown == [0, 0, 1, 2]


def test_a_shout_is_needed_only_of_a_player_who_has_a_buzzer(evening):
    evening.start()
    phone = evening.phone("Ann")
    evening.take("right", *PAIR)
    evening.take("left", *PAIR)
    assert (evening.scores, evening.last_call["kind"]) == ([0, 2], "unshouted")
    evening.send("buzz", phone)
    evening.take("left", *PAIR)
    assert evening.scores == [2, 2]


@pytest.mark.parametrize(("speaking", "verdict"), [(False, "unshouted"), (True, "right")])
def test_nobody_loses_a_match_for_shouting_while_the_page_speaks(evening, speaking, verdict):
    evening.start()
    listen(evening, np.zeros(6 * RATE), muted=speaking)
    evening.take("left", *PAIR)
    assert evening.last_call["kind"] == verdict


@pytest.mark.parametrize(("own_voice", "asked"), [(False, ["penalty"]), (True, [])])
def test_a_shout_with_no_take_is_only_a_question_and_the_pages_own_is_nothing(evening, own_voice, asked):
    evening.start()
    evening.take("left", *PAIR)
    listen(evening, scene(10, [(3, "ben-gawp")]), muted=own_voice)
    assert [call["asks"] for call in evening.game["questions"]] == asked
    assert evening.scores == [2, 0]


def test_takes_count_again_once_the_microphone_has_gone(evening):
    evening.start()
    listen(evening, np.zeros(RATE))
    evening.wait(10)
    evening.take("left", *PAIR)
    assert evening.scores == [2, 0]


def test_best_times_outlive_their_games_and_leave_out_those_given_up(evening):
    evening.send("choose", game="solitaire_1")
    evening.send("rule", name="deck_size", value=6)
    for seconds in (30, 10, None):
        evening.start({}, PAIR * 3)
        evening.wait(seconds or 1)
        for left in (2, 1, 0) if seconds else ():
            evening.take("left", *PAIR)
            evening.lay(PAIR * left)
        evening.move("deck_empty" if seconds else "finish")
        evening.restart()
    assert [time["seconds"] for time in evening.game["best_times"]] == [13, 33]


def show_cards(evening, faces):
    cards = tuple(CardView(key, key, Card(face), ((0, 0),) * 4) for key, face in enumerate(faces))
    evening.session.referee_thread.report = Report(View(1280, 720, cards))
    evening.session.referee_thread.feed.last_frame = evening.t


def test_cards_laid_out_to_check_the_camera_are_not_taken_for_piles(evening):
    evening.send("choose", game="sudden_death")
    show_cards(evening, LAYOUT)
    evening.start()
    evening.take("left", *PAIR)
    evening.wait(5)
    assert (evening.game["next"]["text"], evening.history) == ("First pick up all the cards.", [])
    show_cards(evening, [])
    evening.wait(2)
    assert evening.game["next"]["text"].startswith("Deal out the whole deck")


@pytest.mark.parametrize(("lying", "waits"), [(NEAR_MISS, True), (LAYOUT, False)])
def test_a_new_game_takes_a_fresh_deal_but_not_the_last_games_leftovers(evening, lying, waits):
    evening.start(layout=NEAR_MISS)
    evening.move("deck_empty")
    evening.move("no_match")
    assert evening.game["phase"] == "over"
    show_cards(evening, lying)
    evening.send("start")
    assert ("pick up" in evening.game["next"]["text"]) == waits


def test_voices_are_learnt_from_sure_takes_and_kept_nowhere(evening):
    def shout(name):
        listen(evening, scene(3.2, [(2, f"voices/{name}")], talking=False))
        return [call["player"] for call in evening.told[-1].get("calls", []) if call["kind"] == "shout"]

    evening.start()
    for number in (1, 2):
        for name, side in (("Ann", "left"), ("Ben", "right")):
            assert shout(f"{name}/gawp-{number}") == [None]
            evening.take(side, *PAIR)
            evening.lay(LAYOUT)
    assert shout("Ben/gawp-3") == [1]
    evening.take("right", *PAIR)
    assert shout("Ann/gawp-3") == [0]
    evening.take("left", *PAIR)
    evening.restart()
    assert shout("Ann/gawp-3") == [None]
