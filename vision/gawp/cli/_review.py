"""`gawp review`."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from gawp._errors import GawpError
from gawp.cli._listen import VoicesOption
from gawp.cli._options import JsonFlag, ProfileOption


def command(
    video: Annotated[Path, typer.Argument(metavar="VIDEO", help="A film of one game.")],
    game: Annotated[
        str, typer.Option("--game", metavar="GAME", help="basic, advanced, sudden_death, solitaire_1…")
    ] = "basic",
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
) -> None:
    """Score a filmed game, and write a report with a clip of each call."""
    from gawp.cli._reviewing import hearing, inform, progress_bar, show_review
    from gawp.cli._watch import parse_area
    from gawp.review._footage import watched
    from gawp.review._saving import save_review
    from gawp.review._scoring import score
    from gawp.review._terms import Terms
    from gawp.store._profiles import load_profile

    video, terms = video.expanduser(), Terms.parse(game, deck, players or (), shouts)
    referee = terms.referee(None if area is None else parse_area(area), load_profile(profile))
    if out:
        from gawp.review._report import check_folder, write_report

        check_folder(out := out.expanduser(), video)
    hear = hearing(video, voices) if shouts else None
    unsaved = None
    with ExitStack() as stack:
        with progress_bar() as progress:
            footage = stack.enter_context(watched(video, referee, hear, progress))
        review = score(footage, terms)
        # The result comes first: neither a full disk nor impatience with the drawing should lose it.
        show_review(review, as_json)
        if review.moments and not no_save:
            try:
                save_review(footage, review)
                inform("Saved. To see its replays and answer its questions: `gawp play`, then Past games.")
            except GawpError as error:
                unsaved = error
        if out:
            with progress_bar() as progress:
                page = write_report(footage, review, out, progress)
            inform(f"Report: {page}")
        else:
            inform("For a report and an annotated video, add --out DIR.")
    if unsaved:
        raise unsaved
