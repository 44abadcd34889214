"""Outlines the cards of an unknown deck, of which the networks may find only parts.

What lies within those parts shows which colours are the cards', and the rest which are the table's.
"""

import cv2
import numpy as np

from gawp.common import Array, Image, median
from gawp.reading._geometry import areas
from gawp.reading._overlaps import containing

_LEVELS = 20  # of each channel, in the histograms
_CARD_ODDS = 2.0  # by which a colour must be commoner on the cards than off them
_ROUNDING = 0.04  # of a card's perimeter, by which its edge may stray from four straight lines
_SIZES = 0.8, 4.0  # a whole card's area, over that of a usual part


def whole_outlines(image: Image, parts: Array) -> Array:
    """Return the quads, with each replaced by the whole card wherever that stands out from the table."""
    if not len(parts):
        return parts
    blobs = cv2.findContours(_card_mask(image, parts), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    least, most = np.multiply(_SIZES, median(areas(parts)))
    cards = [_as_quad(blob) for blob in blobs if least < cv2.contourArea(blob) < most]
    quads = np.reshape([quad for quad in cards if quad is not None], (-1, 4, 2))
    holds = containing(quads, parts)
    return np.concatenate([quads[holds.any(axis=1)], parts[~holds.any(axis=0)]])


def _card_mask(image: Image, parts: Array) -> Array:
    inside = np.zeros(image.shape[:2], np.uint8)
    for quad in np.rint(parts).astype(np.int32):
        cv2.fillConvexPoly(inside, quad, 1)
    levels = (_LEVELS * np.sqrt(cv2.blur(image, (3, 3)) / 256)).astype(int)  # finer in the dark
    colours = np.ravel_multi_index(tuple(levels.transpose(2, 0, 1)), (_LEVELS,) * 3)
    on, off = (
        np.bincount(colours[where], minlength=_LEVELS**3) / max(1, where.sum())
        for where in (inside == 1, inside == 0)
    )
    mask = (on > _CARD_ODDS * off)[colours].astype(np.uint8)
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))


def _as_quad(blob: Array) -> Array | None:
    """Return its corners clockwise, if it has four straight sides. They lie beyond any rounding."""
    hull = cv2.convexHull(blob)
    corners = cv2.approxPolyDP(hull, _ROUNDING * cv2.arcLength(hull, True), True)[:, 0].astype(float)
    if len(corners) != 4:
        return None
    points, ends = blob[:, 0].astype(np.float32), np.roll(corners, -1, axis=0)
    lines = []
    for start, end in zip(corners, ends, strict=True):
        along, across = np.linalg.solve(
            np.array([end - start, (end - start)[::-1] * (1, -1)]).T, (points - start).T
        )
        side = points[(np.abs(along - 0.5) < 0.4) & (np.abs(across) < 0.15)]
        if len(side) < 2:
            return None
        dx, dy, x, y = cv2.fitLine(side, cv2.DIST_HUBER, 0, 0.01, 0.01).ravel()
        lines.append(np.cross((x, y, 1), (dx, dy, 0)))
    meetings = np.cross(np.roll(lines, 1, axis=0), lines)
    return np.asarray(meetings[:, :2] / meetings[:, 2:])
