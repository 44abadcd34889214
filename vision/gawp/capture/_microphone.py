"""The default microphone, through the optional `sounddevice` package."""

import platform
import time
from collections import deque
from contextlib import suppress
from typing import Any, Self

import numpy as np

from gawp.capture._sound import Sound
from gawp.common import Array, GawpError

_BLOCK = 0.05  # seconds of sound in each delivery
_BACKLOG = 10.0  # seconds kept while nobody reads
_DEAD_AFTER = 3.0  # seconds without a delivery

_PERMISSION = {
    "Windows": "allow desktop apps in Settings > Privacy & security > Microphone",
    "Darwin": "allow your terminal in System Settings > Privacy & Security > Microphone",
}


def microphone_advice() -> str:
    permission = _PERMISSION.get(platform.system(), "choose it as the input in the sound settings")
    return f"Check that it is plugged in and not muted, and {permission}"


class Microphone:
    """Records from the moment it is made. Every way of having no microphone is a `GawpError`."""

    def __init__(self) -> None:
        sounddevice = _import_sounddevice()
        self._blocks: deque[Array] = deque(maxlen=round(_BACKLOG / _BLOCK))
        self._failure = sounddevice.PortAudioError
        try:
            device = sounddevice.query_devices(kind="input")
            self.name, self._rate = str(device["name"]), round(device["default_samplerate"])
            self._stream = sounddevice.InputStream(
                samplerate=self._rate,
                blocksize=round(_BLOCK * self._rate),
                channels=1,
                dtype="float32",
                callback=self._deliver,
            )
            self._stream.start()
        except (sounddevice.PortAudioError, ValueError):
            raise GawpError(f"no microphone was found. {microphone_advice()}") from None
        self._delivered_at = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(self._failure):
            self._stream.close()

    def read(self) -> Sound:
        """Return what has been recorded since the last call, perhaps nothing."""
        blocks = [self._blocks.popleft() for _ in range(len(self._blocks))]
        if not blocks and time.monotonic() - self._delivered_at > _DEAD_AFTER:
            raise GawpError(f"the microphone has stopped. {microphone_advice()}")
        return Sound(np.concatenate([np.empty(0, np.float32), *blocks]), self._rate)

    def record(self, seconds: float) -> Sound:
        """Wait for at least this much more sound."""
        samples = self.read().samples
        while len(samples) < seconds * self._rate:
            time.sleep(_BLOCK)
            samples = np.concatenate([samples, self.read().samples])
        return Sound(samples, self._rate)

    def _deliver(self, block: Array, *_: object) -> None:
        self._blocks.append(block[:, 0].copy())
        self._delivered_at = time.monotonic()


def _import_sounddevice() -> Any:
    try:
        import sounddevice
    except OSError:
        raise GawpError("the microphone needs PortAudio: run `sudo apt install libportaudio2`") from None
    except Exception as error:  # PortAudio starts on import, and its error class is out of reach until then
        raise GawpError(f"the sound system would not start ({error}). {microphone_advice()}") from None
    return sounddevice
