"""`gawp eval`."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gawp._errors import GawpError
from gawp.cli._options import JobsOption, JsonFlag, ProfileOption
from gawp.cli._output import BAD_INPUT, counted, one_line, print_error, print_json
from gawp.store._files import write_whole
from gawp.store._home import data_home

if TYPE_CHECKING:
    from gawp.evaluation._cases import Case

_FAULTS_LISTED = 3  # for each photo; the gallery has them all


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Photos, each with a .json sidecar.")],
    as_json: JsonFlag = False,
    gallery: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.html", help="Where to write the gallery of failures. Default: the data folder."
        ),
    ] = None,
    profile: ProfileOption = None,
    jobs: JobsOption = None,
) -> None:
    """Measure how well labelled photos are read."""
    from gawp.cli._parallel import in_parallel
    from gawp.evaluation._cases import run_case
    from gawp.store._profiles import load_profile

    if gallery and gallery.suffix.lower() not in (".html", ".htm"):
        raise GawpError(f"{gallery}: the gallery is a web page, so give a name that ends in .html")
    photos, cases = _labelled_photos(folder), []
    with in_parallel(partial(run_case, profile=load_profile(profile)), photos, jobs) as results:
        for photo, result in zip(photos, results, strict=True):
            if isinstance(result, GawpError):
                print_error(result)
                if as_json:
                    print_json({"source": str(photo), "error": str(result)})
            else:
                cases.append(result)
                _print_case(result, as_json)
    written = _write_gallery(cases, gallery)
    _print_totals(cases, written, as_json)
    if len(cases) < len(photos) or (gallery and not written):
        raise typer.Exit(BAD_INPUT)


def _labelled_photos(folder: Path) -> list[Path]:
    from gawp.capture._formats import photos_in
    from gawp.evaluation._recording import NUMBERED
    from gawp.evaluation._sidecars import sidecar_of

    photos = photos_in(folder)
    labelled = [photo for photo in photos if sidecar_of(photo).exists()]
    if not labelled:
        raise GawpError(f"{folder}: no photo here has a .json sidecar; `gawp record` makes them")
    if bare := sorted(photo for photo in set(photos) - set(labelled) if photo.parent.name != NUMBERED):
        print_error(f"left out {counted(len(bare), 'photo')} with no sidecar, such as {bare[0]}")
    return labelled


def _print_case(case: "Case", as_json: bool) -> None:
    from gawp.evaluation._report import describe, figures_of

    faults = [describe(fault) for fault in case.score.faults]
    if as_json:
        print_json({"source": str(case.photo), **figures_of([case]), "faults": faults})
    elif faults:
        more = f"; and {len(faults) - _FAULTS_LISTED} more" if len(faults) > _FAULTS_LISTED else ""
        print(f"{one_line(str(case.photo))}: {'; '.join(faults[:_FAULTS_LISTED])}{more}")


def _write_gallery(cases: Sequence["Case"], path: Path | None) -> Path | None:
    """A fault here is reported, but does not cost the user the figures."""
    from gawp.evaluation._gallery import gallery

    path = path or data_home() / "failures.html"
    try:
        write_whole(path, gallery(cases).encode(errors="replace"))
    except GawpError as error:
        print_error(error)
        return None
    return path


def _print_totals(cases: Sequence["Case"], gallery: Path | None, as_json: bool) -> None:
    from gawp.evaluation._report import confusion_grid, figures_of, summary
    from gawp.evaluation._scoring import confusion

    if as_json:
        matrix = confusion(case.score for case in cases)
        print_json({**figures_of(cases), "confusion": matrix, "gallery": gallery and str(gallery)})
        return
    print(*summary(cases), "", "Rectangles:", sep="\n")
    for heading, *cells in confusion_grid(cases):
        print(f"{heading:>14}", *(f"{cell:>7}" for cell in cells))
    if gallery:
        print(f"\nGallery of the failures: {one_line(str(gallery))}")
