import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gawp.reading._finder import _decode_axes, encode_outline
from gawp.reading._geometry import as_corners, project
from gawp.reading._layout import grid_holes, reading_order
from gawp.reading._plane import fit_plane

CARD = np.array([[0, 0], [1, 0], [1, 1.5], [0, 1.5]])
GRID = np.array(
    [CARD + np.array([1.2 * column - 2.9, 1.7 * row - 2.45]) for row in range(3) for column in range(5)]
)


def seen_from(tilt, turn):
    tilt, turn = np.radians([tilt, turn])
    lean = np.array([[1, 0, 0], [0, np.cos(tilt), np.sin(tilt)], [0, -np.sin(tilt), np.cos(tilt)]])
    spin = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)], [0, 0]])
    return project(np.diag([1000, 1000, 1]) @ np.c_[lean @ spin, (0, 0, 10)], GRID)


def plane_of(quads):
    return fit_plane(quads, np.zeros(2), 1250)


@given(st.floats(0, 70), st.floats(0, 360))
def test_the_plane_gives_the_tilt_and_the_cards_true_shape(tilt, turn):
    plane = plane_of(seen_from(tilt, turn))
    assert plane.tilt == pytest.approx(tilt, abs=4)
    assert plane.aspect == pytest.approx(1.5, abs=0.06)


def test_a_stray_misfits_without_leaning_the_plane():
    quads = seen_from(40, 10)
    quads[3] = quads[3].mean(axis=0) + 0.6 * (quads[3] - quads[3].mean(axis=0))
    assert list(np.flatnonzero(plane_of(quads).misfit(quads) > 0.2)) == [3]


@given(st.floats(0, 60), st.floats(-35, 35), st.permutations(range(15)))
def test_reading_order_follows_the_rows_in_perspective(tilt, turn, shuffled):
    places = [as_corners(quad) for quad in seen_from(tilt, turn)[shuffled]]
    assert [shuffled[index] for index in reading_order(places)] == list(range(15))


@given(st.floats(0, 60), st.floats(0, 360), st.integers(0, 14))
def test_a_hole_is_where_the_missing_card_lay(tilt, turn, missing):
    quads = seen_from(tilt, turn)
    rest = np.delete(quads, missing, axis=0)
    (hole,) = grid_holes(plane_of(rest), rest)
    assert np.allclose(hole.mean(axis=0), quads[missing].mean(axis=0), atol=5)
    assert len(grid_holes(plane_of(quads), quads)) == 0


@given(st.floats(0, 360), st.floats(40, 140), st.floats(0.3, 3))
def test_an_outline_survives_the_finders_encoding(turn, corner, ratio):
    angles = np.radians([turn, turn + corner])
    axes = 20 * np.c_[np.cos(angles), np.sin(angles)] * [[1], [ratio]]
    (decoded,) = _decode_axes(encode_outline(np.zeros((1, 2)), axes)[:, 2:])
    assert np.abs(np.vstack([decoded, -decoded]) - axes[:, None]).sum(axis=2).min(axis=1).max() < 0.01
