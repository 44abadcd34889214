"""Faults of the disk and of the file."""

import random
import sqlite3
from contextlib import closing, suppress
from datetime import datetime

import pytest

from gawp.common._messages import GawpError
from gawp.store._log import FORMAT_VERSION, Log, games_folder
from tests.web.core.tally.game import tally_journal


@pytest.fixture
def saved():
    with Log.open("tally") as log:
        journal = tally_journal(log)
        for _ in range(5):
            journal.record(1)
    return log.path


def resumed_total():
    with Log.open("tally") as log:
        return tally_journal(log).state


def execute(statement):
    def spoil(path):
        with closing(sqlite3.connect(path)) as database:
            database.executescript(statement)

    return spoil


def overwrite(offset, data):
    def spoil(path):
        whole = path.read_bytes()
        path.write_bytes(whole[:offset] + data + whole[offset + len(data) :])

    return spoil


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (execute(f"PRAGMA user_version = {FORMAT_VERSION + 1}"), "newer Gawp"),
        (execute("PRAGMA application_id = 7"), "another program's"),
        (execute("DROP TABLE events"), "damaged"),
        (execute("UPDATE events SET data = '\"one\"' WHERE id = 3"), "event 3 cannot be read"),
        (execute("UPDATE events SET replaces = 99 WHERE id = 3"), "event 3 cannot be read"),
        (lambda path: path.write_bytes(path.read_bytes()[:6000]), "damaged"),
        (lambda path: path.write_bytes(b"S"), "damaged"),
        (lambda path: path.write_text("shopping list\n" * 99), "damaged"),
        (overwrite(8192, b"\xff" * 4096), "damaged"),
        (overwrite(18, b"\x03"), "read-only"),  # Unlike permissions, this header byte binds root too.
    ],
)
def test_a_file_we_cannot_use_is_named_and_left_alone(saved, spoil, cause):
    spoil(saved)
    before = saved.read_bytes()
    with pytest.raises(GawpError, match=cause) as refusal:
        resumed_total()
    assert str(saved) in str(refusal.value)
    assert saved.read_bytes() == before


def test_random_damage_is_refused_or_harmless_but_never_a_crash(saved):
    whole, dice, outcomes = saved.read_bytes(), random.Random(1), set()
    in_use = [offset for offset, byte in enumerate(whole) if byte]
    for _ in range(150):
        saved.write_bytes(whole)
        overwrite(dice.choice(in_use), dice.randbytes(1))(saved)
        outcome = "refused"
        with suppress(GawpError):
            Log.past_games(saved)
            outcome = type(resumed_total())
        outcomes.add(outcome)
    assert outcomes == {"refused", int}


def test_a_full_disk_refuses_the_event_and_play_goes_on_once_there_is_room(saved):
    with Log.open("tally") as log:
        journal = tally_journal(log)
        log._database.execute("PRAGMA max_page_count = 1")  # SQLite now reports the disk full as it grows.
        log._database.execute("PRAGMA synchronous = OFF")
        with pytest.raises(GawpError, match="disk is full"):
            for _ in range(1000):
                shown = journal.state
                journal.record(1)
        assert journal.state == tally_journal(log).state == shown
        log._database.execute("PRAGMA max_page_count = 1000")
        journal.record(10)
    assert resumed_total() == shown + 10


def test_a_home_that_cannot_be_made_says_what_to_do():
    games_folder().parent.write_text("a file is in the way")
    with pytest.raises(GawpError, match=r"Cannot save games in .* GAWP_HOME"):
        resumed_total()


def test_one_copy_of_each_game_at_a_time(saved):
    with Log.open("tally"), Log.open("other"), pytest.raises(GawpError, match="Another copy of tally"):
        resumed_total()
    assert resumed_total() == 5


def test_settings_outlive_the_process():
    with Log.open("tally") as log:
        assert log.recall("best") is None
        log.remember("best", {"Zoë'; --": 41.5})
    with Log.open("tally") as log:
        assert log.recall("best") == {"Zoë'; --": 41.5}


@pytest.mark.parametrize(
    ("statement", "listed"),
    [
        ("UPDATE games SET started = 'Tuesday' WHERE id = 1", [5, 7]),
        ("UPDATE games SET started = 1e300 WHERE id = 1", [5, 7]),
        ("UPDATE events SET at = -1e18 WHERE id = 2", [5, 7]),
        ("UPDATE events SET at = 'noon'", [5, 7]),
        ("UPDATE games SET summary = '{' WHERE id = 1", [7]),
        ("UPDATE games SET summary = CAST(x'ff00' AS TEXT) WHERE id = 1", [7]),
    ],
)
def test_one_bad_date_or_summary_hides_no_other_game(saved, statement, listed):
    with Log.open("tally") as log:
        tally_journal(log).begin(7)
    execute(statement)(saved)
    faults = []
    games = Log.past_games(saved, faults.append)
    assert ([game.summary.scores["All"] for game in games], len(faults)) == (listed, 2 - len(listed))
    assert all(
        datetime.fromtimestamp(at).year > 2000 for game in games for at in (game.started, game.last_played)
    )
    assert resumed_total() == 7
