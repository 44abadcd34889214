from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from gawp.reading._reader import read_table
from synthetic.photos.camera import Light
from synthetic.photos.tables import Scene, render

PHOTOS = Path(__file__).parents[2] / "fixtures" / "photos"
TABLE = Scene(size=(800, 600))


def warnings_for(image):
    return {warning.code: warning.message for warning in read_table(image).warnings}


@pytest.mark.parametrize(
    ("code", "cure", "scene"),
    [
        ("too_dark", "light", replace(TABLE, light=Light(exposure=0.12))),
        ("blur", "focus", replace(TABLE, light=Light(blur=7))),
        ("too_far", "closer", replace(TABLE, fill=0.12)),
        ("too_steep", "Raise", replace(TABLE, tilt=78, size=(1280, 720))),
        ("too_many", "fewer", replace(TABLE, size=(1600, 1200), rows=8, columns=14)),
        ("gap", "gap beside card", replace(TABLE, faces=("RYB",) * 7 + ("",))),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_warning_names_the_cause_and_the_cure(code, cure, scene):
    assert cure in warnings_for(render(scene, 1).image)[code]


def test_glare_is_blamed_on_the_card_that_it_hides():
    picture = render(TABLE, 1)
    y, x = np.mgrid[:600, :800]
    centre = picture.cards[0].corners.mean(axis=0)
    glare = np.minimum(3 * np.exp(-((x - centre[0]) ** 2 + (y - centre[1]) ** 2) / 50**2), 1)[..., None]
    table = read_table(np.uint8(picture.image * (1 - glare) + 255 * glare))
    (hidden,) = [seen for seen in table.cards if seen.card is None]
    assert np.allclose(np.mean(hidden.corners, axis=0), centre, atol=10)
    assert [w.message for w in table.warnings] == [
        f"Glare hides card {hidden.id}. Move the lamp or tilt the camera."
    ]


@pytest.mark.parametrize(
    ("photo", "code"),
    [("under-a-hand", "covered"), ("under-other-cards", "covered"), ("cut-by-the-frame", "cut_off")],
)
def test_a_hidden_card_is_explained(photo, code):
    assert code in warnings_for(cv2.imread(str(PHOTOS / f"{photo}.jpg")))


def test_a_black_picture_has_no_cards_and_is_too_dark():
    assert list(warnings_for(np.zeros((480, 640, 3), np.uint8))) == ["no_cards", "too_dark"]
