"""`gawp label` in real Chromium."""

import json
import re
import shutil

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

import gawp
from gawp.cli.photos._scan import EXAMPLE


@pytest.fixture
def album(tmp_path):
    """A clear photo, one in which a label hides most of card 1, and a file that is no photo."""
    folder = tmp_path / "album"
    (folder / "night").mkdir(parents=True)
    shutil.copy(EXAMPLE, folder / "a clear one.jpg")
    image, corners = cv2.imread(str(EXAMPLE)), np.array(gawp.scan(EXAMPLE).cards[0].corners)
    middle = corners.mean(axis=0)
    cv2.fillConvexPoly(image, np.int32(middle + 0.5 * (corners - middle)), (70, 140, 60))
    cv2.imwrite(str(folder / "night" / "&lt;b&gt;.png"), image)
    (folder / "broken.jpg").write_text("no photo")
    return folder


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def card(page, number):
    return page.get_by_role("button", name=re.compile(f"^Card {number}:"))


def drag(page, locator, across, down):
    box = locator.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + across, y + down, steps=3)
    page.mouse.up()


def test_a_folder_is_labelled_in_place_and_scored(launch, open_page, album):
    photos = {path: path.read_bytes() for path in album.rglob("*.*")}
    page = open_page(launch("label", album).url)
    expect(page.get_by_role("heading")).to_have_text("night/&lt;b&gt;.png")
    expect(page.locator(".faults")).to_contain_text("1 cannot be labelled")
    expect(card(page, 1)).to_have_attribute("aria-label", re.compile("not sure"))
    page.keyboard.type("ryb")
    expect(card(page, 1)).to_have_attribute("aria-label", "Card 1: red, yellow, blue")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("Delete")
    expect(card(page, 15)).to_have_count(0)
    page.keyboard.press("Control+z")
    page.keyboard.press("Enter")

    expect(page.get_by_role("heading")).to_have_text("a clear one.jpg")
    card(page, 1).click()
    press(page, "Outer blue")
    press(page, "Add a card")
    page.locator("svg.photo").click(position={"x": 60, "y": 40})
    press(page, "Can’t be seen")
    drag(page, page.locator("svg.photo .chosen polygon"), 20, 10)
    drag(page, page.locator("svg.photo circle").last, -8, 8)
    press(page, "Skip")
    expect(page.get_by_role("heading", name="1 of 2 still to check")).to_be_visible()
    page.reload()
    expect(card(page, 1)).to_have_attribute("aria-label", "Card 1: blue, yellow, blue, not sure")
    page.get_by_role("button", name="All correct").dblclick()

    expect(page.locator(".ending")).to_contain_text(
        re.compile("Every photo is checked.*Cards right: 28 of 30")
    )
    assert {path: path.read_bytes() for path in photos} == photos
    totals = gawp.evaluate(album)
    figures = [totals[name] for name in ("right", "wrong", "unsure", "left_out", "unchecked")]
    assert figures == [28, 1, 1, 1, 0]
    a, b, c, d = np.array(json.loads((album / "a clear one.json").read_text())["cards"][-1]["corners"])
    assert np.linalg.norm(a + c - b - d) > 10  # one corner was moved by itself


def test_remarks_are_kept_and_an_edit_made_elsewhere_is_not_overwritten(launch, open_page, tmp_path):
    shutil.copy(EXAMPLE, tmp_path / "a.jpg")
    sidecar = tmp_path / "a.json"
    sidecar.write_text(
        '{"room": "Küche", "checked": false, "cards": [{"colors": "ryb", "bent": true}]}', "utf-16"
    )
    page = open_page(launch("label", tmp_path).url)
    press(page, "Inner red")
    press(page, "Skip")
    press(page, "Back")
    expect(card(page, 1)).to_have_attribute("aria-label", re.compile("red, yellow, red"))
    saved = json.loads(sidecar.read_text())
    assert (saved["room"], saved["cards"][0]["bent"], len(saved["cards"][0]["corners"])) == ("Küche", True, 4)

    sidecar.write_text('{"cards": [{"colours": "BBB"}]}')
    press(page, "Outer yellow")
    expect(page.locator(".toast")).to_contain_text("changed elsewhere")
    expect(card(page, 1)).to_have_attribute("aria-label", "Card 1: blue, blue, blue")
    assert sidecar.read_text() == '{"cards": [{"colours": "BBB"}]}'
