"""How the cards are arranged: their reading order, and the holes in their grid."""

from collections.abc import Sequence

import numpy as np

from gawp.common import Array, Corners, median
from gawp.reading._geometry import as_quads, edges
from gawp.reading._plane import Plane, fit_plane

_ALIGNED = 0.7  # agreement of the cards' directions, from 0 (scattered) to 1, above which they make rows
_NEXT_LINE = 0.55  # card sides between a card and the mean of a row or column that it does not belong to
_FEWEST_IN_GRID = 7
_LEAST_FILLED = 0.7  # share of its places that a grid holds; emptier than this, it is no longer one


def reading_order(places: Sequence[Corners]) -> list[int]:
    """Return indexes of the places, row by row from the top left."""
    quads = as_quads(places)
    if not len(quads):
        return []
    spread = float(np.linalg.norm(np.ptp(quads, axis=(0, 1))))
    return order_on(fit_plane(quads, quads.mean(axis=(0, 1)), 2 * spread), quads)


def order_on(plane: Plane, quads: Array) -> list[int]:
    flat = _squared_up(plane, quads)[0]
    centres = flat.mean(axis=1)
    rows = _lines(centres[:, 1], float(median(np.ptp(flat[..., 1], axis=1))))
    return [int(index) for index in np.lexsort((centres[:, 0], rows))]


def grid_holes(plane: Plane, quads: Array) -> Array | None:
    """Return the corners that a card would have in each empty place of the grid; None if there is no grid."""
    flat, turn, aligned = _squared_up(plane, quads)
    if not aligned or len(quads) < _FEWEST_IN_GRID:
        return None
    centres, size = flat.mean(axis=1), np.linalg.norm(edges(flat), axis=2).reshape(-1, 2, 2).mean(axis=1)
    upright = np.abs(edges(flat)[:, 0]).argmax(axis=1) == 0
    size = median(np.where(upright[:, None], size, size[:, ::-1]))
    columns, rows = (_lines(centres[:, axis], size[axis]) for axis in (0, 1))
    filled = np.zeros((rows.max() + 1, columns.max() + 1), bool)
    filled[rows, columns] = True
    if filled.mean() < _LEAST_FILLED:
        return None
    holes = [
        (centres[columns == column, 0].mean(), centres[rows == row, 1].mean())
        for row, column in np.argwhere(~filled)
    ]
    # In an untidy grid a card may lie between two places, and leave no room in either.
    holes = [hole for hole in holes if (np.abs(centres - hole) / size).max(axis=1).min() > 0.8]
    outline = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * size / 2
    return plane.unflatten((np.reshape(holes, (-1, 1, 2)) + outline) @ turn.T)


def _squared_up(plane: Plane, quads: Array) -> tuple[Array, Array, bool]:
    """Return the quads on the table, turned so that rows are level; that turn; and whether they make rows."""
    flat = plane.flatten(quads)
    sides = edges(flat)
    direction = np.exp(4j * np.arctan2(sides[..., 1], sides[..., 0])).mean()  # the same every quarter turn
    aligned = bool(abs(direction) > _ALIGNED)
    angle = np.angle(direction) / 4 * aligned
    cos, sin = np.cos(angle), np.sin(angle)
    turn = np.array([[cos, -sin], [sin, cos]])
    return flat @ turn, turn, aligned


def _lines(positions: Array, card_side: float) -> Array:
    """Return the number of the row (or column) at each position."""
    lines = np.zeros(len(positions), int)
    line, members = 0, list[float]()
    for index in np.argsort(positions):
        if members and positions[index] - sum(members) / len(members) > _NEXT_LINE * card_side:
            line, members = line + 1, []
        members.append(positions[index])
        lines[index] = line
    return lines
