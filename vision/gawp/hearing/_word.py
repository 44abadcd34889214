"""Whether a clip holds the word GAWP, in anybody's voice: a small network that `training/word.py` makes."""

from functools import cache
from importlib.resources import files

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gawp._arrays import Array
from gawp.hearing._spectra import compress

RANGE_DB = 35.0  # deep enough to hear the S of STOP
STRIDES = (1, 2, 2, 1)  # of each convolution along time
WIDTH = 5  # steps that each one spans


def word_odds(energies: Array) -> float:
    """The log-odds that these band energies are GAWP: above 0, more likely than not."""
    weights, values = _weights(), compress(energies, RANGE_DB)
    for layer, stride in enumerate(STRIDES):
        padded = np.pad(values, ((WIDTH // 2, WIDTH // 2), (0, 0)))
        spans = sliding_window_view(padded, WIDTH, axis=0)[::stride]
        values = np.maximum(
            np.tensordot(spans, weights[f"kernel{layer}"], ((1, 2), (1, 2))) + weights[f"bias{layer}"], 0
        )
    return float(values.max(axis=0) @ weights["vote"] + weights["vote_bias"])


@cache
def _weights() -> dict[str, Array]:
    with files("gawp.hearing").joinpath("word.npz").open("rb") as file, np.load(file) as stored:
        return {name: stored[name].astype(np.float32) for name in stored}
