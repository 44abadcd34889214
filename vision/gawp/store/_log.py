"""The event log: one append-only SQLite file for each kind of game."""

import json
import sqlite3
import time
import weakref
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, FiniteFloat, ValidationError

from gawp.common import GawpError
from gawp.store._files import data_home

# Every format has the same tables, and more kinds of event than the last. A file takes the newest format when
# an event is added to it.
FORMAT_VERSION = 3
APPLICATION_ID = int.from_bytes(b"GAWP")
# How long to wait for another program that is using the file, such as `gawp games` or a backup.
BUSY_SECONDS = 2.0
# Seconds since 1970 that every system can turn into a date: Windows refuses the first day and the year 3001.
_DATES = (86_400.0, 32_500_000_000.0)

GONE = "That game is no longer saved."

SCHEMA = f"""
BEGIN;
CREATE TABLE games (id INTEGER PRIMARY KEY, started REAL NOT NULL, summary TEXT);
CREATE TABLE events (
    id INTEGER PRIMARY KEY, game INTEGER NOT NULL REFERENCES games, at REAL NOT NULL,
    replaces INTEGER REFERENCES events, data TEXT
);
CREATE INDEX events_of_game ON events (game);
CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class Summary(BaseModel, frozen=True):
    """How a game stands. It is saved with every event, so that listing games needs none of their rules."""

    game: str
    scores: dict[str, int | FiniteFloat]
    winners: tuple[str, ...] = ()
    finished: bool = False
    questions: int = 0  # still open


@dataclass(frozen=True, slots=True)
class Row:
    """An event as JSON. With `replaces` it corrects that earlier event, or undoes it if `data` is None."""

    id: int
    at: float
    replaces: int | None
    data: str | None


@dataclass(frozen=True, slots=True)
class PastGame:
    id: int
    started: float
    last_played: float
    summary: Summary
    renamed: Mapping[str, str] = field(default_factory=dict)  # its summary's name for each name in its moves


def games_folder() -> Path:
    return data_home() / "games"


class Log:
    """An open log. Whatever a method has returned from is on disk."""

    def __init__(
        self,
        path: Path,
        database: sqlite3.Connection,
        writable: bool = True,
        clock: Callable[[], float] | None = None,
    ) -> None:
        self.path, self.writable = path, writable
        self._database, self._clock = database, clock

    @classmethod
    def in_memory(cls, clock: Callable[[], float] | None = None) -> Self:
        """Return a log that is not kept. `clock` dates its rows, in place of the time of day."""
        database = sqlite3.connect(":memory:", check_same_thread=False)
        database.executescript(SCHEMA)
        log = cls(Path("memory"), database, clock=clock)
        weakref.finalize(log, database.close)
        return log

    @classmethod
    @contextmanager
    def open(cls, kind: str, folder: Path | None = None) -> Iterator[Self]:
        """Open for playing, as the only writer."""
        path = (folder or games_folder()) / f"{kind}.sqlite"
        running = f"Another copy of {kind} is already running. Use its page, or stop it first."
        with locked(path.with_suffix(".lock"), running), cls.share(path) as log:
            with _explained(path):  # A trial write, so that a read-only file is found before play.
                log._database.executescript(f"BEGIN; PRAGMA user_version = {FORMAT_VERSION}; ROLLBACK")
            yield log

    @classmethod
    @contextmanager
    def share(cls, path: Path) -> Iterator[Self]:
        """Open for writing, beside other programs that may add games or erase them."""
        with ExitStack() as stack:
            with _explained(path):
                path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
                database = stack.enter_context(_connect(path))
                # On macOS a plain sync leaves data in the drive's cache.
                database.executescript("PRAGMA fullfsync = ON; PRAGMA checkpoint_fullfsync = ON")
                database.execute("PRAGMA secure_delete = ON")
                if not _holds_a_log(database, path):
                    database.executescript(SCHEMA)
            yield cls(path, database)

    @classmethod
    @contextmanager
    def read(cls, path: Path) -> Iterator[Self]:
        """Open only to look. It may be in use."""
        with ExitStack() as stack:
            with _explained(path):
                database = stack.enter_context(_connect(path)) if path.is_file() else None
                if database is None or not _holds_a_log(database, path):
                    database = stack.enter_context(closing(sqlite3.connect(":memory:")))
                    database.executescript(SCHEMA)
                database.execute("PRAGMA query_only = ON")
            yield cls(path, database, writable=False)

    @classmethod
    def past_games(cls, path: Path, on_fault: Callable[[str], object] | None = None) -> list[PastGame]:
        """Return the games in a log, oldest first.

        One that cannot be read is left out, and `on_fault` is told.
        """
        with cls.read(path) as log:
            games = {number: log.past_game(number) for number in log.numbers()}
        for number, game in games.items():
            if game is None and on_fault:
                on_fault(f"{path}: game {number} is damaged, and is left out.")
        return sorted(filter(None, games.values()), key=lambda game: game.started)

    @property
    def name(self) -> str:
        return self.path.stem

    def numbers(self) -> list[int]:
        """Return the numbers of its games, other than those that were erased."""
        query = "SELECT id FROM games WHERE summary IS NOT NULL ORDER BY id"
        return [number for (number,) in self._query(query)]

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Make every change in the block, or none. No other program writes meanwhile. It may be nested."""
        if self._database.in_transaction:
            yield self._database
            return
        with _explained(self.path), self._database as database:
            database.execute("BEGIN IMMEDIATE")
            yield database

    def past_game(self, game: int) -> PastGame | None:
        """Return a game's summary, or None if it cannot be read.

        A bad date is replaced by that of the game's nearest sound row.
        """
        query = """SELECT started, CAST(summary AS BLOB), min(at), max(at) FROM games
                   LEFT JOIN events ON game = games.id AND at BETWEEN ? AND ? WHERE games.id = ?"""
        started, summary, first, last = self._query(query, *_DATES, game)[0]
        started = _date(started) or first
        try:
            return (
                PastGame(game, started, last or started, Summary.model_validate_json(summary))
                if started
                else None
            )
        except ValidationError:
            return None

    def last_game(self) -> int | None:
        """Return the last game's number, or None if there is none or it was erased."""
        query = "SELECT game FROM events WHERE game = (SELECT max(id) FROM games) LIMIT 1"
        return next((game for (game,) in self._query(query)), None)

    def rows(self, game: int) -> list[Row]:
        query = "SELECT id, at, replaces, data FROM events WHERE game = ? ORDER BY id"
        return [Row(row, _date(at), replaces, data) for row, at, replaces, data in self._query(query, game)]

    def append(
        self, game: int | None, data: str | None, summary: Summary | None, replaces: int | None = None
    ) -> tuple[int, Row]:
        """Add a row to a game, or to a new game if `game` is None. Returns the game and the row."""
        now = (self._clock or time.time)()
        summary_json = summary and summary.model_dump_json()
        with self.transaction() as database:
            if game is None:
                game = _inserted(database.execute("INSERT INTO games (started) VALUES (?)", (now,)))
            elif not self._query("SELECT 1 FROM events WHERE game = ? LIMIT 1", game):
                raise GawpError(GONE)
            database.execute("UPDATE games SET summary = ? WHERE id = ?", (summary_json, game))
            insert = "INSERT INTO events (game, at, replaces, data) VALUES (?, ?, ?, ?)"
            row_id = _inserted(database.execute(insert, (game, now, replaces, data)))
            database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        return game, Row(row_id, now, replaces, data)

    def copy_game(self, source: "Log", game: int, later: float) -> int:
        """Add all of another log's game or none, dated that many seconds later. Returns its number here."""
        ((started, summary),) = source._query("SELECT started, summary FROM games WHERE id = ?", game)
        rows = source._query("SELECT id, at, replaces, data FROM events WHERE game = ? ORDER BY id", game)
        ids: dict[int, int] = {}
        with self.transaction() as database:
            insert = "INSERT INTO games (started, summary) VALUES (?, ?)"
            copy = _inserted(database.execute(insert, (started + later, summary)))
            insert = "INSERT INTO events (game, at, replaces, data) VALUES (?, ?, ?, ?)"
            for old, at, replaces, data in rows:
                ids[old] = _inserted(database.execute(insert, (copy, at + later, ids.get(replaces), data)))
            database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        return copy

    def erase(self, game: int) -> None:
        """Erase a game. Only its number stays, so that no later game is given it."""
        with self.transaction() as database:
            database.execute("DELETE FROM events WHERE game = ?", (game,))
            database.execute("UPDATE games SET started = 0, summary = NULL WHERE id = ?", (game,))

    def recall(self, key: str) -> Any:
        """Return a setting that outlives games, or None."""
        rows = self._query("SELECT value FROM settings WHERE key = ?", key)
        with _explained(self.path):
            return json.loads(rows[0][0]) if rows else None

    def remember(self, key: str, value: object) -> None:
        with self.transaction() as database:
            database.execute("REPLACE INTO settings VALUES (?, ?)", (key, json.dumps(value)))

    def _query(self, query: str, *values: object) -> list[Any]:
        with _explained(self.path):
            return self._database.execute(query, values).fetchall()


