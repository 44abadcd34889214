"""One game of any kind: its moves so far, and the state and calls that follow from them."""

from collections.abc import Iterable, Iterator

from gawp.rules.game._roster import reaches_back, recast
from gawp.rules.game._steps import start, step
from gawp.rules.terms import Amend, Call, CardsTaken, Move, Settings


class Game:
    """Moves come with rising ids. To undo one, make the game again without it."""

    def __init__(self, settings: Settings, moves: Iterable[tuple[int, Move]] = ()) -> None:
        self.first_settings = settings
        self.time = 0.0
        self.amended: set[int] = set()  # the ids of the moves that people have changed
        self._moves: dict[int, Move] = {}  # with their amendments folded in, so that a replay is one pass
        for move_id, move in moves:
            self._record(move_id, move)
        self._replay()

    @property
    def settings(self) -> Settings:
        """As they stand now."""
        return self.state.settings

    @property
    def questions(self) -> list[Call]:
        """Every take that awaits a ruling, and while the game lasts each player's latest penalty on offer."""
        shouts = (call for call in self.verdicts.values() if call.kind in ("no_take", "penalty", "waived"))
        offers = [call for call in {call.player: call for call in shouts}.values() if call.asks]
        takes = [self.verdicts[call.id] for call in self.state.questions]
        return sorted([*takes, *(() if self.over else offers)], key=lambda call: call.id)

    @property
    def due(self) -> float | None:
        """When to play a Tick."""
        return self.state.due

    @property
    def over(self) -> bool:
        return self.state.ended is not None

    def sure_takes(self) -> Iterator[tuple[str, CardsTaken]]:
        """Yield each take that was seen and judged, with its taker, if the camera or people named them."""
        for move_id, call in self.verdicts.items():
            take = self._moves.get(move_id)
            if not isinstance(take, CardsTaken) or take.player is None or take.added or take.contested:
                continue
            if call.kind in ("right", "wrong") and call.player is not None:
                yield self.settings.players[call.player], take

    def play(self, move_id: int, move: Move) -> list[Call]:
        """Make a move, and return what is to be announced."""
        self._record(move_id, move)
        if not isinstance(move, Amend) and not reaches_back(move):
            return self._step(move_id, move)
        ending = self._ending
        self._replay()
        amended = self.verdicts.get(move.target) if isinstance(move, Amend) else None
        return [*filter(None, [amended]), *(call for call in self._ending if call not in ending)]

    def would_change(self, move: Move) -> bool:
        """Return whether the cards would stand otherwise after this move."""
        return step(self.state, -1, move)[0].board != self.state.board

    @property
    def _ending(self) -> list[Call]:
        return [call for call in self.remarks if call.kind == "over"][-1:] if self.over else []

    def _record(self, move_id: int, move: Move) -> None:
        self.time = max(self.time, move.t)
        if not isinstance(move, Amend):
            self._moves[move_id] = move
        elif move.target in self._moves:
            self._moves[move.target] = move.applied_to(self._moves[move.target])
            self.amended.add(move.target)

    def _replay(self) -> None:
        settings, moves = recast(self.first_settings, self._moves)
        self.state = start(settings)
        self.verdicts: dict[int, Call] = {}  # the last word on each take, and on each shout with no take
        self.remarks: list[Call] = []  # every other call
        for move_id, move in moves.items():
            self._step(move_id, move)

    def _step(self, move_id: int, move: Move) -> list[Call]:
        self.state, calls = step(self.state, move_id, move)
        for call in calls:
            if call.is_verdict:
                self.verdicts[call.id] = call
            else:
                self.remarks.append(call)
        return calls
