"""Spoken words by real people, from a folder in one of two layouts.

- As the Speech Commands set is: `WORD/SPEAKER_nohash_N.wav`.
- One recording for each speaker, `SPEAKER.opus` or any other kind, with `words.tsv`. Its columns are
  `speaker`, `start` and `word`, and each word has 1.5 seconds to itself.
"""

import csv
import hashlib
import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from gawp.capture._sound import read_whole_sound
from gawp.common._arrays import Array
from gawp.hearing._resampling import Resampler
from gawp.hearing._spectra import HOP, RATE, WINDOW, levels

GAWP = "gawp"

_SLOT_SECONDS = 1.5
_LONGEST_SECONDS = 3600
_MOST_OF_A_SPEAKER = (
    60  # words. The whole of Speech Commands would not fit in memory, and voices matter more.
)
_HELD_OUT = 5  # one speaker in so many is never trained on
_AUDIBLE_DB = 30.0  # under its peak, where a word begins and ends
_MARGIN = 4  # frames kept beyond that
_VOWEL_DB = 7.0  # under the peak, where the vowel does
_GLIDE = 2 * HOP  # samples of the vowel that go with its consonant
_FADE = HOP  # samples over which one piece gives way to the next

# The words that lend a spliced word its first consonant, its vowel and its end.
_GAWP_PARTS = (
    ("go", "stop", "stop"),
    ("go", "off", "stop"),
    ("go", "on", "stop"),
    ("go", "off", "up"),
    ("go", "stop", "stop"),
)
# Other words are spliced too, so that a splice is no sign of GAWP. None is so near that it could be one.
_OTHER_PARTS = {
    "go": ("go", "no", "no"), "no": ("no", "go", "go"), "stop": ("stop", "off", "stop"),
    "gone": ("go", "on", "on"), "guess": ("go", "yes", "yes"), "geft": ("go", "left", "left"),
    "gight": ("go", "right", "right"), "stow": ("stop", "go", "go"), "stuff": ("stop", "up", "off"),
    "nop": ("no", "stop", "stop"), "rop": ("right", "stop", "stop"), "yop": ("yes", "stop", "stop"),
    "night": ("no", "right", "right"), "low": ("left", "go", "go"), "yup": ("yes", "up", "up"),
}  # fmt: skip

Words = dict[str, list[Array]]  # one speaker's recordings of each word


class Corpus(NamedTuple):
    training: dict[str, Words]  # by speaker
    held_out: dict[str, Words]
    provenance: dict[str, object]


@cache
def read_corpus(folder: Path) -> Corpus:
    """Return the folder's speakers, each of whom is held out or not by their name alone."""
    speakers, digest = defaultdict[str, Words](dict), hashlib.sha256()
    recordings = _from_table(folder) if (folder / "words.tsv").is_file() else _from_word_folders(folder)
    for speaker, word, sound in recordings:
        speakers[speaker].setdefault(word, []).append(_trimmed(sound))
        digest.update(f"{speaker} {word}\n".encode())
    if not speakers:
        sys.exit(f"{folder} has no words.tsv, and no recordings named WORD/SPEAKER_nohash_N.wav.")
    held_out = {name: words for name, words in speakers.items() if _rank(name) % _HELD_OUT == 0}
    provenance = {
        "words": sum(len(sounds) for words in speakers.values() for sounds in words.values()),
        "speakers": len(speakers),
        "held_out_speakers": len(held_out),
        "list_sha256": digest.hexdigest(),
    }
    return Corpus({name: speakers[name] for name in speakers if name not in held_out}, held_out, provenance)


def _rank(name: str) -> int:
    return int.from_bytes(hashlib.sha256(name.encode()).digest()[:4])


def _read(path: Path) -> Array:
    sound = read_whole_sound(path, limit=_LONGEST_SECONDS)
    return Resampler().convert(sound.samples, sound.rate)


def _from_table(folder: Path) -> Iterator[tuple[str, str, Array]]:
    rows = defaultdict(list)
    with (folder / "words.tsv").open(encoding="utf-8-sig", newline="") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            rows[row["speaker"]].append(row)
    files = {file.stem: file for file in folder.iterdir()}
    for speaker, own in rows.items():
        if speaker not in files:
            sys.exit(f"{folder} has no recording of the speaker {speaker}.")
        sound = _read(files[speaker])
        for row in own:
            yield (
                speaker,
                row["word"],
                sound[round(float(row["start"]) * RATE) :][: round(_SLOT_SECONDS * RATE)],
            )


def _from_word_folders(folder: Path) -> Iterator[tuple[str, str, Array]]:
    files = defaultdict(list)
    for file in sorted(folder.glob("*/*_nohash_*.wav")):
        files[file.name.partition("_")[0]].append(file)
    for speaker, own in files.items():
        own.sort(key=lambda file: _rank(file.parent.name))  # The repeats of a word stay together.
        for file in own[:_MOST_OF_A_SPEAKER]:
            yield speaker, file.parent.name, _read(file)


def _trimmed(sound: Array) -> Array:
    sound = np.pad(sound, (0, WINDOW))
    loudness = levels(sound)
    audible = np.flatnonzero(loudness >= loudness.max() - _AUDIBLE_DB)
    # A hiss or a burst lies outside the band that the levels measure, so the margin before is longer.
    return sound[max(0, audible[0] - 3 * _MARGIN) * HOP : (audible[-1] + 2 * _MARGIN) * HOP + WINDOW]


def spliced_gawps(words: Words, rng: Generator) -> list[Array]:
    """Return a GAWP in this speaker's voice for each way in which their words can make one."""
    return [_splice(words, parts, rng) for parts in _GAWP_PARTS if set(parts) <= words.keys()]


def spliced_others(words: Words, rng: Generator, count: int) -> list[tuple[str, Array]]:
    possible = [word for word, parts in _OTHER_PARTS.items() if set(parts) <= words.keys()]
    return [
        (str(word), _splice(words, _OTHER_PARTS[word], rng)) for word in rng.permutation(possible)[:count]
    ]


def _splice(words: Words, parts: tuple[str, str, str], rng: Generator) -> Array:
    chosen = {word: words[word][rng.integers(len(words[word]))] for word in parts}
    first, middle, last = (chosen[word] * 10 ** (-levels(chosen[word]).max() / 20) for word in parts)
    # The joints wander, so that no one kind of them can be learnt.
    consonant = _vowel(first)[0] + rng.integers(-_GLIDE, 2 * _GLIDE)
    start, end = _vowel(middle)
    start += rng.integers(-_GLIDE, max(_GLIDE, (end - start) // 3))
    pieces = first[: consonant + _FADE], middle[start : max(start, end) + _FADE], last[_vowel(last)[1] :]
    sound, rising = pieces[0], np.linspace(0, 1, _FADE)
    for piece in (np.pad(piece, (0, max(0, _FADE - len(piece)))) for piece in pieces[1:]):
        joint = sound[-_FADE:] * (1 - rising) + piece[:_FADE] * rising
        sound = np.concatenate([sound[:-_FADE], joint, piece[_FADE:]])
    return sound / np.abs(sound).max()


def _vowel(sound: Array) -> tuple[int, int]:
    """Return the samples at which the steady part of the vowel begins and ends."""
    loudness = levels(sound)
    loud = np.flatnonzero(loudness >= loudness.max() - _VOWEL_DB) * HOP + WINDOW // 2
    return int(loud[0]) + _GLIDE, int(max(loud[-1] - _GLIDE, loud[0] + 2 * _GLIDE))
