"""Users' files: reading text however it was saved, and writing without losing anything."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gawp._errors import GawpError

DRAFT = re.compile(r"\.gawp-[0-9a-f]+")  # the name of a file that is not yet whole


def read_text(path: Path, limit: int) -> str:
    """A file of at most `limit` bytes, as Notepad, a spreadsheet or any editor saves it."""
    with _explained(path, "read"), path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise GawpError(f"{path}: too large: the limit is {limit:,} bytes")
    if data[:2] in (b"\xff\xfe", b"\xfe\xff"):
        return data.decode("utf-16", "replace")
    if b"\0" in data[:2]:  # UTF-16 with no byte-order mark
        return data.decode("utf-16-le" if data[0] else "utf-16-be", "replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def make_folder(folder: Path) -> Path:
    with _explained(folder, "use as a folder"):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def write_new(path: Path, data: bytes) -> None:
    """Write a whole new file or none. An existing file is an error."""
    with _explained(path, "write"):
        file = path.open("xb")
        try:
            with file:
                file.write(data)
        except BaseException:
            path.unlink()
            raise


def write_whole(path: Path, data: bytes) -> None:
    """Write or replace a file, so that a crash or a full disk leaves the old one as it was."""
    draft = make_folder(path.parent) / f".gawp-{os.urandom(6).hex()}"
    with _explained(path, "write"):
        file = draft.open("xb")
        try:
            with file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def move_file(path: Path, destination: Path) -> None:
    with _explained(destination, "write"):
        shutil.move(path, destination)


@contextmanager
def _explained(path: Path, action: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise GawpError(f"{path}: cannot {action}: {error.strerror}") from None
