"""Several games in a video, several videos, and which game each is. The referee is the real one."""

import json
import shutil
from pathlib import Path

import pytest

from gawp.cli._app import run
from gawp.store._games import all_games
from synthetic.devices.webcam import LAYOUT, PAIR
from synthetic.videos.games import Game, Room
from tests.review.scripted import ScriptedReferee, film

VIDEOS = Path(__file__).parents[2] / "fixtures" / "videos"
ROOM = Room(size=(640, 360), fps=10)
PLAYERS = ("--player", "Ann=left", "--player", "Ben=right")
THREES = (
    "RYB",
    "YBR",
    "BRY",
    "RRR",
    "YYY",
    "BBB",
    "RRY",
    "YYB",
    "BBR",
    "RYY",
    "YBB",
    "BRR",
    "RBR",
    "YRY",
    "BYB",
)


@pytest.fixture
def review(capsys):
    """Runs the command, and gives its exit status, its results and its stderr."""

    def run_review(*arguments):
        status = run(["review", *map(str, arguments), "--json"])
        out, err = capsys.readouterr()
        return status, [line for line in map(json.loads, out.splitlines()) if line["event"] == "result"], err

    return run_review


@pytest.fixture
def scripted(monkeypatch):
    monkeypatch.setattr("gawp.review._terms.make_referee", lambda *_: ScriptedReferee())


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    """Ann takes a pair, the table is swept and dealt again, and Ben takes one. Gives the sweep's time too."""
    game = Game(seed=4, room=ROOM)
    game.lay(LAYOUT)
    game.wait(1)
    game.take(PAIR, "left")
    game.wait(2)
    game.sweep("top")
    bare = game.now
    game.wait(4)
    game.lay(THREES)
    game.wait(2)
    game.take((0, 1), "right")
    game.wait(2)
    return game.save(tmp_path_factory.mktemp("evening") / "swept.mp4"), bare


def test_a_sweep_and_a_new_deal_start_a_new_game(swept, review):
    status, results, _ = review(swept[0], *PLAYERS)
    scores = [{"Ann": 2, "Ben": 0}, {"Ann": 0, "Ben": 2}]
    assert (status, [result["scores"] for result in results]) == (0, scores)
    assert [game.summary.scores for _, game in all_games(pytest.fail)] == scores


def test_two_stretches_of_a_video_are_saved_side_by_side(swept, review):
    video, bare = swept
    assert [game["scores"] for game in review(video, *PLAYERS, "--to", 5)[1]] == [{"Ann": 2, "Ben": 0}]
    assert [game["scores"] for game in review(video, *PLAYERS, "--from", f"0:{bare + 1:.0f}")[1]] == [
        {"Ann": 0, "Ben": 2}
    ]
    assert len(all_games(pytest.fail)) == 2


def test_threes_are_recognised_and_get_no_verdict_as_pairs(tmp_path, review):
    game = Game(seed=4, room=ROOM, threes=True)
    game.lay(THREES)
    for first in (0, 3):
        game.wait(1.5)
        game.take(range(first, first + 3), "left")
    game.wait(2)
    video = game.save(tmp_path / "threes.mp4")
    status, results, err = review(video, *PLAYERS, "--game", "basic")
    assert (status, results, all_games(pytest.fail)) == (2, [], [])
    assert "--game advanced" in err
    (result,) = review(video, *PLAYERS)[1]
    assert (result["game"], result["scores"]) == ("advanced", {"Ann": 6, "Ben": 0})


def test_piles_get_no_verdict_as_a_grid(review):
    status, results, err = review(VIDEOS / "sudden-death.mp4", "--game", "basic")
    assert (status, results) == (2, [])
    assert "looks like Sudden Death" in err


def test_a_folder_is_reviewed_video_by_video_and_a_bad_one_loses_no_other(tmp_path, scripted, review):
    folder = tmp_path / "evening"
    folder.mkdir()
    film(folder / "a.mp4", 7)
    (folder / "b.mov").write_text("no video" * 99)
    shutil.copy(film(folder / "c.mp4", 8), folder / "._c.mp4")
    status, results, err = review(folder, folder / "a.mp4", *PLAYERS)
    assert (status, len(results), len(all_games(pytest.fail))) == (2, 2, 2)
    assert "b.mov" in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--from", "soon"], "not a time"),
        (["--from", "5", "--to", "4"], "not after"),
        (["--from", "1:00"], "ends"),
    ],
)
def test_a_stretch_that_is_not_in_the_video_is_refused(tmp_path, review, arguments, cause):
    status, results, err = review(film(tmp_path / "game.mp4", 2), *arguments)
    assert (status, results) == (2, [])
    assert cause in err
