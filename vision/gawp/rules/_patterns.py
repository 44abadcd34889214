"""Patterns: which rectangles of a card are alike. The cards of a match always share one."""

from typing import NamedTuple


class Pattern(NamedTuple):
    name: str
    example: str


PATTERNS = {
    "AAA": Pattern("all one colour", "RRR"),
    "AAB": Pattern("outer and middle alike", "RRY"),
    "ABA": Pattern("outer and inner alike", "RYR"),
    "ABB": Pattern("middle and inner alike", "RYY"),
    "ABC": Pattern("three different colours", "RYB"),
}


def pattern_of(colours: str) -> str:
    inks = list(dict.fromkeys(colours))
    return "".join("ABC"[inks.index(ink)] for ink in colours)
