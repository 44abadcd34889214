"""Holds a run against a saved one, file by file."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gawp.common import GawpError, command_line
from gawp.evaluation._run import VERSION
from gawp.store import read_text

Line = Mapping[str, Any]

_SIZE_LIMIT = 200_000_000  # bytes: some hundred thousand files
# A confident mistake outweighs any number of the lesser faults.
_MISLEADING = ("misjudged", "false_calls", "silent", "wrong")
_LESSER = ("unsure", "missed", "ghost", "phantom", "needless_warning", "no_player", "uncalled", "off_unasked")


@dataclass(slots=True)
class Comparison:
    """`better` and `worse` give, for each file's name, the figures that changed: before, and now."""

    better: dict[str, dict[str, tuple[int, int]]] = field(default_factory=dict)
    worse: dict[str, dict[str, tuple[int, int]]] = field(default_factory=dict)
    same: int = 0
    added: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)


def load_run(path: Path) -> list[Line]:
    """Return the line of each file in a run that `--save` wrote, or that `--json` printed."""
    text = read_text(path, _SIZE_LIMIT)
    try:
        *lines, totals = map(json.loads, text.strip().splitlines())
        version, scored = totals["version"], _scored(lines)
        for line in scored.values():
            _faults(line)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise GawpError(f"{path}: not a saved run; {command_line('eval --save')} writes one") from None
    if version != VERSION:
        raise GawpError(f"{path}: this run was saved by a newer Gawp, so upgrade")
    return list(scored.values())


def compare(before: Iterable[Line], now: Iterable[Line]) -> Comparison:
    old, new = _scored(before), _scored(now)
    comparison = Comparison(added=sorted(new.keys() - old.keys()), removed=sorted(old.keys() - new.keys()))
    for name in (name for name in new if name in old):
        counts = {key: (old[name].get(key, 0), new[name].get(key, 0)) for key in _MISLEADING + _LESSER}
        changed = {key: pair for key, pair in counts.items() if pair[0] != pair[1]}
        if _faults(new[name]) < _faults(old[name]):
            comparison.better[name] = changed
        elif _faults(new[name]) > _faults(old[name]):
            comparison.worse[name] = changed
        else:
            comparison.same += 1
    return comparison


def _scored(lines: Iterable[Line]) -> dict[str, Line]:
    return {str(line["name"]): line for line in lines if "error" not in line}


def _faults(line: Line) -> list[int]:
    return [sum(line.get(key, 0) for key in keys) for keys in (_MISLEADING, _LESSER)]
