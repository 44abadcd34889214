"""What is measured on: the sets in ../shared/bench (or $GAWP_BENCH) if they are there, else our own."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import av

from gawp.common._arrays import Image
from gawp.web.table._demo import VIDEO

_ROOT = Path(__file__).resolve().parents[1]
_BENCH = Path(os.environ.get("GAWP_BENCH", _ROOT.parent / "shared" / "bench"))
FPS = 15


def photo_sets() -> dict[str, list[Path]]:
    folders = (
        [_BENCH / "rendered" / "plain", _BENCH / "refaced"]
        if _BENCH.is_dir()
        else [_ROOT / "fixtures" / "photos"]
    )
    return {folder.name: sorted(folder.rglob("*.jpg")) for folder in folders}


def games() -> list[Path]:
    return sorted((_BENCH / "games").glob("*.mp4")) or [VIDEO]


def lively_games() -> list[Path]:
    """With people in the picture."""
    return sorted((_BENCH / "lively").glob("*.mp4")) or sorted((_ROOT / "fixtures" / "videos").glob("*.mp4"))


def minute_of_play() -> Path:
    """Return a video that has a minute of a game, with people in the picture if there is such a one."""
    return next(iter(sorted((_BENCH / "lively").glob("*.mp4"))), VIDEO)


def whole_games() -> list[Path]:
    return sorted((_BENCH / "whole").glob("*.mp4")) or [_ROOT / "fixtures" / "games" / "whole.mp4"]


def frames_of(video: Path) -> Iterator[Image]:
    with av.open(video) as file:
        for frame in file.decode(video=0):
            yield frame.to_ndarray(format="bgr24")


def write_video(path: Path, images: Iterable[Image]) -> Path:
    """H.264 at 1280 × 720."""
    with av.open(path, "w") as file:
        stream = file.add_stream("h264", FPS, {"preset": "veryfast"}, width=1280, height=720)
        for image in images:
            file.mux(stream.encode(av.VideoFrame.from_ndarray(image, "bgr24")))
        file.mux(stream.encode())
    return path


def looped(video: Path, times: int, path: Path) -> Path:
    """The same packets over and over."""
    with av.open(path, "w") as file:
        for turn in range(times):
            with av.open(video) as source:
                original = source.streams.video[0]
                stream = file.streams[0] if turn else file.add_stream_from_template(original)
                for packet in source.demux(original):
                    if packet.dts is not None:
                        packet.dts += turn * original.duration
                        packet.pts += turn * original.duration
                        packet.stream = stream
                        file.mux(packet)
    return path
