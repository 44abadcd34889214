import json
from pathlib import Path

import cv2
import pytest

from gawp.cli._app import run
from gawp.store._profiles import list_profiles, load_profile, profile_path
from synthetic.photos.decks import Deck
from synthetic.photos.tables import Scene, render

PHOTOS = Path(__file__).parents[2] / "fixtures" / "photos"
SPREAD = str(PHOTOS / "plain.jpg")


def test_a_named_profile_is_shown_saved_and_usable(capsys):
    assert run(["calibrate", SPREAD, "--name", "Küche 2"]) == 0
    assert "red and yellow" in capsys.readouterr().out
    assert load_profile(None) is None
    assert run(["scan", SPREAD, "--json", "--profile", "Küche 2"]) == 0
    assert len(json.loads(capsys.readouterr().out)["cards"]) == 15


def test_a_few_seconds_of_video_make_the_default_profile(tmp_path):
    clip, picture = str(tmp_path / "spread.avi"), cv2.imread(SPREAD)
    writer = cv2.VideoWriter(clip, cv2.VideoWriter.fourcc(*"MJPG"), 5, picture.shape[1::-1])
    for frame in range(12):
        writer.write(picture if frame > 2 else picture // 20)
    writer.release()
    assert run(["calibrate", clip]) == 0
    assert load_profile(None).aspect == pytest.approx(1.4, abs=0.06)


def test_a_poor_sample_saves_nothing(capsys):
    assert run(["calibrate", str(PHOTOS / "dispute-pair.jpg")]) == 2
    assert "too few cards" in capsys.readouterr().err
    assert list_profiles() == []


@pytest.mark.parametrize("text", ['{"version": 1, "in', '{"version": 3}'])
def test_a_damaged_or_newer_profile_is_never_overwritten(capsys, text):
    path = profile_path("kitchen")
    path.parent.mkdir(parents=True)
    path.write_text(text)
    assert run(["calibrate", SPREAD, "--name", "kitchen"]) == 2
    assert "left as it is" in capsys.readouterr().err
    assert path.read_text() == text


def test_a_deck_that_cannot_be_read_is_taught_from_checked_sidecars(gawp, tmp_path):
    folder = tmp_path / "deck"
    folder.mkdir()
    for seed in range(2):
        picture = render(Scene(Deck(shape="bars"), size=(960, 600), gap=0.3), seed)
        (folder / f"{seed}.jpg").write_bytes(picture.jpeg)
        (folder / f"{seed}.json").write_text(json.dumps(picture.sidecar() | {"checked": seed == 0}))
    assert "gawp label" in gawp("doctor", folder / "0.jpg")[1]
    status, _, err = gawp("calibrate", folder / "1.jpg")
    assert (status, "a deck that I do not know" in err, list_profiles()) == (2, True, [])
    for source in (folder / "0.jpg", folder):
        assert "Learnt from 15 cards" in gawp("calibrate", source)[1]
        assert "Cards right: 15 of 15" in gawp("eval", folder / "1.jpg")[1]
