"""Sound in, shouts out. Time is the amount of sound pushed so far, so a recording always replays alike."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gawp._arrays import Array
from gawp.hearing._gate import Gate, Peak
from gawp.hearing._resampling import Resampler
from gawp.hearing._spectra import CLIP, band_energies
from gawp.hearing._templates import Templates, Voice

_LOUD_DB = 7.0  # over the talk: a burst that may be a shout even though no word was recognised in it


@dataclass(frozen=True, slots=True)
class Burst:
    """Something loud. Unless `gawp`, it is only a candidate, which a take can confirm as its shout."""

    t: float  # seconds: when it began
    player: str | None
    gawp: bool  # the word was recognised


class Listener:
    def __init__(self, voices: Sequence[Voice] = ()) -> None:
        self.now = 0.0  # seconds pushed so far
        self.muted = False  # set while the referee speaks; keep pushing, so that time runs on
        self._templates = Templates(voices) if any(voice.gawps for voice in voices) else None
        self._resampler, self._gate = Resampler(), Gate()

    def push(self, samples: Array, rate: int) -> list[Burst]:
        """Mono sound from -1 to 1, in pieces of any size. A burst comes about 0.7 s after it began."""
        converted = self._resampler.convert(samples, rate)
        self.now += len(samples) / rate
        return self._hear(converted)

    def finish(self) -> list[Burst]:
        """The sound has ended: returns a burst that was still being heard out."""
        return self._hear(np.zeros(CLIP, np.float32))

    def is_shout(self, burst: Burst) -> bool:
        """Whether to announce a burst at once: with nobody enrolled, any loud one is a shout."""
        return burst.gawp or self._templates is None

    def _hear(self, samples: Array) -> list[Burst]:
        bursts = [(self._recognise(peak), peak) for peak in self._gate.push(samples, self.muted)]
        return [burst for burst, peak in bursts if burst.gawp or peak.over_talk_db >= _LOUD_DB]

    def _recognise(self, peak: Peak) -> Burst:
        if self._templates is None:
            return Burst(peak.t, None, False)
        likeness = self._templates.compare(band_energies(peak.clip))
        gawp = likeness.gawp / likeness.other**0.5 < 0.33
        return Burst(peak.t, likeness.player if gawp else None, gawp)