class DamagedError(GawpError):
    """A log cannot be read, and trying again will not help."""


def damaged(path: Path, cause: object) -> GawpError:
    return DamagedError(
        f"{path} is damaged ({cause}). It has been left as it is: move it away to start afresh."
    )


def _connect(path: Path) -> closing[sqlite3.Connection]:
    # The log is opened on the main thread and then used by the server's loop, wherever that runs.
    return closing(sqlite3.connect(path, timeout=BUSY_SECONDS, check_same_thread=False))


def _date(value: object) -> float:
    """Return a stored date, or 0 for what is no date."""
    return float(value) if isinstance(value, int | float) and _DATES[0] <= value <= _DATES[1] else 0.0


def _inserted(cursor: sqlite3.Cursor) -> int:
    assert cursor.lastrowid is not None
    return cursor.lastrowid


@contextmanager
def locked(path: Path, refusal: str, patience: float = 0.0) -> Iterator[None]:
    """Hold an empty database's lock: that works on every system, and dies with the process.

    Raises `refusal` if another thread or program still has it after `patience` seconds.
    """
    with ExitStack() as stack:
        with _explained(path):
            path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            lock = stack.enter_context(
                closing(sqlite3.connect(path, timeout=patience, check_same_thread=False))
            )
            try:
                lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
                raise GawpError(refusal) from None
        yield


