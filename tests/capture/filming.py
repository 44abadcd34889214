"""Small videos, and a server for them."""

import threading
from contextlib import contextmanager
from fractions import Fraction
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import av
import numpy as np

STEADY = [n / 10 for n in range(60)]
# FFmpeg's name -> its number, and the shares of red and blue in luma.
_MATRICES = {"bt470bg": (5, 0.299, 0.114), "bt709": (1, 0.2126, 0.0722), "bt2020nc": (9, 0.2627, 0.0593)}


def film(
    path,
    times=STEADY,
    rotation=0,
    codec="libx264",
    size=(128, 64),
    encoding=None,
    tags=None,
    sound=0,
    mirrored=False,
    **options,
):
    """Noise with a white top left corner, its frames at the given seconds. `sound` is seconds too."""
    random = np.random.default_rng(0)
    tick = Fraction(1, 10 if path.suffix == ".avi" else 1000)
    with av.open(str(path), "w", options=options) as container:
        container.metadata.update(tags or {})
        stream = container.add_stream(codec, rate=10, options={"g": "5", **(encoding or {})})
        encoder = stream.codec_context
        encoder.width, encoder.height, encoder.time_base = *size, tick
        encoder.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
        audio = container.add_stream("pcm_s16le", 8000, layout="mono") if sound else None
        for t in times:
            image = random.integers(0, 100, (*size[::-1], 3), np.uint8)
            image[:16, :16] = 255
            frame = av.VideoFrame.from_ndarray(image, "bgr24")
            frame.pts, frame.time_base = round(t / tick), tick
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
        for second in range(sound):
            silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000), np.int16), layout="mono")
            silence.rate, silence.pts = 8000, 8000 * second
            container.mux(audio.encode(silence))
    if rotation or mirrored:
        data = bytearray(path.read_bytes())
        cos, sin = round(np.cos(np.radians(rotation))) << 16, round(np.sin(np.radians(rotation))) << 16
        matrix = data.rindex(b"tkhd") + 44  # where a phone notes how it was held
        across = -1 if mirrored else 1
        data[matrix : matrix + 20] = np.array([across * cos, sin, 0, across * -sin, cos], ">i4").tobytes()
        path.write_bytes(data)
    return path


def film_colour(path, rgb, matrix, full_range):
    """One flat frame, whose YUV is worked out here from the standard and not by FFmpeg."""
    number, red_share, blue_share = _MATRICES[matrix]
    red, _, blue = rgb = np.array(rgb) / 255
    luma = rgb @ (red_share, 1 - red_share - blue_share, blue_share)
    chroma = np.array([(blue - luma) / (1 - blue_share), (red - luma) / (1 - red_share)]) / 2
    levels = (255 * luma, *128 + 255 * chroma) if full_range else (16 + 219 * luma, *128 + 224 * chroma)
    planes = np.repeat(np.round(levels).astype(np.uint8), (64 * 64, 32 * 32, 32 * 32))
    frame = av.VideoFrame.from_ndarray(planes.reshape(96, 64), "yuv420p")
    with av.open(str(path), "w") as container:
        codec, options = (
            ("libvpx-vp9", {"lossless": "1"}) if path.suffix == ".webm" else ("libx264", {"qp": "1"})
        )
        stream = container.add_stream(codec, rate=10, width=64, height=64, options=options)
        for tagged in (frame, stream.codec_context):
            tagged.colorspace, tagged.color_range = number, 1 + full_range
        container.mux([*stream.encode(frame), *stream.encode()])
    return path


@contextmanager
def serving(folder):
    """The address of a web server for a folder."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
