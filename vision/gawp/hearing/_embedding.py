"""What the listener's network makes of a clip. `training/listening.py` makes the network."""

from dataclasses import dataclass

import numpy as np

from gawp.common import Array, run_network, sigmoid
from gawp.hearing._spectra import band_energies, compress

WORD_SIZE, VOICE_SIZE = 48, 96


@dataclass(frozen=True, slots=True)
class Embedding:
    """`word` and `voice` are unit vectors: two sounds are as alike as their dot product is near 1."""

    word: Array  # what was said, by whomever
    voice: Array  # who spoke, whatever they said
    gawp_odds: float  # the log-odds that it is GAWP, as most people would say it
    chance_alone: float  # that one person shouted, and not two at once


def embed(clip: Array) -> Embedding:
    spectrum = compress(band_energies(clip)).astype(np.float32)
    outputs = run_network("embedder", np.ascontiguousarray(spectrum.T)[None, None])[0]
    word, gawp, voice, overlap = np.split(outputs, np.cumsum([WORD_SIZE, 1, VOICE_SIZE]))
    return Embedding(unit(word), unit(voice), float(gawp[0]), float(sigmoid(-overlap[0])))


def unit(vector: Array) -> Array:
    return np.asarray(vector / (np.linalg.norm(vector) + 1e-9))