def _holds_a_log(database: sqlite3.Connection, path: Path) -> bool:
    """Return False for an empty file. Anything that is not a sound log of our version is refused."""
    application, version, tables = database.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if not (application or version or tables):
        if 0 < path.stat().st_size < 512:  # SQLite takes a stub shorter than any page for an empty file.
            raise damaged(path, "it is cut short")
        return False
    if application != APPLICATION_ID:
        raise damaged(path, "it is another program's database")
    if version > FORMAT_VERSION:
        raise GawpError(f"{path} was saved by a newer Gawp (format {version}). Update Gawp to use it.")
    if database.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        raise damaged(path, "it fails SQLite's check")
    return True


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    """Turn a fault of the disk or the file into one line with a cure."""
    elsewhere = "or set GAWP_HOME to another folder"
    try:
        yield
    except OSError as error:
        raise GawpError(
            f"Cannot save games in {path.parent}: {error.strerror}. Fix that, {elsewhere}."
        ) from None
    except (ValidationError, json.JSONDecodeError, UnicodeDecodeError):
        raise damaged(path, "a record cannot be read") from None
    except sqlite3.DatabaseError as error:
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                cause = "the disk is full or failing. The game so far is safe: free some space and try again"
            case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
                cause = f"it is read-only or cannot be opened. Make it writable, {elsewhere}"
            case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
                cause = "another program is holding it. Close that program and try again"
            case _:
                raise damaged(path, error) from None
        raise GawpError(f"Cannot save to {path}: {cause}.") from None
