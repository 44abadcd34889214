"""Corrections that people have made, so that a card is not misread twice."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gawp.common import Array, Image
from gawp.reading._faces import NamedFaces
from gawp.reading._geometry import as_quads, thickness
from gawp.reading._inks import INK_SPREAD, hues
from gawp.reading._inspector import PRESENT, Candidates, inspect
from gawp.reading._learning import SIZE_SPREAD
from gawp.reading._patches import Pyramid
from gawp.reading._profile import Profile
from gawp.reading._table import Corners
from gawp.rules.cards import FACES, Card

MOST_LESSONS = 54  # two for each face; the oldest go first
_SAME_PLACE = 0.5  # of a card's thickness


@dataclass(frozen=True, eq=False)
class Lesson:
    card: Card
    colours: Array  # ring × RGB
    change: float  # as in `Candidates`
    centre: Array | None = None  # pixels; None once it is kept for good

    @property
    def for_good(self) -> bool:
        return self.centre is None

    def resembles(self, seen: Candidates) -> Array:
        apart = np.linalg.norm(hues(seen.colours) - hues(self.colours), axis=2).max(axis=1)
        return np.asarray((apart < INK_SPREAD) & (np.abs(seen.change - self.change) < 2 * SIZE_SPREAD))

    def lies_at(self, seen: Candidates) -> Array:
        if self.centre is None:
            return np.ones(len(seen), bool)
        apart = np.linalg.norm(seen.quads.mean(axis=1) - self.centre, axis=1)
        return np.asarray(apart < _SAME_PLACE * thickness(seen.quads))


def teach(look: Profile | None, image: Image, corners: Corners, card: Card) -> Profile:
    """Return the profile, having learnt that `card` lies at these corners, unless it is hidden."""
    look = look or Profile()
    seen = inspect(Pyramid(image, look.recolouring(), look.design), as_quads([corners]))
    if seen.presence[0] <= PRESENT or not seen.in_view[0]:
        return look
    kept = [old for old in look.lessons if not (old.resembles(seen) & old.lies_at(seen))[0]]
    lesson = Lesson(card, seen.colours[0], float(seen.change[0]), seen.quads[0].mean(axis=0))
    return replace(look, lessons=(*kept, lesson)[-MOST_LESSONS:])


def apply_lessons(faces: NamedFaces, seen: Candidates, lessons: Sequence[Lesson]) -> NamedFaces:
    """Return the faces as people's corrections change them.

    A card like a corrected one is named as that was, if it lies in the same place, only its middle ring was
    mistaken, or the lesson is for good. Otherwise it may truly be what it seems, and is left unread.
    """
    for lesson in lessons:
        taught = FACES.index(lesson.card)
        alike = lesson.resembles(seen)
        same_ends = np.array(
            [FACES[face].colours[::2] == lesson.card.colours[::2] for face in faces.best], bool
        )
        named = alike & (lesson.lies_at(seen) | (same_ends & (faces.best != taught)))
        faces = faces.doubting(alike & (faces.best != taught)).told(named, taught)
    return faces
