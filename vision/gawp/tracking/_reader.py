"""The reader as the tracker uses it: on the table's coordinates, and remembering how the deck looks."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gawp.common import Corners, Image
from gawp.reading import LIGHT_FAULTS, UNKNOWN_DECK, Profile, SeenCard, Table, read_table, reread
from gawp.tracking._frame import SegmentedFrame

CARDS_FOR_A_PLANE = 6  # the plane of fewer misjudges the size of the next
_GREY_LEVELS = 8  # between a pixel's channels: any card in any light has more somewhere


class Reader:
    """A survey reads the whole picture, and costs as much as decoding a second of video."""

    def __init__(self, profile: Profile | None) -> None:
        self._profile = self._learnt = profile
        self.table = Table(0, 0, ())  # of the last survey
        self.surveyed_at = -math.inf

    def use_profile(self, profile: Profile | None) -> None:
        lessons = profile.lessons if profile else ()
        self._profile, self._learnt = (
            profile,
            replace(self._learnt, lessons=lessons) if self._learnt else profile,
        )

    @property
    def refused(self) -> bool:
        """Whether the last survey found that the inks cannot be named in this light, or on this deck."""
        causes = (*LIGHT_FAULTS, UNKNOWN_DECK) if self.table.cards else LIGHT_FAULTS
        return any(warning.code in causes for warning in self.table.warnings)

    def survey(self, t: float, image: Image) -> None:
        self.surveyed_at, self.table = t, read_table(image, self._profile)
        learnt = self.table._learnt
        if learnt and len(self.table.cards) < CARDS_FOR_A_PLANE:
            learnt = replace(learnt, plane=None)
        self._learnt = learnt.filled_from(self._learnt) if learnt and self._learnt else learnt or self._learnt

    def read(self, frame: SegmentedFrame, guesses: Sequence[Corners]) -> list[SeenCard | None]:
        """Return the card that lies at about each of those corners, if any does."""
        if not guesses:
            return []
        readings = reread(frame.image, list(map(frame.in_picture, guesses)), self._learnt)
        if self.refused or np.ptp(frame.thumbnail[::2, ::2], axis=2).max() < _GREY_LEVELS:
            readings = [seen and replace(seen, card=None, _guess=None) for seen in readings]
        return [seen and frame.on_table(seen) for seen in readings]
