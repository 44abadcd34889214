"""The archive beside a game that the test plays, with no page."""

import asyncio
import io
import json
import time
import zipfile
from types import SimpleNamespace

import pytest
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.testclient import TestClient

from gawp import GawpError
from gawp.evaluation._sidecars import parse_sidecar
from gawp.evaluation._video_sidecars import VideoSidecar
from gawp.play._scorer import Scorer
from gawp.play._scoresheet import Played, Scoresheet
from gawp.referee._events import Evidence, ShoutEvent
from gawp.replay._recorder import ReplayBuffer
from gawp.replay._teacher import CorrectionLearner
from gawp.rules.terms import _moves as moves
from gawp.rules.terms._settings import Settings
from gawp.store._evidence import evidence_folder, save_evidence
from gawp.store._files import data_home
from gawp.store._log import Log, games_folder
from gawp.web.archive._archive import Archive
from gawp.web.archive._open_games import OpenGames
from tests.review.scripted import FPS, GAME, ScriptedReferee, film, picture

SETTINGS = Settings(players=("Ann", "Ben"))
SEATS = ((0.0, 0.5), (1.0, 0.5))


@pytest.fixture
def table(private_home, monkeypatch):
    monkeypatch.setattr("gawp.review._terms.make_referee", lambda *_: ScriptedReferee())
    monkeypatch.setattr("gawp.replay._recorder.AFTER_SECONDS", 0)
    with Log.open("gawp") as log:
        sheet, recorder, left = Scoresheet(log), ReplayBuffer(), []
        teacher = CorrectionLearner(recorder, lambda: None, lambda _: None)
        open_games = OpenGames(log, lambda: Scorer(sheet) if sheet.game else None)
        archive = Archive(open_games, sheet, recorder, teacher, lambda: left.append(True))
        refuse = {GawpError: lambda _, error: JSONResponse({"error": str(error)}, 400)}
        app = Starlette(
            routes=archive.routes, exception_handlers=refuse, lifespan=lambda _: archive.running()
        )
        with TestClient(app, base_url="http://127.0.0.1/archive/") as client:
            yield SimpleNamespace(sheet=sheet, recorder=recorder, archive=archive, web=client, left=left)


def play(table, takes=GAME, seconds=31, shout_at=None):
    table.sheet.begin(SETTINGS, SEATS)
    scorer, referee = Scorer(table.sheet), ScriptedReferee(takes)
    for t in (frame / FPS for frame in range(seconds * FPS)):
        events = referee.update(t, picture(t))
        table.recorder.add(t, picture(t), referee.view, events)
        scorer.see([*events, *[ShoutEvent(t, "Ben")] * (t == shout_at)])
        scorer.tick(t)
        table.archive.follow()
    return scorer


def calls(table, game=1):
    return table.web.get(f"games/{game}").json()["calls"]


def sidecar(table, move, game=1):
    saved = table.web.post("mistakes", json={"game": game, "move": move}).json()
    with zipfile.ZipFile(io.BytesIO(table.web.get(saved["zip"]).content)) as zipped:
        files = {name.partition("/")[2]: zipped.read(name) for name in zipped.namelist()}
    assert sorted(files) == ["README.txt", "mistake.json", "mistake.mp4"]
    assert files["README.txt"].decode().startswith(saved["contents"])
    assert b"Ann" not in files["mistake.json"] + files["README.txt"]
    parse_sidecar(files["mistake.json"].decode(), VideoSidecar)
    return json.loads(files["mistake.json"])


def test_takes_idle_shouts_and_added_takes_all_have_replays(table):
    scorer = play(table, GAME[:1], 20, shout_at=9)
    scorer.rule(moves.CardsTaken(t=19.8, player=1, valid=True))
    found = [table.web.get(f"replays/1/{call['id']}").json() for call in calls(table)]
    assert [(replay["start"], bool(replay["take"])) for replay in found] == [
        (2.5, True),
        (7.5, False),
        (0, False),
    ]
    assert {hand["player"] for frame in found[0]["frames"] for hand in frame["hands"]} == {"Ann"}
    assert table.web.get(f"replays/1/{calls(table)[0]['id']}/clip").content[4:8] == b"ftyp"


def test_stills_from_before_there_were_replays_still_open(table):
    table.sheet.begin(SETTINGS)
    take = moves.CardsTaken(t=1, player=0, cards=("RYB", "YBR"))
    table.sheet.play(Played(move=take, evidence=save_evidence(Evidence(b"one", b"two"))))
    stills = table.web.get("replays/1/1").json()["stills"]
    assert [table.web.get(stills[side]).content for side in ("before", "after")] == [b"one", b"two"]
    assert "no pictures" in table.web.post("mistakes", json={"game": 1, "move": 1}).json()["error"]


