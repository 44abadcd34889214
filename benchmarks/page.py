"""From a camera's frame to the verdict painted on the table page."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks import page_latency
from benchmarks.figures import Figure


def measure(_: Path) -> Iterator[Figure]:
    delays = page_latency.measure()
    detail = f"{len(delays)} verdicts in Chromium; median {np.median(delays):.0f} ms"
    yield Figure(
        "frame to verdict, 95th percentile", float(np.percentile(delays, 95)), " ms", 150, detail=detail
    )
