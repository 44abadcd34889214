"""Opening a file or an address with any PyAV that is allowed."""

from pathlib import Path
from typing import Any

import av
from av.container import InputContainer

from gawp.capture._formats import FRAME_SIDE

# FFmpeg then refuses a larger frame before it makes room for it.
DECODER_OPTIONS = {"max_pixels": str(FRAME_SIDE**2)}
# Before 19, which has no such argument, PyAV refuses a file whose title is not UTF-8.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}


def open_container(
    location: Path | str,
    options: dict[str, str] | None = None,
    timeouts: tuple[float, float] | None = None,
    kind: str | None = None,
) -> InputContainer:
    """Open a file or a stream.

    `timeouts` are seconds to open and to read. `kind` names a format that FFmpeg cannot guess.
    """
    # Without "file:", FFmpeg takes "game:1.mp4" for a protocol.
    url = f"file:{location.absolute()}" if isinstance(location, Path) else location
    container: InputContainer = av.open(
        url, "r", format=kind, options=DECODER_OPTIONS | (options or {}), timeout=timeouts, **_ANY_TAGS
    )
    return container
