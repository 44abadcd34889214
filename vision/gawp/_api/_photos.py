"""`gawp.scan` and `gawp.annotate`. Each loads OpenCV when it is first called."""

import os
from typing import TYPE_CHECKING, TypeAlias

from gawp.common import GawpError
from gawp.reading import Table

if TYPE_CHECKING:
    import PIL.Image

    from gawp.capture import Photo
    from gawp.common import Image

PhotoInput: TypeAlias = "str | os.PathLike[str] | bytes | bytearray | memoryview | PIL.Image.Image | Image"

_SHAPE_SLACK = 0.02  # by which rounding may change the proportions of a reduced picture


def scan(photo: PhotoInput, *, profile: str | os.PathLike[str] | None = None) -> Table:
    """Read every card in a photo: a path, a file's bytes, a PIL image, or an array in OpenCV's BGR order.

    `profile` is the name or the file of a profile made by `gawp calibrate`.
    Raises GawpError, with the cause, for a photo or a profile that cannot be used.
    """
    from gawp.reading import scan_photo
    from gawp.store import load_profile

    loaded = load_profile(None if profile is None else os.fspath(profile))
    return scan_photo(_load(photo), loaded)


def annotate(image: PhotoInput, table: Table, *, threes: bool = False) -> "Image":
    """Return a new BGR array: the picture, with the table's cards and its pairs or threes drawn on it.

    An array keeps its size. Anything else that `scan` takes comes back at the size at which it is read.
    """
    import numpy as np

    from gawp.drawing import annotate as draw_table

    if not isinstance(table, Table):
        raise TypeError(f"annotate takes the Table that scan gave, not {type(table).__name__}")
    photo = _load(image)
    if abs(photo.width * table.height / (photo.height * table.width) - 1) > _SHAPE_SLACK:
        raise GawpError(
            f"the picture is {photo.width} × {photo.height}, but the table was read from one of "
            f"{table.width} × {table.height}"
        )
    pixels = np.ascontiguousarray(image[..., :3]) if isinstance(image, np.ndarray) else photo.image
    return draw_table(pixels, table, threes)


def _load(picture: object) -> "Photo":
    import numpy as np
    import PIL.Image

    from gawp.capture import load_photo, photo_from_array, photo_from_pillow

    match picture:
        case str() | os.PathLike():
            return load_photo(picture)
        case bytes() | bytearray() | memoryview():
            return load_photo(bytes(picture), "the bytes")
        case PIL.Image.Image():
            return photo_from_pillow(picture)
        case np.ndarray():
            return photo_from_array(picture)
    hint = " (cv2.imread gives None for a file that it cannot read)" if picture is None else ""
    raise TypeError(
        f"a photo is a path, bytes, a PIL image or a BGR array, not {type(picture).__name__}{hint}"
    )
