"""The picture behind `gawp scan --example`. `python -m synthetic.photos.example` renders it again."""

from gawp.cli.photos._scan import EXAMPLE
from synthetic.photos.camera import Light
from synthetic.photos.decks import Deck
from synthetic.photos.tables import Scene, render

# Few enough pairs for their arrows to be followed, and one three.
FACES = (
    "RYB", "BBY", "YRY", "RRR", "YRB",
    "YYB", "RBB", "BRY", "BYB", "RRY",
    "YRB", "YBR", "BRR", "BBY", "YBY",
)  # fmt: skip

if __name__ == "__main__":
    light = Light(cast=(0.93, 1, 1.03), unevenness=0.1, quality=88)
    scene = Scene(Deck(aspect=1.4, keyline=(30, 28, 28)), light, (1280, 960), faces=FACES, tilt=22, fill=0.88)
    EXAMPLE.write_bytes(render(scene, seed=0).jpeg)
