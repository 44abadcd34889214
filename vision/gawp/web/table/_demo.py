"""The bundled game: a rendered video, and who sits round its table."""

from pathlib import Path

from gawp.web.table._setup import Player, Setup

VIDEO = Path(__file__).with_name("demo.mp4")
SETUP = Setup(
    players=(
        Player(name="Fox", seat=(0.0, 0.5)),
        Player(name="Owl", seat=(0.5, 0.0)),
        Player(name="Hare", seat=(1.0, 0.5)),
    ),
    dealer="Owl",
    deck_counted=True,
    rules={"deck_size": 21, "hint_after": 9, "hint_step": 3},
)
