"""`gawp listen`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gawp.cli import JsonFlag, argument, counted, one_line, print_error, print_json
from gawp.common import GawpError

if TYPE_CHECKING:
    from gawp.capture import Sound
    from gawp.hearing import Burst, Listener

VoicesOption = Annotated[
    Path | None,
    typer.Option(
        "--voices",
        metavar="DIR",
        help="A folder for each player, of gawp-* and other-* recordings. Default: those enrolled here.",
    ),
]
_PIECE = 0.1  # seconds of the microphone heard at a time


def listen_command(
    audio: Annotated[Path | None, argument("AUDIO_FILE")] = None,
    voices: VoicesOption = None,
    as_json: JsonFlag = False,
    enrol: Annotated[
        str | None, typer.Option("--enrol", "--enroll", metavar="NAME", help="Learn this player's shout.")
    ] = None,
    other: Annotated[
        bool, typer.Option("--other", help="With --enrol: AUDIO_FILE holds other shouted words, not GAWP.")
    ] = False,
    forget: Annotated[str | None, typer.Option(metavar="NAME", help="Delete this player's voice.")] = None,
) -> None:
    """Hear shouts of GAWP, or learn the players' voices.

    AUDIO_FILE is a recording or a video. With none, the microphone is heard.
    """
    from gawp.cli.sound import _enrol

    if other and (enrol is None or audio is None):
        raise GawpError("--other goes with --enrol NAME and an AUDIO_FILE")
    if enrol is None and forget is None:
        _listen(audio, voices, as_json)
        return
    if voices or as_json:
        raise GawpError("--enrol and --forget take neither --voices nor --json")
    if forget is not None:
        _enrol.forget(forget)
    if enrol is not None and audio:
        _enrol.from_file(enrol, audio, "other" if other else "gawp")
    elif enrol is not None:
        _enrol.from_microphone(enrol)


def _listen(audio: Path | None, folder: Path | None, as_json: bool) -> None:
    from gawp.capture import read_sound
    from gawp.hearing import Listener
    from gawp.store import load_voices

    listener, count = Listener(load_voices(folder, print_error)), 0
    for burst in filter(listener.is_shout, _bursts(listener, read_sound(audio) if audio else _live_sound())):
        count += 1
        if as_json:
            print_json({"event": "shout", "t": round(burst.t, 3), "player": burst.player})
        else:
            print(one_line(f"{clock(burst.t)}  {describe_shout(burst.player, burst.gawp)}"))
    if not as_json:
        print(f"{counted(count, 'shout')} in {clock(listener.now).strip()}.")


def clock(t: float) -> str:
    """Return a time as ` 1:07.5`."""
    minutes, seconds = divmod(round(t, 1), 60)
    return f"{minutes:2.0f}:{seconds:04.1f}"


def describe_shout(player: str | None, gawp: bool) -> str:
    return f"{player or 'Somebody'} shouts{' GAWP!' if gawp else '.'}"


def _bursts(listener: "Listener", sounds: "Iterator[Sound]") -> "Iterator[Burst]":
    for sound in sounds:
        yield from listener.push(sound.samples, sound.rate)
    yield from listener.finish()


def _live_sound() -> "Iterator[Sound]":
    from gawp.capture import Microphone

    with Microphone() as microphone:
        print(one_line(f"Listening to {microphone.name}. Ctrl-C ends."), file=sys.stderr)
        while True:
            yield microphone.record(_PIECE)
