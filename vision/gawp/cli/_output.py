"""What every command prints: JSON lines on stdout, errors on stderr."""

import sys
from collections.abc import Mapping
from typing import Any, TextIO

from gawp._invocation import respell

BAD_INPUT = 2  # exit status
_FOR_PEOPLE = ("message", "error")  # the fields of JSON lines that may name a command


class Respelling:
    """Stands in for stdout or stderr, so that whatever prints a message names a command that works."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        self._stream.write(text if text.startswith("{") else respell(text))  # JSON is respelt before quoting
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def print_json(record: Mapping[str, object]) -> None:
    """One object on one line, flushed, so that a script can act on it at once."""
    import json  # not needed to judge typed cards, where start-up is all of the time

    print(json.dumps(_respelt(record)), flush=True)


def _respelt(value: object, key: str = "") -> object:
    if isinstance(value, Mapping):
        return {key: _respelt(field, key) for key, field in value.items()}
    if isinstance(value, list):
        return [_respelt(item) for item in value]
    return respell(value) if isinstance(value, str) and key in _FOR_PEOPLE else value


def print_error(error: object) -> None:
    print("gawp:", one_line(str(error)), file=sys.stderr, flush=True)


def one_line(text: str) -> str:
    """Text with its control characters spelt out: a file's name cannot break a line or drive a terminal."""
    return "".join(
        letter if letter >= " " and not "\x7f" <= letter <= "\x9f" else repr(letter)[1:-1] for letter in text
    )


def counted(count: int, noun: str) -> str:
    """`1 card`, `2 cards`."""
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
