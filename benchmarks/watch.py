"""`gawp watch` against decoding the same video: on games, on a table at rest, and by stage."""

import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from benchmarks.figures import Figure
from benchmarks.inputs import FPS, frames_of, games, lively_games, looped, whole_games, write_video
from benchmarks.meters import GAWP, cost_of, cpu_seconds, gawp, stage_shares

DECODE = "import cv2, sys\nvideo = cv2.VideoCapture(sys.argv[1])\nwhile video.read()[0]: pass"
STAGES = {
    "gawp.capture._recorded": "decoding",
    "gawp.tracking._tracker": "following the picture",
    "gawp.tracking._segmenter": "the segmenter",
    "gawp.tracking._hands": "tracing hands",
    "gawp.reading._reader": "reading cards",
    "gawp.referee._grid": "judging",
}


def against_decoding(video: Path) -> tuple[float, float]:
    """CPU seconds to watch it and to decode it, each as a whole process."""
    commands = ((*GAWP, "watch", "--json", video), (sys.executable, "-c", DECODE, video))
    watching, decoding = (cost_of(*command).cpu for command in commands)
    return watching, decoding


def measure(scratch: Path) -> Iterator[Figure]:
    sets = ("tidy", games(), 3, 1.3), ("lively", lively_games(), 4, 2), ("whole", whole_games(), 4, 2)
    for name, videos, limit, aim in sets:
        watching, decoding = np.array([against_decoding(video) for video in videos]).T
        ratios = watching / decoding
        detail = f"{len(videos)} games, with start-up: {ratios.min():.1f}× to {ratios.max():.1f}×"
        title = f"watching a {name} game, over decoding it"
        yield Figure(title, watching.sum() / decoding.sum(), "×", limit, aim, detail)
    videos = lively_games()[:2]
    frames = sum(1 for video in videos for _ in frames_of(video))

    def watch_all() -> None:
        for video in videos:
            gawp("watch", "--json", video)

    shares: dict[str, float] = {}
    (seconds,) = cpu_seconds(lambda: shares.update(stage_shares(watch_all, STAGES, "the rest")), rounds=1)
    for stage, share in shares.items():
        yield Figure(f"stage: {stage}", 1000 * share * seconds / frames, " ms", detail="a lively frame")

    watched, decoded = against_decoding(table_at_rest(games()[0], scratch))
    detail = f"two minutes with sensor noise: {100 * watched / 120:.1f}% of a core"
    yield Figure("watching an unchanged table, over decoding it", watched / decoded, "×", detail=detail)


def table_at_rest(game: Path, scratch: Path) -> Path:
    (picture,) = islice(frames_of(game), 1)
    noise = np.random.default_rng(0)
    images = (
        (picture + noise.integers(-4, 5, picture.shape)).clip(0, 255).astype(np.uint8) for _ in range(4 * FPS)
    )
    return looped(write_video(scratch / "still.mp4", images), 30, scratch / "long.mp4")
