"""The page in real Chromium, on video files. A file waits for a slow machine, so no frame is lost."""

import time
from pathlib import Path

from playwright.sync_api import expect

from gawp.play._scorer import Scorer
from gawp.rules.terms._settings import Settings
from gawp.store._log import Log
from synthetic.devices.webcam import LAYOUT, PAIR
from synthetic.videos.games import Game, Room
from tests.review.scripted import contested, layout
from tests.web.table.test_in_browser import expect_scores, press, seat, start

VIDEOS = Path(__file__).parents[3] / "fixtures" / "videos"
WHOLE_VIDEO_MS = 400_000  # half a minute of film, on a machine that is very busy


def watch_to_the_end(page):
    expect(page.locator(".summary")).to_contain_text("The video has ended.", timeout=WHOLE_VIDEO_MS)


def expect_result(page, **scores):
    for name, score in scores.items():
        expect(page.locator(".results tr", has_text=name).locator(".points")).to_have_text(str(score))


def test_a_game_on_a_video_goes_on_from_where_it_was_killed_and_ends_with_the_video(launch, open_page):
    server = launch("play", "--source", VIDEOS / "sudden-death.mp4")
    page = open_page(server.url)
    seat(page, Ann="top", Ben="right", Cat="left")
    press(page, "Sudden Death")
    start(page)
    expect(page.locator("#side .right")).to_be_visible()

    server.restart()
    watch_to_the_end(page)
    expect_result(page, Ann=8, Ben=1, Cat=0)
    press(page, "History")
    expect(page.locator(".history li", has_text="A pair!")).to_have_count(3)
    expect(page.locator(".history li time").first).to_contain_text(":")
    press(page, "Close")
    press(page, "Watch again")
    expect(page.locator("#side .right")).to_contain_text("Ann")


def test_a_miscounted_sudden_death_is_put_right_after_its_end(launch, open_page):
    page = open_page(launch("play", "--source", VIDEOS / "sudden-death.mp4").url)
    seat(page, Samantha="top", Samuel="right")
    expect(page.locator("button.seat:not(.chair)")).to_have_text(["Sama", "Samu"])
    press(page, "Sudden Death")
    page.get_by_label("Player’s name").fill("Cat")  # and never added
    start(page)
    press(page, "Seat Cat at the left")
    watch_to_the_end(page)
    # They have 9 cards, and 81 were expected.
    expect(page.locator(".summary h2")).to_have_text("Unfinished. Samantha leads with 8 cards.")
    press(page, "Count it as finished")
    expect(page.locator(".summary h2")).to_have_text("Samantha wins with 8 cards.")

    press(page, "History")
    page.locator(".history li", has_text="A pair!").first.get_by_text(
        "Undo"
    ).click()  # as if it had been missed
    expect(page.locator(".history .undone")).to_have_count(1)
    press(page, "Close")
    expect(page.locator(".summary h2")).to_contain_text("Cat wins")
    press(page, "Add a take that I missed")
    press(page, "Samantha won it")
    page.get_by_role("button", name="Cat’s pile").click()
    page.get_by_role("button", name="Add it").dblclick()
    expect_result(page, Samantha=8, Samuel=1, Cat=0)

    press(page, "Count the cards")
    page.get_by_label("Samantha’s cards").fill("4")
    page.get_by_label("Samuel’s cards").fill("5")
    press(page, "These are right")
    expect(page.locator(".summary h2")).to_have_text("Samuel wins with 5 cards.")
    page.reload()
    expect_result(page, Samantha=4, Samuel=5, Cat=0)
    press(page, "Undo")
    expect(page.get_by_role("alert")).to_contain_text("Undone: Counted")
    expect_result(page, Samantha=8, Samuel=1, Cat=0)
    press(page, "Reopen the game")
    expect_scores(page, 8, 1, 0)


def test_a_split_pair_that_goes_back_slowly_is_awarded_by_keyboard_and_scored_once(
    launch, open_page, tmp_path
):
    game = Game(seed=9, room=Room(size=(640, 360), fps=10))
    game.lay(LAYOUT)
    game.wait(1)
    game.split(PAIR, "left", rival="right")
    for place, side in zip(PAIR, ("left", "right"), strict=True):
        game.wait(2)
        game.deal({place: LAYOUT[place]}, side)
    game.wait(3)
    game.take(PAIR, "right")
    game.wait(3)
    page = open_page(launch("play", "--source", game.save(tmp_path / "split.mp4")).url)
    seat(page, Ann="left", Ben="right")
    start(page)

    expect(page.locator("#sheet .asking")).to_contain_text("Whose pair?")  # The replay opens unasked.
    expect(page.locator("#sheet .ink-picker:visible")).to_have_count(0)
    expect(page.locator("#side")).to_contain_text("The cards were put back.")
    page.keyboard.press("Shift+Digit2")
    expect_scores(page, 0, 2)
    expect(page.locator(".dealer")).to_contain_text("Ben picks up the pair again.")
    watch_to_the_end(page)
    expect_result(page, Ann=0, Ben=2)


def test_questions_wait_in_one_queue_and_their_keys_work_whatever_is_open(launch, open_page):
    scorer = Scorer.begin(Settings(players=("Ann", "Ben")), (270.0, 90.0))
    pairs = (("RYB", "YBR"), ("RRR", "YYY"), ("RYY", "YBB"))
    scorer.see([layout(0), *(contested(5 + at, *pair) for at, pair in enumerate(pairs))])
    with Log.open("gawp") as log:
        scorer.sheet.save_to(log, time.time())
    page = open_page(launch("play").url)
    press(page, "Back to the Basic game")
    expect(page.locator("#side")).to_contain_text("Then 2 more questions")
    expect(page.locator("#side :is(.asking, .question)")).to_have_count(1)

    press(page.locator("#side"), "Replay")
    expect(page.locator("#sheet .asking")).to_be_visible()
    page.keyboard.press("Shift+Digit1")
    expect_scores(page, 2, 0)
    press(page, "Close")
    press(page, "History")
    page.keyboard.press("b")
    expect(page.locator("#side .queue")).to_be_hidden()
    press(page, "Close")
    press(page, "More")
    press(page, "Past games")
    page.keyboard.press("Shift+Digit2")
    expect_scores(page, 2, 2)
    expect(page.locator("#side :is(.asking, .question, .shouted)")).to_have_count(0)
