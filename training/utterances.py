"""What the listener's network learns from: each word as people of four sizes would say it and shout it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import parselmouth
from numpy.random import Generator

from gawp.common._arrays import Array
from gawp.hearing._spectra import HOP, RATE, WINDOW, band_energies, levels
from synthetic.audio.acoustics import at_level, echo, reverberate, slap
from synthetic.audio.speech import ACCENTS, Speaker, hasten, say, strain
from training.words import GAWP, Words, spliced_gawps, spliced_others

SIZES = (
    0.9,
    1.0,
    1.13,
    1.28,
)  # by which every frequency is multiplied: from a large adult to a young child
STEPS = 80  # of 20 ms that are kept of an utterance, with its loudest in the middle
DB_PER_LEVEL = 0.3  # of a stored spectrum, in which 255 is the loudest band
TALK, KNOCK = "(talk)", "(knock)"
UNHEARD_WORD = "down"  # is never trained on, so that it can stand for a word that people say their own way

_SPELLINGS = ("Gawp!", "Gawp!", "Gawp.", "Gawp?", "Gaup!", "Gop!")  # the last is how much of America says it
_NEAR_WORDS = """stop top drop pop shop hop swap go got gone god gosh good goal call caught talk walk
    bought what not no oh wow ow up cup gap more four saw draw door all off odd hot lot dog ball
    taught thought hope nope on"""
_FAR_WORDS = """yes yeah hey mine me here there snap pair three red blue yellow wait deal card cheat foul
    quick now why who ouch ah help please sorry again hooray wrong right left found grab bingo never gotcha"""
_PHRASES = (
    "got it", "got one", "got you", "oh no", "go on", "come on", "caught you", "stop it",
    "not that", "no way", "go away", "hold on", "my go", "all gone", "saw it", "what now",
    "too slow", "ho ho", "get off", "oh dear",
)  # fmt: skip
_PITCH_RANGE = (70, 500)  # Hz, of calm speech


class Utterance(NamedTuple):
    word: str
    size: int  # its index in `SIZES`
    shouted: bool
    spectrum: Array  # `STEPS` × bands, uint8


def said_by_a_person(words: Words, rng: Generator) -> Iterator[tuple[str, Array]]:
    """Yield their own words, words that are spliced from those, and a run of them as talk."""
    words = {word: sounds for word, sounds in words.items() if word != UNHEARD_WORD}
    own = [(word, sound) for word, sounds in words.items() for sound in sounds]
    yield from own
    yield from ((GAWP, sound) for sound in spliced_gawps(words, rng))
    yield from spliced_others(words, rng, 4)
    if len(own) >= 4:
        sounds = (own[at][1] for at in rng.permutation(len(own))[:4])
        yield TALK, np.concatenate([sound[len(sound) // 5 : -len(sound) // 4] for sound in sounds])
    if rng.random() < 0.2:
        yield KNOCK, slap(rng)


def said_by_a_synthesiser(speaker: Speaker, count: int, rng: Generator) -> Iterator[tuple[str, Array]]:
    """Yield the words of a made-up person, who has that voice at a pitch and size of their own."""
    speaker, size = replace(speaker, pitch=rng.uniform(0.8, 1.3)), rng.uniform(0.94, 1.06)
    near, far = _NEAR_WORDS.split(), _FAR_WORDS.split()
    for _ in range(count):
        if (luck := rng.random()) < 0.18:
            word, text = GAWP, rng.choice(_SPELLINGS)
        elif luck < 0.3:
            word, text = TALK, " ".join(rng.choice([*near, *far, *_PHRASES, *["the", "is", "a"] * 15], 6))
        else:
            word = str(rng.choice([*near, *near, *far, *_PHRASES]))
            text = f"{word}!"
        voice = f"{rng.choice(ACCENTS)}+{speaker.voice}" if speaker.engine == "espeak" else speaker.voice
        sound = say(replace(speaker, voice=voice), str(text), rng.uniform(0.9, 1.15), rng.uniform(0.7, 1.2))
        yield word, hasten(sound, size)


def utterances(said: Iterator[tuple[str, Array]], rng: Generator) -> list[Utterance]:
    """Return one speaker's words in every size, calm and shouted, each in a room of its own."""
    made, rise = [], rng.uniform(1.15, 1.95)  # of this speaker's pitch in a shout
    for word, sound in said:
        shouts = [raised(sound, rise * rng.uniform(0.88, 1.12), rng) for _ in range(2)]
        for size, factor in enumerate(SIZES):
            for shouted, voice in ((False, sound), (True, shouts[size % 2])):
                voice = hasten(voice, factor * rng.uniform(0.985, 1.015))
                strained = rng.random() < (0.8 if shouted else 0.1)
                made.append(
                    Utterance(word, size, shouted, _stored(strain(voice, rng) if strained else voice, rng))
                )
    return made


def raised(sound: Array, rise: float, rng: Generator) -> Array:
    """Return speech with its pitch multiplied by `rise`, slightly higher formants and another pace."""
    call, seconds = parselmouth.praat.call, len(sound) / RATE
    parselmouth.praat.run(f"random_initializeWithSeedUnsafelyButPredictably ({rng.integers(2**31)})")
    speech = call(parselmouth.Sound(np.float64(sound), RATE), "To Manipulation", 0.01, *_PITCH_RANGE)
    formants, glide = (
        rng.uniform(1.0, 1.07),
        rng.normal(0, 0.25),
    )  # The glide is the log of a change a second.
    pitch, pace = call(speech, "Extract pitch tier"), call(speech, "Extract duration tier")
    call(pitch, "Formula", f"self * {rise / formants} * exp({glide} * (x - {seconds / 2}))")
    call(pace, "Add point", 0, formants * rng.uniform(0.9, 1.45))
    call([speech, pitch], "Replace pitch tier")
    call([speech, pace], "Replace duration tier")
    return hasten(call(speech, "Get resynthesis (overlap-add)").values[0], formants)


def in_a_room(sound: Array, rng: Generator) -> Array:
    """Return it with an echo, at 0 dB. Most rooms are mild, and some ring."""
    response = echo(rng.uniform(0.1, 0.7), rng.triangular(-30, -14, 2), rng)
    return at_level(reverberate(sound, response)[: len(sound) + len(response)], 0)


def _stored(sound: Array, rng: Generator) -> Array:
    sound = in_a_room(sound, rng)
    if rng.random() < 0.12:  # an overdriven microphone
        sound = np.clip(sound * rng.uniform(0.5, 4), -1, 1)
    peak = int(levels(sound).argmax())
    length = 2 * STEPS * HOP + WINDOW - HOP
    energies = band_energies(np.pad(sound, (STEPS * HOP, length))[peak * HOP :][:length])
    decibels = 10 * np.log10(energies / energies.max() + 1e-10)
    return np.clip(np.rint(255 + decibels / DB_PER_LEVEL), 0, 255).astype(np.uint8)
