"""The printable deck's two styles: the ink that each uses, and how each reads on the same rendered tables.

python -m benchmarks.printed_deck [TABLES_OF_EACH_KIND] [SEED]
"""

import sys
from collections import Counter
from dataclasses import replace
from unittest.mock import patch

import cv2
import numpy as np
import pypdfium2

import gawp
from gawp.artwork._deck import _printing_order, deck_pdf
from gawp.artwork._faces import CARD_HEIGHT, CARD_WIDTH
from gawp.common._arrays import Image
from gawp.evaluation._scoring import score
from gawp.evaluation._sidecars import Sidecar
from synthetic.photos import tables, trials
from synthetic.photos.decks import Deck
from synthetic.photos.paint import cut_out

PIXELS_PER_MM = 6
KINDS = ("harsh-light", "touching", "far", "tilt-60", "piles")
PAPER_WHITE, INK_BLACK = 0.95, 0.08  # Matt paper reflects neither all the light nor none of it.
OUTCOMES = ("right", "unsure", "missed", "wrong", "phantom")


def cut_up(low_ink: bool) -> dict[str, Image]:
    """Each face, cut from the PDF's pages."""
    cards = []
    for page in list(pypdfium2.PdfDocument(deck_pdf("a4", 1, False, False, low_ink)))[:3]:
        sheet = page.render(scale=PIXELS_PER_MM * 25.4 / 72).to_numpy()[..., :3]
        height, width = (round(3 * side * PIXELS_PER_MM) for side in (CARD_HEIGHT, CARD_WIDTH))
        top, left = (sheet.shape[0] - height) // 2, (sheet.shape[1] - width) // 2
        rows = np.vsplit(sheet[top : top + height, left : left + width].copy(), 3)
        cards += [card for row in rows for card in np.hsplit(row, 3)]
    return {face.colours: card for face, card in zip(_printing_order(), cards, strict=True)}


def coverage(cards: dict[str, Image]) -> float:
    """Cyan, magenta, yellow and black added up, by the plain conversion, as a share of the cards' area."""
    colour = 1 - np.array(list(cards.values())) / 255
    black = colour.min(axis=-1)
    return float((colour.sum(axis=-1) - 2 * black).mean())


def read(cards: dict[str, Image], kind: str, count: int, seed: int) -> Counter[str]:
    def printed(_: Deck, colours: str, width: int) -> Image:
        card = cv2.resize(cards[colours], (width, round(width * aspect)), interpolation=cv2.INTER_AREA)
        return cut_out(cv2.convertScaleAbs(card, alpha=PAPER_WHITE - INK_BLACK, beta=255 * INK_BLACK), 0)

    aspect, figures = CARD_HEIGHT / CARD_WIDTH, Counter[str]()
    for index in range(count):
        rng = np.random.default_rng([3, seed, index, *kind.encode()])
        scene = replace(trials.KINDS[kind](trials._ordinary(rng), rng), deck=Deck(aspect=aspect), things=0)
        with patch.object(tables, "face", printed):
            picture = tables.render(scene, rng)
        figures += score(gawp.scan(picture.image), Sidecar.model_validate(picture.sidecar())).figures
    return figures


def main(count: int = 30, seed: int = 1) -> None:
    print("| style | ink | tables | cards |", " | ".join(OUTCOMES), "|")
    for name, low_ink in (("bold", False), ("low ink", True)):
        cards = cut_up(low_ink)
        kinds = {kind: read(cards, kind, count, seed) for kind in KINDS}
        for kind, figures in {**kinds, "all": sum(kinds.values(), Counter())}.items():
            cells = (name, f"{coverage(cards):.0%}", kind, *(figures[key] for key in ("cards", *OUTCOMES)))
            print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
