"""The state machine: a state and a move in, the next state and its calls out."""

from dataclasses import replace

from gawp.rules.boards import Bar, Board, Grid, Solitaire, SuddenDeath
from gawp.rules.game import _roster, _shouts, _takes
from gawp.rules.game._hints import THE_MATCH, Hint, answer_any
from gawp.rules.game._state import State, Step
from gawp.rules.terms import Call, Settings, count_cards, list_words, minutes, moves

_ROUNDING_SECONDS = 1e-6  # a tick at exactly the due time must not fall short of it


def start(settings: Settings) -> State:
    board: Board
    if not settings.rules.piles:
        board = Grid.start(settings)
    else:
        board = Solitaire.start(settings) if settings.rules.alone else SuddenDeath.start(settings)
    return State(board, listening=settings.shouts_in_use)


def step(state: State, move_id: int, move: moves.Move) -> Step:
    """Return the state after a move, and its calls.

    A move that does not apply, perhaps since an earlier one was amended, changes nothing.
    """
    state, calls = _step(state, move_id, move) if state.ended is None else _after_end(state, move_id, move)
    return state, [replace(call, id=move_id if call.id < 0 else call.id, t=move.t) for call in calls]


def _step(before: State, move_id: int, move: moves.Move) -> Step:
    state, lapsed = _shouts.lapse(_advance(before, move))
    state, played = _put_right(state, move_id, move) or _play(state, move_id, move)
    state, followed = _follow(before, state)
    return state, [*lapsed, *played, *followed]


def _after_end(before: State, move_id: int, move: moves.Move) -> Step:
    """Apply a move to a game that is over.

    The end is when people count their cards, so the game can still be put right.
    """
    if isinstance(move, moves.Reopen):
        board = before.board.reopened() if before.board.finished else before.board
        return _reopened(replace(before, board=board), move)
    state, calls = _put_right(before, move_id, move) or (before, [])
    if isinstance(move, moves.Finish):
        state = _finished(state, move)
    if isinstance(move, moves.DeckSize) and before.board.finished and not state.board.finished:
        return _reopened(state, move)
    if (result := result_text(state)) != result_text(before):
        calls.append(Call("over", result))
    return state, calls


def _reopened(state: State, move: moves.Move) -> Step:
    """Return the game reopened. The time since the end counts as a pause."""
    paused_for = max(state.paused_for, move.t - state.now)
    state = replace(state, ended=None, cut_short=False, paused=False, paused_for=paused_for)
    return replace(state, fragment=False, result_kept=False), [Call("note", "Play on.")]


def _finished(state: State, move: moves.Finish) -> State:
    return replace(state, fragment=move.fragment, result_kept=move.carried_over)


def _put_right(state: State, move_id: int, move: moves.Move) -> Step | None:
    """Apply a move that people may make at any time. Return None for any other."""
    match move:
        case moves.CardsTaken(added=True):
            return _takes.take(state, move_id, move)
        case moves.Recount():
            return _recount(state, move)
        case moves.DeckSize():
            settings = state.settings.model_copy(update={"deck_size": move.size})
        case moves.Join() | moves.Leave() | moves.Reseat():
            settings = _roster.after(state.settings, move)
        case _:
            return None
    return replace(state, board=state.board.under(settings)), []


def _recount(state: State, move: moves.Recount) -> Step:
    """Apply a count of the cards. Once everyone has counted, no answer could change a score."""
    board, players = state.board, range(len(state.settings.players))
    counts = {player: count for player, count in zip(players, move.counts, strict=False) if count is not None}
    for player, count in counts.items():
        board = board.recounted(player, count)
    if move.carried_over or not counts.keys() >= set(state.settings.playing):
        return replace(state, board=board), []
    text = "Settled by counting the cards."
    calls = [replace(call, kind="void", text=text, asks=None, quiet=True) for call in state.questions]
    return replace(state, board=board.released(), questions=(), doubted=None), calls


def _advance(state: State, move: moves.Move) -> State:
    if state.paused:
        return replace(state, paused_for=max(state.paused_for, move.t - state.now))
    slack = _ROUNDING_SECONDS if isinstance(move, moves.Tick) else 0.0
    return replace(state, now=max(state.now, move.t - state.paused_for + slack))


