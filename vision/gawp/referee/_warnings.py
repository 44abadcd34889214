"""The reader's warnings, made true of the cards now in play and of the numbers that they now have."""

from collections.abc import Sequence

from gawp.reading import SeenCard, Table, TableWarning, name_cards, warn_of_cards
from gawp.referee._view import CardView
from gawp.tracking import same_place

_MISSING = ("gap", "possible_card")  # these name the cards beside one that may have been overlooked


def numbered(ordered: Sequence[CardView]) -> tuple[SeenCard, ...]:
    return tuple(SeenCard(number, c.card, c.corners, c.confidence) for number, c in enumerate(ordered, 1))


def restate(survey: Table | None, ordered: Sequence[CardView], complete: bool) -> tuple[TableWarning, ...]:
    """Return a survey's warnings as they apply to the cards in play.

    `complete`: no card is known to have been taken, so a gap in the grid is worth a warning.
    """
    unread = {number for number, card in enumerate(ordered, 1) if not card.card}
    unexplained, warnings = set(unread), []
    for warning in survey.warnings if survey else ():
        if not survey or not warning._cards:
            warnings += [] if warning.code == "no_cards" and ordered else [warning]
            continue
        now = {
            old.id: number
            for old in survey.cards
            for number, card in enumerate(ordered, 1)
            if same_place(old.corners, card.corners)
        }
        named = {now[old] for old in warning._cards if old in now}
        if warning.code not in _MISSING:
            named &= unread
            unexplained -= named
        elif not complete or len(now) != len(ordered):
            continue
        if ids := tuple(sorted(named)):
            warnings.append(warn_of_cards(warning.code, ids))
    if ids := tuple(sorted(unexplained)):
        message = f"I am not sure of {name_cards(ids)}. Clear it of glare and shadows."
        warnings.append(TableWarning("unclear", message, ids))
    return tuple(warnings)
