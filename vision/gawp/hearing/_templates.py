"""Comparing a clip with the players' own recordings, by dynamic time warping of cepstra."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gawp._arrays import Array
from gawp.hearing._spectra import BANDS, REACH, band_energies, compress

_RANGE_DB = 25.0  # under the peak; talk in the background mostly lies deeper
_COEFFICIENTS = 30  # more than words need, because the fine detail is the speaker's pitch
_AUDIBLE_DB = 15.0  # under the peak, where a recorded word begins and ends
_CONTEXT = 6  # steps of hush kept either side, so that GAWP does not match the middle of a longer word
_OVERDRIVE = 4.0  # times the level at which a microphone clips

_COSINES = np.cos(
    np.pi * np.outer(np.arange(BANDS) + 0.5, np.arange(_COEFFICIENTS)) / BANDS, dtype=np.float32
)
_COSINES[:, 0] *= 0.5**0.5


@dataclass(frozen=True, slots=True)
class Voice:
    """A player's enrolment, as clips that `check_sample` cut. It has at least one GAWP."""

    player: str
    gawps: tuple[Array, ...]
    others: tuple[Array, ...] = ()


@dataclass(frozen=True, slots=True)
class Likeness:
    """Distances run from 0 for the same recording to about 1 for an unrelated sound."""

    player: str  # whose GAWP is nearest
    gawp: float  # the distance to that
    rival: float  # to the nearest GAWP of anybody else
    other: float  # to the nearest other word


class Templates:
    def __init__(self, voices: Sequence[Voice]) -> None:
        clips = [(voice.player, True, clip) for voice in voices for clip in voice.gawps]
        clips += [(player, True, _overdriven(clip)) for player, _, clip in clips]
        clips += [(voice.player, False, clip) for voice in voices for clip in voice.others]
        self._players = np.array([player for player, _, _ in clips], object)
        self._is_gawp = np.array([is_gawp for _, is_gawp, _ in clips])
        words = [_word_of(band_energies(clip)) for _, _, clip in clips]
        self._lengths = np.array([len(word) for word in words])
        self._words = np.array([np.pad(word, ((0, REACH - len(word)), (0, 0))) for word in words])

    def compare(self, energies: Array) -> Likeness:
        distances = self._distances(_cepstra(energies))
        gawps = np.where(self._is_gawp, distances, np.inf)
        player = self._players[gawps.argmin()]
        rival = gawps[self._players != player].min(initial=1.0)
        return Likeness(
            player, float(gawps.min()), float(rival), float(distances[~self._is_gawp].min(initial=1.0))
        )

    def _distances(self, heard: Array) -> Array:
        """For each recording, the cost of its best fit anywhere in `heard`, at half to twice its pace."""
        strengths = (self._words**2).sum(axis=2)
        costs = strengths[:, :, None] + (heard**2).sum(axis=1) - 2 * self._words @ heard.T
        count, steps, span = costs.shape
        # totals[s + 2, word, h + 2]: the least cost of a fit that ends by laying step s on heard step h
        totals = np.full((steps + 2, count, span + 2), np.inf, np.float32)
        totals[1] = 0
        for step in range(steps):
            cost = costs[:, step]
            even = totals[step + 1, :, 1:-1] + cost
            slower = totals[step + 1, :, :-2] + (cost + np.roll(cost, 1, axis=1)) / 2
            faster = totals[step, :, 1:-1] + cost + costs[:, step - 1]
            totals[step + 2, :, 2:] = np.minimum(even, np.minimum(slower, faster))
        best: Array = totals[self._lengths + 1, np.arange(count)].min(axis=1) / strengths.sum(axis=1)
        return np.maximum(best, 1e-3)


def _overdriven(clip: Array) -> Array:
    """As it would sound through a clipping microphone, which an excited player drives harder."""
    limit = np.abs(clip).max() / _OVERDRIVE
    return np.asarray(np.clip(clip, -limit, limit))


def _cepstra(energies: Array) -> Array:
    cepstra: Array = compress(energies, _RANGE_DB) @ _COSINES
    return cepstra


def _word_of(energies: Array) -> Array:
    loudness = energies.sum(axis=1)
    audible = np.flatnonzero(loudness >= loudness[REACH // 2] * 10 ** (-_AUDIBLE_DB / 10))
    return _cepstra(energies)[max(0, audible[0] - _CONTEXT) : audible[-1] + 1 + _CONTEXT]
