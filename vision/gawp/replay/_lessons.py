"""What the reader can learn from a correction: a picture, a place in it, and the card that lay there."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeAlias

from gawp._arrays import Image
from gawp._points import centre
from gawp.capture._video import open_source
from gawp.reading._table import Corners
from gawp.replay._marks import Marks, Outline
from gawp.replay._replay import Replay, clip_of, load_replay
from gawp.rules._cards import Card
from gawp.rules._moves import Face

Teach: TypeAlias = Callable[[Image, Corners, Card], object]


def teach_take(name: Path, cards: Sequence[Face], teach: Teach) -> None:
    """People have said that the take with this replay held `cards`."""
    replay = load_replay(name)
    if replay is None or replay.take is None:
        return
    for at, card in _misread(replay.take.cards, cards):
        if at < len(replay.take.places) and (clear := _last_clear_sight(replay, replay.take.places[at])):
            frame, outline = clear
            with open_source(str(clip_of(name, replay)), start=frame.t - replay.frames[0].t) as clip:
                for picture in clip:
                    scale = picture.image.shape[1] / frame.width
                    teach(picture.image, tuple((x * scale, y * scale) for x, y in outline), card)
                    break


def _misread(read: Sequence[Face], true: Sequence[Face]) -> Iterator[tuple[int, Card]]:
    """People give the cards in no order, so a lesson is sure only if one card has changed."""
    gone, come = Counter(read) - Counter(true), Counter(true) - Counter(read)
    if gone.total() == come.total() == 1:
        (old,), (new,) = gone, come
        if new and read.count(old) == 1:
            yield read.index(old), Card(new)


def _last_clear_sight(replay: Replay, place: Outline) -> tuple[Marks, Outline] | None:
    reach = math.dist(place[0], place[1]) / 2
    sights = (
        (frame, card.outline)
        for frame in reversed(replay.frames)
        if frame.t <= replay.start and not frame.busy
        for card in frame.cards
        if not card.covered and math.dist(centre(card.outline), centre(place)) < reach
    )
    return next(sights, None)
