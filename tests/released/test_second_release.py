"""A data folder of the second release opens whole: a live game, two reviews, replays and a mistake."""

import json
import shutil
from pathlib import Path

import pytest

from gawp.cli._app import run
from gawp.store._evidence import evidence_folder
from gawp.store._files import data_home
from tests.web.table.laptop import Laptop

HERE = Path(__file__).parent / "second"
EXPECTED = json.loads((HERE / "expected.json").read_text())


@pytest.fixture
def page(private_home):
    shutil.copytree(HERE / "home", data_home())
    laptop = Laptop()
    yield laptop
    laptop.close()


def results(page):
    games = page.fetch("/archive/games")["games"]
    return [(game["scores"], game["winners"], game["finished"]) for game in games]


def test_each_game_keeps_its_result_and_every_call_its_replay(page):
    for game in EXPECTED:
        key = game["key"]  # The addresses of that release still work.
        assert not page.deliver(page.request("open_game", game=key))
        calls = page.fetch(f"/archive/games/{key}")["calls"]
        assert [(call["id"], call["text"]) for call in calls] == [(c["id"], c["text"]) for c in game["calls"]]
        for call in game["calls"]:
            assert len(page.fetch(f"/archive/replays/{key}/{call['id']}")["frames"]) == call["frames"]
    page.restart()
    assert results(page) == [(game["scores"], game["winners"], game["finished"]) for game in EXPECTED]
    assert sorted(file.name for file in evidence_folder().iterdir()) == sorted(
        file.name for file in (HERE / "home" / "evidence").iterdir()
    )


def test_its_reviewed_game_can_be_named_and_answered_and_then_counts(page):
    (game,) = (game for game in EXPECTED if not game["winners"])
    assert not page.deliver(page.request("open_game", game=game["key"]))
    for move in (
        {"kind": "rename", "player": 0, "name": "Cat"},
        {"kind": "rename", "player": 1, "name": "Ann"},
        {"kind": "amend", "target": game["calls"][-1]["id"], "player": 0},
    ):
        assert not page.deliver(page.request("move", move=move))
    page.restart()
    standings = page.fetch("/archive/games")["standings"]
    assert [(row["player"], row["wins"], row["games"]) for row in standings] == [
        ("Ben", 2, 2),
        ("Cat", 1, 1),
        ("Ann", 0, 3),
    ]


def test_its_saved_mistake_is_still_scored(private_home, capsys):
    run(["eval", str(HERE / "home" / "mistakes"), "--json"])
    assert json.loads(capsys.readouterr().out.splitlines()[-1])["games"]["takes"] == 1
