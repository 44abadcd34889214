"""The game in hand, kept in step with the log: it never holds a move that is not on disk."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter

from gawp._errors import GawpError
from gawp.rules._calls import Call
from gawp.rules._game import Game
from gawp.rules._moves import Move
from gawp.rules._settings import Settings
from gawp.rules._summary import record_seconds, record_terms
from gawp.store._journal import Journal
from gawp.store._log import Log, Summary

_BEST_TIMES = 5  # rows


class Began(BaseModel, frozen=True):
    type: Literal["began"] = "began"
    settings: Settings


class Played(BaseModel, frozen=True):
    type: Literal["played"] = "played"
    move: Annotated[Move, Field(discriminator="kind")]
    evidence: str | None = None  # the key of a take's pictures


_EVENTS: TypeAdapter[Began | Played] = TypeAdapter(Annotated[Began | Played, Field(discriminator="type")])


class Scoresheet:
    """A move's number is its line in the journal. `game` is None until a first game has begun."""

    def __init__(self, log: Log) -> None:
        self._log = log
        # A Game does its own replaying, since an amendment reaches back: the journal keeps no state.
        self._journal = Journal(log, _EVENTS, None, lambda _state, _event: None, lambda _: self._summary())
        self.revision = 0  # rises with every change
        self.game = self._replayed()

    @property
    def number(self) -> int | None:
        """The game's number in the log."""
        return self._journal.game

    @property
    def last_played(self) -> float:
        """The time of day of the last move."""
        return self._journal.entries[-1].at if self._journal.entries else 0.0

    def lines(self) -> Iterator[tuple[int, Played, bool]]:
        """Each move's number, its record, and whether it is undone."""
        for number, entry in enumerate(self._journal.entries):
            if isinstance(entry.event, Played):
                yield number, entry.event, entry.undone

    def begin(self, settings: Settings) -> None:
        self._keep_record()
        with self._saving():
            self.game = Game(settings)
            self._journal.begin(Began(settings=settings))

    def play(self, played: Played) -> list[Call]:
        if self.game is None:
            raise GawpError("No game has begun.")
        with self._saving():
            calls = self.game.play(len(self._journal.entries), played.move)
            self._journal.record(played)
        return calls

    def set_undone(self, number: int, undone: bool) -> None:
        if not 0 < number < len(self._journal.entries):
            raise GawpError("That is not part of this game.")
        with self._saving():
            self.game = self._replayed({number: undone})
            (self._journal.undo if undone else self._journal.restore)(self._journal.entries[number].id)

    def best_times(self) -> list[dict[str, Any]]:
        """The fastest solitaire games played on the same terms as this one, which may be among them."""
        if self.game is None or not self.game.settings.rules.alone:
            return []
        times = sorted(self._records(self.game), key=lambda record: record["seconds"])
        return times[:_BEST_TIMES]

    def _records(self, game: Game) -> list[dict[str, Any]]:
        stored = self._log.recall(_records_key(game)) or []
        records = [record for record in stored if record["game"] != self.number]
        if (seconds := record_seconds(game)) is not None:
            records.append({"game": self.number, "name": game.settings.players[0], "seconds": seconds})
        return records

    def _keep_record(self) -> None:
        """Left until another game begins, since an undo may yet change this one's time."""
        if self.game is not None and record_seconds(self.game) is not None:
            self._log.remember(_records_key(self.game), self.best_times())

    @contextmanager
    def _saving(self) -> Iterator[None]:
        self.revision += 1
        try:
            yield
        except Exception:
            self.game = self._replayed()
            raise

    def _replayed(self, changes: dict[int, bool] | None = None) -> Game | None:
        first = next((entry.event for entry in self._journal.entries), None)
        if not isinstance(first, Began):
            return None
        changes = changes or {}
        moves = (
            (number, line.move) for number, line, undone in self.lines() if not changes.get(number, undone)
        )
        return Game(first.settings, moves)

    def _summary(self) -> Summary | None:
        if self.game is None:
            return None
        state, names = self.game.state, self.game.settings.players
        return Summary(
            game=self.game.settings.rules.title,
            scores=dict(zip(names, state.board.scores, strict=True)),
            winners=tuple(names[winner] for winner in state.winners) if self.game.over else (),
            finished=self.game.over,
        )


def _records_key(game: Game) -> str:
    return f"best times: {record_terms(game.settings)}"
