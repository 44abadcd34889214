"""The loop of `gawp watch`: frames and shouts to the referee, its events to the commentary."""

import sys
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

from gawp.capture import Source, is_file, open_source, refuse_photo
from gawp.cli import one_line, print_error
from gawp.cli.sound import Heard, LiveSound, SoundTrack
from gawp.cli.video._commentary import Commentary
from gawp.cli.video._debug_video import DebugVideo
from gawp.cli.video._keys import key_presses
from gawp.hearing import Voice
from gawp.referee import RefereeCore, RefereeEvent, ShoutEvent, TakeEvent, follow
from gawp.store import load_voices

_SHOUTS_REMEMBERED = 64  # far more than can come between a shout and its take


def watch(
    name: str,
    referee: RefereeCore,
    commentary: Commentary,
    voices: Path | None,
    sound: bool,
    patience: float,
    debug: Path | None,
) -> None:
    path = Path(name).expanduser() if is_file(name) else None
    refuse_photo(name)
    enrolled = load_voices(voices, print_error)
    with ExitStack() as stack:
        source = stack.enter_context(open_source(name, lambda notice: print_error(notice.message), patience))
        film = stack.enter_context(DebugVideo(debug, referee)) if debug else None
        if source.live:
            _follow(source, _open_sound(stack, source, enrolled, sound).until, referee, commentary, film)
        else:
            hear = SoundTrack(path, enrolled).until if path and sound else lambda _: []
            _follow(source, hear, referee, commentary, film)


def _open_sound(stack: ExitStack, source: Source, voices: list[Voice], sound: bool) -> LiveSound:
    keys = stack.enter_context(key_presses())
    _inform(f"Watching {source.description}. Any key counts as a shout; Ctrl-C ends.")
    live_sound = LiveSound(stack, voices, keys, sound)
    if live_sound.players:
        _inform(
            "Keys: " + ", ".join(f"{key} is {player}" for key, player in live_sound.players.items()) + "."
        )
    if live_sound.microphone:
        _inform(f"Listening to {live_sound.microphone.name}.")
    return live_sound


def _follow(
    source: Source,
    hear: Callable[[float], list[Heard]],
    referee: RefereeCore,
    commentary: Commentary,
    film: DebugVideo | None,
) -> None:
    announced: deque[ShoutEvent] = deque(maxlen=_SHOUTS_REMEMBERED)

    def listen(t: float) -> None:
        for heard in hear(t):
            shout = ShoutEvent(heard.burst.t, heard.burst.player)
            referee.hear(shout, sure=heard.burst.gawp)
            if heard.announce:
                announced.append(shout)
                commentary.shout(t, shout, heard.burst.gawp)

    def tell(events: Sequence[RefereeEvent]) -> None:
        for event in events:
            if isinstance(event, TakeEvent) and event.shout and event.shout not in announced:
                commentary.shout(event.t, event.shout, gawp=False)
            commentary.event(event)

    for frame, events, last in follow(source, referee, listen):
        tell(events)
        if film and not last:
            film.add(frame.t, frame.image, events)


def _inform(text: str) -> None:
    print(one_line(text), file=sys.stderr)
