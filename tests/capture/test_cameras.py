"""Cameras, against a stand-in for `cv2.VideoCapture`: no test machine has a webcam."""

import time
from types import SimpleNamespace

import cv2
import cv2_enumerate_cameras
import numpy as np
import pytest

from gawp._errors import GawpError
from gawp.capture._cameras import Camera, list_cameras
from gawp.capture._video import open_source

YUYV = cv2.VideoWriter.fourcc(*"YUYV")


class Webcam:
    """Has only the given heights. Like DirectShow, it forgets the format when the size is set."""

    def __init__(self, heights=(480, 720, 1080), working=True):
        self.heights, self.working, self.backends = heights, working, []
        self.values = {cv2.CAP_PROP_FRAME_HEIGHT: 480, cv2.CAP_PROP_FOURCC: YUYV}

    def __call__(self, number, backend):
        self.backends.append(backend)
        return self

    def set(self, name, value):
        if name != cv2.CAP_PROP_FRAME_HEIGHT:
            self.values[name] = value
        elif value in self.heights:
            self.values |= {name: value, cv2.CAP_PROP_FOURCC: YUYV}

    def get(self, name):
        if name == cv2.CAP_PROP_FRAME_WIDTH:
            return {480: 640, 720: 1280, 1080: 1920}[self.values[cv2.CAP_PROP_FRAME_HEIGHT]]
        return self.values[name]

    def isOpened(self):  # noqa: N802
        return True

    def grab(self):
        time.sleep(0.01)
        return self.working

    def retrieve(self):
        return True, np.full((48, 64, 3), 128, np.uint8)

    def release(self):
        pass


@pytest.fixture
def plug_in(monkeypatch):
    def plug_in(webcam, system="Linux", names=("Lid camera",)):
        listed = [SimpleNamespace(index=index, name=name) for index, name in enumerate(names)]
        monkeypatch.setattr(cv2_enumerate_cameras, "enumerate_cameras", lambda backend: listed[::-1])
        monkeypatch.setattr("platform.system", lambda: system)
        monkeypatch.setattr(cv2, "VideoCapture", webcam)
        return webcam

    return plug_in


@pytest.mark.parametrize(
    ("heights", "size"),
    [((480, 720, 1080), "1280 × 720"), ((480, 1080), "1920 × 1080"), ((480,), "640 × 480")],
)
def test_a_camera_is_asked_for_mjpg_at_720p_or_better_and_says_what_it_gave(plug_in, heights, size):
    plug_in(Webcam(heights))
    with open_source("0") as source:
        assert source.description == f"camera 0: {size}, MJPG, 30 fps"


def test_windows_uses_the_backend_that_opens_fast(plug_in):
    webcam = plug_in(Webcam(), "Windows")
    open_source("0").close()
    assert webcam.backends == [cv2.CAP_DSHOW]


def test_an_unplugged_camera_is_opened_again_when_it_returns(plug_in):
    webcam, codes = plug_in(Webcam()), []

    def on_notice(notice):
        codes.append(notice.code)
        webcam.working = True

    with open_source("0", on_notice, patience=30) as source:
        for _ in source:
            if "back" in codes:
                break
            webcam.working = False
    assert codes == ["lost", "back"]
    assert len(webcam.backends) > 1


def test_cameras_are_listed_by_number_and_name(plug_in):
    plug_in(Webcam(), names=("Lid camera", "USB webcam"))
    assert list_cameras() == [Camera(0, "Lid camera"), Camera(1, "USB webcam")]


@pytest.mark.parametrize(
    ("system", "names", "permitted", "advice"),
    [
        ("Linux", (), True, "no camera was found.*ls /dev/video"),
        ("Windows", (), True, "no camera was found.*Device Manager"),
        ("Darwin", (), True, "no camera was found.*System Information"),
        ("Linux", ("Lid",), True, r"no camera 1. Choose from: 0 \(Lid\)"),
        ("Linux", ("Lid", "USB"), True, "is busy.*fuser -v /dev/video1"),
        ("Linux", ("Lid", "USB"), False, "no permission.*usermod"),
        ("Windows", ("Lid", "USB"), True, "Close other programs.*Let desktop apps"),
        ("Darwin", ("Lid", "USB"), True, "Close other programs.*allow your terminal"),
    ],
)
def test_a_camera_that_gives_nothing_gets_advice_for_this_system(
    plug_in, monkeypatch, system, names, permitted, advice
):
    plug_in(Webcam(working=False), system, names)
    monkeypatch.setattr("os.access", lambda *_: permitted)
    with pytest.raises(GawpError, match=advice):
        open_source("1")
