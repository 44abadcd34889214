"""People's corrections to cards that still lie on the table. They outlast a referee that starts afresh."""

import math
from contextlib import suppress

from pydantic import BaseModel, ValidationError

from gawp.common import GawpError, centre
from gawp.referee import CardView, View
from gawp.rules import Card, Correct
from gawp.store import Log, damaged

_KEY = "corrections 1"  # the number is the version of its format


class _Lying(BaseModel, frozen=True):
    faces: tuple[str | None, ...] = ()  # in reading order
    corrected: tuple[int, ...] = ()  # indexes


class Corrections:
    """Its methods give what to tell the referee: by a card's key, its face, or None to read it again."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self.first_sight = True  # the referee has yet to announce a table
        try:
            self._kept = _Lying.model_validate(log.recall(_KEY) or {})
        except ValidationError:
            raise damaged(log.path, "the corrected cards cannot be read") from None

    def follow(self, view: View) -> dict[int, Card]:
        """Return the corrections to make to a table that the referee has announced."""
        if self.first_sight and not view.cards:
            return {}
        owed = self._owed(view) if self.first_sight else {}
        self.first_sight = False
        if not owed:
            self._keep(view)
        return owed

    @staticmethod
    def after_undo(view: View, correction: Correct, undone: bool) -> dict[int, Card | None]:
        """Return the corrections that an undo calls for: none, unless that card still lies there."""
        shown, wanted = correction.was, correction.card
        if undone:
            shown, wanted = correction.card, correction.was if correction.again else None
        lying = (seen for seen, face in zip(view.cards, view.faces, strict=True) if face == shown)
        return {
            seen.key: Card(wanted) if wanted else None for seen in lying if _lies_at(seen, correction.place)
        }

    def _keep(self, view: View) -> None:
        corrected = tuple(index for index, seen in enumerate(view.cards) if seen.corrected)
        lying = _Lying(faces=view.faces if corrected else (), corrected=corrected)
        if lying != self._kept:
            with suppress(GawpError):  # A full disk is reported by the moves that wait for it.
                self._log.remember(_KEY, lying.model_dump(mode="json"))
                self._kept = lying

    def _owed(self, view: View) -> dict[int, Card]:
        """Return the corrections that the referee has yet to be told.

        Nothing if another card differs too: play went on unseen, so this one may be new.
        """
        faces, corrected = self._kept.faces, self._kept.corrected
        if len(view.cards) != len(faces):
            return {}
        differing = {index for index, face in enumerate(view.faces) if face != faces[index]}
        if not differing.issubset(corrected):
            return {}
        return {view.cards[index].key: Card(face) for index in differing if (face := faces[index])}


def _lies_at(seen: CardView, place: tuple[float, float]) -> bool:
    middle = centre(seen.corners)
    return math.dist(middle, place) <= math.dist(middle, seen.corners[0]) / 2
