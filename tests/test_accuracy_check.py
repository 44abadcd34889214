import json
import runpy
from pathlib import Path

import pytest

GATE = runpy.run_path(str(Path(__file__).parents[1] / ".ci" / "check_accuracy.py"))
BASELINE = json.loads(GATE["BASELINE"].read_text())
falls, faults_in = GATE["falls"], GATE["faults_in"]
# These count what a set holds, and say nothing of how well it was read.
SIZES = {
    "photos", "cards", "left_out", "games", "takes", "stalls", "contested", "final_tables", "scored", "whole",
    "turns", "shouts", "seconds",
}  # fmt: skip


def test_only_figures_that_get_worse_fail_the_check():
    baseline = {"right": 10, "perfect": 2, "silent": 1}
    assert falls(baseline, baseline, 0) == falls({"right": 11, "perfect": 3}, baseline, 0) == []
    worse = {"right": 9, "wrong": 1, "silent": 1}
    assert falls(worse, baseline, 0) == ["right was 10, is 9", "perfect was 2, is 0", "wrong was 0, is 1"]
    assert falls(worse, baseline, 1) == ["perfect was 2, is 0"]


def test_every_figure_of_the_baseline_is_held():
    figures = {name for figures in BASELINE.values() for name in figures}
    assert figures - SIZES <= {*GATE["MUST_NOT_FALL"], *GATE["MUST_NOT_RISE"]}
    assert faults_in(BASELINE, BASELINE) == []


@pytest.mark.parametrize(
    ("name", "change"),
    [*((name, -1) for name in GATE["MUST_NOT_FALL"]), *((name, 1) for name in GATE["MUST_NOT_RISE"])],
)
def test_the_gate_fails_when_any_one_figure_is_worse_by_one(name, change):
    baseline = {"fixtures/videos": {name: 5}}
    assert faults_in({"fixtures/videos": {name: 5 + change}}, baseline) == [
        f"fixtures/videos: {name} was 5, is {5 + change}"
    ]
    assert faults_in({"fixtures/videos": {name: 5 - change}}, baseline) == []


def test_a_set_with_no_baseline_fails():
    assert "no baseline" in faults_in({"fixtures/new": {}}, BASELINE)[0]


@pytest.mark.parametrize(
    ("folder", "name"),
    [
        ("bench/games", "misjudged"),
        ("bench/filmed", "misjudged"),
        ("bench/cameras", "misjudged"),
        ("bench/lively, reviewed", "off_unasked"),
    ],
)
def test_one_confident_mistake_fails_where_none_is_allowed(folder, name):
    assert faults_in({folder: BASELINE[folder] | {name: 1}}, BASELINE) == [f"{folder}: {name}"]
