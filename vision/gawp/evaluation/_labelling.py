"""Checking and correcting one photo's sidecar in place. The photo itself is only ever read."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from gawp.capture import Photo, load_photo
from gawp.common import GawpError
from gawp.evaluation._scoring import pair_up
from gawp.evaluation._sidecars import Label, Sidecar, load_sidecar, sidecar_of, with_labels
from gawp.reading import LabelledPicture, Profile, Table, as_corners, guess_cards
from gawp.rules import Card
from gawp.store import write_whole


@dataclass(frozen=True, slots=True)
class Draft:
    """What there is to check: the sidecar's labels if it has one, and else the reader's guesses."""

    table: Table
    cards: list[dict[str, Any]]  # as in a sidecar, with `doubtful` where the reader is unsure or disagrees
    checked: bool
    stamp: str  # of the sidecar as it was read

    @property
    def certainty(self) -> tuple[int, int, float]:
        """Sorts the photos with most doubtful cards first, then those with warnings."""
        doubtful = sum(card["doubtful"] for card in self.cards)
        least = min((seen.confidence for seen in self.table.cards), default=0.0)
        return -doubtful, -len(self.table.warnings), least


def draft_of(photo: Path, profile: Profile | None) -> Draft:
    table, path = guess_cards(load_photo(photo), profile), sidecar_of(photo)
    stamp = _stamp(path)
    if not path.exists():
        return Draft(table, guesses_in(table), False, stamp)
    sidecar, cards = load_sidecar(path, Sidecar), []
    found = {id(label): seen for label, seen in pair_up(sidecar.cards, table.cards) if label}
    for label in sidecar.cards:
        seen = found[id(label)]
        corners = label.corners or (seen.corners if seen else None)
        doubtful = not sidecar.checked and not (seen and seen.colours and seen.colours == label.colours)
        cards.append(label.model_dump() | {"corners": corners, "doubtful": doubtful})
    return Draft(table, cards, sidecar.checked, stamp)


def guesses_in(table: Table) -> list[dict[str, Any]]:
    return [
        {"colours": seen.guess and seen.guess.colours, "corners": seen.corners, "doubtful": not seen.card}
        for seen in table.cards
    ]


def sample_of(photo: Photo, labels: Sequence[Label]) -> LabelledPicture:
    """Return the labels that have both colours and corners, placed on the photo as it is read."""
    scale = np.divide(photo.image.shape[1::-1], (photo.width, photo.height))
    known = [
        (number, Card(label.colours), as_corners((np.array(label.corners) + 0.5) * scale - 0.5))
        for number, label in enumerate(labels, 1)
        if label.colours and label.corners
    ]
    numbers, cards, places = zip(*known, strict=True) if known else ((), (), ())
    return LabelledPicture(photo.image, cards, places, numbers)


def save_labels(photo: Path, labels: Sequence[Label], checked: bool, stamp: str) -> str:
    """Write the sidecar, unless it has changed since it had that stamp. Returns its new stamp."""
    path = sidecar_of(photo)
    if _stamp(path) != stamp:
        raise GawpError(f"{path.name} was changed elsewhere just now. This is how it stands.")
    write_whole(path, with_labels(path, labels, checked).encode())
    return _stamp(path)


def _stamp(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""
