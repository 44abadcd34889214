"""A disk that goes wrong at any chosen step: a write to a log, a commit, or a rename or a delete."""

import errno
import os
import shutil
import sqlite3
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from unittest.mock import patch

from gawp.store import _log
from gawp.store._files import data_home

TROUBLES = ("full", "locked", "stop", "kill")
_WRITES = ("INSERT", "UPDATE", "DELETE", "REPLACE")


class Disk:
    """It watches the logs that are opened while it is `attached`."""

    def __init__(self):
        self._trouble, self._steps_left = None, 0
        self.struck = False  # whether the last trouble came before the work was done

    @contextmanager
    def attached(self):
        step = self._step

        class Watched(sqlite3.Connection):
            def execute(self, query, *values):
                if query.startswith(_WRITES):
                    step(_sqlite_full())
                return super().execute(query, *values)

            def __exit__(self, kind, *more):
                if kind is None:
                    try:
                        step(_sqlite_full())
                    except BaseException:
                        self.rollback()
                        raise
                return super().__exit__(kind, *more)

        def watching(act, fault):
            return lambda *arguments, **options: step(fault) or act(*arguments, **options)

        with (
            patch("sqlite3.connect", partial(sqlite3.connect, factory=Watched)),
            patch("os.replace", watching(os.replace, OSError(errno.ENOSPC, "No space left on device"))),
            patch("os.unlink", watching(os.unlink, None)),
            patch.object(_log, "BUSY_SECONDS", 0.001),
        ):
            yield self

    @contextmanager
    def going_wrong(self, trouble, after):
        """The trouble begins after that many steps. A lock is there from the start."""
        with ExitStack() as locks:
            for path in _log.games_folder().glob("*.sqlite") if trouble == "locked" else ():
                reader = locks.enter_context(closing(sqlite3.connect(path)))
                reader.executescript("BEGIN; SELECT count(*) FROM games")
            self._trouble, self._steps_left, self.struck = trouble, after, False
            try:
                yield
            except KeyboardInterrupt:
                assert trouble == "stop"
            finally:
                self._trouble = None

    @property
    def was_killed(self):
        return self._at_the_kill.exists()

    def go_back_to_the_kill(self):
        """Leave the data folder as it was at that moment, with any journals and drafts."""
        shutil.rmtree(data_home())
        self._at_the_kill.rename(data_home())

    @property
    def _at_the_kill(self):
        return data_home().with_name("at the kill")

    def _step(self, when_full):
        self._steps_left -= 1
        if self._trouble in (None, "locked") or self._steps_left >= 0:
            return
        trouble, self.struck = self._trouble, True
        self._trouble = trouble if trouble == "full" else None
        if trouble == "kill":
            shutil.copytree(data_home(), self._at_the_kill)
        elif trouble == "stop":
            raise KeyboardInterrupt
        elif when_full:
            raise when_full


def _sqlite_full():
    error = sqlite3.OperationalError("database or disk is full")
    error.sqlite_errorcode = sqlite3.SQLITE_FULL
    return error
