"""Measures of quadrilaterals. `quads` is count × 4 × 2."""

from collections.abc import Sequence

import cv2
import numpy as np

from gawp.common import Array, Corners


def edges(quads: Array) -> Array:
    """Return the vector from each corner to the next."""
    return np.asarray(quads[..., [1, 2, 3, 0], :] - quads)


def areas(quads: Array) -> Array:
    first, second = quads[..., 2, :] - quads[..., 0, :], quads[..., 3, :] - quads[..., 1, :]
    return np.asarray(np.abs(first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]) / 2)


def thickness(quads: Array) -> Array:
    """Return the distance across each quad at its narrowest."""
    return np.asarray(areas(quads) / np.maximum(np.linalg.norm(edges(quads), axis=-1).max(axis=-1), 1e-6))


def shared_area(a: Array, b: Array) -> float:
    return cv2.intersectConvexConvex(a.astype(np.float32), b.astype(np.float32))[0]


def project(homography: Array, points: Array) -> Array:
    """Return points (any shape ending in 2) through a homography."""
    moved = points @ homography[:, :2].T + homography[:, 2]
    return np.asarray(moved[..., :2] / moved[..., 2:])


def as_corners(quad: Array) -> Corners:
    """Return the corners clockwise from the corner nearest the picture's top left."""
    points = [(x, y) for x, y in quad.tolist()]
    (ax, ay), (bx, by), (cx, cy), _ = points
    if (bx - ax) * (cy - by) <= (by - ay) * (cx - bx):
        points.reverse()
    first = points.index(min(points, key=sum))
    return (*points[first:], *points[:first])


def as_quads(places: Sequence[Corners]) -> Array:
    return np.array(places, float).reshape(-1, 4, 2)
