"""Errors and warnings in the page's words. Those whose cure is a command in a terminal have a button here."""

from pydantic import ValidationError

from gawp.capture import NotAVideoError, PhotoError
from gawp.common import GawpError
from gawp.reading import UNKNOWN_DECK, CalibrationError, TableWarning, name_cards

_LIMITS = {"ge": "at least", "le": "at most"}


def error_for_page(error: GawpError) -> str:
    match error:
        case PhotoError(cause=cause):
            return f"I cannot use that as a photo. {cause[0].upper()}{cause[1:]}."
        case NotAVideoError():
            return "That is a photo, and not a video. Use Check a photo for it."
        case CalibrationError(cause=cause, warnings=warnings):
            return f"I cannot learn from this: {cause}{' '.join(map(warning_for_page, warnings))}"
    return str(error)


def warning_for_page(warning: TableWarning) -> str:
    if warning.code == UNKNOWN_DECK:
        return "I see cards, but of a deck that I do not know. Press Teach the deck."
    if warning.code == "unclear":
        cure = "Clear it of glare and shadows. If it is the deck, press Teach the deck."
        return f"I am not sure of {name_cards(warning._cards)}. {cure}"
    return warning.message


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
