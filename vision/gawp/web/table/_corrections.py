"""People's corrections to cards that still lie on the table, kept for a referee that starts afresh."""

from contextlib import suppress

from pydantic import BaseModel, ValidationError

from gawp._errors import GawpError
from gawp.referee._view import View
from gawp.rules._cards import Card
from gawp.store._log import Log, damaged

_KEY = "corrections 1"  # the number is the version of its format


class _Lying(BaseModel, frozen=True):
    faces: tuple[str | None, ...] = ()  # in reading order
    corrected: tuple[int, ...] = ()  # indexes


class Corrections:
    def __init__(self, log: Log) -> None:
        self._log = log
        try:
            self._kept = _Lying.model_validate(log.recall(_KEY) or {})
        except ValidationError:
            raise damaged(log.path, "the corrected cards cannot be read") from None

    def keep(self, view: View) -> None:
        corrected = tuple(index for index, seen in enumerate(view.cards) if seen.corrected)
        lying = _Lying(faces=view.faces if corrected else (), corrected=corrected)
        if lying != self._kept:
            with suppress(GawpError):  # A full disk is reported by the moves that wait for it.
                self._log.remember(_KEY, lying.model_dump(mode="json"))
                self._kept = lying

    def owed(self, view: View) -> dict[int, Card]:
        """By key. Nothing if another card differs too: play went on unseen, so this one may be new."""
        faces, corrected = self._kept.faces, self._kept.corrected
        if len(view.cards) != len(faces):
            return {}
        differing = {index for index, face in enumerate(view.faces) if face != faces[index]}
        if not differing.issubset(corrected):
            return {}
        return {view.cards[index].key: Card(face) for index in differing if (face := faces[index])}
