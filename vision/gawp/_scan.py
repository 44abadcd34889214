"""A photo in, its table out, in the photo's full-size pixels."""

from dataclasses import replace
from pathlib import Path

from gawp.capture._photos import Photo
from gawp.reading._look import Look
from gawp.reading._reader import read_table
from gawp.reading._table import Corners, Table


def scan_photo(photo: Photo, profile: Look | None = None, debug: Path | None = None) -> Table:
    table = read_table(photo.image, profile, debug)
    across, down = photo.width / table.width, photo.height / table.height

    def enlarged(corners: Corners) -> Corners:
        # Whole coordinates are the centres of pixels.
        return tuple(((x + 0.5) * across - 0.5, (y + 0.5) * down - 0.5) for x, y in corners)

    cards = tuple(replace(seen, corners=enlarged(seen.corners)) for seen in table.cards)
    return replace(table, width=photo.width, height=photo.height, cards=cards)
