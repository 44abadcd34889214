"""Draws the frames of a game: the table, the arms, the light and the sensor."""

from dataclasses import dataclass

import cv2
import numpy as np

from gawp._arrays import Array, Image
from gawp.reading._geometry import project
from synthetic.photos import clutter
from synthetic.photos.decks import Deck, back, face
from synthetic.photos.paint import filled, lay
from synthetic.photos.surfaces import random_surface
from synthetic.videos.games_timeline import BACK, Reach, Timeline, outwards

_SQUARE = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])
_TABLE_SPAN = 26  # card widths of table that are textured; beyond them it is mirrored
_BUMP_SECONDS = 0.2
_SHUTTER_SECONDS = 1 / 60
_ARM_MARGIN = 30  # sprite pixels round an arm, for its shadow


@dataclass(frozen=True)
class Room:
    """The camera, the table and the light."""

    size: tuple[int, int] = (1280, 720)
    fps: float = 15
    tilt: float = 15  # degrees from overhead
    fill: float = 0.72  # share of the picture that the grid spans, in its tighter direction
    surface: str | None = "wood"
    exposure: float = 1
    noise: float = 1.5  # grey levels
    flicker: float = 0  # depth of the bands that mains light leaves in a rolling shutter
    drift: float = 0  # how far the exposure wanders
    shake: float = 0  # pixels by which the camera trembles
    tremble: float = 0.02  # card widths by which a hand trembles
    camouflage: bool = False  # bare arms of the table's own colour


