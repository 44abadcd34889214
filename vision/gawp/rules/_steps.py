"""The state machine: a state and a move in, the next state and its calls out."""

from dataclasses import replace

from gawp.rules import _moves as moves
from gawp.rules import _takes
from gawp.rules._board import Board
from gawp.rules._calls import Call, count_cards, list_words
from gawp.rules._grid import Grid
from gawp.rules._hints import THE_MATCH, Hint, answer_any
from gawp.rules._settings import Settings
from gawp.rules._solitaire import Solitaire
from gawp.rules._state import State, Step
from gawp.rules._sudden_death import SuddenDeath

_ROUNDING_SECONDS = 1e-6  # a tick at exactly the due time must not fall short of it


def start(settings: Settings) -> State:
    board: Board
    if not settings.rules.piles:
        board = Grid.start(settings)
    else:
        board = Solitaire.start(settings) if settings.rules.alone else SuddenDeath.start(settings)
    return State(board, listening=settings.shouts_in_use)


def step(state: State, move_id: int, move: moves.Move) -> Step:
    """Total: a move that does not apply, perhaps since an earlier one was amended, changes nothing."""
    if state.ended is not None:
        return state, []
    before = state
    state, lapsed = _takes.lapse(_advance(state, move))
    state, played = _play(state, move_id, move)
    state, followed = _follow(before, state)
    calls = [*lapsed, *played, *followed]
    return state, [replace(call, id=move_id if call.id < 0 else call.id, t=move.t) for call in calls]


def _advance(state: State, move: moves.Move) -> State:
    if state.paused:
        return replace(state, paused_for=max(state.paused_for, move.t - state.now))
    slack = _ROUNDING_SECONDS if isinstance(move, moves.Tick) else 0.0
    return replace(state, now=max(state.now, move.t - state.paused_for + slack))


def _play(state: State, move_id: int, move: moves.Move) -> Step:
    match move:
        case moves.Pause() | moves.Resume():
            pause = isinstance(move, moves.Pause)
            return replace(state, paused=pause, claims=() if pause else state.claims), []
        case moves.Listening():
            return replace(state, listening=move.on), []
        case moves.Finish():
            return replace(state, cut_short=True), []
        case moves.AskAny():
            return state, [answer_any(state.board)]
        case moves.Layout() | moves.DeckEmpty():
            return _see(state, move)
        case moves.Take() if move.valid is not None or not state.paused:
            return _takes.take(replace(state, hint=None), move_id, move)
    return (state, []) if state.paused else _play_unpaused(state, move_id, move)


def _play_unpaused(state: State, move_id: int, move: moves.Move) -> Step:
    match move:
        case moves.Shout():
            return _takes.shout(state, move_id, move)
        case moves.NoMatch() | moves.Turn() | moves.Gather():
            return _see(state, move)
        case moves.AskHint():
            return _hint(state)
        case moves.Tick() if (due := state.hint_due) is not None and due <= state.now:
            return _hint(state)
    return state, []


def _see(state: State, move: moves.Sighting) -> Step:
    board, calls = state.board.see(move)
    state, conceded = _takes.concede(replace(state, board=board))
    return state, calls + conceded


def _hint(state: State) -> Step:
    if state.hint:
        hint = Hint(state.hint.match, min(state.hint.step + 1, THE_MATCH), state.now)
    elif match := state.oldest_match:
        hint = Hint(match, 1, state.now)
    else:
        return state, [answer_any(state.board)]
    missed = None if state.hint else hint.match[0]
    return replace(state, hint=hint), [Call("hint", hint.text, cards=hint.shown, missed=missed)]


def _follow(before: State, state: State) -> Step:
    """Bring the clock, the hint and the end of the game into line with the board."""
    board, calls = (state.board, []) if state.open_takes or state.paused else state.board.settled()
    state = replace(
        state,
        board=board,
        started=state.now if state.started is None and board.begun else state.started,
        since={face: state.since.get(face, state.now) for face in board.showing},
        hint=state.hint if state.hint and set(state.hint.match) <= set(board.showing) else None,
    )
    names = state.settings.players
    calls += [
        Call("out", f"{names[player]} is out.", player=player)
        for player in state.settings.playing
        if board.barred(player) == "is out" != before.board.barred(player)
    ]
    finished = board.finished and not state.open_takes and not state.paused
    if finished or state.cut_short:
        # The last pair stops the clock, though only later cards may show that it was the last.
        ended = state.last_win if finished and state.last_win is not None else state.now
        state = replace(state, ended=ended, cut_short=not finished, claims=(), hint=None)
        calls.append(Call("over", result_text(state)))
    return state, calls


def result_text(state: State) -> str:
    winners = state.winners
    cards = count_cards(state.board.scores[winners[0]])
    if state.settings.rules.alone:
        minutes, seconds = divmod(round(state.seconds), 60)
        return f"{'Stopped' if state.cut_short else 'Finished'}: {cards} in {minutes} min {seconds} s."
    names = list_words([state.settings.players[player] for player in winners])
    return f"{names} wins with {cards}." if len(winners) == 1 else f"{names} share the win with {cards} each."
