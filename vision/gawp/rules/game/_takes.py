"""Takes: who has the right to one, and what it wins or costs."""

from dataclasses import replace

from gawp.rules.boards import Judgement
from gawp.rules.game import _shouts
from gawp.rules.game._state import OpenShout, State, Step
from gawp.rules.terms import Call, CardsTaken, count_cards, list_words, match_name

_PEOPLE_SAY = "the table says so"


def take(state: State, move_id: int, move: CardsTaken) -> Step:
    board = state.board
    if (owner := board.collected_by(move)) is not None:
        text = f"{state.settings.players[owner]} has collected the cards."
        call = Call("void", text, move_id, player=owner, cards=move.cards)
        return replace(state, board=replace(board, prize=None)), [call]
    if board.ignores(move) and move.valid is None:
        return state, []
    player, shout = _shouts.taker_and_shout(state, move)
    rival = _shouts.rival(state, move, player)
    if rival and rival.by_voice and player not in rival.later:
        player, shout = None, rival  # Eye and ear disagree, and sound alone never costs a card.
    judgement = _judge(state, move, player, shout)
    call = Call("unsure", "", move_id, player=player, cards=judgement.cards, reasons=judgement.reasons)
    if refused := _refusal(state, move, call, shout):
        return _refuse(state, move, refused), [refused]
    if move.valid is not None and move.valid != judgement.valid:
        judgement = Judgement(move.valid, _PEOPLE_SAY, judgement.cards)
    call = replace(call, reasons=judgement.reasons, reaction=_reaction(state, move, shout, judgement))
    state, call = _settle(state, move, judgement, call, paid=bool(shout and shout.lapsed and shout.upheld))
    state, closing = _shouts.close(state, move, shout, call)
    if not move.added:
        # A wrong take in a grid has a penalty, which putting the cards back does not settle.
        free = call.asks == "contested" or (call.asks == "verdict" and state.settings.rules.piles)
        state = replace(state, last_take=state.now, unshouted=None, bursts=(), doubted=call if free else None)
    return state, [call, *closing]


def heard_late(state: State, shout: OpenShout | None) -> Step:
    """Apply a shout to the take that came just before it.

    Hearing a word takes a moment, so a shout or a burst can arrive after the take that followed it.
    """
    if state.unshouted is None:
        return state, []
    take_id, move = state.unshouted
    if shout is None:
        return take(state, take_id, move) if _shouts.burst_serves(state, move) else (state, [])
    if shout.player is not None and move.player not in (None, shout.player):
        return state, []
    return take(replace(state, shouts=(*state.shouts, shout)), take_id, move)


def concede(state: State) -> Step:
    """Close the question about cards that have been put back.

    Players who put the cards back have answered the question about them. One card alone settles nothing:
    its partner was not seen, and it may only seem to be back because its double lay beneath.
    """
    if not state.doubted or not state.board.returned or len(state.doubted.cards) == 1:
        return state, []
    call = replace(state.doubted, text="The cards were put back.", asks=None)
    questions = tuple(question for question in state.questions if question.id != call.id)
    contested = state.doubted.asks == "contested"
    call = replace(call, kind="void" if contested else "wrong", withdrawn=contested)
    return replace(state, doubted=None, questions=questions), [call]


def _judge(state: State, move: CardsTaken, player: int | None, shout: OpenShout | None) -> Judgement:
    if not move.cards and move.valid is not None:
        return Judgement(move.valid, _PEOPLE_SAY, ())
    if move.contested:  # The doubt is whose cards they are, not which.
        move = move.model_copy(update={"sure": True})
    judgement = state.board.rule(move, player, shout.showing if shout else state.board.showing)
    if move.contested and judgement.valid is False and not move.corrected:
        return replace(judgement, valid=None, why="these cards do not seem to match")
    return judgement


def _reaction(state: State, move: CardsTaken, shout: OpenShout | None, judgement: Judgement) -> float | None:
    """Return a take's reaction time. Only a take that the camera saw has one."""
    claimed = min(_shouts.reached_at(state, move), shout.at if shout else state.now)
    reaction = claimed - state.available_since(judgement.cards)
    return reaction if reaction > 0 and move.seen and not move.added else None


