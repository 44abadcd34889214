"""What every command prints: JSON lines on stdout, errors on stderr."""

import sys
from collections.abc import Mapping

BAD_INPUT = 2  # exit status


def print_json(record: Mapping[str, object]) -> None:
    """Print one object on one line, flushed, so that a script can act on it at once."""
    import json  # not needed to judge typed cards, where start-up is all of the time

    print(json.dumps(record), flush=True)


def print_error(error: object) -> None:
    print("gawp:", one_line(str(error)), file=sys.stderr, flush=True)


def one_line(text: str) -> str:
    """Return text with its control characters spelt out: a file's name cannot break a line or drive a
    terminal.
    """
    return "".join(
        letter if letter >= " " and not "\x7f" <= letter <= "\x9f" else repr(letter)[1:-1] for letter in text
    )


def counted(count: int, noun: str) -> str:
    """Return a count with its noun: `1 card`, `2 cards`."""
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
