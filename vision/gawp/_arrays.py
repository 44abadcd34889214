"""Names for the arrays that pass between packages."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

# The element types stay open because OpenCV's stubs never narrow them.
Image: TypeAlias = NDArray[Any]  # height × width × 3, uint8, BGR
Array: TypeAlias = NDArray[Any]  # shape and unit are given where it is used
