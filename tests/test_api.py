import subprocess
import sys

import cv2
import numpy as np
import pytest

import gawp
from gawp.cli._scan import EXAMPLE
from synthetic.photos.example import FACES


def test_the_rules_work_without_loading_opencv():
    code = (
        "import sys, gawp; print(gawp.find_pairs([gawp.Card('YBR'), gawp.Card('RYB')]), 'cv2' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[(1, 0)] False"


def test_a_path_and_an_array_give_the_same_table():
    image = cv2.imread(str(EXAMPLE))
    table = gawp.scan(EXAMPLE)
    assert tuple(seen.colours for seen in table.cards) == FACES
    assert table.pairs == [(1, 12), (3, 9), (8, 1), (10, 6), (12, 8)]
    assert table.threes == [(1, 12, 8)]
    assert (
        gawp.scan(str(EXAMPLE))
        == gawp.scan(image)
        == gawp.scan(cv2.cvtColor(image, cv2.COLOR_BGR2BGRA))
        == table
    )
    assert (image == cv2.imread(str(EXAMPLE))).all()


def test_a_mirrored_read_only_view_is_an_array_like_any_other():
    view = cv2.imread(str(EXAMPLE))[:, ::-1]
    view.flags.writeable = False
    assert sorted(seen.colours for seen in gawp.scan(view).cards) == sorted(FACES)


def test_corners_are_in_the_pixels_of_the_full_size_photo(tmp_path):
    large = cv2.resize(cv2.imread(str(EXAMPLE)), None, fx=3, fy=3)
    cv2.imencode(".jpg", large)[1].tofile(tmp_path / "large.jpg")
    expected = [3 * np.mean(seen.corners, axis=0) + 1 for seen in gawp.scan(EXAMPLE).cards]
    for table in (gawp.scan(tmp_path / "large.jpg"), gawp.scan(large)):
        assert (table.height, table.width) == large.shape[:2]
        np.testing.assert_allclose([np.mean(seen.corners, axis=0) for seen in table.cards], expected, atol=12)


@pytest.mark.parametrize(
    "array",
    [
        np.zeros((9, 9), np.uint8),
        np.zeros((9, 9, 3)),
        np.zeros((0, 9, 3), np.uint8),
        np.zeros((3, 9, 9), np.uint8),
    ],
)
def test_an_array_that_is_not_bgr_is_refused(array):
    with pytest.raises(gawp.GawpError, match="uint8 \\(BGR\\), not"):
        gawp.scan(array)


def test_other_bad_input(tmp_path):
    with pytest.raises(gawp.GawpError, match="limit of 250 megapixels"):
        gawp.scan(np.broadcast_to(np.uint8(0), (20_000, 20_000, 3)))
    with pytest.raises(gawp.GawpError, match=r"absent\.jpg: no such file"):
        gawp.scan(tmp_path / "absent.jpg")
    with pytest.raises(gawp.GawpError, match="nowhere"):
        gawp.scan(EXAMPLE, profile="nowhere")
    with pytest.raises(TypeError, match="imread gives None"):
        gawp.scan(None)


@pytest.mark.parametrize("shape", [(1, 1), (1, 40_000), (40_000, 1), (3, 2), (720, 1280)])
def test_noise_of_any_size_holds_no_cards(shape):
    table = gawp.scan(np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8))
    assert (table.height, table.width) == shape
    assert not table.cards
    assert table.warnings


def test_a_thousand_rectangles_give_a_bounded_answer_and_a_warning():
    inks = {"R": (45, 40, 210), "Y": (30, 205, 245), "B": (180, 90, 25)}
    truth = np.random.default_rng(0).choice(list(inks), (25, 40))
    image = np.full((25 * 48, 40 * 36, 3), 110, np.uint8)
    for (row, column), ink in np.ndenumerate(truth):
        image[48 * row + 4 :, 36 * column + 4 :][:40, :28] = inks[ink]
    table = gawp.scan(image)
    for seen in table.cards:
        column, row = (np.mean(seen.corners, axis=0) // (36, 48)).astype(int)
        assert seen.colours in (None, 3 * truth[row, column])
    assert len(table.cards) < truth.size / 2
    assert table.warnings
