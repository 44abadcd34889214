"""The mix of scenes that the networks learn from."""

from dataclasses import replace

from numpy.random import Generator, default_rng

from synthetic.photos.camera import random_light
from synthetic.photos.decks import Deck, any_deck, random_deck
from synthetic.photos.tables import Render, Scene, render

_PILES, _HELD, _ANY_DECK = 0.17, 0.14, 0.4  # shares of the scenes
_HARD_HELD, _HARD_EMPTY = 0.3, 0.55  # and of the hard ones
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
    if rng.random() < _ANY_DECK:
        return any_deck(rng)
    deck = random_deck(rng, unusual=rng.random() < 0.22)
    if rng.random() < 0.15:
        deck = replace(deck, rounding=rng.uniform(0.02, 0.1))
    if rng.random() < 0.08:
        deck = replace(deck, keyline_width=rng.uniform(0.03, 0.05))
    if rng.random() < 0.12:
        deck = replace(deck, marks="RYB", marks_in_corners=True)
    return deck


def _table(rng: Generator) -> Scene:
    def sometimes(chance: float, most: int) -> int:
        return int(rng.integers(1, most + 1)) * (rng.random() < chance)

    rows, columns = _LAYOUTS[rng.integers(len(_LAYOUTS))]
    strangers = rng.choice([0, 0.2, 1], p=[0.66, 0.22, 0.12])
    few = rows * columns < 5
    light = random_light(rng, harsh=rng.random() < 0.55)
    if rows * columns < 10 and rng.random() < 0.2:
        light = replace(light, blur=rng.uniform(2, 7))
    elif rng.random() < 0.04:
        light = replace(light, smear=rng.uniform(5, 12))
    return Scene(
        deck=_varied_deck(rng),
        light=light,
        size=(512, 384) if few else (640, 480),
        rows=rows,
        columns=columns,
        faces=("", "") if strangers == 1 else (),
        gap=rng.uniform(0, 0.07) if rng.random() < 0.35 else rng.uniform(0.05, 0.6),
        untidiness=rng.uniform(0.3, 2),
        scattered=rng.random() < 0.15,
        tilt=rng.uniform(0, 30) if rng.random() < 0.6 else rng.uniform(30, 72),
        turn=rng.uniform(0, 360) if rng.random() < 0.4 else 90 * rng.integers(4) + rng.normal(0, 6),
        fill=rng.uniform(0.35, 0.85) if few else rng.uniform(0.62, 1.15),
        surface=rng.choice([None, "checked", "inky"], p=[0.75, 0.1, 0.15]),
        sleeves=rng.random() < 0.1,
        overlaps=sometimes(0.25, 7),
        strangers=strangers,
        things=6 if strangers == 1 else sometimes(0.55, 6),
        arms=sometimes(0.3, 2),
        lookalikes=sometimes(0.7, 3) if strangers == 1 else sometimes(0.08, 2),
        cloth_ink=int(rng.integers(3)) if rng.random() < 0.05 else None,
        barrel=rng.uniform(0.1, 0.9) * (rng.random() < 0.1),
    )


def _piles(table: Scene, rng: Generator) -> Scene:
    rows, columns = _LAYOUTS[rng.integers(2, 7)]
    piled, gap = int(rng.integers(2, 6)), rng.uniform(0.5, 1.1)
    return replace(
        _of_gawp_cards(table), rows=rows, columns=columns, size=(640, 480), gap=gap, piled=piled,
        fill=rng.uniform(0.75, 1),
    )  # fmt: skip


def _held(table: Scene, rng: Generator) -> Scene:
    return replace(
        _of_gawp_cards(table), held=rng.choice(["apart", "fanned"], p=[0.35, 0.65]), rows=1,
        columns=int(rng.integers(2, 4)), size=(448, 336), tilt=rng.uniform(0, 35), gap=rng.uniform(0, 0.4),
        fill=rng.uniform(0.4, 0.95), surface=rng.choice([None, "photo"]), arms=0,
        things=int(rng.integers(3)),
    )  # fmt: skip


def _of_gawp_cards(table: Scene) -> Scene:
    return replace(table, faces=(), strangers=0, overlaps=0, lookalikes=0, things=min(table.things, 2))


def make(seed: int, index: int) -> tuple[Scene, Render]:
    rng = default_rng([1, seed, index])
    scene, kind = _table(rng), rng.random()
    if kind < _PILES:
        scene = _piles(scene, rng)
    elif kind < _PILES + _HELD:
        scene = _held(scene, rng)
    return scene, render(scene, rng)


def make_hard(seed: int, index: int) -> tuple[Scene, Render]:
    """Mostly scenes with no Gawp card but much that is like one, and cards in hands."""
    rng = default_rng([1, seed, index])
    scene, kind = _table(rng), rng.random()
    if kind < _HARD_HELD:
        scene = _held(scene, rng)
    elif kind < _HARD_HELD + _HARD_EMPTY:
        scene = replace(
            scene, strangers=1, rows=2, columns=3, faces=("",) * rng.integers(7), overlaps=0, cloth_ink=None,
            lookalikes=int(rng.integers(1, 5)), things=int(rng.integers(5)), fill=rng.uniform(0.35, 1),
            surface=rng.choice([None, "photo", "checked"], p=[0.55, 0.3, 0.15]),
        )  # fmt: skip
    else:
        scene = replace(scene, scattered=True, strangers=0.1, faces=(), arms=int(rng.integers(2)))
    return scene, render(scene, rng)
