"""Measure speed and memory, print the figures as Markdown, and exit 1 if a limit is missed."""

import argparse
import os
import platform
import sys
import tempfile
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from benchmarks.figures import HEADING
from gawp.cli._app import use_one_thread

# Each is a module with `measure(scratch: Path) -> Iterator[Figure]`.
NAMES = ("photos", "watch", "review", "rules", "scaling", "page", "evening")
MANUAL = Path(__file__).parents[1] / "docs" / "speed.md"


def machine() -> str:
    import cv2

    return (
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, "
        f"Python {platform.python_version()}, OpenCV {cv2.__version__}, NumPy {version('numpy')}, "
        f"load average {os.getloadavg()[0]:.1f}"
    )


def write_manual(name: str, table: str) -> None:
    start, end = f"<!-- {name} -->\n", "<!-- end -->"
    before, rest = MANUAL.read_text("utf-8").split(start)
    MANUAL.write_text(f"{before}{start}{table}\n{rest[rest.index(end) :]}", "utf-8")


def main() -> int:
    parser = argparse.ArgumentParser("python run.py benchmark", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(NAMES)}; default: all")
    parser.add_argument("--write", action="store_true", help="also put the figures in docs/speed.md")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(NAMES):
        parser.error(f"no benchmark is called {', '.join(unknown)}")
    if os.name == "nt":
        parser.error("the benchmarks need Linux or macOS, for their CPU and memory counters")
    use_one_thread()
    print(machine())
    missed = False
    for name in arguments.names or NAMES:
        print(f"\n{name}\n{HEADING}", flush=True)
        rows = [HEADING]
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["GAWP_HOME"] = scratch
            for figure in import_module(f"benchmarks.{name}").measure(Path(scratch)):
                rows.append(figure.row())
                print(rows[-1], flush=True)
                missed = missed or figure.missed
        if arguments.write:
            write_manual(name, "\n".join(rows))
            write_manual("machine", f"Measured on {machine()}.")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
