"""An MJPEG camera on loopback, as phone camera apps serve it, with faults that a test can switch on."""

import contextlib
import itertools
import threading
import time
from collections.abc import Iterable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self

import cv2

from gawp.common._arrays import Image

_BOUNDARY = b"--frame\r\n"


def jpeg(image: Image) -> bytes:
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 90])[1].tobytes()


class MjpegServer:
    """Plays `frames` (pictures, or JPEG bytes) in real time from the first request.

    Like a camera, it goes on playing while nobody is connected. After the last frame it hangs up for good,
    unless `loop` is set. To make a fault, set `down` (hangs up and refuses), `stalled` (stays connected
    but sends nothing) or `override` (sends that picture instead). With `boundary_last`, each boundary
    follows its picture, so that the first is missing, as on some ESP32 cameras.
    """

    def __init__(self, frames: Iterable[Image | bytes], fps: float = 15, loop: bool = False) -> None:
        self._jpegs = [frame if isinstance(frame, bytes) else jpeg(frame) for frame in frames]
        self._fps, self._loop = fps, loop
        self._started: float | None = None
        self.down = self.stalled = self.boundary_last = False
        self.override: Image | bytes | None = None
        play = self._play

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                with contextlib.suppress(ConnectionError):
                    play(self)

            def log_message(self, *_: object) -> None:
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/video"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.down = True
        self._server.shutdown()
        self._server.server_close()

    @property
    def position(self) -> int:
        """The number of the frame that is due now."""
        return 0 if self._started is None else int((time.monotonic() - self._started) * self._fps)

    def _over(self, number: int) -> bool:
        return self.down or (number >= len(self._jpegs) and not self._loop)

    def _play(self, request: BaseHTTPRequestHandler) -> None:
        if self._over(self.position):
            request.send_error(503)
            return
        started = self._started = self._started or time.monotonic()
        request.send_response(200)
        request.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        request.end_headers()
        for number in itertools.takewhile(
            lambda number: not self._over(number), itertools.count(self.position)
        ):
            time.sleep(max(0.0, started + number / self._fps - time.monotonic()))
            if self.stalled:
                continue
            override = self.override
            picture = self._jpegs[number % len(self._jpegs)] if override is None else override
            body = picture if isinstance(picture, bytes) else jpeg(picture)
            part = (
                f"Content-Type: image/jpeg\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body + b"\r\n"
            )
            request.wfile.write(part + _BOUNDARY if self.boundary_last else _BOUNDARY + part)
