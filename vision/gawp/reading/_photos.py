"""A photo in, its table out, in the photo's full-size pixels."""

from dataclasses import replace

from gawp.capture import Photo
from gawp.common import Corners
from gawp.reading._profile import Profile
from gawp.reading._reader import read_in_full, read_or_guess
from gawp.reading._table import Table


def scan_photo(photo: Photo, profile: Profile | None = None) -> Table:
    return at_full_size(read_in_full(photo.image, profile).table, photo)


def guess_cards(photo: Photo, profile: Profile | None = None) -> Table:
    """Return every card for people to check, each with a guess."""
    return at_full_size(read_or_guess(photo.image, profile), photo)


def at_full_size(table: Table, photo: Photo) -> Table:
    """Return a table that was read from the photo's reduced image, in the pixels of the photo itself."""
    across, down = photo.width / table.width, photo.height / table.height

    def enlarged(corners: Corners) -> Corners:
        # Whole coordinates are the centres of pixels.
        return tuple(((x + 0.5) * across - 0.5, (y + 0.5) * down - 0.5) for x, y in corners)

    cards = tuple(replace(seen, corners=enlarged(seen.corners)) for seen in table.cards)
    return replace(table, width=photo.width, height=photo.height, cards=cards)
