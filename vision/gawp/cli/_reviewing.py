"""What `gawp review` hears and says."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gawp._durations import clock
from gawp.capture._sound import read_sound
from gawp.cli._output import counted, one_line, print_error, print_json
from gawp.referee._events import Shout
from gawp.review._footage import Hear, Progress
from gawp.review._scoring import Review

_LOGGED_STEPS = 4  # lines of progress for each stage, where a bar cannot be redrawn


def hearing(video: Path, voices: Path | None) -> Hear:
    from gawp.cli._ears import SoundTrack
    from gawp.store._voices import load_voices

    next(read_sound(video), None)  # With no sound track, say so now, and do not refuse every take.
    track = SoundTrack(video, load_voices(voices, print_error))
    return lambda t: [
        (Shout(heard.burst.t, heard.burst.player), heard.burst.gawp) for heard in track.until(t)
    ]


@contextmanager
def progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield _logged_progress()
        return
    from rich.console import Console
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True, refresh_per_second=2) as bar:
        task = bar.add_task("", total=None)
        yield lambda stage, done, total: bar.update(task, description=stage, completed=done, total=total)


def _logged_progress() -> Progress:
    said = 0

    def say(stage: str, done: float, total: float | None) -> None:
        nonlocal said
        if total and said < (step := int(_LOGGED_STEPS * done / total)) < _LOGGED_STEPS:
            said = step
            inform(f"{stage}: {step / _LOGGED_STEPS:.0%}")

    return say


def show_review(review: Review, as_json: bool) -> None:
    for note in review.notes:
        inform(note)
    if as_json:
        for moment in review.moments:
            print_json(moment.to_json(review.names))
        print_json(review.to_json())
        return
    lines = [f"{clock(moment.span.called):>6}  {moment.call.text}" for moment in review.moments]
    width = max(map(len, review.names))
    lines += [
        "",
        *(f"{name:<{width}}  {score:>3}" for name, score in review.scores.items()),
        "",
        review.headline,
    ]
    if review.questions:
        lines.append(f"{counted(len(review.questions), 'open question')}, not scored:")
        lines += [f"{clock(moment.span.called):>6}  {moment.call.text}" for moment in review.questions]
    print("\n".join(map(one_line, lines)).strip("\n"), flush=True)


def inform(text: str) -> None:
    print(one_line(text), file=sys.stderr)
