"""Labelled photos and videos: recording them, and scoring Gawp on them."""

from typing import TYPE_CHECKING

from gawp._interfaces import load_on_first_use

if TYPE_CHECKING:
    from gawp.evaluation._coco import as_coco
    from gawp.evaluation._comparison import Comparison, compare, load_run
    from gawp.evaluation._fixtures import fixtures_in, own_photos_in
    from gawp.evaluation._gallery import gallery
    from gawp.evaluation._labelling import Draft, draft_of, guesses_in, sample_of, save_labels
    from gawp.evaluation._recording import FixtureRecorder, at_intervals, settled_scenes
    from gawp.evaluation._report import confusion_grid, folder_grids, summary
    from gawp.evaluation._run import Run
    from gawp.evaluation._scoring import Case, run_case
    from gawp.evaluation._sidecars import MOST_LABELS, SIZE_LIMIT, Label, Sidecar, load_sidecar, sidecar_of
    from gawp.evaluation._video_cases import VideoCase, run_video_case
    from gawp.evaluation._video_report import kinds_grid, video_summary
else:
    __getattr__ = load_on_first_use(__name__)

# For Gawp's other packages. Programs should use `gawp.__all__` alone: these may change.
__all__ = [
    "MOST_LABELS", "SIZE_LIMIT", "Case", "Comparison", "Draft", "FixtureRecorder", "Label", "Run", "Sidecar",
    "VideoCase", "as_coco", "at_intervals", "compare", "confusion_grid", "draft_of", "fixtures_in",
    "folder_grids", "gallery", "guesses_in", "kinds_grid", "load_run", "load_sidecar", "own_photos_in",
    "run_case", "run_video_case", "sample_of", "save_labels", "settled_scenes", "sidecar_of", "summary",
    "video_summary",
]  # fmt: skip
