"""What messages for people are made of: the error that carries one, times, and commands that will work."""

import os
import sys
from functools import cache
from pathlib import Path

STARTED_AS = "GAWP_STARTED_AS"  # run.py says in this variable what was typed, since it then hands over


@cache
def program() -> str:
    """Return what to type before a command's name: `gawp`, `python run.py`, `python -m gawp`, `uv run
    gawp`...
    """
    if started_as := os.environ.get(STARTED_AS):
        return started_as
    module = getattr(sys.modules["__main__"], "__spec__", None)
    if module and module.name == "gawp.__main__":
        return f"{_through_uv()}{_typed(sys.executable)} -m gawp"
    if Path(sys.argv[0]).name.lower() not in ("gawp", "gawp.exe"):
        return "gawp"  # in somebody else's program
    return f"{_through_uv()}{_typed(sys.argv[0])}"


def command_line(words: str) -> str:
    """Return a command for a message to name: "scan --example" may give `python run.py scan --example`."""
    return f"`{program()} {words}`"


def _through_uv() -> str:
    """Return what to type first if uv started this program, or "".

    uv puts Gawp on the path for one run only.
    """
    if "UV_RUN_RECURSION_DEPTH" in os.environ:
        return "uv run "
    if "UV" in os.environ and "archive-v" in sys.prefix:  # the cache, where uvx keeps what it runs
        return f"uvx --from {_quoted(_origin())} "
    return ""


def _origin() -> str:
    """Return the folder, wheel or repository that this copy was installed from."""
    import json
    from importlib.metadata import distribution
    from urllib.parse import urlsplit
    from urllib.request import url2pathname

    record = json.loads(distribution("gawp").read_text("direct_url.json") or '{"url": "gawp"}')
    url = str(record["url"])
    if "vcs_info" in record:
        return f"{record['vcs_info']['vcs']}+{url}"
    return url2pathname(urlsplit(url).path) if url.startswith("file:") else url


def _typed(path: str) -> str:
    """Return the program's bare name if the path finds it by that, or else its whole path."""
    import shutil

    name = Path(path).name.removesuffix(".exe")
    found = shutil.which(name)
    if found and Path(path).absolute().parent in (Path(found).parent, Path(found).resolve().parent):
        return name
    return _quoted(str(Path(path).absolute()))


def _quoted(word: str) -> str:
    import shlex

    return (f'"{word}"' if " " in word else word) if os.name == "nt" else shlex.quote(word)


class GawpError(Exception):
    """Bad input or a fault outside the program. The message is one line: what, why, and the cure."""


def clock(seconds: float) -> str:
    """Return seconds as `1:07`."""
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"
