"""Follows a live game: a replay for each new call, and a lesson from each take whose cards are corrected."""

from gawp.replay._recorder import ReplayBuffer
from gawp.replay._saved import SavedGame
from gawp.replay._spans import shown_calls, span_of
from gawp.replay._teacher import CorrectionLearner
from gawp.rules import Amend, Face


class ReplayKeeper:
    def __init__(self, saved: SavedGame, recorder: ReplayBuffer, teacher: CorrectionLearner) -> None:
        self._saved, self._recorder, self._teacher = saved, recorder, teacher
        self._game, self._revision = saved.sheet.number, saved.sheet.revision
        # What was called before this run has its replay already, or never will.
        self._kept = {call.id for call in shown_calls(saved.sheet)}
        self._corrected: dict[int, tuple[Face, ...]] = {}

    def follow(self) -> None:
        """Keep a replay of each new call, and learn from each corrected take.

        Costs nothing unless the game has changed.
        """
        sheet = self._saved.sheet
        if sheet.revision == self._revision:
            return
        self._revision = sheet.revision
        if sheet.number != self._game:
            self._game, self._kept, self._corrected = sheet.number, set(), {}
        for call in shown_calls(sheet):
            if call.id not in self._kept:
                self._kept.add(call.id)
                span = span_of(sheet, call, self._recorder.takes)
                self._recorder.keep(self._saved.replay_path(call.id), span)
        corrected = {
            line.move.target: line.move.cards
            for line in sheet.lines()
            if isinstance(line.move, Amend) and line.move.cards and not line.undone
        }
        for move in {move for move, _ in corrected.items() ^ self._corrected.items()}:
            self._teacher.take_corrected(self._saved.replay_path(move), corrected.get(move, ()))
        self._corrected = corrected
