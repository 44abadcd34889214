"""A table in the terminal: the cards in colour, as they lie, and the matches in words."""

from collections.abc import Iterator, Sequence
from math import dist

from rich.console import Console
from rich.text import Text

from gawp.cli import counted, one_line
from gawp.drawing import INK_COLOURS
from gawp.reading import LIGHT_FAULTS, SeenCard, Table
from gawp.rules import INK_NAMES

_INK_STYLES = {ink: f"on #{bytes(rgb).hex()}" for ink, rgb in INK_COLOURS.items()}
_UNREAD_STYLE = "on #6c6c6c"
_FACE = ("0000000000", "0011111100", "0011221100", "0011111100", "0000000000")  # ring by cell
_GAP = "  "
_MATCHES_LISTED = 30  # a whole deck laid out holds 243 pairs, which nobody would read


def show_table(table: Table, threes: bool = False, title: str = "") -> None:
    """Print the layout, its pairs or threes, and any warnings."""
    console = _Console(highlight=False, soft_wrap=True)
    heading = f"{one_line(title)}: " if title else ""
    refused = not table.cards and any(warning.code in LIGHT_FAULTS for warning in table.warnings)
    lines = [Text(heading + ("not read" if refused else counted(len(table.cards), "card")), style="bold")]
    coloured = console.color_system is not None and not console.no_color
    per_line = max(1, console.width // (len(_FACE[0]) + len(_GAP)))
    for row in _rows(table.cards):
        for start in range(0, len(row), per_line):
            lines += _draw_row(row[start : start + per_line], coloured)
    lines += map(Text, describe_matches(table, threes))
    lines += (Text(f"Warning: {warning.message}", style="yellow") for warning in table.warnings)
    console.print(*lines, sep="\n")


def describe_matches(table: Table, threes: bool) -> list[str]:
    """Return the matches in words. There are said to be none only when every card is surely read."""
    noun = "three" if threes else "pair"
    matches: Sequence[tuple[int, ...]] = table.threes if threes else table.pairs
    unread = [str(seen.id) for seen in table.cards if seen.card is None]
    doubt = f"I cannot read {'card' if len(unread) == 1 else 'cards'} {', '.join(unread)}" if unread else ""
    if not table.cards:
        return []
    if not matches:
        doubt = doubt or ("a card may be missing" if table.warnings else "")
        return [f"Cannot tell whether there is a {noun}: {doubt}." if doubt else f"No {noun}s."]
    lines = [counted(len(matches), noun) + (f", perhaps more ({doubt}):" if doubt else ":")]
    lines += (f"  {describe_match(table, match)}" for match in matches[:_MATCHES_LISTED])
    if len(matches) > _MATCHES_LISTED:
        lines.append(f"  and {len(matches) - _MATCHES_LISTED} more, which --json lists")
    return lines


def describe_match(table: Table, match: Sequence[int]) -> str:
    """Return a match in words: `1 (red-yellow-blue) beats 7 (yellow-blue-red)`."""
    colours = {seen.id: seen.colours or "" for seen in table.cards}
    return " beats ".join(f"{id_} ({'-'.join(INK_NAMES[ink] for ink in colours[id_])})" for id_ in match)


def _rows(cards: Sequence[SeenCard]) -> Iterator[list[SeenCard]]:
    """Yield the cards row by row.

    Ids run in reading order, so a row ends where the next card lies no further right.
    """
    row: list[SeenCard] = []
    for seen in cards:
        if row and _centre_x(seen) < _centre_x(row[-1]) + dist(*seen.corners[:2]) / 4:
            yield row
            row = []
        row.append(seen)
    if row:
        yield row


def _centre_x(seen: SeenCard) -> float:
    return sum(x for x, _ in seen.corners) / len(seen.corners)


def _draw_row(cards: Sequence[SeenCard], coloured: bool) -> list[Text]:
    labels = Text(_GAP.join(f"{seen.id:>3} {seen.colours or '???':<6}" for seen in cards).rstrip())
    if not coloured:
        return [labels]
    faces = [Text(_GAP).join(_draw_line(seen, rings) for seen in cards) for rings in _FACE]
    return [Text(), *faces, labels]


def _draw_line(seen: SeenCard, rings: str) -> Text:
    styles = [_INK_STYLES[seen.colours[int(ring)]] if seen.colours else _UNREAD_STYLE for ring in rings]
    return Text.assemble(*((" ", style) for style in styles))


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # Rich would exit with status 1
