"""Follows a live game: a replay for each new call, and a lesson for the reader from each correction."""

from functools import partial
from itertools import takewhile

from gawp.replay._lessons import Teach, teach_take
from gawp.replay._recorder import CorrectedTable, Recorder
from gawp.replay._saved import SavedGame
from gawp.replay._spans import shown_calls, span_of
from gawp.rules._moves import Amend


class Keeper:
    """`teach` may be called on another thread."""

    def __init__(self, recorder: Recorder, saved: SavedGame, teach: Teach) -> None:
        self._recorder, self._saved, self._teach = recorder, saved, teach
        self._revision = saved.sheet.revision
        # What was called before this run has its replay already, or never will.
        self._game, self._lines = saved.sheet.number, sum(1 for _ in saved.sheet.lines())
        self._kept = {call.id for call in shown_calls(saved.sheet)}
        self._taught: CorrectedTable | None = None

    def follow(self) -> None:
        """Costs nothing unless something has changed."""
        self._teach_table()
        sheet = self._saved.sheet
        if sheet.revision == self._revision:
            return
        self._revision = sheet.revision
        if sheet.number != self._game:
            self._game, self._lines, self._kept = sheet.number, 0, set()
        for call in shown_calls(sheet):
            if call.id not in self._kept:
                self._kept.add(call.id)
                self._recorder.keep(
                    self._saved.replay_path(call.id), span_of(sheet, call, self._recorder.takes)
                )
        fresh = list(takewhile(lambda line: line.number > self._lines, sheet.lines(backwards=True)))
        self._lines += len(fresh)
        for line in reversed(fresh):
            if isinstance(line.move, Amend) and line.move.cards:
                name = self._saved.replay_path(line.move.target)
                self._recorder.afterwards(partial(teach_take, name, line.move.cards, self._teach))

    def _teach_table(self) -> None:
        table = self._recorder.corrected
        if table is None or table is self._taught:
            return
        self._taught = table
        for seen in table.view.cards:
            if seen.corrected and seen.card and not seen.covered:
                self._teach(table.image, seen.corners, seen.card)
