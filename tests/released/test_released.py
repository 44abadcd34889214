"""A data folder that the first release wrote opens whole, and its games keep their results."""

import json
import shutil
from pathlib import Path

import pytest

from gawp.play._scoresheet import Scoresheet
from gawp.rules.terms._settings import GAMES
from gawp.store._evidence import evidence_path
from gawp.store._files import data_home
from gawp.store._log import Log, Summary, games_folder
from gawp.store._profiles import load_profile
from gawp.store._voices import load_voices
from gawp.web.table._history import history

HERE = Path(__file__).parent
EXPECTED = json.loads((HERE / "expected.json").read_text())
PLAYED_OUT = EXPECTED[:-1]  # The last is the one that today's rules would score otherwise.


@pytest.fixture(autouse=True)
def released_home(private_home):
    shutil.copytree(HERE / "home", data_home())


def result(game):
    scores = dict(zip(game.settings.players, game.state.board.scores, strict=True))
    winners = game.state.winners if game.over else None
    return {"game": game.settings.game, "scores": scores, "over": game.over, "winners": winners}


def test_every_kind_of_game_replays_to_its_result_from_its_moves_alone():
    assert [game["game"] for game in PLAYED_OUT] == list(GAMES)
    with Log.read(games_folder() / "gawp.sqlite") as log:
        assert [result(Scoresheet(log, number + 1).game) for number in range(len(GAMES))] == PLAYED_OUT


def test_opening_and_listing_them_changes_no_byte():
    path = games_folder() / "gawp.sqlite"
    before = path.read_bytes()
    with Log.open("gawp") as log:
        assert all(list(history(Scoresheet(log, number + 1))) for number in range(len(GAMES)))
    assert [game.summary.scores for game in Log.past_games(path)] == [game["scores"] for game in EXPECTED]
    assert path.read_bytes() == before


def test_a_game_that_todays_rules_would_score_otherwise_keeps_its_scores_until_that_is_undone():
    for _ in range(2):
        with Log.open("gawp") as log:
            sheet = Scoresheet(log)
            assert result(sheet.game) == EXPECTED[-1]
            (kept,) = (line for line in history(sheet) if line["kind"] == "recount")
    with Log.open("gawp") as log:
        Scoresheet(log).set_undone(kept["id"], True)
        assert result(Scoresheet(log).game)["scores"] == EXPECTED[-1]["scores"] | {"Cat": 2}


def test_best_times_evidence_the_profile_and_voices_are_all_there():
    with Log.open("gawp") as log:
        solitaire = Scoresheet(log, list(GAMES).index("solitaire_1") + 1)
        stored = log.recall(f"best times: solitaire_1, {solitaire.game.settings.deck_size} cards")
        assert [time.model_dump() for time in solitaire.best_times()] == stored != []
        keys = {line.evidence for line in solitaire.lines()} - {None}
    assert keys and all(evidence_path(key, "before") for key in keys)
    assert load_profile("kitchen").inks
    assert [voice.player for voice in load_voices()] == ["Ann"]


def test_a_game_that_was_won_with_a_question_open_is_still_won():
    settings = {"players": ["Ann", "Ben"]}
    takes = [{"player": 0, "cards": ["RYB", "YBR"]}, {"player": None, "cards": ["RRR", "YYY"]}]
    moves = [*({"t": 1, "kind": "take"} | take for take in takes), {"t": 2, "kind": "finish"}]
    won = Summary(game="Basic", scores={"Ann": 2, "Ben": 0}, winners=("Ann",), finished=True)
    with Log.open("gawp") as log:
        number, _ = log.append(None, json.dumps({"type": "began", "settings": settings}), None)
        for move in moves:
            log.append(number, json.dumps({"type": "played", "move": move}), won)
    for _ in range(2):
        with Log.open("gawp") as log:
            summary = Scoresheet(log, number).summary()
            assert (summary.winners, summary.finished) == (("Ann",), True)
            assert log.past_game(number).summary.winners == ("Ann",)
