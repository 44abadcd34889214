import csv
import io
import re
from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gawp.cli._app import run
from gawp.common._messages import GawpError
from gawp.gotcha._cards import GotchaCard
from gawp.gotcha._deck_file import BUILT_IN_DECK, load_deck

DECK = load_deck(BUILT_IN_DECK)
ROWS = [(card.kind, card.text) for card in DECK]
FILLER = "top,Everyone\n" * 25


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.fixture
def load(tmp_path):
    def save_and_load(text, encoding="utf-8"):
        (tmp_path / "deck.csv").write_bytes(text.encode(encoding))
        return load_deck(tmp_path / "deck.csv")

    return save_and_load


def test_the_built_in_deck_is_110_different_cards_that_join_into_sentences():
    assert Counter(card.kind for card in set(DECK)) == {"top": 30, "bottom": 50, "individual": 30}
    assert len(DECK) == 110
    for card in DECK:
        assert re.fullmatch(r"Everyone( [^,.]+)?" if card.kind == "top" else r"must .+", card.text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_spreadsheet_saves(load, encoding, delimiter):
    assert load(as_csv([("Kind", "Text"), *ROWS], delimiter=delimiter), encoding) == DECK


@pytest.mark.parametrize(
    "text",
    [
        as_csv(ROWS),
        as_csv(ROWS, quoting=csv.QUOTE_ALL, lineterminator="\r"),
        "sep=;\r\n" + as_csv([("kind", "text"), *ROWS], delimiter=";"),
        as_csv([("Our deck", "", ""), ("", "", ""), ("Type", "Card", ""), *[(*row, "") for row in ROWS]]),
        as_csv([("text", "by", "kind"), *[(text, "Ana", kind) for kind, text in ROWS]]),
        as_csv([("", "kind", "text"), *[(n, *row) for n, row in enumerate(ROWS)]]),
        as_csv([("kind", "text"), *ROWS[:9], ("kind", "text"), *ROWS[9:]]),
        as_csv([(kind, text.replace(" ", "\n", 1)) for kind, text in ROWS]),
        '# Ours, "really\n\n' + "".join(f"{kind.title()} , {text}  \r\n\r\n" for kind, text in ROWS),
        "".join(f'{kind}, "{text}"\n' for kind, text in ROWS),
        "".join(f"{kind.upper()}: {text}\n" for kind, text in ROWS),
        as_csv([("kind", "text", ""), *[(*row, "by Ana" * (n % 2)) for n, row in enumerate(ROWS)]]),
        as_csv([(*row, "", "too hard?" * (n == 40)) for n, row in enumerate(ROWS)], delimiter=";"),
        as_csv([(*ROWS[0], "a note"), *ROWS[1:]], delimiter="\t"),
        as_csv([("#", "kind", "text"), *[(n, *row) for n, row in enumerate(ROWS)]]),
        as_csv([("# Ours, really", ""), ("#top", "Everyone asleep"), *ROWS]),
    ],
    ids=range(16),
)
def test_other_ways_of_saving_and_typing(load, text):
    assert load(text) == DECK


def test_text_stays_text(load):
    texts = ['must say "=1+1"', "<b>must</b> count to 1,000; twice", "must be #1"]
    cards = load("".join(f"bottom,{text}\n" for text in texts) + FILLER)
    assert cards[:3] == tuple(GotchaCard("bottom", text) for text in texts)


def test_a_quoted_line_may_start_with_a_hash(load):
    assert load('bottom,"must be\n#1"\n' + FILLER)[0].text == "must be #1"
    assert load('text,kind\n"#1 fans",top\n' + "must hop,bottom\n" * 25)[0] == GotchaCard("top", "#1 fans")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("kind,text\n\nbotom,must hop\n" + FILLER, "line 3: 'botom' is not a kind"),
        ("botom,must hop\n" + FILLER, "line 1: 'botom' is not a kind"),
        ('bottom,"must\nhop"\nbottom,\n' + FILLER, "line 3: the card has no text"),
        (FILLER + "must hop\n", "line 26: 'must hop' is not a kind"),
        (FILLER + "bottom," + "x" * 121, "line 26: the card has 121 characters"),
        (FILLER + "bottom," + "x" * 200_000, "line 26: the card has 200000 characters"),
        (FILLER + "bottom,must hop,by Ana", "line 26: it has more cells"),
        (FILLER + "bottom,\u200b", "line 26: the card has no text"),
        (FILLER + "bottom,must \x07", "line 26: the card has a character"),
        ('top,Everyone\nbottom,"must hop\n' + FILLER, 'line 2: text that starts with a "'),
        ("kind,text,by\nbottom,must hop, twice,Ana\n" + FILLER, "line 2: it has more cells"),
        ("", "25 to 1000 cards, not 0"),
        (FILLER * 41, "25 to 1000 cards, not 1025"),
        (FILLER * 4000, "too large"),
        (FILLER, "Tops alone"),
        ("PK\x03\x04...", "Save it as CSV"),
        ("{\\rtf1 top,Everyone}", "Save it as CSV"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_deck_is_refused_with_its_line_and_cause(load, text, cause):
    with pytest.raises(GawpError, match=f"deck.csv.*{cause}"):
        load(text)


PIECES = st.sampled_from(
    ["top", "bottom", "kind", "text", ",", ";", "\t", ":", '"', "\n", "\r", "#", " ", "\0"]
)


@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(PIECES | st.text(max_size=2), max_size=20).map("".join))
def test_any_text_is_a_deck_or_one_clear_error(load, text):
    with suppress(GawpError):
        assert all(0 < len(card.text) <= 120 for card in load(f"{text}\n{FILLER}"))


def test_the_deck_can_be_saved_to_edit_but_never_over_an_edit(tmp_path, capsys):
    path = tmp_path / "ours.csv"
    assert run(["gotcha", "--save-deck", str(path)]) == 0
    assert load_deck(path) == DECK
    path.write_text("botom,must hop")
    assert run(["gotcha", "--save-deck", str(path)]) == 2
    assert run(["gotcha", "--deck", str(path), "--no-open"]) == 2
    assert "line 1: 'botom'" in capsys.readouterr().err
