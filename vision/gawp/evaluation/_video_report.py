"""The figures of videos in words and as a grid, for the terminal and the gallery alike."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from gawp.evaluation._report import share
from gawp.evaluation._video_cases import VideoCase
from gawp.evaluation._video_scoring import MISJUDGEMENTS

_OF_A_TAKE = ("takes", "right", "seat_right", "prompt", "unsure", "missed", "wrong", "wrong_player")
_OF_A_GAME = (
    "games", "no_player", "contested", "asked", "awarded", "uncalled", "ghost", "sure_ghost", "misjudged",
    "stalls", "stalls_called", "false_calls", "final_tables", "final_table_right",
    "scored", "exact", "off_unasked", "questions", "whole", "ended", "turns", "turns_right",
)  # fmt: skip
_SHARES = {
    "Takes right": ("right", "takes"),
    "Right takes that name the player": ("seat_right", "taker_known"),
    "Right takes called promptly": ("prompt", "right"),
    "Shared matches asked about": ("asked", "contested"),
    "Stalls called": ("stalls_called", "stalls"),
    "Last tables right": ("final_table_right", "final_tables"),
    "Cards seen as they were turned": ("turns_right", "turns"),
    "Games with every score exact": ("exact", "scored"),
    "Games that ended by themselves": ("ended", "whole"),
}
_OTHER_FAULTS = ("unsure", "missed", "no_player", "uncalled", "ghost", "false_calls", "off_unasked")


def video_figures(cases: Sequence[VideoCase]) -> dict[str, int]:
    figures = {name: sum(case.score.figures[name] for case in cases) for name in _OF_A_TAKE + _OF_A_GAME}
    return figures | {"unchecked": sum(not case.score.truth.checked for case in cases)}


def figures_by_kind(cases: Sequence[VideoCase]) -> dict[str, dict[str, int]]:
    kinds: dict[str, Counter[str]] = defaultdict(Counter)
    for case in cases:
        for kind, figures in case.score.kinds.items():
            kinds[kind].update(figures)
    return {kind: {name: kinds[kind][name] for name in _OF_A_TAKE} for kind in sorted(kinds)}


def kinds_grid(cases: Sequence[VideoCase]) -> list[list[str]]:
    """Return a row of headings, then a row for each kind of take; nothing if no take is labelled with one."""
    rows = [[kind, *map(str, figures.values())] for kind, figures in figures_by_kind(cases).items()]
    return rows and [["kind", *_OF_A_TAKE], *rows]


def video_summary(cases: Sequence[VideoCase]) -> list[str]:
    figures = video_figures(cases)
    figures["taker_known"] = figures["seat_right"] + figures["wrong_player"] + figures["no_player"]

    def listed(names: Sequence[str]) -> str:
        return ", ".join(f"{name} {figures[name]}" for name in names if figures[name]) or "none"

    lines = [
        *(
            f"{what}: {share(figures[part], figures[whole])}"
            for what, (part, whole) in _SHARES.items()
            if figures[whole]
        ),
        f"Misjudged: {listed(MISJUDGEMENTS)}",
        f"Other faults: {listed(_OTHER_FAULTS)}",
    ]
    if unchecked := figures["unchecked"]:
        lines.append(
            f"Not yet checked: {unchecked} of the sidecars, which still hold the referee's own answers. "
            'Correct each one and set "checked" to true.'
        )
    return lines
