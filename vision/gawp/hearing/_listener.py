"""Sound in, shouts out. Time is the amount of sound pushed so far, so a recording always replays alike."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from gawp.common import Array
from gawp.hearing._embedding import embed
from gawp.hearing._enrolment import Voice
from gawp.hearing._gate import Gate
from gawp.hearing._recogniser import ShoutRecogniser
from gawp.hearing._resampling import Resampler
from gawp.hearing._spectra import CLIP

_LOUD_DB = 8.0  # over the talk: a burst that may be a shout even though no word was recognised in it
_ALONE = 0.8  # the least chance that it was one person, for a shout to teach a voice


@dataclass(frozen=True, slots=True)
class Burst:
    """Something loud. Unless `gawp`, it is only a candidate, which a take can confirm as its shout."""

    t: float  # seconds: when it began
    player: str | None
    gawp: bool  # the word was recognised
    voice: Array | None = field(default=None, compare=False)  # its embedding, if one person shouted GAWP


class Listener:
    def __init__(self, voices: Sequence[Voice] = ()) -> None:
        self.now = 0.0  # seconds pushed so far
        self.muted = False  # set while the referee speaks; keep pushing, so that time runs on
        self._recogniser, self._anyone_enrolled = ShoutRecogniser(voices), bool(voices)
        self._resampler, self._gate = Resampler(), Gate()

    def push(self, samples: Array, rate: int) -> list[Burst]:
        """Take in mono sound from -1 to 1, in pieces of any size, and return its bursts.

        Each comes about 0.7 s after it began.
        """
        converted = self._resampler.convert(samples, rate)
        self.now += len(samples) / rate
        return self._hear(converted)

    def finish(self) -> list[Burst]:
        """Return a burst that was still being heard out when the sound ended."""
        return self._hear(np.zeros(CLIP, np.float32))

    def learn(self, samples: Mapping[str, Sequence[Array]], players: Collection[str]) -> None:
        """Name shouts by these `Burst.voice`s too, in place of any earlier ones. `players` may all shout."""
        self._recogniser.learn(samples, players)

    def is_shout(self, burst: Burst) -> bool:
        """Return whether to announce a burst at once: with nobody enrolled, any loud one is a shout."""
        return burst.gawp or not self._anyone_enrolled

    def _hear(self, samples: Array) -> list[Burst]:
        bursts = []
        for peak in self._gate.push(samples, self.muted):
            heard = embed(peak.clip)
            if self._recogniser.is_gawp(heard):
                voice = heard.voice if heard.chance_alone >= _ALONE else None
                bursts.append(Burst(peak.t, self._recogniser.player(heard), True, voice))
            elif peak.over_talk_db >= _LOUD_DB:
                bursts.append(Burst(peak.t, None, False))
        return bursts
