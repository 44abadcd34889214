"""The shouts that go with a source of pictures, timed by that source's clock."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from gawp.capture import Microphone, NoSoundError, Sound, read_sound
from gawp.cli import print_error
from gawp.common import GawpError
from gawp.hearing import Burst, Listener, Voice

_KEY_REPEAT = 1.0  # seconds within which presses are one shout: a key held down, or a second player too late


@dataclass(frozen=True, slots=True)
class Heard:
    burst: Burst
    announce: bool  # at once, rather than only when a take confirms it


class SoundTrack:
    """A video's own sound, never heard further than the picture has got."""

    def __init__(self, path: Path, voices: list[Voice]) -> None:
        self._sounds: Iterator[Sound] | None = read_sound(path)
        self._listener = Listener(voices)

    def until(self, t: float) -> list[Heard]:
        bursts = []
        try:
            while self._sounds and self._listener.now < t:
                if sound := next(self._sounds, None):
                    bursts += self._listener.push(sound.samples, sound.rate)
                else:
                    self._sounds = None
                    bursts += self._listener.finish()
        except GawpError as error:
            self._sounds = None
            if not isinstance(error, NoSoundError):
                _go_on_without(error)
        return [Heard(burst, self._listener.is_shout(burst)) for burst in bursts]


class LiveSound:
    """The microphone, if there is one, and the keyboard. Keys 1 to 9 stand for the enrolled players."""

    def __init__(
        self, stack: ExitStack, voices: list[Voice], keys: Callable[[], str], use_microphone: bool
    ) -> None:
        self._listener, self._keys = Listener(voices), keys
        self.players = dict(zip("123456789", (voice.player for voice in voices), strict=False))
        self._pressed_at = -_KEY_REPEAT
        self.microphone: Microphone | None = None
        try:
            self.microphone = stack.enter_context(Microphone()) if use_microphone else None
        except GawpError as error:
            _go_on_without(error)

    def until(self, t: float) -> list[Heard]:
        return self._spoken(t) + self._pressed(t)

    def _spoken(self, t: float) -> list[Heard]:
        if self.microphone is None:
            return []
        try:
            sound = self.microphone.read()
        except GawpError as error:
            self.microphone = None
            _go_on_without(error)
            return []
        listener = self._listener
        bursts = listener.push(sound.samples, sound.rate)
        # Counting back from now, so that the two devices' clocks cannot drift apart.
        return [Heard(replace(b, t=max(0.0, t - (listener.now - b.t))), listener.is_shout(b)) for b in bursts]

    def _pressed(self, t: float) -> list[Heard]:
        keys = self._keys()
        if not keys:
            return []
        repeated, self._pressed_at = t - self._pressed_at < _KEY_REPEAT, t
        return [] if repeated else [Heard(Burst(t, self.players.get(keys[0]), gawp=True), announce=True)]


def _go_on_without(error: GawpError) -> None:
    print_error(f"{error}. Going on without sound.")
