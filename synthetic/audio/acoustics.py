"""What a room does to sound, and the sounds in it that are not speech."""

import numpy as np

from gawp.common._arrays import Array
from gawp.hearing._spectra import RATE


def pink_noise(seconds: float, random: np.random.Generator) -> Array:
    """As from a fan."""
    count = round(seconds * RATE)
    spectrum = np.fft.rfft(random.normal(size=count))
    return np.fft.irfft(spectrum / np.sqrt(np.arange(len(spectrum)) + 40 * seconds), count)


def slap(random: np.random.Generator) -> Array:
    """A hand hitting the table."""
    times = np.arange(RATE // 4) / RATE
    thump = random.normal(size=len(times)) + 3 * np.sin(times * random.uniform(1000, 3000))
    return thump * np.exp(-times / 0.012)


def echo(fade: float, strength_db: float, random: np.random.Generator) -> Array:
    """An impulse response that dies by 60 dB in `fade` seconds. Its strength is against the direct sound."""
    times = np.arange(round(fade * RATE)) / RATE
    tail = random.normal(size=len(times)) * 10 ** (-3 * times / fade) * (times > 0.003)
    tail *= 10 ** (strength_db / 20) / np.linalg.norm(tail)
    tail[0] = 1
    return tail


def reverberate(sound: Array, response: Array) -> Array:
    size = 8192 * ((len(sound) + len(response)) // 8192 + 1)  # a length at which the transform is quick
    return np.fft.irfft(np.fft.rfft(sound, size) * np.fft.rfft(response, size))


def at_level(sound: Array, decibels: float) -> Array:
    """Scaled so that its loudest 50 ms is at this level against full scale."""
    energy = np.cumsum(sound**2)
    window = RATE // 20
    return sound * 10 ** (decibels / 20) / np.sqrt((energy[window:] - energy[:-window]).max() / window)


def mix(sound: Array, t: float, addition: Array) -> None:
    """Add to `sound` in place, from `t` seconds."""
    part = sound[round(t * RATE) :][: len(addition)]
    part += addition[: len(part)]
