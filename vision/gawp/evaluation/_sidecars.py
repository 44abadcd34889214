"""Labels: a JSON file of the same stem, which users correct in any editor."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field, ValidationError

from gawp.common import GawpError
from gawp.reading import Table
from gawp.rules import Card
from gawp.store import parse_edited_json, read_text

VERSION = 1  # a sidecar that states none is read as this
SIZE_LIMIT = 1_000_000  # bytes: some thousands of cards
MOST_LABELS = 500  # that a page may send for one picture
_HOW_TO_CHECK = (
    "Use gawp label. Or compare with the picture in numbered/, correct the colours (outer to inner), delete "
    'what is no card, add a missed card as {"colours": "RYB"}, then set checked to true.'
)


def _spelt_out(colours: object) -> object:
    return Card.parse(colours).colours if isinstance(colours, str) else colours


Colours = Annotated[str | None, BeforeValidator(_spelt_out)]
Coordinate = Annotated[float, Field(gt=-1e6, lt=1e6)]  # pixels; a card may reach beyond the frame
Point = tuple[Coordinate, Coordinate]


class Label(BaseModel, frozen=True, extra="allow"):
    """A card that is truly there. No colours: they cannot be seen. No corners: anywhere in the photo."""

    colours: Colours = Field(validation_alias=AliasChoices("colours", "colors"))
    corners: tuple[Point, Point, Point, Point] | None = None


class Sidecar(BaseModel, frozen=True, extra="allow"):
    """A photo's. Other keys are remarks."""

    cards: list[Label]
    checked: bool = True  # false while the labels are still the reader's own guesses
    other_cards: bool = False  # another game's cards are in view, so an unread card may be one of them


Model = TypeVar("Model", bound=BaseModel)


def sidecar_of(file: Path) -> Path:
    return file.with_suffix(".json")


def load_sidecar(path: Path, model: type[Model]) -> Model:
    text = read_text(path, SIZE_LIMIT)
    try:
        return parse_sidecar(text, model)
    except GawpError as error:
        raise GawpError(f"{path}: {error}") from None


def parse_sidecar(text: str, model: type[Model]) -> Model:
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
        raise GawpError(f'not a sidecar: expected {{"{next(iter(model.model_fields))}": [...]}}')
    if (version := document.get("version", VERSION)) not in (VERSION, str(VERSION)):
        raise GawpError(
            f"version {version!r:.20} is not {VERSION}: it may come from a newer Gawp, so upgrade"
        )
    try:
        return model.model_validate(document)
    except ValidationError as error:
        fault = error.errors()[0]
        match fault["loc"]:
            case (str(items), int(index), *within):
                place = [
                    ", ".join([f"{items.removesuffix('s')} {index + 1} in the list", *map(str, within[:1])])
                ]
            case keys:
                place = list(map(str, keys[:1]))
        raise GawpError(": ".join([*place, fault["msg"].removeprefix("Value error, ")])) from None


def draft_sidecar(table: Table) -> str:
    """Return the reader's answer, for a person to check.

    An unread card has its guess, so that it is counted.
    """
    cards = [
        {"id": seen.id, "colours": seen.guess and seen.guess.colours, "corners": seen.to_json()["corners"]}
        | ({} if seen.card else {"guessed": True})
        for seen in table.cards
    ]
    return draft(_HOW_TO_CHECK, cards=cards)


def with_labels(path: Path, labels: Sequence[Label], checked: bool) -> str:
    """Return the photo's sidecar with these labels, and with the remarks that it has now."""
    old = load_sidecar(path, Sidecar).model_dump(exclude_unset=True) if path.exists() else {}
    outdated = {"cards", "how_to_check"} if checked else {"cards"}
    remarks = {key: value for key, value in old.items() if key not in outdated}
    cards = [label.model_dump(exclude={"guessed"} if checked else None) for label in labels]
    return _laid_out({"version": VERSION, **remarks, "checked": checked, "cards": cards})


def draft(how_to_check: str, **fields: object) -> str:
    return _laid_out({"version": VERSION, "how_to_check": how_to_check, "checked": False, **fields})


def _laid_out(fields: dict[str, object]) -> str:
    """Return them as JSON, with each item of a list on a line of its own."""

    def written(value: object) -> str:
        if isinstance(value, list) and value:
            return "[\n" + ",\n".join(f"    {json.dumps(item)}" for item in value) + "\n  ]"
        return json.dumps(value)

    return (
        "{\n"
        + ",\n".join(f"  {json.dumps(key)}: {written(value)}" for key, value in fields.items())
        + "\n}\n"
    )
