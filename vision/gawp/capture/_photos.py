"""Photos as people have them, in; an upright BGR picture no larger than the reader needs, out."""

import io
import math
import os
import stat
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
import PIL.Image

from gawp.capture._formats import (
    A_VIDEO,
    HEAD_BYTES,
    PHOTO_BYTES,
    PHOTO_PIXELS,
    PHOTO_SIDE,
    cause_of_refusal,
    photo_format,
)
from gawp.capture._jpeg import SCALES, decode_whole_jpeg
from gawp.common import GawpError, Image, command_line

_ENOUGH_PIXELS = 900_000  # 1280 × 720: the reader does no better with more
_BAND_PIXELS = 2_000_000  # converted at a time, so that a large picture is never in memory twice
_BACKDROP = (128, 128, 128)  # behind transparency: neither an ink nor a card's white border

_JPEG_END = b"\xff\xd9"
_JPEG_MOST_PIXELS_A_BYTE = 512  # even a flat picture takes a bit for each block of 8 × 8
_JPEG_LAST_ZEROS = 2  # bytes with which its own data may end
_EXIF_ORIENTATION = 0x0112
# Orientation -> swap the axes, then mirror left to right, then top to bottom.
_UPRIGHTING = {
    2: (False, True, False),
    3: (False, True, True),
    4: (False, False, True),
    5: (True, False, False),
    6: (True, True, False),
    7: (True, True, True),
    8: (True, False, True),
}

# Pillow's own guard starts at 89 megapixels, which phones exceed.
if PIL.Image.MAX_IMAGE_PIXELS is not None:
    PIL.Image.MAX_IMAGE_PIXELS = max(PIL.Image.MAX_IMAGE_PIXELS, PHOTO_PIXELS)


class PhotoError(GawpError, ValueError):
    """A file or an array that is no photo."""

    def __init__(self, name: str, cause: str) -> None:
        super().__init__(name, cause)
        self.name, self.cause = name, cause

    @property
    def advice(self) -> str:
        """The cause, with any command that would take the file."""
        return f"{self.cause}; try {command_line('watch')}" if self.cause.endswith(A_VIDEO) else self.cause

    def __str__(self) -> str:
        return f"{self.name}: {self.advice}"


class _RefusedError(Exception):
    """A cause, on its way to the code that knows the photo's name."""


@dataclass(frozen=True, slots=True)
class Photo:
    """`image` is upright and may be reduced. `width` and `height` are the upright photo's at full size."""

    image: Image
    width: int
    height: int


def load_photo(source: str | os.PathLike[str] | bytes, name: str = "the photo") -> Photo:
    """Decode a file, or its bytes, which errors then call `name`. The contents decide the format."""
    name = name if isinstance(source, bytes) else os.fspath(source)
    try:
        with io.BytesIO(source) if isinstance(source, bytes) else _open(Path(source)) as file:
            return _decode(file)
    except _RefusedError as refusal:
        raise PhotoError(name, str(refusal)) from None


def photo_from_array(image: Image) -> Photo:
    """Return a caller's own BGR or BGRA picture, checked and reduced."""
    try:
        if image.dtype != np.uint8 or image.ndim != 3 or image.shape[2] not in (3, 4) or not image.size:
            raise _RefusedError(
                f"expected height × width × 3 of uint8 (BGR), not {image.shape} of {image.dtype}"
            )
        height, width = image.shape[:2]
        _check_size(width, height)
    except _RefusedError as refusal:
        raise PhotoError("the array", str(refusal)) from None
    return Photo(np.ascontiguousarray(_reduce(image)[..., :3]), width, height)


def photo_from_pillow(picture: PIL.Image.Image) -> Photo:
    """Return a caller's own picture in any mode, set upright as its EXIF asks."""
    try:
        _check_size(*picture.size)
        if not all(picture.size):
            raise _RefusedError("it has no pixels")
        return _upright(Photo(_flatten(picture), *picture.size), _orientation(picture))
    except (
        _RefusedError,
        OSError,
        ValueError,
    ) as error:  # Pillow decodes late: its file may be cut or closed
        raise PhotoError("the image", str(error)) from None


def shrink_to(image: Image, longest_side: int) -> Image:
    """Return the picture with no side longer than that. One that fits is not copied."""
    scale = longest_side / max(image.shape[:2])
    if scale >= 1:
        return image
    size = [max(1, round(side * scale)) for side in image.shape[1::-1]]
    # Averaging is slow, and is needed only where pixels would be skipped.
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if scale < 0.5 else cv2.INTER_LINEAR)


def _open(path: Path) -> BinaryIO:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise _RefusedError("not a photo: it is a folder" if path.is_dir() else "not an ordinary file")
        return path.open("rb")
    except FileNotFoundError:
        raise _RefusedError("no such file") from None
    except OSError as error:
        raise _RefusedError(f"cannot be opened: {error.strerror}") from None
    except ValueError:
        raise _RefusedError("not a possible name for a file") from None


