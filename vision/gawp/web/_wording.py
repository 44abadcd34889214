"""Messages that were written for a terminal, put so that they can be followed on the page."""

import re

from pydantic import ValidationError

from gawp._invocation import respell
from gawp.reading._advice import TEACHING

_FOR_THE_PAGE = {
    "; try `gawp watch`": "",
    ". `gawp scan` reads photos": ". Use Check a photo for that.",
    TEACHING: "Press Teach the deck.",
    "cannot calibrate: ": "I cannot learn from this: ",
    ", or set GAWP_HOME to another folder": "",
}
_PHOTO = re.compile(r"the photo: (.)(.*?)\.?", re.DOTALL)
_LIMITS = {"ge": "at least", "le": "at most"}


def for_page(message: str) -> str:
    for terminal, page in _FOR_THE_PAGE.items():
        message = message.replace(terminal, page)
    if photo := _PHOTO.fullmatch(message):
        return f"I cannot use that as a photo. {photo[1].upper()}{photo[2]}."
    return respell(message)


def in_words(error: ValidationError) -> str:
    fault = error.errors()[0]
    for name, words in _LIMITS.items():
        if (limit := fault.get("ctx", {}).get(name)) is not None:
            return f"That must be {words} {limit:g}."
    if fault["type"] == "value_error":
        return fault["msg"].removeprefix("Value error, ") + "."
    return (
        "That must be a whole number." if fault["type"].startswith("int_") else "That is not a choice here."
    )
