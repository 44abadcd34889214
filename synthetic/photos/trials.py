"""Writes sets of rendered tables that the networks never saw, a folder of each kind, for `gawp eval`.

python -m synthetic.photos.trials FOLDER [COUNT] [KIND...]
"""

import json
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal

from numpy.random import Generator, default_rng

from gawp.store._files import write_whole
from synthetic.photos.camera import random_lamp, random_light
from synthetic.photos.decks import any_deck, random_deck
from synthetic.photos.tables import Render, Scene, render

Kind = Callable[[Scene, Generator], Scene]


def _ordinary(rng: Generator) -> Scene:
    rows, columns = ((3, 5), (3, 6), (4, 5), (4, 6))[rng.integers(4)]
    return Scene(
        deck=random_deck(rng),
        light=random_light(rng, harsh=False),
        rows=rows,
        columns=columns,
        gap=rng.uniform(0.1, 0.4),
        tilt=rng.uniform(0, 30),
        turn=90 * rng.integers(4) + rng.normal(0, 6),
        fill=rng.uniform(0.7, 0.95),
        surface=None,
    )


def _harsh(scene: Scene, rng: Generator) -> Scene:
    light = random_light(rng, harsh=True)
    return replace(
        scene, light=replace(light, glare=min(light.glare, 0.7))
    )  # stronger leaves nothing to read


def _low_camera(tilt: float, scene: Scene, rng: Generator) -> Scene:
    return replace(scene, tilt=tilt, turn=180 * rng.integers(2) + rng.normal(0, 8))


def _held(how: Literal["apart", "fanned"], scene: Scene, rng: Generator) -> Scene:
    columns, fill = rng.integers(2, 4), rng.uniform(0.3, 0.75)
    return replace(scene, held=how, rows=1, columns=columns, fill=fill, turn=rng.normal(0, 10))


def _lamp(scene: Scene, rng: Generator) -> Scene:
    return replace(scene, light=replace(scene.light, cast=random_lamp(rng)))


KINDS: dict[str, Kind] = {
    "harsh-light": _harsh,
    "touching": lambda scene, rng: replace(scene, gap=rng.uniform(0, 0.05), things=4, fill=0.7),
    "scattered": lambda scene, rng: replace(scene, scattered=True, rows=5, columns=6, turn=0, fill=0.95),
    "sleeves": lambda scene, rng: replace(scene, sleeves=True),
    "far": lambda scene, rng: replace(scene, fill=rng.uniform(0.3, 0.45)),
    "unusual-rings": lambda scene, rng: replace(scene, deck=random_deck(rng, unusual=True)),
    "dispute": lambda scene, rng: replace(
        scene, rows=1, columns=rng.integers(2, 4), fill=rng.uniform(0.3, 0.95)
    ),
    "piles": lambda scene, rng: replace(
        scene, rows=rng.integers(1, 3), columns=rng.integers(2, 4), gap=rng.uniform(0.6, 2), piled=4
    ),
    "no-cards": lambda scene, rng: replace(scene, strangers=1, things=6, rows=2, columns=3),
    **{f"tilt-{tilt}": partial(_low_camera, tilt) for tilt in (50, 60, 65, 70, 75)},
    "held-apart": partial(_held, "apart"),
    "fanned": partial(_held, "fanned"),
    "wide-lens": lambda scene, rng: replace(scene, barrel=rng.uniform(0.15, 0.8), fill=rng.uniform(0.85, 1)),
    "lamp": _lamp,
    "lamp-dispute": lambda scene, rng: KINDS["dispute"](_lamp(scene, rng), rng),
    "inky-cloth": lambda scene, rng: replace(scene, cloth_ink=int(rng.integers(3))),
    "any-deck": lambda scene, rng: replace(scene, deck=any_deck(rng)),
    "any-deck-dispute": lambda scene, rng: KINDS["dispute"](replace(scene, deck=any_deck(rng)), rng),
    "lookalikes": lambda scene, rng: replace(
        scene, strangers=1, lookalikes=3, rows=2, columns=3, faces=("",) * 6
    ),
}


def trial(kind: str, index: int, series: int = 4) -> Render:
    """Training's seeds are of series 1, and those that calibrate the reader's confidence of series 3."""
    rng = default_rng([series, index, *kind.encode()])
    scene = _ordinary(rng)
    return render(scene if kind == "ordinary" else KINDS[kind](scene, rng), rng)


def write(folder: Path, kind: str, count: int, series: int = 4) -> None:
    for index in range(count):
        photo = folder / kind / f"{index:03}.jpg"
        if not photo.exists():
            picture = trial(kind, index, series)
            write_whole(photo.with_suffix(".json"), json.dumps(picture.sidecar()).encode())
            write_whole(photo, picture.jpeg)


if __name__ == "__main__":
    for name in sys.argv[3:] or KINDS:
        write(Path(sys.argv[1]), name, int(sys.argv[2]) if sys.argv[2:] else 60)
