"""The page in real Chromium, on video files. A file waits for a slow machine, so no frame is lost."""

from pathlib import Path

from playwright.sync_api import expect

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
    expect(page.locator(".summary h2")).to_have_text(
        "Samantha wins with 8 cards."
    )  # of 9, not of the 81 guessed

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
    expect_result(page, Samantha=8, Samuel=1, Cat=0)
    press(page, "Reopen the game")
    expect_scores(page, 8, 1, 0)
