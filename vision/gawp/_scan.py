"""A photo in, its table out, in the photo's full-size pixels."""

from dataclasses import replace
from pathlib import Path

from gawp.capture._photos import Photo, encode_jpeg
from gawp.reading._debug import stage_pictures
from gawp.reading._look import Look
from gawp.reading._reader import read_in_full, read_or_guess
from gawp.reading._table import Corners, Table
from gawp.store._files import write_whole


def scan_photo(photo: Photo, profile: Look | None = None, debug: Path | None = None) -> Table:
    """`debug` is a folder for a picture of each stage."""
    reading = read_in_full(photo.image, profile)
    if debug:
        for name, picture in stage_pictures(photo.image, reading).items():
            write_whole(debug / f"{name}.jpg", encode_jpeg(picture))
    return _at_full_size(reading.table, photo)


def guess_cards(photo: Photo, profile: Look | None = None) -> Table:
    """Return every card for people to check, each with a guess."""
    return _at_full_size(read_or_guess(photo.image, profile), photo)


def _at_full_size(table: Table, photo: Photo) -> Table:
    across, down = photo.width / table.width, photo.height / table.height

    def enlarged(corners: Corners) -> Corners:
        # Whole coordinates are the centres of pixels.
        return tuple(((x + 0.5) * across - 0.5, (y + 0.5) * down - 0.5) for x, y in corners)

    cards = tuple(replace(seen, corners=enlarged(seen.corners)) for seen in table.cards)
    return replace(table, width=photo.width, height=photo.height, cards=cards)
