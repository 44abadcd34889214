import pytest
from hypothesis import given
from hypothesis import strategies as st

from gawp import Card, GawpError
from gawp.rules.cards._cards import FACES

WORDS = {"R": "red", "Y": "yellow", "B": "blue"}


def test_there_are_27_different_faces():
    assert len(FACES) == len(set(FACES)) == 27


@pytest.mark.parametrize(
    "text",
    [
        "RYB",
        "ryb",
        "red-yellow-blue",
        "red,yellow,blue",
        "Red Yellow Blue",
        "R/Y/B",
        " r, y, b\n",
        "red–yellow–blue",
    ],
)
def test_spellings(text):
    assert Card.parse(text) == Card("RYB")


@pytest.mark.parametrize(
    "text", ["", "RY", "RYBR", "RGB", "red", "red-yellow", "red-green-blue", "RY B", "123"]
)
def test_what_is_no_card_is_named_in_the_error(text):
    with pytest.raises(GawpError, match=f"'{text}' is not a card") as caught:
        Card.parse(text)
    assert isinstance(caught.value, ValueError)


@pytest.mark.parametrize("colours", ["ryb", "RXB", "RY", ""])
def test_a_card_cannot_be_built_from_other_letters(colours):
    with pytest.raises(ValueError, match="not a card"):
        Card(colours)


@given(st.sampled_from(FACES), st.sampled_from(["-", ",", ", ", " ", "/", " / "]), st.randoms())
def test_any_mix_of_words_letters_and_case_gives_the_card(face, separator, random):
    text = separator.join(random.choice([ink, WORDS[ink]]) for ink in face.colours)
    assert Card.parse("".join(random.choice([letter.lower(), letter.upper()]) for letter in text)) == face


@given(st.text() | st.text("RYBryb-,/ \n", max_size=7))
def test_any_text_gives_a_face_or_one_short_line(text):
    try:
        card = Card.parse(text)
    except GawpError as error:
        assert len(str(error).splitlines()) == 1
        assert len(str(error)) < 600
    else:
        assert card in FACES
        assert Card.parse(str(card)) == card
