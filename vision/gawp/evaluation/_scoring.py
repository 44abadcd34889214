"""What the reader said of a photo, held against its labels."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import dist
from pathlib import Path
from typing import Literal, TypeAlias

from gawp.capture import load_photo
from gawp.common import Corners, GawpError
from gawp.evaluation._sidecars import Label, Sidecar, load_sidecar, sidecar_of
from gawp.reading import Profile, SeenCard, Table, scan_photo
from gawp.rules import INKS

Outcome: TypeAlias = Literal["right", "wrong", "unsure", "missed", "ghost", "phantom"]

READINGS = (*INKS, "unsure", "missed")  # the columns of the confusion matrix
_REACH = 1 / 3  # of a card's short side: how far off a corner may be found, and the card be the same one


@dataclass(frozen=True, slots=True)
class CardOutcome:
    outcome: Outcome
    label: Label | None
    seen: SeenCard | None


@dataclass(frozen=True, slots=True)
class Score:
    findings: Sequence[CardOutcome]
    figures: Counter[str]

    @property
    def faults(self) -> list[CardOutcome]:
        return [finding for finding in self.findings if finding.outcome != "right"]


def score(table: Table, sidecar: Sidecar) -> Score:
    findings = [_judge(label, seen) for label, seen in pair_up(sidecar.cards, table.cards)]
    kept = [found for found in findings if found and not (found.outcome == "phantom" and sidecar.other_cards)]
    figures = Counter[str](finding.outcome for finding in kept)
    perfect = figures["right"] == len(kept)
    warned = bool(table.warnings or figures["unsure"])
    readable = sum(label.colours is not None for label in sidecar.cards)
    warning_is_due = sidecar.other_cards or not 0 < readable == len(sidecar.cards)
    figures.update(
        photos=1,
        cards=readable,
        left_out=len(sidecar.cards) - readable,
        perfect=int(perfect),
        silent=int(bool(figures["wrong"] or figures["ghost"] or (figures["missed"] and not warned))),
        needless_warning=int(perfect and warned and not warning_is_due),
    )
    return Score(kept, figures)


def confusion(scores: Iterable[Score]) -> dict[str, dict[str, int]]:
    """Return, for each true ink, how many rectangles were given each reading."""
    matrix = {ink: dict.fromkeys(READINGS, 0) for ink in INKS}
    for finding in (finding for score in scores for finding in score.findings):
        truth, read = finding.label and finding.label.colours, finding.seen and finding.seen.colours
        for ring, ink in enumerate(truth or ""):
            matrix[ink][read[ring] if read else finding.outcome] += 1
    return matrix


def pair_up(labels: Sequence[Label], cards: Sequence[SeenCard]) -> list[tuple[Label | None, SeenCard | None]]:
    """Pair the labels with the cards by position.

    A label with no corners takes a card left over with its colours, or else an unread one.
    """
    spare = list(cards)
    pairs: list[tuple[Label | None, SeenCard | None]] = []
    for label in sorted(labels, key=lambda label: label.corners is None):
        if label.corners:
            candidates = [seen for seen in spare if _same_place(seen.corners, label.corners)]
        else:
            candidates = [
                seen for wanted in (label.colours, None) for seen in spare if seen.colours == wanted
            ]
        pairs.append((label, spare.pop(spare.index(candidates[0])) if candidates else None))
    return pairs + [(None, seen) for seen in spare]


def _same_place(found: Corners, true: Corners) -> bool:
    reach = _REACH * min(dist(true[0], true[1]), dist(true[1], true[2]))
    return all(any(dist(corner, other) < reach for other in found) for corner in true)


def _judge(label: Label | None, seen: SeenCard | None) -> CardOutcome | None:
    """Return the outcome for one label and the card that was paired with it.

    A card whose colours cannot be seen counts only if the reader guesses at them.
    """
    read = seen and seen.colours
    if label is None or label.colours is None:
        return (
            CardOutcome("ghost", label, seen)
            if read
            else None
            if label
            else CardOutcome("phantom", label, seen)
        )
    if not read:
        return CardOutcome("unsure" if seen else "missed", label, seen)
    return CardOutcome("right" if read == label.colours else "wrong", label, seen)


@dataclass(frozen=True, slots=True)
class Case:
    photo: Path
    table: Table
    score: Score
    checked: bool


def run_case(photo: Path, profile: Profile | None) -> Case | GawpError:
    """Read one labelled photo, and score it.

    The error is returned, since one bad file must not end the batch.
    """
    try:
        sidecar = load_sidecar(sidecar_of(photo), Sidecar)
        table = scan_photo(load_photo(photo), profile)
    except GawpError as error:
        return error
    return Case(photo, table, score(table, sidecar), sidecar.checked)
