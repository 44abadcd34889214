"""The video of `gawp watch --debug`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

from gawp.capture import VideoWriter
from gawp.common import Image
from gawp.drawing import draw_beliefs
from gawp.referee import RefereeCore, RefereeEvent, TakeEvent


class DebugVideo:
    """Each frame that the referee looked at, with its places, hands and margin, and the last verdict."""

    def __init__(self, folder: Path, referee: RefereeCore) -> None:
        self._video, self._referee = VideoWriter(folder.expanduser() / "tracker.mp4"), referee
        self._verdict = ""

    def add(self, t: float, image: Image, events: Sequence[RefereeEvent]) -> None:
        seen, game = self._referee.seen, self._referee.game
        for take in (event for event in events if isinstance(event, TakeEvent)):
            cards = " ".join(str(card or "?") for card in take.cards)
            self._verdict = f"{t:.2f} s take {cards}: {take.doubt or take.valid}, seat {take.seat}"
        if seen and seen.t == t:
            margin = "" if game.margin is None else f"margin {game.margin:.1f}"
            self._video.write(t, draw_beliefs(image, seen, game.departed, [self._verdict, margin]))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._video.__exit__(
            None
        )  # Ctrl-C is how a live game ends, and after a fault the film is wanted most.
