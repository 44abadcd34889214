"""A game as a page shows it, in the same shape for every kind of game."""

from dataclasses import asdict, replace
from itertools import islice
from typing import Any

from gawp.rules.boards import Bar
from gawp.rules.game._game import Game
from gawp.rules.game._hints import CANNOT_SEE
from gawp.rules.game._state import State
from gawp.rules.game._summary import count_covered, summarise
from gawp.rules.terms import Call, Instruction

_LATEST_CALLS = 5  # so that a view does not grow with the game


def view(game: Game, stopped: bool = False) -> dict[str, Any]:
    """Return the game ready for JSON. It gives away no match that a hint has not.

    One that is `stopped` is shown with its summary, whether or not it was played to its end.
    """
    state, settings, over = game.state, game.settings, game.over or stopped
    if stopped:
        state = replace(state, paused=True, shouts=(), hint=None)
    lock, instruction = state.lock, _instruction(state)
    return {
        "game": settings.game,
        "title": settings.rules.title,
        "match_size": settings.rules.match_size,
        "phase": "over" if over else "paused" if state.paused else "playing",
        "time": game.time,
        "clock": _clock(game, state),
        "players": [_player(state, player) for player in range(len(settings.players))],
        "cards_left": state.board.cards_left,
        "deck_size": settings.deck_size,
        "deck_known": state.board.deck_known,
        "stakes": [state.board.at_stake(pile) for pile in range(len(state.board.showing))],
        "table": list(state.board.showing),
        "lock": lock
        and {"player": lock.player, "until": lock.at + settings.reach_seconds + state.paused_for},
        "next": asdict(instruction),
        "hint": _hint(state),
        "beat": settings.beat_seconds if settings.game == "solitaire_2" else None,
        "covered": count_covered(game),
        "questions": [call.to_json() for call in game.questions],
        "calls": [call.to_json() for call in _latest_calls(game)],
        "summary": summarise(game) if over else None,
    }


def _latest_calls(game: Game) -> list[Call]:
    spoken = (call for call in reversed(game.verdicts.values()) if not call.quiet)
    return sorted(islice(spoken, _LATEST_CALLS), key=lambda call: call.id)


def _clock(game: Game, state: State) -> dict[str, Any]:
    running = state.in_play and state.started is not None
    unplayed = game.time - state.paused_for - state.now if running else 0.0  # an amendment takes no step
    seconds = state.seconds + max(
        0.0, unplayed
    )  # Stopped, it is rounded as the result and the best time are.
    return {"seconds": seconds if running else round(seconds, 1), "running": running}


def _player(state: State, player: int) -> dict[str, Any]:
    hand, pile = state.board.holding(player)
    return {
        "name": state.settings.players[player],
        "score": state.board.scores[player],
        "dealer": player == state.settings.dealer,
        "playing": state.board.barred(player) in (None, Bar.NO_PILE),
        "present": player in state.settings.present,
        "hand": hand,
        "pile": pile,
    }


def _instruction(state: State) -> Instruction:
    board = state.board
    if not state.in_play:
        return Instruction("none")
    if state.questions and (
        board.played_out or (board.deck_known and not board.cards_left and not board.matches)
    ):
        return Instruction("rule", "A take is waiting for your ruling.")
    if state.blind and board.begun:
        return Instruction("blind", CANNOT_SEE)
    return board.instruction


def _hint(state: State) -> dict[str, Any] | None:
    hint = state.hint
    if hint is None:
        return None
    cards = [state.board.showing.index(face) for face in hint.shown]
    return {"step": hint.step, "text": hint.text, "pattern": hint.pattern, "cards": cards}
