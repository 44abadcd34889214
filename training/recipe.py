"""Every setting of a run. The defaults made the bundled weights."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Course:
    """A network learns in rounds. Each cuts examples from a few shards, and goes over them several times."""

    rounds: int
    shards: int  # to a round
    passes: int
    batch: int
    rate: float


@dataclass(frozen=True)
class Recipe:
    seed: int = 0
    shards: int = 48
    scenes: int = 250  # to a shard
    finder: Course = Course(rounds=112, shards=1, passes=3, batch=16, rate=5e-3)
    inspector: Course = Course(rounds=56, shards=4, passes=4, batch=192, rate=5e-3)


# A few steps of each stage, to see that they run.
QUICK = Recipe(shards=2, scenes=4, finder=Course(2, 1, 2, 4, 5e-3), inspector=Course(3, 1, 2, 16, 5e-3))
