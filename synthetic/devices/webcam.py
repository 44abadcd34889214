"""A short game that ends as it began, as the MJPEG file that Chromium's fake camera plays in a loop."""

from collections.abc import Iterable
from pathlib import Path

from gawp.capture import encode_jpeg
from gawp.common._arrays import Image
from synthetic.photos.decks import Deck
from synthetic.videos.games import Game, Room

LAYOUT = (
    "BRB", "RYY", "BYR", "RRB", "YYY",
    "YBR", "YBB", "BBR", "YRY", "BRB",
    "RRB", "BYR", "RBB", "YYY", "RBB",
)  # fmt: skip
PAIR, NEAR_MISS = [1, 6], [8, 9]  # places in the layout
_CHROMIUM_FPS = 30  # at which it plays any MJPEG file
_FPS = 15


def looping_game(size: tuple[int, int], deck: Deck | None = None) -> Game:
    """The player on the left takes a pair, and the player on the right takes two cards that are not one."""
    game = Game(seed=9, room=Room(size=size, fps=_FPS), deck=deck or Deck())
    game.lay(LAYOUT)
    game.wait(1)
    game.take(PAIR, "left")
    game.wait(1)
    game.deal({place: LAYOUT[place] for place in PAIR}, "top")
    game.wait(1.5)
    game.take(NEAR_MISS, "right")
    game.wait(1)
    game.put_back()
    game.wait(1)
    return game


def save_mjpeg(game: Game, path: Path) -> Path:
    return save_frames_as_mjpeg((image for _, image in game.frames()), path)


def save_frames_as_mjpeg(images: Iterable[Image], path: Path) -> Path:
    """The images are 15 to a second."""
    with path.open("wb") as file:
        for image in images:
            file.write(encode_jpeg(image, 85) * (_CHROMIUM_FPS // _FPS))
    return path
