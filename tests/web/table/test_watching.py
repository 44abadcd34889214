"""What the session keeps of the table from set-up to game and through a restart, with real pictures."""

from functools import cache

import pytest

from gawp.capture._frames import Frame
from synthetic.devices.webcam import LAYOUT
from synthetic.videos.games import Game, Room

OTHER_LAYOUT = ("YYB", *LAYOUT[1:])


@cache
def picture(layout):
    game = Game(seed=9, room=Room(size=(640, 360), fps=15))
    game.lay(layout)
    game.wait(0.1)
    return next(game.frames())[1]


def watch(evening, layout=LAYOUT, seconds=1.0):
    lookout = evening.session.lookout

    def frames(_):
        for _ in range(round(seconds * 10)):
            evening.wait(0.1)
            lookout.feed.last_frame = evening.t
            yield Frame(evening.t, picture(layout))

    lookout.feed.frames = frames
    evening.room.run = lambda action: action()  # there is no server's loop to hand it to
    lookout.watch()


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
    evening.send("rule", name="deck_size", value=len(LAYOUT))
    evening.send("start")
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
