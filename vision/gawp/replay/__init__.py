"""The seconds round each call: kept as they were filmed, with what the referee saw in each frame."""

from typing import TYPE_CHECKING

from gawp._interfaces import load_on_first_use

if TYPE_CHECKING:
    from gawp.replay._keeper import ReplayKeeper
    from gawp.replay._marks import TakeMark, take_marks
    from gawp.replay._mistakes import Mistake, mistakes_folder, save_misread, save_take
    from gawp.replay._players import player_record
    from gawp.replay._recorder import ReplayBuffer, as_jpeg
    from gawp.replay._replay import (
        Replay,
        clip_of,
        load_replay,
        original_frames,
        original_of,
        save_replay,
        still_of,
        write_clip,
    )
    from gawp.replay._saved import (
        REVIEW_LOG,
        SavedGame,
        address_of,
        call_record,
        delete_game,
        has_takes,
        replayed,
        take_records,
    )
    from gawp.replay._spans import LONGEST_SECONDS, Span, first_frame, shown_calls, span_of
    from gawp.replay._teacher import CorrectionLearner
else:
    __getattr__ = load_on_first_use(__name__)

# For Gawp's other packages. Programs should use `gawp.__all__` alone: these may change.
__all__ = [
    "LONGEST_SECONDS", "REVIEW_LOG", "CorrectionLearner", "Mistake", "Replay", "ReplayBuffer", "ReplayKeeper",
    "SavedGame", "Span", "TakeMark", "address_of", "as_jpeg", "call_record", "clip_of", "delete_game",
    "first_frame", "has_takes", "load_replay", "mistakes_folder", "original_frames", "original_of",
    "player_record", "replayed", "save_misread", "save_replay", "save_take", "shown_calls", "span_of",
    "still_of", "take_marks", "take_records", "write_clip",
]  # fmt: skip
