"""What only macOS needs. None of it has been run on a Mac: it follows Apple's and OpenCV's sources."""

import os
import time
from functools import partial
from importlib import import_module

_NOT_DETERMINED, _AUTHORIZED = 0, 3  # of AVAuthorizationStatus; the first while the prompt is unanswered
_ANSWER_WITHIN = 60.0  # seconds to find the prompt and read it
_POLL_EVERY = 0.2  # seconds


def load_ffmpeg_quietly() -> None:
    """Import OpenCV and PyAV with the loader's warnings hidden.

    OpenCV and PyAV each bring an FFmpeg, and the loader warns of two classes that Gawp never uses.
    """
    terminal = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), 2)
        import_module("cv2")
        import_module("av")
    finally:
        os.dup2(terminal, 2)
        os.close(terminal)


def wait_for_camera_prompt() -> bool:
    """Wait for the answer to the system's prompt, and return whether it was yes.

    OpenCV asks for the camera and fails at once.
    """
    foundation = import_module("AVFoundation")  # which cv2-enumerate-cameras brings
    status = partial(foundation.AVCaptureDevice.authorizationStatusForMediaType_, foundation.AVMediaTypeVideo)
    deadline = time.monotonic() + _ANSWER_WITHIN
    while status() == _NOT_DETERMINED and time.monotonic() < deadline:
        time.sleep(_POLL_EVERY)
    return bool(status() == _AUTHORIZED)
