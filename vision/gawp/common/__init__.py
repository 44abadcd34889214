"""What every layer may use: the error for people, points, arrays, names and the bundled networks."""

from typing import TYPE_CHECKING

from gawp._interfaces import load_on_first_use

if TYPE_CHECKING:
    from gawp.common._arrays import Array, Image, median, quantile
    from gawp.common._messages import STARTED_AS, GawpError, clock, command_line, program
    from gawp.common._names import MAX_NAME_LENGTH, checked_name, is_visible, tidy_name
    from gawp.common._networks import run_network, sigmoid, softmax, weights_file
    from gawp.common._points import SIDES, Corners, Point, angle_between, bearing, centre
else:
    __getattr__ = load_on_first_use(__name__)

# For Gawp's other packages. Programs should use `gawp.__all__` alone: these may change.
__all__ = [
    "MAX_NAME_LENGTH", "SIDES", "STARTED_AS", "Array", "Corners", "GawpError", "Image", "Point",
    "angle_between", "bearing", "centre", "checked_name", "clock", "command_line", "is_visible", "median",
    "program", "quantile", "run_network", "sigmoid", "softmax", "tidy_name", "weights_file",
]  # fmt: skip
