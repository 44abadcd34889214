"""One labelled photo, from its files to its score."""

from dataclasses import dataclass
from pathlib import Path

from gawp._errors import GawpError
from gawp.capture._photos import load_photo
from gawp.evaluation._scoring import Score, score
from gawp.evaluation._sidecars import Sidecar, load_sidecar, sidecar_of
from gawp.reading._look import Look
from gawp.reading._photos import scan_photo
from gawp.reading._table import Table


@dataclass(frozen=True, slots=True)
class Case:
    photo: Path
    table: Table
    score: Score
    checked: bool


def run_case(photo: Path, profile: Look | None) -> Case | GawpError:
    """The error is returned, since one bad file must not end the batch."""
    try:
        sidecar = load_sidecar(sidecar_of(photo), Sidecar)
        table = scan_photo(load_photo(photo), profile)
    except GawpError as error:
        return error
    return Case(photo, table, score(table, sidecar), sidecar.checked)
