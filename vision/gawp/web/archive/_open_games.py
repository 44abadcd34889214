"""Saved games, each opened with a scorer of its own, so that any of them is put right as a live one is."""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from gawp.common import GawpError
from gawp.play import Scorer, Scoresheet
from gawp.replay import REVIEW_LOG, SavedGame
from gawp.store import GONE, Log, log_path

# See `address_of`. A review's log alone stands for its last game.
_ADDRESS = re.compile(rf"(?:({REVIEW_LOG}[0-9a-f-]{{1,40}})(?:\.|$))?([0-9]{{1,15}})?")


class OpenGames:
    """`latest` gives the scorer of the last game in the page's own log, which may be being played."""

    def __init__(self, log: Log, latest: Callable[[], Scorer | None]) -> None:
        self._log, self._latest = log, latest
        self.opened: Scorer | None = None  # the past game that is on the page
        self._held = ExitStack()

    def open(self, address: str) -> Scorer:
        """Keep a game open, in place of any other."""
        if self.opened and str(SavedGame(self.opened.sheet).address) == address:
            self.close()  # so that it is read afresh
        with ExitStack() as held:
            scorer = held.enter_context(self.borrow(address))
            self.close()
            self.opened, self._held = scorer, held.pop_all()
        return scorer

    def close(self) -> None:
        self.opened = None
        self._held.close()

    @contextmanager
    def borrow(self, address: str) -> Iterator[Scorer]:
        """Give a game's one scorer. Nothing may be awaited meanwhile, lest another be made for it."""
        parts = _ADDRESS.fullmatch(address)
        if not (parts and address) or (parts[1] and not log_path(parts[1]).is_file()):
            raise GawpError(GONE)
        with ExitStack() as stack:
            log = stack.enter_context(Log.share(log_path(parts[1]))) if parts[1] else self._log
            number = int(parts[2]) if parts[2] else log.last_game()
            for scorer in filter(None, (self._latest(), self.opened)):
                if (scorer.sheet.log_name, scorer.sheet.number) == (log.name, number):
                    yield scorer
                    return
            if (sheet := Scoresheet(log, number)).game is None:
                raise GawpError(GONE)
            scorer = Scorer(sheet)
            yield scorer
            if scorer.rulings:
                with suppress(GawpError):  # The list of best times can be a ruling behind.
                    sheet.keep_time()
