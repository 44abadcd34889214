import json
import re
import shutil
import sys
from pathlib import Path

import cv2
import pytest

from gawp import Card, SeenCard, Table, TableWarning
from gawp.cli.photos._layout import describe_matches, show_table
from gawp.cli.photos._scan import EXAMPLE
from synthetic.photos.example import FACES


def records(out):
    return [json.loads(line) for line in out.splitlines()]


def test_the_example_in_words(gawp):
    status, out, err = gawp("scan", "--example")
    assert (status, err) == (0, "")
    assert [line.split()[1::2] for line in out.splitlines()[1:4]] == [
        list(FACES[at : at + 5]) for at in (0, 5, 10)
    ]
    assert "5 pairs:\n  1 (red-yellow-blue) beats 12 (yellow-blue-red)\n" in out
    assert (
        "1 three:\n  1 (red-yellow-blue) beats 12 (yellow-blue-red) beats 8 "
        in gawp("scan", EXAMPLE, "--threes")[1]
    )


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_batch_keeps_its_order_and_goes_on_past_bad_files(jobs, gawp, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("night").mkdir()
    Path("bare").mkdir()
    shutil.copy(EXAMPLE, "night/10 [b].jpg")
    Path("night/9.jpg").write_bytes(EXAMPLE.read_bytes()[:20_000])
    cv2.imwrite("wood.png", cv2.imread(str(EXAMPLE))[:60])
    status, out, err = gawp("scan", "absent.jpg", "night", "bare", "./w*.png", "--json", "--jobs", jobs)
    absent, cut, whole, bare, wood = records(out)
    assert status == 2
    assert absent == {"source": "absent.jpg", "error": "no such file"}
    assert "cut short" in cut["error"]
    assert "no photos" in bare["error"]
    assert err.count("\n") == 3
    assert list(whole) == ["source", "width", "height", "cards", "pairs", "threes", "warnings"]
    assert (Path(whole["source"]).name, whole["threes"]) == ("10 [b].jpg", [[1, 12, 8]])
    assert not wood["cards"]
    assert wood["warnings"]


def test_annotated_pictures_replace_neither_each_other_nor_the_photos(gawp, tmp_path):
    (tmp_path / "more").mkdir()
    photos = [shutil.copy(EXAMPLE, tmp_path / name) for name in ("t.jpg", "t.jpeg", "more/T.jpg")]
    status, out, _ = gawp("scan", *photos, "--annotate", tmp_path, "--json")
    pictures = [Path(record["annotated"]) for record in records(out)]
    assert (status, [picture.name for picture in pictures]) == (0, ["t-2.jpg", "t-3.jpg", "T-4.jpg"])
    assert all(photo.read_bytes() == EXAMPLE.read_bytes() for photo in photos)
    assert cv2.norm(cv2.imread(str(pictures[0])), cv2.imread(str(EXAMPLE)), cv2.NORM_INF) > 150


def test_a_second_scan_of_a_folder_leaves_out_the_first_ones_pictures(gawp, tmp_path):
    shutil.copy(EXAMPLE, tmp_path)
    for _ in range(2):
        _, out, _ = gawp(
            "scan", tmp_path, "--json", "--annotate", tmp_path / "out", "--debug", tmp_path / "stages"
        )
        assert len(records(out)) == 1
    assert len(list((tmp_path / "stages").iterdir())) > 1


def test_a_terminal_gets_a_progress_bar_apart_from_the_results(gawp, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    _, out, err = gawp("scan", EXAMPLE, EXAMPLE, "--json")
    assert len(records(out)) == 2
    assert "1/2" in err


def table(*faces, warned=False):
    cards = (
        SeenCard(
            id_, face and Card(face), ((9 * id_, 0), (9 * id_ + 8, 0), (9 * id_ + 8, 9), (9 * id_, 9)), 1
        )
        for id_, face in enumerate(faces, 1)
    )
    return Table(99, 99, tuple(cards), (TableWarning("gap", "There is a gap."),) * warned)


@pytest.mark.parametrize(
    ("seen", "said"),
    [
        (table("RYB", "RYB"), "No pairs."),
        (table("RYB", None), "Cannot tell whether there is a pair: I cannot read card 2."),
        (table("RYB", "RYB", warned=True), "Cannot tell whether there is a pair: a card may be missing."),
        (table("RYB", "YBR", None, None), "1 pair, perhaps more (I cannot read cards 3, 4):"),
    ],
)
def test_no_pairs_is_said_only_when_it_is_sure(seen, said):
    assert describe_matches(seen, threes=False)[0] == said


def test_a_terminal_gets_the_cards_in_colour(capsys, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    for name, value in {"FORCE_COLOR": "1", "TERM": "xterm", "COLORTERM": "truecolor"}.items():
        monkeypatch.setenv(name, value)
    show_table(table("RYB"), title="[bold]x")
    title, _, top, upper, middle, *_ = capsys.readouterr().out.splitlines()
    assert "[bold]x: 1 card" in title
    assert [len(set(re.findall(r"\x1b\[[41][^m]+m", line))) for line in (top, upper, middle)] == [1, 2, 3]
