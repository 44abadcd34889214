"""Shouts and takes: who has the right to take, and what a take or the lack of one wins or costs."""

from dataclasses import replace

from gawp.rules._board import Ruling
from gawp.rules._calls import Call, count_cards, match_name
from gawp.rules._moves import Shout, Take
from gawp.rules._state import Claim, State, Step

# A take this long after its shout is still that shout's, so that the two cost one penalty between them.
_LATE_TAKE_SECONDS = 6.0  # counted from the lapse
# Sound and picture are timed apart, and a hand hides a card just before it touches it.
TIMING_SLACK_SECONDS = 0.4


def shout(state: State, move_id: int, move: Shout) -> Step:
    at, player = move.t - state.paused_for, move.player
    if state.settings.rules.alone or (player is not None and player >= len(state.settings.players)):
        return state, []
    claim = Claim(move_id, at, player, state.board.showing, move.valid, move.by_voice)
    if state.last_take is not None and at < state.last_take:
        return _heard_late(state, claim)
    if player is not None and (reason := state.board.barred(player)):
        return state, [Call("note", f"{state.settings.players[player]} {reason}.", quiet=True)]
    lock = state.lock
    if lock and lock.player is not None and at <= lock.at + state.settings.reach_seconds:
        if player is None or player == lock.player:
            return state, []
        claims = tuple(replace(c, later=(*c.later, player)) if c is lock else c for c in state.claims)
        first = Call("note", f"{state.settings.players[lock.player]} was first.", player=player, quiet=True)
        return replace(state, claims=claims), [first]
    # A nameless shout reserves nothing: it may have been a laugh.
    named = tuple(claim for claim in state.claims if claim.player is not None)
    text = "GAWP!" if player is None else f"{state.settings.players[player]}!"
    return replace(state, claims=(*named, claim)), [Call("shout", text, player=player, quiet=True)]


def _heard_late(state: State, claim: Claim) -> Step:
    """Hearing a word takes a moment, so a shout can arrive after the take that followed it."""
    if state.unshouted is None or state.last_take is None:
        return state, []
    take_id, move_taken = state.unshouted
    if claim.player is not None and move_taken.player not in (None, claim.player):
        return state, []
    return take(replace(state, claims=(*state.claims, claim)), take_id, move_taken)


def lapse(state: State) -> Step:
    """Close the shouts that no take has followed in time."""
    calls, claims = [], []
    for claim in state.claims:
        overdue = state.now - state.lapses_at(claim)
        if overdue >= 0 and not claim.lapsed:
            state, call = _no_take(state, claim)
            calls.append(call)
        if overdue < _LATE_TAKE_SECONDS:
            claims.append(replace(claim, lapsed=overdue >= 0))
    return replace(state, claims=tuple(claims)), calls


def _no_take(state: State, claim: Claim) -> tuple[State, Call]:
    """Sound alone never costs a card: the penalty is offered, and paid only once people confirm it."""
    player = claim.player
    name = "Somebody" if player is None else state.settings.players[player]
    said = f"{name} shouted, but made no take in time."
    call = Call("waived", f"{said} No penalty.", claim.id, player=player, quiet=True)
    if claim.upheld is False or not state.board.has_penalty:
        return state, call
    if player is None or not claim.upheld:
        return state, replace(
            call, kind="no_take", text=f"{said} Penalty?", asks="penalty", quiet=player is None
        )
    state, paid, cost = _fine(state, player)
    return state, replace(call, kind="penalty", text=f"{said} {cost}".strip(), change=-paid, quiet=False)


def _fine(state: State, player: int) -> tuple[State, int, str]:
    board = state.board.fine(player)
    paid = state.board.scores[player] - board.scores[player]
    text = f"{state.settings.players[player]} puts {count_cards(paid)} {board.penalty_text}." if paid else ""
    return replace(state, board=board), paid, text


def take(state: State, move_id: int, move: Take) -> Step:
    if state.board.ignores(move) and move.valid is None:
        return state, []
    player, claim = _claimant(state, move)
    rival = _rival(state, move, player)
    if rival and rival.by_voice and player not in rival.later:
        player, claim = None, rival  # Eye and ear disagree, and sound alone never costs a card.
    ruling = state.board.rule(move, player, claim.showing if claim else state.board.showing)
    call = Call("unsure", "", move_id, player=player, cards=ruling.cards, reasons=ruling.reasons)
    if refused := _refusal(state, move, call, claim):
        after = replace(state, board=state.board.refuse(move), last_take=state.now)
        # Whoever was robbed of the cards is not to pay for taking none.
        claims = tuple(
            replace(other, at=state.now, upheld=False) for other in state.claims if not other.lapsed
        )
        unshouted = (move_id, move) if refused.kind == "unshouted" else None
        return replace(after, claims=claims, unshouted=unshouted, doubted=None), [refused]
    if move.valid is not None and move.valid != ruling.valid:
        ruling = Ruling(move.valid, "the table says so", ruling.cards)
    claimed = min(_reached(state, move), claim.at if claim else state.now)
    reaction = claimed - state.available_since(ruling.cards)
    call = replace(call, reasons=ruling.reasons, reaction=reaction if reaction > 0 else None)
    state, call = _settle(state, move, ruling, call, paid=bool(claim and claim.lapsed and claim.upheld))
    state, closing = _close(state, move, claim, call)
    doubted = call if call.asks == "verdict" else None
    return replace(state, last_take=state.now, unshouted=None, doubted=doubted), [call, *closing]


