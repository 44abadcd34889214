"""What shows each call again, kept on disk up to a cap: replays, and pairs of stills."""

import hashlib
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gawp.referee import Evidence
from gawp.store._files import DRAFT, data_home, write_whole
from gawp.store._games import all_games, game_key
from gawp.store._log import locked

CAP_BYTES = 200_000_000  # some hundreds of replays; the oldest go first

_PATIENCE_SECONDS = 60.0  # for another writer, which may be encoding a clip
_STILL = re.compile(r"[0-9a-f]{16}-(before|after)\.jpg")
_REPLAY = re.compile(r"[0-9a-f]{16}-move-\d+\.(json|mp4)")


def evidence_folder() -> Path:
    return data_home() / "evidence"


@contextmanager
def writing_evidence() -> Iterator[None]:
    """Be the folder's only writer, and afterwards leave it within its cap. It cannot be nested.

    Since every writer takes its turn here, a draft that is found afterwards was left by one that was killed.
    """
    busy = "Another copy of Gawp is writing replays. Try again in a moment."
    with locked(data_home() / "evidence.lock", busy, _PATIENCE_SECONDS):
        try:
            yield
        finally:
            _make_room()


def save_evidence(evidence: Evidence) -> str:
    """Store both pictures and return their key, which is the same whenever a recording is replayed."""
    key = hashlib.sha256(evidence.before + evidence.after).hexdigest()[:16]
    with writing_evidence():
        write_whole(evidence_folder() / f"{key}-before.jpg", evidence.before)
        write_whole(evidence_folder() / f"{key}-after.jpg", evidence.after)
    return key


def evidence_path(key: str, side: str) -> Path | None:
    """Return the picture "before" or "after", or None if it has been pruned.

    Both arguments may come from a URL.
    """
    name = f"{key}-{side}.jpg"
    path = evidence_folder() / name
    return path if _STILL.fullmatch(name) and path.is_file() else None


def replay_path(key: str, move: int) -> Path:
    """Return where the replay of a game's move belongs, without a suffix."""
    return evidence_folder() / f"{key}-move-{move}"


def delete_stills(keys: Collection[str]) -> None:
    for path in _files(_STILL):
        if _key_of(path) in keys:
            _delete(path)


def sweep_evidence() -> None:
    """Delete every draft, and every replay whose game is not saved.

    A replay is written before its game is committed, and deleted after its game is erased, so this is what
    makes either one step. While a log is damaged no replay is deleted, since it may be that log's.
    """
    if not evidence_folder().is_dir():
        return
    with writing_evidence():
        replays, faults = _files(_REPLAY), list[str]()
        saved = {game_key(log, game.id, game.started) for log, game in all_games(faults.append) if replays}
        for path in replays:
            if not faults and _key_of(path) not in saved:
                _delete(path)


def _make_room() -> None:
    for draft in _files(DRAFT):
        _delete(draft)
    used = 0
    with suppress(OSError):
        files = [(path.stat(), path) for path in (*_files(_STILL), *_files(_REPLAY))]
        for facts, path in sorted(files, key=lambda file: -file[0].st_mtime_ns):
            used += facts.st_size
            if used > CAP_BYTES:
                _delete(path)


def _files(kind: re.Pattern[str]) -> list[Path]:
    """Return the folder's files of one kind.

    The folder may be absent or unreadable. Writing will report what matters.
    """
    with suppress(OSError):
        return [path for path in evidence_folder().iterdir() if kind.fullmatch(path.name)]
    return []


def _key_of(path: Path) -> str:
    return path.name.partition("-")[0]


def _delete(path: Path) -> None:
    with suppress(OSError):  # Windows keeps a clip that is being played, until the next sweep.
        path.unlink()
