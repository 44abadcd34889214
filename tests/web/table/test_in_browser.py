"""The page in real Chromium, with its camera and microphone fed from files."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from gawp.store._files import data_home
from synthetic.audio.sounds import VOICES, scene
from synthetic.audio.voices import write_wav
from synthetic.devices.webcam import looping_game, save_mjpeg

PHOTOS = Path(__file__).parents[3] / "fixtures" / "photos"
PICTURE = (640, 360)
HOSTILE = "<img src=x onerror=a()>"
# Stands in for a voice, which headless Chromium lacks. After `hold = true` it speaks until `finish()`.
VOICE = """
window.spoken = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
speechSynthesis.getVoices = () => [{ localService: true, lang: "en-GB" }];
speechSynthesis.speak = ({ text, onend }) => {
    spoken.push(text);
    window.hold ? (window.finish = onend) : onend();
};
"""
# Counts the pieces of sound in a row that were sent marked as the page's own.
MUTED_PIECES = """
window.mutedPieces = 0;
const { send } = WebSocket.prototype;
WebSocket.prototype.send = function (data) {
    if (data instanceof Blob) data.slice(0, 50).text().then((start) => {
        if (start.startsWith("sound")) mutedPieces = start.includes('"muted":true') ? mutedPieces + 1 : 0;
    });
    send.call(this, data);
};
"""


@pytest.fixture(scope="module")
def lively(tmp_path_factory):
    """A table where a right take and a wrong one come round again and again."""
    return {"camera": save_mjpeg(looping_game(PICTURE), tmp_path_factory.mktemp("lively") / "game.mjpeg")}


@pytest.fixture(scope="module")
def still(tmp_path_factory):
    """The same layout with no hands, in a room where Ben shouts GAWP every few seconds."""
    folder, game = tmp_path_factory.mktemp("still"), looping_game(PICTURE)
    game.now = 0.5
    write_wav(folder / "shout.wav", scene(4, [(2, "ben-gawp")]))
    return {"camera": save_mjpeg(game, folder / "table.mjpeg"), "microphone": folder / "shout.wav"}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def seat(page, **seats):
    for name, place in seats.items():
        page.get_by_label("Player’s name").fill(name)
        page.keyboard.press("Enter")
        press(page, f"Seat {name} at the {place}")


def start(page):
    press(page, "Start")
    expect(page.locator(".score").first).to_be_visible()


def expect_scores(page, *scores):
    expect(page.locator(".score .points")).to_have_text([str(score) for score in scores])


def card(page, number):
    return page.get_by_role("button", name=re.compile(f"^Card {number}:"))


def test_from_set_up_through_takes_and_corrections_to_a_resume(launch, open_page, lively):
    server = launch("play")
    page = open_page(server.url, before=lambda page: page.add_init_script(VOICE), **lively)
    expect(page.get_by_label("Camera")).to_contain_text("game.mjpeg")
    expect(page.locator(".advice")).to_contain_text("15 cards, all clear")
    expect(page.get_by_role("button", name="Start")).to_be_disabled()
    seat(page, Ann="left", Ben="right")
    start(page)

    expect(page.locator("#side .wrong")).to_contain_text(re.compile("Not a pair.*Ben.*red does not beat red"))
    expect(page.locator("#side .right")).to_contain_text(re.compile(r"A pair!.*Ann\+2.*red beats yellow"))
    page.keyboard.press("p")
    expect(page.locator("#side")).to_contain_text("Paused")
    assert any("2 cards to Ann. outer: red beats yellow" in text for text in page.evaluate("spoken"))
    ann = int(page.locator(".score .points").first.inner_text())  # The loop may have come round twice.

    press(page, "History")
    page.locator(".history li", has_text="A pair!").first.get_by_text("Replay").click()
    expect(page.locator("gawp-replay video")).to_have_js_property("videoWidth", PICTURE[0])
    sheet = page.locator("#sheet")  # A question may be waiting behind it, with the same buttons.
    press(sheet, "It was Ben")
    expect_scores(page, ann - 2, 2)
    press(page, "Inner blue")
    expect(page.locator("#sheet .headline")).to_have_text("Not a pair")
    expect_scores(page, ann - 2, 0)
    press(sheet, "It is a pair")
    expect_scores(page, ann - 2, 2)
    press(page, "Close")

    page.reload()
    expect_scores(page, ann - 2, 2)
    server.kill()
    expect(page.get_by_text("Reconnecting")).to_be_visible()
    server.start()
    expect(page.get_by_text("Reconnecting")).to_be_hidden()
    expect_scores(page, ann - 2, 2)
    page.keyboard.press("u")
    expect_scores(page, ann - 2, 0)
    press(page, "Undo")  # the false correction too, which has taught the reader
    expect_scores(page, ann - 2, 2)
    press(page, "Carry on")
    expect(page.locator("#side .right")).to_contain_text("Ann+2")


def test_cards_are_checked_corrected_and_hinted_at_only_when_asked(launch, open_page, still):
    page = open_page(launch("play").url, **still)
    expect(page.locator(".outline")).to_have_count(15)
    press(page, "Play area")
    for _ in range(15):
        page.get_by_label("Bottom right corner").press("ArrowLeft")
    expect(page.locator(".outline")).to_have_count(12)
    press(page, "Find it for me")
    expect(page.locator(".outline")).to_have_count(15)
    press(page, "Solitaire 1")
    press(page, "House rules")
    page.get_by_label("Give hints unasked").uncheck()
    press(page, "Close")
    start(page)

    card(page, 2).press("Enter")
    card(page, 7).click()
    expect(page.locator("#side .headline")).to_have_text("A pair")
    page.keyboard.press("a")
    expect(page.locator(".instruction")).to_have_text("Yes, there is a pair.")
    expect(page.locator("[aria-live]")).to_have_text("Yes, there is a pair.")
    for step, shown in enumerate((0, 0, 1, 2), 1):
        press(page, "Hint")
        expect(page.locator(".hint .label")).to_have_text(f"Hint {step} of 4")
        expect(page.locator(".hinted")).to_have_count(shown)

    card(page, 7).click()
    press(page, "Outer red")
    expect(card(page, 7)).to_have_accessible_name("Card 7: red, blue, blue")
    expect(page.locator(".instruction")).to_have_text("Deal 3 more.")


def test_a_shout_is_heard_but_never_the_referees_own_voice(launch, open_page, still):
    shutil.copytree(VOICES, data_home() / "voices")
    page = open_page(
        launch("play").url, before=lambda page: page.add_init_script(VOICE + MUTED_PIECES), **still
    )
    seat(page, Ann="left", Ben="right")
    press(page, "Microphone")
    expect(page.get_by_text("A take with no shout is not scored")).to_be_visible()
    start(page)
    expect(page.locator(".shouted")).to_contain_text("GAWP!Ben")

    page.keyboard.press("p")  # so that nothing more is announced
    page.wait_for_function("() => spoken.includes('Paused.')")
    page.evaluate("hold = true")
    page.keyboard.press("s")
    page.wait_for_function("() => spoken.at(-1)?.startsWith('Ann 0, Ben 0')")
    page.wait_for_function("() => mutedPieces > 40")  # nearly two seconds: longer than any chime or echo
    page.evaluate("finish()")
    page.wait_for_function("() => mutedPieces === 0")


def test_a_dropped_camera_comes_back_by_itself(launch, open_page, still):
    page = open_page(launch("play").url, **still)
    expect(page.locator(".outline")).to_have_count(15)
    page.evaluate("""() => {
        const { mediaDevices } = navigator;
        mediaDevices.getUserMedia = () => Promise.reject(new DOMException("", "NotFoundError"));
        document.querySelector("video").srcObject.getTracks()[0].stop();
    }""")
    expect(page.locator(".trouble")).to_contain_text("Plug one in")
    expect(page.locator(".outline")).to_have_count(0)
    page.evaluate("delete navigator.mediaDevices.getUserMedia")
    expect(page.locator(".outline")).to_have_count(15)
    expect(page.locator(".trouble")).to_be_hidden()


def test_a_phone_films_the_table_even_with_no_socket(launch, open_page, still):
    server = launch("play", "--lan")
    laptop = open_page(server.url)
    press(laptop, "Phones")
    expect(laptop.locator("#sheet")).to_contain_text("will warn once")

    def refuse_sockets(page):
        page.route_web_socket(re.compile("socket"), lambda socket: socket.close())

    open_page(server.camera_url, phone=True, before=refuse_sockets, **still)
    expect(laptop.get_by_label("Camera", exact=True)).to_have_value("phone")
    expect(laptop.locator(".outline")).to_have_count(15)
    expect(laptop.locator("#sent-picture")).to_have_js_property("width", PICTURE[0])


def test_two_phones_buzz_settle_a_dispute_by_photo_and_keep_hostile_names_as_text(launch, open_page):
    server = launch("play", "--lan")
    laptop = open_page(server.url)
    seat(laptop, **{HOSTILE: "left", "=1+1": "right"})
    press(laptop, "House rules")
    laptop.get_by_label("Seconds to reach").fill("30")
    press(laptop, "Close")
    first, second = (open_page(server.phone_url, phone=True) for _ in range(2))
    press(first, HOSTILE)
    expect(second.get_by_role("button", name=HOSTILE)).to_be_disabled()
    press(second, "=1+1")
    start(laptop)

    first.get_by_role("button", name="GAWP!").tap()
    expect(first.locator(".news")).to_have_text("You were first. Take it!")
    second.get_by_role("button", name="GAWP!").tap()
    expect(second.get_by_role("alert")).to_contain_text(f"{HOSTILE} was first")
    expect(laptop.locator(".shouted .headline")).to_have_text(HOSTILE)
    assert [page.locator("img").count() for page in (laptop, first, second)] == [0, 0, 0]

    second.get_by_label("Settle it by photo").set_input_files(PHOTOS / "dispute-pair.jpg")
    expect(second.locator("#sheet .headline")).to_have_text("A pair")
    expect(laptop.locator(".photo-note")).to_contain_text("=1+1’s photo: A pair")
    for page in (first, laptop):
        expect(page.locator("#sheet")).to_be_hidden()

    where = second.get_by_alt_text("The photo").bounding_box()
    card(second, 1).tap()
    second.locator(".ink-picker [aria-pressed=false]").first.tap()
    assert second.get_by_alt_text("The photo").bounding_box() == where
    card(second, 1).tap()
    expect(laptop.locator(".photo-note")).to_contain_text("Not a pair")
    server.restart()
    second.reload()
    expect(second.locator("#sheet .headline")).to_have_text("Not a pair")
    expect(second.get_by_alt_text("The photo")).to_be_visible()
    press(second, "Close")
    expect(laptop.locator(".photo-note")).to_be_hidden()

    press(first, f"Not {HOSTILE}? Change")
    press(first, "Keep my seat")
    first.set_viewport_size({"width": 760, "height": 340})
    expect(first.get_by_role("button", name="GAWP!")).to_be_in_viewport(ratio=1)


def test_a_photo_dropped_on_the_page_is_read_and_a_bad_file_is_explained(launch, open_page):
    page = open_page(launch("play").url)
    drop = """(bytes) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(bytes)], "photo.jpg"));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }"""
    page.evaluate(drop, list(b"Dear Grandma, thank you for the cards."))
    expect(page.get_by_role("alert")).to_contain_text("I cannot use that as a photo")
    page.evaluate(drop, list((PHOTOS / "dispute-three.jpg").read_bytes()))
    expect(page.locator("#sheet .headline")).to_contain_text("three")
    expect(page.locator("#sheet .reasons li")).to_have_count(3)


def test_every_game_starts_and_ends_in_a_summary(launch, open_page):
    page = open_page(launch("play").url)
    seat(page, Ann="left", Ben="right")
    for tile, variant, title, instruction in [
        ("Advanced", None, "Advanced", "Deal 20 cards"),
        ("Sudden Death", "Extended", "Sudden Death, extended", "Deal out the whole deck"),
        ("Solitaire 1", "look for threes", "Solitaire 1, advanced", "Deal 20 cards"),
        ("Solitaire 2", None, "Solitaire 2", "Deal"),
    ]:
        press(page, tile)
        if variant:
            page.get_by_label(variant).check()
        start(page)
        expect(page.locator(".game-title")).to_have_text(title)
        expect(page.locator(".instruction")).to_contain_text(instruction)
        expect(page.locator("#beat")).to_have_count(int(tile == "Solitaire 2"))
        press(page, "More")
        press(page, "End it now")
        expect(page.locator(".summary")).to_contain_text("Misses most")
        press(page, "Change game or players")


def test_the_demo_starts_by_itself_says_it_is_rendered_and_saves_nothing(launch, open_page):
    page = open_page(launch("demo").url)
    expect(page.locator(".badge")).to_contain_text("rendered")
    expect(page.locator("#side .right")).to_contain_text("Fox")
    assert not data_home().exists()


def test_two_cards_shown_to_the_camera_get_their_verdict_with_no_tap(launch, open_page, tmp_path):
    camera = tmp_path / "held.mjpeg"
    camera.write_bytes((PHOTOS / "dispute-pair.jpg").read_bytes() * 2)
    page = open_page(launch("play").url, camera=camera)
    expect(page.locator(".held-up .headline")).to_have_text("A pair")
