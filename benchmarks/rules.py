"""Typed cards, and the search for a match."""

import random
import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from pathlib import Path

from benchmarks.figures import Figure
from benchmarks.meters import GAWP, cost_of, cpu_seconds
from gawp import Card
from gawp.rules._cards import FACES
from gawp.rules._matches import has_match

TABLES = 200
STARTS = 15


def by_trying(cards: Sequence[Card], found: Callable[[Iterator[bool]], int]) -> tuple[bool, bool]:
    """`found` is `sum` to try every pair and triple, or `any` to stop at the first match."""
    pairs = (a.beats(b) or b.beats(a) for a, b in combinations(cards, 2))
    threes = (
        (a.beats(b) and b.beats(c)) or (a.beats(c) and c.beats(b)) for a, b, c in combinations(cards, 3)
    )
    return bool(found(pairs)), bool(found(threes))


def by_mask(cards: Sequence[Card]) -> tuple[bool, bool]:
    return has_match(cards, 2), has_match(cards, 3)


def measure(_: Path) -> Iterator[Figure]:
    commands = ((*GAWP, "check", "RYB", "YBR"), (sys.executable, "-c", "import cv2"))
    turns = [[cost_of(*command).wall for command in commands] for _ in range(STARTS)]
    check, baseline = map(min, zip(*turns, strict=True))
    detail = f"{1000 * check:.0f} ms and {1000 * baseline:.0f} ms, wall time"
    yield Figure("`gawp check RYB YBR`, over importing OpenCV", check / baseline, "×", 1.5, 0.7, detail)

    dealer = random.Random(0)
    tables = [dealer.sample(FACES * 3, 24) for _ in range(TABLES)]
    if any(by_mask(cards) != by_trying(cards, any) for cards in tables):
        raise RuntimeError("the two searches disagree")
    fast, slow, stopping = cpu_seconds(
        lambda: [by_mask(cards) for cards in tables],
        lambda: [by_trying(cards, sum) for cards in tables],
        lambda: [by_trying(cards, any) for cards in tables],
    )
    detail = (
        f"{1e6 * fast / TABLES:.1f} µs and {1e6 * slow / TABLES:.0f} µs a table; "
        f"{stopping / fast:.0f}× over stopping at the first match"
    )
    what = "a match among 24 cards: speed-up over trying all pairs and triples"
    yield Figure(what, slow / fast, "×", 20, 100, detail, more_is_better=True)
