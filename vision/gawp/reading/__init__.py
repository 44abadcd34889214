"""One picture in, one Table out."""

from typing import TYPE_CHECKING

from gawp._interfaces import load_on_first_use

if TYPE_CHECKING:
    from gawp.reading._advice import name_cards, warn_of_cards
    from gawp.reading._calibration import (
        Calibration,
        CalibrationError,
        LabelledPicture,
        calibrate,
        learn_deck,
    )
    from gawp.reading._design import SIDE, Design
    from gawp.reading._faces import NamedFaces
    from gawp.reading._geometry import areas, as_corners, as_quads, project, shared_area
    from gawp.reading._inspector import PRESENT
    from gawp.reading._layout import reading_order
    from gawp.reading._lessons import MOST_LESSONS, teach
    from gawp.reading._patches import PATCH
    from gawp.reading._photos import at_full_size, guess_cards, scan_photo
    from gawp.reading._profile import Colour, Lesson, Profile
    from gawp.reading._reader import Reading, read_in_full, read_table, reread
    from gawp.reading._rings import ring_points
    from gawp.reading._showing import ShowDetector
    from gawp.reading._table import (
        LIGHT_FAULTS,
        UNKNOWN_DECK,
        Conditions,
        SeenCard,
        Table,
        TableWarning,
    )
    from gawp.reading._vetting import Vetted
else:
    __getattr__ = load_on_first_use(__name__)

# For Gawp's other packages. Programs should use `gawp.__all__` alone: these may change.
__all__ = [
    "LIGHT_FAULTS", "MOST_LESSONS", "PATCH", "PRESENT", "SIDE", "UNKNOWN_DECK", "Calibration",
    "CalibrationError", "Colour", "Conditions", "Design", "LabelledPicture", "Lesson", "NamedFaces",
    "Profile", "Reading", "SeenCard", "ShowDetector", "Table", "TableWarning", "Vetted", "areas",
    "as_corners", "as_quads", "at_full_size", "calibrate", "guess_cards", "learn_deck", "name_cards",
    "project", "read_in_full", "read_table", "reading_order", "reread", "ring_points", "scan_photo",
    "shared_area", "teach", "warn_of_cards",
]  # fmt: skip
