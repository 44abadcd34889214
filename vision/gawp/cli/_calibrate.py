"""`gawp calibrate`."""

import sys
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gawp.cli._output import one_line, print_error

if TYPE_CHECKING:
    from gawp._arrays import Image

_SECONDS = 3.0  # of video: long enough for a camera's exposure to settle, and for a hand to pass
_INTERVAL = 0.5  # seconds between the frames that are used
_PATIENCE = 10.0  # seconds without a picture after which a live source is given up


def command(
    source: Annotated[
        str, typer.Argument(metavar="[PHOTO_OR_SOURCE]", help="A photo, camera number, stream URL or video.")
    ] = "0",
    name: Annotated[
        str, typer.Option("--name", metavar="NAME", help="The profile called default is used without asking.")
    ] = "default",
) -> None:
    """Learn a deck and a room from a spread of your own cards."""
    from rich.console import Console
    from rich.text import Text

    from gawp.reading._calibration import calibrate
    from gawp.store._profiles import DEFAULT, profile_path, save_profile

    profile_path(name)  # a bad name is refused before the camera is opened
    calibration = calibrate(_pictures(source))
    path = save_profile(name, calibration)
    print(*calibration.summary(), sep="\n")
    console = Console()
    if console.color_system:
        swatches = [
            (" " * 6, "on rgb({:.0f},{:.0f},{:.0f})".format(*ink)) for ink in calibration.look.ink_array()
        ]
        console.print(Text.assemble("The inks as the camera sees them: ", *swatches))
    use = "Every command now uses it." if name == DEFAULT else f'Use it with --profile "{name}".'
    print(one_line(f"Saved {path}. {use}"))


def _pictures(source: str) -> "list[Image]":
    from gawp.capture._formats import is_photo
    from gawp.capture._photos import load_photo
    from gawp.capture._video import is_file, open_source
    from gawp.evaluation._recording import at_intervals

    if is_file(source) and is_photo(Path(source)):
        return [load_photo(Path(source)).image]
    with open_source(source, lambda notice: print_error(notice.message), _PATIENCE) as video:
        if video.live:
            print(f"Looking through {video.description}. Keep hands clear of the cards.", file=sys.stderr)
        return list(at_intervals(takewhile(lambda frame: frame.t <= _SECONDS, video), _INTERVAL))
