"""Made-up people who can talk and shout, from the speech synthesisers espeak-ng, flite and Piper."""

import subprocess
import tempfile
import wave
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from gawp.common._arrays import Array
from gawp.hearing._spectra import RATE

ACCENTS = ("en-us", "en-gb", "en-gb-scotland", "en-gb-x-rp", "en-029", "en-gb-x-gbclan", "en-us-nyc")
_ESPEAK = ("m1", "m2", "m3", "m4", "m7", "f1", "f2", "f3", "f4", "f5", "Annie", "Andy", "klatt", "steph")
_FLITE = {"slt": 170, "awb": 125, "rms": 100, "kal16": 95}  # voice -> its usual pitch in Hz


@dataclass(frozen=True, slots=True)
class Speaker:
    engine: str  # "espeak", "flite" or "piper"
    voice: str  # the engine's name for it; for Piper, the path of a model
    smallness: float  # every frequency is multiplied by this: 1 for an adult, 1.3 for a young child
    pitch: float  # against the voice's own


STOCK_VOICES = (
    *(Speaker("espeak", variant, 1, 1) for variant in _ESPEAK),  # These still need an accent.
    *(Speaker("flite", voice, 1, 1) for voice in _FLITE),
)


def random_speakers(random: np.random.Generator, count: int, piper: Path | None = None) -> list[Speaker]:
    """Distinct people. With a folder of Piper models, all are made from those, as one family."""
    if piper:
        models = sorted(piper.rglob("*.onnx"))
        sizes = np.linspace(0.95, 1.35, count)
        return [Speaker("piper", str(models[n % len(models)]), size, 1) for n, size in enumerate(sizes)]
    voices = [("espeak", f"{random.choice(ACCENTS)}+{variant}") for variant in _ESPEAK]
    voices += [("flite", voice) for voice in _FLITE] * 2
    chosen = [voices[n] for n in random.choice(len(voices), count, replace=False)]
    return [Speaker(*voice, random.uniform(0.95, 1.3), random.uniform(0.85, 1.2)) for voice in chosen]


def talk(speaker: Speaker, text: str, random: np.random.Generator) -> Array:
    """Calm speech, at no particular level."""
    return hasten(_say_calmly(speaker, text), speaker.smallness * random.uniform(0.97, 1.03))


def shout(speaker: Speaker, text: str, random: np.random.Generator) -> Array:
    """Speech at a shout's higher pitch, a little different every time."""
    sound = say(speaker, text, pitch=random.uniform(1.25, 1.6), pace=random.uniform(0.8, 1.2))
    return strain(hasten(sound, speaker.smallness * random.uniform(1.0, 1.08)), random)


def strain(sound: Array, random: np.random.Generator) -> Array:
    """The brighter, harsher tone of a raised voice."""
    sound = np.convolve(sound, [1, -random.uniform(0.5, 0.9)])
    return np.tanh(random.uniform(0.5, 2) * sound / np.abs(sound).max())


@cache
def _say_calmly(speaker: Speaker, text: str) -> Array:
    return say(speaker, text, pitch=1, pace=1)


def say(speaker: Speaker, text: str, pitch: float, pace: float) -> Array:
    """The synthesiser's own output, with the silence cut off. Piper takes no pitch."""
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder, "speech.wav"))
        if speaker.engine == "piper":
            _run_piper(speaker.voice, text, pace, path)
        else:
            subprocess.run(_command(speaker, text, pitch * speaker.pitch, pace, path), check=True)
        with wave.open(path) as file:
            sound = np.frombuffer(file.readframes(file.getnframes()), np.int16) / 32768
            sound = hasten(sound, file.getframerate() / RATE)
    audible = np.flatnonzero(np.abs(sound) > 0.02 * np.abs(sound).max())
    return sound[audible[0] : audible[-1]]


def _command(speaker: Speaker, text: str, pitch: float, pace: float, path: str) -> list[str]:
    if speaker.engine == "espeak":
        settings = ["-p", f"{min(99, 50 + 80 * np.log(pitch)):.0f}", "-s", f"{160 * pace:.0f}"]
        return ["espeak-ng", "-v", speaker.voice, *settings, "-w", path, text]
    settings = ["--setf", f"int_f0_target_mean={_FLITE[speaker.voice] * pitch:.0f}"]
    settings += ["--setf", f"duration_stretch={1 / pace:.2f}"]
    text = text.replace("awp", "aup")  # flite would spell GAWP out, letter by letter
    return ["flite", "-voice", speaker.voice, *settings, "-t", text, "-o", path]


def _run_piper(model: str, text: str, pace: float, path: str) -> None:
    from piper import SynthesisConfig

    with wave.open(path, "wb") as file:
        _piper_voice(model).synthesize_wav(text, file, SynthesisConfig(length_scale=1 / pace))


@cache
def _piper_voice(model: str):
    import onnxruntime
    from piper import PiperVoice

    voice, options = PiperVoice.load(model), onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # for single words, more threads only spin
    voice.session = onnxruntime.InferenceSession(model, options)
    return voice


def hasten(sound: Array, factor: float) -> Array:
    """Play `factor` times as fast, with no aliasing."""
    padded = 1 << len(sound).bit_length()  # a length at which the transform is quick
    return np.fft.irfft(np.fft.rfft(sound, padded), 2 * round(padded / factor / 2))[
        : int(len(sound) / factor)
    ]
