"""Which files are photos, by their first bytes or their names, and the limits on pictures."""

import re
from collections.abc import Sequence
from pathlib import Path

HEAD_BYTES = 512  # enough to tell any of the formats, and text

_SUFFIXES = {
    ".avif", ".bmp", ".gif", ".heic", ".heif", ".hif", ".jfif", ".jpe", ".jpeg", ".jpg", ".mpo", ".png",
    ".tif", ".tiff", ".webp",
}  # fmt: skip
VIDEO_SUFFIXES = {".3gp", ".avi", ".m2ts", ".m4v", ".mkv", ".mov", ".mp4", ".mpg", ".mts", ".webm", ".wmv"}
_JPEG_VIDEO_SUFFIXES = (".mjpeg", ".mjpg")  # one JPEG after another
_FORMATS = {
    "JPEG": rb"\xff\xd8\xff",
    "PNG": rb"\x89PNG\r\n",
    "WEBP": rb"RIFF....WEBP",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "AVIF": rb"....ftyp(.{4}){0,6}avi[fs]",
    "HEIF": rb"....ftyp(hei[cxms]|hev[cxms]|m[is]f1)",
    "GIF": rb"GIF8[79]a",
    "BMP": rb"BM....\0\0\0\0",
}
A_VIDEO = "it is a video"
_OTHER_FILES = {
    "it is a PDF; save the page as a picture": rb"%PDF",
    A_VIDEO: rb"....ftyp(?!crx|M4A)|\x1aE\xdf\xa3|RIFF....AVI ",
    "it is a ZIP archive; unpack it first": rb"PK\x03\x04",
    "it is text, probably a web page; save the picture itself": rb"(\xef\xbb\xbf)?\s*<",
    "it is text": rb"[^\0-\x08\x0e-\x1f]+\Z",
}


def photo_format(head: bytes) -> str | None:
    """Return the format, as Pillow names it, of a file that starts with these bytes."""
    return _first_match(_FORMATS, head)


def is_photo(path: Path) -> bool:
    """Return whether a file starts as a photo does, as against a video, say."""
    if not path.is_file() or path.suffix.lower() in _JPEG_VIDEO_SUFFIXES:
        return False
    with path.open("rb") as file:
        return photo_format(file.read(HEAD_BYTES)) is not None


def cause_of_refusal(head: bytes) -> str:
    """Return why a file that starts with these bytes is no photo."""
    if not head:
        return "the file is empty"
    return "not an image: " + (
        _first_match(_OTHER_FILES, head) or f"the formats read are {', '.join(_FORMATS)}"
    )


def _first_match(patterns: dict[str, bytes], head: bytes) -> str | None:
    return next((name for name, pattern in patterns.items() if re.match(pattern, head, re.DOTALL)), None)


def photos_in(folder: Path, skip: Sequence[Path] = ()) -> list[Path]:
    """Return the photos in a folder and below it, with 2 before 10.

    Left out are hidden files, such as macOS's `._*`, and the subfolders whose resolved paths are in `skip`.
    """
    found = []
    for path in sorted(folder.iterdir(), key=_natural_order):
        if path.name.startswith("."):
            continue
        if not path.is_dir():
            found += [path] if path.suffix.lower() in _SUFFIXES else []
        elif not path.is_symlink() and path.resolve() not in skip:
            found += photos_in(path, skip)
    return found


def _natural_order(path: Path) -> tuple[str, str]:
    return re.sub(r"\d+", lambda number: number[0].zfill(20), path.name.casefold()), path.name


PHOTO_PIXELS = 250_000_000  # phones reach 200 million
PHOTO_SIDE = 65_500  # pixels: the most that libjpeg writes, and twice a long panorama
PHOTO_BYTES = 250_000_000  # a 200-megapixel JPEG is under 100 MB
FRAME_SIDE = 8192  # pixels; 8K video is 7680 × 4320
