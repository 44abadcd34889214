"""Frames become observations: the camera's aim, what lies in each place, and the hands. Knows no game."""

from typing import TYPE_CHECKING

from gawp._interfaces import load_on_first_use

if TYPE_CHECKING:
    from gawp.tracking._observation import ArmColour, Hand, Observation, Place, typical_colour
    from gawp.tracking._shapes import (
        among,
        apart,
        gap,
        middle,
        overlap,
        reach,
        same_place,
        shift,
        size,
        typical_size,
        warp,
    )
    from gawp.tracking._tracker import Tracker
else:
    __getattr__ = load_on_first_use(__name__)

# For Gawp's other packages. Programs should use `gawp.__all__` alone: these may change.
__all__ = [
    "ArmColour", "Hand", "Observation", "Place", "Tracker", "among", "apart", "gap", "middle", "overlap",
    "reach", "same_place", "shift", "size", "typical_colour", "typical_size", "warp",
]  # fmt: skip
