"""Finds arms in one frame: changes that reach in from an edge of the picture.

Pixels are the thumbnail's, and `card` is a card's size in them.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from gawp._arrays import Array
from gawp.referee._backdrop import SQUARE, Change, grow, thick
from gawp.referee._events import Seat

HIDDEN_SECONDS = 4.0  # for which an arm that can barely be seen is believed to be holding still

_EDGES: tuple[Seat, ...] = ("top", "right", "bottom", "left")
_SMALLEST = 0.25  # card areas of solid change: less is noise, or only a shadow
_NARROWEST = 0.3  # card sizes along the edge
_ROOT_GAP = 0.7  # card sizes along the edge between two arms
_HAND = 1.3  # card sizes from the fingertips that count as the hand
_HALF_WIDTH = 1.0  # card sizes on either side of an arm's axis
_UPPER_ARM = 3.0  # card sizes from the edge, where arms that cross further in are still apart
_FOREARM = 0.8  # card areas beyond the layout: more than a card that is being dealt beside it
_LOOMING = 2.4  # card sizes across: wider than any arm that is down at the table
_RAYS = np.linspace(0, 2 * np.pi, 96, endpoint=False)
_RAY_STEP = 2  # pixels
_RAY_GAP = 4  # pixels of an arm that may look like what lies under it
_TRACE = 0.2  # mean oddness along an arm that matches the table; bare table gives half as much


@dataclass(frozen=True, slots=True)
class Limb:
    root: Array  # x and y, on the border
    edge: Seat
    hand: Array
    alone: bool = False  # it touches no other arm
    looming: bool = False
    resting: bool = False  # it lies still against something else, so `hand` is only a guess


def find_limbs(change: Change, still: Array, known: Sequence[Array], card: float) -> tuple[list[Limb], Array]:
    """Each arm that shows all the way to the edge, and the mask of them and their shadows.

    `still` is the seconds since each pixel moved, and `known` are the roots of the arms seen just now.
    """
    x, y, side = _rim(*change.solid.shape)
    speckless = cv2.medianBlur(change.faint.view(np.uint8), 3)
    blobs = cv2.connectedComponents(cv2.dilate(speckless, SQUARE), ltype=cv2.CV_16U)[1]
    on_rim, solid_rim = blobs[y, x], grow(change.solid, 1)[y, x]
    limbs: list[Limb] = []
    mask = np.zeros_like(change.solid)
    for blob in np.unique(on_rim[on_rim > 0]).tolist():
        whole = blobs == blob
        body = _points(whole & change.solid)
        runs = _runs((on_rim == blob) & solid_rim, card)
        faint_runs = [run for run in _runs(on_rim == blob, card) if not any(np.isin(r[0], run) for r in runs)]
        if runs:  # beside a plain arm, a faint one is only its shadow, unless it was there before
            runs += [run for run in faint_runs if _near(known, x[run], y[run], card)]
        elif still[whole].min() < HIDDEN_SECONDS:
            runs = faint_runs
        if len(body) < _SMALLEST * card**2 or not runs:
            continue
        mask |= whole
        roots = [
            (np.array([x[k], y[k]], float), _EDGES[side[k]]) for k in (run[len(run) // 2] for run in runs)
        ]
        if _looms(whole, len(body), card):
            # Only the player beside the camera gets so near it, and the table's near side is the bottom.
            hand = body.mean(axis=0)
            limbs.append(Limb(np.array([hand[0], len(whole) - 1]), "bottom", hand, looming=True))
        elif len(roots) == 1:
            hand = _hand(body, roots[0][0], card)
            edge = _edge_behind(roots[0][0] - hand, np.unique(side[runs[0]]).tolist())
            limbs.append(Limb(roots[0][0], edge, hand, alone=True))
        else:
            limbs += _untangle(roots, whole, body, _points(thick(still == 0) & whole), card)
    return limbs, mask


def find_hidden_limb(change: Change, near: Array, intact: Array, card: float) -> Limb | None:
    """An arm of the table's colour shows only on the cards, but leaves a trace along its whole length.

    It is looked for `near` the mask, and cannot cross the cards that are `intact`.
    """
    body = _points(change.solid & grow(change.solid & near, round(card)))
    if len(body) < _SMALLEST * card**2:
        return None
    open_ = (~grow(change.solid, 2)).astype(np.float32)
    trace, weight = (
        cv2.blur(a, (round(1.5 * card),) * 2) for a in (change.oddness.clip(0, 1) * open_, open_)
    )
    x, y, inside = _rays(body.mean(axis=0), near.shape)
    total, length = ((a[y, x] * inside).sum(axis=1) for a in (np.minimum(trace, 2 * _TRACE * weight), weight))
    along = total / np.maximum(length, card / _RAY_STEP)
    possible = np.count_nonzero(inside & ~grow(~intact, 1)[y, x], axis=1) == 0
    best = int((along * possible).argmax())
    if not possible[best] or along[best] < max(_TRACE, 2 * float(np.median(along))):
        return None
    root, edge = _exit(body.mean(axis=0), best, near.shape)
    return Limb(root, edge, _hand(body, root, card))


def find_short_limb(change: Change, near: Array, cards: Array, card: float) -> Limb | None:
    """The arm of somebody who sits in the picture ends at a still body, short of the edge."""
    blobs = cv2.connectedComponents(grow(change.solid, 1).view(np.uint8), ltype=cv2.CV_16U)[1]
    touching = blobs[near & cards & change.solid]
    if not len(touching):
        return None
    blob = change.solid & (blobs == np.bincount(touching).argmax())
    layout = cv2.fillConvexPoly(
        np.zeros(cards.shape, np.uint8), cv2.convexHull(_points(cards).astype(np.int32)), 1
    )
    body, outside = _points(blob), _points(blob & ~grow(layout.view(bool), round(card / 2)))
    if len(outside) < _FOREARM * card**2:
        return None
    start = _points(blob & cards).mean(axis=0)
    bearing = np.angle((outside.mean(axis=0) - start) @ (1, 1j))
    root, edge = _exit(start, round(bearing / _RAYS[1]) % len(_RAYS), near.shape)
    return Limb(root, edge, _hand(body, root, card))


def _exit(start: Array, ray: int, shape: tuple[int, ...]) -> tuple[Array, Seat]:
    """Where a ray leaves the picture."""
    x, y, inside = (values[ray] for values in _rays(start, shape))
    root = np.array([x, y], float)[:, inside.sum() - 1]
    return root, _EDGES[int(np.argmin([root[1], shape[1] - root[0], shape[0] - root[1], root[0]]))]


def _edge_behind(outwards: Array, edges: Sequence[int]) -> Seat:
    """An arm that crosses a corner comes from the edge that it points at."""
    towards = -outwards[1], outwards[0], outwards[1], -outwards[0]
    return _EDGES[max(edges, key=lambda edge: towards[edge])]


def _near(roots: Sequence[Array], x: Array, y: Array, card: float) -> bool:
    return any(np.hypot(x - root[0], y - root[1]).min() < card / 2 for root in roots)


def _points(mask: Array) -> Array:
    y, x = np.divmod(np.flatnonzero(mask), mask.shape[1])
    return np.column_stack([x, y])


def _looms(blob: Array, solid_pixels: int, card: float) -> bool:
    if not (blob[0].any() and blob[-1].any()):
        return False
    widths = np.count_nonzero(blob, axis=1)
    return bool(widths.min() >= _LOOMING * card and 4 * solid_pixels > widths.sum())


@lru_cache(maxsize=4)
def _rim(height: int, width: int) -> tuple[Array, Array, Array]:
    """The x, y and edge number of each pixel on the border, clockwise."""
    across, down = np.arange(width), np.arange(height)
    x = np.concatenate([across, np.full(height, width - 1), across[::-1], np.zeros(height, int)])
    y = np.concatenate([np.zeros(width, int), down, np.full(width, height - 1), down[::-1]])
    return x, y, np.repeat(np.arange(4), [width, height, width, height])


def _runs(rim: Array, card: float) -> list[Array]:
    """Stretches of the border, as indexes round it."""
    found = np.flatnonzero(rim)
    if not len(found):
        return []
    runs = np.split(found, np.flatnonzero(np.diff(found) > _ROOT_GAP * card) + 1)
    if len(runs) > 1 and found[0] + len(rim) - found[-1] < _ROOT_GAP * card:
        runs = [np.concatenate([runs[-1], runs[0]]), *runs[1:-1]]
    return [run for run in runs if len(run) >= _NARROWEST * card]


def _rays(start: Array, shape: tuple[int, ...]) -> tuple[Array, Array, Array]:
    """The x and y of points along each ray, and which of them are in the picture."""
    height, width = shape
    steps = np.arange(0, math.hypot(height, width), _RAY_STEP)
    x = np.rint(start[0] + np.cos(_RAYS)[:, None] * steps).astype(int)
    y = np.rint(start[1] + np.sin(_RAYS)[:, None] * steps).astype(int)
    return x.clip(0, width - 1), y.clip(0, height - 1), (x >= 0) & (x < width) & (y >= 0) & (y < height)


def _hand(body: Array, root: Array, card: float) -> Array:
    distance = np.hypot(*(body - root).T)
    return np.asarray(body[distance > distance.max() - _HAND * card].mean(axis=0))


def _untangle(
    roots: list[tuple[Array, Seat]], blob: Array, body: Array, stirring: Array, card: float
) -> list[Limb]:
    """Where arms touch, each is the longest straight stretch from its root, as far as it is seen to move."""
    stirs = [np.count_nonzero(np.hypot(*(stirring - root).T) < _UPPER_ARM * card) for root, _ in roots]
    limbs = []
    for (root, edge), stir in zip(roots, stirs, strict=True):
        x, y, inside = _rays(root, blob.shape)
        lengths = _RAY_STEP * (np.cumsum(~(inside & blob[y, x]), axis=1) * _RAY_STEP <= _RAY_GAP).sum(axis=1)
        axis = np.exp(1j * _RAYS[lengths.argmax()])
        moved, mine = (_along(points, root, axis, lengths.max(), card) for points in (stirring, body))
        resting = bool(4 * stir < max(stirs)) or len(moved) < _SMALLEST * card**2
        points = mine if resting else moved
        limbs.append(Limb(root, edge, _hand(points, root, card) if len(points) else root, resting=resting))
    return limbs


def _along(points: Array, root: Array, axis: complex, length: float, card: float) -> Array:
    offsets = (points - root) @ (1, 1j) / axis
    return np.asarray(points[(np.abs(offsets.imag) < _HALF_WIDTH * card) & (offsets.real < length)])
