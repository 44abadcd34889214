"""Deck files: a card a line, its kind and its text, as a spreadsheet or a text editor saves them."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import get_args

from gawp.common import GawpError
from gawp.gotcha._cards import CardKind, GotchaCard, tidy_text
from gawp.gotcha._state import MIN_DECK_SIZE
from gawp.store import read_text, write_new

BUILT_IN_DECK = Path(__file__).with_name("deck.csv")
MAX_DECK_SIZE = 1000  # cards: each game's log holds its whole deck
MAX_FILE_BYTES = 1_000_000

KINDS: dict[str, CardKind] = {kind: kind for kind in get_args(CardKind)}
KIND_HEADINGS = ("kind", "type")
TEXT_HEADINGS = ("text", "card", "rule", "words")
SEPARATORS = ",;\t|:"
PUNCTUATION = ",;:"  # the separators that a card's own words may hold
# How the files of word processors and spreadsheets begin, once read as text.
DOCUMENT_STARTS = ("PK\x03\x04", "{\\rtf", "ÐÏ\x11", "%PDF")


class _BadLine(Exception):  # noqa: N818
    """Its arguments are the line's number and the cause."""


@dataclass(frozen=True, slots=True)
class _Columns:
    kind: int = 0
    text: int = 1
    count: int = field(default=2, compare=False)


def load_deck(path: Path) -> tuple[GotchaCard, ...]:
    text = read_text(path, MAX_FILE_BYTES)
    if text.startswith(DOCUMENT_STARTS):
        raise GawpError(f"{path}: this is a document, not text. Save it as CSV or plain text.")
    try:
        cards = tuple(_cards(text))
    except _BadLine as bad:
        raise GawpError(f"{path}, line {bad.args[0]}: {bad.args[1]}.") from None
    if not MIN_DECK_SIZE <= len(cards) <= MAX_DECK_SIZE:
        raise GawpError(f"{path}: a deck has {MIN_DECK_SIZE} to {MAX_DECK_SIZE} cards, not {len(cards)}.")
    if all(card.kind == "top" for card in cards):
        raise GawpError(f"{path}: Tops alone make no rule. Add Bottom or Individual cards.")
    return cards


def save_built_in_deck(path: Path) -> None:
    """Write a copy to edit. The byte-order mark tells Excel that it is UTF-8."""
    write_new(path, BUILT_IN_DECK.read_text(encoding="utf-8").encode("utf-8-sig"))


def _cards(text: str) -> Iterator[GotchaCard]:
    separator = max(SEPARATORS, key=lambda separator: _kinds_set_off_by(separator, text))
    rows = list(_rows(text, separator))
    columns, start = _find_heading(rows)
    # A spreadsheet gives every row as many cells as the longest. Somebody typing does not.
    from_spreadsheet = len({len(cells) for _, cells in rows[start:]}) == 1
    for line, cells in rows[start:]:
        if _heading(cells) == columns:  # Two decks were pasted together.
            continue
        try:
            yield _card(_trimmed(cells), columns, separator, from_spreadsheet)
        except ValueError as error:
            raise _BadLine(line, error) from None


def _kinds_set_off_by(separator: str, text: str) -> int:
    edge = re.escape(separator)
    return len(re.findall(rf'(?im)(?:^|{edge}|\r)[ "]{{0,9}}(?:{"|".join(KINDS)})[ "]*(?:{edge}|\r|$)', text))


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each row that is not empty or a comment, with the line on which it starts."""

    def lines() -> Iterator[str]:
        """Yield the lines that are no comments.

        Comments go before the cells are split, since one may hold a stray quotation mark.
        """
        for number, words in enumerate(io.StringIO(text, newline=None), 1):
            comment = (
                number == line and words.lstrip().startswith("#") and not _heading(words.split(separator))
            )
            yield "\n" if comment else words

    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    reader = csv.reader(lines(), delimiter=separator, strict=True)
    line = 1
    try:
        for cells in reader:
            if _trimmed(cells) and not _is_quoted_comment(cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise _BadLine(line, 'text that starts with a " must end with one, and double any inside') from None


def _is_quoted_comment(cells: list[str]) -> bool:
    return _word(cells[0]).startswith("#") and not (_heading(cells) or KINDS.keys() & map(_word, cells))


def _trimmed(cells: list[str]) -> list[str]:
    return cells[: max((place for place, cell in enumerate(cells, 1) if cell.strip()), default=0)]


def _word(cell: str) -> str:
    return cell.replace("\ufeff", "").strip().strip('"').casefold()


def _heading(cells: list[str]) -> _Columns | None:
    words = list(map(_word, cells))
    with suppress(StopIteration):
        kind = next(words.index(word) for word in KIND_HEADINGS if word in words)
        text = next(words.index(word) for word in TEXT_HEADINGS if word in words)
        return _Columns(kind, text, len(_trimmed(cells)))
    return None


def _find_heading(rows: list[tuple[int, list[str]]]) -> tuple[_Columns, int]:
    """Return the columns, and the first row of cards. What stands above a heading is a title."""
    for index, (_, cells) in enumerate(rows):
        if columns := _heading(cells):
            return columns, index + 1
        if any(_word(cell) in KINDS for cell in cells):
            break
    return _Columns(), 0


def _card(cells: list[str], columns: _Columns, separator: str, from_spreadsheet: bool) -> GotchaCard:
    cells = cells + [""] * (columns.count - len(cells))
    kind = KINDS.get(_word(cells[columns.kind]))
    if kind is None:
        raise ValueError(f"{cells[columns.kind].strip()[:30]!r} is not a kind: use top, bottom or individual")
    text, beyond = cells[columns.text], cells[columns.count :]
    if separator in PUNCTUATION and separator not in text:  # Else it is whole, and what lies beyond is notes.
        # Somebody typing in a text editor does not quote a card that holds a comma.
        while beyond and columns.text == columns.count - 1 and _runs_on(text, beyond[0], from_spreadsheet):
            text += separator + beyond.pop(0)
        if beyond and not from_spreadsheet:
            raise ValueError(
                f'it has more cells than columns: put a card that holds {separator!r} in "quotes", '
                "and give a column of notes a heading"
            )
    text = text.strip()
    return GotchaCard(kind, tidy_text(text[1:-1] if re.fullmatch(r'"[^"]*"', text) else text))


def _runs_on(text: str, cell: str, from_spreadsheet: bool) -> bool:
    """Return whether the separator between the two is punctuation, as in "hop, then skip" and "1,000"."""
    if from_spreadsheet:
        return cell.startswith(" ") and not text.startswith(" ")
    return cell.startswith((" ", '"', "”", "’")) or (text[-1:] + cell[:1]).isdigit()
