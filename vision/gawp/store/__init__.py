"""What is kept on disk: game logs, replays, profiles and voices."""

from typing import TYPE_CHECKING

from gawp._interfaces import load_on_first_use

if TYPE_CHECKING:
    from gawp.store._evidence import (
        delete_stills,
        evidence_folder,
        evidence_path,
        replay_path,
        save_evidence,
        sweep_evidence,
        writing_evidence,
    )
    from gawp.store._export import Logged, Takes, export_games, export_standings, game_records
    from gawp.store._files import (
        data_home,
        make_folder,
        move_file,
        parse_edited_json,
        read_text,
        write_new,
        write_whole,
    )
    from gawp.store._games import all_games, game_id, game_key, log_path, name_in
    from gawp.store._journal import Entry, Journal
    from gawp.store._launchers import add_launchers, remove_launchers
    from gawp.store._log import GONE, DamagedError, Log, PastGame, Summary, damaged
    from gawp.store._profiles import DEFAULT, load_profile, profile_path, save_profile
    from gawp.store._standings import (
        evening_of,
        forget_renaming,
        former_names,
        is_contest,
        is_unnamed,
        local_time,
        rename_player,
        standings,
    )
    from gawp.store._voices import Word, check_name, forget_voice, load_voices, save_sample
else:
    __getattr__ = load_on_first_use(__name__)

# For Gawp's other packages. Programs should use `gawp.__all__` alone: these may change.
__all__ = [
    "DEFAULT", "GONE", "DamagedError", "Entry", "Journal", "Log", "Logged", "PastGame", "Summary", "Takes",
    "Word", "add_launchers", "all_games", "check_name", "damaged", "data_home", "delete_stills", "evening_of",
    "evidence_folder", "evidence_path", "export_games", "export_standings", "forget_renaming", "forget_voice",
    "former_names", "game_id", "game_key", "game_records", "is_contest", "is_unnamed", "load_profile",
    "load_voices", "local_time", "log_path", "make_folder", "move_file", "name_in", "parse_edited_json",
    "profile_path", "read_text", "remove_launchers", "rename_player", "replay_path", "save_evidence",
    "save_profile", "save_sample", "standings", "sweep_evidence", "write_new", "write_whole",
    "writing_evidence",
]  # fmt: skip
