"""Utterances mixed into the loud moments of a game: over talk and noise, some with a second shout on top.

They are mixed as band energies, which add as unrelated sounds do, and cost far less than samples.
"""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from gawp.common._arrays import Array
from gawp.hearing._spectra import BANDS, REACH, VOICE_WEIGHTS, compress
from training.utterances import DB_PER_LEVEL, KNOCK, SIZES, STEPS, TALK, Utterance
from training.words import GAWP

NO_LABEL = -1
_ENERGIES = (10 ** ((np.arange(256) - 255) * DB_PER_LEVEL / 10)).astype(np.float32)
_RIVALS = 0.12  # share of moments in which two players shout
_TALKING = 0.75  # and in which there is talk behind
_RIPPLE_DB = np.array([3.5, 2.2, 1.6, 1.3, 1, 1])  # of a microphone's response, from its tilt to finer waves
_RIPPLES = np.cos(np.pi * np.arange(1, 7)[:, None] * np.linspace(0, 1, BANDS))


class Hubbub:
    """Deals out examples. An answer is [word, voice, manner, is GAWP, two at once].

    A voice is a speaker at one size, and a manner is a voice that is either calm or shouting.
    """

    def __init__(self, speakers: Sequence[Sequence[Utterance]]) -> None:
        every = [utterance for own in speakers for utterance in own]
        vocabulary, self._word = np.unique([each.word for each in every], return_inverse=True)
        self.words, self.voices = len(vocabulary), len(speakers) * len(SIZES)
        self._spectra = np.stack([each.spectrum for each in every])
        self._voice = np.array(
            [at * len(SIZES) + each.size for at, own in enumerate(speakers) for each in own]
        )
        self._manner = 2 * self._voice + np.array([each.shouted for each in every])
        self._gawp, self._talk, self._knock = (vocabulary[self._word] == word for word in (GAWP, TALK, KNOCK))

    def examples(self, rng: Generator, count: int) -> tuple[Array, Array]:
        first = rng.integers(len(self._word), size=count)
        energies = self._placed(rng, first, rng.uniform(0.8, 1.2, count), np.zeros(count), np.zeros(count))

        spoken = ~self._talk[first] & ~self._knock[first]
        two = spoken & (rng.random(count) < _RIVALS)
        rivals = self._rivals(rng, first[two])
        late, louder = rng.uniform(0, 15, len(rivals)), rng.uniform(-8, 14, len(rivals))
        energies[two] += self._placed(rng, rivals, np.ones(len(rivals)), late, louder)

        talking = rng.random(count) < _TALKING
        # Talk is a sentence, and odd words to either side.
        for source, earliest, latest in ((self._talk, -25, 25), (~self._gawp, -30, 0), (~self._gawp, 0, 30)):
            behind = talking & (rng.random(count) < 0.7)
            talk = rng.choice(np.flatnonzero(source), behind.sum())
            late, louder = rng.uniform(earliest, latest, len(talk)), rng.triangular(-26, -13, -4, len(talk))
            energies[behind] += self._placed(rng, talk, np.ones(len(talk)), late, louder)

        named = spoken & ~two
        labels = (np.where(named, label[first], NO_LABEL) for label in (self._voice, self._manner))
        answers = np.column_stack([self._word[first], *labels, self._gawp[first], two])
        spectra = compress(_through_a_microphone(rng, _round_the_peak(rng, energies)))
        return spectra.transpose(0, 2, 1)[:, None], answers

    def _rivals(self, rng: Generator, first: Array) -> Array:
        """Return an utterance of the same word for each."""
        order = np.argsort(self._word, kind="stable")
        starts, ends = (
            np.searchsorted(self._word[order], self._word[first], side) for side in ("left", "right")
        )
        return order[rng.integers(starts, ends)]

    def _placed(self, rng: Generator, chosen: Array, pace: Array, late: Array, louder_db: Array) -> Array:
        """Return those utterances' energies, so many steps late, and so much louder than the standard."""
        steps = STEPS / 2 + (np.arange(STEPS) - STEPS / 2 - late[:, None]) * pace[:, None]
        steps = np.rint(steps + rng.uniform(-0.5, 0.5, (len(chosen), 1))).astype(int)
        energies = _ENERGIES[self._spectra[chosen[:, None], steps.clip(0, STEPS - 1)]]
        energies[(steps < 0) | (steps >= STEPS)] = _ENERGIES[0]
        gain = 10 ** (louder_db / 10) / _loudness(energies).max(axis=1, initial=0)
        return energies * np.float32(gain)[:, None, None]


def _loudness(energies: Array) -> Array:
    """Return each step's energy in the band that the gate listens to, smoothed as it is there."""
    energy = np.pad(energies @ VOICE_WEIGHTS, ((0, 0), (1, 1)))
    return 0.3 * energy[:, :-2] + 0.4 * energy[:, 1:-1] + 0.3 * energy[:, 2:]


def _round_the_peak(rng: Generator, energies: Array) -> Array:
    """Cut a clip where the gate would. Noise moves the peak of a long vowel about."""
    loudness = _loudness(energies)
    peaks = (loudness * rng.uniform(0.8, 1.2, loudness.shape)).argmax(axis=1)
    steps = (peaks[:, None] + np.arange(REACH) - REACH // 2).clip(0, STEPS - 1)
    return energies[np.arange(len(energies))[:, None], steps]


def _through_a_microphone(rng: Generator, energies: Array) -> Array:
    count = len(energies)

    def colouring(strength: float) -> Array:
        return np.float32(10 ** (strength * (rng.normal(size=(count, 6)) * _RIPPLE_DB) @ _RIPPLES / 10))

    noise = colouring(1.5)
    noise *= (
        10 ** rng.uniform(-5.5, -1.6, count) * _loudness(energies).max(axis=1) / (noise @ VOICE_WEIGHTS)
    )[:, None]
    energies = energies + noise[:, None] * (0.3 + 1.4 * rng.random(energies.shape, np.float32))
    response = colouring(1)
    response[np.arange(BANDS) > rng.integers(3 * BANDS // 4, 4 * BANDS, (count, 1))] *= (
        1e-4  # a headset's narrow band
    )
    return energies * response[:, None]
