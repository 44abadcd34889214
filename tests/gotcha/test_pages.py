"""Whole games in real Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

from gawp.cli._app import run

NAMES = ["Ana", "<img src=x onerror=a()>", "=1+1"]
FAKE_VOICE = """
window.spoken = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
speechSynthesis.getVoices = () => [false, true].map((localService) => ({ localService, lang: "en-GB" }));
speechSynthesis.speak = (words) => spoken.push(words);
"""


def deck_of(tmp_path, kind):
    """With cards of one kind, any shuffle gives the same course of play."""
    path = tmp_path / "deck.csv"
    path.write_text("".join(f"{kind},must <b>say</b> ({number})\n" for number in range(30)))
    return path


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, name, within=None):
    (within or page).get_by_role("button", name=name).first.press("Enter")


def set_track(host, champ, wrong_way):
    press(host, "Options")
    host.get_by_label("to Champ").fill(str(champ))
    host.get_by_label("to Wrong Way").fill(str(wrong_way))
    press(host, "Save", host.get_by_role("dialog"))


def stage(page):
    return page.get_by_role("region", name="What happens next")


def expect_places(host, names, places):
    pawns = host.get_by_role("region", name="Track").locator("li .visually-hidden")
    expect(pawns).to_have_text([f"{name}: {place}" for name, place in zip(names, places, strict=True)])


def take_turn(phone):
    phone.get_by_role("button", name="Draw a card").tap()
    stage(phone).get_by_role("button", name="must").first.tap()
    stage(phone).get_by_role("button", name="Every man and boy").tap()
    button(phone, "It has been read").tap()


def accuse(phone, *breakers):
    stage(phone).get_by_role("button", name="must").first.tap()
    for breaker in breakers:
        button(phone, breaker).tap()
    button(phone, "Accuse").tap()


def hand_of(phone):
    return set(re.findall(r"\(\d+\)", phone.get_by_role("list", name="Your hand").inner_text()))


def test_three_phones_play_to_champ(launch, open_page, tmp_path, capsys):
    server = launch("gotcha", "--lan", "--deck", deck_of(tmp_path, "bottom"))
    host, sent_to_ana = open_page(server.url), []
    link = host.get_by_role("link", name="QR code").get_attribute("href")

    def listen(page):
        page.on("websocket", lambda socket: socket.on("framereceived", lambda text: sent_to_ana.append(text)))

    ana, img, one = phones = [open_page(link, phone=True, before=before) for before in (listen, None, None)]
    for phone, name in zip(phones, NAMES, strict=True):
        phone.get_by_label("Your name").fill(name)
        button(phone, "Join").tap()
        expect(phone.get_by_text(f"You’re in, {name}!")).to_be_visible()
    set_track(host, champ=7, wrong_way=2)
    button(host, "Deal").click()
    expect(button(ana, "Gotcha!")).to_be_disabled()
    for phone in phones:
        take_turn(phone)
    expect(host.get_by_role("article", name="Pair 1")).to_contain_text("must <b>say</b>")

    # Two buzz. The first is disputed, and loses the vote.
    button(img, "Gotcha!").tap()
    expect(stage(host)).to_contain_text(f"{NAMES[1]} buzzed!")
    button(ana, "Gotcha!").tap()
    expect(ana.get_by_role("alert")).to_contain_text(f"{NAMES[1]} was first")
    accuse(img, "Ana")
    button(ana, "Dispute").tap()
    for phone, vote in ((img, "Yes"), (ana, "No"), (one, "No")):
        button(phone, vote).tap()
    expect(stage(host)).to_contain_text("(1 for, 2 against). Nobody moves.")
    expect_places(host, NAMES, ["Start"] * 3)

    # The server is killed in the middle of the next vote.
    hands = [hand_of(phone) for phone in phones]
    button(ana, "Gotcha!").tap()
    accuse(ana, NAMES[1])
    button(img, "Dispute").tap()
    button(ana, "Yes").tap()
    expect(button(ana, "Yes")).to_have_attribute("aria-pressed", "true")
    server.kill()
    for page in (host, *phones):
        expect(page.get_by_text("Reconnecting")).to_be_visible()
    server.start()
    for page in (host, *phones):
        expect(page.get_by_text("Reconnecting")).to_be_hidden()
    one.reload()
    button(one, "Yes").tap()
    expect_places(host, NAMES, ["space 2", "1 behind Start", "Start"])
    assert [hand_of(phone) for phone in phones] == hands

    for place in (2, 4, 6):
        expect(ana.get_by_role("banner")).to_contain_text(f"space {place}")
        button(ana, "Gotcha!").tap()
        accuse(ana, NAMES[2])
        button(one, "Own up").tap()
    for page in (host, *phones):
        expect(stage(page)).to_contain_text("Ana is the Champ!")
    expect_places(host, NAMES, ["Champ", "1 behind Start", "Wrong Way"])

    seen_by_ana = set(re.findall(r"\(\d+\)", "".join(sent_to_ana)))
    assert hands[0] <= seen_by_ana and not seen_by_ana & (hands[1] | hands[2])
    assert run(["games", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["scores"] == dict(zip(NAMES, (7, -1, -2), strict=True))


@pytest.fixture
def one_screen(launch, open_page, tmp_path):
    server = launch("gotcha", "--deck", deck_of(tmp_path, "individual"))
    return open_page(server.url, before=lambda page: page.add_init_script(FAKE_VOICE))


def test_four_play_on_one_screen_by_keyboard(one_screen):
    host, names = one_screen, ["Ana", "Ben 2", "Cy", "Dee"]
    for name in names:
        host.get_by_label("Player’s name").press_sequentially(f"{name}\n")
    set_track(host, champ=2, wrong_way=3)
    press(host, "Your own cards")
    host.get_by_role("textbox", name="Individual 1").press_sequentially("must wink\n")
    expect(button(host, "Save Individual 1")).to_have_text("Change")
    host.keyboard.press("Escape")
    press(host, "Deal")
    expect(stage(host)).to_contain_text("23 to draw")

    # A hand shows only to the player who asks for it.
    hand = host.get_by_role("list", name="Your hand")
    expect(hand).to_be_hidden()
    press(host, "Draw a card")
    expect(hand.get_by_role("button")).to_have_count(3)
    expect(stage(host).get_by_role("heading")).to_be_focused()
    host.reload()
    expect(button(host, "Show my hand")).to_be_visible()
    expect(hand).to_be_hidden()
    press(host, "Show my hand")

    # The rule is active only when the laptop's own voice has finished reading it.
    press(host, "Laptop reads rules")
    press(host, "must", hand)
    press(host, "Cy", stage(host))
    host.wait_for_function("() => spoken.length")
    assert host.evaluate("spoken[0].voice.localService && spoken[0].text").startswith("Cy must ")
    host.keyboard.press("1")
    expect(host.get_by_role("alert")).to_contain_text("no rule to break yet")
    host.evaluate("spoken[0].onend()")
    expect(host.locator("[aria-live]")).to_have_text("Ben 2 draws a card.")

    def dee_accuses_cy():
        host.keyboard.press("4")
        press(host, "Cy must", stage(host))
        press(host, "Accuse", stage(host))

    dee_accuses_cy()
    press(host, "Dispute")
    for name, vote in zip(names, ["Yes", "Yes", "No", "No"], strict=True):
        press(host, vote, host.get_by_role("group", name=name))
    expect(stage(host)).to_contain_text("(2 for, 2 against). Nobody moves.")

    dee_accuses_cy()
    press(host, "Own up")
    expect(stage(host)).to_contain_text("Dee is the Champ!")
    press(host, "Undo answer")
    expect_places(host, names, ["Start"] * 4)
    press(host, "Excuse")
    press(host, "Cy", host.get_by_role("dialog"))
    expect(host.get_by_role("dialog").locator("[aria-live]")).to_have_text("Dee buzzed!")
    host.keyboard.press("Escape")
    expect(host.get_by_role("region", name="Mats")).to_contain_text("Excused: Cy")
    expect(stage(host)).to_contain_text("No rule binds anyone else")
