"""The reader's warnings, made true of the cards now in play and of the numbers that they now have."""

import re
from collections.abc import Mapping, Sequence

from gawp.reading._advice import name_cards
from gawp.reading._table import SeenCard, Table, TableWarning
from gawp.referee._shapes import SAME_PLACE, apart

_CARDS = re.compile(r"cards? \d+(?:(?:, | and )\d+)*")
_MISSING = ("gap", "possible_card")  # these name the cards beside one that may have been overlooked


def restate(survey: Table | None, cards: Sequence[SeenCard], complete: bool) -> tuple[TableWarning, ...]:
    """`complete`: no card is known to have been taken, so a gap in the grid is worth a warning."""
    now = {
        old.id: card
        for old in (survey.cards if survey else ())
        for card in cards
        if apart(old.corners, card.corners) < SAME_PLACE
    }
    unexplained = {card.id for card in cards if not card.card}
    warnings = []
    for warning in survey.warnings if survey else ():
        if not (phrase := _CARDS.search(warning.message)):
            warnings += [] if warning.code == "no_cards" and cards else [warning]
        elif ids := _still_meant(warning, phrase[0], now, complete and len(now) == len(cards)):
            warnings.append(TableWarning(warning.code, warning.message.replace(phrase[0], name_cards(ids))))
            unexplained -= set() if warning.code in _MISSING else set(ids)
    if unexplained:
        message = f"I am not sure of {name_cards(sorted(unexplained))}. Clear it of glare and shadows."
        warnings.append(TableWarning("unclear", message))
    return tuple(warnings)


def _still_meant(warning: TableWarning, phrase: str, now: Mapping[int, SeenCard], current: bool) -> list[int]:
    named = [now[number] for number in map(int, re.findall(r"\d+", phrase)) if number in now]
    return sorted({card.id for card in named if (current if warning.code in _MISSING else not card.card)})
