"""How quickly typed cards are judged."""

import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure
from benchmarks.meters import GAWP, cost_of

STARTS = 15


def measure(_: Path) -> Iterator[Figure]:
    commands = ((*GAWP, "check", "RYB", "YBR"), (sys.executable, "-c", "import cv2"))
    turns = [[cost_of(*command).wall for command in commands] for _ in range(STARTS)]
    check, baseline = map(min, zip(*turns, strict=True))
    detail = f"{1000 * check:.0f} ms and {1000 * baseline:.0f} ms, wall time"
    yield Figure("`gawp check RYB YBR`, over importing OpenCV", check / baseline, "×", 1.5, 0.7, detail)
