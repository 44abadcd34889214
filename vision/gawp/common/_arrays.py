"""Names for the arrays that pass between packages, and quick statistics of small ones."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

# The element types stay open because OpenCV's stubs never narrow them.
Image: TypeAlias = NDArray[Any]  # height × width × 3, uint8, BGR
Array: TypeAlias = NDArray[Any]  # shape and unit are given where it is used


def quantile(values: Array, share: float) -> Array:
    """Return `np.quantile` along the first axis, for values that hold no NaN.

    On a few dozen values NumPy's own spends ten times the sorting in checks.
    """
    ordered = np.sort(values, axis=0)
    below, beyond = divmod(share * (len(ordered) - 1), 1)
    return np.asarray((1 - beyond) * ordered[int(below)] + beyond * ordered[int(below) + (beyond > 0)])


def median(values: Array) -> Array:
    return quantile(values, 0.5)
