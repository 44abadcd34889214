"""The table page: what it costs, and how soon it paints a verdict."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks import page_cpu, page_latency
from benchmarks.figures import Figure


def measure(scratch: Path) -> Iterator[Figure]:
    tab, server, watch = page_cpu.measure(scratch)
    detail = f"of a core: the tab {tab:.0%}, the server {server:.0%}, `watch` {watch:.0%}"
    yield Figure("the page's CPU, over `gawp watch`", (tab + server) / watch, "×", 4, 2.5, detail)

    delays = page_latency.measure()
    detail = f"{len(delays)} verdicts in Chromium; median {np.median(delays):.0f} ms"
    yield Figure(
        "frame to verdict, 95th percentile", float(np.percentile(delays, 95)), " ms", 150, detail=detail
    )
