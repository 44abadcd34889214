"""Files, cameras and streams in, pictures out. Private: the public API is `gawp.__all__`."""

import sys

if sys.platform == "darwin":
    from gawp.capture._macos import load_ffmpeg_quietly

    load_ffmpeg_quietly()
