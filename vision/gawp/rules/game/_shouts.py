"""Shouts: who has the floor, which shout goes with a take, and what a shout with no take costs."""

from dataclasses import replace

from gawp.rules.game._state import TIMING_SLACK_SECONDS, OpenShout, State, Step
from gawp.rules.terms import Call, CardsTaken, Shout, count_cards

# A take this long after its shout is still that shout's, so that the two cost one penalty between them.
_LATE_TAKE_SECONDS = 6.0  # counted from the lapse


def opened(state: State, move_id: int, move: Shout) -> OpenShout | None:
    """Return a shout as the game holds it, or None if it is no part of this game."""
    if state.settings.rules.alone or (move.player or 0) >= len(state.settings.players):
        return None
    at = move.t - state.paused_for
    return OpenShout(move_id, at, move.player, state.board.showing, move.valid, move.by_voice)


def hear(state: State, shout: OpenShout) -> Step:
    names, player, lock = state.settings.players, shout.player, state.lock
    if player is not None and (reason := state.board.barred(player)):
        return state, [Call("note", f"{names[player]} {reason}.", quiet=True)]
    if lock and lock.player is not None and state.keeps_floor(lock, shout.at):
        if player is None or player == lock.player:
            return state, []
        shouts = tuple(replace(s, later=(*s.later, player)) if s is lock else s for s in state.shouts)
        first = Call("note", f"{names[lock.player]} was first.", player=player, quiet=True)
        return replace(state, shouts=shouts), [first]
    # A nameless shout reserves nothing: it may have been a laugh.
    named = tuple(other for other in state.shouts if other.player is not None)
    text = "GAWP!" if player is None else f"{names[player]}!"
    return replace(state, shouts=(*named, shout)), [Call("shout", text, player=player, quiet=True)]


def hear_burst(state: State, at: float) -> State:
    oldest = state.now - state.settings.reach_seconds - _LATE_TAKE_SECONDS
    return replace(state, bursts=(*(burst for burst in state.bursts if burst >= oldest), at))


def reached_at(state: State, move: CardsTaken) -> float:
    return (move.t if move.reached is None else move.reached) - state.paused_for


def burst_serves(state: State, move: CardsTaken) -> bool:
    """Return whether a loud sound came when this take's shout was due."""
    reached = reached_at(state, move)
    last = reached + TIMING_SLACK_SECONDS if state.settings.shout_before_touch else move.t - state.paused_for
    return any(reached - state.settings.reach_seconds <= burst <= last for burst in state.bursts)


def taker_and_shout(state: State, move: CardsTaken) -> tuple[int | None, OpenShout | None]:
    """Return whose take it is, and the shout that goes with it. Sight outranks sound."""
    player = move.player if move.player is not None and move.player < len(state.settings.players) else None
    shouts = [shout for shout in state.shouts if shout.player is not None or not shout.lapsed]
    if state.settings.shout_before_touch:
        shouts = [shout for shout in shouts if shout.at <= reached_at(state, move) + TIMING_SLACK_SECONDS]
    if player is None and move.contested:
        return None, next(iter(shouts), None)
    if player is None:
        first = next((shout for shout in shouts if _covers(state, shout, move)), state.lock)
        fits = first and first.player in (move.claimants or (first.player,))
        player = first.player if first and fits else state.board.likely_taker(move)
    own = [shout for shout in shouts if shout.player in (player, None)]
    if move.ruled:
        own = own or [shout for shout in shouts if not shout.lapsed]
    return player, own[-1] if own else None


def _covers(state: State, shout: OpenShout, move: CardsTaken) -> bool:
    """Return whether a named shout had the floor when this hand reached the cards."""
    delay = reached_at(state, move) - shout.at
    in_time = -TIMING_SLACK_SECONDS <= delay <= state.settings.reach_seconds + TIMING_SLACK_SECONDS
    return shout.player is not None and in_time


def rival(state: State, move: CardsTaken, player: int | None) -> OpenShout | None:
    """Return another player's shout that held the cards when this hand reached them, unless people have
    ruled.
    """
    if player is None or move.ruled:
        return None
    reached = reached_at(state, move) + TIMING_SLACK_SECONDS
    for shout in state.shouts:
        if shout.player == player and _covers(state, shout, move):
            return None
        if shout.player not in (None, player) and 0 <= reached - shout.at <= state.settings.reach_seconds:
            return shout
    return None


def lapse(state: State) -> Step:
    """Close the shouts that no take has followed in time."""
    calls, shouts = [], []
    for shout in state.shouts:
        overdue = state.now - state.lapses_at(shout)
        if overdue >= 0 and not shout.lapsed:
            state, call = _no_take(state, shout)
            calls.append(call)
        if overdue < _LATE_TAKE_SECONDS:
            shouts.append(replace(shout, lapsed=shout.lapsed or overdue >= 0))
    return replace(state, shouts=tuple(shouts)), calls


def close(state: State, move: CardsTaken, shout: OpenShout | None, verdict: Call) -> Step:
    """Drop the shouts that this take answers. One that it answers late is still open to a penalty."""
    others = tuple(other for other in state.shouts if other != shout and other.player is not None)
    state = replace(state, shouts=others)
    if shout is None or shout.player is None or (shout.lapsed and shout.upheld):
        return state, []
    limit = shout.at + state.settings.reach_seconds + TIMING_SLACK_SECONDS
    late = shout.lapsed if move.reached is None else reached_at(state, move) > limit
    if late and not move.added and verdict.kind != "wrong":
        if shout.lapsed:
            return state, []
        state, call = _no_take(state, shout)
        return state, [call]
    withdrawn = Call("waived", "The take came after all.", shout.id, player=shout.player, quiet=True)
    return state, [withdrawn] if shout.lapsed else []


def _no_take(state: State, shout: OpenShout) -> tuple[State, Call]:
    """Return the state and the call for a shout with no take.

    Sound alone never costs a card: the penalty is offered, and paid only once people confirm it.
    """
    player = shout.player
    name = "Somebody" if player is None else state.settings.players[player]
    said = f"{name} shouted, but made no take in time."
    call = Call("waived", f"{said} No penalty.", shout.id, player=player, quiet=True)
    if shout.upheld is False or not state.board.has_penalty:
        return state, call
    if player is None or not shout.upheld:
        offer = replace(call, kind="no_take", text=f"{said} Penalty?", asks="penalty", quiet=player is None)
        return state, offer
    state, paid, cost = fine(state, player)
    return state, replace(call, kind="penalty", text=f"{said} {cost}".strip(), change=-paid, quiet=False)


def fine(state: State, player: int) -> tuple[State, int, str]:
    """Return the state once the penalty is paid, the cards paid, and the order to pay them."""
    board = state.board.fine(player)
    paid = state.board.scores[player] - board.scores[player]
    text = f"{state.settings.players[player]} puts {count_cards(paid)} {board.penalty_text}." if paid else ""
    return replace(state, board=board), paid, text
