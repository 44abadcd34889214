"""`gawp.evaluate`."""

import os
from pathlib import Path
from typing import Any

from gawp.common import GawpError


def evaluate(
    path: str | os.PathLike[str], *, profile: str | os.PathLike[str] | None = None
) -> dict[str, Any]:
    """Score the labelled photos and videos in a folder, a zip or one file.

    Returns the totals that `gawp eval --json` prints last, with the line of each file under `files`.
    Raises GawpError if nothing there is labelled. A file that cannot be scored has an `error` in its line.
    """
    from gawp.evaluation import Run, fixtures_in, run_case, run_video_case
    from gawp.store import load_profile

    loaded = load_profile(None if profile is None else os.fspath(profile))
    try:
        with fixtures_in(Path(path)) as fixtures:
            run = Run(fixtures)
            for photo in fixtures.photos:
                run.add(photo, run_case(photo, loaded))
            for video in fixtures.videos:
                run.add(video, run_video_case(video, loaded))
    except OSError as error:
        raise GawpError(f"{error.filename}: {error.strerror}") from None
    return run.totals() | {"files": run.lines}
