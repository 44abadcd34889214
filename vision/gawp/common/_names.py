"""What a player may be called, wherever the name is typed."""

import unicodedata

from gawp.common._messages import GawpError

MAX_NAME_LENGTH = 24  # characters: fits a score line on a phone

# Unicode calls these letters or symbols, yet they draw nothing: Hangul fillers, and blank Braille.
_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0\u2800"


def is_visible(text: str) -> bool:
    """Return whether it has more than spaces, joiners and other marks that draw nothing by themselves."""
    return any(unicodedata.category(c)[0] in "LNPS" and c not in _BLANK_LETTERS for c in text)


def tidy_name(text: str, longest: int = MAX_NAME_LENGTH) -> str:
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if not is_visible(name) or len(name) > longest or "Cc" in map(unicodedata.category, name):
        raise ValueError(f"a name has 1 to {longest} printable characters")
    return name


def checked_name(text: str, longest: int = MAX_NAME_LENGTH) -> str:
    """Return the name tidied, or raise a GawpError that says why it cannot be one."""
    try:
        return tidy_name(text, longest)
    except ValueError as error:
        raise GawpError(f"{text[:40]!r} cannot be a player's name: {error}") from None
