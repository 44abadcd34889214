"""The mix of scenes that the networks learn from: `python -m training.scenes FOLDER FIRST LAST`."""

import pickle
import sys
from dataclasses import replace
from pathlib import Path

import cv2
from numpy.random import Generator, default_rng

from synthetic.photos.camera import random_light
from synthetic.photos.decks import Deck, random_deck
from synthetic.photos.tables import Render, Scene, render

_SHARD = 500  # scenes to a file
_LAYOUTS = (
    (1, 2),
    (1, 3),
    (2, 2),
    (2, 3),
    (3, 3),
    (3, 4),
    (3, 4),
    (3, 5),
    (3, 5),
    (4, 3),
    (4, 5),
    (3, 6),
    (4, 6),
)


def _varied_deck(rng: Generator) -> Deck:
    deck = random_deck(rng, unusual=rng.random() < 0.22)
    if rng.random() < 0.15:
        deck = replace(deck, rounding=rng.uniform(0.02, 0.1))
    if rng.random() < 0.08:
        deck = replace(deck, keyline_width=rng.uniform(0.03, 0.05))
    if rng.random() < 0.12:
        deck = replace(deck, marks="RYB", marks_in_corners=True)
    return deck


def random_scene(rng: Generator) -> Scene:
    def sometimes(chance: float, most: int) -> int:
        return int(rng.integers(1, most + 1)) * (rng.random() < chance)

    rows, columns = _LAYOUTS[rng.integers(len(_LAYOUTS))]
    strangers = rng.choice([0, 0.2, 1], p=[0.66, 0.22, 0.12])
    few = rows * columns < 5
    light = random_light(rng, harsh=rng.random() < 0.55)
    if rows * columns < 10 and rng.random() < 0.2:
        light = replace(light, blur=rng.uniform(2, 7))
    piled = sometimes(0.25, 4) * (rows * columns < 10)
    return Scene(
        deck=_varied_deck(rng),
        light=light,
        size=(512, 384) if few else (640, 480),
        rows=rows,
        columns=columns,
        faces=("", "") if strangers == 1 else (),
        gap=rng.uniform(0, 0.07) if rng.random() < 0.35 else rng.uniform(0.05, 0.6 + piled / 2),
        untidiness=rng.uniform(0.3, 2),
        scattered=rng.random() < 0.15,
        tilt=rng.uniform(0, 30) if rng.random() < 0.6 else rng.uniform(30, 72),
        turn=rng.uniform(0, 360) if rng.random() < 0.4 else 90 * rng.integers(4) + rng.normal(0, 6),
        fill=rng.uniform(0.35, 0.85) if few else rng.uniform(0.62, 1.15),
        surface=rng.choice([None, "checked", "inky"], p=[0.75, 0.1, 0.15]),
        sleeves=rng.random() < 0.08,
        overlaps=sometimes(0.25, 7),
        piled=piled,
        strangers=strangers,
        things=6 if strangers == 1 else sometimes(0.55, 6),
        arms=sometimes(0.25, 2),
    )


def make(seed: int) -> tuple[Scene, Render]:
    rng = default_rng([1, seed])
    scene = random_scene(rng)
    return scene, render(scene, rng)


def load(folder: Path) -> list[tuple[Scene, Render]]:
    return [
        example for shard in sorted(folder.glob("*.pickle")) for example in pickle.loads(shard.read_bytes())
    ]


def main(folder: Path, first: int, last: int) -> None:
    cv2.setNumThreads(1)
    folder.mkdir(parents=True, exist_ok=True)
    for shard in range(first, last + 1):
        examples = [make(shard * _SHARD + index) for index in range(_SHARD)]
        (folder / f"{shard:03}.pickle").write_bytes(pickle.dumps(examples))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
