"""The loop of `gawp watch`: frames and shouts to the referee, its events to the commentary."""

import sys
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

from gawp.capture._frames import Source
from gawp.capture._video import is_file, open_source, refuse_photo
from gawp.cli._belief_film import BeliefFilm
from gawp.cli._commentary import Commentary
from gawp.cli._ears import Heard, LiveSound, SoundTrack
from gawp.cli._keys import key_presses
from gawp.cli._output import one_line, print_error
from gawp.hearing._enrolment import Voice
from gawp.referee._events import Event, Shout, Take
from gawp.referee._following import follow
from gawp.referee._referee import Referee
from gawp.store._voices import load_voices

_SHOUTS_REMEMBERED = 64  # far more than can come between a shout and its take


def watch(
    name: str,
    referee: Referee,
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
        film = stack.enter_context(BeliefFilm(debug, referee)) if debug else None
        if source.live:
            _follow(source, _open_sound(stack, source, enrolled, sound).until, referee, commentary, film)
        else:
            hear = SoundTrack(path, enrolled).until if path and sound else lambda _: []
            _follow(source, hear, referee, commentary, film)


def _open_sound(stack: ExitStack, source: Source, voices: list[Voice], sound: bool) -> LiveSound:
    keys = stack.enter_context(key_presses())
    _inform(f"Watching {source.description}. Any key counts as a shout; Ctrl-C ends.")
    ears = LiveSound(stack, voices, keys, sound)
    if ears.players:
        _inform("Keys: " + ", ".join(f"{key} is {player}" for key, player in ears.players.items()) + ".")
    if ears.microphone:
        _inform(f"Listening to {ears.microphone.name}.")
    return ears


def _follow(
    source: Source,
    hear: Callable[[float], list[Heard]],
    referee: Referee,
    commentary: Commentary,
    film: BeliefFilm | None,
) -> None:
    announced: deque[Shout] = deque(maxlen=_SHOUTS_REMEMBERED)

    def listen(t: float) -> None:
        for heard in hear(t):
            shout = Shout(heard.burst.t, heard.burst.player)
            referee.hear(shout, sure=heard.burst.gawp)
            if heard.announce:
                announced.append(shout)
                commentary.shout(t, shout, heard.burst.gawp)

    def tell(events: Sequence[Event]) -> None:
        for event in events:
            if isinstance(event, Take) and event.shout and event.shout not in announced:
                commentary.shout(event.t, event.shout, gawp=False)
            commentary.event(event)

    for frame, events, last in follow(source, referee, listen):
        tell(events)
        if film and not last:
            film.add(frame.t, frame.image, events)


def _inform(text: str) -> None:
    print(one_line(text), file=sys.stderr)
