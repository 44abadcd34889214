"""Measure accuracy, speed and memory, print the figures as Markdown, and exit 1 if a limit is missed."""

import argparse
import os
import platform
import sys
import tempfile
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from benchmarks.figures import HEADING, Table
from gawp.cli._app import use_one_thread

# Each is a module whose `measure(scratch: Path)` yields Figures or Tables.
NAMES = ("accuracy", "photos", "watch", "review", "rules", "scaling", "page", "evening")
README = Path(__file__).parents[1] / "README.md"
SPEED = README.parent / "docs" / "speed.md"


def machine() -> str:
    import cv2

    return (
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, "
        f"Python {platform.python_version()}, OpenCV {cv2.__version__}, NumPy {version('numpy')}, "
        f"load average {os.getloadavg()[0]:.1f}"
    )


def write_table(page: Path, name: str, table: str) -> None:
    """Put a table between the page's marks for it."""
    start, end = f"<!-- {name} -->\n", "<!-- end -->"
    before, rest = page.read_text("utf-8").split(start)
    page.write_text(f"{before}{start}{table}\n{rest[rest.index(end) :]}", "utf-8")


def run(name: str, scratch: Path, write: bool) -> bool:
    """Print one benchmark's figures as they come, and return whether it missed a limit."""
    print(f"\n{name}", flush=True)
    figures = []
    for result in import_module(f"benchmarks.{name}").measure(scratch):
        if isinstance(result, Table):
            print(result.markdown(), end="\n\n", flush=True)
            if write:
                write_table(README, result.name, result.markdown())
        else:
            print(*([] if figures else [HEADING]), result.row(), sep="\n", flush=True)
            figures.append(result)
    if write and figures:
        write_table(SPEED, name, "\n".join([HEADING, *(figure.row() for figure in figures)]))
        write_table(SPEED, "machine", f"Measured on {machine()}.")
    return any(figure.missed for figure in figures)


def main() -> int:
    parser = argparse.ArgumentParser("python run.py benchmark", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(NAMES)}; default: all")
    parser.add_argument(
        "--write", action="store_true", help="also put the figures in the README and the manual"
    )
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="keep what is rendered there, and use it again"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(NAMES):
        parser.error(f"no benchmark is called {', '.join(unknown)}")
    if os.name == "nt":
        parser.error("the benchmarks need Linux or macOS, for their CPU and memory counters")
    use_one_thread()
    print(machine())
    missed = False
    for name in arguments.names or NAMES:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["GAWP_HOME"] = scratch
            kept = arguments.keep if name == "accuracy" else None
            missed |= run(name, kept or Path(scratch), arguments.write)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
