"""One run over a set of fixtures, as the lines that `gawp eval --json` prints."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from gawp.common import GawpError
from gawp.evaluation._fixtures import Fixtures
from gawp.evaluation._report import describe, figures_of
from gawp.evaluation._scoring import Case, confusion
from gawp.evaluation._video_cases import VideoCase
from gawp.evaluation._video_report import figures_by_kind, video_figures

VERSION = 1  # of a saved run


@dataclass(slots=True)
class Run:
    fixtures: Fixtures
    photos: list[Case] = field(default_factory=list)
    videos: list[VideoCase] = field(default_factory=list)
    lines: list[dict[str, Any]] = field(default_factory=list)  # one for each file

    def add(self, file: Path, result: Case | VideoCase | GawpError) -> dict[str, Any]:
        """Count one file's result, and return its line."""
        line: dict[str, Any] = {"source": self.fixtures.source(file), "name": self.fixtures.name(file)}
        if isinstance(result, Case):
            self.photos.append(result)
            line |= {**figures_of([result]), "faults": list(map(describe, result.score.faults))}
        elif isinstance(result, VideoCase):
            self.videos.append(result)
            faults = [f"{fault.outcome}: {fault.text}" for fault in result.score.faults]
            line |= {**video_figures([result]), "faults": faults}
        else:
            line["error"] = str(result)
        self.lines.append(line)
        return line

    def totals(self) -> dict[str, Any]:
        kinds = {"kinds": figures_by_kind(self.videos)} if self.fixtures.videos else {}
        return {
            "version": VERSION,
            **_figures(self.photos, self.videos if self.fixtures.videos else None),
            "confusion": confusion(case.score for case in self.photos),
            **kinds,
            "folders": self.by_folder(),
        }

    def by_folder(self) -> dict[str, dict[str, Any]]:
        """Return the figures of each subfolder at any depth, with all that lies below it."""
        folders: dict[str, tuple[list[Case], list[VideoCase]]] = {}
        for photo in self.photos:
            for name in self._folders_of(photo.photo):
                folders.setdefault(name, ([], []))[0].append(photo)
        for video in self.videos:
            for name in self._folders_of(video.video):
                folders.setdefault(name, ([], []))[1].append(video)
        return {name: _figures(photos, videos or None) for name, (photos, videos) in sorted(folders.items())}

    def _folders_of(self, file: Path) -> list[str]:
        return [str(folder) for folder in PurePosixPath(self.fixtures.name(file)).parents[:-1]]


def _figures(photos: Sequence[Case], videos: Sequence[VideoCase] | None) -> dict[str, Any]:
    return {**figures_of(photos), **({} if videos is None else {"games": video_figures(videos)})}
