"""The figures in words and as a grid, for the terminal and the gallery alike."""

from collections.abc import Mapping, Sequence
from typing import Any

from gawp.common import command_line
from gawp.evaluation._scoring import READINGS, CardOutcome, Case, confusion
from gawp.rules import INK_NAMES

_COUNTS = ("photos", "perfect", "cards", "right", "left_out")
_FAULTS = ("wrong", "unsure", "missed", "ghost", "phantom", "silent", "needless_warning")
_FOLDER_COLUMNS = ("photos", "perfect", "cards", "right", "unsure", "missed", "wrong", "ghost", "silent")
_VIDEO_COLUMNS = ("games", "takes", "right", "unsure", "missed", "misjudged")


def figures_of(cases: Sequence[Case]) -> dict[str, int]:
    figures = {name: sum(case.score.figures[name] for case in cases) for name in _COUNTS + _FAULTS}
    return figures | {"unchecked": sum(not case.checked for case in cases)}


def summary(cases: Sequence[Case]) -> list[str]:
    figures = figures_of(cases)
    lines = [
        f"Cards right: {share(figures['right'], figures['cards'])}",
        f"Tables perfect: {share(figures['perfect'], figures['photos'])}",
        "Faults: " + (", ".join(f"{name} {figures[name]}" for name in _FAULTS if figures[name]) or "none"),
    ]
    if left_out := figures["left_out"]:
        lines.append(f"Left out: {left_out} more of the cards, which have no colours in their sidecars.")
    if unchecked := figures["unchecked"]:
        lines.append(
            f"Not yet checked: {unchecked} of the sidecars, which still hold the reader's own answers. "
            f"{command_line('label')} goes through them."
        )
    return lines


def confusion_grid(cases: Sequence[Case]) -> list[list[str]]:
    """Return a row of headings, then a row for each true ink."""
    rows = confusion(case.score for case in cases).items()
    return [
        ["read as", *(INK_NAMES.get(reading, reading) for reading in READINGS)],
        *([f"truly {INK_NAMES[ink]}", *map(str, counts.values())] for ink, counts in rows),
    ]


def folder_grids(folders: Mapping[str, Mapping[str, Any]]) -> list[list[list[str]]]:
    """Return a grid of the subfolders that hold photos, and one of those that hold videos, if any do."""
    with_photos = {name: figures for name, figures in folders.items() if figures["photos"]}
    with_videos = {name: figures["games"] for name, figures in folders.items() if "games" in figures}
    return [
        [["folder", *columns], *([name, *(str(row[key]) for key in columns)] for name, row in rows.items())]
        for rows, columns in ((with_photos, _FOLDER_COLUMNS), (with_videos, _VIDEO_COLUMNS))
        if rows
    ]


def describe(fault: CardOutcome) -> str:
    truth = fault.label and fault.label.colours
    if fault.seen is None:
        return f"{truth} was missed"
    read = f"read as {fault.seen.colours}" if fault.seen.colours else "left unread"
    fact = (
        f"is {truth}"
        if truth
        else "has no colours in the sidecar"
        if fault.label
        else "is not in the sidecar"
    )
    return f"card {fault.seen.id} {fact}, and was {read}"


def share(part: int, whole: int) -> str:
    # Rounded down, so that 100% means all.
    return f"{part} of {whole} ({1000 * part // whole / 10}%)" if whole else "0 of 0"
