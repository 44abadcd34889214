"""The cameras of this computer, and what to do when one gives no picture."""

import os
import platform
import re
from dataclasses import dataclass

import cv2

# Windows' default, Media Foundation, can take half a minute to open a webcam.
_BACKENDS = {"Windows": cv2.CAP_DSHOW, "Darwin": cv2.CAP_AVFOUNDATION, "Linux": cv2.CAP_V4L2}

# A Raspberry Pi lists its sensor's raw port, and its video processors whether or not it has a camera.
_PI_SENSOR = re.compile(r"unicam|rp1-cfe")
_PI_PROCESSOR = re.compile(r"bcm2835-(isp|codec)|pispbe|rpivid|rpi-hevc")

_IF_BUSY = "Close other programs that use it (video calls, browser tabs, another Gawp)"
_IF_FORBIDDEN = {
    "Windows": "turn on Settings > Privacy & security > Camera > Let desktop apps access your camera",
    "Darwin": "allow your terminal in System Settings > Privacy & Security > Camera, then restart it",
}
_IF_ABSENT = {
    "Windows": "look under Cameras in Device Manager",
    "Darwin": "look under Camera in System Information",
    "Linux": "see whether `ls /dev/video*` lists it",
}
_IF_RIBBON = (
    "Run `rpicam-vid -t 0 -n --width 1280 --height 720 --codec mjpeg --listen -o tcp://127.0.0.1:8554` "
    "and give tcp://127.0.0.1:8554 as the source, or plug in a USB webcam"
)


@dataclass(frozen=True, slots=True)
class CameraDevice:
    """`number` is what SOURCE takes."""

    number: int
    name: str


def camera_backend() -> int:
    return _BACKENDS.get(platform.system(), cv2.CAP_ANY)


def silence_opencv() -> None:
    """Keep OpenCV's log off the terminal, unless the user has asked for it."""
    if "OPENCV_LOG_LEVEL" not in os.environ:
        getattr(cv2.utils, "logging", cv2).setLogLevel(0)  # the function moved in OpenCV 5


def list_cameras() -> list[CameraDevice]:
    """Return the cameras that the system names, found without switching any on."""
    return _listed() or []


def camera_advice(number: int) -> str:
    """Return why a camera gave no picture, as far as this system lets on, and the cure."""
    system, cameras = platform.system(), _listed()
    if_absent = _IF_ABSENT.get(system, "try another socket")
    if cameras is None:
        cures = ", ".join(filter(None, (_IF_BUSY, _IF_FORBIDDEN.get(system))))
        return f"camera {number} is absent, busy or not permitted. {cures}, and {if_absent}"
    if not cameras:
        return (
            "no camera was found. Plug one in, check the laptop's camera switch or key, and "
            f"{if_absent}. A stream URL or a video file works too"
        )
    names = {camera.number: camera.name for camera in cameras}
    if number not in names:
        choices = ", ".join(f"{camera.number} ({camera.name})" for camera in cameras)
        return f"there is no camera {number}. Choose from: {choices}"
    if _PI_SENSOR.match(names[number]):
        return (
            f"camera {number} is a Raspberry Pi's ribbon camera, which only libcamera can drive. {_IF_RIBBON}"
        )
    if system in _IF_FORBIDDEN:
        return f"camera {number} is busy or not permitted. {_IF_BUSY}, and {_IF_FORBIDDEN[system]}"
    device = f"/dev/video{number}"
    if not os.access(device, os.R_OK | os.W_OK):
        return f"no permission for camera {number}. Run `sudo usermod -aG video $USER`, then log in again"
    return f"camera {number} is busy. {_IF_BUSY}; `fuser -v {device}` names them"


def _listed() -> list[CameraDevice] | None:
    """Return the cameras, or none where cameras cannot be listed, as on Windows for ARM."""
    silence_opencv()
    try:
        from cv2_enumerate_cameras import enumerate_cameras  # slow to import on macOS

        found = sorted((info.index, info.name or "") for info in enumerate_cameras(camera_backend()))
    except (ImportError, NotImplementedError, OSError):
        return None
    return [
        CameraDevice(number, name or f"camera {number}")
        for number, name in found
        if not _PI_PROCESSOR.match(name)
    ]
