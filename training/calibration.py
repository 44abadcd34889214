"""The last stages: fit confidence to renders that the networks never saw, and measure it on others."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from gawp.common._arrays import Array
from gawp.common._networks import sigmoid
from gawp.evaluation._scoring import Score, score
from gawp.evaluation._sidecars import Sidecar, load_sidecar, sidecar_of
from gawp.reading._confidence import FILE, LAPSE, load_models
from gawp.reading._reader import Reading, read_in_full
from gawp.rules.cards._cards import FACES
from gawp.store._files import write_whole
from synthetic.photos import trials
from training.recipe import Recipe

# Before the fit, and where the renders say little, the networks are taken at their word.
_PRIOR = {"place": {"presence": 1.0}, "face": {"joint": 1.0}}
_STIFFNESS = 0.5  # of the pull towards that
_FIRST_LAPSE = 0.001
_BANDS = (0, 0.5, 0.8, 0.9, 0.97, 0.99, 0.999, 1.001)


def fit_confidence(folder: Path, recipe: Recipe) -> dict[str, object]:
    _save(folder, _PRIOR)
    signs, outcomes = [], []
    for _, reading, scored in _read_trials(folder / "work" / "calibration", recipe.calibration, series=3):
        if reading.faces:
            signs.append(reading.faces.signs)
            outcomes += _outcomes(reading, scored)
    placed, right = np.array(outcomes, bool).reshape(-1, 2).T
    models = dict(_PRIOR)
    for part, rows, truth in (("place", slice(None), placed), ("face", placed, right)) if signs else ():
        names = list(signs[0][part])
        values = np.concatenate([np.transpose([each[part][name] for name in names]) for each in signs])
        prior = np.array([_PRIOR[part].get(name, 0) for name in names])
        weights, lapse = fit_logistic(values[rows], truth[rows], prior)
        models[part] = dict(zip(names, weights.round(3), strict=True)) | {LAPSE: round(lapse, 6)}
    _save(folder, models)
    return {"cards": len(right), "mistaken": int((~right).sum())}


def measure(folder: Path, recipe: Recipe) -> dict[str, object]:
    """The figures of `gawp eval` for each kind of trial, and how often each band of confidence was right."""
    kinds, chances, right = {kind: Counter() for kind in trials.KINDS}, [], []
    for kind, reading, scored in _read_trials(folder / "work" / "trials", recipe.trials, series=4):
        kinds[kind] += scored.figures
        chances += [seen.confidence for seen in reading.table.cards]
        right += [is_right for _, is_right in _outcomes(reading, scored)]
    chances, right, reliability = np.array(chances), np.array(right), {}
    for low, high in pairwise(_BANDS):
        band = (chances >= low) & (chances < high)
        expected = float((1 - chances[band]).sum())
        reliability[f"from {low}"] = _line(
            {
                "cards": band.sum(),
                "expected_wrong": round(expected, 1),
                "wrong": band.sum() - right[band].sum(),
            }
        )
    return {"trials": {kind: _line(figures) for kind, figures in kinds.items()}, "reliability": reliability}


def fit_logistic(values: Array, truth: Array, prior: Array) -> tuple[Array, float]:
    """The likeliest weights, and the share of outcomes that fail whatever the signs.

    Without that share, a few sure mistakes would flatten the curve, and cast doubt on many sound readings.
    """
    weights, lapse = np.zeros(len(prior)), _FIRST_LAPSE
    for _ in range(100):  # expectation-maximisation, with one step of Newton's method each time
        chances = sigmoid(values @ weights)
        lapsed = ~truth * lapse / (1 - (1 - lapse) * chances)
        lapse, counted = float((lapsed.sum() + 1) / (len(truth) + 2)), values.T * (1 - lapsed)
        slope = counted @ (truth - chances) - _STIFFNESS * (weights - prior)
        curvature = (counted * chances * (1 - chances)) @ values + _STIFFNESS * np.eye(len(prior))
        weights += np.linalg.solve(curvature, slope)
    return weights, lapse


def _read_trials(folder: Path, count: int, series: int) -> Iterator[tuple[str, Reading, Score]]:
    for kind in trials.KINDS:
        print(f"{folder.name}: {kind}", flush=True)
        trials.write(folder, kind, count, series)
        for photo in sorted((folder / kind).glob("*.jpg"))[:count]:
            reading = read_in_full(cv2.imdecode(np.fromfile(photo, np.uint8), cv2.IMREAD_COLOR))
            yield kind, reading, score(reading.table, load_sidecar(sidecar_of(photo), Sidecar))


def _outcomes(reading: Reading, scored: Score) -> list[tuple[bool, bool]]:
    """For each card reported, named or not: whether one lies there, and whether its best face is right."""
    truth = {found.seen.id: found.label.colours for found in scored.findings if found.seen and found.label}
    return [
        (number in truth, truth.get(number) == FACES[best].colours)
        for number, best in enumerate(reading.faces.best if reading.faces else (), 1)
    ]


def _save(folder: Path, models: dict[str, dict[str, float]]) -> None:
    write_whole(folder / "weights" / FILE, (json.dumps(models, indent=1) + "\n").encode())
    load_models.cache_clear()


def _line(figures: dict) -> str:
    return " ".join(f"{name}={value}" for name, value in figures.items())
