"""`gawp review`."""

import math
import re
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from gawp.cli import BAD_INPUT, JsonFlag, ProfileOption, argument
from gawp.cli.sound import VoicesOption
from gawp.common import GawpError

_TIME = re.compile(r"(\d{1,4}:){0,2}\d{1,6}(\.\d+)?")


def review_command(
    videos: Annotated[list[Path], argument("VIDEO...")],
    game: Annotated[
        str | None,
        typer.Option(
            "--game", metavar="GAME", help="basic, advanced, sudden_death, solitaire_1… Default: worked out."
        ),
    ] = None,
    deck: Annotated[
        int | None, typer.Option(metavar="N", help="Cards in the deck. Default: about 81.")
    ] = None,
    players: Annotated[
        list[str] | None,
        typer.Option(
            "--player",
            metavar="NAME=SEAT",
            help="Once for each, clockwise from the dealer. SEAT is top, right, bottom, left, or degrees "
            "clockwise from the top. Default: the seats that were used.",
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write index.html and annotated.mp4 here.")
    ] = None,
    no_save: Annotated[bool, typer.Option("--no-save", help="Leave it out of the past games.")] = False,
    as_json: JsonFlag = False,
    shouts: Annotated[
        bool, typer.Option("--shouts", help="Score only takes with a shout on the sound track.")
    ] = False,
    voices: VoicesOption = None,
    area: Annotated[
        str | None, typer.Option(metavar="X,Y,W,H", help="The play area, in fractions of the picture.")
    ] = None,
    profile: ProfileOption = None,
    start: Annotated[
        str | None, typer.Option("--from", metavar="TIME", help="Begin there in each video: 90, or 1:30.")
    ] = None,
    end: Annotated[str | None, typer.Option("--to", metavar="TIME", help="Stop there.")] = None,
) -> None:
    """Score filmed games, and write a report with clips.

    Each VIDEO is a film of one game or more, or a folder of them.
    """
    from gawp.cli.video._reviewing import find_videos, hearing, inform, progress_bar, review_film
    from gawp.cli.video._watch import parse_area
    from gawp.review import Film, Review, ReviewSettings, check_folder, write_reports
    from gawp.store import load_profile

    terms = ReviewSettings.parse(game, deck, players or (), shouts)
    stretch = _seconds("--from", start, 0.0), _seconds("--to", end, math.inf)
    if stretch[0] >= stretch[1]:
        raise GawpError(f"--to {end} is not after --from {start or 0}")
    sight = None if area is None else parse_area(area), load_profile(profile)
    films = [
        Film(video, video.name, terms, *stretch, *sight, partial(hearing, video, voices) if shouts else None)
        for video in find_videos(videos)
    ]
    out = out and out.expanduser()
    if out:
        for film in films:
            check_folder(out, film.video)
    reviews: list[Review] = []
    with ExitStack() as spools:
        # The results come first: neither a full disk nor impatience with the drawing should lose them.
        succeeded = [review_film(film, spools, reviews, as_json, save=not no_save) for film in films]
        if out and reviews:
            with progress_bar() as progress:
                pages = write_reports(reviews, out, progress)
            for page in pages:
                inform(f"Report: {page}")
        elif reviews:
            inform("For a report and an annotated video, add --out DIR.")
    if not all(succeeded):
        raise typer.Exit(BAD_INPUT)


def _seconds(option: str, text: str | None, otherwise: float) -> float:
    if text is None:
        return otherwise
    if not _TIME.fullmatch(text.strip()):
        raise GawpError(
            f"{option}: {text!r} is not a time. Give seconds, or minutes and seconds such as 1:30"
        )
    return sum(float(part) * 60**place for place, part in enumerate(reversed(text.split(":"))))
