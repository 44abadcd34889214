"""Stand-ins for `cv2.VideoCapture` on a camera, one for each backend, written from OpenCV's source.

No real camera has been compared with them.
"""

import math
import sys
import time
from dataclasses import dataclass, field
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from gawp.common._arrays import Image

MJPG, YUYV, GREY = (cv2.VideoWriter.fourcc(*code) for code in ("MJPG", "YUYV", "GREY"))
FPS = 30
_TIMEOUT = 0.1  # seconds that a backend waits in vain: really 1 or more


@dataclass
class Device:
    """The hardware, which outlives each opening of it. A test may change it at any time."""

    name: str = "Lid camera"
    sizes: tuple[tuple[int, int], ...] = ((640, 480), (1280, 720), (1920, 1080))
    formats: tuple[int, ...] = (YUYV, MJPG)
    picture: Image = field(default_factory=lambda: np.full((48, 64, 3), (40, 90, 200), np.uint8))
    plugged_in: bool = True
    sending: bool = True  # False: it opens, but no frame comes, as when another program has it
    allowed_at: float | None = 0.0  # on macOS, when the prompt is answered yes; None: it was refused
    openings: int = 0
    grabs: int = 0

    def next_frame(self) -> bool:
        comes = self.plugged_in and self.sending
        time.sleep(1 / FPS if comes else _TIMEOUT)
        return comes

    def authorization(self) -> int:
        """macOS's AVAuthorizationStatus: not determined, denied or authorized."""
        return 2 if self.allowed_at is None else 0 if time.monotonic() < self.allowed_at else 3


class Backend:
    """What the backends share: a new size takes effect once both of its sides have been set."""

    def __init__(self, device: Device | None) -> None:
        self.device = device or Device(plugged_in=False)
        self.device.openings += 1
        self.open = self.device.plugged_in
        self.size, self.format = self.device.sizes[0], self.device.formats[0]
        self._asked: dict[int, float] = {}

    def isOpened(self) -> bool:  # noqa: N802
        return self.open

    def release(self) -> None:
        self.open = False

    def grab(self) -> bool:
        self.device.grabs += 1
        return self.open and self._grab()

    def get(self, name: int) -> float:
        width, height = self.size
        known = {cv2.CAP_PROP_FRAME_WIDTH: width, cv2.CAP_PROP_FRAME_HEIGHT: height}
        return float((known | {cv2.CAP_PROP_FOURCC: self.format, cv2.CAP_PROP_FPS: FPS})[name])

    def set(self, name: int, value: float) -> bool:
        if name in (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT):
            self._asked[name] = value
            if len(self._asked) == 2:
                asked = self._asked.pop(cv2.CAP_PROP_FRAME_WIDTH), self._asked.pop(cv2.CAP_PROP_FRAME_HEIGHT)
                self.size = min(self.device.sizes, key=lambda size: math.dist(size, asked))
        elif name == cv2.CAP_PROP_FOURCC and value in self.device.formats:
            self.format = int(value)
        return True

    def retrieve(self) -> tuple[bool, Image | None]:
        return True, self.device.picture.copy()

    def _grab(self) -> bool:
        return self.device.next_frame()


class V4L2(Backend):
    """grab() waits, and retrieve() decodes, with libjpeg and its warnings, or gives one row of raw bytes."""

    converts = True

    def set(self, name: int, value: float) -> bool:
        if name == cv2.CAP_PROP_CONVERT_RGB:
            self.converts = bool(value)
        return super().set(name, value)

    def retrieve(self) -> tuple[bool, Image | None]:
        picture = self.device.picture
        if self.format != MJPG:
            return True, picture.copy() if self.converts else picture.reshape(1, -1)
        # Many webcams pad their JPEGs, which libjpeg calls corrupt.
        jpeg = np.frombuffer(
            cv2.imencode(".jpg", picture)[1].tobytes()[:-2] + bytes(40) + b"\xff\xd9", np.uint8
        )
        return True, cv2.imdecode(jpeg, cv2.IMREAD_COLOR) if self.converts else jpeg[None]

    def _grab(self) -> bool:
        return self.device.plugged_in and self.device.next_frame()


class DirectShow(Backend):
    """grab() returns at once, and retrieve() waits. A new size or rate loses the format."""

    def set(self, name: int, value: float) -> bool:
        if name in (cv2.CAP_PROP_FRAME_HEIGHT, cv2.CAP_PROP_FPS):
            self.format = self.device.formats[0]
        return super().set(name, value)

    def retrieve(self) -> tuple[bool, Image | None]:
        return super().retrieve() if self.device.next_frame() else (False, None)

    def _grab(self) -> bool:
        return self.device.plugged_in


class AVFoundation(Backend):
    """grab() waits. It has no choice of format, and fails to open while the permission prompt shows."""

    def __init__(self, device: Device | None) -> None:
        super().__init__(device)
        self.open &= self.device.authorization() == 3

    def get(self, name: int) -> float:
        return 0.0 if name == cv2.CAP_PROP_FOURCC else super().get(name)


SYSTEMS = {
    "Linux": (cv2.CAP_V4L2, V4L2),
    "Windows": (cv2.CAP_DSHOW, DirectShow),
    "Darwin": (cv2.CAP_AVFOUNDATION, AVFoundation),
}


def plug_in(monkeypatch: pytest.MonkeyPatch, system: str, *devices: Device, listed: bool = True) -> None:
    """Make this machine a `system` with these cameras. Unless `listed`, it cannot name them."""
    number_of_backend, backend = SYSTEMS[system]

    def capture(number: int, asked: int) -> Backend:
        return backend(dict(enumerate(devices)).get(number) if asked == number_of_backend else None)

    def enumerate_cameras(_: int) -> list[SimpleNamespace]:
        return [SimpleNamespace(index=index, name=device.name) for index, device in enumerate(devices)][::-1]

    permissions = SimpleNamespace(
        authorizationStatusForMediaType_=lambda _: devices[0].authorization() if devices else 3
    )
    lister = SimpleNamespace(enumerate_cameras=enumerate_cameras) if listed else None
    monkeypatch.setattr("platform.system", lambda: system)
    monkeypatch.setattr(cv2, "VideoCapture", capture)
    monkeypatch.setitem(sys.modules, "cv2_enumerate_cameras", lister)
    monkeypatch.setitem(
        sys.modules, "AVFoundation", SimpleNamespace(AVCaptureDevice=permissions, AVMediaTypeVideo="vide")
    )
