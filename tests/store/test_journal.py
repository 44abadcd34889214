import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gawp.common._messages import GawpError
from gawp.store._log import Log
from tests.web.core.tally.game import tally_journal


@pytest.fixture
def log():
    with Log.open("tally") as log:
        yield log


def test_a_refused_event_is_not_written(log):
    journal = tally_journal(log)
    first = journal.record(2)
    for refused in (lambda: journal.record(-3), lambda: journal.amend(first, -1), lambda: journal.undo(99)):
        with pytest.raises(GawpError):
            refused()
    assert journal.state == 2
    assert len(log.rows(journal.game)) == 1


def test_an_event_lapses_while_the_one_it_needs_is_undone(log):
    journal = tally_journal(log)
    first, *_ = [journal.record(amount) for amount in (5, -3, 1)]
    journal.undo(first)
    assert [(e.undone, e.lapsed, e.state) for e in journal.entries] == [(1, 0, 0), (0, 1, 0), (0, 0, 1)]
    journal.restore(first)
    assert journal.state == 3
    journal.amend(first, 10)
    assert journal.state == 8
    assert [game.summary.scores for game in Log.past_games(log.path)] == [{"All": 8}]


def test_a_new_game_leaves_the_last_one_as_it_ended(log):
    journal = tally_journal(log)
    old = journal.record(5)
    journal.begin(1)
    with pytest.raises(GawpError, match="not part of this game"):
        journal.undo(old)
    assert tally_journal(log).state == 1
    assert [game.summary.scores["All"] for game in Log.past_games(log.path)] == [5, 1]


ACTIONS = st.sampled_from(["record", "record", "amend", "undo", "restore", "begin"])


@given(st.lists(st.tuples(ACTIONS, st.integers(1, 6), st.integers(-4, 6)), max_size=15))
def test_resuming_gives_what_was_on_show(steps):
    with tempfile.TemporaryDirectory() as folder, Log.open("tally", Path(folder)) as log:
        journal = tally_journal(log)
        for action, target, amount in steps:
            arguments = {"amend": (target, amount), "undo": (target,), "restore": (target,)}
            with suppress(GawpError):
                getattr(journal, action)(*arguments.get(action, (amount,)))
        assert tally_journal(log).entries == journal.entries
        assert journal.state == sum(e.event for e in journal.entries if not (e.undone or e.lapsed))
