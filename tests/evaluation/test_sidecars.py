import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gawp import GawpError, SeenCard, Table
from gawp.evaluation._sidecars import Sidecar, draft_sidecar, load_sidecar, parse_sidecar
from gawp.rules.cards._cards import FACES

SQUARE = ((0.0, 0.0), (9.5, 0.0), (9.5, 9.0), (0.0, 9.0))


@given(st.lists(st.sampled_from(FACES) | st.none(), max_size=5))
def test_a_draft_reads_back_as_unchecked(cards):
    table = Table(99, 99, tuple(SeenCard(id_, card, SQUARE, 1) for id_, card in enumerate(cards, 1)))
    sidecar = parse_sidecar(draft_sidecar(table), Sidecar)
    assert [(label.colours, label.corners) for label in sidecar.cards] == [
        (s.colours, SQUARE) for s in table.cards
    ]
    assert not sidecar.checked


def test_a_sidecar_as_notepad_saves_it_with_no_version(tmp_path):
    text = '{"room": "Küche",\r\n"cards": [{"colours": "red-yellow-blue"}, {"colors": "ybr"}]}\r\n'
    (tmp_path / "a.json").write_bytes(text.encode("utf-16"))
    sidecar = load_sidecar(tmp_path / "a.json", Sidecar)
    assert [label.colours for label in sidecar.cards] == ["RYB", "YBR"]
    assert sidecar.checked


def test_the_slips_of_editing_by_hand_are_forgiven():
    text = '{"version": "1", "see": "a://b,]", "cards": [\n{“colours”: "RYB”},\n// {"colours": "YBR"}\n],}'
    assert [label.colours for label in parse_sidecar(text, Sidecar).cards] == ["RYB"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"cards": [\n{"colours": "RYB"}\n{"colours": "RYB"}]}', "line 3, column 1: not JSON"),
        ('{"version": 2, "cards": []}', "version 2 .* newer Gawp"),
        (
            '{"cards": [{"colours": "RYB"}, {"colours": "RGB"}]}',
            "card 2 in the list, colours: 'RGB' is not a card",
        ),
        ('{"cards": [{"colour": "RYB"}]}', "card 1 in the list, colours: Field required"),
        ('{"cards": [{"colours": "RYB", "corners": [[1, 2]]}]}', "card 1 in the list, corners"),
        (
            '{"cards": [{"colours": "RYB", "corners": [[NaN, 2], [1, 2], [1, 2], [1, 2]]}]}',
            "card 1 .* corners",
        ),
        ("{}", "cards: Field required"),
        ("[]", "not a sidecar"),
        pytest.param("[" * 100_000, "not a sidecar|not JSON", id="deep"),
    ],
)
def test_a_mistake_is_named_with_its_place(text, cause, tmp_path):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(GawpError, match=rf"a\.json: ({cause})"):
        load_sidecar(tmp_path / "a.json", Sidecar)


KEYS = st.sampled_from(["cards", "colours", "corners", "version", "checked"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.sampled_from(["RYB", "x\n"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner),
)
DOCUMENTS = VALUES | st.builds(lambda card: {"cards": [card]}, st.dictionaries(KEYS, VALUES))


@given(st.text() | DOCUMENTS.map(json.dumps))
def test_anything_gives_labels_or_one_line(text):
    try:
        sidecar = parse_sidecar(text, Sidecar)
    except GawpError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert all(label.colours in {None, *map(str, FACES)} for label in sidecar.cards)
