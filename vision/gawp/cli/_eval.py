"""`gawp eval`."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from gawp._errors import GawpError
from gawp.cli._options import JobsOption, JsonFlag, ProfileOption
from gawp.cli._output import BAD_INPUT, counted, one_line, print_error, print_json
from gawp.store._files import write_whole
from gawp.store._home import data_home

if TYPE_CHECKING:
    from gawp.evaluation._cases import Case
    from gawp.evaluation._video_cases import VideoCase

Scored = TypeVar("Scored")

_FAULTS_LISTED = 3  # for each photo; the gallery has them all


def command(
    folder: Annotated[
        Path,
        typer.Argument(metavar="DIR", help="Photos and videos, each with a .json sidecar; or one of them."),
    ],
    as_json: JsonFlag = False,
    gallery: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.html", help="Where to write the gallery of failures. Default: the data folder."
        ),
    ] = None,
    profile: ProfileOption = None,
    jobs: JobsOption = None,
    no_hands: Annotated[
        bool, typer.Option("--no-hands", help="Referee videos from the cards alone, with no hand tracking.")
    ] = False,
) -> None:
    """Measure how well labelled photos are read, and labelled videos refereed."""
    from gawp.evaluation._cases import run_case
    from gawp.evaluation._video_cases import run_video_case
    from gawp.store._profiles import load_profile

    if gallery and gallery.suffix.lower() not in (".html", ".htm"):
        raise GawpError(f"{gallery}: the gallery is a web page, so give a name that ends in .html")
    (photo_files, video_files), look = _labelled(folder), load_profile(profile)
    photos = _score(partial(run_case, profile=look), photo_files, _print_photo, jobs, as_json)
    refereeing = partial(run_video_case, profile=look, hands=not no_hands)
    videos = _score(refereeing, video_files, _print_video, jobs, as_json)
    written = _write_gallery(photos, videos, gallery)
    if as_json:
        _print_json_totals(photos, videos if video_files else None, written)
    else:
        _print_totals(photos, videos, written)
    if len(photos) + len(videos) < len(photo_files) + len(video_files) or (gallery and not written):
        raise typer.Exit(BAD_INPUT)


def _labelled(path: Path) -> tuple[list[Path], list[Path]]:
    """The photos and the videos that have a sidecar."""
    from gawp.capture._formats import photos_in
    from gawp.evaluation._recording import NUMBERED
    from gawp.evaluation._sidecars import sidecar_of
    from gawp.evaluation._video_cases import VIDEO_SUFFIXES, videos_in

    files = [path] if path.is_file() else [*photos_in(path), *videos_in(path)]
    labelled = [file for file in files if file != sidecar_of(file) and sidecar_of(file).exists()]
    if not labelled:
        raise GawpError(f"{path}: no photo or video here has a .json sidecar; `gawp record` makes them")
    if bare := sorted(file for file in set(files) - set(labelled) if file.parent.name != NUMBERED):
        print_error(f"left out {counted(len(bare), 'file')} with no sidecar, such as {bare[0]}")
    return (
        [file for file in labelled if file.suffix.lower() not in VIDEO_SUFFIXES],
        [file for file in labelled if file.suffix.lower() in VIDEO_SUFFIXES],
    )


def _score(
    work: Callable[[Path], Scored | GawpError],
    files: Sequence[Path],
    report: Callable[[Scored, bool], None],
    jobs: int | None,
    as_json: bool,
) -> list[Scored]:
    from gawp.cli._parallel import in_parallel

    cases = []
    with in_parallel(work, files, jobs) as results:
        for file, result in zip(files, results, strict=True):
            if isinstance(result, GawpError):
                print_error(result)
                if as_json:
                    print_json({"source": str(file), "error": str(result)})
            else:
                cases.append(result)
                report(result, as_json)
    return cases


def _print_photo(case: "Case", as_json: bool) -> None:
    from gawp.evaluation._report import describe, figures_of

    faults = [describe(fault) for fault in case.score.faults]
    if as_json:
        print_json({"source": str(case.photo), **figures_of([case]), "faults": faults})
    elif faults:
        more = f"; and {len(faults) - _FAULTS_LISTED} more" if len(faults) > _FAULTS_LISTED else ""
        print(f"{one_line(str(case.photo))}: {'; '.join(faults[:_FAULTS_LISTED])}{more}")


def _print_video(case: "VideoCase", as_json: bool) -> None:
    from gawp.evaluation._video_report import video_figures

    faults = [f"{fault.outcome}: {fault.text}" for fault in case.score.faults]
    if as_json:
        print_json({"source": str(case.video), **video_figures([case]), "faults": faults})
    elif faults:
        print(*map(one_line, [f"{case.video}:", *faults]), sep="\n  ", flush=True)


def _write_gallery(photos: Sequence["Case"], videos: Sequence["VideoCase"], path: Path | None) -> Path | None:
    """A fault here is reported, but does not cost the user the figures."""
    from gawp.evaluation._gallery import gallery

    path = path or data_home() / "failures.html"
    try:
        write_whole(path, gallery(photos, videos).encode(errors="replace"))
    except GawpError as error:
        print_error(error)
        return None
    return path


def _print_json_totals(
    photos: Sequence["Case"], videos: Sequence["VideoCase"] | None, gallery: Path | None
) -> None:
    from gawp.evaluation._report import figures_of
    from gawp.evaluation._scoring import confusion
    from gawp.evaluation._video_report import figures_by_kind, video_figures

    games = {} if videos is None else {"games": video_figures(videos), "kinds": figures_by_kind(videos)}
    matrix = confusion(case.score for case in photos)
    print_json({**figures_of(photos), "confusion": matrix, **games, "gallery": gallery and str(gallery)})


def _print_totals(photos: Sequence["Case"], videos: Sequence["VideoCase"], gallery: Path | None) -> None:
    from gawp.evaluation._report import confusion_grid, summary
    from gawp.evaluation._video_report import kinds_grid, video_summary

    if photos:
        print(*summary(photos), "", "Rectangles:", *_aligned(confusion_grid(photos)), "", sep="\n")
    if videos:
        print(*video_summary(videos), "", sep="\n")
    if kinds := kinds_grid(videos):
        print(*_aligned(kinds), "", sep="\n")
    if gallery:
        print(f"Gallery of the failures: {one_line(str(gallery))}")


def _aligned(grid: Sequence[Sequence[str]]) -> list[str]:
    widths = [2 + max(map(len, column)) for column in zip(*grid, strict=True)]
    return [one_line("".join(map(str.rjust, row, widths))) for row in grid]
