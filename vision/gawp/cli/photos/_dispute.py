"""The work of `gawp check`, apart from Typer so that a verdict need not wait for it to load."""

import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from gawp import scan
from gawp.cli import counted, one_line, print_json
from gawp.common import GawpError, command_line
from gawp.reading import LIGHT_FAULTS, SeenCard, Table, TableWarning
from gawp.rules import Card, CardError, judge

if TYPE_CHECKING:
    from pathlib import Path

MATCH, NO_MATCH, UNREADABLE = 0, 1, 3  # exit statuses
_MATCH_NAMES = {2: "pair", 3: "three"}


def settle(
    words: Sequence[str], as_json: bool = False, profile: str | None = None, annotate: "Path | None" = None
) -> int:
    """Judge typed cards, or those of a photo. Print the verdict and return the exit status."""
    if not _names_a_photo(words):
        if annotate:
            raise GawpError("--annotate draws on a photo, and none was given")
        cards = [Card.parse(word) for word in words]
        return _announce(cards, [card.colours for card in cards], (), as_json)
    photo, named = words[0], _parse_cards(words[1:])
    ids, typed = [each for each in named if isinstance(each, int)], [c for c in named if isinstance(c, Card)]
    table = scan(photo, profile=profile)
    if annotate:
        _save_annotated(photo, table, ids, annotate)
    disputed = _disputed(table, ids, photo)
    cards = [*(seen.card for seen in disputed if seen.card), *typed]
    # Two cards of a three are a pair, and two of a wrong three may be.
    maybe_more = (
        not ids and len(cards) == 2 and any(warning.code == "possible_card" for warning in table.warnings)
    )
    if len(cards) == len(disputed) + len(typed) >= max(2, len(named)) and not maybe_more:
        names = [
            *(f"card {seen.id} ({seen.colours})" for seen in disputed),
            *(card.colours for card in typed),
        ]
        return _announce(cards, names, table.warnings, as_json)
    why = f"{one_line(photo)}: {_why_unreadable(disputed, table.warnings)}"
    record = {"valid": None, "cards": [*(seen.colours for seen in disputed), *map(str, typed)], "why": why}
    _print(record, [f"No verdict on {why}."], table.warnings, as_json)
    return UNREADABLE


def _names_a_photo(words: Sequence[str]) -> bool:
    try:
        Card.parse(words[0])
    except CardError:
        return "." in words[0] or os.path.exists(words[0])  # noqa: PTH110 (pathlib is slow to import)
    return False


def _parse_cards(words: Sequence[str]) -> list[int | Card]:
    """Return each word after a photo as a card's number in it, or as a typed card."""
    named: list[int | Card] = []
    for word in words:
        try:
            named.append(int(word) if word.isdecimal() and len(word) < 10 else Card.parse(word))
        except CardError:
            raise GawpError(
                f"{word[:40]!r} is not a card's number from {command_line('scan')}, nor a card such as RYB"
            ) from None
    ids = [each for each in named if isinstance(each, int)]
    if named and len(named) not in _MATCH_NAMES:
        raise GawpError(f"a match is two or three cards, not {len(named)}")
    if named and not ids:
        raise GawpError("every card is typed, so leave out the photo, or give one card's number in it")
    if len(set(ids)) < len(ids):
        raise GawpError(f"{' '.join(words)} names the same card twice")
    return named


def _save_annotated(photo: str, table: Table, ids: Sequence[int], target: "Path") -> None:
    """Draw the cards with those ids, so that no other pair is given away; with no ids, every card."""
    from gawp import annotate
    from gawp.capture import encode_jpeg
    from gawp.cli.photos._batch import FreeNames
    from gawp.store import write_new

    drawn = replace(table, cards=tuple(seen for seen in table.cards if seen.id in ids) or table.cards)
    named = target.suffix.lower() in (".jpg", ".jpeg")
    path = target if named else FreeNames(target, ".jpg").take(photo) or target
    write_new(path, encode_jpeg(annotate(photo, drawn, threes=len(drawn.cards) == 3 and bool(drawn.threes))))
    print(one_line(f"Annotated: {path}"), file=sys.stderr)


def _disputed(table: Table, ids: Sequence[int], photo: str) -> Sequence[SeenCard]:
    shown = f"{photo} shows {counted(len(table.cards), 'card')}"
    advice = f"{command_line('scan --annotate DIR')} numbers them"
    if not ids or not table.cards:
        if sum(seen.card is not None for seen in table.cards) > max(_MATCH_NAMES):
            raise GawpError(f"{shown}: add the numbers of the two or three in dispute ({advice})")
        return table.cards
    by_id = {seen.id: seen for seen in table.cards}
    for id_ in ids:
        if id_ not in by_id:
            raise GawpError(f"there is no card {id_}: {shown} ({advice})")
    return [by_id[id_] for id_ in ids]


def _why_unreadable(disputed: Sequence[SeenCard], warnings: Sequence[TableWarning]) -> str:
    if not disputed and any(warning.code in LIGHT_FAULTS for warning in warnings):
        return "I cannot tell red, yellow and blue apart"
    if unread := [f"card {seen.id}" for seen in disputed if seen.card is None]:
        return "I cannot read " + " or ".join(unread)
    return ("I see no cards", "I see only one card", "there may be a third card; add 1 2 to judge these two")[
        len(disputed)
    ]


def _announce(
    cards: Sequence[Card], names: Sequence[str], warnings: Sequence[TableWarning], as_json: bool
) -> int:
    verdict = judge(cards)
    match, ordered = _MATCH_NAMES[len(cards)], [names[index] for index in verdict.order]
    lines = [
        f"A {match}: {' beats '.join(ordered)}." if verdict.valid else f"Not a {match}: {', '.join(ordered)}."
    ]
    lines += (f"  {'yes' if reason.holds else 'NO':3}  {reason.text}" for reason in verdict.reasons)
    record = {
        "valid": verdict.valid,
        "cards": [cards[index].colours for index in verdict.order],
        "why": verdict.why,
    }
    _print(record, lines, warnings, as_json)
    return MATCH if verdict.valid else NO_MATCH


def _print(
    record: Mapping[str, object], lines: Sequence[str], warnings: Sequence[TableWarning], as_json: bool
) -> None:
    if as_json:
        print_json({**record, "warnings": [warning.to_json() for warning in warnings]})
    else:
        print(*lines, *(f"Warning: {warning.message}" for warning in warnings), sep="\n")
