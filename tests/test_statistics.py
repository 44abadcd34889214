import numpy as np
import pytest

from gawp.common._arrays import median, quantile


@pytest.mark.parametrize("count", range(1, 8))
def test_they_agree_with_numpy(count):
    values = np.random.default_rng(count).normal(size=(count, 3))
    assert median(values) == pytest.approx(np.median(values, axis=0))
    for share in (0, 0.2, 0.8, 1):
        assert quantile(values[:, 0], share) == pytest.approx(np.quantile(values[:, 0], share))
