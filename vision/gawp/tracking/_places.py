"""The life of a place: it shows its face, is hidden, and then shows that face, another, or bare table."""

import math
from collections import deque
from dataclasses import dataclass, field

import cv2
import numpy as np

from gawp.reading._geometry import project
from gawp.reading._table import Corners, SeenCard
from gawp.rules._cards import Card
from gawp.tracking._backdrop import Backdrop, Difference
from gawp.tracking._masks import grow, share
from gawp.tracking._observation import Place

_RING = 1, 4  # pixels beyond a card: its own blur and shadow end at the first
_HIDDEN = 0.04  # share of a card that has changed: less is noise
_GLIMPSE = 0.35  # the same, up to which the card is plainly still there


class Outline:
    """Masks and flat indexes of four corners on the table, in the backdrop."""

    def __init__(self, corners: Corners, backdrop: Backdrop) -> None:
        canvas = np.zeros(backdrop.size[::-1], np.uint8)
        points = project(backdrop.anchor, np.array(corners)).clip(-1e4, 1e4)
        cv2.fillConvexPoly(canvas, np.rint(16 * points).astype(np.int32), 1, shift=4)
        self.mask = canvas.view(bool)
        self.margin = grow(self.mask, _RING[0])
        self.pixels = np.flatnonzero(self.mask)
        self.core = np.flatnonzero(~grow(~self.mask, 1))
        self.ring = np.flatnonzero(grow(self.mask, _RING[1]) & ~self.margin)


@dataclass(eq=False)
class PlaceTrack:
    key: int
    corners: Corners
    outline: Outline
    readings: deque[Card | None] = field(default_factory=lambda: deque(maxlen=3))
    confidence: float = 0.0
    changed: float = 0.0  # share of the card that is not as it was
    bare: float = 0.0  # evidence that the table shows here; at 1 it is believed
    like_table: bool = False  # some of that evidence was the table's own colours
    glimpsed: float = -math.inf
    read_at: float = -math.inf
    reported_hidden: bool = False  # else its going would pass for a mistake of the reader's
    vouched: bool = False  # a card is known to lie here, whether or not the reader finds it
    misses: int = 0  # surveys in a row that found no card here, though nothing had changed

    @property
    def card(self) -> Card | None:
        """The face, unless recent readings contradict each other."""
        faces = [face for face in self.readings if face]
        return next((face for face in faces if 2 * faces.count(face) > len(faces)), None)

    @property
    def hidden(self) -> bool:
        return self.changed >= _HIDDEN

    @property
    def confirmed(self) -> bool:
        return self.card is not None and len(self.readings) > 1

    def compare(self, difference: Difference) -> None:
        self.changed = share(difference.solid, self.outline.pixels)
        if not self.hidden:
            self.bare, self.like_table = 0.0, False
        if self.changed < _GLIMPSE and not self.bare:
            self.glimpsed = difference.t

    def note(self, t: float, seen: SeenCard) -> None:
        """One more reading of the same card. One that abstains does not unsettle a face that is known."""
        if t > self.read_at:
            self.readings.append(seen.card or self.card)
        if seen.card or not self.card:
            self.confidence = seen.confidence
        self.read_at = self.glimpsed = t

    def report(self, blind: bool) -> Place:
        self.reported_hidden = self.hidden or blind
        return Place(self.key, self.card, self.corners, self.hidden or blind, self.glimpsed, self.confidence)
