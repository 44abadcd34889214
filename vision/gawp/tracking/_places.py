"""The life of a place: it shows its face, is disturbed, and then shows that face, another, or bare table.

Two witnesses watch it: the network, and its own colours. Either can disturb it, so that a card is not lost
when the network is mistaken. Only the reader names a face.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from gawp.common import Array, Corners
from gawp.reading import SeenCard, project
from gawp.rules.cards import Card
from gawp.tracking._frame import OTHER_COLOUR, SegmentedFrame
from gawp.tracking._observation import Place
from gawp.tracking._segmenter import CARD, HELD, PERSON, TABLE

TRACE = 0.2  # share of a card that the network may get wrong along an edge
PART = 0.35  # share of a card that is enough to know what is there

_BLUR_SECONDS = 8.0  # longer than a focus hunts
_ADAPTING = 0.2  # share of the difference by which an undisturbed card's colours are updated in a frame

# A place is sampled in a grid on its card, from the outer ring to the inner, and in a circle round about it.
_GRID = np.mgrid[0.14:0.86:5j, 0.14:0.86:5j].reshape(2, -1)
_ANGLES = np.radians(np.arange(0, 360, 30))
_ACROSS, _DOWN = np.hstack([_GRID, 0.5 + np.array([np.cos(_ANGLES), np.sin(_ANGLES)])])
_SAMPLING = np.column_stack(
    [(1 - _ACROSS) * (1 - _DOWN), _ACROSS * (1 - _DOWN), _ACROSS * _DOWN, (1 - _ACROSS) * _DOWN]
)
_ON, _ROUND = slice(_GRID.shape[1]), slice(_GRID.shape[1], None)


def samples_of(corners: Corners) -> Array:
    return np.asarray(_SAMPLING @ np.array(corners))


def kinds_on(frame: SegmentedFrame, corners: Corners) -> list[float]:
    """Return the shares of TABLE, CARD, PERSON and HELD in that place."""
    shares: list[float] = frame.kinds_at(samples_of(corners)[None, _ON])[0].mean(axis=0).tolist()
    return shares


def is_bare(frame: SegmentedFrame, corners: Corners) -> bool:
    """Return whether that place has the table's colour, and the network sees only table there."""
    colours = frame.colours_at(samples_of(corners)[None, _ON])
    return bool(
        _differ(colours, [frame.table_colour]).mean() < TRACE and kinds_on(frame, corners)[TABLE] > 1 - TRACE
    )