def _refusal(state: State, move: CardsTaken, call: Call, shout: OpenShout | None) -> Call | None:
    """Return the call for a take that is not to be judged at all."""
    names, player, back = state.settings.players, call.player, state.board.refusal_text
    if move.void:
        return replace(call, kind="void", text=f"That counts for nothing. {back}", reasons=())
    if player is not None and (reason := state.board.barred(player)):
        ruled = move.valid is not None and player in state.settings.playing
        return None if ruled else replace(call, kind="locked_out", text=f"{names[player]} {reason}. {back}")
    if move.ruled or move.contested:
        return None
    rival = _shouts.rival(state, move, player)
    if rival and rival.player is not None and player is not None:
        text = f"{names[rival.player]} shouted first, so {names[player]} may not take. {back}"
        return replace(call, kind="locked_out", text=text)
    needed = state.listening and not state.settings.score_unshouted and not state.settings.rules.alone
    if needed and not (shout or move.heard or _shouts.burst_serves(state, move)):
        return replace(call, kind="unshouted", text=f"I heard no shout, so that take is not scored. {back}")
    return None


def _refuse(state: State, move: CardsTaken, call: Call) -> State:
    # Whoever was robbed of the cards has the floor afresh, and is not to pay for taking none.
    shouts = tuple(replace(shout, at=state.now, upheld=False) for shout in state.shouts if not shout.lapsed)
    return replace(
        state,
        board=state.board.refuse(move),
        last_take=state.now,
        shouts=() if move.void else shouts,
        unshouted=(call.id, move) if call.kind == "unshouted" else None,
        doubted=None,
    )


def _settle(
    state: State, move: CardsTaken, judgement: Judgement, call: Call, paid: bool
) -> tuple[State, Call]:
    board, player = state.board, call.player
    match = match_name(state.settings.rules.match_size)
    if question := _question(state, move, judgement, call):
        won = bool(judgement.valid) and question.asks == "player"
        board = board.refuse(move) if judgement.valid is False else board.hold(move, won)
        return replace(state, board=board, questions=(*state.questions, question)), question
    if judgement.valid and player is not None:
        after = board.award(move, player)
        count = after.scores[player] - board.scores[player]
        scored_at = {**state.scored_at, player: state.now}
        last_win = state.last_win if move.added else state.now
        text = f"A {match}! {count_cards(count)} to {state.settings.players[player]}."
        call = replace(call, kind="right", text=text, change=count)
        return replace(state, board=after, last_win=last_win, scored_at=scored_at), call
    state, fine, cost = replace(state, board=board.refuse(move)), 0, ""
    if player is not None and not paid:
        state, fine, cost = _shouts.fine(state, player)
    sentences = f"Not a {match}: {judgement.why}.", "" if move.added else board.refusal_text, cost
    return state, replace(call, kind="wrong", text=" ".join(filter(None, sentences)), change=-fine)


def _question(state: State, move: CardsTaken, judgement: Judgement, call: Call) -> Call | None:
    """Return the question about a take, if it is in doubt. It says what the doubt is."""
    size, playing = state.settings.rules.match_size, state.settings.playing
    match = match_name(size)
    claimants = tuple(player for player in move.claimants if player in playing)
    names = [state.settings.players[player] for player in claimants]
    if move.contested and call.player is None:
        who = list_words(names) if len(names) > 1 else "Two players"
        share = "one" if size == 2 else f"part of a {match}"
        first = state.lock.player if state.lock else None
        shouted = "" if first is None else f" {state.settings.players[first]} shouted first."
        text = f"{who} each took {share}.{shouted} Who gets the {match}?"
        return replace(call, text=text, asks="contested", claimants=claimants)
    if judgement.valid is None:
        return replace(call, text=f"I'm not sure: {judgement.why}. Was it a {match}?", asks="verdict")
    if call.player is None and (judgement.valid or state.board.has_penalty):
        who = f"Was it {list_words(names, 'or')}?" if len(names) > 1 else "Who took it?"
        text = f"That is {'a' if judgement.valid else 'not a'} {match}. {who}"
        return replace(call, text=text, asks="player", claimants=claimants)
    return None
