import csv
import json
import os
import shutil
from dataclasses import replace
from datetime import datetime

import pytest
from playwright.sync_api import expect

from gawp import GawpError, Table
from gawp.capture._video import open_source
from gawp.cli._app import run
from gawp.cli.photos._scan import EXAMPLE
from gawp.drawing._lettering import Lettering
from gawp.replay._replay import clip_of, load_replay
from gawp.replay._saved import reading
from gawp.replay._spans import shown_calls
from gawp.store._games import all_games
from gawp.store._log import games_folder
from gawp.web.table._demo import VIDEO
from tests.review.scripted import GAME, HEIGHT, WIDTH, ScriptedReferee, contested, film, layout, take, time_of

PLAYERS = ("--player", "Ann=left", "--player", "Ben=90")
FILMED = datetime(2024, 5, 17, 19, 30)


@pytest.fixture
def script(monkeypatch):
    takes = list(GAME)
    monkeypatch.setattr("gawp.review._terms.make_referee", lambda *_: ScriptedReferee(takes))
    return takes


@pytest.fixture
def video(tmp_path, script):
    path = film(tmp_path / "game.mp4")
    os.utime(path, (FILMED.timestamp(),) * 2)
    return path


@pytest.fixture
def result(capsys):
    def review(*arguments):
        assert run(["review", *map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out.splitlines()[-1])

    return review


def test_the_real_referee_scores_the_demo_and_finds_its_seats(result):
    found = result(VIDEO, "--deck", 21, "--no-save")
    assert (found["scores"], found["winners"]) == ({"top": 2, "right": 1, "left": 4}, ["left"])
    assert found["questions"] == 0
    assert not games_folder().exists()


def test_an_open_question_scores_nothing(video, result):
    found = result(video, *PLAYERS)
    assert {key: found[key] for key in ("event", "game", "scores", "winners", "questions")} == {
        "event": "result",
        "game": "basic",
        "scores": {"Ann": 3, "Ben": 2},
        "winners": ["Ann"],
        "questions": 1,
    }


def test_a_video_with_no_take_has_no_winner_and_is_not_saved(video, script, result):
    script.clear()
    assert result(video, *PLAYERS)["winners"] == []
    assert all_games(pytest.fail) == []


def test_a_take_that_is_called_only_as_the_video_ends_counts(video, script, result):
    script[:] = [take(32.5, 90.0, "RYB", "YBR")]
    assert result(video, *PLAYERS)["scores"] == {"Ann": 0, "Ben": 2}


def test_it_is_saved_once_under_the_videos_date_with_replays_cut_on_demand(video, result):
    result(video)
    result(video, *PLAYERS)
    ((log, game),) = all_games(pytest.fail)
    assert (game.started, game.summary.scores) == (FILMED.timestamp(), {"Ann": 3, "Ben": 2})
    with reading(log, game.id) as saved:
        second, third = (saved.replay_path(call.id) for call in shown_calls(saved.sheet)[1:3])
    replay = load_replay(second)
    with open_source(str(clip_of(second, replay))) as clip:
        shown = [time_of(frame.image) for frame in clip]
    assert shown == pytest.approx([frame.t for frame in replay.frames])
    assert shown[0] < 8 and shown[-1] > 11.3
    video.unlink()
    assert clip_of(second, replay).is_file()
    with pytest.raises(GawpError, match="has been moved"):
        clip_of(third, load_replay(third))


def test_a_lost_date_and_a_damaged_earlier_review_do_not_lose_the_game(video, result):
    result(video)
    (earlier,) = games_folder().glob("*.sqlite")
    earlier.write_text("damaged" * 100)
    os.utime(video, (0, 0))
    result(video)
    faults = []
    ((_, game),) = all_games(faults.append)
    assert game.started > FILMED.timestamp()
    assert len(faults) == 1


def test_a_game_that_cannot_be_saved_still_gets_its_result_and_report(tmp_path, script, capsys):
    games_folder().parent.touch()
    assert run(["review", str(film(tmp_path / "game.mp4", 6)), "--out", str(tmp_path / "report")]) == 2
    out, err = capsys.readouterr()
    assert "A pair!" in out
    assert "Cannot save games" in err
    assert (tmp_path / "report" / "index.html").is_file()


def test_exports_have_the_takes_only_when_asked(video, result, tmp_path):
    result(video, "--player", "=Ann=left", "--player", "Ben=right")
    for name, *flags in (("plain.json",), ("takes.json", "--takes"), ("takes.csv", "--takes")):
        assert run(["games", "--export", str(tmp_path / name), *flags]) == 0
    (plain,), (full,) = (
        json.loads((tmp_path / f"{name}.json").read_text())["games"] for name in ("plain", "takes")
    )
    assert list(plain) == ["started", "last_played", "game", "scores", "winners", "finished", "id"]
    assert [(take["t"], take["player"], take["verdict"], take["change"]) for take in full["takes"]] == [
        (5, "=Ann", "right", 2), (11, "Ben", "right", 2), (17, "=Ann", "right", 2), (23, "=Ann", "wrong", -1),
        (29, None, "question", 0),
    ]  # fmt: skip
    rows = list(csv.DictReader((tmp_path / "takes.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["player"], row["cards"]) for row in rows[:2]] == [("'=Ann", "RYB YBR"), ("Ben", "RRR YYY")]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--game", "snap"], "no game is called 'snap'"),
        (["--deck", "0"], "not 0"),
        (["--player", "Ann"], "not NAME=SEAT"),
        (["--player", "Ann=left"], "2 to 8 players"),
        (["--player", "Ann=left", "--player", "ann=top"], "two players are called"),
        (["--player", "Ann=left", "--player", "Ben=270"], "same seat"),
        (["--player", f"{'A' * 99}=left", "--player", "Ben=top"], "cannot be a player's name"),
        (["--shouts"], "sound"),
    ],
)
def test_bad_terms_are_refused_in_one_line(video, capsys, arguments, cause):
    assert run(["review", str(video), *arguments]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_what_is_no_video_is_refused_and_no_file_of_the_users_is_replaced(video, tmp_path, capsys):
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "index.html").write_text("mine")
    annotated = shutil.copy(video, tmp_path / "annotated.mp4")
    for arguments, cause in (
        ([EXAMPLE], "a photo"),
        ([tmp_path / "absent.mp4"], "no such file"),
        ([video, "--out", tmp_path / "site"], "would be replaced"),
        ([annotated, "--out", tmp_path], "would replace it"),
        ([video, "--out", video], "cannot use as a folder"),
    ):
        assert run(["review", *map(str, arguments)]) == 2
        assert cause in capsys.readouterr().err
    assert (tmp_path / "site" / "index.html").read_text() == "mine"


def test_the_report_opens_offline_keeps_names_as_text_and_plays_each_clip(video, result, tmp_path, open_page):
    name, out = '<img src=x onerror="x.y">&amp;', tmp_path / "a report #1"
    result(film(tmp_path / "earlier.mp4", 1), "--out", out, "--no-save")  # which may be replaced
    result(video, "--player", f"{name}=left", "--player", "Ben=right", "--out", out, "--no-save")
    assert sorted(file.name for file in out.iterdir()) == ["annotated.mp4", "index.html"]
    page = open_page((out / "index.html").as_uri(), offline=True)
    expect(page.locator("h1")).to_have_text(f"{name} leads with 3 cards.")
    expect(page.locator("img")).to_have_count(0)
    expect(page.locator(".call")).to_have_count(5)
    expect(page.locator(".call.wrong .fails").first).to_have_text("outer: blue does not beat blue")
    clip = page.locator(".call").nth(1)
    clip.get_by_role("button", name="Next frame").click()
    video = clip.locator("video").element_handle()
    page.wait_for_function("video => video.readyState >= 2 && video.currentTime > 8.6", arg=video)
    assert video.evaluate("video => video.currentTime") < 9
    video.evaluate("video => { video.playbackRate = 4; return video.play() }")
    page.wait_for_function("video => video.paused && video.currentTime >= 12", arg=video)
    assert video.evaluate("video => video.currentTime") < 17


def test_a_name_that_no_font_can_spell_is_not_drawn_as_boxes():
    lettering = Lettering(["Zoë", "\U00012000"], 20)
    assert lettering.spelt("Zoë beats \U00012000") == "Zoë beats Player 2"


def test_a_question_that_is_put_back_stays_a_question_at_the_time_it_was_asked(
    video, script, capsys, monkeypatch
):
    script[:] = [contested(5, "RYB", "YBR")]
    referee = ScriptedReferee(script)
    referee._owed += [replace(layout(6), table=Table(WIDTH, HEIGHT, layout(6).table.cards[2:])), layout(9)]
    monkeypatch.setattr("gawp.review._terms.make_referee", lambda *_: referee)
    run(["review", str(video), *PLAYERS, "--json", "--no-save"])
    call, result = map(json.loads, capsys.readouterr().out.splitlines())
    assert (call["verdict"], call["t"], call["change"]) == ("question", 5, 0)
    assert (result["scores"], result["questions"]) == ({"Ann": 0, "Ben": 0}, 0)
