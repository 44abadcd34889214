"""What shows each call again, kept on disk up to a cap: replays, and pairs of stills."""

import hashlib
import os
import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from gawp.referee._events import Evidence
from gawp.store._files import write_whole
from gawp.store._home import data_home

CAP_BYTES = 200_000_000  # some hundreds of replays; the oldest go first

_STILL = re.compile(r"[0-9a-f]{16}-(before|after)\.jpg")
_REPLAY = re.compile(r"[0-9a-f]{16}-move-\d+\.(json|mp4)")


def evidence_folder() -> Path:
    return data_home() / "evidence"


def save_evidence(evidence: Evidence) -> str:
    """Store both pictures and return their key, which is the same whenever a recording is replayed."""
    key = hashlib.sha256(evidence.before + evidence.after).hexdigest()[:16]
    make_room(len(evidence.before) + len(evidence.after))
    write_whole(evidence_folder() / f"{key}-before.jpg", evidence.before)
    write_whole(evidence_folder() / f"{key}-after.jpg", evidence.after)
    return key


def evidence_path(key: str, side: str) -> Path | None:
    """The picture "before" or "after", or None if it has been pruned. Both arguments may come from a URL."""
    name = f"{key}-{side}.jpg"
    path = evidence_folder() / name
    return path if _STILL.fullmatch(name) and path.is_file() else None


def game_key(log: str, number: int, started: float) -> str:
    """What a game's replays are filed under. Numbers begin again in a log that has been started afresh."""
    return hashlib.sha256(f"{log} {number} {started:.3f}".encode(errors="replace")).hexdigest()[:16]


def replay_path(key: str, move: int) -> Path:
    """Where the replay of a game's move belongs, without a suffix."""
    return evidence_folder() / f"{key}-move-{move}"


def delete_evidence(keys: Collection[str]) -> None:
    """Everything that is filed under these keys, be they games' or stills'."""
    for path in evidence_folder().glob("*-*"):
        if path.name.partition("-")[0] in keys:
            path.unlink(missing_ok=True)


def make_room(needed: int = 0) -> None:
    # The folder may be absent, read-only or being pruned by a second copy. Writing will report what matters.
    with suppress(OSError), os.scandir(evidence_folder()) as entries:
        ours = (entry for entry in entries if _STILL.fullmatch(entry.name) or _REPLAY.fullmatch(entry.name))
        files = [(entry.stat(), entry.path) for entry in ours]
        for facts, path in sorted(files, key=lambda file: -file[0].st_mtime_ns):
            needed += facts.st_size
            if needed > CAP_BYTES:
                Path(path).unlink(missing_ok=True)
