"""Writes the labelled photos that the tests read: `python -m synthetic.photos.fixtures`."""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from synthetic.photos.camera import Light
from synthetic.photos.decks import Deck
from synthetic.photos.tables import Render, Scene, TrueCard, render

FOLDER = Path(__file__).parents[2] / "fixtures" / "photos"
_MOST_TRIES = 300
_SHOWING, _HIDDEN = 0.5, 0.02  # shares of a ring; no fixture has a card in between, which could go either way

_KEYLINED = Deck(keyline=(20, 20, 20), inks=((50, 55, 225), (60, 215, 250), (205, 130, 30)), aspect=1.4)
_BORDERLESS = Deck(border=0, middle=(0.72, 0.82), inner=(0.42, 0.62), aspect=1.56)
_OFF_CENTRE = Deck(offset=(0, 0.6), middle=(0.62, 0.62), inner=(0.3, 0.3), border=0.05)
_MUTED = Deck(inks=((45, 40, 140), (125, 215, 220), (100, 55, 35)), keyline=(240, 243, 245))
_TABLE = Scene(size=(800, 600), light=Light(quality=78))
_DISPUTE = replace(_TABLE, size=(640, 480), rows=1, columns=2, fill=0.6, gap=0.3)

SCENES = {
    "plain": replace(_TABLE, deck=_KEYLINED),
    "scattered-30": replace(_TABLE, size=(1024, 768), rows=5, columns=6, scattered=True, surface="plain"),
    "steep-and-turned": replace(_TABLE, rows=4, tilt=55, turn=32, deck=_KEYLINED, fill=0.95),
    "touching-on-cloth": replace(_TABLE, gap=0.02, surface="checked", rows=4),
    "borderless-touching": replace(_TABLE, gap=0.02, deck=_BORDERLESS, surface="dark"),
    "white-on-white": replace(_TABLE, surface="white", deck=_MUTED),
    "card-coloured-cloth": replace(_TABLE, surface="inky", deck=_KEYLINED, turn=90),
    "sleeves": replace(_TABLE, sleeves=True, deck=_KEYLINED, gap=0.3),
    "off-centre-rings": replace(_TABLE, deck=_OFF_CENTRE, rows=3, columns=6),
    "dim-and-warm": replace(_TABLE, deck=_MUTED, light=Light(0.45, (0.65, 0.95, 1.15), noise=5, quality=70)),
    "hard-shadow": replace(_TABLE, deck=_BORDERLESS, light=Light(shadow=0.55, quality=78)),
    "among-clutter": replace(_TABLE, things=9, strangers=0.2, fill=0.55),
    "no-cards": replace(_TABLE, strangers=1, things=4, rows=2, columns=4),
    "dispute-pair": replace(_DISPUTE, faces=("RYB", "YBR"), deck=_KEYLINED),
    "dispute-three": replace(_DISPUTE, columns=3, faces=("RYY", "YBB", "BRR"), deck=_BORDERLESS),
    "dispute-without-blue": replace(_DISPUTE, faces=("RYY", "YRR"), turn=80),
    "dispute-both-solid": replace(_DISPUTE, faces=("YYY", "BBB"), deck=_BORDERLESS),
}
PARTLY_HIDDEN = {
    "under-other-cards": replace(_TABLE, rows=2, columns=4, gap=0.6, overlaps=2),
    "under-a-hand": replace(_TABLE, rows=2, columns=4, gap=0.4, arms=1, deck=_KEYLINED),
    "cut-by-the-frame": replace(_TABLE, rows=1, columns=5, fill=1.22, tilt=0),
}


def _label(card: TrueCard) -> str | None:
    return card.colours if card.showing.min() >= _SHOWING else None


def _plainly_hidden(picture: Render) -> bool:
    """Some card is partly covered yet readable, another has a ring hidden, and none is in doubt."""
    showing = [card.showing.min() for card in picture.cards]
    return (
        all(share >= _SHOWING or share <= _HIDDEN for share in showing)
        and any(_SHOWING <= share < 0.75 for share in showing)
        and any(card.showing.min() <= _HIDDEN and card.visible > 0.3 for card in picture.cards)
    )


def _write(name: str, scene: Scene, suitable: Callable[[Render], bool]) -> None:
    first = sum(name.encode())
    picture = next(filter(suitable, (render(scene, seed) for seed in range(first, first + _MOST_TRIES))))
    cards = [
        json.dumps({"colours": _label(card), "corners": card.corners.round(1).tolist()})
        for card in picture.cards
    ]
    made = "Rendered, and labelled by the renderer: python -m synthetic.photos.fixtures"
    lines = ",".join(f"\n  {card}" for card in cards)
    (FOLDER / f"{name}.json").write_text(f'{{"version": 1, "made": "{made}", "cards": [{lines}\n]}}\n')
    (FOLDER / f"{name}.jpg").write_bytes(picture.jpeg)


if __name__ == "__main__":
    FOLDER.mkdir(parents=True, exist_ok=True)
    for name, scene in SCENES.items():
        _write(name, scene, lambda _: True)
    for name, scene in PARTLY_HIDDEN.items():
        _write(name, scene, _plainly_hidden)
