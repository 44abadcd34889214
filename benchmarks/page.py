"""The table page: what it costs, how soon it paints a verdict, and how well it judges."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks import page_cpu, page_latency, page_verdicts
from benchmarks.figures import Figure
from benchmarks.inputs import whole_games


def measure(scratch: Path) -> Iterator[Figure]:
    tab, server, watch = page_cpu.measure(scratch)
    detail = f"of a core: the tab {tab:.0%}, the server {server:.0%}, `watch` {watch:.0%}"
    yield Figure("the page's CPU, over `gawp watch`", (tab + server) / watch, "×", 4, 2.5, detail)

    delays = page_latency.measure()
    detail = f"{len(delays)} verdicts in Chromium; median {np.median(delays):.0f} ms"
    yield Figure(
        "frame to verdict, 95th percentile", float(np.percentile(delays, 95)), " ms", 150, detail=detail
    )

    games = page_verdicts.measure(whole_games())
    detail = f"of {games['takes']}: {games['misjudged']} misjudged, {games['missed']} missed"
    detail += f"; {games['prompt']} verdicts prompt"
    yield Figure("takes of whole games that it calls unaided", games["seat_right"], "", detail=detail)
