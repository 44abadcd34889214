"""FFmpeg's frames as upright BGR arrays."""

from typing import TypeAlias

import av
import numpy as np
from av.filter import Graph

from gawp.common import Image

# The colour matrices that FFmpeg can undo, by their numbers in H.273. Any other is taken for BT.601.
_MATRICES, _UNSPECIFIED = (0, 1, 4, 5, 6, 7, 9), 2

_Filter: TypeAlias = tuple[str, str | None]  # its name and arguments


class Converter:
    """Follows each frame's size, colour matrix and range.

    A filter graph keeps its tables and reuses its buffers, which takes half the CPU of `reformat`.
    """

    def __init__(self) -> None:
        self._kind = "", 0
        self._graph = Graph()

    def image(self, frame: av.VideoFrame) -> Image | None:
        if frame.colorspace not in _MATRICES:
            frame.colorspace = _UNSPECIFIED
        kind = (
            f"video_size={frame.width}x{frame.height}:pix_fmt={frame.format.name}:time_base=1"
            f":colorspace={frame.colorspace}:range={frame.color_range}"
        )
        try:
            if (kind, frame.rotation) != self._kind:
                self._graph, self._kind = _graph_to_bgr(kind, _upright(frame)), (kind, frame.rotation)
            self._graph.vpush(frame)
            image: Image = self._graph.vpull().to_ndarray()
        except MemoryError:
            raise
        except av.FFmpegError:
            return None
        return np.ascontiguousarray(image)


def _upright(frame: av.VideoFrame) -> list[_Filter]:
    """Return the filters that turn and mirror a frame as its display matrix says."""
    tag = frame.side_data.get("DISPLAYMATRIX")
    if tag is None:
        return []
    (a, b, _), (c, d, _), _ = np.frombuffer(bytes(tag), np.int32).reshape(3, 3).tolist()
    transposed = abs(b) > abs(a)
    across, down = (c, b) if transposed else (a, d)
    steps = {("transpose", "cclock_flip"): transposed, ("hflip", None): across < 0, ("vflip", None): down < 0}
    return [step for step, needed in steps.items() if needed]


def _graph_to_bgr(kind: str, upright: list[_Filter]) -> Graph:
    graph = Graph()
    steps = (
        ("buffer", kind),
        ("setparams", "color_primaries=unknown:color_trc=unknown"),  # FFmpeg refuses some that cameras write
        ("scale", "threads=1"),
        ("format", "bgr24"),
        *upright,
        ("buffersink", None),
    )
    graph.link_nodes(*(graph.add(name, arguments) for name, arguments in steps)).configure()
    return graph
