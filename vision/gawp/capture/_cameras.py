"""The cameras of this computer: listing them, opening one, and what to do when that fails."""

import os
import platform
from dataclasses import dataclass

import cv2

from gawp.capture._backend import codec_of, silence_opencv, size_of

# 720p resolves a 24-card layout and is cheap to watch; the second is for cameras that lack that mode.
_SIZES = ((1280, 720), (1920, 1080))
_FPS = 30
_MJPG = cv2.VideoWriter.fourcc(*"MJPG")  # uncompressed 720p fits through USB 2 only at about 10 fps

# Windows' default, Media Foundation, can take half a minute to open a webcam.
_BACKENDS = {"Windows": cv2.CAP_DSHOW, "Darwin": cv2.CAP_AVFOUNDATION, "Linux": cv2.CAP_V4L2}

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


@dataclass(frozen=True, slots=True)
class Camera:
    """`number` is what SOURCE takes."""

    number: int
    name: str


def list_cameras() -> list[Camera]:
    """The cameras that the system knows, found without switching any on."""
    from cv2_enumerate_cameras import enumerate_cameras  # slow to import on macOS

    silence_opencv()
    found = sorted((info.index, info.name) for info in enumerate_cameras(_backend()))
    return [Camera(number, name or f"camera {number}") for number, name in found]


def capture_camera(number: int) -> cv2.VideoCapture:
    """Open a camera and ask for MJPG at 720p or better. The capture is closed if that fails."""
    silence_opencv()
    capture = cv2.VideoCapture(number, _backend())
    if not capture.isOpened():
        return capture
    capture.set(cv2.CAP_PROP_FOURCC, _MJPG)
    for width, height in _SIZES:
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, width)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, height)
        if size_of(capture)[1] >= _SIZES[0][1]:
            break
    capture.set(cv2.CAP_PROP_FPS, _FPS)
    if codec_of(capture) != "MJPG":  # V4L2 wants the format before the size, DirectShow after it
        capture.set(cv2.CAP_PROP_FOURCC, _MJPG)
    return capture


def camera_advice(number: int) -> str:
    """Why a camera gave no picture, as far as this system lets on, and the cure."""
    system, cameras = platform.system(), list_cameras()
    if not cameras:
        return (
            "no camera was found. Plug one in, check the laptop's camera switch or key, and "
            f"{_IF_ABSENT.get(system, 'try another socket')}. A stream URL or a video file works too"
        )
    if all(camera.number != number for camera in cameras):
        choices = ", ".join(f"{camera.number} ({camera.name})" for camera in cameras)
        return f"there is no camera {number}. Choose from: {choices}"
    if system in _IF_FORBIDDEN:
        return f"camera {number} is busy or not permitted. {_IF_BUSY}, and {_IF_FORBIDDEN[system]}"
    device = f"/dev/video{number}"
    if not os.access(device, os.R_OK | os.W_OK):
        return f"no permission for camera {number}. Run `sudo usermod -aG video $USER`, then log in again"
    return f"camera {number} is busy. {_IF_BUSY}; `fuser -v {device}` names them"


def _backend() -> int:
    return _BACKENDS.get(platform.system(), cv2.CAP_ANY)
