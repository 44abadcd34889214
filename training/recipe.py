"""Every setting of a run. `record.json`, beside the weights, has those that made them."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Course:
    """A network learns in rounds. Each cuts examples from a few shards, and goes over them several times."""

    rounds: int
    shards: int  # to a round
    passes: int
    batch: int
    rate: float
    warm_up: float = 0.015  # share of the course over which the rate rises
    settling: float = 0  # share at its end in which batch normalisation keeps its statistics, as in use
    bfloat16: bool = False  # twice as fast on a processor that has it, and slower on one that has not


@dataclass(frozen=True)
class Recipe:
    seed: int = 0
    shards: int = 48
    scenes: int = 250  # to a shard
    finder: Course = Course(rounds=128, shards=1, passes=3, batch=16, rate=5e-3)
    inspector: Course = Course(rounds=64, shards=4, passes=4, batch=192, rate=5e-3)
    hard_shards: int = 6  # more scenes, rich in what the inspector mistakes for a card
    correction: Course = Course(rounds=6, shards=4, passes=4, batch=192, rate=1e-3)
    calibration: int = 60  # pictures of each kind of trial, to which confidence is fitted
    trials: int = 120  # and others, on which the reader is measured
    films: int = 12  # games to a shard of the segmenter's course
    segmenter: Course = Course(rounds=35, shards=64, passes=12, batch=256, rate=4e-3, settling=0.06)
    thumbs: Course = Course(rounds=10, shards=8, passes=4, batch=32, rate=4e-4, settling=1, bfloat16=True)
    synthesised_words: int = 42  # by each made-up speaker, beside those that people say
    embedder: Course = Course(rounds=170, shards=8, passes=1, batch=128, rate=4e-3)
    families: int = 30  # of held-out speakers, for each kind of trial of the listener


# A few steps of each stage, to see that they run.
_STEPS = Course(rounds=2, shards=2, passes=2, batch=8, rate=5e-3)
QUICK = Recipe(
    0, 2, 2, _STEPS, _STEPS, hard_shards=1, correction=_STEPS, calibration=0, trials=0, films=1,
    segmenter=replace(_STEPS, settling=0.3), thumbs=_STEPS, synthesised_words=0,
    embedder=replace(_STEPS, shards=1, batch=128), families=2,
)  # fmt: skip
