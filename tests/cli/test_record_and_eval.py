import base64
import json
import re
import shutil
import zipfile
from pathlib import Path

import cv2
import numpy as np
import pytest

import gawp as api
from gawp.capture._frames import Frame
from gawp.capture._video import open_source
from gawp.cli.photos._scan import EXAMPLE
from gawp.evaluation._recording import FixtureRecorder
from synthetic.videos.fixtures import LAYOUT, NEIGHBOURS
from synthetic.videos.games import Game, Room


def test_record_then_correct_then_evaluate(gawp, tmp_path):
    table, folder = (
        cv2.resize(cv2.imread(str(EXAMPLE)), (800, 600), interpolation=cv2.INTER_AREA),
        tmp_path / "mine",
    )
    video = cv2.VideoWriter(str(tmp_path / "clip.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 4, (800, 600))
    for image in [table] * 8 + [cv2.flip(table, 1)] * 8:
        video.write(image)
    video.release()
    assert gawp("record", folder, tmp_path / "clip.avi")[0] == 0
    assert sorted(path.name for path in folder.iterdir()) == [
        "001.jpg",
        "001.json",
        "002.jpg",
        "002.json",
        "numbered",
    ]

    status, out, err = gawp("eval", folder)
    assert (status, err) == (0, "")
    assert "Cards right: 30 of 30" in out
    assert "Not yet checked: 2" in out

    sidecar = (folder / "001.json").read_text().replace('"RYB"', '"red red blue"').replace("false", "true")
    (folder / "001.json").write_text(sidecar, encoding="utf-8-sig")
    assert gawp("record", folder, EXAMPLE)[0] == 0  # the correction is kept
    first, *_, totals = map(json.loads, gawp("eval", folder, "--json")[1].splitlines())
    assert first["faults"] == ["card 1 is RRB, and was read as RYB"]
    assert [totals[name] for name in ("photos", "perfect", "cards", "right", "unchecked")] == [
        3,
        2,
        45,
        44,
        2,
    ]
    assert totals["confusion"]["R"]["Y"] == 1
    gallery = Path(totals["gallery"]).read_text(encoding="utf-8")
    assert (gallery.count("<section>"), gallery.count("data:image/jpeg")) == (1, 2)


def test_bad_and_missing_sidecars_are_named_and_the_rest_is_scored(gawp, tmp_path):
    for stem, sidecar in {"a&lt;b": '{"cards": [{"colours": "YYY"}]}', "bad": "{", "bare": None}.items():
        shutil.copy(EXAMPLE, tmp_path / f"{stem}.jpg")
        if sidecar:
            (tmp_path / f"{stem}.json").write_text(sidecar)
    status, out, err = gawp("eval", tmp_path, "--gallery", tmp_path / "out.html")
    assert status == 2
    assert "bad.json: line 1" in err
    assert "bare.jpg" in err
    assert "missed 1, ghost 15" in out
    assert "a&amp;lt;b.jpg" in (tmp_path / "out.html").read_text(encoding="utf-8")


def test_a_video_is_recorded_corrected_and_scored_with_a_clip_of_the_fault(gawp, tmp_path):
    game = Game(1, Room(size=(640, 400), fps=10, fill=0.66))
    game.lay(LAYOUT)
    game.wait(2)
    game.take(NEIGHBOURS, "left")
    game.wait(3)
    source, folder = game.save(tmp_path / "game.mp4"), tmp_path / "mine"
    status, out, _ = gawp("record", folder, source, "--video", "--seconds", 5)
    assert (status, sorted(path.name for path in folder.iterdir())) == (0, ["001.json", "001.mp4"])
    assert "1 take, 0 unsure" in out

    sidecar = folder / "001.json"
    sidecar.write_text(sidecar.read_text().replace('"seat": "left"', '"seat": "top", "kind": "<b>"'))
    (folder / "broken.mp4").write_text("no video")
    (folder / "broken.json").write_text('{"takes": []}')
    status, out, err = gawp("eval", folder, "--json")
    first, broken, totals = map(json.loads, out.splitlines())
    assert (status, "broken.mp4" in err, "error" in broken) == (2, True, True)
    assert "by top (<b>), and the call was" in first["faults"][0]
    assert [totals["games"][name] for name in ("takes", "right", "misjudged", "unchecked")] == [1, 1, 1, 1]
    assert (totals["photos"], totals["kinds"]["<b>"]["wrong_player"]) == (0, 1)
    gallery = Path(totals["gallery"]).read_text(encoding="utf-8")
    assert "(&lt;b&gt;)" in gallery
    (clip,) = re.findall('src="data:video/mp4;base64,([^"]+)"', gallery)
    (tmp_path / "clip.mp4").write_bytes(base64.b64decode(clip))
    with open_source(str(tmp_path / "clip.mp4")) as frames:
        assert 25 < len(list(frames)) < 50


def test_ctrl_c_keeps_the_video_so_far(tmp_path):
    def interrupted():
        yield from (Frame(t / 10, np.zeros((48, 64, 3), np.uint8)) for t in range(7))
        raise KeyboardInterrupt

    with open_source(str(FixtureRecorder(tmp_path, None).save_video(interrupted()))) as frames:
        assert len(list(frames)) == 7


def label(photo, **changes):
    """Copy the example there, with a checked sidecar in which some cards have other colours."""
    photo.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(EXAMPLE, photo)
    cards = [
        {"colours": changes.get(f"card{seen.id}", seen.colours), "corners": seen.corners}
        for seen in api.scan(EXAMPLE).cards
    ]
    photo.with_suffix(".json").write_text(json.dumps({"cards": cards}))


def test_recording_a_folder_keeps_each_photo_as_it_is_and_doubles_none(gawp, tmp_path):
    album, mine = tmp_path / "album", tmp_path / "mine"
    (album / "day 2").mkdir(parents=True)
    large = cv2.resize(cv2.imread(str(EXAMPLE)), (2560, 1920))
    cv2.imwrite(str(album / "IMG_1.png"), large)
    shutil.copy(EXAMPLE, album / "day 2" / "IMG_1.jpg")
    for folder in (mine, mine, album, album):
        assert gawp("record", folder, album)[0] == 0
        sidecars = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.json"))
        assert sidecars == ["IMG_1.json", "day 2/IMG_1.json"]
    assert (mine / "IMG_1.png").read_bytes() == (album / "IMG_1.png").read_bytes()
    assert gawp("record", mine, album / "day 2")[0] == 0  # another photo, whose sidecar's name is taken
    totals = api.evaluate(mine)
    assert [line["name"] for line in totals["files"]] == ["day 2/IMG_1.jpg", "IMG_1-2.jpg", "IMG_1.png"]
    assert totals["right"] == 45


def test_a_recorded_card_that_was_unread_counts_against_the_reader(gawp, tmp_path):
    image, corners = cv2.imread(str(EXAMPLE)), np.array(api.scan(EXAMPLE).cards[0].corners)
    middle = corners.mean(axis=0)
    cv2.fillConvexPoly(image, np.int32(middle + 0.5 * (corners - middle)), (70, 140, 60))
    cv2.imwrite(str(tmp_path / "glare.png"), image)
    first = api.scan(image).cards[0]
    assert (first.card, first.guess.colours[0], first.to_json()["guess"]) == (None, "R", first.guess.colours)
    gawp("record", tmp_path / "mine", tmp_path / "glare.png")
    assert "Cards right: 14 of 15" in gawp("eval", tmp_path / "mine")[1]


def test_each_subfolder_has_its_figures_and_cards_left_out_are_counted(gawp, tmp_path):
    label(tmp_path / "set" / "top.jpg")
    label(tmp_path / "set" / "kitchen" / "a.jpg", card1="BBB")
    label(tmp_path / "set" / "kitchen" / "night" / "b.jpg", card1=None, card2=None)
    (tmp_path / "set" / "top.mov").write_text("the moment of video that a phone saves beside a photo")
    status, out, _ = gawp("eval", tmp_path / "set", "--json")
    totals = json.loads(out.splitlines()[-1])
    folders = {
        name: (each["cards"], each["right"], each["left_out"]) for name, each in totals["folders"].items()
    }
    assert (status, folders) == (0, {"kitchen": (28, 27, 2), "kitchen/night": (13, 13, 2)})
    out = gawp("eval", tmp_path / "set")[1]
    assert "Left out: 2 more" in out
    assert re.search(r"kitchen/night +1 +0 +13 +13", out)


def test_a_mistakes_zip_is_scored_and_a_damaged_one_refused(gawp, tmp_path):
    label(tmp_path / "sent" / "a-card" / "mistake.jpg", card3="BBB")
    sent = Path(shutil.make_archive(tmp_path / "sent", "zip", tmp_path / "sent"))
    with zipfile.ZipFile(sent, "a") as archive:
        archive.writestr("__MACOSX/a-card/._mistake.jpg", "")
    status, out, err = gawp("eval", sent)
    assert (status, err) == (0, "")
    assert f"{sent / 'a-card' / 'mistake.jpg'}: card 3 is BBB" in out
    sent.write_bytes(sent.read_bytes()[:5000])
    status, _, err = gawp("eval", sent)
    assert (status, "cannot open this zip" in err) == (2, True)


def test_a_run_is_compared_with_a_saved_one(gawp, tmp_path):
    folder, saved = tmp_path / "set", tmp_path / "before.jsonl"
    for name, changes in {"mended": {"card1": "BBB"}, "spoilt": {}, "same": {}, "gone": {}}.items():
        label(folder / f"{name}.jpg", **changes)
    assert gawp("eval", folder, "--save", saved)[0] == 0
    label(folder / "mended.jpg")
    label(folder / "spoilt.jpg", card2="BBB")
    (folder / "gone.jpg").rename(folder / "new.jpg")
    (folder / "gone.json").rename(folder / "new.json")
    moved = folder.rename(tmp_path / "elsewhere")
    out = gawp("eval", moved, "--compare", saved)[1]
    assert "1 better, 1 worse, 1 the same" in out
    assert "Better: mended.jpg: silent 1 to 0, wrong 1 to 0" in out
    assert "Worse: spoilt.jpg" in out
    last = json.loads(gawp("eval", moved, "--compare", saved, "--save", saved, "--json")[1].splitlines()[-1])
    assert (last["comparison"]["added"], last["comparison"]["removed"]) == (["new.jpg"], ["gone.jpg"])
    assert "0 better, 0 worse, 4 the same" in gawp("eval", moved, "--compare", saved)[1]


@pytest.mark.parametrize("option", ["--save", "--compare"])
def test_a_file_that_is_no_saved_run_is_refused_and_kept(gawp, tmp_path, option):
    label(tmp_path / "a.jpg")
    before = (tmp_path / "a.json").read_bytes()
    status, _, err = gawp("eval", tmp_path, option, tmp_path / "a.json")
    assert (status, "not a saved run" in err, (tmp_path / "a.json").read_bytes()) == (2, True, before)


def test_checked_labels_are_exported_to_coco(gawp, tmp_path):
    label(tmp_path / "set" / "room" / "a.jpg", card2=None)
    gawp("record", tmp_path / "set", EXAMPLE)
    status, out, err = gawp("label", tmp_path / "set", "--coco", tmp_path / "coco.json")
    assert (status, "15 cards in 1 photo" in out, "left out 1 file" in err) == (0, True, True)
    coco = json.loads((tmp_path / "coco.json").read_text())
    assert coco["images"] == [{"id": 1, "file_name": "room/a.jpg", "width": 1280, "height": 960}]
    names = {category["id"]: category["name"] for category in coco["categories"]}
    first, second, *_ = coco["annotations"]
    assert (names[first["category_id"]], names[second["category_id"]]) == ("RYB", "unreadable")
    x, y, width, height = first["bbox"]
    assert np.allclose(
        (x + width / 2, y + height / 2), np.mean(api.scan(EXAMPLE).cards[0].corners, 0), atol=3
    )
    assert gawp("label", tmp_path / "set", "--coco", tmp_path / "coco.json")[0] == 2
