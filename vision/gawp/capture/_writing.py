"""Frames with their times in, an MP4 that plays in a browser out."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Self, cast

import av
import cv2
import numpy as np
from av.container import OutputContainer
from av.video.stream import VideoStream

from gawp.common import GawpError, Image

WATCHABLE = 26  # x264's constant rate factor, where lower is better: small files, for people
FAITHFUL = 12  # no loss that shows, for frames that are to be refereed again

# The first that works here is used. Browsers play VP9 in an MP4 too.
_ENCODERS = ("libx264", "libopenh264", "h264_videotoolbox", "h264_mf", "libvpx-vp9")
_TICK = Fraction(1, 1000)  # seconds
_NOMINAL_FPS = 30  # encoders ask for a rate, but each frame keeps its own time
_KEY_FRAME_GAP = 60  # frames: the most that a player decodes to step backwards
_BITS_PER_PIXEL = 0.15  # at WATCHABLE, for encoders that know only a bit rate
_HALVING_STEP = 6  # of the rate factor, which about halves the bit rate
_BT601, _LIMITED_RANGE = 6, 1  # FFmpeg's numbers for what its conversion from BGR gives


class VideoWriter:
    """Use it in a `with` block. The file appears, whole, as the block ends; after an error it does not.

    The video starts at the first frame, whatever its time, and has that frame's size, made even by
    repeating the last row or column. `preset` is x264's trade of time for size. No frame, no file.
    """

    def __init__(self, path: Path, quality: int = WATCHABLE, preset: str = "veryfast") -> None:
        self._path, self._quality, self._preset = path, quality, preset
        # Absolute, else FFmpeg takes "game:1" for a protocol.
        self._draft = path.absolute().with_name(f".gawp-{os.urandom(6).hex()}")
        self._output: tuple[OutputContainer, VideoStream] | None = None
        self._size = (0, 0)
        self._start = 0.0
        self._tick = -1  # of the newest frame
        self._interval = round(1 / _TICK / _NOMINAL_FPS)  # ticks between the newest two

    def write(self, t: float, image: Image) -> None:
        """Add a BGR frame at `t` seconds. One of another size than the first is stretched to fit."""
        height, width = image.shape[:2]
        with self._explained():
            if self._output is None:
                self._start, self._size = t, (width, height)
                self._output = self._open(width + width % 2, height + height % 2)
            elif (width, height) != self._size:
                image = cv2.resize(image, self._size, interpolation=cv2.INTER_AREA)
            tick = max(round((t - self._start) / _TICK), self._tick + 1)
            if self._tick >= 0:
                self._interval = tick - self._tick
            frame = av.VideoFrame.from_numpy_buffer(_even(image), "bgr24")
            frame.pts, frame.time_base, self._tick = tick, _TICK, tick
            self._encode(frame)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        try:
            if self._output and not error:
                with self._explained():
                    self._encode(None)
                    self._output[0].close()
                    self._draft.replace(self._path)
        finally:
            with suppress(OSError, av.FFmpegError):
                if self._output:
                    self._output[0].close()
            with suppress(OSError):
                self._draft.unlink()

    def _open(self, width: int, height: int) -> tuple[OutputContainer, VideoStream]:
        name = _working_encoder(_ENCODERS)
        self._draft.parent.mkdir(parents=True, exist_ok=True)
        container = av.open(str(self._draft), "w", "mp4", container_options={"movflags": "faststart"})
        stream = cast(VideoStream, container.add_stream(name, _NOMINAL_FPS))
        stream.time_base = _TICK
        _configure(stream.codec_context, width, height, self._quality, self._preset)
        return container, stream

    def _encode(self, frame: av.VideoFrame | None) -> None:
        assert self._output
        container, stream = self._output
        for packet in stream.encode(frame):
            packet.duration = self._interval  # the last frame would have none, and not be shown
            container.mux(packet)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, av.FFmpegError) as error:
            raise GawpError(f"{self._path}: cannot write the video: {error.strerror}") from None


def _even(image: Image) -> Image:
    height, width = image.shape[:2]
    if height % 2 or width % 2:
        return cv2.copyMakeBorder(image, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
    return np.ascontiguousarray(image)


def _configure(codec: av.VideoCodecContext, width: int, height: int, quality: int, preset: str) -> None:
    codec.width, codec.height, codec.pix_fmt, codec.time_base = width, height, "yuv420p", _TICK
    codec.colorspace, codec.color_range = _BT601, _LIMITED_RANGE  # browsers would guess from the size
    codec.gop_size, codec.max_b_frames = _KEY_FRAME_GAP, 0
    codec.thread_count = 1  # each thread holds frames of its own
    if codec.name == "libx264":
        # Looking ahead would hold a dozen more frames in memory.
        codec.options = {"crf": str(quality), "preset": preset, "tune": "zerolatency"}
    else:
        bits = _BITS_PER_PIXEL * 2 ** ((WATCHABLE - quality) / _HALVING_STEP)
        codec.bit_rate = round(bits * width * height * _NOMINAL_FPS)
        if codec.name == "libvpx-vp9":
            codec.options = {"deadline": "realtime", "cpu-used": "8", "lag-in-frames": "0"}


@cache
def _working_encoder(names: tuple[str, ...]) -> str:
    """Return the first of these encoders that opens.

    A wheel may lack an encoder, or list one whose hardware is absent.
    """
    for name in names:
        with suppress(ValueError, av.FFmpegError):
            codec = cast(av.VideoCodecContext, av.CodecContext.create(name, "w"))
            _configure(codec, 320, 240, WATCHABLE, "ultrafast")
            codec.open()
            return name
    raise GawpError("this build of PyAV can write neither H.264 nor VP9: `pip install --upgrade av`")
