"""The closing summary, and what counts for the best times at solitaire."""

from collections import Counter
from statistics import median
from typing import Any

from gawp.rules.boards import Solitaire
from gawp.rules.cards import PATTERNS, pattern_of
from gawp.rules.game._game import Game
from gawp.rules.game._steps import result_text
from gawp.rules.terms import Settings

_WHOLE_DECK = 0.95  # of the cards: a few may be lost or go unseen


def count_covered(game: Game) -> int:
    return sum(call.kind == "covered" for call in game.remarks)


def summarise(game: Game) -> dict[str, Any]:
    state = game.state
    return {
        "game": game.settings.game,
        "winners": state.winners if game.over else [],
        "finished": game.over and not state.fragment,
        "text": result_text(state),
        "seconds": round(state.seconds, 1),
        "complete": game.over and not state.cut_short,
        "covered": count_covered(game),
        "no_record": why_no_record(game) if game.settings.rules.alone else None,
        "players": [_summarise_player(game, player) for player in range(len(game.settings.players))],
    }


def _summarise_player(game: Game, player: int) -> dict[str, Any]:
    own = [call for call in game.verdicts.values() if call.player == player]
    reactions = reaction_times(game, player)
    found, missed = tally_patterns(game, player)
    worst = max(missed, key=lambda key: (missed[key] / (missed[key] + found[key]), missed[key]), default=None)
    return {
        "name": game.settings.players[player],
        "score": game.state.board.scores[player],
        "present": player in game.settings.present,
        "right": sum(call.kind == "right" for call in own),
        "wrong": sum(call.kind == "wrong" for call in own),
        "fastest": round(min(reactions), 1) if reactions else None,
        "typical": round(median(reactions), 1) if reactions else None,
        "patterns": [
            {"pattern": key, **pattern._asdict(), "found": found[key], "missed": missed[key]}
            for key, pattern in PATTERNS.items()
        ],
        "misses_most": PATTERNS[worst].name if worst else None,
    }


def reaction_times(game: Game, player: int) -> list[float]:
    """Return the seconds that the player took to claim each match that they won."""
    won = (call for call in game.verdicts.values() if call.player == player and call.kind == "right")
    return [call.reaction for call in won if call.reaction is not None]


def tally_patterns(game: Game, player: int) -> tuple[Counter[str], Counter[str]]:
    """Count by pattern the matches that the player found, and those that they missed.

    They have missed one that somebody else took, that needed a hint, or that was covered.
    """
    found: Counter[str] = Counter()
    missed: Counter[str] = Counter()
    if player not in game.settings.playing:
        return found, missed
    calls = [call for call in (*game.verdicts.values(), *game.remarks) if call.missed or call.kind == "right"]
    passed = None  # the pattern of a match already counted as missed, which may yet be taken
    for call in sorted(calls, key=lambda call: call.id):
        face = call.missed or next(filter(None, call.cards), None)
        pattern = pattern_of(face) if face else None
        if pattern and (pattern != passed or call.kind == "hint"):
            (found if call.kind == "right" and call.player == player else missed)[pattern] += 1
        passed = pattern if call.kind == "hint" else None
    return found, missed


def record_terms(settings: Settings) -> str:
    """Return times can be compared between games for which this is the same."""
    beat = f", a card every {settings.beat_seconds:g} s" if settings.rules.piles else ""
    return f"{settings.game}, {settings.deck_size} cards{beat}"


def record_seconds(game: Game) -> float | None:
    """Return the time of a whole game of solitaire."""
    counts = game.settings.rules.alone and game.over and not why_no_record(game)
    return round(game.state.seconds, 1) if counts else None


def why_no_record(game: Game) -> str | None:
    """Return what keeps a game of solitaire that is over from the best times."""
    board, deck = game.state.board, game.settings.deck_size
    played_out = (
        board.deck_known and board.paired_out if isinstance(board, Solitaire) else not game.state.cut_short
    )
    if not played_out or not board.scores[0] or game.state.questions or game.state.fragment:
        return "It was not played to its end."
    uncounted = board.scores[0] - sum(call.change for call in game.verdicts.values())
    played = board.cards_in_game - max(0, uncounted)
    if played < deck * _WHOLE_DECK:
        return f"I saw {played} of the deck's {deck} cards played."
    return None
