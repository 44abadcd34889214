"""Remakes the networks from nothing: `python -m training FOLDER`.

Run it again with the same folder to go on after an interruption. It writes only there. FOLDER/weights gets
the networks and record.json, which says how they were made.
"""

import argparse
import hashlib
import json
import os
import platform
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from importlib import metadata
from pathlib import Path

import cv2
import torch

from gawp.common._networks import WEIGHTS_VARIABLE
from gawp.store._files import write_whole
from training import calibration, listening, stages
from training.courses import DEVICE, Figures
from training.recipe import QUICK, Recipe

READER = {
    "scenes": stages.render_scenes,
    "finder": stages.train_finder,
    "proposals": stages.mine_proposals,
    "inspector": stages.train_inspector,
    "mistakes": stages.mine_mistakes,
    "correction": stages.correct_inspector,
    "confidence": calibration.fit_confidence,
    "figures": calibration.measure,
}
SEGMENTER = {"segmenter": stages.train_segmenter, "thumbs": stages.unlearn_thumbs}
PARTS = ("reader", "segmenter", "listener")
_HERE = Path(__file__).parent


def _stages(
    only: str | None, words: Path | None, piper: Path | None
) -> dict[str, Callable[[Path, Recipe], Figures]]:
    parts = {"reader": READER, "segmenter": SEGMENTER}
    if words:
        parts["listener"] = {
            "speech": partial(listening.prepare_speech, words=words, piper=piper),
            "embedder": listening.train_embedder,
            "thresholds": partial(listening.fit_thresholds, words=words),
            "trials": partial(listening.measure, words=words),
        }
    elif only == "listener":
        sys.exit("The listener learns from real speech. Give a folder of it with --words.")
    elif not only:
        print("With no --words, the listener is left out.", file=sys.stderr)
    return {name: stage for part in parts if only in (None, part) for name, stage in parts[part].items()}


def run(
    folder: Path,
    recipe: Recipe,
    only: str | None = None,
    words: Path | None = None,
    piper: Path | None = None,
) -> None:
    weights = folder / "weights"
    path = weights / "record.json"
    record = json.loads(path.read_text()) if path.exists() else {"version": 1, "recipe": {}}
    if not record["recipe"].items() <= asdict(recipe).items():
        sys.exit(f"{folder} holds a run with other settings. Name a new folder.")
    record["recipe"] = asdict(recipe)
    cv2.setNumThreads(1)
    torch.set_num_threads(1)  # the order of a sum, and so the weights, would depend on the count
    os.environ[WEIGHTS_VARIABLE] = str(weights)
    done, origin = record.setdefault("stages", {}), _origin()
    _save(path, record)
    for name, stage in _stages(only, words, piper).items():
        if name not in done:
            started = time.monotonic()
            figures = stage(folder, recipe)
            done[name] = origin | {"seconds": round(time.monotonic() - started)} | figures
            record["sha256"] = {
                file.name: hashlib.sha256(file.read_bytes()).hexdigest()
                for file in sorted(weights.iterdir())
                if file != path
            }
            _save(path, record)
    print(f"Done. To try the weights, set {WEIGHTS_VARIABLE} to {weights}")


def _save(path: Path, record: dict) -> None:
    write_whole(path, (json.dumps(record, indent=1) + "\n").encode())


def _origin() -> dict[str, str]:
    """The code and libraries that are running. Versions other than the pinned ones are allowed."""
    versions = [f"python {platform.python_version()}"]
    for line in (_HERE / "requirements.txt").read_text().splitlines():
        name, pinned, wanted = line.partition("==")
        if pinned:
            found = next((each.version for each in metadata.distributions(name=name)), "absent")
            versions.append(f"{name} {found}")
            if found.partition("+")[0] != wanted:
                print(f"{name} is {found}, not {wanted}: the weights may differ.", file=sys.stderr)
    try:
        describe = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
        commit = subprocess.run(
            describe, cwd=_HERE, capture_output=True, text=True, check=True
        ).stdout.strip()
    except (OSError, subprocess.CalledProcessError):
        commit = "unknown"
    processor = f"{platform.machine()} {torch.backends.cpu.get_cpu_capability()}, {os.cpu_count()} cores"
    if DEVICE.type == "cuda":
        processor += f", {torch.cuda.get_device_name()}"
    return {"commit": commit, "versions": ", ".join(versions), "processor": processor}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--quick", action="store_true", help="a few steps of each stage, to see that they run"
    )
    parser.add_argument("--only", choices=PARTS, help="make one part; the bundled weights serve for the rest")
    parser.add_argument(
        "--words", type=Path, help="a folder of spoken words, such as the Speech Commands set"
    )
    parser.add_argument(
        "--piper", type=Path, help="a folder of Piper voices for the listener to learn from too"
    )
    args = parser.parse_args()
    run(args.folder, QUICK if args.quick else Recipe(), args.only, args.words, args.piper)
