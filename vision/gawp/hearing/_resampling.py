"""Bringing sound of any rate to the one that hearing works at."""

import av
import numpy as np

from gawp.common import Array, GawpError
from gawp.hearing._spectra import RATE

_RATES = (4000, 768_000)  # Hz: from the least that carries speech to the most that any device records
_LOUDEST = 8.0  # times full scale, which floating-point sound may exceed


class Resampler:
    """For an unbroken stream that comes in pieces."""

    def __init__(self) -> None:
        self._rate = RATE
        self._converter: av.AudioResampler | None = None

    def convert(self, samples: Array, rate: int) -> Array:
        if not _RATES[0] <= rate <= _RATES[1]:
            raise GawpError(f"cannot hear sound of {rate} samples a second: use {_RATES[0]} to {_RATES[1]}")
        samples = np.asarray(np.clip(np.nan_to_num(samples), -_LOUDEST, _LOUDEST), np.float32)
        if rate == RATE or not len(samples):
            return samples
        if self._converter is None or rate != self._rate:
            self._rate, self._converter = rate, av.AudioResampler("flt", "mono", RATE)
        frame = av.AudioFrame.from_ndarray(samples[None], "flt", "mono")
        frame.sample_rate = rate
        return np.concatenate(
            [samples[:0], *(part.to_ndarray()[0] for part in self._converter.resample(frame))]
        )
