"""Corrections become lessons, so that a card is not misread twice. An undo takes its lesson back."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from gawp.capture import open_source
from gawp.common import Corners, Image, centre
from gawp.reading import MOST_LESSONS, Lesson, Profile, teach
from gawp.referee import View
from gawp.replay._marks import Outline
from gawp.replay._recorder import ReplayBuffer
from gawp.replay._replay import Replay, clip_of, load_replay
from gawp.rules import Card, Face

Example = tuple[Image, Corners, Card]


class CorrectionLearner:
    """`use` gets all the lessons that stand whenever they change, on the recorder's background thread."""

    def __init__(
        self,
        recorder: ReplayBuffer,
        profile: Callable[[], Profile | None],
        use: Callable[[tuple[Lesson, ...]], object],
    ) -> None:
        self._recorder, self._profile, self._use = recorder, profile, use
        self._lessons: dict[Hashable, Lesson] = {}

    def card_corrected(self, key: int, card: Card | None) -> None:
        """Learn from a corrected card that lies on the table. None takes the correction back."""
        table = self._recorder.newest
        examples = [
            (table.image, seen.corners, card)
            for seen in (table.view.cards if table else ())
            if table and card and seen.key == key and not seen.covered
        ]
        self._recorder.afterwards(partial(self._learn, key, iter(examples)))

    def take_corrected(self, replay: Path, cards: Sequence[Face]) -> None:
        """Learn from the corrected cards of the take with this replay. No cards take the correction back."""
        self._recorder.afterwards(partial(self._learn, replay, _examples(replay, cards)))

    def forget(self) -> None:
        """Drop the lessons so far, which are in other hands now."""
        self._recorder.afterwards(lambda: self._lessons.clear())

    def _learn(self, correction: Hashable, examples: Iterator[Example]) -> None:
        before = tuple(self._lessons.values())
        self._lessons.pop(correction, None)
        for example in examples:
            for lesson in teach(replace(self._profile() or Profile(), lessons=()), *example).lessons:
                self._lessons[correction] = lesson
        self._lessons = dict(list(self._lessons.items())[-MOST_LESSONS:])
        if (lessons := tuple(self._lessons.values())) != before:
            self._use(lessons)


def _examples(name: Path, cards: Sequence[Face]) -> Iterator[Example]:
    replay = load_replay(name)
    if replay is None or replay.take is None:
        return
    for at, card in _misread(replay.take.cards, cards):
        if at < len(replay.take.places) and (clear := _last_clear_sight(replay, replay.take.places[at])):
            frame, outline = clear
            with open_source(str(clip_of(name, replay)), start=frame.t - replay.frames[0].t) as clip:
                image = next(iter(clip)).image
            scale = image.shape[1] / frame.width
            yield image, tuple((x * scale, y * scale) for x, y in outline), card


def _misread(read: Sequence[Face], true: Sequence[Face]) -> Iterator[tuple[int, Card]]:
    """Yield the card of a take that was misread, with its true face.

    People give the cards in no order, so a lesson is sure only if one card has changed.
    """
    gone, come = Counter(read) - Counter(true), Counter(true) - Counter(read)
    if gone.total() == come.total() == 1:
        (old,), (new,) = gone, come
        if new and read.count(old) == 1:
            yield read.index(old), Card(new)


def _last_clear_sight(replay: Replay, place: Outline) -> tuple[View, Corners] | None:
    reach = math.dist(place[0], place[1]) / 2
    sights = (
        (frame, card.corners)
        for frame in reversed(replay.frames)
        if frame.t <= replay.start and not frame.busy
        for card in frame.cards
        if not card.covered and math.dist(centre(card.corners), centre(place)) < reach
    )
    return next(sights, None)
