"""Work on many photos: every core, results in order, and a progress bar."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager
from typing import TypeVar

from gawp.common import GawpError

Task = TypeVar("Task")
Result = TypeVar("Result")

_TASKS_PER_WORKER = 4  # a worker takes about as long to start as this many photos take to read


@contextmanager
def in_parallel(
    work: Callable[[Task], Result], tasks: Sequence[Task], jobs: int | None
) -> Iterator[Iterator[Result]]:
    """Give the result of `work` for each task, in order.

    It uses processes, since much of a read holds Python's lock.
    """
    workers = min(jobs or min(_cores(), len(tasks) // _TASKS_PER_WORKER), len(tasks), 61)  # Windows' limit
    with ExitStack() as stack:
        results: Iterator[Result] = map(work, tasks)
        if workers > 1:
            pool = ProcessPoolExecutor(workers, initializer=_follow_parent)
            stack.callback(pool.shutdown, cancel_futures=True)
            results = pool.map(work, tasks)
        if len(tasks) > 1 and sys.stderr.isatty():
            results = stack.enter_context(_progress_bar(results, len(tasks)))
        try:
            yield results
        except BrokenProcessPool:
            raise GawpError("a worker was stopped, perhaps for lack of memory: try --jobs 1") from None


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and never outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def exit_after_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=exit_after_parent, daemon=True).start()


@contextmanager
def _progress_bar(results: Iterator[Result], total: int) -> Iterator[Iterator[Result]]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = ("Reading", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    bar = Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False, auto_refresh=False
    )
    task = bar.add_task("", total=total)

    def stepping() -> Iterator[Result]:
        bar.start()
        for result in results:
            bar.stop()  # out of the way of whatever the caller prints
            yield result
            bar.advance(task)
            bar.start()

    try:
        yield stepping()
    finally:
        bar.stop()
