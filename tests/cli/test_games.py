import csv
import json
from datetime import datetime

import pytest

from gawp.cli._app import run
from gawp.store._log import Log, Summary, games_folder

AWKWARD_NAMES = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\uff1d1", 'Zoë, "桌"', "'); DROP TABLE games;--"]


def save(kind, summary):
    with Log.open(kind) as log:
        log.append(None, "{}", summary)


@pytest.fixture
def two_games():
    save("gotcha", Summary(game="Gotcha!", scores=dict.fromkeys(AWKWARD_NAMES, -2)))
    save("gawp", None)
    save("gawp", Summary(game="Basic", scores={"Ana": 40, "[b]\x1b": 38}, winners=("Ana",), finished=True))


def test_no_games_yet_creates_nothing(capsys):
    assert run(["games"]) == 0
    assert "No games yet" in capsys.readouterr().out
    assert not games_folder().exists()


def test_games_of_every_kind_are_listed_oldest_first_even_during_play(two_games, capsys):
    with Log.open("gawp"):
        assert run(["games"]) == 0
    first, second = capsys.readouterr().out.splitlines()
    assert "Gotcha!" in first and first.endswith("(unfinished)")
    assert second.endswith(r"Ana 40, [b]\x1b 38 (won by Ana)")


def test_csv_keeps_names_as_text_and_scores_as_numbers(two_games, tmp_path):
    path = tmp_path / "games.CSV"
    assert run(["games", "--export", str(path)]) == 0
    rows = list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))
    assert [row["player"] for row in rows[:8]] == [f"'{name}" for name in AWKWARD_NAMES[:6]] + AWKWARD_NAMES[
        6:
    ]
    assert rows[0]["score"] == "-2"
    assert [rows[8][column] for column in ("number", "game", "player", "won")] == ["2", "Basic", "Ana", "yes"]


def test_json_keeps_names_exactly(two_games, tmp_path, capsys):
    path = tmp_path / "games.json"
    assert run(["games", "--export", str(path)]) == run(["games", "--json"]) == 0
    document = json.loads(path.read_bytes())
    assert document["version"] == 1
    assert list(document["games"][0]["scores"]) == AWKWARD_NAMES
    assert [json.loads(line) for line in capsys.readouterr().out.splitlines()] == document["games"]


def test_an_unknown_format_is_refused(two_games, tmp_path, capsys):
    assert run(["games", "--export", str(tmp_path / "games.xlsx")]) == 2
    assert ".csv or .json" in capsys.readouterr().err
    assert not (tmp_path / "games.xlsx").exists()


def test_a_damaged_log_does_not_hide_the_others(two_games, capsys):
    (games_folder() / "gawp.sqlite").write_text("not a database" * 100)
    assert run(["games"]) == 2
    out, err = capsys.readouterr()
    assert "Gotcha!" in out
    assert "gawp.sqlite is damaged" in err


def test_standings_count_wins_across_evenings(monkeypatch, capsys):
    evening = datetime(2025, 3, 1, 20).timestamp()
    for hours, scores, winners in (
        (0, {"ann": 4, "Ben": 2}, ("ann",)),
        (5, {"Ann": 2, "Ben": 2}, ("Ann", "Ben")),  # after midnight
        (24, {"Ann": 0, "Cat": 2}, ("Cat",)),
        (25, {"Ben": 80}, ("Ben",)),  # solitaire
        (26, {"Ben": 2, "Dan": 0}, ()),
    ):
        with monkeypatch.context() as patch:
            patch.setattr("time.time", lambda hours=hours: evening + 3600 * hours)
            save("gawp", Summary(game="Basic", scores=scores, winners=winners, finished=bool(winners)))
    assert run(["games", "--standings", "--json"]) == 0
    rows = [list(json.loads(line).values()) for line in capsys.readouterr().out.splitlines()]
    assert rows == [["Ann", 2, 3, 2], ["Cat", 1, 1, 1], ["Ben", 1, 2, 1]]
    assert run(["games"]) == 0
    assert capsys.readouterr().out.splitlines()[-3].split() == ["Ann", "2", "3", "2"]
