"""A referee for the card game Gawp. The names in `__all__` are the whole public API."""

import os
from typing import TYPE_CHECKING

from gawp._errors import GawpError
from gawp.reading._table import SeenCard, Table, TableWarning
from gawp.rules._cards import Card
from gawp.rules._matches import find_pairs, find_threes

if TYPE_CHECKING:
    from gawp._arrays import Image

__all__ = ["Card", "GawpError", "SeenCard", "Table", "TableWarning", "find_pairs", "find_threes", "scan"]


def scan(photo: "str | os.PathLike[str] | Image", *, profile: str | os.PathLike[str] | None = None) -> Table:
    """Read every card in a photo: a path, or a height × width × 3 array of uint8 in OpenCV's BGR order.

    `profile` is the name or the file of a profile made by `gawp calibrate`.
    Raises GawpError, with the cause, for a photo or a profile that cannot be used.
    """
    # Imported here so that the rules can be used without loading OpenCV.
    import numpy as np

    from gawp._scan import scan_photo
    from gawp.capture._photos import load_photo, photo_from_array
    from gawp.store._profiles import load_profile

    if not isinstance(photo, str | os.PathLike | np.ndarray):
        hint = " (cv2.imread gives None for a file that it cannot read)" if photo is None else ""
        raise TypeError(f"scan takes a path or a BGR array, not {type(photo).__name__}{hint}")
    look = load_profile(None if profile is None else os.fspath(profile))
    return scan_photo(photo_from_array(photo) if isinstance(photo, np.ndarray) else load_photo(photo), look)
