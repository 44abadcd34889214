#!/usr/bin/env python3
"""Set Gawp up in .venv, if that is still to do, and run it. Needs only Python 3.11 or later.

python run.py demo               the table page, refereeing a bundled game
python run.py play               the table page, for your own game
python run.py scan --example     read a bundled photo
python run.py COMMAND ...        any other command; --help lists them
python run.py test [ARGS]        the tests; ARGS go to pytest
python run.py benchmark [NAME]   the figures for accuracy, speed and memory
"""

from __future__ import annotations  # so that an old Python gets as far as the message for it

import hashlib
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

OLDEST_PYTHON = (3, 11)
KNOWN_PYTHONS = ("3.14", "3.13", "3.12", "3.11")  # those that every package has wheels for
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")

IS_FIT = f"import sys; sys.exit(sys.version_info < {OLDEST_PYTHON} or sys.maxsize < 2**32)"
# pip's lines for the large packages that it fetches, which are all that a newcomer needs to see.
FETCHED = re.compile(r"\s*(?:Downloading|Using cached) (?:\S*/)?([^\s/-]+)-\S+\.whl \((.+ MB)\)")


def main(arguments: list[str]) -> int:
    if not arguments:
        print(__doc__.replace("python run.py", started_as()))
        return 0
    task, *rest = arguments
    if task not in ("test", "benchmark"):
        install(".")
        os.environ["GAWP_STARTED_AS"] = started_as()
        return hand_over("gawp", *arguments)
    install(".[dev]")
    install_chromium()
    os.chdir(ROOT)
    if task == "benchmark":
        return hand_over("benchmarks", *rest)
    return hand_over("pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile", *rest)


def started_as() -> str:
    """What the user typed, near enough: a Mac has `python3` alone, and Windows may have only `py`."""
    python = Path(sys.executable)
    name = python.name.replace(".exe", "")
    found = shutil.which(name)
    if os.name != "nt":
        return " ".join(map(shlex.quote, [name if found else str(python), sys.argv[0]]))
    if not found or Path(found) != python:  # Windows has a `python` that only opens its app store
        name = "py" if shutil.which("py") else str(python)
    return subprocess.list2cmdline([name, sys.argv[0]])


def install(project: str) -> None:
    """Does nothing if it has been done for this folder and these dependencies."""
    wanted = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()[:16]
    done = VENV / f"installed-{wanted}{'-dev' * ('dev' in project)}"
    if Path(PYTHON).exists() and any(VENV.glob(f"{done.name}*")):
        return
    began = time.monotonic()
    if not (Path(PYTHON).exists() and is_quiet_success(PYTHON, "-m", "pip", "--version")):
        make_venv()
    say("Fetching the packages that Gawp needs: about 200 MB, which take 700 MB of disk.")
    if not pip_install(project):
        sys.exit(
            "The packages could not be installed: pip says why above. The first run needs the internet, and "
            f"Python {KNOWN_PYTHONS[-1]} to {KNOWN_PYTHONS[0]}. Put that right, delete the folder {VENV}, "
            "and run the same command again."
        )
    done.touch()
    say(f"Set up in {time.monotonic() - began:.0f} s. From now on Gawp starts at once, and offline.")


def make_venv() -> None:
    python = fit_python()
    say(f"Setting Gawp up in {VENV}. Nothing else on this computer is changed.")
    made = subprocess.run([*python, "-m", "venv", "--clear", str(VENV)], capture_output=True, text=True)
    if made.returncode:
        cause = (made.stdout + made.stderr).strip()
        if "ensurepip" in cause or "No module named venv" in cause:
            sys.exit(
                "This Python lacks its venv module. On Debian, Ubuntu or a Raspberry Pi, run "
                "`sudo apt install python3-venv`, and then the same command again."
            )
        sys.exit(f"{cause}\nPython could not make {VENV}. Move Gawp to a folder of your own, and try again.")


def fit_python() -> list[str]:
    """This Python if it will do, or else another that is installed: a Mac's own is 3.9."""
    others = [["py", f"-{version}"] if os.name == "nt" else [f"python{version}"] for version in KNOWN_PYTHONS]
    too_new = sys.version_info[:2] > tuple(map(int, KNOWN_PYTHONS[0].split(".")))
    for python in [*others, [sys.executable]] if too_new else [[sys.executable], *others]:
        if is_quiet_success(*python, "-c", IS_FIT):
            return python
    bits = "" if sys.maxsize > 2**32 else "32-bit "
    sys.exit(
        f"Gawp needs a 64-bit Python, 3.11 or later, and this is {bits}{sys.version.split()[0]}. "
        f"Install Python {KNOWN_PYTHONS[0]} from python.org, and run the same command again."
    )


def pip_install(project: str) -> bool:
    """From wheels alone: compiling OpenCV takes hours, and tools that few people have."""
    options = ["--only-binary", ":all:", "--disable-pip-version-check", "--progress-bar", "off"]
    command = [PYTHON, "-u", "-m", "pip", "install", *options, "--editable", project]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, errors="replace") as pip:
        for line in pip.stdout:
            fetched = FETCHED.match(line)  # not `:=`, which would keep Python 3.7 from its message
            if fetched:
                say("  {} ({})".format(*fetched.groups()))
            elif line.startswith("Installing collected"):
                say("Unpacking them, which can take a few minutes.")
    return pip.returncode == 0


def install_chromium() -> None:
    if os.environ.get("GAWP_CHROMIUM") or any(map(shutil.which, CHROMIUM_NAMES)):
        return
    if subprocess.call([PYTHON, "-m", "playwright", "install", "--no-shell", "chromium"], stdout=sys.stderr):
        say(
            "Chromium could not be downloaded, so the tests of the pages will fail. Install it (on Debian: "
            "sudo apt install chromium), or set GAWP_CHROMIUM to the path of Chrome, Chromium or Edge."
        )


def say(text: str) -> None:
    """Set-up talks on stderr alone, so that `--json` output stays clean."""
    print(text, file=sys.stderr, flush=True)


def is_quiet_success(*command: str) -> bool:
    try:
        return subprocess.run(command, capture_output=True).returncode == 0
    except OSError:
        return False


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
