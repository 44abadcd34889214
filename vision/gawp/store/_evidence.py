"""The pictures from either side of each take, kept on disk up to a cap."""

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path

from gawp.referee._events import Evidence
from gawp.store._files import write_whole
from gawp.store._home import data_home

CAP_BYTES = 200_000_000  # about a thousand takes; the oldest go first

_PICTURE = re.compile(r"[0-9a-f]{16}-(before|after)\.jpg")


def evidence_folder() -> Path:
    return data_home() / "evidence"


def save_evidence(evidence: Evidence) -> str:
    """Store both pictures and return their key, which is the same whenever a recording is replayed."""
    key = hashlib.sha256(evidence.before + evidence.after).hexdigest()[:16]
    _make_room(len(evidence.before) + len(evidence.after))
    write_whole(evidence_folder() / f"{key}-before.jpg", evidence.before)
    write_whole(evidence_folder() / f"{key}-after.jpg", evidence.after)
    return key


def evidence_path(key: str, side: str) -> Path | None:
    """The picture "before" or "after", or None if it has been pruned. Both arguments may come from a URL."""
    name = f"{key}-{side}.jpg"
    path = evidence_folder() / name
    return path if _PICTURE.fullmatch(name) and path.is_file() else None


def _make_room(needed: int) -> None:
    # The folder may be absent, read-only or being pruned by a second copy. Writing will report what matters.
    with suppress(OSError), os.scandir(evidence_folder()) as entries:
        pictures = [(entry.stat(), entry.path) for entry in entries if _PICTURE.fullmatch(entry.name)]
        for facts, path in sorted(pictures, key=lambda picture: -picture[0].st_mtime_ns):
            needed += facts.st_size
            if needed > CAP_BYTES:
                Path(path).unlink(missing_ok=True)
