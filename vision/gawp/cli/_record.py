"""`gawp record`."""

import sys
from collections.abc import Generator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gawp._errors import GawpError
from gawp.cli._options import ProfileOption
from gawp.cli._output import counted, one_line, print_error

if TYPE_CHECKING:
    from gawp._arrays import Image

_PATIENCE = 10.0  # seconds without a picture after which a live source is taken to have ended


def command(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="Where to save. Nothing there is overwritten.")
    ],
    source: Annotated[
        str,
        typer.Argument(
            metavar="SOURCE", help="A camera number, stream URL, video, photo or folder of photos."
        ),
    ] = "0",
    count: Annotated[int, typer.Option(metavar="N", min=1, max=100_000, help="Stop after this many.")] = 100,
    every: Annotated[
        float | None,
        typer.Option(
            metavar="SECONDS", min=0.1, help="Save at this interval, not each time the picture settles."
        ),
    ] = None,
    profile: ProfileOption = None,
) -> None:
    """Save pictures of your table, with labels to correct for `gawp eval`."""
    from gawp.evaluation._recording import NUMBERED, Recorder
    from gawp.store._profiles import load_profile

    recorder, saved = Recorder(folder, load_profile(profile)), 0
    # Ctrl-C is the ordinary way to finish.
    with suppress(KeyboardInterrupt), closing(_pictures(source, every)) as pictures:
        for picture in islice(pictures, count):
            path, table = recorder.save(picture)
            saved += 1
            unread = sum(seen.card is None for seen in table.cards)
            print(f"{one_line(str(path))}: {counted(len(table.cards), 'card')}, {unread} unread")
    if not saved:
        raise GawpError(f"{source}: no picture was saved")
    print(
        f"Saved {counted(saved, 'picture')}" + (", the most that --count allows." if saved == count else ".")
    )
    print(
        one_line(
            f"Correct each .json against its picture in {folder / NUMBERED}, then run: gawp eval {folder}"
        )
    )


def _pictures(source: str, every: float | None) -> "Generator[Image]":
    from gawp.capture._formats import is_photo, photos_in
    from gawp.capture._photos import PhotoError, load_photo
    from gawp.capture._video import is_file, open_source
    from gawp.evaluation._recording import at_intervals, settled_scenes

    path = Path(source)
    if is_file(source) and path.is_dir():
        for photo in photos_in(path):
            try:
                yield load_photo(photo).image
            except PhotoError as error:
                print_error(error)
    elif is_file(source) and is_photo(path):
        yield load_photo(path).image
    else:
        with open_source(source, lambda notice: print_error(notice.message), _PATIENCE) as video:
            if video.live:
                print(
                    f"Recording {video.description}. Change the cards and let go; Ctrl-C ends.",
                    file=sys.stderr,
                )
            yield from at_intervals(video, every) if every else settled_scenes(video)
