"""`Room` now lives in `room.py`. This goes when the tests import it from `games.py`."""

from synthetic.videos.room import Room

__all__ = ["Room"]
