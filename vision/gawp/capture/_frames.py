"""What every source of moving pictures gives."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, Self, TypeAlias

from gawp.common import Image


@dataclass(frozen=True, slots=True)
class Frame:
    """An upright picture. `t` is in seconds from the start of the source, and only ever rises."""

    t: float
    image: Image
    jpeg: bytes | None = None  # the same picture, if it came as one, so that nobody need encode it again


@dataclass(frozen=True, slots=True)
class Picture:
    """A frame that has arrived, and whose pixels cost nothing until they are asked for."""

    image: Callable[[], Image | None]  # None if it turns out to be damaged
    stamp: float | None = None  # seconds from the start, if the source says


@dataclass(frozen=True, slots=True)
class SourceAlert:
    """A fault of a running source, or the end of one. `code` is for programs, `message` for people."""

    code: Literal["lost", "frozen", "black", "resized", "back", "gone", "cut_off"]
    message: str


OnAlert: TypeAlias = Callable[[SourceAlert], None]
Wanted: TypeAlias = Callable[[float], bool]


class Source(ABC):
    """An open camera, stream or video. Alerts are given on the thread that iterates."""

    live: bool
    description: str  # "camera 0: 1280 × 720, MJPG, 30 fps"
    fps: float  # as the source claims it; 0 when it does not say
    duration: float | None = None  # seconds, if it is a recording that states its length
    created: datetime | None = None  # when a recording was filmed, or failing that saved; it has a time zone

    @abstractmethod
    def frames(self, wanted: Wanted | None = None) -> Iterator[Frame]:
        """Yield the frames in order.

        One whose time `wanted` declines may be passed over, which is cheaper.
        """

    @abstractmethod
    def close(self) -> None:
        """End the iteration and let go of the source. Any thread may call this, more than once."""

    def __iter__(self) -> Iterator[Frame]:
        return self.frames()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def describe(name: str, size: tuple[int, int], codec: str, fps: float) -> str:
    """Return what a source really gives, which may be less than it was asked for."""
    facts = ("{} × {}".format(*size) if all(size) else "", codec, f"{fps:.3g} fps" if fps else "")
    return f"{name}: {', '.join(filter(None, facts))}"
