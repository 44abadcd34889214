"""The pictures of a video file or a stream, through PyAV."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import Any, TypeAlias

import av
from av.container import InputContainer
from av.stream import Disposition

from gawp.capture._containers import DECODER_OPTIONS
from gawp.capture._formats import FRAME_SIDE
from gawp.capture._frames import Picture, describe
from gawp.capture._pixels import Converter
from gawp.common import GawpError, Image

# Up to 1080p one thread decodes far faster than real time, for a third less CPU than several.
_ONE_THREAD_PIXELS = 1920 * 1080
_THREADS = 4  # for more pixels than that; each holds frames of its own
_DAMAGED_PACKETS = 600  # in a row before giving up: 20 s, and longer than a camera goes between key frames
_TEXT_CODECS = ("ansi", "bintext", "idf", "xbin")  # with which FFmpeg would film a text file
_DATE_TAGS = ("com.apple.quicktime.creationdate", "creation_time")  # the first survives an iPhone's sharing
_CLOCK_WAS_SET = 2000  # the year; a camera that does not know the date says 1904 or 1970


Packet: TypeAlias = "av.Packet[Any]"  # generic only to the type checker


class NoVideoError(Exception):
    """Whatever is there, FFmpeg finds no moving pictures in it."""


class Decoder:
    """Takes over a container. One thread at a time may use it."""

    def __init__(self, name: str, container: InputContainer) -> None:
        self._name, self._container = name, container
        try:
            self._stream = _video_of(container)
            self._context = context = self._stream.codec_context
            self._check_size()
        except BaseException:
            container.close()
            raise
        self._tick = float(self._stream.time_base or 0)
        self._origin = (self._stream.start_time or 0) * self._tick
        self._converter = Converter()
        self.size = (context.width, context.height)
        self.duration = self._stated_length()
        self.reached = 0.0  # seconds, to the end of the latest picture or sound that has been read
        rate = self._stream.average_rate or self._stream.guessed_rate
        self.fps = float(rate or 0) if self.duration else 0.0  # with no length, the rate is a mere default
        codec = "MJPG" if context.name == "mjpeg" else context.codec.canonical_name.upper()
        self.description = describe(name, self.size, codec, self.fps)
        # Each further thread holds a frame back, so a stream has one.
        many = self.duration and context.width * context.height > _ONE_THREAD_PIXELS
        context.thread_type, context.thread_count = "AUTO", _THREADS if many else 1
        context.options = dict(DECODER_OPTIONS)

    @property
    def created(self) -> datetime | None:
        for tag in _DATE_TAGS:
            with suppress(KeyError, ValueError):
                date = datetime.fromisoformat(self._container.metadata[tag])
                if date.year >= _CLOCK_WAS_SET:
                    return date if date.tzinfo else date.replace(tzinfo=UTC)
        return None

    def seek(self, t: float) -> None:
        """Go to about the last key frame before `t`, if the format can."""
        with suppress(av.FFmpegError, ZeroDivisionError, OverflowError):
            self._container.seek(int((self._origin + t) / self._tick), stream=self._stream)

    def pictures(self) -> Iterator[Picture]:
        """Yield the pictures from where the container stands, in order, passing over what is damaged."""
        failures = 0
        for packet in self._packets():
            pictures = self._pictures_in(packet)
            yield from pictures
            failures = 0 if pictures else failures + 1
            if failures > _DAMAGED_PACKETS:
                return
        yield from self._pictures_in(None)  # those that the decoder held back

    def close(self) -> None:
        self._container.close()

    def _stated_length(self) -> float | None:
        """Return the seconds from the first picture to the end. The sound may start sooner."""
        container = self._container
        end = ((container.start_time or 0) + (container.duration or 0)) / av.time_base
        seconds = (
            (self._stream.duration or 0) * self._tick or (container.duration and end - self._origin) or 0
        )
        return seconds if seconds > 0 else None

    def _check_size(self) -> None:
        width, height = self._context.width, self._context.height
        if max(width, height) > FRAME_SIDE:
            raise GawpError(
                f"{self._name}: too large: its frames are {width} × {height}, "
                f"and the limit is {FRAME_SIDE} pixels a side"
            )

    def _packets(self) -> Iterator[Packet]:
        for _ in range(_DAMAGED_PACKETS):
            try:
                for packet in self._container.demux():
                    if packet.pts is not None and packet.time_base:
                        end = (packet.pts + (packet.duration or 0)) * float(packet.time_base) - self._origin
                        self.reached = max(self.reached, end)
                    if packet.size and packet.stream_index == self._stream.index:
                        yield packet
            except av.InvalidDataError:
                continue
            except MemoryError:
                raise
            except (av.FFmpegError, IndexError):  # a broken connection; a stream that appeared midway
                pass
            return

    def _pictures_in(self, packet: "Packet | None") -> list[Picture]:
        if packet is not None and self._context.name == "mjpeg":  # it stands alone, so it can wait undecoded
            return [Picture(partial(self._jpeg_image, packet), self._stamp(packet.pts))]
        return [
            Picture(partial(self._converter.image, frame), self._stamp(frame.pts))
            for frame in self._decode(packet)
        ]

    def _jpeg_image(self, packet: Packet) -> Image | None:
        frames = self._decode(packet)
        return self._converter.image(frames[0]) if frames else None

    def _decode(self, packet: "Packet | None") -> list[av.VideoFrame]:
        try:
            frames = self._context.decode(packet)
        except MemoryError:
            raise
        except av.FFmpegError:
            frames = []
        self._check_size()
        return frames

    def _stamp(self, pts: int | None) -> float | None:
        return None if pts is None else pts * self._tick - self._origin


def _video_of(container: InputContainer) -> av.VideoStream:
    for stream in container.streams.video:
        is_cover = stream.disposition & Disposition.attached_pic
        if stream.codec_context and stream.codec_context.name not in _TEXT_CODECS and not is_cover:
            return stream
    raise NoVideoError
