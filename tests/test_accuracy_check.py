import runpy
from pathlib import Path

falls = runpy.run_path(str(Path(__file__).parents[1] / ".ci" / "check_accuracy.py"))["falls"]


def test_only_figures_that_get_worse_fail_the_check():
    baseline = {"right": 10, "perfect": 2, "silent": 1}
    assert falls(baseline, baseline, 0) == falls({"right": 11, "perfect": 3}, baseline, 0) == []
    worse = {"right": 9, "wrong": 1, "silent": 1}
    assert falls(worse, baseline, 0) == ["right was 10, is 9", "perfect was 2, is 0", "wrong was 0, is 1"]
    assert falls(worse, baseline, 1) == ["perfect was 2, is 0"]
