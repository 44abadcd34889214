"""What every source of moving pictures gives."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, Self, TypeAlias

from gawp._arrays import Image


@dataclass(frozen=True, slots=True)
class Frame:
    """An upright picture. `t` is in seconds from the start of the source, and only ever rises."""

    t: float
    image: Image


@dataclass(frozen=True, slots=True)
class Notice:
    """A fault of a running source, or its end. `code` is for programs, `message` for people."""

    code: Literal["lost", "frozen", "black", "resized", "back", "gone", "cut_off"]
    message: str


OnNotice: TypeAlias = Callable[[Notice], None]
Wanted: TypeAlias = Callable[[float], bool]


class Source(ABC):
    """An open camera, stream or video. Notices are given on the thread that iterates."""

    live: bool
    description: str  # "camera 0: 1280 × 720, MJPG, 30 fps"
    fps: float  # as the source claims it; 0 when it does not say

    @abstractmethod
    def frames(self, wanted: Wanted | None = None) -> Iterator[Frame]:
        """The frames in order. One whose time `wanted` declines may be passed over, which is cheaper."""

    @abstractmethod
    def close(self) -> None:
        """End the iteration and let go of the source. Any thread may call this, more than once."""

    def __iter__(self) -> Iterator[Frame]:
        return self.frames()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
