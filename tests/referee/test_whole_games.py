"""Whole games from rendered video, through the reader, the referee and the rules."""

import pytest

from gawp.evaluation._video_cases import score_events
from gawp.evaluation._video_sidecars import VideoSidecar
from gawp.referee._following import make_referee
from gawp.rules.terms._settings import Settings
from synthetic.photos.decks import Deck
from synthetic.videos.games import Room
from synthetic.videos.pile_games import Solitaire, SuddenDeath
from synthetic.videos.whole_games import WholeGame

ROOM = Room(size=(640, 400), fps=10, fill=0.56, noise=1)
# Two pairs come up: one for the owner of a top, and one whose first card has been covered by a double.
CARDS = ("RYY", "BYR", "YBB", "RRB", "BYR", "YYR", "RBR", "BRY", "YBR")


def refereed(game, title, restart_at=None):
    game.wait(2)
    truth = VideoSidecar.model_validate(game.truth())
    seats, events = [truth.bearing(seat) for seat in truth.seats], []
    referee = make_referee(Settings(game=title, players=tuple(truth.seats)), seats=seats)
    for t in game.times():
        if restart_at is not None and t >= restart_at:
            referee.reset()
            restart_at = None
        if referee.wants(t):
            events += referee.update(t, game.frame(t))
    score = score_events(events + referee.finish(), truth)
    assert truth.takes
    return score


@pytest.mark.parametrize(
    ("kind", "title", "seats"),
    [(SuddenDeath, "sudden_death", (0, 90, 270)), (Solitaire, "solitaire_2", (180,))],
)
def test_each_pile_game_to_its_end(kind, title, seats):
    score = refereed(kind(1, ROOM, Deck(), seats, CARDS), title)
    assert (score.faults, score.figures["exact"], score.figures["ended"]) == ([], 1, 1)


def test_piles_outlast_a_knocked_camera_a_new_lamp_and_a_fresh_start():
    game = SuddenDeath(1, ROOM, Deck(), (0, 90, 270), CARDS)
    turns, end = [turn["t"] for turn in game.truth()["turns"]], game.now
    for moment, upset in ((turns[1], game.bump), (turns[4], game.lamp)):
        game.now = moment
        upset()
    game.now = end
    score = refereed(game, "sudden_death", restart_at=turns[6] + 0.1)
    assert (score.figures["exact"], score.figures["misjudged"]) == (1, 0)


def test_a_game_of_basic_from_the_deal_to_the_last_match_with_two_people_side_by_side():
    room = Room(size=(640, 400), fps=10, fill=0.5, noise=1, seated=True)
    score = refereed(WholeGame(2, room, Deck(), (328, 32, 90, 270), CARDS * 2, threes=False), "basic")
    assert (score.figures["missed"], score.figures["misjudged"]) == (0, 0)
    assert score.figures["seat_right"] >= score.figures["takes"] - 2  # people are asked about the rest
