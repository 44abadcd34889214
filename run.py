#!/usr/bin/env python3
"""Set Gawp up in .venv, if that is still to do, and run it. Needs only Python 3.11 or later.

python run.py demo               the table page, refereeing a bundled game
python run.py scan --example     read a bundled photo
python run.py COMMAND ...        any other gawp command; --help lists them
python run.py test [ARGS]        the tests; ARGS go to pytest
python run.py benchmark [NAME]   the speed and memory figures
"""

from __future__ import annotations  # so that an old Python gets as far as the message for it

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

OLDEST_PYTHON = (3, 11)
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Gawp needs Python 3.11 or later, and this is {sys.version.split()[0]}: see python.org.")
    if not arguments:
        print(__doc__)
        return 0
    task, *rest = arguments
    if task not in ("test", "benchmark"):
        install("microphone")
        return hand_over("gawp", *arguments)
    install("microphone,dev")
    install_chromium()
    os.chdir(ROOT)
    if task == "benchmark":
        return hand_over("benchmarks", *rest)
    return hand_over("pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile", *rest)


def install(extras: str) -> None:
    """Does nothing if it has been done for this folder and these dependencies."""
    wanted = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()[:16]
    if Path(PYTHON).exists() and any(VENV.glob(f"installed-{wanted}-{extras}*")):
        return
    print(f"Setting up in {VENV}. This takes a minute, once.", file=sys.stderr)
    has_pip = Path(PYTHON).exists() and any(VENV.glob("**/site-packages/pip"))
    if not has_pip and not succeeds(sys.executable, "-m", "venv", "--clear", str(VENV)):
        sys.exit("Python could not make .venv. On Debian or Ubuntu: sudo apt install python3-venv")
    if not succeeds(
        PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", f".[{extras}]"
    ):
        sys.exit("The packages could not be installed: pip says why above. The first run needs the internet.")
    (VENV / f"installed-{wanted}-{extras}").touch()


def install_chromium() -> None:
    if os.environ.get("GAWP_CHROMIUM") or any(map(shutil.which, CHROMIUM_NAMES)):
        return
    if not succeeds(PYTHON, "-m", "playwright", "install", "--no-shell", "chromium"):
        print(
            "Chromium could not be downloaded, so the tests of the pages will fail. Install it (on Debian: "
            "sudo apt install chromium), or set GAWP_CHROMIUM to the path of Chrome, Chromium or Edge.",
            file=sys.stderr,
        )


def succeeds(*command: str) -> bool:
    """Set-up talks on stderr alone, so that `--json` output stays clean."""
    return subprocess.call(command, cwd=ROOT, stdout=sys.stderr) == 0


def hand_over(module: str, *arguments: str) -> int:
    command = [PYTHON, "-m", module, *arguments]
    os.environ["PATH"] = os.pathsep.join([str(Path(PYTHON).parent), os.environ.get("PATH", "")])
    if os.name != "nt":
        os.execv(PYTHON, command)
    # Windows has no true exec. Its Ctrl-C reaches both processes, and is the child's to handle.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
