"""Every game from rendered video, through the reader, the referee and the rules."""

import pytest

from gawp.play._translation import Translator
from gawp.referee._choice import make_referee
from synthetic.videos.games import Room
from synthetic.videos.players import Evening
from synthetic.videos.players_filmed import Film, Habits

ROOM = Room(size=(640, 480), fps=10, noise=1)
HABITS = Habits(pace=0.8, pause=0.4, untidiness=0.4, rashness=0.25)
# Cards with a red outer rectangle never pair with each other, so the first layout needs extra cards.
RED = ["RRY", "RRB", "RYR", "RYY", "RYB", "RBR", "RBY", "RBB", "RRR"]
BASIC_DECK = [*RED, *RED[:6], "YYB", "YBR", "YRR", "YBB", "BRY", "BYB"]


def film(game, cards, seed, players=3):
    return Film(game, cards, seed, players, ROOM, habits=HABITS)


def story(evening):
    verdicts = [(c.kind, c.player, sorted(c.cards), c.change) for c in evening.game.verdicts.values()]
    return verdicts, [call.kind for call in evening.game.remarks], evening.scores


def kinds(evening):
    return {call.kind for call in (*evening.game.verdicts.values(), *evening.game.remarks)}


def test_basic_from_the_first_deal_to_the_winner():
    played = film("basic", BASIC_DECK, seed=3)
    seen = played.refereed()
    assert story(seen) == story(played.truth)
    assert kinds(seen) == {"no_match", "right", "wrong", "over"}
    assert any(call.change < 0 for call in seen.game.verdicts.values())
    assert seen.view["summary"]["text"] == played.truth.view["summary"]["text"]


@pytest.mark.parametrize(
    ("game", "cards", "seed", "players", "shows"),
    [
        ("advanced", 23, 1, 4, {"right"}),
        ("solitaire_1", 16, 2, 1, {"right"}),
        ("sudden_death", 12, 1, 3, {"right"}),
        ("sudden_death_extended", 6, 4, 2, {"right", "round"}),
        ("solitaire_2", 12, 0, 1, {"right", "wrong", "covered"}),
    ],
)
def test_each_other_game_to_its_end(game, cards, seed, players, shows):
    played = film(game, cards, seed, players)
    seen = played.refereed()
    assert story(seen) == story(played.truth)
    assert kinds(seen) >= {"over", *shows}


def test_piles_outlast_a_knocked_camera_a_new_lamp_and_a_fresh_start():
    played = film("sudden_death", 12, seed=1)
    video, turns = played.video, [move.t for _, move in played.truth.log]
    for moment, upset in ((turns[2], video.bump), (turns[5], video.lamp)):
        end, video.now = video.now, moment
        upset()
        video.now = end
    seen = Evening("sudden_death", deck_size=12)
    referee, translator = make_referee(seen.game.settings), Translator(seen.game.settings, played.seats)
    for t, image in video.frames():
        if 0 <= t - turns[8] < 1 / ROOM.fps:
            referee.reset()
        for move in (move for event in referee.update(t, image) for move in translator.moves(event)):
            seen.enter(move)
    assert story(seen) == story(played.truth)
