"""Where a game is filmed, and how the camera sees it.

Lengths are in card widths, about 6 cm: x to the right, y towards the camera's side, z up from the table.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from gawp.common._arrays import Array
from synthetic.photos.paint import Bgr

SQUARE = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])
_NEAREST = 2.0  # depth at which a thing is beside the camera and no longer in front of it


@dataclass(frozen=True)
class Room:
    """The camera, the table, the light and the company. The defaults are easy on a referee."""

    size: tuple[int, int] = (1280, 720)
    fps: float = 15
    shutter: float = 1 / 60  # seconds for which it is open, and a moving hand smears
    tilt: float = 15  # degrees from overhead
    distance: float = 3  # of the camera from the layout, in lengths of the layout
    fill: float = 0.72  # share of the picture that the layout spans, in its tighter direction
    elbow_room: tuple[float, float] = (
        5.4,
        4.8,
    )  # from the layout to the table's edge, sideways and lengthways
    squareness: float = 5  # of the table's outline: 2 is an ellipse
    square_on: float = 0  # 1: people face straight across from their edge; 0: they face the layout
    surface: str | None = "wood"
    table_colour: Bgr | None = None  # the surface's mean colour, if it is not left to chance
    exposure: float = 1
    noise: float = 1.5  # grey levels
    flicker: float = 0  # depth of the bands that mains light leaves in a rolling shutter
    drift: float = 0  # how far the exposure wanders
    cast: float = 0  # how far the white balance wanders
    framing: float = 0  # how far the camera zooms in by itself, as a share
    reacts: float = 0  # 1: exposure and white balance make up fully for whatever enters the picture
    hunting: float = 0  # blur of a focus that hunts now and then, in card widths
    shake: float = 0  # pixels by which the camera trembles
    hand_held: float = 0  # share of the picture's width by which the camera sways
    bars: tuple[int, int] = (0, 0)  # black pixels added at each side, and above and below
    seated: bool = False  # people sit in the picture and fidget; otherwise only a reaching arm is seen
    any_build: bool = False  # their proportions, posture and hands vary, and some skin is like the table
    stature: float = 1  # the size of the people, against cards and adults of the usual size
    tremble: float = 0.02  # card widths by which a reaching hand trembles
    skin: float | None = None  # everybody's tone, from 0, the palest, to 1; otherwise each has their own
    sleeves: Bgr | None = None  # everybody wears long sleeves of this colour
    camouflage: bool = False  # bare arms of the table's own colour


class View:
    """A pinhole camera over the bottom side of the table, centred on a layout of that `extent`."""

    def __init__(self, room: Room, extent: Array, turn: float) -> None:
        self.size, self.extent = room.size, extent
        self._half_table, self._squareness = extent / 2 + room.elbow_room, room.squareness
        rotation = cv2.Rodrigues(np.radians([-room.tilt, 0, turn]))[0] * (1, 1, -1)
        shift = np.array([0, 0, room.distance * extent.max()])
        self.position = -rotation.T @ shift
        self._matrix, self._zoom = np.column_stack([rotation, shift]), 1.0
        seen = self.of_table(SQUARE * extent)
        self._zoom = room.fill * (room.size / np.ptp(seen, axis=0)).min()
        x, y = np.divide(room.size, 2) - self._zoom * (seen.min(axis=0) + seen.max(axis=0)) / 2
        self._matrix = np.array([[self._zoom, 0, x], [0, self._zoom, y], [0, 0, 1]]) @ self._matrix
        self.card_pixels = self._zoom / shift[2]

    @property
    def homography(self) -> Array:
        """From the table to the picture."""
        return self._matrix[:, [0, 1, 3]]

    def of_space(self, points: Array) -> tuple[Array, Array]:
        """Where points (n, 3) are in the picture, and how many pixels a card width is at each."""
        seen = points @ self._matrix[:, :3].T + self._matrix[:, 3]
        depth = np.maximum(seen[:, 2], _NEAREST)
        return seen[:, :2] / depth[:, None], self._zoom / depth

    def of_table(self, points: Array) -> Array:
        return self.of_space(np.column_stack([points, np.zeros(len(points))]))[0]

    def out_of_sight(self, direction: float) -> float:
        """How far from the middle the table leaves the picture."""
        distances = np.arange(0, 20, 0.25)
        seen = self.of_table(distances[:, None] * outwards(direction))
        return float(distances[((seen >= 0) & (seen <= self.size)).all(axis=1)].max())

    def table_edge(self, direction: float) -> float:
        """How far from the middle the table ends."""
        return float(1 / np.linalg.norm(outwards(direction) / self._half_table, self._squareness))

    def edge_turn(self, direction: float) -> float:
        """By how many degrees the way straight out over the table's edge differs from that direction."""
        way = outwards(direction) / self._half_table
        x, y = np.sign(way) * np.abs(way / np.abs(way).max()) ** (self._squareness - 1) / self._half_table
        return float((np.degrees(np.arctan2(x, -y)) - direction + 180) % 360 - 180)

    def layout_edge(self, direction: float) -> float:
        """How far out something that comes from that direction first meets the layout."""
        return float(np.abs(outwards(direction)) @ self.extent / 2)


def outwards(direction: float) -> Array:
    """The unit vector towards a seat, which is that many degrees clockwise from the top."""
    return np.array([np.sin(np.radians(direction)), -np.cos(np.radians(direction))])


def outline(centre: Array, degrees: float, aspect: float) -> Array:
    """The corners of a card on the table."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return centre + SQUARE * (1, aspect) @ np.array([[cos, sin], [-sin, cos]])
