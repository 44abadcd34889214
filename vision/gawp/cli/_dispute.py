"""The work of `gawp check`, apart from Typer so that a verdict need not wait for it to load."""

import os
from collections.abc import Mapping, Sequence

from gawp import scan
from gawp._errors import GawpError
from gawp.cli._output import counted, one_line, print_json
from gawp.reading._table import LIGHT_FAULTS, SeenCard, Table, TableWarning
from gawp.rules._cards import Card, CardError
from gawp.rules._verdicts import judge

MATCH, NO_MATCH, UNREADABLE = 0, 1, 3  # exit statuses
_MATCH_NAMES = {2: "pair", 3: "three"}


def settle(words: Sequence[str], as_json: bool = False, profile: str | None = None) -> int:
    """Judge typed cards, or a photo and card ids. Print the verdict and return the exit status."""
    if not _names_a_photo(words):
        cards = [Card.parse(word) for word in words]
        return _announce(cards, [card.colours for card in cards], (), as_json)
    photo, ids = words[0], _parse_ids(words[1:])
    table = scan(photo, profile=profile)
    disputed = _disputed(table, ids, photo)
    cards = [seen.card for seen in disputed if seen.card]
    # Two cards of a three are a pair, and two of a wrong three may be.
    maybe_more = (
        not ids and len(cards) == 2 and any(warning.code == "possible_card" for warning in table.warnings)
    )
    if len(cards) == len(disputed) >= 2 and not maybe_more:
        names = [f"card {seen.id} ({seen.colours})" for seen in disputed]
        return _announce(cards, names, table.warnings, as_json)
    why = f"{one_line(photo)}: {_why_unreadable(disputed, table.warnings)}"
    record = {"valid": None, "cards": [seen.colours for seen in disputed], "why": why}
    _print(record, [f"No verdict on {why}."], table.warnings, as_json)
    return UNREADABLE


def _names_a_photo(words: Sequence[str]) -> bool:
    try:
        Card.parse(words[0])
    except CardError:
        return "." in words[0] or os.path.exists(words[0])  # noqa: PTH110 (pathlib is slow to import)
    return False


def _parse_ids(words: Sequence[str]) -> list[int]:
    for word in words:
        if not (word.isdecimal() and len(word) < 10):
            raise GawpError(
                f"{word[:40]!r} is not a card's number: after a photo, give numbers from `gawp scan`"
            )
    ids = [int(word) for word in words]
    if ids and len(ids) not in _MATCH_NAMES:
        raise GawpError(f"a match is two or three cards, not {len(ids)}")
    if len(set(ids)) < len(ids):
        raise GawpError(f"{' '.join(words)} names the same card twice")
    return ids


def _disputed(table: Table, ids: Sequence[int], photo: str) -> Sequence[SeenCard]:
    shown = f"{photo} shows {counted(len(table.cards), 'card')}"
    advice = "`gawp scan --annotate DIR` numbers them"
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
