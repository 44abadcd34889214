"""Build the wheel, install it alone in a new environment, and use it away from the checkout."""

import json
import os
import subprocess
import sys
import tempfile
import urllib.request
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def build_and_install(scratch: Path) -> Path:
    output(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", scratch, ROOT)
    (wheel,) = scratch.glob("*.whl")
    sources = output("git", "-C", ROOT / "vision", "ls-files").splitlines()
    with zipfile.ZipFile(wheel) as archive:
        missing = set(sources) - set(archive.namelist())
    assert not missing, f"not in the wheel: {missing}"
    output(sys.executable, "-m", "venv", "--without-pip", "venv")
    output(sys.executable, "-m", "pip", "--python", "venv", "install", "--no-compile", wheel)
    return scratch / "venv" / "bin" / "gawp"


def check_page(gawp: Path, command: str) -> None:
    with subprocess.Popen(
        [gawp, command, "--no-open", "--port", "0"], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            assert server.stdout
            url = server.stdout.readline().strip()
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=60) as page:
                assert b"<script" in page.read(), f"gawp {command} serves no page"
        finally:
            server.kill()


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["GAWP_HOME"] = scratch
        gawp = build_and_install(Path(scratch))
        assert "calibrate" in output(gawp, "--help")
        table = json.loads(output(gawp, "scan", "--example", "--json", "--annotate", "annotated"))
        assert len(table["cards"]) == 15 and table["pairs"], table
        assert "A pair" in output(gawp, "check", table["source"], *map(str, table["pairs"][0]))
        assert "Saved" in output(gawp, "calibrate", table["source"])
        assert "81 cards" in output(gawp, "deck", "deck.pdf")
        for command in ("demo", "gotcha"):
            check_page(gawp, command)
        os.chdir(ROOT)
    print("The wheel works by itself.")


if __name__ == "__main__":
    main()
