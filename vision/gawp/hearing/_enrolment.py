"""Checking the recordings from which a player's voice is learnt."""

from dataclasses import dataclass

import numpy as np

from gawp.common import Array, GawpError
from gawp.hearing._gate import stands_out, talk_level
from gawp.hearing._resampling import Resampler
from gawp.hearing._spectra import REACH, WINDOW, clip_at, levels

LONGEST_RECORDING = 60.0  # seconds

_SAME_EFFORT_DB = 10.0  # under the loudest word of a recording, where the others still count
_CLIPPED = 40  # samples at the limit: one or two overshoots do no harm, a flattened vowel has hundreds
_AT_THE_LIMIT = 0.99  # of the loudest sample, since gain after the microphone can lower the limit
_CALM_DB = -25.0  # against full scale: a laptop hears a shout at its own table louder than this
_RAISED_DB = 6.0  # over the same player's ordinary talk

CLIPPING = "That was too loud for the microphone, which clipped. Sit further back or turn its level down."
CALM = "That sounded calm or quiet. Shout as you would in the game, from your own seat."


@dataclass(frozen=True, slots=True)
class Voice:
    """A player's enrolment, as clips that `check_sample` cut. It has at least one GAWP."""

    player: str
    gawps: tuple[Array, ...]
    others: tuple[Array, ...] = ()


@dataclass(frozen=True, slots=True)
class VoiceSample:
    samples: Array  # a clip round one word, at hearing's own rate
    warnings: tuple[str, ...] = ()


def check_sample(samples: Array, rate: int, talk_db: float | None = None) -> VoiceSample:
    """Return the loudest word of a recording.

    `talk_db`, from `measure_talk`, makes a calm voice easier to tell.
    """
    return split_samples(samples, rate, talk_db)[0]


def split_samples(samples: Array, rate: int, talk_db: float | None = None) -> list[VoiceSample]:
    """Return each word of a recording in which they are shouted with pauses between, loudest first."""
    sound = _prepared(samples, rate)
    loudness = levels(sound)
    unused, words = loudness.copy(), []
    while unused[peak := int(unused.argmax())] >= loudness.max() - _SAME_EFFORT_DB:
        unused[max(0, peak - 2 * REACH) : peak + 2 * REACH] = -np.inf
        # A recording may be trimmed to the word, and then holds no hush to stand out from.
        if stands_out(loudness, peak) or (len(loudness) < 2 * REACH and stands_out(_hushed(loudness), peak)):
            calm = loudness[peak] < (_CALM_DB if talk_db is None else talk_db + _RAISED_DB)
            words.append((clip_at(sound, peak), calm))
    if not words:
        raise GawpError("no shout can be heard in the recording. Shout once, close to the microphone")
    clipping = (CLIPPING,) * _clips(samples)
    return [VoiceSample(clip, clipping + (CALM,) * bool(calm)) for clip, calm in words]


def measure_talk(samples: Array, rate: int) -> float:
    """Return the level of ordinary talk in a recording of it, in dB against full scale."""
    return talk_level(levels(_prepared(samples, rate)))


def _prepared(samples: Array, rate: int) -> Array:
    if len(samples) > LONGEST_RECORDING * rate > 0:
        raise GawpError(f"the recording is too long: the limit is {LONGEST_RECORDING:.0f} seconds")
    sound = Resampler().convert(samples, rate)
    return np.pad(sound, (0, max(0, WINDOW - len(sound))))


def _hushed(loudness: Array) -> Array:
    return np.pad(loudness, (0, REACH), constant_values=-100)


def _clips(samples: Array) -> bool:
    sizes = np.abs(np.nan_to_num(samples))
    return bool(np.count_nonzero(sizes >= _AT_THE_LIMIT * sizes.max()) >= _CLIPPED)
