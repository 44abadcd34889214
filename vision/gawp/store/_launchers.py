"""Desktop launchers. Each opens a terminal window too, where errors show and whose closing stops the game."""

import os
import re
import shlex
import sys
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

import platformdirs

from gawp.common import GawpError
from gawp.store._files import write_whole

_MARK = "Made by gawp launcher"  # A file without these words is somebody else's, and is never touched.


def add_launchers(arguments: Sequence[str], system: str = sys.platform) -> list[Path]:
    """Write launchers that run `gawp` with these arguments, on this Python and with this data folder."""
    home = os.environ.get("GAWP_HOME")
    home = home and str(Path(home).expanduser().absolute())
    script = {"win32": _batch_file, "darwin": _shell_script}.get(system, _desktop_entry)
    text = script([sys.executable, "-m", "gawp", *arguments], home)
    paths = _places(system)
    for path in paths:
        if path.exists() and not _is_ours(path):
            raise GawpError(f"{path} is in the way, and is not a launcher of Gawp's. Move it and try again.")
    for path in paths:
        write_whole(path, text.encode(errors="surrogateescape"))
        path.chmod(0o755)
    return paths


def remove_launchers(system: str = sys.platform) -> list[Path]:
    paths = [path for path in _places(system) if _is_ours(path)]
    for path in paths:
        path.unlink()
    return paths


def _is_ours(path: Path) -> bool:
    return path.is_file() and _MARK.encode() in path.read_bytes()


def _places(system: str) -> list[Path]:
    desktop = platformdirs.user_desktop_path()
    if name := {"win32": "Gawp.cmd", "darwin": "Gawp.command"}.get(system):
        return [desktop / name]
    folders = [platformdirs.user_data_path("applications"), *filter(Path.is_dir, [desktop])]
    return [folder / "gawp.desktop" for folder in folders]


def _with_home(command: Sequence[str], home: str | None) -> list[str]:
    return ["env", f"GAWP_HOME={home}", *command] if home else list(command)


def _shell_script(command: Sequence[str], home: str | None) -> str:
    return f"#!/bin/sh\n# {_MARK}\nexec {shlex.join(_with_home(command, home))}\n"


def _batch_file(command: Sequence[str], home: str | None) -> str:
    lines = [
        "@echo off",
        f"rem {_MARK}",
        "chcp 65001 >nul",  # The rest of the file is UTF-8.
        *([f'set "GAWP_HOME={home}"'] if home else []),
        " ".join(f'"{word}"' for word in command) + " || pause",
    ]
    return "".join(line.replace("%", "%%") + "\r\n" for line in lines)


def _desktop_entry(command: Sequence[str], home: str | None) -> str:
    def quoted(word: str) -> str:
        # The format escapes twice: once for the command line, and once more as a value in the file.
        escaped = re.sub(r'["`$\\]', r"\\\g<0>", word)
        return '"' + escaped.replace("\\", "\\\\").replace("%", "%%") + '"'

    return (
        f"# {_MARK}\n"
        "[Desktop Entry]\n"
        "Type=Application\n"
        "Name=Gawp\n"
        "Comment=Referee a game of Gawp\n"
        f"Exec={' '.join(map(quoted, _with_home(command, home)))}\n"
        f"Icon={files('gawp.web') / 'static' / 'icon.svg'}\n"
        "Terminal=true\n"
        "Categories=Game;CardGame;\n"
    )
