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
    expect(stage(host)).to_contain_text("No majority against Ana (1 for, 2 against). Nobody moves.")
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


def test_a_phone_players_hand_stays_hidden_when_the_seat_is_lost(launch, open_page, tmp_path):
    server, sent = launch("gotcha", "--deck", deck_of(tmp_path, "bottom")), []

    def listen(page):
        page.on("websocket", lambda socket: socket.on("framereceived", lambda text: sent.append(text)))

    host = open_page(server.url, before=listen)
    button(host, "Allow phones").click()
    link = host.get_by_role("link", name="QR code").get_attribute("href")
    ana = open_page(link, phone=True)
    ana.get_by_label("Your name").press_sequentially("Ana\n")
    expect(button(host, "Remove Ana")).to_be_visible()
    host.get_by_label("Player’s name").press_sequentially("Ann\nAnna")
    button(host, "Deal").click()
    pawns = host.get_by_role("region", name="Buzzers").locator(".pawn")
    expect(pawns).to_have_text(["A1", "A2", "A3"])
    ana.get_by_role("button", name="Draw a card").tap()
    expect(stage(ana)).to_contain_text("Play one card")
    cards = hand_of(ana)

    def expect_hidden():
        expect(button(host, "Show my hand")).to_be_visible()
        assert len(cards) == 3 and not any(card in frame for card in cards for frame in sent)

    button(host, "Phones").click()
    button(host, "Free the seat").click()
    button(host, "Close").click()
    expect_hidden()

    # The phone gets a seat in play only with the laptop's yes.
    button(ana, "Ana").tap()
    number = ana.locator(".number").inner_text()
    expect(host.get_by_role("status")).to_contain_text(f"{number} asks for Ana’s seat")
    expect(ana.get_by_role("list", name="Your hand")).to_be_hidden()
    button(host, "Yes, it is Ana’s").click()
    assert hand_of(ana) == cards
    expect(stage(host)).to_contain_text("Ana plays on a phone")

    server.restart()  # which keeps phones out again
    expect(stage(host)).to_contain_text("Ana’s phone is asleep or out of reach")
    expect(ana.get_by_text("Allow phones on the laptop")).to_be_visible()
    expect(button(host, "Show my hand")).to_be_hidden()
    button(host, "Allow phones").click()
    expect(stage(host)).to_contain_text("Ana plays on a phone")

    ana.close()
    button(host, "Play on the laptop instead").click()
    expect_hidden()
    button(host, "Show my hand").click()
    assert hand_of(host) == cards


def test_typing_outlasts_anothers_save_and_a_double_click_removes_one_player(launch, open_page):
    server = launch("gotcha")
    host, other = open_page(server.url), open_page(server.url)
    host.get_by_label("Player’s name").press_sequentially("Ana\nBen\nCy\n")
    expect(host.get_by_text("Deck: built-in, 110 cards")).to_be_visible()
    for page, text in ((host, "must wi"), (other, "must hum\n")):
        button(page, "Your own cards").click()
        page.get_by_role("textbox", name="Bottom 1").press_sequentially(text)
    expect(host.get_by_text("Somebody has just written")).to_be_visible()
    host.keyboard.type("nk\n")
    for slot, text in (("Bottom 1", "must hum"), ("Bottom 2", "must wink")):
        expect(host.get_by_role("textbox", name=slot)).to_have_value(text)
    host.keyboard.press("Escape")

    # The last tap's timer is a real one, which the stopped clock could not cancel.
    expect(host.locator("html.just-tapped")).to_have_count(0)
    host.clock.install(time=0)
    host.clock.pause_at(1000)
    spot = button(host, "Remove Ana").bounding_box()
    for _ in range(2):
        host.mouse.click(spot["x"] + 20, spot["y"] + 20)
        expect(button(host, "Remove Ana")).to_be_hidden()
        host.clock.run_for(150)
    host.get_by_label("Player’s name").press_sequentially("Dee\n")
    expect(host.locator(".roster bdi")).to_have_text(["Ben", "Cy", "Dee"])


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
    press(host, "Undo reading")
    button(host, "It has been read").click()
    assert host.evaluate("spoken.length") == 1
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
