"""`gawp doctor`."""

from pathlib import Path
from typing import Annotated

import typer

from gawp.cli import ProfileOption, argument, counted, one_line


def doctor_command(
    source: Annotated[str | None, argument("PHOTO_OR_SOURCE")] = None,
    profile: ProfileOption = None,
    annotate: Annotated[
        Path | None, typer.Option(metavar="FILE.jpg", help="Save what the camera saw, with the cards marked.")
    ] = None,
    sound: Annotated[bool, typer.Option(help="Try the microphone too.")] = True,
) -> None:
    """Say what to fix about the camera, light and microphone.

    PHOTO_OR_SOURCE is a photo, camera number, stream URL or video: by default, the first camera.
    """
    from gawp.cli.setup._checkup import check_up
    from gawp.store import load_profile

    marks = {"good": typer.style("ok ", fg="green"), "fix": typer.style("FIX", fg="red"), "note": "   "}
    faults = 0
    for finding in check_up(source, load_profile(profile), annotate, sound):
        faults += finding.state == "fix"
        typer.echo(f"{marks[finding.state]} {finding.topic:<11}{one_line(finding.text)}")
    print(f"\n{counted(faults, 'thing')} to fix. Then run this again." if faults else "\nReady to play.")
