"""One game of any kind: its moves so far, and the state and calls that follow from them."""

from collections.abc import Iterable

from gawp.rules._calls import Call
from gawp.rules._moves import Amend, Move
from gawp.rules._settings import Settings
from gawp.rules._steps import start, step


class Game:
    """Moves come with rising ids. To undo one, make the game again without it."""

    def __init__(self, settings: Settings, moves: Iterable[tuple[int, Move]] = ()) -> None:
        self.settings = settings
        self.time = 0.0
        self._moves: dict[int, Move] = {}  # with their amendments folded in, so that a replay is one pass
        for move_id, move in moves:
            self._record(move_id, move)
        self._replay()

    @property
    def due(self) -> float | None:
        """When to play a Tick."""
        return self.state.due

    @property
    def over(self) -> bool:
        return self.state.ended is not None

    def play(self, move_id: int, move: Move) -> list[Call]:
        """Make a move, and return what is to be announced."""
        self._record(move_id, move)
        if not isinstance(move, Amend):
            return self._step(move_id, move)
        ending = [call for call in self.remarks if call.kind == "over"]
        self._replay()
        amended = [self.verdicts[move.target]] if move.target in self.verdicts else []
        return amended + [call for call in self.remarks if call.kind == "over" and call not in ending]

    def _record(self, move_id: int, move: Move) -> None:
        self.time = max(self.time, move.t)
        if not isinstance(move, Amend):
            self._moves[move_id] = move
        elif move.target in self._moves:
            self._moves[move.target] = move.applied_to(self._moves[move.target])

    def _replay(self) -> None:
        self.state = start(self.settings)
        self.verdicts: dict[int, Call] = {}  # the last word on each take, and on each shout with no take
        self.remarks: list[Call] = []  # every other call
        for move_id, move in self._moves.items():
            self._step(move_id, move)

    def _step(self, move_id: int, move: Move) -> list[Call]:
        self.state, calls = step(self.state, move_id, move)
        for call in calls:
            if call.is_verdict:
                self.verdicts[call.id] = call
            else:
                self.remarks.append(call)
        return calls
