"""From nothing to a first game, in real Chromium with no camera."""

import re

import pypdfium2
from playwright.sync_api import expect

import gawp
from gawp.rules.cards._matches import pattern_of

ANSWERS = ["yellow", "blue", "blue", "red", "yellow", "red, red, yellow card", "yellow, red, yellow card"]
ANSWERS += ["No", "blue, red, red card", "Shout “GAWP!”"]
TABLES = 6


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


class Table:
    """The practice table, read as a player reads it: by the cards' colours."""

    def __init__(self, page, size=2):
        expect(page.get_by_role("status")).to_contain_text(re.compile(r"Find the \w+!"))
        self.buttons = page.get_by_role("group", name="Cards").get_by_role("button")
        self.cards = [gawp.Card.parse(letters) for letters in self.buttons.all_text_contents()]
        (self.match,) = (gawp.find_threes if size == 3 else gawp.find_pairs)(self.cards)
        self.pattern = pattern_of(self.cards[self.match[0]].colours)
        self._page = page

    def take(self, places):
        for place in places:
            self.buttons.nth(place).click()

    def solve(self, number):
        self.take(self.match)
        expect(self._page.get_by_role("img", name=f"{number} of {TABLES} found")).to_be_visible()


def test_a_newcomer_learns_practises_prints_and_lets_a_phone_join(launch, open_page):
    server = launch("play")
    laptop = open_page(server.url)

    link(laptop, "How to play").click()
    button(laptop, "blue").click()
    expect(laptop.get_by_role("status")).to_contain_text("wrong way round: blue beats red")
    expect(button(laptop, "Next")).to_be_disabled()
    for number, answer in enumerate(ANSWERS):
        if number == 4:
            laptop.reload()  # which keeps the place
        button(laptop, answer).click()
        button(laptop, "Next").click()
    expect(laptop.get_by_role("heading")).to_have_text("You can play Gawp!")

    link(laptop, "Try it against the clock").click()
    button(laptop, "Start").click()
    first = Table(laptop)
    first.take([place for place in range(len(first.cards)) if place not in first.match][:2])
    expect(laptop.get_by_role("status")).to_contain_text("does not beat")
    first.solve(1)
    for number in range(2, TABLES + 1):
        Table(laptop).solve(number)
    expect(laptop.get_by_role("status")).to_contain_text("You found all 6, and 5 of them first time")

    link(laptop, "Print cards").click()
    with laptop.expect_download() as download:
        link(laptop, "Download the deck").click()
    assert len(pypdfium2.PdfDocument(download.value.path().read_bytes())) == 11

    link(laptop, "Back to the game").click()
    laptop.get_by_role("button", name="Phones").first.click()
    button(laptop, "Allow phones").click()
    phone = open_page(laptop.get_by_role("link", name="QR code").first.get_attribute("href"), phone=True)
    expect(phone.get_by_text("Who are you?")).to_be_visible()

    # On the phone, a pattern that needed a hint comes back, even after a reload.
    link(phone, "Practise").tap()
    button(phone, "Threes").tap()
    button(phone, "Start").tap()
    missed = Table(phone, size=3).pattern
    button(phone, "Hint").tap()
    expect(phone.get_by_role("status")).to_contain_text("Look for cards with")
    phone.reload()
    button(phone, "Start").tap()
    again = Table(phone, size=3)
    expect(phone.get_by_role("status")).to_contain_text("caught you out before")
    assert again.pattern == missed
    again.take([place for place in range(len(again.cards)) if place not in again.match][:3])
    expect(phone.locator(".small-cards .face:visible")).to_have_count(3)
    again.solve(1)
