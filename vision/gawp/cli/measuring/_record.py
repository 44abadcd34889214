"""`gawp record`."""

import sys
from collections.abc import Generator
from contextlib import closing, suppress
from itertools import islice, takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gawp.cli import ProfileOption, ThreesFlag, argument, counted, one_line, print_error
from gawp.common import GawpError, program

if TYPE_CHECKING:
    from gawp.capture import Source
    from gawp.evaluation import FixtureRecorder
    from gawp.reading import Table

_PATIENCE = 10.0  # seconds without a picture after which a live source is taken to have ended


def record_command(
    folder: Annotated[Path, argument("DIR")],
    source: Annotated[str, argument("SOURCE")] = "0",
    count: Annotated[int, typer.Option(metavar="N", min=1, max=100_000, help="Stop after this many.")] = 100,
    every: Annotated[
        float | None,
        typer.Option(
            metavar="SECONDS", min=0.1, help="Save at this interval, not each time the picture settles."
        ),
    ] = None,
    video: Annotated[bool, typer.Option("--video", help="Save a video of a game, not pictures.")] = False,
    seconds: Annotated[
        float, typer.Option("--seconds", metavar="N", min=1, help="With --video: stop after this long.")
    ] = 600,
    threes: ThreesFlag = False,
    profile: ProfileOption = None,
) -> None:
    """Save labelled pictures or a video of your table.

    They go into DIR, where nothing is overwritten. SOURCE is a camera number, stream URL, video, photo or
    folder of photos: by default, the first camera.
    """
    from gawp.evaluation import FixtureRecorder
    from gawp.store import load_profile

    if video and every:
        raise GawpError("--every is for pictures, and --video keeps every frame: give one of them")
    recorder = FixtureRecorder(folder, load_profile(profile))
    if video:
        _record_video(recorder, source, seconds, threes)
    else:
        _record_pictures(recorder, folder, source, count, every)


def _record_video(recorder: "FixtureRecorder", source: str, seconds: float, threes: bool) -> None:
    from gawp.capture import refuse_photo

    refuse_photo(source)
    with _open(source, "Play as usual") as video:
        path = recorder.save_video(takewhile(lambda frame: not frame.t >= seconds, video))
    if path is None:
        raise GawpError(f"{source}: no picture came, so no video was saved")
    print(one_line(f"Saved {path}. Refereeing it for the labels…"), file=sys.stderr)
    takes = recorder.label_video(path, threes)
    print(
        one_line(f"{path}: {counted(len(takes), 'take')}, {sum(take.valid is None for take in takes)} unsure")
    )
    print(
        one_line(
            f"Correct {path.with_suffix('.json')} against the video, then run: {program()} eval {path.parent}"
        )
    )


def _record_pictures(
    recorder: "FixtureRecorder", folder: Path, source: str, count: int, every: float | None
) -> None:
    saved = 0
    # Ctrl-C is the ordinary way to finish.
    with suppress(KeyboardInterrupt), closing(_fixtures(recorder, folder, source, every)) as fixtures:
        for path, table in islice(fixtures, count):
            saved += 1
            unread = sum(seen.card is None for seen in table.cards)
            print(f"{one_line(str(path))}: {counted(len(table.cards), 'card')}, {unread} unread")
    if not saved and not any(folder.rglob("*.json")):
        raise GawpError(f"{source}: no picture was saved")
    limit = ", the most that --count allows" if saved == count else ""
    print(f"Saved {counted(saved, 'picture')}{limit}." if saved else "There was no new picture to save.")
    print(
        one_line(f"Check the labels with `{program()} label {folder}`, then run: {program()} eval {folder}")
    )


def _fixtures(
    recorder: "FixtureRecorder", folder: Path, source: str, every: float | None
) -> "Generator[tuple[Path, Table]]":
    from gawp.capture import PhotoError, is_file, is_photo
    from gawp.evaluation import at_intervals, own_photos_in, settled_scenes

    path = Path(source)
    if is_file(source) and path.is_dir():
        root, home = path.resolve(), folder.resolve()
        for photo in own_photos_in(root):
            try:
                name = photo.relative_to(home if photo.is_relative_to(home) else root)
                yield from filter(None, [recorder.adopt(photo, name)])
            except PhotoError as error:
                print_error(error)
    elif is_file(source) and is_photo(path):
        yield from filter(None, [recorder.adopt(path, Path(path.name))])
    else:
        with _open(source, "Change the cards and let go") as video:
            yield from map(recorder.save, at_intervals(video, every) if every else settled_scenes(video))


def _open(source: str, advice: str) -> "Source":
    from gawp.capture import open_source

    video = open_source(source, lambda notice: print_error(notice.message), _PATIENCE)
    if video.live:
        print(f"Recording {video.description}. {advice}; Ctrl-C ends.", file=sys.stderr)
    return video
