"""Teaching a deck on the page, in real Chromium."""

import re

import pytest
from playwright.sync_api import expect

from synthetic.devices.webcam import LAYOUT, looping_game, save_mjpeg
from synthetic.photos.decks import Deck
from tests.web.table.test_in_browser import card, press, seat, start

PICTURE = (848, 480)
INKS = {"R": "red", "Y": "yellow", "B": "blue"}


def camera(deck, path, seconds=None):
    game = looping_game(PICTURE, deck)
    game.now = seconds or game.now
    return save_mjpeg(game, path)


@pytest.mark.parametrize(
    ("deck", "advice"),
    [(Deck(line=0.05, border=0.08), "15 cards"), (Deck(shape="bars"), "know this deck")],
    ids=["outlines", "bars"],
)
def test_a_deck_is_taught_and_then_refereed(launch, open_page, tmp_path, deck, advice):
    server = launch("play")
    page = open_page(server.url, camera=camera(deck, tmp_path / "spread.mjpeg", seconds=0.5))
    expect(page.locator(".advice")).to_contain_text(advice)
    press(page, "Teach the deck")
    press(page, "Look at them")
    sheet = page.locator("#sheet")
    expect(sheet.locator(".tile-card")).to_have_count(len(LAYOUT))
    for face in LAYOUT:
        page.keyboard.type(face)
        page.keyboard.press("ArrowRight")
    card(sheet, 2).click()
    press(sheet, "Inner blue")  # a slip of the finger
    press(sheet, "These are all right")
    expect(sheet.get_by_role("status")).to_contain_text("cannot square card 2 with")
    page.keyboard.press("Escape")
    press(page, "Teach the deck")
    press(sheet, f"Inner {INKS[LAYOUT[1][2]]}")
    press(sheet, "These are all right")
    press(sheet, "Done")
    expect(page.locator(".advice")).to_contain_text("15 cards, all clear")
    page.close()

    server.restart()
    page = open_page(server.url, camera=camera(deck, tmp_path / "game.mjpeg"))
    seat(page, Ann="left", Ben="right")
    start(page)
    expect(page.locator("#side .right")).to_contain_text(re.compile(r"A pair!.*Ann\+2"))
