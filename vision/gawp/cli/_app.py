"""The `gawp` command: finds the subcommand and turns every ending into an exit status."""

import errno
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from gawp.cli._output import BAD_INPUT, print_error
from gawp.common import STARTED_AS, GawpError, program

# Command NAME is the function NAME_command of that package. Only the one that runs is imported.
COMMANDS = {
    "demo": "playing", "play": "playing", "scan": "photos", "check": "photos", "watch": "video",
    "review": "video", "listen": "sound", "doctor": "setup", "calibrate": "setup", "deck": "setup",
    "record": "measuring", "label": "measuring", "eval": "measuring", "games": "playing",
    "launcher": "setup", "gotcha": "playing",
}  # fmt: skip

INTERRUPTED = 130  # 128 + SIGINT, as shells report it
PIPE_CLOSED = 141  # 128 + SIGPIPE

# Our arrays are small, so the libraries' thread pools cost more CPU than they save time. They read these
# variables as they load, and a user's own setting wins.
_THREAD_SETTINGS = (
    "OPENCV_FOR_THREADS_NUM", "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS",
)  # fmt: skip


def use_one_thread() -> None:
    for setting in _THREAD_SETTINGS:
        os.environ.setdefault(setting, "1")


def main() -> None:
    use_one_thread()
    for stream in (sys.stdout, sys.stderr):
        # A Windows code page cannot spell every file's or player's name.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace", line_buffering=True)
    os.environ[STARTED_AS] = program()  # for worker processes, which are started another way
    status = run(sys.argv[1:])
    try:
        print(end="", flush=True)
    except OSError:  # a closed pipe or a full disk, which Python would report again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit status."""
    try:
        return _dispatch(arguments)
    except KeyboardInterrupt:
        return INTERRUPTED
    except GawpError as error:
        print_error(error)
    except MemoryError:
        print_error("out of memory: close other programs and try again")
    except OSError as error:
        if _is_closed_pipe(error):
            return PIPE_CLOSED
        cause = error.strerror or str(error)
        print_error(f"{error.filename}: {cause}" if error.filename else cause)
    return BAD_INPUT


def _is_closed_pipe(error: OSError) -> bool:
    on_windows = os.name == "nt" and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or on_windows


def _dispatch(arguments: Sequence[str]) -> int:
    name, *rest = arguments or ["--help"]
    if name == "check" and rest and not any(word.startswith("-") for word in rest):
        # With no options there is nothing to parse, and loading Typer would double the wait for a verdict.
        from gawp.cli.photos import settle

        return settle(rest)
    from gawp.cli._parser import parse_and_run

    names = [name] if name in COMMANDS else [] if name == "--version" else list(COMMANDS)
    commands = {
        name: getattr(import_module(f"gawp.cli.{COMMANDS[name]}"), f"{name}_command") for name in names
    }
    return parse_and_run(commands, arguments or ["--help"])
