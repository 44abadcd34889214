"""Ways to measure: CPU time in this process, by stage, and the whole cost of a command."""

import json
import os
import signal
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from types import FrameType

from gawp.cli._app import run

GAWP = (sys.executable, Path(sys.executable).with_name("gawp"))
_SAMPLE_SECONDS = 0.0005

# A child's peak memory starts from its parent's, so the parent must be a small process.
_METER = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
wall, used = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
memory = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
print(json.dumps([wall, used.ru_utime + used.ru_stime, memory]))
"""


@dataclass(frozen=True)
class Cost:
    wall: float  # seconds
    cpu: float  # seconds, over all threads and children
    memory: float  # peak resident MB


def cost_of(*command: object) -> Cost:
    """The command runs as a user's would, without this process's limits on threads."""
    environment = {name: value for name, value in os.environ.items() if "THREADS" not in name}
    done = subprocess.run(
        [sys.executable, "-c", _METER, *map(str, command)], env=environment, capture_output=True, text=True
    )
    if done.returncode:
        raise RuntimeError(done.stderr)
    return Cost(*json.loads(done.stdout))


def gawp(*arguments: object) -> None:
    """Run a command in this process, so with no start-up."""
    with Path(os.devnull).open("w") as nowhere, redirect_stdout(nowhere), redirect_stderr(nowhere):
        status = run(list(map(str, arguments)))
    if status:
        raise RuntimeError(f"gawp {arguments[0]} ended with status {status}")


def cpu_seconds(*works: Callable[[], object], rounds: int = 5) -> list[float]:
    """The least CPU time of each. They take turns, so that a busy spell slows them alike."""
    least = [float("inf")] * len(works)
    for _ in range(rounds):
        for index, work in enumerate(works):
            start = time.process_time()
            work()
            least[index] = min(least[index], time.process_time() - start)
    return least


def stage_shares(work: Callable[[], object], stages: Mapping[str, str], rest: str) -> dict[str, float]:
    """Each stage's share of the CPU time, by sampling, which slows nothing down.

    `stages` gives the stage of some modules. Time goes to the innermost of them that is running.
    """
    spent = defaultdict[str, float](float)
    last = time.process_time()

    def sample(_: int, frame: FrameType | None) -> None:
        nonlocal last
        while frame and frame.f_globals.get("__name__") not in stages:
            frame = frame.f_back
        now = time.process_time()
        spent[stages[frame.f_globals["__name__"]] if frame else rest] += now - last
        last = now

    signal.signal(signal.SIGPROF, sample)
    signal.setitimer(signal.ITIMER_PROF, _SAMPLE_SECONDS, _SAMPLE_SECONDS)
    try:
        work()
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    if unknown := set(stages) - set(sys.modules):
        raise RuntimeError(f"no such stage: {unknown}")
    return {stage: spent[stage] / sum(spent.values()) for stage in (*stages.values(), rest)}
