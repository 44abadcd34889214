"""Writes `home/` and `expected.json` beside this file. It runs against the second release, and no other code:

    git worktree add ../second c440439
    PYTHONPATH=../second/vision:../second python tests/released/second/write.py

A scripted referee calls one live game and two uploaded videos. People answer a question in the first two.
"""

import json
import os
import shutil
import tempfile
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

from starlette.applications import Starlette
from starlette.testclient import TestClient

from gawp.play._scoresheet import Scoresheet
from gawp.replay._recorder import Recorder
from gawp.replay._teacher import Teacher
from gawp.store._log import Log
from gawp.web.archive._archive import Archive
from tests.review.scripted import ScriptedReferee, film
from tests.web.archive.test_routes import calls, play, upload

HERE = Path(__file__).parent


def answer(table, game):
    question = calls(table, game)[-1]
    table.web.post(f"games/{game}", json={"t": 0, "target": question["id"], "player": 1})


def fill(table, scratch):
    play(table).finish(31)
    answer(table, 1)
    answer(table, upload(table, film(scratch / "first.mp4").read_bytes())["game"])
    upload(table, film(scratch / "second.mp4", 31).read_bytes(), player=[], modified=1.71e9)
    table.web.post("mistakes", json={"game": 1, "move": calls(table)[0]["id"]})


def described(table, listed):
    """Return what the page was told of a game."""
    key = listed["key"]
    shown = [
        {name: call[name] for name in ("id", "text")}
        | {"frames": len(table.web.get(f"replays/{key}/{call['id']}").json()["frames"])}
        for call in calls(table, key)
    ]
    return {name: listed[name] for name in ("key", "scores", "winners", "finished")} | {"calls": shown}


def main():
    shutil.rmtree(home := HERE / "home", ignore_errors=True)
    os.environ["GAWP_HOME"] = str(home)
    with (
        patch("gawp.web.archive._uploads.make_referee", lambda _: ScriptedReferee()),
        patch("gawp.replay._recorder.AFTER_SECONDS", 0),
        tempfile.TemporaryDirectory() as scratch,
        Log.open("gawp") as log,
    ):
        sheet, recorder = Scoresheet(log), Recorder()
        archive = Archive(log, sheet, recorder, Teacher(recorder, lambda: None, lambda _: None), lambda: None)
        app = Starlette(routes=archive.routes, lifespan=lambda _: archive.running())
        with TestClient(app, base_url="http://127.0.0.1/archive/") as web:
            table = SimpleNamespace(sheet=sheet, recorder=recorder, archive=archive, web=web)
            fill(table, Path(scratch))
            games = [described(table, listed) for listed in web.get("games").json()["games"]]
    for lock in home.glob("games/*.lock"):
        lock.unlink()
    (HERE / "expected.json").write_text("[\n" + ",\n".join(map(json.dumps, games)) + "\n]\n")


if __name__ == "__main__":
    main()
