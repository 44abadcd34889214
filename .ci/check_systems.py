"""Installing never compiles: on each system, what an installer picks by itself must all be wheels."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1] / "pyproject.toml"
SYSTEMS = (
    "x86_64-pc-windows-msvc", "aarch64-pc-windows-msvc",
    "x86_64-apple-darwin", "aarch64-apple-darwin",
    "x86_64-manylinux_2_28", "aarch64-manylinux_2_28",
)  # fmt: skip
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
OLDEST_MACOS = "13.0"


def resolve(system: str, python: str, *options: str) -> subprocess.CompletedProcess[str]:
    command = [
        sys.executable,
        "-m",
        "uv",
        "pip",
        "compile",
        PROJECT,
        "--quiet",
        "--no-header",
        "--no-annotate",
    ]
    target = ["--python", sys.executable, "--python-platform", system, "--python-version", python]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS}
    return subprocess.run([*command, *target, *options], capture_output=True, text=True, env=environment)


def fault(target: tuple[str, str]) -> str | None:
    wheels, newest = resolve(*target, "--only-binary", ":all:"), resolve(*target)
    if wheels.returncode or newest.returncode:
        return wheels.stderr or newest.stderr
    compiled = sorted(set(newest.stdout.split()) - set(wheels.stdout.split()))
    return f"would compile {', '.join(compiled)}: cap it in pyproject.toml" if compiled else None


def main() -> int:
    targets = list(product(SYSTEMS, PYTHONS))
    with ThreadPoolExecutor(4) as pool:
        faults = list(pool.map(fault, targets))
    for (system, python), found in zip(targets, faults, strict=True):
        print(f"{system}, Python {python}: {found or 'wheels alone'}")
    return 1 if any(faults) else 0


if __name__ == "__main__":
    sys.exit(main())
