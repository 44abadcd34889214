"""One frame as the stages of the tracker share it: the picture, its thumbnail, and what the network saw."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from gawp.common import Array, Corners, Image
from gawp.reading import SeenCard, project
from gawp.tracking._observation import STEADY
from gawp.tracking._segmenter import CARD, CARD_PIXELS, CELL, GRAIN, LOG_LEVELS, TABLE, Segmentation
from gawp.tracking._shapes import warp

CARD_CELLS = CARD_PIXELS / CELL  # a card's size in the network's output
# Differences of an `ArmColour` that count as another one. A shadow changes brightness, and little else.
OTHER_COLOUR = np.array([0.6, 0.25, 0.25], np.float32)

_ROUND_ABOUT = np.ones((2 * round(CARD_CELLS) + 1,) * 2, np.uint8)  # a card's size each way
_USUAL_PIXELS = 176 * 96  # of a thumbnail, until a card has shown what the scale is
_MOST_PIXELS = 288 * 160  # bounds the time taken, however small the cards are
# From logarithms of blue, green and red to brightness, and to two hues that no shadow changes.
_COLOUR_AXES = np.array([[1, 1, 1], [0, -1, 1], [2, -1, -1]]) / np.array([[3], [2**0.5], [6**0.5]])


def thumbnail_size(image: Image, card_pixels: float | None) -> tuple[int, int]:
    """Return the width and height at which a card of that size in the picture suits the network."""
    pixels = image.shape[0] * image.shape[1]
    wanted = pixels * (CARD_PIXELS / card_pixels) ** 2 if card_pixels else _USUAL_PIXELS
    scale = math.sqrt(min(wanted, _MOST_PIXELS) / pixels) / GRAIN
    width, height = (GRAIN * min(max(2, round(side * scale)), 40) for side in image.shape[1::-1])
    return width, height


def shrink(image: Image, size: tuple[int, int]) -> Image:
    # Averaging every pixel would cost as much as decoding; a few dozen samples each are steady enough.
    return cv2.pyrDown(cv2.resize(image, (2 * size[0], 2 * size[1])))


def scaling(source: tuple[int, ...], target: tuple[int, ...]) -> Array:
    """Return the homography between two sizes of one picture, each given by its array's shape."""
    x, y = target[1] / source[1], target[0] / source[0]
    return np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])


@dataclass(frozen=True)
class SegmentedFrame:
    t: float
    image: Image
    thumbnail: Image
    pose: Array  # from the table to the image
    cells: Segmentation

    @cached_property
    def to_thumbnail(self) -> Array:
        return np.asarray(scaling(self.image.shape, self.thumbnail.shape) @ self.pose)

    @cached_property
    def to_cells(self) -> Array:
        return np.asarray(scaling(self.image.shape, self.cells.fingertips.shape) @ self.pose)

    @cached_property
    def from_cells(self) -> Array:
        return np.linalg.inv(self.to_cells)

    @cached_property
    def colours(self) -> Array:
        """The thumbnail as `Colour`s: height × width × 3."""
        colours = cv2.transform(cv2.LUT(self.thumbnail, LOG_LEVELS), _COLOUR_AXES)
        table = cv2.mean(colours[1::CELL, 1::CELL], (self.cells.kinds[..., TABLE] > 0.5).view(np.uint8))
        return cv2.transform(colours, np.column_stack([np.eye(3), np.negative(table[:3])]))

    @cached_property
    def cell_colours(self) -> Array:
        """The mean of `colours` in each of the network's cells."""
        return cv2.resize(self.colours, None, fx=1 / CELL, fy=1 / CELL, interpolation=cv2.INTER_AREA)

    @cached_property
    def table_colour(self) -> Array:
        """The colour of the table round about the cards. Further off there may be floor, or another cloth."""
        kinds = self.cells.kinds
        near_cards = cv2.dilate(kinds[..., CARD], _ROUND_ABOUT) > 0.5
        bare = self.cell_colours[near_cards & (kinds[..., TABLE] > 0.5)]
        return np.median(bare, axis=0) if len(bare) else np.zeros(3, np.float32)

    @property
    def table_coloured(self) -> Array:
        """Whether each pixel of the thumbnail has just that colour."""
        lowest, highest = self.table_colour - OTHER_COLOUR / 2, self.table_colour + OTHER_COLOUR / 2
        return cv2.inRange(self.colours, lowest, highest) > 0

    def colours_at(self, points: Array) -> Array:
        """Sample `colours` at rows × columns of points on the table."""
        return _sample(self.colours, project(self.to_thumbnail, points))

    def kinds_at(self, points: Array) -> Array:
        """Sample the chances of TABLE, CARD, PERSON and HELD in the same way."""
        return _sample(self.cells.kinds, project(self.to_cells, points))

    def in_picture(self, corners: Corners) -> Corners:
        return corners if self.pose is STEADY else warp(corners, self.pose)

    def on_table(self, seen: SeenCard) -> SeenCard:
        if self.pose is STEADY:
            return seen
        return replace(seen, corners=warp(seen.corners, np.linalg.inv(self.pose)))


def _sample(picture: Array, points: Array) -> Array:
    across, down = points.astype(np.float32).transpose(2, 0, 1)
    return cv2.remap(picture, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
