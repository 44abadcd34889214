import json
import re
import shutil
import subprocess
import sys
from importlib.metadata import version
from itertools import takewhile
from pathlib import Path
from xml.etree import ElementTree

import cv2
import numpy as np
import PIL.Image
import pytest

import gawp
from gawp.capture._video import open_source
from gawp.capture._writing import VideoWriter
from gawp.cli._app import run
from gawp.cli.photos._scan import EXAMPLE
from gawp.web.table._demo import VIDEO
from synthetic.photos.example import FACES

MANUAL = (Path(__file__).parents[1] / "docs" / "api.md").read_text("utf-8")


@pytest.fixture(scope="module")
def one_take(tmp_path_factory):
    """The demo as far as its first take: the player at the left takes RYY and YBB."""
    path = tmp_path_factory.mktemp("api") / "game.mp4"
    with open_source(str(VIDEO)) as demo, VideoWriter(path, preset="ultrafast") as video:
        for frame in takewhile(lambda frame: frame.t < 7, demo):
            video.write(frame.t, cv2.resize(frame.image, (800, 450), interpolation=cv2.INTER_AREA))
    return path


def test_the_rules_work_without_loading_opencv():
    code = (
        "import sys, gawp; print(gawp.find_pairs([gawp.Card('YBR'), gawp.Card('RYB')]), 'cv2' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[(1, 0)] False"


def test_every_public_name_exists_and_asking_for_them_loads_no_arrays():
    code = "import sys; from gawp import *; print(Take.__name__, 'numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "Take False"
    assert gawp.__version__ == version("gawp")
    assert set(gawp.__all__) <= set(dir(gawp))
    assert not hasattr(gawp, "Umpire")


def test_the_manuals_examples_do_what_it_says(one_take, tmp_path, monkeypatch, capsys):
    shutil.copy(EXAMPLE, tmp_path / "table.jpg")
    shutil.copy(one_take, tmp_path / "game.mp4")
    monkeypatch.chdir(tmp_path)
    claims = 0
    for example in re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL):
        names = {}
        exec(example, names)
        for expression, result in re.findall(r"^(\S.*?)  # (.*)$", example, re.MULTILINE):
            assert repr(eval(expression, names)) == result
            claims += 1
    printed = capsys.readouterr().out
    assert claims
    assert "1 beats 12" in printed
    assert "left took RYY YBB rightly" in printed
    assert "'event': 'take'" in printed
    assert cv2.imread("annotated.jpg").shape == cv2.imread("table.jpg").shape


def test_watch_a_referee_and_the_command_agree_even_if_the_caller_reuses_its_frame(one_take, capsys):
    watched = list(gawp.watch(one_take, missed_after=1))
    assert {gawp.TableSettled, gawp.Missed, gawp.Take} <= {type(event) for event in watched}

    referee, fed, reused = gawp.Referee(missed_after=1), [], np.empty((450, 800, 3), np.uint8)
    with open_source(str(one_take)) as video:
        for frame in video:
            reused[:] = frame.image
            fed += referee.update(frame.t, reused)
            reused[:] = 0
    assert fed + referee.finish() == watched

    assert run(["watch", str(one_take), "--missed-after", "1", "--json"]) == 0
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [{key: line[key] for key in line.keys() - {"evidence"}} for line in lines] == [
        event.to_json() for event in watched
    ]


def test_what_a_referee_cannot_use_is_refused_at_once(tmp_path):
    with pytest.raises(gawp.GawpError, match=r"absent\.mp4"):
        gawp.watch(tmp_path / "absent.mp4")
    for setting in ({"missed_after": -1}, {"area": (0, 0, 640, 480)}, {"area": (0, 0, 1)}):
        with pytest.raises(ValueError, match=next(iter(setting))):
            gawp.Referee(**setting)
    referee = gawp.Referee()
    with pytest.raises(TypeError, match="None at the end"):
        referee.update(0, None)
    with pytest.raises(gawp.GawpError, match="BGR"):
        referee.update(0, np.zeros((9, 9), np.uint8))
    with pytest.raises(gawp.GawpError, match="nan"):
        referee.update(float("nan"), np.zeros((9, 9, 3), np.uint8))
    assert referee.finish() == []


def test_bytes_and_pil_images_are_read_like_their_file(tmp_path):
    sideways, exif = tmp_path / "sideways.jpg", PIL.Image.Exif()
    exif[0x0112] = 6
    with PIL.Image.open(EXAMPLE) as upright:
        upright.transpose(PIL.Image.Transpose.ROTATE_90).save(sideways, exif=exif, quality=95)
        photos = [EXAMPLE.read_bytes(), upright.convert("RGBA"), PIL.Image.open(sideways)]
    for photo in photos:
        assert tuple(seen.colours for seen in gawp.scan(photo).cards) == FACES
    with pytest.raises(gawp.GawpError, match="the bytes"):
        gawp.scan(b"no photo")


def test_annotate_draws_on_a_copy_of_the_right_picture():
    image, table = cv2.imread(str(EXAMPLE)), gawp.scan(EXAMPLE)
    drawn = gawp.annotate(image, table)
    assert drawn.shape == image.shape
    assert (drawn != image).any()
    assert (image == cv2.imread(str(EXAMPLE))).all()
    assert (gawp.annotate(image, table, threes=True) != drawn).any()
    with pytest.raises(gawp.GawpError, match="was read from one of"):
        gawp.annotate(np.rot90(image), table)


def test_a_table_shows_itself_in_a_notebook():
    corners = ((0, 0), (60, 0), (60, 90), (0, 90))
    cards = [gawp.Card("RYB"), gawp.Card("YBR"), None]
    seen = tuple(gawp.SeenCard(number, card, corners, 1) for number, card in enumerate(cards, 1))
    page = ElementTree.fromstring(gawp.Table(99, 99, seen, (gawp.TableWarning("", "<b> & c"),))._repr_html_())
    assert [title.text for title in page.iter("title")] == ["1: RYB", "2: YBR", "3: unread"]
    assert [line.text for line in page.iter("p")] == ["3 cards. Pairs: 1 beats 2.", "<b> & c"]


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
