"""`gawp review` against `gawp watch`, its memory on a long video, and what the replay buffer costs."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from benchmarks.figures import Figure
from benchmarks.inputs import FPS, frames_of, games, looped
from benchmarks.meters import GAWP, cost_of, cpu_seconds
from gawp.referee._view import View
from gawp.replay._recorder import ReplayBuffer

ROUNDS = 2
LONGER = 10
REVIEW = (*GAWP, "review", "--json", "--deck", 270)  # the deck outlasts the long video


def measure(scratch: Path) -> Iterator[Figure]:
    video = games()[0]
    commands = ((*REVIEW, video), (*GAWP, "watch", "--json", video))
    turns = [[cost_of(*command) for command in commands] for _ in range(ROUNDS)]
    review, watch = (min(costs, key=lambda cost: cost.cpu) for costs in zip(*turns, strict=True))
    detail = f"{review.cpu:.1f} s and {watch.cpu:.1f} s of CPU with start-up; the game is saved"
    yield Figure("reviewing a game, over watching it", review.cpu / watch.cpu, "×", 1.2, detail=detail)

    drawn = cost_of(*REVIEW, video, "--out", scratch / "report")
    detail = f"{drawn.cpu:.1f} s of CPU, {drawn.memory:.0f} MB"
    yield Figure("the same with the report and annotated video", drawn.cpu / watch.cpu, "×", detail=detail)

    long = cost_of(*REVIEW, looped(video, LONGER, scratch / "long.mp4"))
    detail = f"{review.memory:.0f} MB and {long.memory:.0f} MB"
    yield Figure(
        "a review's memory on a video ten times as long", long.memory / review.memory, "×", 1.1, detail=detail
    )

    images = list(islice(frames_of(video), 2 * FPS))
    recorder = ReplayBuffer()
    (seconds,) = cpu_seconds(
        lambda: [recorder.add(at / FPS, image, View()) for at, image in enumerate(images)]
    )
    detail = "a frame that the referee looks at, {1} × {0}".format(*images[0].shape)
    yield Figure("keeping a frame for replays", 1000 * seconds / len(images), " ms", detail=detail)
