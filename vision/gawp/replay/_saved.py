"""A saved game, wherever it is logged, with the replays that belong to it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from gawp.common import GawpError
from gawp.play import Scoresheet
from gawp.replay._spans import shown_calls
from gawp.rules import Amend, Call, CardsTaken, Game
from gawp.store import GONE, Log, PastGame, delete_stills, game_key, log_path, replay_path, sweep_evidence

TABLE_LOG = "gawp"
# Each video has a log of its own, whose name starts so. A review therefore never waits for the page.
REVIEW_LOG = "review-"


@dataclass(frozen=True, slots=True)
class SavedGame:
    sheet: Scoresheet

    @property
    def game(self) -> Game:
        if self.sheet.game is None:
            raise GawpError(GONE)
        return self.sheet.game

    @property
    def reviewed(self) -> bool:
        return self.sheet.log_name.startswith(REVIEW_LOG)

    @property
    def address(self) -> int | str:
        return address_of(self.sheet.log_name, self.sheet.number or 0)

    def other_games(self) -> list[int | str]:
        """Return the addresses of the other games that were reviewed from its video."""
        numbers = self.sheet.numbers_in_log() if self.reviewed else []
        return [address_of(self.sheet.log_name, number) for number in numbers if number != self.sheet.number]

    @property
    def ruled(self) -> set[int]:
        """The moves that people have changed, added or undone."""
        lines = list(self.sheet.lines())
        amended = {line.move.target for line in lines if isinstance(line.move, Amend) and not line.undone}
        return amended | {
            line.number
            for line in lines
            if line.undone or (isinstance(line.move, CardsTaken) and line.move.added)
        }

    @property
    def zero(self) -> float:
        """When its video, or else the game, began on the moves' clock."""
        first = next(self.sheet.lines(), None)
        return 0.0 if first is None or self.reviewed else first.move.t

    def replay_path(self, move: int) -> Path:
        return replay_path(self.key, move)

    @property
    def key(self) -> str:
        return game_key(self.sheet.log_name, self.sheet.number or 0, self.sheet.started)

    def erase(self) -> None:
        """Erase the game and its stills. Its replays go at the next `sweep_evidence`."""
        stills = {line.evidence for line in self.sheet.lines() if line.evidence}
        self.sheet.delete()
        delete_stills(stills)


def address_of(log: str, number: int) -> int | str:
    """Return what the page's URLs call a game: its number, after the name of its log if it was reviewed."""
    return f"{log}.{number}" if log.startswith(REVIEW_LOG) else number


def has_takes(log: str) -> bool:
    """Return whether it is a log of Gawp, and not of another game."""
    return log == TABLE_LOG or log.startswith(REVIEW_LOG)


@contextmanager
def reading(log: str, number: int) -> Iterator[SavedGame]:
    with Log.read(log_path(log)) as opened:
        yield SavedGame(Scoresheet(opened, number))


def replayed(
    games: Iterable[tuple[str, PastGame]], on_fault: Callable[[str], object]
) -> Iterator[tuple[str, PastGame, SavedGame]]:
    """Yield those that are games of Gawp, replayed. Each log is opened, and so checked, only once."""
    by_log = sorted((each for each in games if has_takes(each[0])), key=lambda each: each[0])
    for name, own in groupby(by_log, key=lambda each: each[0]):
        try:
            with Log.read(log_path(name)) as log:
                for _, game in own:
                    try:
                        sheet = Scoresheet(log, game.id)
                    except GawpError as error:
                        on_fault(str(error))
                        continue
                    if sheet.game:
                        yield name, game, SavedGame(sheet)
        except GawpError as error:
            on_fault(str(error))


def delete_game(name: str, number: int) -> None:
    """Delete a game of any log with its replays. One that a running page may be playing is refused."""
    with Log.share(log_path(name)) if name.startswith(REVIEW_LOG) else Log.open(name) as log:
        if has_takes(name):
            SavedGame(Scoresheet(log, number)).erase()
        else:
            log.erase(number)
    sweep_evidence()


def call_record(call: Call, names: Sequence[str]) -> dict[str, object]:
    return {
        "t": round(call.t, 2),
        "player": None if call.player is None else names[call.player],
        "cards": list(call.cards),
        "verdict": "question" if call.asks else call.kind,
        "change": call.change,
        "text": call.text,
    }


def take_records(saved: SavedGame, renamed: Mapping[str, str]) -> list[dict[str, object]]:
    """Return every take as it now stands, and every penalty for a shout with none."""
    names, ruled = [renamed.get(name, name) for name in saved.game.settings.players], saved.ruled
    return [
        call_record(call, names) | {"t": round(call.t - saved.zero, 2), "ruled": call.id in ruled}
        for call in shown_calls(saved.sheet)
        if call.kind != "no_take"
    ]
