"""The fastest whole games of solitaire. They are kept apart, so that listing them replays no game."""

from pydantic import BaseModel, TypeAdapter, ValidationError

from gawp.common import GawpError
from gawp.rules import Game, record_seconds, record_terms
from gawp.store import Log

_SHOWN = 5  # rows
_KEPT = 50  # so that one moves up when another is removed
_REMOVED_KEY = "removed times 1"  # the number is the version of its format


class BestTime(BaseModel, frozen=True):
    game: int
    name: str
    seconds: float


_TIMES = TypeAdapter(list[BestTime])
_NUMBERS = TypeAdapter(list[int])


class BestTimes:
    def __init__(self, log: Log) -> None:
        self._log = log

    def beside(self, game: Game, number: int) -> list[BestTime]:
        """Return the times that were played on the same terms as this game, which may be among them."""
        if not game.settings.rules.alone:
            return []
        removed = self._removed()
        return [time for time in self._all(game, number) if time.game not in removed][:_SHOWN]

    def keep(self, game: Game, number: int) -> None:
        """Store a game's time as it is put away. Until then a ruling may change it."""
        if game.settings.rules.alone:
            removed = self._removed()
            times = sorted(self._all(game, number), key=lambda time: time.game in removed)[:_KEPT]
            self._log.remember(_key(game), _TIMES.dump_python(times))

    def remove(self, number: int, removed: bool = True) -> None:
        """Leave a game's time out, or with `removed` False show it again."""
        others = set(self._removed()) - {number}
        self._log.remember(_REMOVED_KEY, sorted(others | {number} if removed else others))

    def _all(self, game: Game, number: int) -> list[BestTime]:
        try:
            times = [
                time
                for time in _TIMES.validate_python(self._log.recall(_key(game)) or [])
                if time.game != number
            ]
        except (ValidationError, GawpError):  # A damaged list must not stop the game.
            times = []
        if (seconds := record_seconds(game)) is not None:
            times.append(BestTime(game=number, name=game.settings.players[0], seconds=seconds))
        return sorted(times, key=lambda time: time.seconds)

    def _removed(self) -> list[int]:
        try:
            return _NUMBERS.validate_python(self._log.recall(_REMOVED_KEY) or [])
        except (ValidationError, GawpError):  # A damaged list must not stop the game.
            return []


def _key(game: Game) -> str:
    return f"best times: {record_terms(game.settings)}"
