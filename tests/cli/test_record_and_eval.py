import base64
import json
import re
import shutil
from pathlib import Path

import cv2
import numpy as np

from gawp.capture._frames import Frame
from gawp.capture._video import open_source
from gawp.cli._scan import EXAMPLE
from gawp.evaluation._recording import Recorder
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
    assert gawp("record", folder, EXAMPLE)[0] == 0  # numbered on, and the correction is kept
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

    with open_source(str(Recorder(tmp_path, None).save_video(interrupted()))) as frames:
        assert len(list(frames)) == 7
