"""What the session keeps of the table from set-up to game and through a restart, with real pictures."""

from functools import cache
from pathlib import Path

import cv2
import pytest

from gawp.capture._frames import Frame
from gawp.referee._referee import RefereeCore
from synthetic.devices.webcam import LAYOUT
from synthetic.videos.games import Game, Room

OTHER_LAYOUT = ("YYB", *LAYOUT[1:])
HELD_PAIR = "two cards, close to the lens"
PHOTOS = Path(__file__).parents[3] / "fixtures" / "photos"


@cache
def picture(layout):
    if layout == HELD_PAIR:
        return cv2.resize(
            cv2.imread(str(PHOTOS / "dispute-pair.jpg")), (640, 360), interpolation=cv2.INTER_AREA
        )
    game = Game(seed=9, room=Room(size=(640, 360), fps=15))
    game.lay(layout)
    game.wait(0.1)
    return next(game.frames())[1]


def watch(evening, layout=LAYOUT, seconds=1.0):
    referee_thread = evening.session.referee_thread

    def frames(_):
        for _ in range(round(seconds * 10)):
            evening.wait(0.1)
            referee_thread.feed.last_frame = evening.t
            yield Frame(evening.t, picture(layout))

    referee_thread.feed.frames = frames
    evening.room.run = lambda action: action()  # there is no server's loop to hand it to
    referee_thread.watch()


def start(evening):
    evening.send("choose", game="solitaire_1")
    assert evening.send("start") is None


def correct(evening, number, colours):
    evening.send("correct", key=evening.view()["picture"]["cards"][number - 1]["key"], colours=colours)
    watch(evening)


def test_a_game_has_the_cards_that_the_set_up_showed_before_another_frame_comes(evening):
    watch(evening)
    start(evening)
    evening.move("ask_any")
    assert evening.told[-1]["calls"][0]["text"] == "Yes, there is a pair."
    assert evening.game["next"]["action"] == "play"


def test_a_card_corrected_in_the_set_up_is_still_corrected_in_the_game(evening):
    watch(evening)
    correct(evening, 2, "BYY")
    start(evening)
    watch(evening)
    assert evening.game["table"] == [LAYOUT[0], "BYY", *LAYOUT[2:]]


@pytest.mark.parametrize(("game", "called"), [("solitaire_1", False), ("solitaire_1_advanced", True)])
def test_the_referee_of_the_set_up_goes_on_to_look_for_the_games_own_match(evening, game, called):
    watch(evening)
    evening.send("choose", game=game)
    evening.send("start")
    evening.move("deck_empty")
    watch(evening, seconds=5)
    assert (evening.game["phase"] == "over") == called


@pytest.mark.parametrize(("lying", "second"), [(LAYOUT, "BYY"), (OTHER_LAYOUT, LAYOUT[1])])
def test_a_corrected_card_outlives_a_restart_unless_play_went_on_unseen(evening, lying, second):
    watch(evening)
    start(evening)
    correct(evening, 2, "BYY")
    for _ in range(2):
        evening.restart()
        watch(evening, lying)
        assert evening.game["table"] == [lying[0], second, *lying[2:]]


def test_a_correction_is_a_line_of_history_and_undo_takes_it_back(evening):
    watch(evening)
    start(evening)
    correct(evening, 2, "BYY")
    line = evening.game["undoable"]
    assert line["text"] == "A card on the table corrected to blue-yellow-yellow"
    for undone, face in ((True, LAYOUT[1]), (False, "BYY")):
        evening.send("undo", id=line["id"], undone=undone)
        watch(evening)
        assert evening.game["table"][1] == face


def test_a_play_area_chosen_while_no_picture_came_holds_once_one_does(evening):
    watch(evening)
    evening.wait(10)
    evening.send("choose", area=[0, 0, 0.5, 1])
    watch(evening)
    assert 0 < len(evening.view()["picture"]["cards"]) < len(LAYOUT)


def test_cards_held_up_before_any_game_get_their_verdict(evening):
    watch(evening, HELD_PAIR, seconds=3)
    assert evening.view()["held_up"]["text"] == "A pair"


def test_cards_held_up_in_a_game_get_their_verdict_and_change_nothing(evening):
    start(evening)
    watch(evening, seconds=2)
    watch(evening, HELD_PAIR, seconds=3)
    assert evening.view()["held_up"]["text"] == "A pair"
    watch(evening, seconds=3)
    assert (evening.view()["held_up"], evening.history, evening.game["table"]) == (None, [], list(LAYOUT))


def test_the_last_two_cards_of_a_game_are_not_taken_for_held_ones(evening):
    start(evening)
    watch(evening, HELD_PAIR, seconds=3)
    assert (evening.view()["held_up"], len(evening.game["table"])) == (None, 2)


def test_a_corrected_card_teaches_the_referee_that_is_watching(evening, monkeypatch):
    taught = []
    monkeypatch.setattr(RefereeCore, "use_profile", lambda _, look: taught.append(look))
    monkeypatch.setattr(evening.session.referee_thread.recorder, "afterwards", lambda work: work())
    watch(evening)
    correct(evening, 2, "RBY")
    assert [lesson.card.colours for look in taught for lesson in look.lessons] == ["RBY"]


@pytest.mark.parametrize(("kept", "second"), [(True, "RBY"), (False, LAYOUT[1])])
def test_a_correction_holds_on_another_evening_only_if_it_is_kept(evening, monkeypatch, kept, second):
    monkeypatch.setattr(evening.session.referee_thread.recorder, "afterwards", lambda work: work())
    watch(evening)
    assert "no new correction" in evening.send("keep_corrections")
    correct(evening, 2, "RBY")
    assert evening.view()["can_keep_corrections"]
    if kept:
        evening.send("keep_corrections")
        assert not evening.view()["can_keep_corrections"]
    evening.restart()
    watch(evening, LAYOUT[::-1])
    assert evening.view()["picture"]["cards"][-2]["colours"] == second
    evening.send("forget_calibration")
    watch(evening, LAYOUT[::-1])
    watch(evening, LAYOUT[::-1])
    assert evening.view()["picture"]["cards"][-2]["colours"] == LAYOUT[1]
