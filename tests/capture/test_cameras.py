"""Cameras, against stand-ins for OpenCV's backends: no test machine has a webcam."""

import os
import time
from itertools import islice

import numpy as np
import pytest

from gawp.capture._cameras import CameraDevice, list_cameras
from gawp.capture._macos import load_ffmpeg_quietly
from gawp.capture._video import open_source
from gawp.common._messages import GawpError
from synthetic.devices.cameras import FPS, GREY, SYSTEMS, YUYV, Device, plug_in

SMALL, HD, FULL_HD = (640, 480), (1280, 720), (1920, 1080)
on_every_system = pytest.mark.parametrize("system", SYSTEMS)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("gawp.capture._webcam._WAKE_WITHIN", 0.0)


def first_image():
    with open_source("0") as source:
        return next(iter(source)).image


@pytest.mark.parametrize("system", ["Linux", "Windows"])
@pytest.mark.parametrize(
    ("sizes", "size"),
    [((SMALL, HD, FULL_HD), "1280 × 720"), ((SMALL, FULL_HD), "1920 × 1080"), ((SMALL,), "640 × 480")],
)
def test_a_camera_is_asked_for_mjpg_at_720p_or_better_and_says_what_it_gave(monkeypatch, system, sizes, size):
    plug_in(monkeypatch, system, Device(sizes=sizes))
    with open_source("0") as source:
        assert source.description == f"camera 0: {size}, MJPG, 30 fps"


@on_every_system
@pytest.mark.parametrize("device", [Device(), Device(formats=(YUYV,))], ids=["MJPG", "uncompressed"])
def test_the_picture_comes_in_colour_and_in_silence(monkeypatch, capfd, system, device):
    plug_in(monkeypatch, system, device)
    assert np.abs(first_image().astype(int) - device.picture).max() < 5
    assert capfd.readouterr() == ("", "")


@on_every_system
def test_a_grey_camera_gives_three_equal_channels(monkeypatch, system):
    plug_in(monkeypatch, system, Device(formats=(GREY,), picture=np.full((48, 64), 90, np.uint8)))
    assert np.array_equal(first_image(), np.full((48, 64, 3), 90))


@on_every_system
def test_passing_over_frames_does_not_spin(monkeypatch, system):
    plug_in(monkeypatch, system, device := Device())
    began = time.monotonic()
    with open_source("0") as source:
        list(islice(source.frames(lambda t: t > 0.4), 3))
    assert device.grabs <= FPS * (time.monotonic() - began) + 2


@on_every_system
@pytest.mark.parametrize("fault", ["plugged_in", "sending"])
def test_a_camera_that_stops_is_opened_again_until_it_returns(monkeypatch, system, fault):
    monkeypatch.setattr("gawp.capture._live.LOST_AFTER", 1.0)
    plug_in(monkeypatch, system, device := Device())
    codes = []

    def on_alert(alert):
        codes.append(alert.code)
        setattr(device, fault, True)

    with open_source("0", on_alert, patience=30) as source:
        for _ in source:
            if "back" in codes:
                break
            setattr(device, fault, False)
    assert codes == ["lost", "back"]
    assert device.openings > 1


def test_macos_waits_for_its_permission_prompt_to_be_answered(monkeypatch):
    plug_in(monkeypatch, "Darwin", Device(allowed_at=time.monotonic() + 0.5))
    assert first_image().shape == (48, 64, 3)


def test_what_the_macos_loader_says_of_two_ffmpegs_is_kept_off_the_terminal(monkeypatch, capfd):
    monkeypatch.setattr("gawp.capture._macos.import_module", lambda name: os.write(2, b"objc: in both"))
    load_ffmpeg_quietly()
    os.write(2, b"a later error")
    assert capfd.readouterr().err == "a later error"


def test_cameras_are_listed_by_number_and_name(monkeypatch):
    plug_in(monkeypatch, "Linux", Device(), Device("USB webcam"), Device("bcm2835-isp-capture0"))
    assert list_cameras() == [CameraDevice(0, "Lid camera"), CameraDevice(1, "USB webcam")]


def test_a_system_that_cannot_list_its_cameras_still_opens_them(monkeypatch, impatient):
    plug_in(monkeypatch, "Windows", Device(), listed=False)
    assert list_cameras() == []
    assert first_image().shape == (48, 64, 3)
    with pytest.raises(GawpError, match=r"camera 1 is absent, busy or not permitted.*Device Manager"):
        open_source("1")


SILENT = Device("USB", sending=False)


@pytest.mark.parametrize(
    ("system", "devices", "permitted", "advice"),
    [
        ("Linux", (), True, "no camera was found.*ls /dev/video"),
        ("Windows", (), True, "no camera was found.*Device Manager"),
        ("Darwin", (), True, "no camera was found.*System Information"),
        ("Linux", (Device("Lid"),), True, r"no camera 1. Choose from: 0 \(Lid\)"),
        ("Linux", (SILENT, SILENT), True, "is busy.*fuser -v /dev/video1"),
        ("Linux", (SILENT, SILENT), False, "no permission.*usermod"),
        ("Linux", (SILENT, Device("unicam-image", sending=False)), True, "ribbon camera.*rpicam-vid"),
        ("Windows", (SILENT, SILENT), True, "Close other programs.*Let desktop apps"),
        ("Darwin", (Device(allowed_at=None),) * 2, True, "Close other programs.*allow your terminal"),
    ],
)
def test_a_camera_that_gives_nothing_gets_advice_for_this_system(
    monkeypatch, impatient, system, devices, permitted, advice
):
    plug_in(monkeypatch, system, *devices)
    monkeypatch.setattr("os.access", lambda *_: permitted)
    with pytest.raises(GawpError, match=advice):
        open_source("1")
