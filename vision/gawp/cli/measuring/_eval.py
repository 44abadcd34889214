"""`gawp eval`."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gawp.cli import (
    BAD_INPUT,
    JobsOption,
    JsonFlag,
    ProfileOption,
    argument,
    counted,
    one_line,
    print_error,
    print_json,
)
from gawp.common import GawpError
from gawp.store import data_home, write_whole

if TYPE_CHECKING:
    from gawp.evaluation import Case, Comparison, Run, VideoCase

_FAULTS_LISTED = 3  # for each photo; the gallery has them all


def eval_command(
    folder: Annotated[Path, argument("DIR")],
    as_json: JsonFlag = False,
    gallery: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.html", help="Where to write the gallery of failures. Default: the data folder."
        ),
    ] = None,
    save: Annotated[Path | None, typer.Option(metavar="FILE", help="Keep this run, to compare with.")] = None,
    against: Annotated[
        Path | None,
        typer.Option("--compare", metavar="FILE", help="List what is better and worse than in a saved run."),
    ] = None,
    profile: ProfileOption = None,
    jobs: JobsOption = None,
    no_hands: Annotated[
        bool, typer.Option("--no-hands", help="Referee videos from the cards alone, with no hand tracking.")
    ] = False,
) -> None:
    """Measure the reader and the referee on labelled files.

    DIR holds photos and videos, each with a .json sidecar. It may also be a zip of them, or one of them.
    """
    from gawp.evaluation import Run, compare, fixtures_in, load_run, run_case, run_video_case
    from gawp.store import load_profile

    if gallery and gallery.suffix.lower() not in (".html", ".htm"):
        raise GawpError(f"{gallery}: the gallery is a web page, so give a name that ends in .html")
    if save and save.exists() and save.stat().st_size:
        load_run(save)  # only another run may be replaced
    saved = load_run(against) if against else None
    with fixtures_in(folder) as fixtures:
        run, loaded = Run(fixtures), load_profile(profile)
        if bare := fixtures.bare:
            example = fixtures.source(bare[0])
            print_error(f"left out {counted(len(bare), 'file')} with no sidecar, such as {example}")
        _score(run, partial(run_case, profile=loaded), fixtures.photos, jobs, as_json)
        _score(
            run, partial(run_video_case, profile=loaded, hands=not no_hands), fixtures.videos, jobs, as_json
        )
        written = _write_gallery(run, gallery)
    totals, comparison = run.totals(), None if saved is None else compare(saved, run.lines)
    if as_json:
        compared = {"comparison": asdict(comparison)} if comparison else {}
        print_json({**totals, **compared, "gallery": written and str(written)})
    else:
        _print_totals(run, comparison, written)
    if save:
        write_whole(save, "".join(f"{json.dumps(line)}\n" for line in [*run.lines, totals]).encode())
    if any("error" in line for line in run.lines) or (gallery and not written):
        raise typer.Exit(BAD_INPUT)


def _score(
    run: "Run",
    work: Callable[[Path], "Case | VideoCase | GawpError"],
    files: Sequence[Path],
    jobs: int | None,
    as_json: bool,
) -> None:
    from gawp.cli import in_parallel

    with in_parallel(work, files, jobs) as results:
        for file, result in zip(files, results, strict=True):
            line = run.add(file, result)
            if "error" in line:
                print_error(line["error"])
            if as_json:
                print_json(line)
            elif line.get("faults"):
                _print_faults(line)


def _print_faults(line: Mapping[str, Any]) -> None:
    source, faults = line["source"], line["faults"]
    if "games" in line:
        print(*map(one_line, [f"{source}:", *faults]), sep="\n  ", flush=True)
    else:
        more = f"; and {len(faults) - _FAULTS_LISTED} more" if len(faults) > _FAULTS_LISTED else ""
        print(f"{one_line(source)}: {'; '.join(faults[:_FAULTS_LISTED])}{more}")


def _write_gallery(run: "Run", path: Path | None) -> Path | None:
    """Write the gallery of failures, and return its path.

    A fault here is reported, but does not cost the user the figures.
    """
    from gawp.evaluation import gallery

    path = path or data_home() / "failures.html"
    try:
        write_whole(path, gallery(run.photos, run.videos))
    except GawpError as error:
        print_error(error)
        return None
    return path


def _print_totals(run: "Run", comparison: "Comparison | None", gallery: Path | None) -> None:
    from gawp.evaluation import confusion_grid, folder_grids, kinds_grid, summary, video_summary

    if run.photos:
        print(*summary(run.photos), "", "Rectangles:", *_aligned(confusion_grid(run.photos)), "", sep="\n")
    if run.videos:
        print(*video_summary(run.videos), "", sep="\n")
    for grid in filter(None, [kinds_grid(run.videos), *folder_grids(run.by_folder())]):
        print(*_aligned(grid), "", sep="\n")
    if comparison:
        _print_comparison(comparison)
    if gallery:
        print(f"Gallery of the failures: {one_line(str(gallery))}")


def _print_comparison(comparison: "Comparison") -> None:
    better, worse = comparison.better, comparison.worse
    print(f"Against the saved run: {len(better)} better, {len(worse)} worse, {comparison.same} the same.")
    for word, files in (("Better", better), ("Worse", worse)):
        for name, changes in files.items():
            figures = ", ".join(f"{figure} {old} to {new}" for figure, (old, new) in changes.items())
            print(one_line(f"  {word}: {name}: {figures}"))
    if comparison.added or comparison.removed:
        print(
            f"  Scored in one run only: {len(comparison.added)} in this, {len(comparison.removed)} in that."
        )
    print()


def _aligned(grid: Sequence[Sequence[str]]) -> list[str]:
    widths = [2 + max(map(len, column)) for column in zip(*grid, strict=True)]
    return [one_line("".join(map(str.rjust, row, widths))) for row in grid]
