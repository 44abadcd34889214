"""Medians and quantiles of a few dozen values, on which NumPy's own spend ten times the sorting in checks."""

import numpy as np

from gawp._arrays import Array


def quantile(values: Array, share: float) -> Array:
    """As `np.quantile` along the first axis, for values that hold no NaN."""
    ordered = np.sort(values, axis=0)
    below, beyond = divmod(share * (len(ordered) - 1), 1)
    return np.asarray((1 - beyond) * ordered[int(below)] + beyond * ordered[int(below) + (beyond > 0)])


def median(values: Array) -> Array:
    return quantile(values, 0.5)