def _decode(file: BinaryIO) -> Photo:
    head = file.read(HEAD_BYTES)
    kind = photo_format(head)
    if kind is None:
        raise _RefusedError(cause_of_refusal(head))
    if (size := file.seek(0, os.SEEK_END)) > PHOTO_BYTES:
        raise _RefusedError(
            f"too large: {math.ceil(size / 10**6):,} MB is over the limit of {PHOTO_BYTES // 10**6} MB"
        )
    file.seek(0)
    try:
        with warnings.catch_warnings(action="ignore"):  # Pillow remarks on odd metadata, which does no harm
            return _decode_heif(file) if kind == "HEIF" else _decode_common(file, kind)
    except (_RefusedError, MemoryError):
        raise
    except PIL.Image.DecompressionBombError:
        raise _RefusedError(f"too large: over the limit of {PHOTO_PIXELS // 10**6} megapixels") from None
    except Exception as error:  # damage makes decoders raise anything from EOFError to SyntaxError
        raise _RefusedError(
            f"the {kind} file is cut short (truncated) or damaged: copy or save it again"
        ) from error


def _check_size(width: int, height: int) -> None:
    if width * height > PHOTO_PIXELS:
        raise _RefusedError(
            f"too large: {width} × {height} is over the limit of {PHOTO_PIXELS // 10**6} megapixels"
        )
    if max(width, height) > PHOTO_SIDE:
        raise _RefusedError(
            f"too large: {width} × {height} is over the limit of {PHOTO_SIDE:,} pixels a side"
        )


def _decode_heif(file: BinaryIO) -> Photo:
    import pillow_heif

    heif = pillow_heif.open_heif(file, bgr_mode=True)  # which also sets the picture upright
    _check_size(*heif.size)
    image = np.asarray(heif)
    if image.ndim == 2:
        image = cv2.cvtColor(image, cv2.COLOR_GRAY2BGR)
    return photo_from_array(image)


def _decode_common(file: BinaryIO, kind: str) -> Photo:
    picture = PIL.Image.open(file, formats=[kind])
    _check_size(*picture.size)
    if kind == "JPEG":
        image = _decode_jpeg(file, picture)
    elif kind == "WEBP" and picture.mode == "RGB" and not getattr(picture, "is_animated", False):
        file.seek(0)
        image = _decode_webp(file.read())
    else:
        image = _flatten(picture)
    return _upright(Photo(image, *picture.size), _orientation(picture))


def _decode_jpeg(file: BinaryIO, header: PIL.Image.Image) -> Image:
    """Decode a JPEG whose header has been read, reduced if it is large."""
    pixels_start = file.tell()
    file.seek(0)
    data = file.read()
    if (len(data) - pixels_start) * _JPEG_MOST_PIXELS_A_BYTE < header.width * header.height:
        raise EOFError  # found out before libjpeg makes room for them all
    # Some programs leave off only the end marker, and a broken download may be padded with zeros.
    if data.find(_JPEG_END, pixels_start) < 0:
        if "progressive" in header.info:
            raise EOFError  # it may be cut between two passes, and lack its detail with no other sign
        data = data[: len(data.rstrip(b"\0")) + _JPEG_LAST_ZEROS] + _JPEG_END
    scale = max(scale for scale in SCALES if scale <= _reduction(*header.size))
    return decode_whole_jpeg(data, math.ceil(header.width / scale), math.ceil(header.height / scale))


def _decode_webp(data: bytes) -> Image:
    """Decode a WebP with OpenCV. Pillow would hold four copies."""
    image = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION)
    if image is None:
        raise EOFError
    return _reduce(image)


def _reduction(width: int, height: int) -> int:
    """Return the largest whole factor by which a picture can shrink and still be enough."""
    return max(1, min(math.isqrt(width * height // _ENOUGH_PIXELS), width, height))


def _reduce(image: Image) -> Image:
    factor = _reduction(image.shape[1], image.shape[0])
    if factor == 1:
        return image
    return cv2.resize(image, None, fx=1 / factor, fy=1 / factor, interpolation=cv2.INTER_AREA)


def _flatten(picture: PIL.Image.Image) -> Image:
    """Return any of Pillow's modes as reduced BGR."""
    picture.load()
    width, height = picture.size
    factor = _reduction(width, height)
    rows = factor * math.ceil(_BAND_PIXELS / width / factor)
    bands = (picture.crop((0, top, width, min(top + rows, height))) for top in range(0, height, rows))
    return cv2.cvtColor(
        np.vstack([np.asarray(_as_rgb(band).reduce(factor)) for band in bands]), cv2.COLOR_RGB2BGR
    )


def _as_rgb(band: PIL.Image.Image) -> PIL.Image.Image:
    if band.mode.startswith("I"):  # 16-bit grey, which `convert` would clip
        band = PIL.Image.fromarray((np.asarray(band) >> 8).astype(np.uint8))
    if band.has_transparency_data:
        band = PIL.Image.alpha_composite(PIL.Image.new("RGBA", band.size, _BACKDROP), band.convert("RGBA"))
    return band.convert("RGB")


def _orientation(picture: PIL.Image.Image) -> object:
    try:
        return picture.getexif().get(_EXIF_ORIENTATION)
    except Exception:  # broken metadata is no reason to refuse sound pixels
        return None


def _upright(photo: Photo, orientation: object) -> Photo:
    if not isinstance(orientation, int) or orientation not in _UPRIGHTING:
        return photo
    swap, mirror, flip = _UPRIGHTING[orientation]
    if swap:
        photo = Photo(cv2.transpose(photo.image), photo.height, photo.width)
    image = cv2.flip(photo.image, 1) if mirror else photo.image
    return Photo(cv2.flip(image, 0) if flip else image, photo.width, photo.height)