class Stage:
    def __init__(self, room: Room, deck: Deck, extent: Array, seed: int) -> None:
        self.room, self.deck, self.seed = room, deck, seed
        rng = np.random.default_rng([seed, 1])
        self._view = _aim(room, extent, turn=rng.normal(0, 2))
        self._texture = random_surface(rng, 800, 800, room.surface)
        self._grain = np.empty((room.size[1] + 64, room.size[0], 3), np.int8)
        self._grain[:] = np.round(rng.standard_normal(self._grain.shape, np.float32) * room.noise)
        width = np.ptp(project(self._view, _SQUARE)[:, 0])
        self._sprite_width = int(np.clip(1.3 * width, 32, 300))
        self._sprites = {BACK: back(deck, rng, self._sprite_width)}
        self._arms: dict[float, tuple[Image, float]] = {}
        self._surface: tuple[bytes, Image] | None = None
        self._table: tuple[object, Image] | None = None

    def view(self, timeline: Timeline, t: float) -> Array:
        """The homography from the table to the picture."""
        width, height = self.room.size
        x, y, degrees = sum(
            (jolt * np.clip((t - start) / _BUMP_SECONDS, 0, 1) for start, jolt in timeline.bumps), np.zeros(3)
        )
        moved = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
        moved[:, 2] += x * width, y * width
        return np.vstack([moved, (0, 0, 1)]) @ self._view

    def outline(self, centre: Array, degrees: float) -> Array:
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        return centre + _SQUARE * (1, self.deck.aspect) @ np.array([[cos, sin], [-sin, cos]])

    def off_stage(self, timeline: Timeline, t: float, start: Array, direction: float) -> tuple[Array, str]:
        """Where a hand going from `start` to its seat is out of sight, and the edge that it crosses."""
        width, height = self.room.size
        steps = start + np.arange(0, 14, 0.25)[:, None] * outwards(direction)
        x, y = project(self.view(timeline, t), steps).T
        beyond = np.stack([-y, x - width, y - height, -x], axis=1)
        outside = np.flatnonzero(beyond.max(axis=1) > 0)
        step = outside[0] if len(outside) else -1
        return steps[step] + 1.6 * outwards(direction), ("top", "right", "bottom", "left")[
            beyond[step].argmax()
        ]

    def draw(self, timeline: Timeline, t: float) -> Image:
        if any(start <= t < end for start, end in timeline.covers):
            return self._sense(filled(*self.room.size, (14, 17, 34)), t)
        view = self.view(timeline, t)
        picture = self._still_life(timeline, t, view).copy()
        for reach in timeline.reaches:
            if reach.times[0] < t < reach.times[-1]:
                self._draw_reach(picture, reach, t, view)
        return self._sense(self._light(picture, timeline, t, view), t)

    def _still_life(self, timeline: Timeline, t: float, view: Array) -> Image:
        if not self._surface or self._surface[0] != view.tobytes():
            scale = _TABLE_SPAN / len(self._texture)
            onto_table = np.array([[scale, 0, -_TABLE_SPAN / 2], [0, scale, -_TABLE_SPAN / 2], [0, 0, 1]])
            top = cv2.warpPerspective(
                self._texture, view @ onto_table, self.room.size, borderMode=cv2.BORDER_REFLECT
            )
            self._surface = view.tobytes(), top
        cards = timeline.lying(t)
        state = view.tobytes(), [id(card) for card in cards]
        if not self._table or self._table[0] != state:
            picture = self._surface[1].copy()
            for card in cards:
                lay(
                    picture,
                    self._sprite(card.colours),
                    project(view, self.outline(card.centre, card.degrees)),
                    0.3,
                )
            self._table = state, picture
        return self._table[1]

    def _sprite(self, colours: str) -> Image:
        if colours not in self._sprites:
            self._sprites[colours] = face(self.deck, colours, self._sprite_width)
        return self._sprites[colours]

    def _draw_reach(self, picture: Image, reach: Reach, t: float, view: Array) -> None:
        tip = reach.tip(t) + self.room.tremble * np.sin(t * np.array([11, 7]) + reach.direction)
        for index, card in enumerate(card for card in reach.carried if card.start <= t < card.end):
            corners = project(view, self.outline(tip + 0.08 * index, card.degrees))
            lay(picture, self._sprite(card.colours), corners, 0.4)
        sprite, width = self._arm(reach.direction)
        here, behind, aside, was = project(
            view,
            np.array(
                [tip, tip + outwards(reach.direction), tip + outwards(90), reach.tip(t - _SHUTTER_SECONDS)]
            ),
        )
        along = (behind - here) / np.linalg.norm(behind - here)
        across = np.array([along[1], -along[0]])
        scale = width * np.linalg.norm(aside - here) / sprite.shape[1]
        smear = np.abs(np.array([across, along]) @ (here - was)) / scale
        sprite = cv2.blur(sprite, (1 + int(smear[0]), 1 + int(smear[1])))
        box = (_SQUARE + np.array([0, 0.5])) * sprite.shape[1::-1] - (0, _ARM_MARGIN + 14)
        lay(picture, sprite, here + scale * box @ np.array([across, along]))

    def _arm(self, direction: float) -> tuple[Image, float]:
        """An arm with its soft shadow, long enough to leave any picture, and its width in card widths."""
        if direction not in self._arms:
            rng = np.random.default_rng([self.seed, 2, round(direction) % 360])
            sprite, width = clutter.arm(rng)
            sprite = np.pad(sprite[::2, ::2], ((0, 500), (0, 0), (0, 0)), mode="edge")
            if self.room.camouflage:
                roundness = 1.03 - 0.2 * np.linspace(-1, 1, sprite.shape[1])[:, None] ** 2
                sprite[..., :3] = (np.mean(self._texture, axis=(0, 1)) * roundness).clip(0, 255)
            sprite = np.pad(sprite, ((_ARM_MARGIN, 0), (_ARM_MARGIN,) * 2, (0, 0)), mode="edge")
            solid = cv2.GaussianBlur(sprite[..., 3] / np.float32(255), (0, 0), 0.7)
            shade = np.roll(cv2.GaussianBlur(solid, (0, 0), rng.uniform(2, 7)), rng.integers(-16, 17), axis=1)
            opacity = solid + (1 - solid) * shade * rng.uniform(0.15, 0.45)
            sprite[..., :3] = sprite[..., :3] * (solid / opacity.clip(1e-3))[..., None]
            sprite[..., 3] = 255 * opacity
            self._arms[direction] = sprite, width * sprite.shape[1] / (sprite.shape[1] - 2 * _ARM_MARGIN)
        return self._arms[direction]

    def _light(self, picture: Image, timeline: Timeline, t: float, view: Array) -> Image:
        room = self.room
        lamp = next(
            (gains for start, gains in reversed(timeline.lamps) if start <= t), np.array([1, 1, 1, 0, 0])
        )
        y, x = np.mgrid[-0.5:0.5:36j, -0.5:0.5:64j]
        gain = (
            room.exposure
            * (1 + room.drift * np.sin(t * 0.9) * np.cos(t * 0.23))
            * (1 + lamp[3] * x + lamp[4] * y)
        )
        gain *= 1 + room.flicker * np.sin(9 * y + 23 * t)
        for start, end, centre in timeline.shadows:
            depth = 0.4 * np.clip(min(t - start, end - t) / 0.4, 0, 1)
            at = project(view, centre) / room.size - 0.5
            gain *= 1 - depth * np.clip((0.3 - np.hypot(x - at[0], (y - at[1]) * 0.6)) / 0.12, 0, 1)
        gains = gain[..., None] * lamp[:3]
        if np.ptp(gain) == 0:
            return picture if (gains == 1).all() else cv2.transform(picture, np.diag(gains[0, 0]))
        field = cv2.resize((128 * gains).round().clip(0, 255).astype(np.uint8), room.size)
        return cv2.multiply(picture, field, scale=1 / 128)

    def _sense(self, picture: Image, t: float) -> Image:
        rng = np.random.default_rng([self.seed, 3, round(t * 1000)])
        if self.room.shake:
            shift = np.column_stack([np.eye(2), rng.normal(0, self.room.shake, 2)])
            picture = cv2.warpAffine(picture, shift, self.room.size, borderMode=cv2.BORDER_REPLICATE)
        if not self.room.noise:
            return picture
        return cv2.add(picture, self._grain[rng.integers(64) :][: len(picture)], dtype=cv2.CV_8U)


def _aim(room: Room, extent: Array, turn: float) -> Array:
    """A camera on the bottom side of the table, centred on a grid of that width and height."""
    rotation = cv2.Rodrigues(np.radians([-room.tilt, 0, turn]))[0]
    view = np.column_stack([rotation[:, :2], (0, 0, 3 * extent.max())])
    seen = project(view, _SQUARE * extent)
    zoom = room.fill * (room.size / np.ptp(seen, axis=0)).min()
    shift = np.divide(room.size, 2) - zoom * (seen.min(axis=0) + seen.max(axis=0)) / 2
    return np.array([[zoom, 0, shift[0]], [0, zoom, shift[1]], [0, 0, 1]]) @ view
