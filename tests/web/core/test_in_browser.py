"""The shared scripts, in real Chromium against a real server."""

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.web.core.tally import game

HOSTILE_NAME = "<img src=x onerror=a()>"


@pytest.fixture
def server(launch):
    return launch("--lan", program=[game.__file__])


def as_on_plain_http(page):
    page.add_init_script("delete Navigator.prototype.wakeLock")


def seated_phone(open_page, server, name):
    phone = open_page(server.phone_url, phone=True, before=as_on_plain_http)
    expect(phone.get_by_text("Total")).to_be_visible()
    phone.evaluate("name => link.send('sit', {name})", name)
    expect(phone.get_by_role("heading")).to_have_text(name)
    return phone


def test_a_phone_keeps_its_seat_and_its_typing_through_a_restart(server, open_page):
    host = open_page(server.url)
    phone = seated_phone(open_page, server, HOSTILE_NAME)
    assert phone.locator("img").count() == 0
    phone.get_by_label("Name").fill("half a wor")

    server.kill()
    expect(phone.get_by_text("Reconnecting")).to_be_visible()
    assert phone.evaluate("link.send('buzz')") is False
    server.start()
    for page in (host, phone):
        page.wait_for_function("() => link.online")
    host.evaluate("link.send('add', {amount: 3})")

    expect(phone.get_by_text("Total 3. Buzzes: .")).to_be_visible()
    expect(phone.get_by_text("Reconnecting")).to_be_hidden()
    expect(phone.get_by_label("Name")).to_be_focused()
    expect(phone.get_by_label("Name")).to_have_value("half a wor")
    phone.reload()
    expect(phone.get_by_role("heading")).to_have_text(HOSTILE_NAME)

    host.keyboard.press("2")
    expect(phone.get_by_text("Buzzes: Ben.")).to_be_visible()
    phone.get_by_role("button", name="Buzz").tap()
    expect(phone.get_by_text("Ben was first")).to_be_visible()
    phone.wait_for_function("() => !document.querySelector('video').paused")  # Its screen stays on.


@pytest.mark.parametrize("by", ["mouse", "finger", "key"])
def test_a_second_tap_does_nothing_even_once_the_first_has_been_answered(server, open_page, by):
    page = open_page(server.url, phone=by == "finger", before=lambda page: page.clock.install(time=0))
    add = page.get_by_role("button", name="Add")
    add.click(trial=True)  # Wait until it is drawn: the taps below go by position, and wait for nothing.
    add.focus()
    box = add.bounding_box()
    x, y = box["x"] + 20, box["y"] + 20
    tap = {"mouse": page.mouse.click, "finger": page.touchscreen.tap}.get(by, lambda *_: add.press("Enter"))
    page.clock.pause_at(3600)
    tap(x, y)
    expect(page.get_by_text("Total 1.")).to_be_visible()
    page.clock.run_for(150)
    tap(x + 3, y)
    page.keyboard.press("1")
    expect(page.get_by_text("Total 1. Buzzes: Ana.")).to_be_visible()
    page.clock.run_for(300)
    tap(x, y)
    expect(page.get_by_text("Total 2.")).to_be_visible()


def test_a_socket_that_died_silently_in_sleep_is_replaced(server, open_page):
    sockets = []

    def first_socket_is_dead(page):
        page.clock.install()
        page.route_web_socket(
            "**/socket?*", lambda route: sockets.append(route.connect_to_server() if sockets else route)
        )

    page = open_page(server.url, before=first_socket_is_dead)
    page.wait_for_function("() => link.online")
    expect(page.get_by_text("Total")).to_be_hidden()
    page.clock.run_for(9000)
    expect(page.get_by_text("Total 0")).to_be_visible()


def test_the_voice_is_local_and_no_joke_even_where_every_voice_is_the_default(server, open_page):
    page = open_page(server.url)

    def spoken_by(*voices):
        script = """async (voices) => {
            let speaker;
            window.SpeechSynthesisUtterance = class {};
            speechSynthesis.getVoices = () => voices;
            speechSynthesis.speak = (utterance) => ((speaker = utterance.voice.voiceURI), utterance.onend());
            await (await import("./core/speech.js")).speak("Pair!");
            return speaker;
        }"""
        keys = ("voiceURI", "lang", "default", "localService")
        return page.evaluate(script, [dict(zip(keys, voice, strict=True)) for voice in voices])

    safari = ["speech.synthesis.voice.Albert", "eloquence.en-US.Eddy", "voice.compact.en-US.Samantha"]
    assert spoken_by(*[(f"com.apple.{name}", "en-US", True, True) for name in safari]).endswith("Samantha")
    assert spoken_by(("Zira", "en-US", False, True), ("Hazel", "en-GB", True, True)) == "Hazel"
    assert spoken_by(("Cloud", "en-US", True, False), ("Anna", "de-DE", False, True)) == "Anna"


@pytest.fixture(scope="module")
def red_film(tmp_path_factory):
    film = tmp_path_factory.mktemp("camera") / "red.mjpeg"
    film.write_bytes(cv2.imencode(".jpg", np.full((240, 320, 3), (0, 0, 220), np.uint8))[1].tobytes() * 3)
    return film


@pytest.mark.parametrize("refuses_sockets", [False, True])
def test_the_phone_camera_reaches_the_host_over_https(server, open_page, red_film, refuses_sockets):
    posts = []

    def prepare(page):
        page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
        if refuses_sockets:
            page.route_web_socket("**/socket?*", lambda route: route.close())

    host = open_page(server.url, camera=red_film)
    assert server.camera_url.startswith("https://")
    phone = open_page(server.camera_url, phone=True, camera=red_film, before=prepare)
    expect(phone.get_by_role("status")).to_contain_text("referee's view")
    host.wait_for_function("() => window.picture")

    jpeg = bytes(host.evaluate("async () => [...new Uint8Array(await picture.arrayBuffer())]"))
    blue, green, red = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR).mean(axis=(0, 1))
    assert red > 180 > 60 > max(blue, green)
    assert posts or not refuses_sockets
    expect(phone.get_by_text("Reconnecting")).to_be_hidden()