def concede(state: State) -> Step:
    """A player who puts the cards back has answered the question about them."""
    if not state.doubted or not state.board.returned:
        return state, []
    call = replace(state.doubted, kind="wrong", text="The cards were put back.", asks=None)
    return replace(state, doubted=None, open_takes=state.open_takes - 1), [call]


def _reached(state: State, move: Take) -> float:
    return (move.t if move.reached is None else move.reached) - state.paused_for


def _claimant(state: State, move: Take) -> tuple[int | None, Claim | None]:
    """Whose take it is, and the shout that goes with it. Sight outranks sound."""
    player = move.player if move.player is not None and move.player < len(state.settings.players) else None
    claims = [claim for claim in state.claims if claim.player is not None or not claim.lapsed]
    if state.settings.shout_before_touch:
        claims = [claim for claim in claims if claim.at <= _reached(state, move) + TIMING_SLACK_SECONDS]
    if player is None:
        player = state.lock.player if state.lock else state.board.likely_taker(move)
    own = [claim for claim in claims if claim.player in (player, None)]
    if move.assigned or move.valid is not None:
        own = own or [claim for claim in claims if not claim.lapsed]
    return player, own[-1] if own else None


def _rival(state: State, move: Take, player: int | None) -> Claim | None:
    """Another player's shout that held the cards when this hand reached them, unless people have ruled."""
    if player is None or move.assigned or move.valid is not None:
        return None
    reached, limit = _reached(state, move) + TIMING_SLACK_SECONDS, state.settings.reach_seconds
    others = (claim for claim in state.claims if claim.player not in (None, player))
    return next((claim for claim in others if 0 <= reached - claim.at <= limit), None)


def _refusal(state: State, move: Take, call: Call, claim: Claim | None) -> Call | None:
    """The call for a take that is not to be judged at all."""
    names, player, back = state.settings.players, call.player, state.board.refusal_text
    if player is not None and (reason := state.board.barred(player)):
        ruled = move.valid is not None and player in state.settings.playing
        return None if ruled else replace(call, kind="locked_out", text=f"{names[player]} {reason}. {back}")
    if move.assigned or move.valid is not None:
        return None
    rival = _rival(state, move, player)
    if rival and rival.player is not None and player is not None:
        text = f"{names[rival.player]} shouted first, so {names[player]} may not take. {back}"
        return replace(call, kind="locked_out", text=text)
    needed = state.listening and not state.settings.score_unshouted and not state.settings.rules.alone
    if needed and not claim and not move.heard:
        return replace(call, kind="unshouted", text=f"I heard no shout, so that take is not scored. {back}")
    return None


def _settle(state: State, move: Take, ruling: Ruling, call: Call, paid: bool) -> tuple[State, Call]:
    board, player = state.board, call.player
    match = match_name(state.settings.rules.match_size)
    if ruling.valid is None or (player is None and (ruling.valid or board.has_penalty)):
        state = replace(state, board=board.hold(move), open_takes=state.open_takes + 1)
        if ruling.valid is None:
            return state, replace(call, text=f"I'm not sure: {ruling.why}. Was it a {match}?", asks="verdict")
        text = f"That is {'a' if ruling.valid else 'not a'} {match}. Who took it?"
        return state, replace(call, text=text, asks="player")
    if ruling.valid and player is not None:
        after = board.award(move, player)
        won = after.scores[player] - board.scores[player]
        state = replace(
            state, board=after, last_win=state.now, scored_at={**state.scored_at, player: state.now}
        )
        text = f"A {match}! {count_cards(won)} to {state.settings.players[player]}."
        return state, replace(call, kind="right", text=text, change=won)
    state, fine, cost = replace(state, board=board.refuse(move)), 0, ""
    if player is not None and not paid:
        state, fine, cost = _fine(state, player)
    text = f"Not a {match}: {ruling.why}. {board.refusal_text} {cost}".strip()
    return state, replace(call, kind="wrong", text=text, change=-fine)


def _close(state: State, move: Take, claim: Claim | None, verdict: Call) -> Step:
    """Drop the shout that this take answers. One that it answers late is still open to a penalty."""
    others = tuple(other for other in state.claims if other != claim and other.player is not None)
    state = replace(state, claims=others)
    if claim is None or claim.player is None or (claim.lapsed and claim.upheld):
        return state, []
    limit = claim.at + state.settings.reach_seconds + TIMING_SLACK_SECONDS
    late = claim.lapsed if move.reached is None else _reached(state, move) > limit
    if late and verdict.kind != "wrong":
        if claim.lapsed:
            return state, []
        state, call = _no_take(state, claim)
        return state, [call]
    withdrawn = Call("waived", "The take came after all.", claim.id, player=claim.player, quiet=True)
    return state, [withdrawn] if claim.lapsed else []
