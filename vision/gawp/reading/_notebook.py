"""A table as a notebook shows it: the cards where they lay, their matches and any warnings."""

from html import escape
from typing import Any

from gawp.common import Corners, centre

_INKS = {"R": "#de2026", "Y": "#ffd600", "B": "#1058c8"}
_UNREAD = "#8a8a94"
_RING_SIZES = (1.0, 0.68, 0.36)  # of the card: outer, middle, inner


def table_as_html(table: dict[str, Any]) -> str:
    """Return HTML for a table that is given as its JSON."""
    matches = [f"{winner} beats {loser}" for winner, loser in table["pairs"]]
    lines = [
        f"{len(table['cards'])} cards. Pairs: {', '.join(matches) or 'none'}.",
        *(f"Three: {', '.join(map(str, three))}." for three in table["threes"]),
        *(warning["message"] for warning in table["warnings"]),
    ]
    drawing = (
        f'<svg viewBox="0 0 {table["width"]} {table["height"]}" role="img" '
        'aria-label="The cards where they lay" '
        'style="width: 36em; max-width: 100%; max-height: 30em; background: #26262c; border-radius: 6px">'
        f"{''.join(map(_card, table['cards']))}</svg>"
    )
    return f"<div>{drawing}{''.join(f'<p>{escape(line)}</p>' for line in lines)}</div>"


def _card(seen: dict[str, Any]) -> str:
    xs, ys = zip(*seen["corners"], strict=True)
    x, y = centre(seen["corners"])
    fills = [_INKS[ink] for ink in seen["colours"]] if seen["colours"] else [_UNREAD]
    rings = (
        f'<polygon points="{_points(seen["corners"], x, y, size)}" fill="{fill}"/>'
        for fill, size in zip(fills, _RING_SIZES, strict=False)
    )
    size = min(max(xs) - min(xs), max(ys) - min(ys)) / 3
    return (
        f"<g><title>{seen['id']}: {seen['colours'] or 'unread'}</title>{''.join(rings)}"
        f'<text x="{x:.0f}" y="{y:.0f}" font-size="{size:.0f}" font-family="sans-serif" font-weight="bold" '
        f'text-anchor="middle" dominant-baseline="central" fill="#fff" stroke="#000" '
        f'stroke-width="{size / 6:.0f}" paint-order="stroke">{seen["id"]}</text></g>'
    )


def _points(corners: Corners, x: float, y: float, size: float) -> str:
    return " ".join(f"{x + (a - x) * size:.0f},{y + (b - y) * size:.0f}" for a, b in corners)