@dataclass(eq=False)
class PlaceTrack:
    key: int
    card: Card | None
    corners: Corners
    confidence: float
    samples: Array = field(init=False)
    # As of the last frame, and as of when the card was last known to be there.
    colours: Array = field(init=False)
    known_colours: Array = field(init=False)
    kinds: list[float] = field(init=False)
    known_kinds: list[float] = field(init=False)
    changed: float = 0.0  # share of the samples that are not of their known colour
    reached: bool = False  # a person shows round about, as they must if one lies on the card
    veiled: bool = False  # a person has covered it, and nothing has moved on it since
    moved_at: float = -math.inf
    disturbed_at: float | None = None
    touched: bool = False  # fingers have been at it since then
    glimpsed: float = -math.inf
    bared: float = math.inf
    bare_since: float = math.inf  # the table has shown, and no card, in every frame from then
    outside: bool = False
    read_at: float = -math.inf
    confirmed_at: float = -math.inf  # when it was added, or last came back into view
    guess: Card | None = None  # its likeliest face, also while it is unread
    dissent: Card | None = None  # the face that the last reading gave, if that was another
    dissent_at: float = -math.inf  # when it first did
    readings: int = 0  # that have agreed on its face

    @property
    def hidden(self) -> bool:
        return self.disturbed_at is not None

    @property
    def cover(self) -> float:
        """The share of it that a person hides, or a card in their hand."""
        return self.kinds[PERSON] + self.kinds[HELD]

    @property
    def seems_bare(self) -> bool:
        """Whether both witnesses say that the card has gone."""
        return self.bare_since < math.inf and self.changed > TRACE

    @property
    def was_passed_over(self) -> bool:
        """Whether an arm has only crossed it, and it looks just as it did."""
        clear = self.cover < TRACE and self.kinds[TABLE] < self.known_kinds[TABLE] + TRACE
        return self.hidden and clear and not (self.changed or self.touched or self.outside)

    def may_be(self, seen: SeenCard) -> bool:
        """Return whether a reading that gives no face, or another, may yet be of this card."""
        alike = self.changed < PART
        return (alike and not self.touched) if self.card else (alike or self.guess in (None, seen.guess))

    def hidden_for(self, t: float) -> float:
        return 0.0 if self.disturbed_at is None else t - self.disturbed_at

    def still_for(self, t: float) -> float:
        """Return for how long it has been hidden with nothing moving on it."""
        return min(t - self.moved_at, self.hidden_for(t))

    def confirm(self, frame: SegmentedFrame, seen: SeenCard | None = None) -> None:
        """Take it that the card is there as this frame shows it: where it was `seen`, or else unmoved."""
        if self.hidden or self.confirmed_at == -math.inf:
            self.confirmed_at = frame.t
        if seen:
            self.corners, self.samples, self.read_at = seen.corners, samples_of(seen.corners), frame.t
        if seen and (seen.card or not self.card):
            self._vote(frame.t, seen)
        self.colours = self.known_colours = frame.colours_at(self.samples[None, _ON])[0]
        self.kinds = self.known_kinds = kinds_on(frame, self.corners)
        self.changed, self.glimpsed, self.bared = 0.0, frame.t, math.inf
        self.disturbed_at, self.bare_since, self.touched = None, math.inf, False

    def report(self, blind: bool) -> Place:
        hidden = self.hidden or blind
        return Place(
            self.key,
            self.card,
            self.corners,
            hidden,
            self.glimpsed,
            self.confidence,
            self.bared,
            self.outside,
        )

    def _vote(self, t: float, seen: SeenCard) -> None:
        """Count a reading of this place's card.

        Another face for a card that has not changed is a misreading, until it is read twice running.
        One that only lacks the inner rectangle must also outlast a spell of blur.
        """
        blurred = self.card is not None and seen.colours == self.card.colours[:2] + self.card.colours[1]
        repeated = seen.card == self.dissent and not (blurred and t - self.dissent_at < _BLUR_SECONDS)
        if self.card in (None, seen.card) or repeated:
            self.readings = self.readings + 1 if seen.card == self.card else 1
            self.card, self.guess, self.confidence = seen.card, seen.guess, seen.confidence
            self.dissent = None
        elif seen.card != self.dissent:
            self.dissent, self.dissent_at = seen.card, t

    def _update(self, frame: SegmentedFrame, moving: bool) -> None:
        t = frame.t
        self.moved_at = t if moving else self.moved_at
        # A sleeve of another colour than the table's cannot turn into it unmoved, whatever the network says.
        covered = self.reached and self.kinds[PERSON] > 1 - TRACE
        contrast = np.abs(self.colours.mean(axis=0) - frame.table_colour)
        stands_out = bool((contrast > OTHER_COLOUR / 2).any())
        self.veiled = stands_out and (covered or (self.veiled and not moving))
        drift = max(abs(now - known) for now, known in zip(self.kinds, self.known_kinds, strict=True))
        if not self.hidden and (self.outside or drift > TRACE or self.changed > TRACE):
            self.disturbed_at = t
        if not self.hidden:
            self.known_colours = self.known_colours + _ADAPTING * (self.colours - self.known_colours)
            self.glimpsed = t
        if self.outside or not self.hidden:
            return
        table, card = self.kinds[TABLE], self.kinds[CARD]
        if self.changed < 1 - PART and card > TRACE and table < PART:
            self.glimpsed, self.bared = t, math.inf
        elif table > PART and not self.veiled:
            self.bared = min(self.bared, t)
        bare = table > PART and card < TRACE and not self.veiled
        self.bare_since = min(self.bare_since, t) if bare else math.inf


def observe_places(frame: SegmentedFrame, places: Sequence[PlaceTrack]) -> None:
    """Bring every place up to this frame."""
    if not places:
        return
    samples = np.array([place.samples for place in places])
    colours, kinds = frame.colours_at(samples[:, _ON]), frame.kinds_at(samples)
    altered = _differ(colours, [place.known_colours for place in places])
    changed = altered.mean(axis=1).tolist()
    moving = _differ(colours, [place.colours for place in places]).mean(axis=1).tolist()
    reached = kinds[:, _ROUND, PERSON].max(axis=1) > 0.5
    # Beside an arm, the network may take what shows of a plain card for the table.
    still_inked = ~altered & _differ(colours, [frame.table_colour]) & reached[:, None]
    mistaken = kinds[:, _ON, TABLE] * still_inked
    kinds[:, _ON, TABLE] -= mistaken
    kinds[:, _ON, CARD] += mistaken
    shares = kinds[:, _ON].mean(axis=1).tolist()
    height, width = frame.image.shape[:2]
    middles = project(frame.pose, samples.mean(axis=1)).tolist()
    for index, (place, (x, y)) in enumerate(zip(places, middles, strict=True)):
        place.colours, place.kinds, place.changed = colours[index], shares[index], changed[index]
        place.reached = bool(reached[index])
        place.outside = not (0 <= x < width and 0 <= y < height)
        place._update(frame, moving[index] > TRACE / 2)


def _differ(colours: Array, others: Sequence[Array]) -> Array:
    """Return place × sample: whether it has another colour."""
    return np.asarray((np.abs(colours - others) > OTHER_COLOUR).any(axis=2))
