import csv
import json
from datetime import datetime

import pytest

from gawp.cli._app import run
from gawp.store._log import Log, Summary, games_folder

AWKWARD_NAMES = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\uff1d1", 'Zoë, "桌"', "'); DROP TABLE games;--"]


def save(kind, summary):
    with Log.open(kind) as log:
        log.append(None, '{"type": "began", "settings": {"players": ["Ann", "Ben"]}}', summary)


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


@pytest.fixture
def three_evenings(monkeypatch):
    for day, scores in ((1, {"Ann": 4, "Ben": 2}), (2, {"Annie": 6, "Cat": 2}), (3, {"Ben": 2, "Cat": 4})):
        with monkeypatch.context() as patch:
            patch.setattr("time.time", datetime(2025, 3, day, 20).timestamp)
            winner = max(scores, key=scores.get)
            save("gawp", Summary(game="Basic", scores=scores, winners=(winner,), finished=True))


def listed(gawp, *arguments):
    status, out, _ = gawp("games", "--json", *arguments)
    assert status == 0
    return [json.loads(line) for line in out.splitlines()]


@pytest.mark.parametrize(
    ("arguments", "days"),
    [
        (["--since", "2025-03-02"], [2, 3]),
        (["--until", "2025-03-02"], [1, 2]),
        (["--player", "ben"], [1, 3]),
        (["--player", "Ben", "--player", "Cat"], [3]),
        (["--player", "Ann", "--since", "2025-03-02"], []),
    ],
)
def test_games_are_chosen_by_date_and_player(three_evenings, gawp, arguments, days):
    assert [datetime.fromisoformat(game["started"]).day for game in listed(gawp, *arguments)] == days


def test_a_player_is_merged_into_another_and_the_standings_are_exported(three_evenings, gawp, tmp_path):
    assert gawp("games", "--rename", "annie", "Ann")[0] == 0
    assert gawp("games", "--standings", "--export", tmp_path / "standings.csv")[0] == 0
    rows = (tmp_path / "standings.csv").read_text("utf-8-sig").splitlines()
    assert list(map(" ".join, csv.reader(rows))) == [
        "player wins games evenings",
        "Ann 2 2 2",
        "Cat 1 2 2",
        "Ben 0 2 2",
    ]


def test_a_game_is_deleted_by_its_id_and_the_others_keep_theirs(three_evenings, gawp):
    first, second, third = listed(gawp)
    assert gawp("games", "--delete", second["id"])[0] == 0
    assert listed(gawp) == [first, third]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--since", "March"], "not a date"),
        (["--delete", "1"], "no game has the id"),
        (["--delete", "1", "--player", "Ann"], "no other option"),
        (["--rename", "Zed", "Ann"], "Zed"),
        (["--rename", "Ann", "Ben"], "each other"),
    ],
)
def test_a_bad_request_changes_nothing(three_evenings, gawp, arguments, cause):
    before = listed(gawp)
    status, _, err = gawp("games", *arguments)
    assert (status, listed(gawp)) == (2, before)
    assert cause in err


def test_seats_and_fragments_are_not_ranked(gawp):
    save("gawp", Summary(game="Basic", scores={"top": 4, "Ann": 2}, winners=("top",), finished=True))
    save("gawp", Summary(game="Basic", scores={"Ben": 4, "Ann": 2}, winners=("Ben",), finished=False))
    assert listed(gawp, "--standings") == []
