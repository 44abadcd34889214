"""A stand-in for the `sounddevice` package, whose microphone plays a recording."""

import sys
from collections.abc import Callable
from types import SimpleNamespace

import numpy as np
import pytest

from gawp.common._arrays import Array
from gawp.hearing._spectra import RATE


def remove_portaudio(monkeypatch: pytest.MonkeyPatch) -> None:
    """Make `import sounddevice` fail, as it does on a system without PortAudio."""

    def find_spec(name: str, *_: object) -> None:
        if name == "sounddevice":
            raise OSError("PortAudio library not found")

    monkeypatch.delitem(sys.modules, "sounddevice", raising=False)
    monkeypatch.setattr(sys, "meta_path", [SimpleNamespace(find_spec=find_spec), *sys.meta_path])


class FakeSoundDevice:
    """Time passes only while the program waits: each wait delivers that much sound, until it runs out."""

    class PortAudioError(Exception):
        pass

    def __init__(self, sound: Array, monkeypatch: pytest.MonkeyPatch) -> None:
        self._sound, self._now = np.float32(sound), 0.0
        self._callback: Callable[[Array], None] = lambda block: None
        self.InputStream = self._open
        monkeypatch.setattr(
            "gawp.capture._microphone.time", SimpleNamespace(sleep=self.wait, monotonic=lambda: self._now)
        )
        monkeypatch.setitem(sys.modules, "sounddevice", self)

    def query_devices(self, kind: str) -> dict:
        return {"name": "Lid microphone", "default_samplerate": float(RATE)}

    def wait(self, seconds: float) -> None:
        block = self._sound[round(self._now * RATE) : round((self._now + seconds) * RATE)]
        self._now += seconds
        if len(block):
            self._callback(block[:, None])

    def _open(self, callback: Callable[[Array], None], **_: object) -> SimpleNamespace:
        self._callback = callback
        return SimpleNamespace(start=lambda: None, close=lambda: None)
