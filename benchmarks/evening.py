"""The table page's server through two hours of games, replayed as fast as they can be read."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from unittest.mock import patch

from websockets.sync.client import connect

from benchmarks.figures import Figure
from gawp.cli._app import main
from gawp.web.table._clock import Clock

SECONDS = 2 * 3600
SAMPLE_SECONDS = 20  # of play
GROWTH_LIMIT = 5  # MB; the allocator wanders by a few even when nothing is kept


def measure(_: Path) -> Iterator[Figure]:
    command = [sys.executable, "-m", __name__, "demo", "--no-open", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            samples, games = play(server.stdout.readline().strip(), server.pid)
        finally:
            server.terminate()
    detail = f"{games} games in {SECONDS // 60} minutes of play"
    yield Figure("live play: most memory", max(samples), " MB", 300, detail=detail)
    eighth = len(samples) // 8
    early, late = median(samples[eighth : 2 * eighth]), median(samples[-eighth:])
    detail = f"{early:.0f} MB in the second quarter of an hour, {late:.0f} MB in the last"
    yield Figure("live play: growth", late - early, " MB", GROWTH_LIMIT, 0, detail)


def play(url: str, pid: int) -> tuple[list[float], int]:
    """Stand in for the page: take its pictures and views, and start a new game whenever one ends."""
    samples: list[float] = []
    started_after: set[int | None] = set()
    with connect(
        url.replace("http", "ws", 1) + "socket", origin=url.rstrip("/"), proxy=None, max_size=None
    ) as socket:
        while len(samples) * SAMPLE_SECONDS < SECONDS:
            received = socket.recv(timeout=60)
            if isinstance(received, bytes) or not (view := json.loads(received).get("view")):
                continue
            game = view["game"]
            if (not game or game["phase"] == "over") and (
                number := game and game["number"]
            ) not in started_after:
                started_after.add(number)
                socket.send(json.dumps({"type": "start"}))
            if time.time() - view["epoch"] > len(samples) * SAMPLE_SECONDS:
                samples.append(
                    int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) * 1024 / 1e6
                )
    if len(started_after) < 3:
        raise RuntimeError("the games did not come to an end")
    return samples, len(started_after) - 1


def leap(clock: Clock, t: float) -> None:
    """In place of waiting for a frame's time."""
    clock._zero = time.perf_counter() - t


if __name__ == "__main__":
    patch.object(Clock, "reach", leap).start()
    # Encoding every preview would be most of the run. A leak would still show at one a second.
    patch("gawp.web.table._referee_thread._PREVIEW_SECONDS", 1.0).start()
    main()
