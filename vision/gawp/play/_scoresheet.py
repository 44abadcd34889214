"""One game, kept in step with the log: it never holds a move that is not on disk."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import BaseModel, Field, TypeAdapter

from gawp._errors import GawpError
from gawp.play._best_times import BestTime, BestTimes
from gawp.referee._seating import Seat
from gawp.rules._calls import Call
from gawp.rules._game import Game
from gawp.rules._moves import Finish, Move, Recount, Reseat
from gawp.rules._settings import MAX_DECK, Settings
from gawp.store._journal import Journal
from gawp.store._log import Log, Summary

_RULES_VERSION = 3  # rises whenever the same moves may come to another score


class Began(BaseModel, frozen=True):
    type: Literal["began"] = "began"
    version: int = 1  # of the rules
    settings: Settings
    seats: tuple[Seat | None, ...] = ()


class Position(NamedTuple):
    video: str  # whatever tells it from other videos
    seconds: float


class Played(BaseModel, frozen=True):
    type: Literal["played"] = "played"
    move: Annotated[Move, Field(discriminator="kind")]
    evidence: str | None = None  # the key of a take's pictures
    position: Position | None = None  # if the game is played from a video


class Line(NamedTuple):
    number: int
    move: Move
    evidence: str | None
    undone: bool
    at: float  # the time of day; 0 if that is not known
    position: Position | None


_EVENTS: TypeAdapter[Began | Played] = TypeAdapter(Annotated[Began | Played, Field(discriminator="type")])


class Scoresheet:
    """A game of the log, by default its last. `game` is None if there is none."""

    def __init__(self, log: Log, game: int | None = None) -> None:
        self._log, self._best_times = log, BestTimes(log)
        # A Game does its own replaying, since an amendment reaches back: the journal keeps no state.
        self._journal = Journal(log, _EVENTS, None, lambda *_: None, lambda _: self.summary(), game)
        self.revision = 0  # rises with every change
        self.game = self._replayed()
        if self.began and self.began.version < _RULES_VERSION and log.writable:
            self._carry_over()

    @classmethod
    def unsaved(cls) -> Self:
        """With no file behind it. Its rows are dated by the game's own clock, for `save_to`."""
        sheet: Self = cls(Log.in_memory(lambda: sheet.game.time if sheet.game else 0.0))
        return sheet

    @property
    def number(self) -> int | None:
        """The game's number in the log."""
        return self._journal.game

    @property
    def length(self) -> int:
        return len(self._journal.entries)

    @property
    def began(self) -> Began | None:
        first = next((entry.event for entry in self._journal.entries), None)
        return first if isinstance(first, Began) else None

    @property
    def started(self) -> float:
        """The time of day at which the game began, or 0."""
        return next((entry.at for entry in self._journal.entries if entry.at), 0.0)

    @property
    def last_played(self) -> float:
        """The time of day of the last move, or 0."""
        return next((entry.at for entry in reversed(self._journal.entries) if entry.at), 0.0)

    def seats(self, otherwise: Sequence[Seat | None] = ()) -> list[Seat | None]:
        """Where each player sits now. `otherwise` is for a game that began with no seats on record."""
        seats = dict(enumerate((self.began and self.began.seats) or otherwise))
        for line in self.lines():
            if isinstance(line.move, Reseat) and not line.undone:
                seats[line.move.player] = line.move.seat
        return [seats.get(player) for player in range(len(self.game.settings.players) if self.game else 0)]

    def line(self, number: int) -> Line:
        entry = self._journal.entries[number] if 0 < number < len(self._journal.entries) else None
        if entry is None or not isinstance(entry.event, Played):
            raise GawpError("That is not part of this game.")
        played = entry.event
        return Line(number, played.move, played.evidence, entry.undone, entry.at, played.position)

    def lines(self, backwards: bool = False) -> Iterator[Line]:
        numbers = range(1, len(self._journal.entries))
        return map(self.line, reversed(numbers) if backwards else numbers)

    def begin(self, settings: Settings, seats: Sequence[Seat | None] = ()) -> None:
        if self.game is not None and self.number is not None:
            self._best_times.keep(self.game, self.number)
        with self._saving():
            self.game = Game(settings)
            began = Began(version=_RULES_VERSION, settings=settings, seats=tuple(seats))
            self._journal.begin(began)

    def play(self, played: Played) -> list[Call]:
        if self.game is None:
            raise GawpError("No game has begun.")
        with self._saving():
            calls = self.game.play(len(self._journal.entries), played.move)
            self._journal.record(played)
        return calls

    def set_undone(self, number: int, undone: bool) -> None:
        if self.line(number).undone != undone:
            with self._saving():
                self.game = self._replayed({number: undone})
                (self._journal.undo if undone else self._journal.restore)(self._journal.entries[number].id)

    def supposing(self, moves: Sequence[Move]) -> Game | None:
        """The game as it would stand after more moves. Nothing is saved."""
        game = self._replayed()
        for number, move in enumerate(moves, len(self._journal.entries)):
            if game:
                game.play(number, move)
        return game

    def save_to(self, log: Log, started: float) -> int:
        """Put an `unsaved` game in a log, as if it had begun at that time of day. Returns its number."""
        if self.number is None:
            raise GawpError("No game has begun.")
        return log.copy_game(self._log, self.number, started)

    def delete(self, number: int) -> None:
        """Any game of this log, with its best time."""
        self.remove_best_time(number)
        self._log.erase(number)
        if number == self.number:
            self._journal.game, self._journal.entries, self.game = None, [], None

    def best_times(self) -> list[BestTime]:
        return self._best_times.beside(self.game, self.number) if self.game and self.number else []

    def remove_best_time(self, number: int) -> None:
        self.revision += 1
        self._best_times.remove(number)

    def summary(self) -> Summary | None:
        if self.game is None:
            return None
        state, settings = self.game.state, self.game.settings
        scores = enumerate(state.board.scores)
        return Summary(
            game=settings.rules.title,
            scores={settings.players[at]: score for at, score in scores if score or at in settings.present},
            winners=tuple(settings.players[winner] for winner in state.winners) if self.game.over else (),
            finished=self.game.over,
            questions=len(state.questions),
        )

    def _carry_over(self) -> None:
        """A game that was played under earlier rules keeps the result that it had."""
        saved = self._log.past_game(self.number) if self.number else None
        if self.game is None or saved is None:
            return
        names, scores = self.game.settings.players, saved.summary.scores
        counts = tuple(
            int(scores.get(name, now)) for name, now in zip(names, self.game.state.board.scores, strict=True)
        )
        if counts != self.game.state.board.scores and all(0 <= count <= MAX_DECK for count in counts):
            self.play(Played(move=Recount(t=self.game.time, counts=counts, carried_over=True)))
        if saved.summary.finished and not self.game.over:
            self.play(Played(move=Finish(t=self.game.time)))

    @contextmanager
    def _saving(self) -> Iterator[None]:
        self.revision += 1
        try:
            yield
        except Exception:
            self.game = self._replayed()
            raise

    def _replayed(self, changes: dict[int, bool] | None = None) -> Game | None:
        if self.began is None:
            return None
        changes = changes or {}
        standing = (line for line in self.lines() if not changes.get(line.number, line.undone))
        return Game(self.began.settings, ((line.number, line.move) for line in standing))
