"""Make the examples that the word net learns from: `python -m training.shouts DIR [--piper MODELS]`.

Synthesised speech is kept in DIR, so a second run only mixes it anew.
"""

import argparse
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np

from gawp._arrays import Array
from gawp.hearing._spectra import CLIP, HOP, RATE, band_energies, clip_at, levels
from synthetic.audio.acoustics import at_level, echo, mix, pink_noise, reverberate, slap
from synthetic.audio.speech import Speaker, hasten, random_speakers, say, strain

GAWPS = ("Gawp!", "Gawp!", "Gawp.", "Gawp?", "Gaup!", "Gop!")  # the last is how much of America says it
NEAR_WORDS = """stop top drop pop shop hop swap go got gone god gosh good goal call caught talk walk
    bought what not no oh wow ow up cup gap more four saw draw door all off odd hot lot dog ball
    taught thought hope nope"""
FAR_WORDS = """yes yeah hey mine me here there snap pair three red blue yellow wait deal card cheat foul quick
    now why who ouch ah help please sorry again hooray wrong right found grab bingo never gotcha"""
PHRASES = (
    "got it", "got one", "got you", "oh no", "go on", "come on", "caught you", "stop it",
    "not that", "no way", "go away", "hold on", "my go", "all gone", "saw it", "what now",
    "too slow", "ho ho", "get off", "oh dear",
)  # fmt: skip
GAWP, OTHER, TALK = range(3)


def utter(speaker: Speaker, random: np.random.Generator) -> list[tuple[int, Array]]:
    """One speaker's share: a few GAWPs, three times as many other calls, and a rambling sentence."""
    near, far = NEAR_WORDS.split(), FAR_WORDS.split()
    calls = [*random.choice(near, 5), *random.choice(far, 2), *random.choice(PHRASES, 2)]
    texts = [(GAWP, text) for text in random.choice(GAWPS, 3)] + [(OTHER, f"{text}!") for text in calls]
    texts.append((TALK, " ".join(random.choice([*near, *far, *PHRASES, *["the", "is", "a"] * 15], 9))))
    speaker = replace(speaker, pitch=random.uniform(0.8, 1.2))
    return [
        (kind, np.float16(say(speaker, str(text), random.uniform(0.9, 1.9), random.uniform(0.6, 1.25))))
        for kind, text in texts
    ]


def speech_of(path: Path, count: int, piper: Path | None) -> list[tuple[int, Array]]:
    if not path.exists():
        random = np.random.default_rng(1000)
        speakers = [speaker for _ in range(count // 6) for speaker in random_speakers(random, 6, piper)]
        path.write_bytes(pickle.dumps([said for speaker in speakers for said in utter(speaker, random)]))
    return pickle.loads(path.read_bytes())


def example(kind: int, speech: list[list[Array]], noise: Array, random: np.random.Generator) -> Array:
    """Band energies of one loud moment, in a random room, over random talk."""

    def voice(kind: int) -> Array:
        sound = np.float32(speech[kind][random.integers(len(speech[kind]))])
        sound = hasten(sound, random.uniform(0.88, 1.42))
        sound = sound[random.integers(max(1, len(sound) - CLIP)) :][:CLIP]
        return strain(sound, random) if random.random() < 0.7 else sound

    sound = np.zeros(round(1.7 * RATE))
    loud = slap(random) if kind == OTHER and random.random() < 0.03 else voice(kind)
    mix(sound, 0.1 if kind == TALK else 0.45, at_level(loud, 0))
    if kind != TALK and random.random() < 0.08:  # two players at once
        mix(sound, 0.45 + random.uniform(0, 0.25), at_level(voice(kind), random.uniform(-8, 2)))
    if random.random() < 0.7:
        mix(sound, random.uniform(0, 0.6), at_level(voice(TALK), random.uniform(-22, -3)))
    sound = at_level(reverberate(sound, echo(random.uniform(0.1, 0.7), random.uniform(-25, 2), random)), 0)
    sound = sound[: round(1.7 * RATE)]
    sound += noise[random.integers(len(noise) - len(sound)) :][: len(sound)] * 10 ** random.uniform(
        -2.6, -0.7
    )
    if random.random() < 0.15:
        sound = np.clip(sound * random.uniform(0.5, 4), -1, 1)
    start = round(0.4 * RATE / HOP)
    peak = start + int(levels(sound[start * HOP :][: round(0.7 * RATE)]).argmax())
    return band_energies(clip_at(sound, peak))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--piper", type=Path, help="a folder of Piper voices to add; needs piper-tts")
    parser.add_argument("--examples", type=int, default=24000)
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    said = speech_of(args.folder / "speech.pickle", 240, None)
    if args.piper:
        said += speech_of(args.folder / "piper.pickle", 48, args.piper) * 2
    speech = [[sound for its_kind, sound in said if its_kind == kind] for kind in (GAWP, OTHER, TALK)]
    random = np.random.default_rng(1001)
    noise = at_level(pink_noise(30, random), 0)
    kinds = random.choice(3, args.examples, p=[0.35, 0.5, 0.15])
    energies = np.array([example(kind, speech, noise, random) for kind in kinds])
    np.savez(args.folder / "examples.npz", energies=energies, gawp=kinds == GAWP)


if __name__ == "__main__":
    main()
