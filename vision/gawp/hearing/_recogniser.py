"""Deciding whether a loud moment was GAWP, and whose."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from gawp.common import Array, softmax, weights_file
from gawp.hearing._embedding import Embedding, embed, unit
from gawp.hearing._enrolment import Voice

THRESHOLDS_FILE = "listener.json"

# A wrong name is worse than none, since the arm that takes the cards will tell.
_SURE_OF_NAME = 0.9  # the least chance that one player shouted, and that it was this one
_UNEXPECTED_VOICES = 1.0  # people in the room whom nobody has listed
_UNLIKE = 0.3  # the likeness of a word to the nearest of a few unrelated ones
_FEWEST_SAMPLES = 2  # from play, before they name a player: one may have been a rival's shout


@dataclass(frozen=True, slots=True)
class Thresholds:
    """Fitted by `training/listening.py`, on people whom the network was not trained on."""

    gawp_odds: float  # above which the network's word is taken for it
    clue_weights: Sequence[float]  # of each of `ShoutRecogniser.clues`
    enrolled_odds: float  # their weighted sum, above which it is the enrolled word
    voice_slope: float  # log-odds that two voices are one person's, for each unit of their likeness
    voice_even: float  # the likeness at which those odds are even


def load_thresholds() -> Thresholds:
    return Thresholds(**json.loads(weights_file(THRESHOLDS_FILE).read_bytes()))


class ShoutRecogniser:
    def __init__(self, voices: Sequence[Voice], thresholds: Thresholds | None = None) -> None:
        self._thresholds = thresholds or load_thresholds()
        gawps = {voice.player: list(map(embed, voice.gawps)) for voice in voices}
        others = {voice.player: list(map(embed, voice.others)) for voice in voices}
        # Each player's own way of saying it, their voice as they do, and the whole family's way.
        self._ways = {name: _centre([gawp.word for gawp in own]) for name, own in gawps.items()}
        self._shouting = [_centre([gawp.voice for gawp in own]) for own in gawps.values()]
        self._family_way = _centre([gawp.word for gawp in chain(*gawps.values())]) if gawps else np.zeros(0)
        self._other_words = [other.word for own in others.values() for other in own]
        self._enrolled = {name: [each.voice for each in gawps[name] + others[name]] for name in gawps}
        self.learn({})

    def learn(self, samples: Mapping[str, Sequence[Array]], players: Collection[str] = ()) -> None:
        """Know voices by these embeddings too, in place of any earlier ones. `players` may all shout."""
        enough = {name: own for name, own in samples.items() if len(own) >= _FEWEST_SAMPLES}
        self._voices = {
            name: _centre([*self._enrolled.get(name, ()), *samples.get(name, ())])
            for name in (*self._enrolled, *enough)
        }
        self._strangers = _UNEXPECTED_VOICES + len(set(players) - self._voices.keys())

    def is_gawp(self, heard: Embedding) -> bool:
        """Return whether it is GAWP as most people say it, or as these players enrolled it."""
        thresholds = self._thresholds
        if heard.gawp_odds > thresholds.gawp_odds:
            return True
        return bool(self._ways and self.clues(heard) @ thresholds.clue_weights > thresholds.enrolled_odds)

    def clues(self, heard: Embedding) -> Array:
        """Return five likenesses to what was enrolled. Somebody must have enrolled.

        The word is set against the likeliest speaker's GAWP, the nearest of anybody's, the whole family's,
        and the nearest other word. The voice is set against the nearest player's as they shouted GAWP.
        """
        voices = self.voice_likenesses(heard)
        ways = {name: float(heard.word @ way) for name, way in self._ways.items()}
        return np.array([
            ways[max(ways, key=voices.__getitem__)],
            max(ways.values()),
            heard.word @ self._family_way,
            max([_UNLIKE, *(float(heard.word @ word) for word in self._other_words)]),
            max(float(heard.voice @ voice) for voice in self._shouting),
        ])  # fmt: skip

    def voice_likenesses(self, heard: Embedding) -> dict[str, float]:
        return {name: float(heard.voice @ voice) for name, voice in self._voices.items()}

    def player(self, heard: Embedding) -> str | None:
        """Return who shouted, if that is sure."""
        likenesses, thresholds = self.voice_likenesses(heard), self._thresholds
        odds = [thresholds.voice_slope * (each - thresholds.voice_even) for each in likenesses.values()]
        chances = softmax(np.array([*odds, np.log(self._strangers)])) * heard.chance_alone
        return next(
            (name for name, chance in zip(likenesses, chances, strict=False) if chance >= _SURE_OF_NAME), None
        )


def _centre(vectors: Sequence[Array]) -> Array:
    return unit(np.mean(vectors, axis=0))
