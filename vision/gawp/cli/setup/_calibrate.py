"""`gawp calibrate`."""

import sys
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gawp.cli import argument, one_line, print_error
from gawp.common import GawpError, command_line

if TYPE_CHECKING:
    from gawp.common import Image
    from gawp.reading import LabelledPicture

_SECONDS = 3.0  # of video: long enough for a camera's exposure to settle, and for a hand to pass
_INTERVAL = 0.5  # seconds between the frames that are used
_MOST_PHOTOS = 20  # of a folder: more teach no more
_PATIENCE = 10.0  # seconds without a picture after which a live source is given up


def calibrate_command(
    source: Annotated[str, argument("PHOTO_OR_SOURCE")] = "0",
    name: Annotated[
        str, typer.Option("--name", metavar="NAME", help="The profile called default is used without asking.")
    ] = "default",
) -> None:
    """Learn a deck and a room from a spread of your own cards.

    PHOTO_OR_SOURCE is a photo, camera number, stream URL or video, or a folder that has been checked with
    the label command. By default it is the first camera.
    """
    from rich.console import Console
    from rich.text import Text

    from gawp.reading import calibrate, learn_deck
    from gawp.store import DEFAULT, profile_path, save_profile

    profile_path(name)  # a bad name is refused before the camera is opened
    samples = _checked_samples(source)
    calibration = learn_deck(samples) if samples else calibrate(_pictures(source))
    path = save_profile(name, calibration.profile, calibration.summary())
    print(*calibration.summary(), sep="\n")
    console = Console()
    if console.color_system:
        swatches = [
            (" " * 6, "on rgb({:.0f},{:.0f},{:.0f})".format(*ink)) for ink in calibration.profile.ink_array()
        ]
        console.print(Text.assemble("The inks as the camera sees them: ", *swatches))
    use = "Every command now uses it." if name == DEFAULT else f'Use it with --profile "{name}".'
    print(one_line(f"Saved {path}. {use}"))


def _checked_samples(source: str) -> "list[LabelledPicture]":
    """Return the photos there whose labels people have checked. A folder must have some."""
    from gawp.capture import is_file, is_photo, load_photo
    from gawp.evaluation import Sidecar, load_sidecar, own_photos_in, sample_of, sidecar_of

    path, samples = Path(source), list["LabelledPicture"]()
    if not is_file(source):
        return samples
    for photo in own_photos_in(path) if path.is_dir() else filter(is_photo, [path]):
        if sidecar_of(photo).exists() and len(samples) < _MOST_PHOTOS:
            sidecar = load_sidecar(sidecar_of(photo), Sidecar)
            if sidecar.checked and any(label.colours and label.corners for label in sidecar.cards):
                samples.append(replace(sample_of(load_photo(photo), sidecar.cards), name=photo.name))
    if path.is_dir() and not samples:
        raise GawpError(f"{source}: no photo here has checked labels; {command_line('label')} makes them")
    return samples


def _pictures(source: str) -> "list[Image]":
    from gawp.capture import is_file, is_photo, load_photo, open_source
    from gawp.evaluation import at_intervals

    if is_file(source) and is_photo(Path(source)):
        return [load_photo(Path(source)).image]
    with open_source(source, lambda notice: print_error(notice.message), _PATIENCE) as video:
        if video.live:
            print(f"Looking through {video.description}. Keep hands clear of the cards.", file=sys.stderr)
        return list(at_intervals(takewhile(lambda frame: frame.t <= _SECONDS, video), _INTERVAL))
