"""Rule cards."""

import unicodedata
from dataclasses import dataclass
from typing import Annotated, Literal, TypeAlias

from pydantic import AfterValidator

from gawp.common import is_visible

CardKind: TypeAlias = Literal["top", "bottom", "individual"]

MAX_TEXT_LENGTH = 120  # characters: what a card on the board can show
BLANK_KINDS: tuple[CardKind, ...] = ("bottom",) * 3 + ("individual",) * 3


@dataclass(frozen=True, slots=True)
class GotchaCard:
    """A Top says who. A Bottom or an Individual card says what they must do."""

    kind: CardKind
    text: str


def tidy_text(text: str) -> str:
    """Return a card's words on one line. Raises ValueError if they cannot go on a card."""
    tidy = " ".join(unicodedata.normalize("NFC", text).split())
    if not is_visible(tidy):
        raise ValueError("the card has no text")
    if len(tidy) > MAX_TEXT_LENGTH:
        raise ValueError(f"the card has {len(tidy)} characters, and the limit is {MAX_TEXT_LENGTH}")
    if any(unicodedata.category(letter) == "Cc" or letter == "\ufffd" for letter in tidy):
        raise ValueError("the card has a character that cannot be shown")
    return tidy


CardText = Annotated[str, AfterValidator(tidy_text)]
