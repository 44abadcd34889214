"""`gawp scan`."""

from pathlib import Path
from typing import Annotated

import typer

from gawp.cli import (
    BAD_INPUT,
    JobsOption,
    JsonFlag,
    ProfileOption,
    ThreesFlag,
    argument,
    one_line,
    print_error,
    print_json,
)
from gawp.common import GawpError, command_line

EXAMPLE = Path(__file__).parents[2] / "artwork" / "example.jpg"


def scan_command(
    sources: Annotated[list[str] | None, argument("PHOTO_OR_FOLDER")] = None,
    as_json: JsonFlag = False,
    threes: ThreesFlag = False,
    annotate: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Save each photo here with its cards and matches drawn on."),
    ] = None,
    profile: ProfileOption = None,
    jobs: JobsOption = None,
    debug: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save a picture of each stage of the reader here.")
    ] = None,
    example: Annotated[bool, typer.Option("--example", help="Scan the bundled picture of a table.")] = False,
) -> None:
    """Name the cards in photos, and find the pairs.

    A folder is searched for photos.
    """
    sources = [*([str(EXAMPLE)] if example else []), *(sources or [])]
    if not sources:
        raise GawpError(f"give a photo or a folder to scan, or try {command_line('scan --example')}")
    from gawp.cli import in_parallel
    from gawp.cli.photos._batch import plan_scans, run_scan
    from gawp.store import load_profile

    scans = plan_scans(sources, load_profile(profile), threes, annotate, debug)
    failed = False
    with in_parallel(run_scan, scans, jobs) as results:
        for scan, result in zip(scans, results, strict=True):
            if as_json:
                print_json(result.to_json(scan.source))
            elif result.table:
                from gawp.cli.photos._layout import show_table

                show_table(result.table, threes, title=scan.source)
                print(f"Annotated: {one_line(str(result.annotated))}\n" if result.annotated else "")
            if result.error:
                print_error(f"{scan.source}: {result.error}")
                failed = True
    if failed:
        raise typer.Exit(BAD_INPUT)
