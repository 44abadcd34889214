"""One game, kept in step with the log: it never holds a move that is not on disk."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import BaseModel, Field, TypeAdapter

from gawp.common import GawpError
from gawp.play._best_times import BestTime, BestTimes
from gawp.referee import Seat
from gawp.rules import MAX_DECK, Call, Finish, Game, Move, Recount, RemoveTime, Reseat, Settings
from gawp.store import Journal, Log, Summary

_RULES_VERSION = 3  # rises whenever the same moves may come to another score


class Began(BaseModel, frozen=True):
    type: Literal["began"] = "began"
    version: int = 1  # of the rules
    settings: Settings
    seats: tuple[Seat | None, ...] = ()
    notes: tuple[str, ...] = ()  # on a reviewed game: what may make its result wrong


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
        self._owed: list[Move] = []  # moves that keep an old result, and are not yet in the log
        self.game = self._replayed()
        self._owed = self._carried_over() if self.began and self.began.version < _RULES_VERSION else []
        if self._owed:
            self.game = self._replayed()
            if log.writable:
                with suppress(GawpError):  # On a full disk they are saved with the next change.
                    self._save_owed()

    @classmethod
    def unsaved(cls, start: float = 0.0) -> Self:
        """Return a scoresheet with no file behind it.

        Its rows are dated by the game's own clock, from `start`, for `save_to`.
        """
        sheet: Self = cls(Log.in_memory(lambda: max(start, sheet.game.time if sheet.game else 0.0)))
        return sheet

    @property
    def log_name(self) -> str:
        return self._log.name

    @property
    def number(self) -> int | None:
        """The game's number in the log."""
        return self._journal.game

    def numbers_in_log(self) -> list[int]:
        return self._log.numbers()

    @property
    def length(self) -> int:
        return len(self._journal.entries)

    @property
    def began(self) -> Began | None:
        first = next((entry.event for entry in self._journal.entries), None)
        return first if isinstance(first, Began) else None

    @property
    def notes(self) -> tuple[str, ...]:
        return self.began.notes if self.began else ()

    @property
    def started(self) -> float:
        """The time of day at which the game began, or 0."""
        return next((entry.at for entry in self._journal.entries if entry.at), 0.0)

    @property
    def last_played(self) -> float:
        """The time of day of the last move, or 0."""
        return next((entry.at for entry in reversed(self._journal.entries) if entry.at), 0.0)

    def seats(self, otherwise: Sequence[Seat | None] = ()) -> list[Seat | None]:
        """Return where each player sits now. `otherwise` is for a game that began with no seats on record."""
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
        self.keep_time()
        with self._saving():
            self.game = Game(settings)
            began = Began(version=_RULES_VERSION, settings=settings, seats=tuple(seats))
            self._journal.begin(began)

    def keep_time(self) -> None:
        """Enter a game of solitaire among the best times, as it is put away."""
        if self.game is not None and self.number is not None:
            self._best_times.keep(self.game, self.number)

    def add_notes(self, notes: Sequence[str]) -> None:
        if self.began and notes:
            noted = self.began.model_copy(update={"notes": (*self.began.notes, *notes)})
            self._journal.amend(self._journal.entries[0].id, noted)

    def play(self, played: Played) -> list[Call]:
        if self.game is None:
            raise GawpError("No game has begun.")
        with self._saving():
            calls = self.game.play(len(self._journal.entries), played.move)
            self._strike_time(played.move, True)
            self._journal.record(played)
        return calls

    def set_undone(self, number: int, undone: bool) -> None:
        if self.line(number).undone != undone:
            with self._saving():
                self.game = self._replayed({number: undone})
                self._strike_time(self.line(number).move, not undone)
                (self._journal.undo if undone else self._journal.restore)(self._journal.entries[number].id)

    def supposing(self, moves: Sequence[Move]) -> Game | None:
        """Return the game as it would stand after more moves. Nothing is saved."""
        game = self._replayed()
        for number, move in enumerate(moves, self.length + len(self._owed)):
            if game:
                game.play(number, move)
        return game

    def save_to(self, log: Log, started: float) -> int:
        """Put an `unsaved` game in a log, as if it had begun at that time of day. Returns its number."""
        if self.number is None:
            raise GawpError("No game has begun.")
        return log.copy_game(self._log, self.number, started)

    def delete(self) -> None:
        """Erase the game from its log, with its best time."""
        if (number := self.number) is None:
            return
        with self._log.transaction():
            self._log.erase(number)
            self._best_times.remove(number)
        self.revision += 1
        self._journal.game, self._journal.entries, self.game, self._owed = None, [], None, []

    def best_times(self) -> list[BestTime]:
        return self._best_times.beside(self.game, self.number) if self.game and self.number else []

    def summary(self) -> Summary | None:
        if self.game is None:
            return None
        state, settings = self.game.state, self.game.settings
        scores = enumerate(state.board.scores)
        return Summary(
            game=settings.rules.title,
            scores={settings.players[at]: score for at, score in scores if score or at in settings.present},
            winners=tuple(settings.players[winner] for winner in state.winners) if self.game.over else (),
            finished=self.game.over and not state.fragment,
            questions=len(state.questions),
        )

    def _strike_time(self, move: Move, removed: bool) -> None:
        if isinstance(move, RemoveTime):
            self._best_times.remove(move.game, removed)

    def _carried_over(self) -> list[Move]:
        """Return the moves by which a game that was played under earlier rules keeps its result."""
        saved = self._log.past_game(self.number) if self.number else None
        if self.game is None or saved is None:
            return []
        game, summary = self.game, saved.summary
        scores = game.state.board.scores
        named = zip(game.settings.players, scores, strict=True)
        counts = tuple(int(summary.scores.get(name, now)) for name, now in named)
        moves: list[Move] = []
        if counts != scores and all(0 <= count <= MAX_DECK for count in counts):
            moves.append(Recount(t=game.time, counts=counts, carried_over=True))
        won_unanswered = bool(summary.winners and game.state.questions and not game.state.result_kept)
        if won_unanswered or (summary.finished and not game.over):
            moves.append(Finish(t=game.time, carried_over=won_unanswered))
        return moves

    def _save_owed(self) -> None:
        if self._owed:
            with self._rolling_back():
                for move in self._owed:
                    self._journal.record(Played(move=move))
            self._owed = []

    @contextmanager
    def _saving(self) -> Iterator[None]:
        self.revision += 1
        self._save_owed()
        with self._rolling_back():
            yield

    @contextmanager
    def _rolling_back(self) -> Iterator[None]:
        """If what the block changes cannot be put on disk, forget it here too."""
        number, entries = self._journal.game, list(self._journal.entries)
        try:
            with self._log.transaction():
                yield
        except Exception:
            self._journal.game, self._journal.entries = number, entries
            self.game = self._replayed()
            raise

    def _replayed(self, changes: dict[int, bool] | None = None) -> Game | None:
        if self.began is None:
            return None
        changes = changes or {}
        standing = (line for line in self.lines() if not changes.get(line.number, line.undone))
        moves = [(line.number, line.move) for line in standing]
        return Game(self.began.settings, [*moves, *enumerate(self._owed, self.length)])
