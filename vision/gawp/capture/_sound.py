"""The sound of an audio file or a video, a piece at a time."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import av
import numpy as np

from gawp.capture._containers import open_container
from gawp.common import Array, GawpError

_GAP = 0.05  # seconds by which timestamps may stray before sound counts as missing; many are rounded
_LONGEST_GAP = 60.0  # seconds; a longer leap is a broken timestamp, not a silence


class NoSoundError(GawpError):
    """A readable file with no sound track."""


@dataclass(frozen=True, slots=True)
class Sound:
    samples: Array  # mono, float32, from -1 to 1
    rate: int  # Hz


def read_sound(path: Path) -> Iterator[Sound]:
    """Yield unbroken sound from time 0, which in a video is its first picture.

    Damaged stretches are silent.
    """
    try:
        with open_container(path) as container:
            if not container.streams.audio:
                raise NoSoundError(f"{path}: it has no sound track")
            yield from _unbroken(path, container)
    except (av.FFmpegError, OSError) as error:
        unopened = isinstance(error, (FileNotFoundError, PermissionError, IsADirectoryError))
        cause = str(error.strerror).lower() if unopened else "not a sound recording, or a damaged one"
        raise GawpError(f"{path}: {cause}") from None


def read_whole_sound(path: Path, limit: float) -> Sound:
    """Return a short recording in one piece. It is refused as soon as it passes `limit` seconds."""
    pieces, seconds = [], 0.0
    for sound in read_sound(path):
        pieces.append(sound.samples)
        seconds += len(sound.samples) / sound.rate
        if seconds > limit:
            raise GawpError(f"{path}: the recording is too long: the limit is {limit:.0f} seconds")
    return Sound(np.concatenate(pieces), sound.rate)


def _unbroken(path: Path, container: Any) -> Iterator[Sound]:
    first = (container.streams.video or container.streams.audio)[0]
    origin = float((first.start_time or 0) * first.time_base)
    position: float | None = None
    for frame in _decoded(container):
        samples, rate, position = _mono(frame), frame.sample_rate, position or 0.0
        gap = 0.0 if frame.time is None else frame.time - origin - position
        if _GAP < gap < _LONGEST_GAP:
            samples = np.concatenate([np.zeros(round(gap * rate), np.float32), samples])
        elif gap < -_GAP and position == 0:  # the sound began before the picture
            samples = samples[round(-gap * rate) :]
        position += len(samples) / rate
        yield Sound(samples, rate)
    if position is None:
        raise GawpError(f"{path}: the recording is empty, or none of it can be decoded")


def _decoded(container: Any) -> Iterator[av.AudioFrame]:
    with suppress(av.FFmpegError):  # a cut-off file ends here
        for packet in container.demux(container.streams.audio[0]):
            with suppress(av.FFmpegError):
                yield from packet.decode()


def _mono(frame: av.AudioFrame) -> Array:
    data: Array = frame.to_ndarray()
    channels = data if frame.format.is_planar else data.reshape(-1, len(frame.layout.channels)).T
    samples: Array = channels.mean(axis=0, dtype=np.float32)
    if data.dtype.kind == "f":
        return samples
    half_range = 2 ** (8 * data.itemsize - 1)
    return np.asarray(samples / half_range - (data.dtype.kind == "u"))
