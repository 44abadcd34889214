"""Finding the moments that stand out from the table talk. Only these are worth recognising."""

from dataclasses import dataclass

import numpy as np

from gawp.common import Array
from gawp.hearing._spectra import CLIP, HOP, RATE, REACH, SMOOTHING, WINDOW, levels

_STEP = 10  # frames taken in at a time, so that how the sound was cut into pieces changes nothing

_MEMORY = 3000  # frames: 30 s, which outlasts the hush while everyone searches the cards
_TALK_PERCENTILE = 85  # of recent levels: the vowels of ordinary talk
_HUSH_PERCENTILE = 15  # the room between words
_OVER_TALK_DB = 4.0  # a weak shout across the table; nearby talk gets this far too, and is told by its words
_OVER_HUSH_DB = 10.0
_QUIETEST_DB = -55.0  # against full scale: below this is only a microphone's own hiss
_SUMMIT = 35  # frames either side within which a peak is the loudest, so that a word has just one
_WORD_DB = 12.0  # under its peak, where a word begins and ends
_ONSET_DB = 9.0  # under its peak, where it is timed: any deeper, and talk that runs into it would count
_SHORTEST_WORD = 10  # frames; a knock or a clap is over sooner
_LONGEST_RISE = 150  # frames from the start of a word to its peak
_SWELL_DB = 4.0  # by which one unbroken cry may grow; any more is a new voice over it
_ECHO = 25  # frames for which the room goes on ringing after muting ends
_LAG = REACH + SMOOTHING  # frames from a peak until all of its clip has come


@dataclass(frozen=True, slots=True)
class Peak:
    t: float  # seconds: when the sound began
    over_talk_db: float
    clip: Array  # `CLIP` samples round its loudest moment


def _word_span(loudness: Array, peak: int, depth_db: float = _WORD_DB) -> tuple[int, int]:
    """Return the first frame of the unbroken sound round a peak, and the frame after its last."""
    quiet = np.flatnonzero(loudness < loudness[peak] - depth_db)
    return int(quiet[quiet < peak].max(initial=-1)) + 1, int(quiet[quiet > peak].min(initial=len(loudness)))


def talk_level(loudness: Array) -> float:
    return float(np.percentile(loudness, _TALK_PERCENTILE))


def stands_out(loudness: Array, peak: int) -> bool:
    """Return whether a peak is clear of the room's noise and lasts as long as a word."""
    start, end = _word_span(loudness, peak)
    floor = max(float(np.percentile(loudness, _HUSH_PERCENTILE)) + _OVER_HUSH_DB, _QUIETEST_DB)
    return bool(loudness[peak] >= floor) and end - start >= _SHORTEST_WORD


class Gate:
    def __init__(self) -> None:
        self._pending: Array = np.empty(0, np.float32)
        self._recent: Array = np.zeros(CLIP + (_STEP + _LAG) * HOP, np.float32)
        self._levels: Array = np.empty(0, np.float32)
        self._muted: Array = np.empty(0, bool)  # for each of the levels
        self._frames = 0  # so far
        self._last_peak, self._last_db = -1, 0.0

    def push(self, samples: Array, muted: bool = False) -> list[Peak]:
        """Take in sound at `RATE`, and return its peaks.

        Each comes out a little over half a second after it happened.

        Muted sound starts no peak, and does not count as talk that later shouts must rise above.
        """
        pending, size = np.concatenate([self._pending, samples]), _STEP * HOP
        whole = len(pending) - len(pending) % size
        self._pending = pending[whole:]
        peaks = [self._step(pending[start : start + size], muted) for start in range(0, whole, size)]
        return [peak for peak in peaks if peak]

    def _step(self, samples: Array, muted: bool) -> Peak | None:
        self._recent = np.concatenate([self._recent[len(samples) :], samples])
        edge = SMOOTHING // 2  # frames at each end whose smoothing lacks a neighbour
        fresh = levels(self._recent[-((_STEP + 2 * edge - 1) * HOP + WINDOW) :])[edge:-edge]
        self._levels = np.concatenate([self._levels[-_MEMORY:], fresh])
        self._muted = np.concatenate([self._muted[-_MEMORY:], np.full(_STEP, muted)])
        self._frames += _STEP
        first = len(self._levels) - _LAG - _STEP
        if first + _STEP <= 0:
            return None
        first = max(first, 0)
        peak = first + int(self._levels[first:-_LAG].argmax())
        if self._levels[peak] < self._levels[max(0, peak - _SUMMIT) : peak + _SUMMIT].max():
            return None
        return self._examine(peak)

    def _examine(self, peak: int) -> Peak | None:
        loudness, forgotten = self._levels, self._frames - len(self._levels)
        start, end = _word_span(loudness, peak, _ONSET_DB)
        if self._muted[max(0, start - _ECHO) : peak + 1].any() or not stands_out(loudness, peak):
            return None
        talk = np.delete(loudness, slice(start, end))[~np.delete(self._muted, slice(start, end))]
        over_talk = float(loudness[peak]) - (talk_level(talk) if len(talk) else _QUIETEST_DB)
        same_cry = forgotten + start <= self._last_peak and loudness[peak] < self._last_db + _SWELL_DB
        if over_talk < _OVER_TALK_DB or same_cry:
            return None
        self._last_peak, self._last_db = forgotten + peak, float(loudness[peak])
        later = (len(loudness) - peak - REACH + SMOOTHING // 2) * HOP
        t = (forgotten + max(start, peak - _LONGEST_RISE) - SMOOTHING // 2) * HOP / RATE
        return Peak(max(t, 0.0), over_talk, self._recent[-later - CLIP : -later].copy())
