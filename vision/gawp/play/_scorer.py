"""The one scorer: what the referee saw and what people say become moves on a scoresheet."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from typing import Self

from gawp.common import GawpError
from gawp.play._rulings import RULINGS, checked
from gawp.play._scoresheet import Played, Position, Scoresheet
from gawp.play._translation import Translator
from gawp.referee import RefereeEvent, Seat, Seating, ShoutEvent
from gawp.rules import Call, Game, Settings, moves

# With no hand in the way, the referee announces a changed table well within this long of a take.
_ANNOUNCED_SECONDS = 3.0
# A video that is read again may give the same take this much sooner or later.
_REPEAT_SECONDS = 2.0
_OPENINGS = count()


class Scorer:
    """Each method returns what is to be announced. Times are the referee's.

    The referee says each thing once, and a pause or a ruling can leave the game without it. So the scorer
    remembers what the table shows, and tells the game again whenever the two differ.
    """

    def __init__(self, sheet: Scoresheet, seats: Sequence[Seat | None] = ()) -> None:
        """`seats` serve only a game that has none on record."""
        self.sheet = sheet
        self.position: Position | None = None  # how far the referee has read, if it watches a video
        self._resumed_at = 0.0  # seconds into that video
        self.unheard: Callable[[moves.CardsTaken], bool] = lambda _: False  # the taker had no way to be heard
        self.save_fault: str | None = None
        self.unsaved: deque[Played] = deque()  # On a full disk moves wait here, unannounced.
        self.rulings = 0  # rises with everything that people do to the game
        self.serial = next(_OPENINGS)  # tells it from an earlier scorer of the same game
        self._first_seats = seats
        self.look_afresh()

    @classmethod
    def begin(cls, settings: Settings, seats: Sequence[Seat | None] = (), start: float = 0.0) -> Self:
        """Begin a game, `start` seconds into a video. It is saved nowhere, unless by `sheet.save_to`."""
        sheet = Scoresheet.unsaved(start)
        sheet.begin(settings, seats)
        return cls(sheet)

    @property
    def game(self) -> Game:
        if self.sheet.game is None:
            raise GawpError("No game is being played.")
        return self.sheet.game

    @property
    def knows_table(self) -> bool:
        return self._layout is not None

    @property
    def seating(self) -> Seating:
        return Seating.of(self.seats, self.game.settings.playing)

    @property
    def named_takers(self) -> dict[float, int]:
        """Who people say made each take that the camera saw, by the take's time."""
        lines = {line.number: line.move for line in self.sheet.lines() if not line.undone}
        return {
            take.t: move.player
            for move in lines.values()
            if isinstance(move, moves.Amend) and move.player is not None
            if isinstance(take := lines.get(move.target), moves.CardsTaken)
        }

    def look_afresh(self, cards: tuple[moves.Face, ...] | None = None) -> None:
        """Forget what the table shows.

        Events will come from another referee, or from one that has these cards in view.
        """
        self.seats = self.sheet.seats(self._first_seats)
        self._translator = Translator(self.game.settings, self.seats, self.game.state.board.showing)
        self._layout = None if cards is None else moves.Layout(t=0, cards=cards)
        self._no_match = False
        self._outdated_at: float | None = None  # when cards last moved, if no layout has come since
        self._agreed = -1  # the revision of the sheet that was last held against the table

    def resume(self, video: str) -> float:
        """Return how many seconds of this video have been scored. Whatever they show again is passed over."""
        positions = (line.position for line in self.sheet.lines() if line.position)
        self._resumed_at = max((at.seconds for at in positions if at.video == video), default=0.0)
        self.position = Position(video, 0.0)
        return self._resumed_at

    def see(self, events: Iterable[RefereeEvent]) -> list[Call]:
        calls = []
        for event in events:
            waiting = self.sheet.supposing([played.move for played in self.unsaved]) if self.unsaved else None
            for move in self._translator.moves_of(event, (waiting or self.game).state.board):
                self._note(move)
                if self.game.over or self._seen_before(move):
                    continue
                if not isinstance(move, moves.CardsTaken):
                    calls += self._enter(move)
                elif self.game.state.in_play:
                    calls += self._enter(move.model_copy(update={"heard": self.unheard(move)}))
        return calls

    def hear(self, shout: ShoutEvent, sure: bool = True) -> list[Call]:
        """Take in a shout. One that is not `sure` is any loud sound, which counts only if a take follows."""
        if not self.game.state.in_play:
            return []
        return self.see([shout]) if sure else self._enter(moves.LoudSound(t=shout.t))

    def tick(
        self, t: float, busy: bool = False, seeing: bool = True, listening: bool | None = None
    ) -> list[Call]:
        """Do what has fallen due by this time.

        `busy`: a hand is at the cards. `listening`: shouts can be heard.
        """
        calls = self.save()
        if self.game.over or self.unsaved or self._catching_up:
            return calls
        state, busy = self.game.state, busy or self._translator.undecided
        if state.blind == seeing:
            calls += self._enter(moves.Visibility(t=t, on=seeing))
        if listening is not None and listening != state.listening:
            calls += self._enter(moves.Listening(t=t, on=listening))
        if any(not shout.lapsed for shout in state.shouts) and state.reaching != busy:
            calls += self._enter(moves.Reaching(t=t, on=busy))
        if self._outdated_at is not None and busy:
            self._outdated_at = t
        if seeing:
            calls += self._restate(t)
        if self.game.due is not None and self.game.due <= t:
            calls += self._enter(moves.Tick(t=t))
        return calls

    def rule(self, move: moves.Move) -> list[Call]:
        """Take people's word. What cannot be done, or saved, raises a GawpError that says why.

        A shout or a pause belongs to its moment, so it waits for room on the disk as the camera's moves do.
        """
        if isinstance(move, RULINGS):
            calls = self.save_all()
            calls += self.sheet.play(
                Played(move=checked(self.sheet, self.seats, move), position=self.position)
            )
        else:
            calls = self._enter(checked(self.sheet, self.seats, move))
        if isinstance(move, moves.AskAny):  # The answer "no" needs its order to deal, however busy the table.
            self._no_match |= not self.game.state.board.matches and self._outdated_at is None
        self.rulings += not isinstance(move, moves.Shout)
        return calls + self._after_ruling(move.t)

    def undo(self, t: float, number: int, undone: bool = True) -> list[Call]:
        """Undo a move, or bring it back with `undone` False."""
        calls = self.save_all()
        self.sheet.set_undone(number, undone)
        self.rulings += 1
        return calls + self._after_ruling(t)

    def finish(self, t: float) -> list[Call]:
        """End the game with its video. It has a winner only if the video seems to show the whole of it."""
        if self.game.over:
            return []
        board = self.game.state.board
        whole = board.seems_over(self._dealt_in_view)
        # In a pile game, cards that were only guessed at would count for whoever was thought to hold them.
        guessed = not board.deck_known and (board.played_out or self.game.settings.rules.piles)
        calls = self._enter(moves.DeckEmpty(t=t)) if guessed else []
        if whole and self.game.over:
            return calls
        calls = [call for call in calls if call.kind != "over"]
        return calls + self._enter(moves.Finish(t=t, video_ended=True, fragment=not whole))

    @property
    def _dealt_in_view(self) -> bool:
        """Whether the game was seen from before half of its layout was out."""
        sizes = [len(line.move.cards) for line in self.sheet.lines() if isinstance(line.move, moves.Layout)]
        return bool(sizes) and 2 * sizes[0] < max(sizes)

    def _after_ruling(self, t: float) -> list[Call]:
        self.seats = self.sheet.seats(self._first_seats)
        self._translator.seat(self.game.settings, self.seats)
        return [] if self.game.state.blind else self._restate(t)

    def _note(self, move: moves.Move) -> None:
        match move:
            case moves.Layout():
                same = self._layout is not None and sorted(self._layout.cards, key=str) == sorted(
                    move.cards, key=str
                )
                self._layout, self._outdated_at = move, None
                self._no_match &= same
            case moves.NoMatchLeft():
                self._no_match = True
            case moves.CardsTaken() | moves.Turn() | moves.Gather():
                self._outdated_at, self._no_match = move.t, False
        self._agreed = -1

    def _restate(self, t: float) -> list[Call]:
        waiting = self._outdated_at is not None and t - self._outdated_at < _ANNOUNCED_SECONDS
        waiting |= self._translator.undecided
        if self._layout is None or waiting or self._agreed == self.sheet.revision or self._catching_up:
            return []
        facts: list[moves.Move] = [moves.Layout(t=t, cards=self._layout.cards)]
        facts += [moves.NoMatchLeft(t=t)] * self._no_match
        calls = [call for fact in facts if self.game.would_change(fact) for call in self._enter(fact)]
        self._agreed = self.sheet.revision
        return calls

    @property
    def _catching_up(self) -> bool:
        return self.position is not None and self.position.seconds < self._resumed_at

    def _seen_before(self, move: moves.Move) -> bool:
        """Return whether this move was scored before the video was resumed.

        A resumed video is read from a little way back, so that the referee knows the table.
        """
        if self.position is None or not self._resumed_at:
            return False
        now = self.position.seconds
        if (
            not isinstance(move, moves.CardsTaken | moves.Turn)
            or abs(now - self._resumed_at) > _REPEAT_SECONDS
        ):
            return self._catching_up
        near = (
            line for line in self.sheet.lines() if line.position and line.position.seconds <= self._resumed_at
        )
        return any(
            line.position
            and abs(line.position.seconds - now) <= _REPEAT_SECONDS
            and _same_deed(line.move, move)
            for line in near
        )

    def _enter(self, move: moves.Move) -> list[Call]:
        self.unsaved.append(Played(move=move, position=self.position))
        return self.save()

    def save_all(self) -> list[Call]:
        """Save the moves that wait for room on the disk, or raise a GawpError."""
        calls = self.save()
        if self.save_fault:
            raise GawpError(self.save_fault)
        return calls

    def save(self) -> list[Call]:
        """Try again with the moves that wait for room on the disk."""
        calls: list[Call] = []
        while self.unsaved:
            try:
                calls += self.sheet.play(self.unsaved[0])
            except GawpError as error:
                self.save_fault = str(error)
                return calls
            self.unsaved.popleft()
        self.save_fault = None
        return calls


def _same_deed(one: moves.Move, other: moves.Move) -> bool:
    if isinstance(one, moves.CardsTaken) and isinstance(other, moves.CardsTaken):
        return bool(set(one.cards) & set(other.cards))
    return (
        isinstance(one, moves.Turn)
        and isinstance(other, moves.Turn)
        and one.pile == other.pile
        and one.card == other.card
    )
