"""`gawp watch`."""

import math
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gawp.cli import JsonFlag, ProfileOption, ThreesFlag, argument
from gawp.cli.sound import VoicesOption
from gawp.common import GawpError

if TYPE_CHECKING:
    from gawp.referee import Area

_ROUNDING = 0.011  # by which fractions typed to two places may overshoot the picture


def watch_command(
    source: Annotated[str, argument("SOURCE")] = "0",
    as_json: JsonFlag = False,
    threes: ThreesFlag = False,
    missed_after: Annotated[
        float, typer.Option(metavar="SECONDS", help="Call a match that has lain this long; inf for never.")
    ] = 10.0,
    area: Annotated[
        str | None,
        typer.Option(
            metavar="X,Y,W,H", help="The play area, in fractions of the picture. Default: the layout."
        ),
    ] = None,
    profile: ProfileOption = None,
    voices: VoicesOption = None,
    sound: Annotated[bool, typer.Option(help="Hear the microphone, or a video's sound track.")] = True,
    patience: Annotated[
        float,
        typer.Option(metavar="SECONDS", help="Wait this long for a lost camera or stream; inf for ever."),
    ] = 20.0,
    debug: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write tracker.mp4 there: what the referee believes.")
    ] = None,
) -> None:
    """Referee a game from a camera, a stream or a video.

    SOURCE is a camera number, stream URL or video file: by default, the first camera.
    """
    for option, seconds in (("--missed-after", missed_after), ("--patience", patience)):
        if not seconds >= 0:
            raise GawpError(f"{option} {seconds:g}: give a number of seconds, 0 or more")
    from gawp.cli.video._commentary import Commentary
    from gawp.cli.video._watching import watch
    from gawp.referee import RefereeCore
    from gawp.store import load_profile

    delay = missed_after if math.isfinite(missed_after) else None
    referee = RefereeCore(threes, delay, None if area is None else parse_area(area), load_profile(profile))
    watch(source, referee, Commentary(as_json, threes), voices, sound, patience, debug)


def parse_area(text: str) -> "Area":
    try:
        x, y, width, height = map(float, re.split(r"\s*[,\s]\s*", text.strip()))
    except ValueError:
        raise GawpError(f"--area {text}: give four numbers, such as 0.1,0.1,0.8,0.8") from None
    if not all(
        0 <= start < 1 and 0 < size <= 1 + _ROUNDING - start for start, size in ((x, width), (y, height))
    ):
        raise GawpError(f"--area {text}: it must lie inside the picture, in fractions from 0 to 1")
    return x, y, width, height
