"""FFmpeg's frames as upright BGR arrays."""

import av
import cv2
import numpy as np
from av.filter import Graph

from gawp._arrays import Image
from gawp.capture._containers import DECODER_OPTIONS

# The colour matrices that FFmpeg can undo, by their numbers in H.273. Any other is taken for BT.601.
_MATRICES, _UNSPECIFIED = (0, 1, 4, 5, 6, 7, 9), 2
_TURNS = {90: cv2.ROTATE_90_COUNTERCLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_CLOCKWISE}


class Converter:
    """Follows each frame's size, colour matrix and range.

    A filter graph keeps its tables and reuses its buffers, which takes half the CPU of `reformat`.
    """

    def __init__(self) -> None:
        self._kind = ""
        self._graph = Graph()

    def image(self, frame: av.VideoFrame) -> Image | None:
        if frame.colorspace not in _MATRICES:
            frame.colorspace = _UNSPECIFIED
        kind = (
            f"video_size={frame.width}x{frame.height}:pix_fmt={frame.format.name}:time_base=1"
            f":colorspace={frame.colorspace}:range={frame.color_range}"
        )
        try:
            if kind != self._kind:
                self._graph, self._kind = _graph_to_bgr(kind), kind
            self._graph.vpush(frame)
            image: Image = self._graph.vpull().to_ndarray()
        except MemoryError:
            raise
        except av.FFmpegError:
            return None
        turn = _TURNS.get(frame.rotation % 360)
        return np.ascontiguousarray(image) if turn is None else cv2.rotate(image, turn)


def _graph_to_bgr(kind: str) -> Graph:
    graph = Graph()
    steps = (
        ("buffer", kind),
        ("setparams", "color_primaries=unknown:color_trc=unknown"),  # FFmpeg refuses some that cameras write
        ("scale", "threads=1"),
        ("format", "bgr24"),
        ("buffersink", None),
    )
    graph.link_nodes(*(graph.add(name, arguments) for name, arguments in steps)).configure()
    return graph


class JpegDecoder:
    """For a camera's JPEGs, which often lack tables or end early. libjpeg would say so on the terminal."""

    def __init__(self) -> None:
        self._context = av.CodecContext.create("mjpeg", "r")
        self._context.options, self._context.thread_count = dict(DECODER_OPTIONS), 1
        self._converter = Converter()

    def image(self, jpeg: bytes) -> Image | None:
        try:
            packet = av.Packet(len(jpeg))  # FFmpeg reads past the end, so it must make the buffer itself
            packet.update(jpeg)
            frames = self._context.decode(packet) if jpeg else []  # an empty packet would end the decoder
        except MemoryError:
            raise
        except av.FFmpegError:
            return None
        return self._converter.image(frames[0]) if frames else None
