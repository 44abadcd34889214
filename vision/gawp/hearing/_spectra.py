"""Sound as the rest of hearing sees it: a clip round a loud moment, as energy by time and pitch."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gawp.common import Array

RATE = 16000  # Hz; all sound is brought to this rate first
HOP = 160  # samples from one frame to the next: 10 ms
WINDOW = 400  # samples in a frame: 25 ms, over which speech is steady
REACH = 50  # frames kept either side of the loudest: a drawn-out GAWP, and the hush that shows it is whole
CLIP = 2 * REACH * HOP + WINDOW - HOP  # samples
BANDS = 64  # fine enough to show the harmonics of a raised voice

_TAPER = np.hanning(WINDOW).astype(np.float32)
_FFT = 512
_HERTZ = np.fft.rfftfreq(_FFT, 1 / RATE)
_VOICE = (_HERTZ >= 250) & (_HERTZ < 4000)  # leaves out hum and hiss
_BAND_LIMITS = (100, 7000)  # Hz
_BRIGHTEN_DB = 12  # from the lowest band to the highest, so that consonants count beside the vowel
_RANGE_DB = 38.0  # deep enough to hear the S of STOP
SMOOTHING = 5  # frames over which a level is averaged: 50 ms


def power_spectra(samples: Array) -> Array:
    """Return power spectra, frames × 257, each summing to the mean square of its samples."""
    frames = sliding_window_view(samples.astype(np.float32, copy=False), WINDOW)[::HOP]
    spectra: Array = np.abs(np.fft.rfft(frames * _TAPER, _FFT)) ** 2 / (_FFT / 2 * (_TAPER**2).sum())
    return spectra


def levels(samples: Array) -> Array:
    """Return the loudness of the voice band at each frame, in dB against full scale."""
    energy = power_spectra(samples)[:, _VOICE].sum(axis=1)
    smooth = np.convolve(np.pad(energy, SMOOTHING // 2, "edge"), np.ones(SMOOTHING) / SMOOTHING, "valid")
    return 10 * np.log10(smooth + 1e-10)


def clip_at(samples: Array, frame: int) -> Array:
    """Return `CLIP` samples centred on a frame, with silence where the recording has none."""
    return np.pad(samples, (REACH * HOP, CLIP))[frame * HOP :][:CLIP].copy()


def band_energies(clip: Array) -> Array:
    """Return steps of 20 ms × `BANDS` mel bands, brightened. A clip has `REACH` steps."""
    energy = power_spectra(clip) @ _MEL_BANK
    steps: Array = energy[::2] + energy[1::2]
    return steps


def compress(energies: Array) -> Array:
    """Return loudness on a log scale that fades to 0 at `_RANGE_DB` under the word's peak, whatever its
    volume.

    Takes any number of leading axes before steps × bands.
    """
    word = energies[..., REACH // 2 - 10 : REACH // 2 + 11, :]
    peak = word.max(axis=(-2, -1), keepdims=True) + 1e-12
    loudness: Array = np.log10(1 + energies / peak * 10 ** (_RANGE_DB / 10))
    return loudness


def _mel_bank() -> Array:
    low, high = _BAND_LIMITS
    edges = np.geomspace(low + 700, high + 700, BANDS + 2) - 700  # even steps on the mel scale
    triangles = np.array([np.interp(_HERTZ, edges[band : band + 3], [0, 1, 0]) for band in range(BANDS)])
    bank: Array = (triangles.T * np.logspace(0, _BRIGHTEN_DB / 10, BANDS)).astype(np.float32)
    return bank


_MEL_BANK = _mel_bank()
# What each band's energy adds to the level of the voice band.
VOICE_WEIGHTS: Array = ((_VOICE @ _MEL_BANK > 0) / np.logspace(0, _BRIGHTEN_DB / 10, BANDS)).astype(
    np.float32
)
