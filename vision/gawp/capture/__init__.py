"""Files, cameras and streams in; timed pictures and sound out."""

import sys
from typing import TYPE_CHECKING

from gawp._interfaces import load_on_first_use

if TYPE_CHECKING:
    from gawp.capture._cameras import list_cameras
    from gawp.capture._formats import VIDEO_SUFFIXES, is_photo, photos_in
    from gawp.capture._frames import Frame, Source, SourceAlert, Wanted
    from gawp.capture._jpeg import decode_frame, encode_jpeg
    from gawp.capture._microphone import Microphone, microphone_advice
    from gawp.capture._photos import (
        Photo,
        PhotoError,
        load_photo,
        photo_from_array,
        photo_from_pillow,
        shrink_to,
    )
    from gawp.capture._sound import NoSoundError, Sound, read_sound, read_whole_sound
    from gawp.capture._video import NotAVideoError, is_file, open_source, refuse_photo
    from gawp.capture._writing import VideoWriter
else:
    __getattr__ = load_on_first_use(__name__)

# For Gawp's other packages. Programs should use `gawp.__all__` alone: these may change.
__all__ = [
    "VIDEO_SUFFIXES", "Frame", "Microphone", "NoSoundError", "NotAVideoError", "Photo", "PhotoError", "Sound",
    "Source", "SourceAlert", "VideoWriter", "Wanted", "decode_frame", "encode_jpeg", "is_file", "is_photo",
    "list_cameras", "load_photo", "microphone_advice", "open_source", "photo_from_array", "photo_from_pillow",
    "photos_in", "read_sound", "read_whole_sound", "refuse_photo", "shrink_to",
]  # fmt: skip

if sys.platform == "darwin":
    from gawp.capture._macos import load_ffmpeg_quietly

    load_ffmpeg_quietly()
