"""Corrections that people have made, so that a card is not misread twice."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gawp.common import Array, Corners, Image
from gawp.reading._faces import NamedFaces
from gawp.reading._geometry import as_quads, thickness
from gawp.reading._inks import INK_SPREAD, hues
from gawp.reading._inspector import PRESENT, Candidates, inspect
from gawp.reading._learning import SIZE_SPREAD
from gawp.reading._profile import Lesson, Profile
from gawp.reading._pyramid import Pyramid
from gawp.rules.cards import FACES, Card

MOST_LESSONS = 54  # two for each face; the oldest go first
_SAME_PLACE = 0.5  # of a card's thickness


def _resembles(lesson: Lesson, seen: Candidates) -> Array:
    apart = np.linalg.norm(hues(seen.colours) - hues(lesson.colours), axis=2).max(axis=1)
    return np.asarray((apart < INK_SPREAD) & (np.abs(seen.change - lesson.change) < 2 * SIZE_SPREAD))


def _lies_at(lesson: Lesson, seen: Candidates) -> Array:
    if lesson.centre is None:
        return np.ones(len(seen), bool)
    apart = np.linalg.norm(seen.quads.mean(axis=1) - lesson.centre, axis=1)
    return np.asarray(apart < _SAME_PLACE * thickness(seen.quads))


def teach(profile: Profile | None, image: Image, corners: Corners, card: Card) -> Profile:
    """Return the profile, having learnt that `card` lies at these corners, unless it is hidden."""
    profile = profile or Profile()
    seen = inspect(Pyramid(image, profile.recolouring(), profile.design), as_quads([corners]))
    if seen.presence[0] <= PRESENT or not seen.in_view[0]:
        return profile
    kept = [old for old in profile.lessons if not (_resembles(old, seen) & _lies_at(old, seen))[0]]
    lesson = Lesson(card, seen.colours[0], float(seen.change[0]), seen.quads[0].mean(axis=0))
    return replace(profile, lessons=(*kept, lesson)[-MOST_LESSONS:])


def apply_lessons(faces: NamedFaces, seen: Candidates, lessons: Sequence[Lesson]) -> NamedFaces:
    """Return the faces as people's corrections change them.

    A card like a corrected one is named as that was, if it lies in the same place, only its middle ring was
    mistaken, or the lesson is for good. Otherwise it may truly be what it seems, and is left unread.
    """
    for lesson in lessons:
        taught = FACES.index(lesson.card)
        alike = _resembles(lesson, seen)
        same_ends = np.array(
            [FACES[face].colours[::2] == lesson.card.colours[::2] for face in faces.best], bool
        )
        named = alike & (_lies_at(lesson, seen) | (same_ends & (faces.best != taught)))
        faces = faces.doubting(alike & (faces.best != taught)).told(named, taught)
    return faces
