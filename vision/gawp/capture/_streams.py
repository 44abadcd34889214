"""Connecting to the address of a stream, or of a video on a server."""

import re

import av

from gawp.capture._containers import open_container
from gawp.capture._decoder import Decoder, NoVideoError
from gawp.common import GawpError

# Seconds to connect and to read. Both outlast a Wi-Fi hiccup, and bound how long closing a dead stream takes.
_TIMEOUTS = (5.0, 3.0)
# FFmpeg would study a stream for five seconds before it gave a picture. UDP loses parts of frames on Wi-Fi.
_OPTIONS = {"fpsprobesize": "0", "analyzeduration": "500000", "rtsp_flags": "prefer_tcp"}


def without_password(url: str) -> str:
    return re.sub(r"(?<=://)[^/]*@", "", url, count=1)


def connect_stream(url: str) -> Decoder:
    name = without_password(url)
    try:
        try:
            return Decoder(name, open_container(url, _OPTIONS, _TIMEOUTS))
        except av.InvalidDataError:
            return _connect_to_jpegs(name, url)
    except (av.FFmpegError, NoVideoError):
        raise GawpError(
            f"{name}: no video stream answers there. Check that the camera app is running on the same "
            "network, and that this is the address of the video itself (it often ends in /video)"
        ) from None


def _connect_to_jpegs(name: str, url: str) -> Decoder:
    """Open a stream as bare JPEGs.

    Some cameras wrap their JPEGs wrongly. Looking for the JPEGs themselves costs a frame's delay.
    """
    decoder = Decoder(name, open_container(url, _OPTIONS, _TIMEOUTS, "mjpeg"))
    if not all(decoder.size):
        decoder.close()
        raise NoVideoError
    return decoder
