import cv2
import numpy as np
import pytest

from synthetic.devices.cameras import plug_in
from synthetic.devices.microphones import FakeSoundDevice, remove_portaudio
from synthetic.devices.streams import MjpegServer
from synthetic.photos.camera import Light
from synthetic.photos.tables import Scene, render


def advice(out):
    """The topics marked as needing a fix."""
    return {line.split()[1] for line in out.splitlines() if line.startswith("FIX")}


@pytest.fixture(scope="module")
def table():
    return render(Scene(size=(960, 540)), 1)


def test_a_good_photo_is_ready_to_play_and_can_be_annotated(gawp, tmp_path, table):
    (tmp_path / "table.jpg").write_bytes(table.jpeg)
    status, out, err = gawp("doctor", tmp_path / "table.jpg", "--annotate", tmp_path / "seen.jpg")
    assert (status, err, advice(out)) == (0, "", set())
    assert "15 of 15 cards read" in out
    assert out.endswith("Ready to play.\n")
    assert cv2.imread(str(tmp_path / "seen.jpg")).shape == table.image.shape


@pytest.mark.parametrize(
    ("changes", "topic"),
    [
        ({"light": Light(exposure=0.25)}, "Light"),
        ({"light": Light(exposure=0.01)}, "Light"),
        ({"fill": 0.25}, "Distance"),
        ({"tilt": 64}, "Angle"),
        ({"light": Light(blur=7)}, "Focus"),
    ],
)
def test_a_poor_set_up_gets_advice_on_what_is_wrong(gawp, tmp_path, changes, topic):
    (tmp_path / "table.jpg").write_bytes(render(Scene(size=(960, 540), **changes), 1).jpeg)
    status, out, _ = gawp("doctor", tmp_path / "table.jpg")
    assert (status, advice(out) - {"Cards"}) == (0, {topic})


def test_a_slow_stream_is_noticed(gawp, table):
    with MjpegServer([table.jpeg], fps=3, loop=True) as server:
        status, out, _ = gawp("doctor", server.url, "--no-sound")
    assert (status, advice(out)) == (0, {"Speed"})
    assert "960 × 540, MJPG" in out


def test_with_no_camera_and_no_microphone_it_says_what_to_do(gawp, monkeypatch):
    plug_in(monkeypatch, "Linux")
    remove_portaudio(monkeypatch)
    status, out, err = gawp("doctor")
    assert (status, err, advice(out)) == (0, "", {"Camera"})
    assert "no camera was found" in out
    assert "libportaudio2" in out


@pytest.mark.parametrize(
    ("amplitude", "said"), [(0, "only silence"), (0.003, "ok  Microphone"), (0.5, "loud noise")]
)
def test_the_microphone_is_tried(gawp, monkeypatch, amplitude, said):
    FakeSoundDevice(np.random.default_rng(0).normal(0, amplitude, 32000), monkeypatch)
    with MjpegServer([]) as dead:
        assert said in gawp("doctor", dead.url)[1]


def test_a_data_folder_that_cannot_be_written_is_reported(gawp, tmp_path, table, monkeypatch):
    (tmp_path / "table.jpg").write_bytes(table.jpeg)
    monkeypatch.setenv("GAWP_HOME", str(tmp_path / "table.jpg" / "home"))
    assert advice(gawp("doctor", tmp_path / "table.jpg")[1]) == {"Storage"}


def test_a_missing_file_is_bad_input(gawp):
    status, out, err = gawp("doctor", "absent.jpg")
    assert (status, out, err) == (2, "", "gawp: absent.jpg: no such file or directory\n")


def test_a_picture_with_no_colour_is_explained_by_every_command(gawp, tmp_path, table):
    photo = tmp_path / "grey.png"
    cv2.imwrite(str(photo), cv2.cvtColor(table.image, cv2.COLOR_BGR2GRAY))
    assert advice(gawp("doctor", photo)[1]) == {"Colour"}
    for command, expected in (("doctor", 0), ("scan", 0), ("check", 3)):
        status, out, _ = gawp(command, photo)
        assert status == expected
        assert "has no colour" in out
        assert "no cards" not in out.lower()
