import json
import shutil
from pathlib import Path

import cv2

from gawp.cli._scan import EXAMPLE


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
