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
from gawp.store._files import data_home
from synthetic.photos.decks import Deck
from synthetic.videos.games import Room
from synthetic.videos.whole_games import WholeGame
from tests.web.table.test_putting_right_in_browser import WHOLE_VIDEO_MS, expect_result

SPLIT = Path(__file__).parents[3] / "fixtures" / "videos" / "split.mp4"
HOSTILE = "<img src=x onerror=a()>"
ROOM = Room(size=(640, 400), fps=10, fill=0.5, noise=1, seated=True)
DECK = ("RYY", "BYR", "YBB", "RRB", "BYR", "YYR", "RBR", "BRY", "YBR") * 2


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
    expect(page.locator(".summary h2")).to_have_text("Unfinished. Ann leads with 2 cards.")

    press(page, "Change game or players")
    press(page, "Past games")
    press(page.locator("#past-games"), "Open")
    press(page, "Save this mistake")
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

    press(page.locator("#side"), "Replay")
    expect(page.locator("#sheet .taken")).to_have_count(2)
    page.locator("#sheet").get_by_role("button", name=f"Give it to {HOSTILE}").dblclick()
    press(page, "Close")
    press(page, "Count it as finished")
    expect(page.locator(".summary h2")).to_have_text(f"{HOSTILE} wins with 2 cards.")

    press(page, "Past games")
    past = page.locator("#past-games")
    expect(past.locator(".standings tbody tr").first.locator("th, td")).to_have_text([HOSTILE, "1", "1", "1"])
    past.get_by_role("button", name="Delete", exact=True).dblclick()
    expect(past.locator(".games li")).to_have_count(1)
    press(past, "Delete it and its replays")
    expect(past).to_contain_text("No games yet.")
    assert list(evidence_folder().iterdir()) == []


@pytest.fixture(scope="module")
def two_games(tmp_path_factory):
    """Two rendered games of the same two people, with a cut between them. Gives their true scores too."""
    path, start, scores = tmp_path_factory.mktemp("evening") / "evening.mp4", 0.0, []
    with VideoWriter(path, FAITHFUL, "ultrafast") as video:
        for seed in (2, 5):
            game = WholeGame(seed, ROOM, Deck(), (90, 270), DECK, threes=False)
            game.wait(2)
            for t, image in game.frames():
                video.write(start + t, image)
            start += t + 1 / ROOM.fps
            scores.append(game.truth()["scores"])
    return path, scores


def expect_standings(page, rows):
    cells = page.locator("#past-games .standings tbody").locator("th, td:nth-child(-n+3)")
    expect(cells).to_have_text([str(cell) for row in rows for cell in row])


def test_an_evening_on_film_is_reviewed_named_put_right_and_counted_after_a_restart(
    two_games, launch, open_page
):
    (video, (first, second)), server = two_games, launch("play")
    page = open_page(server.url)
    press(page, "Past games")
    press(page, "Review a video")
    page.locator("#review input[type=file]").set_input_files(video)
    page.locator("#review").get_by_label("Cards in the deck").fill(str(len(DECK)))
    press(page, "Review it")
    expect(page.get_by_text("The video has 2 games.").first).to_be_visible(timeout=WHOLE_VIDEO_MS)
    expect_result(page, **first)

    press(page, "Name the players")
    frame = page.locator("#sheet").get_by_alt_text("A frame of the game")
    page.wait_for_function("image => image.naturalWidth > 0", arg=frame.element_handle())
    width = frame.bounding_box()["width"]
    for name, x in (("Ann", 0.1 * width), ("Ben", 0.9 * width)):
        frame.click(position={"x": x, "y": 20})
        page.keyboard.type(f"{name}\n")
        expect(page.get_by_label(f"Rename {name}")).to_be_visible()
    press(page, "Use these names for the video’s other games")
    press(page, "Close")
    expect_result(page, Ann=first["left"], Ben=first["right"])
    press(page, "Add a take that I missed")
    press(page, "Ben took a pair")
    expect_result(page, Ann=first["left"], Ben=first["right"] + 2)

    server.restart()
    page.reload()
    press(page, "Past games")
    assert first["left"] == first["right"] and second["left"] < second["right"]
    expect_standings(page, [("Ben", 2, 2), ("Ann", 0, 2)])  # The added take has broken the first game's tie.
    press(page.locator("#past-games .standings"), "Ann")
    expect(page.locator("#player")).to_contain_text("Seconds to spot a match")
    page.get_by_label("New name").fill("Annie")
    press(page, "Rename")
    expect(page.locator("#player")).to_contain_text("Also played as Ann")
    press(page.locator("#player"), "Close")
    expect_standings(page, [("Ben", 2, 2), ("Annie", 0, 2)])


def test_players_are_named_on_a_frame_before_the_review(split, launch, open_page):
    page = open_page(launch("play").url)
    press(page, "Past games")
    press(page, "Review a video")
    page.locator("#review input[type=file]").set_input_files(split)
    frame = page.get_by_label("A frame of the video")
    expect(frame).to_be_visible()
    for name, (x, y) in (("Ann", (0.02, 0.5)), ("Ben", (0.5, 0.02))):
        box = frame.bounding_box()
        frame.click(position={"x": x * box["width"], "y": y * box["height"]})
        page.keyboard.type(name)
    press(page, "Review it")
    expect(page.locator("#side")).to_contain_text("Ann and Ben each took one")