def test_a_mistake_holds_the_answer_that_people_last_gave(table):
    scorer = play(table)
    right, *_, split = (call["id"] for call in calls(table))
    assert (sidecar(table, split)["takes"], len(sidecar(table, split)["contested"])) == ([], 1)
    table.web.post("games/1", json={"t": 0, "target": split, "player": 1})
    labels = sidecar(table, split)
    (take,) = labels["takes"]
    assert (take["cards"], take["valid"], take["seat"]) == (["RYB", "YBR"], True, labels["seats"][1])
    assert (take["reach"], take["t"]) == (2, 4)

    table.web.post("games/1", json={"t": 0, "target": right, "valid": False})
    assert [(take["cards"], take["valid"]) for take in sidecar(table, right)["takes"]] == [
        ([None, None], False)
    ]
    scorer.undo(31, right)
    assert sidecar(table, right)["takes"] == []
    assert len(list((data_home() / "mistakes").iterdir())) == 2


def test_deleting_a_game_takes_its_replays_and_nothing_else(table):
    play(table, GAME[:1], 7).rule(moves.Finish(t=7))
    scorer = play(table, GAME[:2], 13)
    table.recorder.afterwards(lambda: None).result()
    assert table.web.get("games").json()["standings"][0] == {
        "player": "Ann",
        "wins": 1,
        "games": 1,
        "evenings": 1,
    }
    assert "being played" in table.web.delete("games/2").json()["error"]
    table.web.delete("games/1")
    assert [game["key"] for game in table.web.get("games").json()["games"]] == [2]
    assert len(list(evidence_folder().iterdir())) == 4
    assert "no longer saved" in table.web.get("games/1").json()["error"]
    scorer.finish(13)
    table.web.delete("games/2")
    assert table.left
    assert list(evidence_folder().iterdir()) == []


@pytest.mark.parametrize(
    "path", ["games/gotcha", "games/review-00", "games/7", "replays/7/1", "mistakes/absent.zip"]
)
def test_what_is_not_there_is_refused_and_not_created(table, path):
    assert table.web.get(path).status_code == 400
    assert sorted(file.name for file in games_folder().iterdir()) == ["gawp.lock", "gawp.sqlite"]


def upload(table, data, **query):
    query = {
        "name": "mine.mp4",
        "bytes": len(data),
        "modified": 1.7e9,
        "player": ["Ann=left", "Ben=right"],
    } | query
    if error := table.web.post("review", params=query, content=data).json().get("error"):
        return {"fault": error}
    while "progress" in (news := table.web.get("review").json()):
        time.sleep(0.05)
    return news


def test_a_video_is_reviewed_its_question_answered_and_its_answer_kept_by_a_second_review(table, tmp_path):
    video = film(tmp_path / "game.mp4").read_bytes()
    game = upload(table, video)["game"]
    assert not (data_home() / "reviewing").exists()
    question = calls(table, game)[-1]
    assert question["asks"] == "contested"
    assert table.web.get(f"replays/{game}/{question['id']}/clip").status_code == 200
    answered = table.web.post(f"games/{game}", json={"t": 0, "target": question["id"], "player": 1}).json()
    assert answered["summary"]["text"] == "Unfinished. Ben leads with 4 cards."
    assert "does not seem to show a whole game" in answered["notes"][0]
    assert "put it right by hand" in upload(table, video)["refusals"][0]
    past = table.web.get("games").json()
    (kept,) = past["games"]
    assert (kept["key"], kept["scores"], kept["started"][:7]) == (game, [["Ann", 3], ["Ben", 4]], "2023-11")
    assert (kept["winners"], past["standings"]) == ([], [])


def test_a_bad_upload_is_explained_by_its_own_name_and_leaves_nothing(table):
    assert upload(table, b"no video" * 99)["fault"].startswith("mine.mp4: not a video")
    assert "limit" in upload(table, b"", bytes=10**12)["fault"]
    assert "same seat" in upload(table, b"", player=["Ann=top", "Ben=top"])["fault"]
    assert "changed" in upload(table, b"longer", bytes=1)["fault"]
    assert "24" in upload(table, b"", player=[f"{'A' * 25}=top", "Ben=left"])["fault"]
    assert [file.name for file in data_home().iterdir()] == ["games"]


def test_stop_frees_an_upload_that_has_stalled(table):
    async def stalled_and_stopped():
        async def receive():
            await asyncio.to_thread(table.web.delete, "review")
            await asyncio.Event().wait()

        scope = {"type": "http", "method": "POST", "path": "/archive/review", "headers": []}
        scope["query_string"] = b"name=mine.mp4&bytes=9&modified=0"
        await asyncio.wait_for(table.web.app(scope, receive, send), 10)

    async def send(message):
        sent.append(message)

    sent = []
    asyncio.run(stalled_and_stopped())
    assert b"was stopped" in sent[-1]["body"]
    assert table.web.get("review").json() == {}
    assert not (data_home() / "reviewing").exists()
