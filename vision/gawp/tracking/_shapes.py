"""Distances between cards. The unit is a card's size, the root of its area, so perspective matters little."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from statistics import median

import cv2
import numpy as np

from gawp.common import Array, Corners, Point, centre
from gawp.reading import as_corners, project, shared_area

SAME_PLACE = 0.5  # card sizes between centres: neighbours, even touching ones, are 0.8 apart


def polygon(corners: Iterable[Point]) -> Array:
    return np.array(list(corners), np.float32)


@lru_cache(maxsize=512)
def size(corners: Corners) -> float:
    return max(1.0, math.sqrt(cv2.contourArea(polygon(corners))))


def typical_size(places: Sequence[Corners]) -> float | None:
    return median(map(size, places)) if places else None


middle = lru_cache(maxsize=512)(centre)


def reach(point: Point, corners: Corners) -> float:
    """Return the distance from a point to a card's centre."""
    return math.dist(point, middle(corners)) / size(corners)


def apart(first: Corners, second: Corners) -> float:
    """Return the distance from centre to centre."""
    return reach(middle(first), second)


def same_place(first: Corners, second: Corners) -> bool:
    return apart(first, second) < SAME_PLACE


def shift(first: Corners, second: Corners) -> float:
    """Return how far the corner that moved most has moved."""
    return max(min(math.dist(old, new) for new in second) for old in first) / size(first)


@lru_cache(maxsize=4096)
def gap(first: Corners, second: Corners) -> float:
    """Return the distance from edge to edge.

    It is 0 for cards that overlap, and rough for those far apart.
    """
    if (distance := apart(first, second)) > 3.5:
        return distance - 1
    if overlap(first, second):
        return 0.0
    nearest = max(
        cv2.pointPolygonTest(outline, point, True)
        for outline, points in ((polygon(first), second), (polygon(second), first))
        for point in points
    )
    return -2 * nearest / (size(first) + size(second))


@lru_cache(maxsize=4096)
def overlap(first: Corners, second: Corners) -> float:
    """Return the share of the first card that lies within the second."""
    if apart(first, second) > 2:
        return 0.0
    return shared_area(polygon(first), polygon(second)) / size(first) ** 2


def among(card: Corners, places: Sequence[Corners]) -> bool:
    """Return whether a card's centre lies within the outline of all the places."""
    if not places:
        return False
    hull = cv2.convexHull(polygon(corner for place in places for corner in place))
    return cv2.pointPolygonTest(hull, middle(card), False) >= 0


def warp(corners: Corners, homography: Array) -> Corners:
    return as_corners(project(homography, polygon(corners)))
