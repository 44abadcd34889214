import json

import cv2
import numpy as np
import pytest

from gawp import Card, SeenCard, Table, TableWarning, scan
from gawp.cli.photos import _dispute
from gawp.cli.photos._scan import EXAMPLE
from synthetic.photos.tables import Scene, render


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        (["ybr", "Red Yellow Blue"], 0, "A pair: RYB beats YBR.\n  yes  outer: red beats yellow\n"),
        (["R/Y/B", "yellow-red-red"], 1, "NO   middle: yellow does not beat red"),
        (["RYY", "BRR", "YBB"], 0, "A three: RYY beats YBB beats BRR."),
        (["RYY", "YBB", "YBB"], 1, "Not a three"),
        (["RYB"], 2, "not 1"),
        (["RYB"] * 4, 2, "not 4"),
        (["RGB", "RYB"], 2, "'RGB' is not a card"),
        (["RYB", "2"], 2, "'2' is not a card"),
        (["absent.jpg"], 2, "absent.jpg: no such file"),
        ([EXAMPLE, 12, 1], 0, "A pair: card 1 (RYB) beats card 12 (YBR)."),
        ([EXAMPLE, 1, 8, 12], 0, "A three"),
        ([EXAMPLE, 1, 2], 1, "Not a pair"),
        ([EXAMPLE], 2, "shows 15 cards: add the numbers"),
        ([EXAMPLE, 1], 2, "not 1"),
        ([EXAMPLE, 1, 1], 2, "same card twice"),
        ([EXAMPLE, 1, 16], 2, "no card 16"),
    ],
)
def test_verdicts_and_statuses(words, status, said, gawp):
    result, out, err = gawp("check", *words)
    assert result == status
    assert said in (err if status == 2 else out)


def test_json(gawp):
    status, out, _ = gawp("check", "--json", "YRR", "RYB")
    assert status == 1
    assert json.loads(out) == {
        "valid": False,
        "cards": ["RYB", "YRR"],
        "why": "middle: yellow does not beat red",
        "warnings": [],
    }


@pytest.mark.parametrize(
    ("faces", "status"),
    [(("RRR", "YYY"), 0), (("RYY", "YRR"), 1), (("RYB", "BRY", "YBR"), 0), (("RYB", ""), 3)],
)
def test_a_photo_of_the_disputed_cards_alone(faces, status, gawp, tmp_path):
    scene = Scene(size=(800, 600), rows=1, columns=len(faces), faces=faces, fill=0.6)
    (tmp_path / "photo").write_bytes(render(scene).jpeg)
    assert gawp("check", tmp_path / "photo")[0] == status


def test_an_unread_card_gets_no_verdict_but_spoils_no_other(gawp, monkeypatch):
    cards = tuple(
        SeenCard(id_, face and Card(face), (), 1) for id_, face in enumerate(["RYB", None, "YBR"], 1)
    )
    table = Table(9, 9, cards, (TableWarning("glare", "Move the lamp."),))
    monkeypatch.setattr(_dispute, "scan", lambda *_, **__: table)
    for ids in ([], [1, 2]):
        assert gawp("check", "a.jpg", *ids) == (
            3,
            "No verdict on a.jpg: I cannot read card 2.\nWarning: Move the lamp.\n",
            "",
        )
    assert gawp("check", "a.jpg", 1, 3)[0] == 0


def test_two_cards_get_no_verdict_while_a_third_may_lie_there(gawp, monkeypatch):
    cards = (SeenCard(1, Card("RYB"), (), 1), SeenCard(2, Card("YBR"), (), 1))
    table = Table(9, 9, cards, (TableWarning("possible_card", "There may be another card."),))
    monkeypatch.setattr(_dispute, "scan", lambda *_, **__: table)
    assert [gawp("check", "a.jpg", *ids)[0] for ids in ([], [1, 2])] == [3, 0]


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        (["1", "ybr"], 0, "card 1 (RYB) beats YBR"),
        (["blue-red-yellow", "1"], 0, "BRY beats card 1 (RYB)"),
        (["1", "YBR", "BRY"], 0, "A three"),
        (["1", "RYB"], 1, "Not a pair"),
        (["RYB", "YBR"], 2, "leave out the photo"),
        (["1", "RYG"], 2, "nor a card"),
    ],
)
def test_a_typed_card_may_stand_for_a_number(words, status, said, gawp):
    ended, out, err = gawp("check", EXAMPLE, *words)
    assert (ended, said in out + err) == (status, True)


def test_the_annotated_photo_shows_the_disputed_cards_and_gives_no_other_away(gawp, tmp_path):
    for target in (tmp_path / "why.jpg", tmp_path / "folder"):
        assert gawp("check", EXAMPLE, 1, 2, "--annotate", target)[0] == 1
    assert (tmp_path / "why.jpg").read_bytes() == (tmp_path / "folder" / "example.jpg").read_bytes()
    drawn = cv2.absdiff(cv2.imread(str(tmp_path / "why.jpg")), cv2.imread(str(EXAMPLE))).max(axis=2) > 80
    outlines = (np.int32(seen.corners) for seen in scan(EXAMPLE).cards)
    marked = [
        drawn[cv2.fillConvexPoly(np.zeros(drawn.shape), each, 1) > 0].mean() > 0.02 for each in outlines
    ]
    assert marked == [True, True] + [False] * 13
    assert gawp("check", EXAMPLE, 1, 2, "--annotate", tmp_path / "why.jpg")[0] == 2
