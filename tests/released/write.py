"""Writes `home/` and `expected.json` beside this file. It runs against the first release, and no other code.
Run it from a checkout of c440439, whose true tables speak as that release's referee did:

    git worktree add ../first d1f4f77
    PYTHONPATH=../first/vision:../first python tests/released/write.py

Its table page is told of rendered and invented takes, with the faults and rulings of a real evening.
"""

import json
import os
import random
import runpy
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from gawp.rules._settings import GAMES

from gawp.cli._app import run
from gawp.referee._events import Evidence
from gawp.store._log import Log
from gawp.web._room import Client
from gawp.web.table._requests import attach
from gawp.web.table._session import Session
from gawp.web.table._views import page_view

HERE = Path(__file__).parent
REPOSITORY = HERE.parents[1]
TABLES = runpy.run_path(str(REPOSITORY / "tests/web/table/true_tables.py"))
PHOTO = REPOSITORY / "fixtures/photos/plain.jpg"


class Page:
    def __init__(self, log):
        self.t, self.session = 0.0, Session(log, page_view)
        self.session.clock.now = lambda: self.t
        self.host = Client("laptop", True, self.session.room.seats)
        attach(self.session)
        for name, seat in TABLES["SEATS"].items():
            self.send("add_player", name=name)
            self.send("seat", name=name, seat=seat)

    @property
    def game(self):
        return page_view(self.session, self.host)["game"]

    def send(self, kind, /, **fields):
        self.session.room.receive(self.host, json.dumps({"type": kind, **fields}))

    def move(self, kind, **fields):
        self.send("move", move={"kind": kind, **fields})

    def see(self, events, after=1.0):
        self.t += after
        self.session.tick()
        self.session.see([replace(event, t=self.t) for event in events])


def play(page, name, dice, deeds=150):
    truth = TABLES["true_table"](name, dice)
    page.send("leave_game")
    page.send("choose", game=name, dealer="Ann", keys=name == "basic")
    page.send("rule", name="deck_size", value=truth.cards)
    page.send("start")
    page.see(truth.sight())
    for _ in range(deeds):
        if truth.over:
            break
        if events := truth.carry_on():
            page.see(events)
        elif not take(page, truth, dice):
            page.see(truth.stillness(), after=4)
    page.see(truth.stillness(), after=4)
    game = page.game
    return {"game": name, "scores": {player["name"]: player["score"] for player in game["players"]}} | {
        "over": game["phase"] == "over",
        "winners": game["summary"] and game["summary"]["winners"],
    }


def take(page, truth, dice):
    player = dice.randrange(len(truth.scores))
    right = truth.size == 2 and not hasattr(truth, "table") or dice.random() < 0.75  # noqa: RUF021
    if (taken := truth.take(player, right)) is None:
        return False
    name = list(TABLES["SEATS"])[player]
    small = cv2.resize(cv2.imread(str(PHOTO)), (160, 90), interpolation=cv2.INTER_AREA)
    pictures = (cv2.imencode(".jpg", image)[1].tobytes() for image in (small, np.fliplr(small)))
    taken = replace(taken, evidence=Evidence(*pictures), reached=page.t + 0.5)
    if page.game["game"] == "basic":
        page.send("buzz", player=name)
    fault = dice.choice(["none"] * 4 + ["missed", "nameless", "undone", "overruled"])
    if fault == "missed" and right and not page.game["piles"]:
        page.see(truth.sight())
        page.move("take", player=player, valid=True)
        return True
    page.see([replace(taken, direction=None) if fault == "nameless" else taken, *truth.sight()])
    line = page.game["history"][-1]["id"]
    if fault == "nameless":
        page.move("amend", target=line, player=player)
    elif fault == "undone":
        page.send("undo", id=line)
        page.send("undo", id=line, undone=False)
    elif fault == "overruled":
        page.move("amend", target=line, valid=not right)
        page.send("undo", id=page.game["history"][-1]["id"])
    return True


def slow_buzzer(page):
    """Cat reaches in time, and loses the pair to a later buzz. Later rules would score this otherwise."""
    truth = TABLES["true_table"]("basic", random.Random(0))
    page.send("leave_game")
    page.send("choose", game="basic", dealer="Ann", keys=True)
    page.send("rule", name="deck_size", value=81)
    page.send("start")
    page.see(truth.carry_on())
    page.send("buzz", player="Cat")
    reached = page.t + 2.98
    page.see([], after=3.02)
    page.send("buzz", player="Bob")
    page.see([replace(truth.take(2, True), reached=reached), *truth.sight()])
    scores = {player["name"]: player["score"] for player in page.game["players"]}
    return {"game": "basic", "scores": scores, "over": False, "winners": None}


def main(folder=HERE, rounds=1):
    home = Path(folder, "home")
    shutil.rmtree(home, ignore_errors=True)
    os.environ["GAWP_HOME"] = str(home)
    with Log.open("gawp") as log:
        page = Page(log)
        games = [play(page, name, random.Random(seed)) for seed in range(int(rounds)) for name in GAMES]
        games.append(slow_buzzer(page))
    (home / "games/gawp.lock").unlink()
    run(["calibrate", str(PHOTO), "--name", "kitchen"])
    enrol()
    Path(folder, "expected.json").write_text("[\n" + ",\n".join(map(json.dumps, games)) + "\n]\n")


def enrol():
    from gawp.hearing._enrolment import check_sample
    from gawp.store._voices import save_sample

    t = np.arange(16000) / 16000
    vowel = sum(np.sin(2 * np.pi * hz * t) for hz in (300, 600, 900)) / 5 * np.exp(-(((t - 0.5) / 0.12) ** 2))
    noise = np.random.default_rng(0).normal(0, 0.001, t.size)
    save_sample("Ann", "gawp", check_sample((vowel + noise).astype(np.float32), 16000))


if __name__ == "__main__":
    main(*sys.argv[1:])
