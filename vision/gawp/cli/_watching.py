"""The loop of `gawp watch`: frames and shouts to the referee, its events to the commentary."""

import sys
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from gawp._errors import GawpError
from gawp.capture._formats import is_photo
from gawp.capture._frames import Source
from gawp.capture._video import is_file, open_source
from gawp.cli._commentary import Commentary
from gawp.cli._ears import Heard, Room, SoundTrack
from gawp.cli._keys import key_presses
from gawp.cli._output import one_line, print_error
from gawp.hearing._templates import Voice
from gawp.referee._events import Event, Shout, Take
from gawp.referee._referee import Referee
from gawp.store._voices import load_voices

_SHOUTS_REMEMBERED = 64  # far more than can come between a shout and its take
_LAST_WORD = 1.0  # seconds of sound heard past the last picture, to finish a shout that it cut into


def watch(
    name: str, referee: Referee, commentary: Commentary, voices: Path | None, sound: bool, patience: float
) -> None:
    path = Path(name).expanduser() if is_file(name) else None
    if path and path.is_file() and is_photo(path):
        raise GawpError(f"{path}: this is a photo, not a video. `gawp scan` reads photos")
    enrolled = load_voices(voices, print_error)
    with ExitStack() as stack:
        source = stack.enter_context(open_source(name, lambda notice: print_error(notice.message), patience))
        if source.live:
            _follow(source, _open_room(stack, source, enrolled, sound).until, referee, commentary)
        else:
            hear = SoundTrack(path, enrolled).until if path and sound else lambda _: []
            _follow(source, hear, referee, commentary)


def _open_room(stack: ExitStack, source: Source, voices: list[Voice], sound: bool) -> Room:
    keys = stack.enter_context(key_presses())
    _inform(f"Watching {source.description}. Any key counts as a shout; Ctrl-C ends.")
    room = Room(stack, voices, keys, sound)
    if room.players:
        _inform("Keys: " + ", ".join(f"{key} is {player}" for key, player in room.players.items()) + ".")
    if room.microphone:
        _inform(f"Listening to {room.microphone.name}.")
    return room


def _follow(
    source: Source, hear: Callable[[float], list[Heard]], referee: Referee, commentary: Commentary
) -> None:
    announced: deque[Shout] = deque(maxlen=_SHOUTS_REMEMBERED)

    def listen(t: float, until: float) -> None:
        for heard in hear(until):
            shout = Shout(heard.burst.t, heard.burst.player)
            referee.hear(shout, sure=heard.burst.gawp)
            if heard.announce:
                announced.append(shout)
                commentary.shout(t, shout, heard.burst.gawp)

    def tell(events: list[Event]) -> None:
        for event in events:
            if isinstance(event, Take) and event.shout and event.shout not in announced:
                commentary.shout(event.t, event.shout, gawp=False)
            commentary.event(event)

    t = 0.0
    for frame in source.frames(referee.wants):
        t = frame.t
        listen(t, t)
        tell(referee.update(t, frame.image))
    listen(t, t + _LAST_WORD)
    tell(referee.finish())


def _inform(text: str) -> None:
    print(one_line(text), file=sys.stderr)
