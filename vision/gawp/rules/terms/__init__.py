"""What every game is told in: its settings, the moves that come in, and the calls that go out."""

from typing import TYPE_CHECKING

from gawp._interfaces import load_on_first_use

if TYPE_CHECKING:
    from gawp.rules.terms import _moves as moves
    from gawp.rules.terms._calls import (
        Action,
        Call,
        Instruction,
        count_cards,
        list_words,
        match_name,
        minutes,
    )
    from gawp.rules.terms._moves import (
        NO_PILE,
        Amend,
        BoardMove,
        CardsTaken,
        Correct,
        DeckEmpty,
        Face,
        Finish,
        Gather,
        Join,
        Layout,
        Leave,
        Move,
        NoMatchLeft,
        Recount,
        RemoveTime,
        Rename,
        Reseat,
        RosterMove,
        Shout,
        Turn,
        as_cards,
    )
    from gawp.rules.terms._settings import (
        GAMES,
        MAX_DECK,
        MAX_NAMES,
        MAX_PLAYERS,
        MIN_DECK,
        GameName,
        Rules,
        Settings,
        describe,
        next_game,
    )
else:
    __getattr__ = load_on_first_use(__name__)

# For Gawp's other packages. Programs should use `gawp.__all__` alone: these may change.
__all__ = [
    "GAMES", "MAX_DECK", "MAX_NAMES", "MAX_PLAYERS", "MIN_DECK", "NO_PILE", "Action", "Amend", "BoardMove",
    "Call", "CardsTaken", "Correct", "DeckEmpty", "Face", "Finish", "GameName", "Gather", "Instruction",
    "Join", "Layout", "Leave", "Move", "NoMatchLeft", "Recount", "RemoveTime", "Rename", "Reseat",
    "RosterMove", "Rules", "Settings", "Shout", "Turn", "as_cards", "count_cards", "describe", "list_words",
    "match_name", "minutes", "moves", "next_game",
]  # fmt: skip
