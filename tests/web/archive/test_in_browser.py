"""Replays, past games and saved mistakes on the real table page, with the real referee."""

import json
import zipfile
from itertools import takewhile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from gawp.capture._video import open_source
from gawp.capture._writing import FAITHFUL, VideoWriter
from gawp.cli._app import run
from gawp.store._evidence import evidence_folder
from gawp.store._home import data_home

SPLIT = Path(__file__).parents[3] / "fixtures" / "videos" / "split.mp4"
HOSTILE = "<img src=x onerror=a()>"


@pytest.fixture(scope="module")
def split(tmp_path_factory):
    """The players at the left and the top each get one card of a pair, and keep it."""
    path = tmp_path_factory.mktemp("archive") / "split.mp4"
    with open_source(str(SPLIT)) as source, VideoWriter(path, FAITHFUL, "ultrafast") as video:
        for frame in takewhile(lambda frame: frame.t < 5, source):
            video.write(frame.t, frame.image)
    return path


def press(within, name):
    within.get_by_role("button", name=name, exact=True).first.click()


def test_a_contested_take_is_replayed_answered_saved_as_a_mistake_and_scored(
    split, launch, open_page, tmp_path, capsys
):
    page = open_page(launch("play", "--source", split).url)
    for name, side in (("Ann", "left"), ("Ben", "top")):
        page.get_by_label("Player’s name").fill(name)
        page.keyboard.press("Enter")
        press(page, f"Seat {name} at the {side}")
    press(page, "Start")

    sheet = page.locator("#sheet")  # It opens unasked.
    expect(sheet.locator(".taken")).to_have_count(2)
    video, slider = sheet.locator("video").element_handle(), sheet.get_by_role("slider")
    page.wait_for_function("video => video.ended && video.playbackRate < 1", arg=video)
    frames = int(slider.input_value())
    hands = set()
    while frames and (hands != {"Ann", "Ben"} or video.evaluate("video => video.currentTime") > 3.2):
        press(sheet, "Previous frame")
        expect(slider).to_have_value(str(frames := frames - 1))
        hands = set(sheet.locator(".hand text").all_text_contents()) - {""}
    assert hands == {"Ann", "Ben"}  # while they are at the cards
    press(sheet, "Give it to Ann")
    expect(page.get_by_text("Ann wins with 2 cards.").first).to_be_visible()

    press(page, "Past games")
    press(page.locator("#past-games"), "Open")
    press(page.locator("#saved-game"), "Save this mistake")
    expect(page.locator("#mistake")).to_contain_text("any faces or parts of the room")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download a zip for a bug report").click()
    with zipfile.ZipFile(download.value.path()) as zipped:
        zipped.extractall(tmp_path / "bug")
    for folder in (tmp_path / "bug", data_home() / "mistakes"):
        run(["eval", str(folder), "--json"])
        figures = json.loads(capsys.readouterr().out.splitlines()[-1])["games"]
        assert (figures["takes"], figures["unsure"], figures["misjudged"]) == (1, 1, 0)


def test_a_video_is_reviewed_on_the_page_and_its_game_is_answered_counted_and_deleted(
    split, launch, open_page
):
    page = open_page(launch("play", "--source", split).url)
    press(page, "Past games")
    press(page, "Review a video")
    form = page.locator("#review")
    form.locator("input[type=file]").set_input_files(split)
    for number, (name, side) in enumerate((("Ann", "left"), (HOSTILE, "top")), 1):
        press(form, "Add a player")
        form.get_by_label(f"Name of player {number}").fill(name)
        form.get_by_label(f"Seat of player {number}").select_option(side)
    form.get_by_role("button", name="Review it").dblclick()

    game = page.locator("#saved-game")
    expect(game.locator(".taken")).to_have_count(2)
    game.get_by_role("button", name=f"Give it to {HOSTILE}").dblclick()
    expect(game.locator(".result")).to_contain_text(f"{HOSTILE} wins with 2 cards.")
    press(game, "Close")

    past = page.locator("#past-games")
    expect(past.locator(".standings tbody tr").first.locator("th, td")).to_have_text([HOSTILE, "1", "1", "1"])
    past.get_by_role("button", name="Delete", exact=True).dblclick()
    expect(past.locator(".games li")).to_have_count(1)
    press(past, "Delete it and its replays")
    expect(past).to_contain_text("No games yet.")
    assert list(evidence_folder().iterdir()) == []