def _play(state: State, move_id: int, move: moves.Move) -> Step:
    match move:
        case moves.Pause() | moves.Resume():
            pause = isinstance(move, moves.Pause)
            return replace(state, paused=pause, shouts=() if pause else state.shouts), []
        case moves.Listening():
            return replace(state, listening=move.on), []
        case moves.Visibility():
            return replace(state, blind=not move.on, hint=state.hint if move.on else None), []
        case moves.Finish():
            return replace(_finished(state, move), cut_short=True), []
        case moves.AskAny():
            return state, [answer_any(state.board, state.blind)]
        case moves.Layout() | moves.DeckEmpty():
            return _see(state, move)
        case moves.CardsTaken() if move.valid is not None or not state.paused:
            return _takes.take(replace(state, hint=None), move_id, move)
    return (state, []) if state.paused else _play_unpaused(state, move_id, move)


def _play_unpaused(state: State, move_id: int, move: moves.Move) -> Step:
    match move:
        case moves.Shout() if shout := _shouts.opened(state, move_id, move):
            late = state.last_take is not None and shout.at < state.last_take
            return _takes.heard_late(state, shout) if late else _shouts.hear(state, shout)
        case moves.LoudSound():
            return _takes.heard_late(_shouts.hear_burst(state, move.t - state.paused_for), None)
        case moves.Reaching():
            return replace(state, reaching=move.on), []
        case moves.NoMatchLeft() | moves.Turn() | moves.Gather():
            return _see(state, move)
        case moves.AskHint():
            return _hint(state)
        case moves.Tick() if (due := state.hint_due) is not None and due <= state.now:
            return _hint(state)
    return state, []


def _see(state: State, move: moves.BoardMove) -> Step:
    board, calls = state.board.see(move)
    state, conceded = _takes.concede(replace(state, board=board))
    return state, calls + conceded


def _hint(state: State) -> Step:
    if state.hint:
        hint = Hint(state.hint.match, min(state.hint.step + 1, THE_MATCH), state.now)
    elif not state.blind and (match := state.oldest_match):
        hint = Hint(match, 1, state.now)
    else:
        return state, [answer_any(state.board, state.blind)]
    missed = None if state.hint else hint.match[0]
    return replace(state, hint=hint), [Call("hint", hint.text, cards=hint.shown, missed=missed)]


def _follow(before: State, state: State) -> Step:
    """Bring the clock, the hint and the end of the game into line with the board."""
    board, calls = (state.board, []) if state.questions or state.paused else state.board.settled()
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
        if board.barred(player) == Bar.OUT != before.board.barred(player)
    ]
    finished = board.finished and not state.questions and not state.paused
    if finished or state.cut_short:
        # The last pair stops the clock, though only later cards may show that it was the last.
        ended = state.last_win if finished and state.last_win is not None else state.now
        state = replace(state, ended=ended, cut_short=not finished, shouts=(), hint=None)
        calls.append(Call("over", result_text(state)))
    return state, calls


def result_text(state: State) -> str:
    if (count := len(state.questions)) and not state.result_kept:
        return f"Answer the open question{'s' * (count > 1)}, and I will give the result."
    if state.fragment or state.ended is None:
        return f"Unfinished. {lead_text(state)}"
    if not (winners := state.winners):
        return "Nobody has any cards, so nobody wins."
    cards = count_cards(state.board.scores[winners[0]])
    if state.settings.rules.alone:
        whole, seconds = minutes(round(state.seconds, 1))
        return f"{'Stopped' if state.cut_short else 'Finished'}: {cards} in {whole} min {seconds} s."
    names = list_words([state.settings.players[player] for player in winners])
    return f"{names} wins with {cards}." if len(winners) == 1 else f"{names} share the win with {cards} each."


def lead_text(state: State) -> str:
    """Return who is ahead, in a game that has no result yet."""
    if not (leaders := state.leaders):
        return "Nobody has any cards."
    names = list_words([state.settings.players[player] for player in leaders])
    verb = (
        "has" if state.settings.rules.alone else "leads with" if len(leaders) == 1 else "share the lead with"
    )
    return f"{names} {verb} {count_cards(state.board.scores[leaders[0]])}."
