"""Enrolled voices: a folder for each player, of `gawp-*` and `other-*` recordings.

Our own folders have a safe name, and the player's true one in a versioned `voice.json`.
A folder without that file is named for its player.
"""

import hashlib
import io
import json
import re
import shutil
import wave
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal, TypeAlias

import numpy as np

from gawp.capture import read_whole_sound
from gawp.common import GawpError
from gawp.hearing import LONGEST_RECORDING, RATE, Voice, VoiceSample, check_sample
from gawp.store._files import data_home, read_text, write_whole

Word: TypeAlias = Literal["gawp", "other"]
Warn: TypeAlias = Callable[[str], None]

_VERSION = 1
_LABEL = "voice.json"
_LABEL_BYTES = 10_000
_LONGEST_NAME = 100  # characters
_SAMPLES_USED = 12  # the newest of each word; more add cost and no accuracy


def voices_folder() -> Path:
    return data_home() / "voices"


def load_voices(folder: Path | None = None, warn: Warn = lambda _: None) -> list[Voice]:
    """Return everyone with a usable GAWP, by name. What cannot be used is left as it is, and given to `warn`.

    A `folder` other than our own must hold somebody, and its poor recordings draw a warning too.
    """
    if folder and not folder.is_dir():
        raise GawpError(f"{folder}: no such folder of voices")
    voices = []
    for player, home in sorted(_players(folder or voices_folder(), warn)):
        gawps, others = (list(_samples(home, word, warn)) for word in ("gawp", "other"))
        for warning in sorted({warning for sample in gawps for warning in sample.warnings if folder}):
            warn(f"a recording of {player}: {warning}")
        if gawps:
            voices.append(Voice(player, *(tuple(s.samples for s in kind) for kind in (gawps, others))))
        else:
            warn(f"{home}: no usable gawp-* recording, so {player} will not be named")
    if folder and not voices:
        raise GawpError(f"{folder}: no voices: it needs a folder for each player, of gawp-* recordings")
    return voices


def check_name(player: str) -> None:
    if not player.strip() or len(player) > _LONGEST_NAME:
        raise GawpError(f"a player's name must have 1 to {_LONGEST_NAME} characters, not {player[:30]!r}")


def save_sample(player: str, word: Word, sample: VoiceSample) -> None:
    """Add a recording to a player's voice."""
    check_name(player)
    home = _home_of(player)
    if (home / _LABEL).exists():
        _player_of(home)  # a damaged or newer voice is refused, not added to
    else:
        write_whole(home / _LABEL, json.dumps({"version": _VERSION, "player": player}).encode())
    number = max(map(_number, _recordings(home, word)), default=0) + 1
    write_whole(home / f"{word}-{number}.wav", _as_wav(sample))


def forget_voice(player: str) -> bool:
    """Delete a player's recordings, and say whether there were any."""
    home = _home_of(player)
    if not home.is_dir():
        return False
    try:
        shutil.rmtree(home)
    except OSError as error:
        raise GawpError(f"{home}: cannot delete: {error.strerror}") from None
    return True


def _home_of(player: str) -> Path:
    # The digest keeps apart names that differ only in case or in letters that a file's name cannot hold.
    digest = hashlib.sha256(player.encode(errors="surrogatepass")).hexdigest()[:8]
    ours = voices_folder() / f"{re.sub('[^a-z0-9]', '', player.lower())[:20] or 'player'}-{digest}"
    return next((home for name, home in _players(voices_folder(), lambda _: None) if name == player), ours)


def _players(folder: Path, warn: Warn) -> Iterator[tuple[str, Path]]:
    for home in _contents(folder):
        if home.is_dir() and not home.name.startswith((".", "__MACOSX")):
            try:
                yield _player_of(home), home
            except GawpError as error:
                warn(str(error))


def _player_of(home: Path) -> str:
    label = home / _LABEL
    if not label.exists():
        return home.name
    with suppress(ValueError, RecursionError):
        match json.loads(read_text(label, _LABEL_BYTES)):
            case {"version": int(version)} if version > _VERSION:
                raise GawpError(f"{label}: made by a newer Gawp. Update Gawp to use this voice")
            case {"version": int(), "player": str(player)}:
                return player
    raise GawpError(f"{label}: damaged. Delete its folder and enrol the player again")


def _samples(home: Path, word: str, warn: Warn) -> Iterator[VoiceSample]:
    for path in _recordings(home, word)[-_SAMPLES_USED:]:
        try:
            sound = read_whole_sound(path, LONGEST_RECORDING)
        except GawpError as error:
            warn(str(error))
            continue
        try:
            yield check_sample(sound.samples, sound.rate)
        except GawpError as error:
            warn(f"{path}: {error}")


def _recordings(home: Path, word: str) -> list[Path]:
    paths = [path for path in _contents(home) if path.name.lower().startswith(word)]
    return sorted((path for path in paths if path.suffix.lower() not in (".json", ".txt")), key=_number)


def _contents(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError:
        return []


def _number(path: Path) -> int:
    return int(re.sub("[^0-9]", "", path.stem) or 0)


def _as_wav(sample: VoiceSample) -> bytes:
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((np.clip(sample.samples, -1, 1) * 32767).astype("<i2").tobytes())
    return buffer.getvalue()
