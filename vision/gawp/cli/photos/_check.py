"""`gawp check`."""

from pathlib import Path
from typing import Annotated

import typer

from gawp.cli import JsonFlag, ProfileOption, argument
from gawp.cli.photos._dispute import settle


def check_command(
    words: Annotated[list[str], argument("CARD | PHOTO ID")],
    as_json: JsonFlag = False,
    profile: ProfileOption = None,
    annotate: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Save the photo with the disputed cards drawn on: here, or as FILE.jpg."
        ),
    ] = None,
) -> None:
    """Say whether cards are a pair or a three, and why.

    Give two or three cards such as RYB or red-yellow-blue, outer to inner. Or give a photo, with the cards'
    numbers from the scan command unless it shows only the disputed cards. A typed card may stand for a
    number.

    Exit status 0: a match. 1: no match. 2: bad input. 3: the cards cannot be read.
    """
    raise typer.Exit(settle(words, as_json, profile, annotate))
