"""A game as a page shows it, in the same shape for every kind of game."""

from dataclasses import asdict
from typing import Any

from gawp.rules._calls import Call, Instruction
from gawp.rules._game import Game
from gawp.rules._state import State
from gawp.rules._summary import count_covered, summarise

# An unanswered penalty leaves the screen after this long; it can still be confirmed from the history.
_OFFER_SECONDS = 20.0


def view(game: Game) -> dict[str, Any]:
    """Ready for JSON. It gives away no match that a hint has not."""
    state, settings = game.state, game.settings
    lock, instruction = state.lock, _instruction(state)
    return {
        "game": settings.game,
        "title": settings.rules.title,
        "match_size": settings.rules.match_size,
        "phase": "over" if game.over else "paused" if state.paused else "playing",
        "time": game.time,
        "clock": _clock(game),
        "players": [_player(state, player) for player in range(len(settings.players))],
        "cards_left": state.board.cards_left,
        "table": list(state.board.showing),
        "lock": lock
        and {"player": lock.player, "until": lock.at + settings.reach_seconds + state.paused_for},
        "next": asdict(instruction),
        "hint": _hint(state),
        "beat": settings.beat_seconds if settings.game == "solitaire_2" else None,
        "covered": count_covered(game),
        "questions": [call.to_json() for call in _questions(game)],
        "calls": [call.to_json() for call in game.verdicts.values() if not call.quiet],
        "summary": summarise(game) if game.over else None,
    }


def _clock(game: Game) -> dict[str, Any]:
    state = game.state
    running = state.in_play and state.started is not None
    unplayed = game.time - state.paused_for - state.now if running else 0.0  # an amendment takes no step
    return {"seconds": state.seconds + max(0.0, unplayed), "running": running}


def _player(state: State, player: int) -> dict[str, Any]:
    hand, pile = state.board.holding(player)
    return {
        "name": state.settings.players[player],
        "score": state.board.scores[player],
        "dealer": player == state.settings.dealer,
        "playing": state.board.barred(player) in (None, "has no pile"),
        "hand": hand,
        "pile": pile,
    }


def _instruction(state: State) -> Instruction:
    if not state.in_play:
        return Instruction("none")
    if state.open_takes and (state.board.finished or not state.board.cards_left):
        return Instruction("rule", "A take is waiting for your ruling.")
    return state.board.instruction


def _hint(state: State) -> dict[str, Any] | None:
    hint = state.hint
    if hint is None:
        return None
    cards = [state.board.showing.index(face) for face in hint.shown]
    return {"step": hint.step, "text": hint.text, "pattern": hint.pattern, "cards": cards}


def _questions(game: Game) -> list[Call]:
    """Every take that awaits a ruling, and the latest penalty on offer."""
    asking = [call for call in game.verdicts.values() if call.asks]
    offers = [call for call in asking if call.asks == "penalty" and game.time - call.t < _OFFER_SECONDS]
    offers.sort(key=lambda call: not call.quiet)
    return [call for call in asking if call.asks != "penalty"] + ([] if game.over else offers[-1:])
