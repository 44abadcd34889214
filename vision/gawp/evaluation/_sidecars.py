"""A photo's labels: a JSON file of the same stem, which users correct in any editor."""

import json
from pathlib import Path
from typing import Annotated

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field, ValidationError

from gawp._errors import GawpError
from gawp.reading._table import Table
from gawp.rules._cards import Card
from gawp.store._edited_json import parse_edited_json
from gawp.store._files import read_text

VERSION = 1  # a sidecar that states none is read as this
_SIZE_LIMIT = 1_000_000  # bytes: some thousands of cards
_HOW_TO_CHECK = (
    "Compare with the picture of the same name in numbered/. Correct the colours (outer to inner), delete "
    'what is no card, add a missed card as {"colours": "RYB"}, then set checked to true.'
)


def _spelt_out(colours: object) -> object:
    return Card.parse(colours).colours if isinstance(colours, str) else colours


Coordinate = Annotated[float, Field(gt=-1e6, lt=1e6)]  # pixels; a card may reach beyond the frame
Point = tuple[Coordinate, Coordinate]


class Label(BaseModel, frozen=True):
    """A card that is truly there. No colours: they cannot be seen. No corners: anywhere in the photo."""

    colours: Annotated[str | None, BeforeValidator(_spelt_out)] = Field(
        validation_alias=AliasChoices("colours", "colors")
    )
    corners: tuple[Point, Point, Point, Point] | None = None


class Sidecar(BaseModel, frozen=True):
    """Other keys are remarks."""

    cards: list[Label]
    checked: bool = True  # false while the labels are still the reader's own guesses
    other_cards: bool = False  # another game's cards are in view, so an unread card may be one of them


def sidecar_of(photo: Path) -> Path:
    return photo.with_suffix(".json")


def load_sidecar(path: Path) -> Sidecar:
    text = read_text(path, _SIZE_LIMIT)
    try:
        return parse_sidecar(text)
    except GawpError as error:
        raise GawpError(f"{path}: {error}") from None


def parse_sidecar(text: str) -> Sidecar:
    try:
        document = parse_edited_json(text)
    except json.JSONDecodeError as error:
        raise GawpError(
            f"line {error.lineno}, column {error.colno}: not JSON ({error.msg}). "
            "Look there, and at the line before, for a missing comma, bracket or quotation mark"
        ) from None
    except (RecursionError, ValueError):
        raise GawpError("not a sidecar: it nests too deeply or holds too long a number") from None
    if not isinstance(document, dict):
        raise GawpError('not a sidecar: expected {"cards": [...]}')
    if (version := document.get("version", VERSION)) not in (VERSION, str(VERSION)):
        raise GawpError(
            f"version {version!r:.20} is not {VERSION}: it may come from a newer Gawp, so upgrade"
        )
    try:
        return Sidecar.model_validate(document)
    except ValidationError as error:
        fault = error.errors()[0]
        match fault["loc"]:
            case ("cards", int(index), *within):
                place = ", ".join([f"card {index + 1} in the list", *map(str, within[:1])])
            case keys:
                place = str(keys[0])
        raise GawpError(f"{place}: {fault['msg'].removeprefix('Value error, ')}") from None


def draft_sidecar(table: Table) -> str:
    """The reader's answer, for a person to check: a card to a line."""
    cards = ",\n".join(
        "    " + json.dumps({key: value for key, value in seen.to_json().items() if key != "confidence"})
        for seen in table.cards
    )
    return (
        f'{{\n  "version": {VERSION},\n  "how_to_check": {json.dumps(_HOW_TO_CHECK)},\n'
        f'  "checked": false,\n  "cards": [\n{cards}\n  ]\n}}\n'
    )
