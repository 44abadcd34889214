"""What `gawp review` hears and says."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from gawp.capture import VIDEO_SUFFIXES, read_sound
from gawp.cli import counted, one_line, print_error, print_json
from gawp.common import GawpError, clock, command_line
from gawp.referee import ShoutEvent
from gawp.review import VIDEO, Film, Hear, Progress, Review, WhichGameError, save_reviews

_SAVED = (
    "Saved. To see its replays, name its players or answer its questions: "
    f"{command_line('play')}, then Past games."
)
_LOGGED_STEPS = 4  # lines of progress for each stage, where a bar cannot be redrawn


def find_videos(paths: Sequence[Path]) -> list[Path]:
    """Return the files, with each folder's videos in the order of their names, and none twice."""
    videos: list[Path] = []
    for path in map(Path.expanduser, paths):
        if not path.is_dir():
            videos.append(path)
            continue
        own = [file for file in sorted(path.iterdir()) if _is_video(file)]
        if not own:
            raise GawpError(f"{path}: this folder holds no video")
        videos += own
    return list({video.resolve(): video for video in videos}.values())


def _is_video(file: Path) -> bool:
    """Return whether a file in a folder is a video to review.

    A report's own video, and the files that a Mac leaves beside others, are not.
    """
    return file.suffix.lower() in VIDEO_SUFFIXES and not file.name.startswith(".") and file.name != VIDEO


def review_film(film: Film, spools: ExitStack, reviews: list[Review], as_json: bool, save: bool) -> bool:
    """Show and save a video's games, and add them to `reviews`. Return False after saying what went wrong."""
    earlier, faults = len(reviews), list[str]()
    try:
        games = film.reviews(spools, lambda *news: progress(*news))
        while True:
            with progress_bar() as progress:
                review = next(games, None)
            if review is None:
                break
            reviews.append(review)
            show_review(review, as_json, len(reviews))
    except WhichGameError as error:
        faults.append(f"{error} Say which game it is, as with --game {error.likely}")
    except GawpError as error:
        faults.append(str(error))
    played = [review for review in reviews[earlier:] if review.moments]
    if played and save:
        try:
            for stored in save_reviews(played):
                inform(stored.refusal or _SAVED)
        except GawpError as error:
            faults.append(str(error))
    for fault in faults:
        print_error(fault)
    return not faults


def hearing(video: Path, voices: Path | None) -> Hear:
    from gawp.cli.sound import SoundTrack
    from gawp.store import load_voices

    next(read_sound(video), None)  # With no sound track, say so now, and do not refuse every take.
    track = SoundTrack(video, load_voices(voices, print_error))
    return lambda t: [
        (ShoutEvent(heard.burst.t, heard.burst.player), heard.burst.gawp) for heard in track.until(t)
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


def show_review(review: Review, as_json: bool, number: int) -> None:
    for note in review.notes:
        inform(note)
    if as_json:
        for moment in review.moments:
            print_json(moment.to_json(review.names))
        print_json(review.to_json())
        return
    footage, title = review.footage, review.game.settings.rules.title
    lines = [f"Game {number}, {title}: {footage.video.name}, {clock(footage.start)} to {clock(footage.end)}"]
    lines += [f"{clock(moment.span.called):>6}  {moment.call.text}" for moment in review.moments]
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
    print("\n" * (number > 1) + "\n".join(map(one_line, lines)), flush=True)


def inform(text: str) -> None:
    print(one_line(text), file=sys.stderr)
