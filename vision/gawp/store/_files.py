"""Users' files: where they live, reading text however it was saved, and writing without losing anything."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_data_path

from gawp.common import GawpError

DRAFT = re.compile(r"\.gawp-[0-9a-f]+")  # the name of a file that is not yet whole


def read_text(path: Path, limit: int) -> str:
    """Return the text of a file of at most `limit` bytes, as Notepad, a spreadsheet
    or any editor saves it.
    """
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


def data_home() -> Path:
    """Return the folder of profiles, voices, games and recordings. It may not exist yet."""
    override = os.environ.get("GAWP_HOME")
    return Path(override).expanduser() if override else user_data_path("gawp", appauthor=False)


# Strings are matched so as to be left alone.
_SLIPS = re.compile(r'("(?:\\.|[^"\\])*"?)|//.*|,(?=\s*[\]}])')
_STRAIGHT_QUOTES = str.maketrans("“”„", '"""')


def parse_edited_json(text: str) -> object:
    """Parse JSON as people leave it: with comments, a comma after the last item, or
    an editor's curly quotes.
    """
    try:
        return json.loads(text)
    except json.JSONDecodeError:
        text = text.translate(_STRAIGHT_QUOTES)
    for _ in range(2):  # a comment may stand between a last comma and its bracket
        text = _SLIPS.sub(lambda found: found[1] or " ", text)
    return json.loads(text)
