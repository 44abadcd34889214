"""A saved game, wherever it is logged, with the replays that belong to it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from gawp._errors import GawpError
from gawp.play._scoresheet import Scoresheet
from gawp.rules._game import Game
from gawp.rules._moves import Amend, Take
from gawp.store._evidence import delete_evidence, game_key, replay_path
from gawp.store._log import Log, games_folder

TABLE_LOG = "gawp"
REVIEW_LOG = "review-"  # and a name of its own: a log each, so that a review never waits for the page


@dataclass(frozen=True, slots=True)
class SavedGame:
    log: str
    sheet: Scoresheet

    @property
    def game(self) -> Game:
        if self.sheet.game is None:
            raise GawpError("That game is no longer saved.")
        return self.sheet.game

    @property
    def ruled(self) -> set[int]:
        """The moves that people have changed, added or undone."""
        lines = list(self.sheet.lines())
        amended = {line.move.target for line in lines if isinstance(line.move, Amend) and not line.undone}
        return amended | {
            line.number for line in lines if line.undone or (isinstance(line.move, Take) and line.move.added)
        }

    @property
    def zero(self) -> float:
        """When its video, or else the game, began on the moves' clock."""
        first = next(self.sheet.lines(), None)
        return 0.0 if first is None or self.log.startswith(REVIEW_LOG) else first.move.t

    def replay_path(self, move: int) -> Path:
        return replay_path(self.key, move)

    def delete_replays(self) -> None:
        delete_evidence({self.key, *(line.evidence for line in self.sheet.lines() if line.evidence)})

    @property
    def key(self) -> str:
        return game_key(self.log, self.sheet.number or 0, self.sheet.started)


def has_takes(log: str) -> bool:
    """Whether it is a log of Gawp, and not of another game."""
    return log == TABLE_LOG or log.startswith(REVIEW_LOG)


def log_path(log: str) -> Path:
    return games_folder() / f"{log}.sqlite"


@contextmanager
def reading(log: str, number: int) -> Iterator[SavedGame]:
    with Log.read(log_path(log)) as opened:
        yield SavedGame(log, Scoresheet(opened, number))


def delete_review(log: str) -> None:
    with reading(log, 1) as saved:
        saved.delete_replays()
    for path in (log_path(log), log_path(log).with_suffix(".lock")):
        path.unlink(missing_ok=True)
