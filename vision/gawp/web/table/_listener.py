"""Sound from the laptop's page: shouts during a game, and samples of players' voices before one."""

from collections.abc import Collection, Hashable, Iterable
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
from pydantic import Field, ValidationError

from gawp.common import Array, GawpError
from gawp.hearing import Claim, EveningVoices, Listener, check_sample
from gawp.referee import ShoutEvent
from gawp.store import Word, forget_voice, load_voices, save_sample
from gawp.web import Message, Name
from gawp.web.table._clock import Clock

_GONE_SECONDS = 2.0  # without sound, after which the microphone is out of use
_GAP_SECONDS = 0.5  # a shout could hide in a longer gap between two pieces of sound
_FULL_SCALE = 32768


class _SoundHeader(Message):
    rate: int = Field(ge=8_000, le=192_000)


class _PieceHeader(_SoundHeader):
    muted: bool  # the page was speaking


class _SampleHeader(_SoundHeader):
    player: Name
    word: Word
    insist: bool = False  # keep it despite any warning: some microphones are just quiet


_Header = TypeVar("_Header", bound=_SoundHeader)


def _parse(data: bytes, header: type[_Header]) -> tuple[_Header, Array]:
    """Split a message into a line of JSON, then 16-bit samples."""
    line, _, samples = data.partition(b"\n")
    try:
        return header.model_validate_json(line), np.frombuffer(samples, "<i2").astype(
            np.float32
        ) / _FULL_SCALE
    except (ValidationError, ValueError):
        raise GawpError("That sound was not understood. Reload the page.") from None


class PageListener:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._last_sound = self.last_deaf = float("-inf")
        self._evening = EveningVoices()
        self._players: Collection[str] = ()
        self._learn()

    @property
    def open(self) -> bool:
        return self._clock.now() - self._last_sound < _GONE_SECONDS

    def hear(self, data: bytes) -> list[tuple[ShoutEvent, bool]]:
        """Return each loud burst, and whether it was GAWP for sure."""
        piece, samples = _parse(data, _PieceHeader)
        now, listener = self._clock.now(), self._listener
        if piece.muted or now - self._last_sound > _GAP_SECONDS:
            self.last_deaf = now
        self._last_sound, listener.muted = now, piece.muted
        shouts = []
        for burst in listener.push(samples, piece.rate):
            t = now - (listener.now - burst.t)
            self._evening.hear(replace(burst, t=t))
            shouts.append((ShoutEvent(t, burst.player), burst.gawp))
        return shouts

    def follow(self, game: Hashable, players: Collection[str], claims: Iterable[Claim]) -> None:
        """Learn voices from the shouts before a game's sure takes."""
        self._evening.follow(game, claims)
        self._players = players
        self._listener.learn(self._evening.samples(), players)

    def enrol(self, data: bytes) -> dict[str, Any]:
        """Add a sample to a player's voice, and return its warnings.

        A sample that draws a warning is not kept: one calm or clipped shout spoils a voice.
        """
        header, samples = _parse(data, _SampleHeader)
        sample = check_sample(samples, header.rate)
        warnings = () if header.insist else sample.warnings
        if not warnings:
            save_sample(header.player, header.word, sample)
            self._learn()
        return {"warnings": warnings}

    def forget(self, player: str) -> None:
        forget_voice(player)
        self._evening.forget()
        self._learn()

    def _learn(self) -> None:
        voices = load_voices()
        self.enrolled = [voice.player for voice in voices]
        listener = Listener(voices)
        listener.learn(self._evening.samples(), self._players)
        self._listener = listener
