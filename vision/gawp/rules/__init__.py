"""Cards, matches and the games, as pure values. Its subpackages build on each other in this order:
cards, terms, boards, game.
"""

from typing import TYPE_CHECKING

from gawp._interfaces import load_on_first_use

if TYPE_CHECKING:
    from gawp.rules.boards import ROW, Board, Piles, Solitaire
    from gawp.rules.cards import (
        FACES,
        INK_NAMES,
        INKS,
        PATTERNS,
        Card,
        CardError,
        Reason,
        beaten_by,
        find_matches,
        find_pairs,
        find_threes,
        has_match,
        judge,
        judge_take,
        pattern_of,
    )
    from gawp.rules.game import (
        Game,
        ShoutTiming,
        lead_text,
        objection,
        reaction_times,
        record_seconds,
        record_terms,
        result_text,
        tally_patterns,
        view,
    )
    from gawp.rules.terms import (
        GAMES,
        MAX_DECK,
        MAX_NAMES,
        MAX_PLAYERS,
        MIN_DECK,
        NO_PILE,
        Amend,
        Call,
        CardsTaken,
        Correct,
        Face,
        Finish,
        GameName,
        Gather,
        Instruction,
        Move,
        Recount,
        RemoveTime,
        Rename,
        Reseat,
        Rules,
        Settings,
        Turn,
        as_cards,
        count_cards,
        describe,
        list_words,
        match_name,
        moves,
        next_game,
    )
else:
    __getattr__ = load_on_first_use(__name__)

# For Gawp's other packages. Programs should use `gawp.__all__` alone: these may change.
__all__ = [
    "FACES", "GAMES", "INKS", "INK_NAMES", "MAX_DECK", "MAX_NAMES", "MAX_PLAYERS", "MIN_DECK", "NO_PILE",
    "PATTERNS", "ROW", "Amend", "Board", "Call", "Card", "CardError", "CardsTaken", "Correct", "Face",
    "Finish", "Game", "GameName", "Gather", "Instruction", "Move", "Piles", "Reason", "Recount", "RemoveTime",
    "Rename", "Reseat", "Rules", "Settings", "ShoutTiming", "Solitaire", "Turn", "as_cards", "beaten_by",
    "count_cards", "describe", "find_matches", "find_pairs", "find_threes", "has_match", "judge",
    "judge_take", "lead_text", "list_words", "match_name", "moves", "next_game", "objection", "pattern_of",
    "reaction_times", "record_seconds", "record_terms", "result_text", "tally_patterns", "view",
]  # fmt: skip
