"""What a cheap camera makes of the stage: its light, its movement, its automatics and its noise."""

import cv2
import numpy as np

from gawp.common._arrays import Array, Image
from synthetic.photos.paint import filled
from synthetic.videos.room import Room, View
from synthetic.videos.timeline import Timeline

_BUMP_SECONDS = 0.2
_SWAY_RATES = np.array([[0.7, 0.9, 0.5], [1.9, 1.5, 1.3], [5.3, 6.1, 4.3]])  # radians a second: x, y, turn
_SWAY_SHARES = np.array([[0.65], [0.27], [0.08]])
_REACTION_SECONDS = 0.5  # of exposure and white balance
_HUNT_EVERY, _HUNT_SECONDS = 5.0, 1.2
_FRAMING_RATE, _CAST_RATE = 0.5, 0.6  # radians a second
_STEADY_LAMP = np.array([1, 1, 1, 0, 0])
_DOWN, _ACROSS = np.mgrid[-0.5:0.5:36j, -0.5:0.5:64j]


class Webcam:
    """Exposure and white balance remember earlier frames, so a room that `reacts` is filmed in order."""

    def __init__(self, room: Room, view: View, timeline: Timeline, seed: int) -> None:
        self._room, self._view, self._timeline, self._seed = room, view, timeline, seed
        rng = np.random.default_rng([seed, 7])
        self._phases = rng.uniform(0, 2 * np.pi, _SWAY_RATES.shape)
        self._hunts = rng.uniform(1.5, _HUNT_EVERY - _HUNT_SECONDS, 64)
        grain = rng.standard_normal((room.size[1] + 64, room.size[0], 3), np.float32) * room.noise
        self._grain = grain.round().astype(np.int8)
        self._first: Array | None = None  # the mean colour that the automatics try to keep
        self._metered, self._metered_at = np.ones(3), np.inf

    @property
    def margin(self) -> int:
        """How many pixels beyond its first view it may come to see."""
        return round(0.06 * self._room.size[0]) if self._room.hand_held or self._timeline.bumps else 0

    def movement(self, t: float) -> Array:
        """The affine map from its first view to the present one."""
        width, height = self._room.size
        sway = (_SWAY_SHARES * np.sin(_SWAY_RATES * t + self._phases)).sum(axis=0) * (1, 1, 60)
        x, y, degrees = sum(
            (jolt * np.clip((t - start) / _BUMP_SECONDS, 0, 1) for start, jolt in self._timeline.bumps),
            self._room.hand_held * sway,
        )
        zoom = 1 + self._room.framing * (1 - np.cos(_FRAMING_RATE * max(t, 0))) / 2
        moved = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, zoom)
        moved[:, 2] += x * width, y * width
        return moved

    def shoot(self, scene: Image, t: float) -> Image:
        """`scene` has the `margin`, and is left as it is."""
        room, rng = self._room, np.random.default_rng([self._seed, 3, round(1000 * abs(t))])
        if any(start <= t < end for start, end in self._timeline.covers):
            picture = filled(*room.size, (14, 17, 34))
        else:
            picture = self._focus(self._light(self._aim(scene, t, rng), t), t)
        picture = cv2.add(picture, self._grain[rng.integers(64) :][: len(picture)], dtype=cv2.CV_8U)
        sides, ends = room.bars
        return (
            cv2.copyMakeBorder(picture, ends, ends, sides, sides, cv2.BORDER_CONSTANT)
            if sides or ends
            else picture
        )

    def _aim(self, scene: Image, t: float, rng: np.random.Generator) -> Image:
        if not (self.margin or self._room.shake or self._room.framing):
            return scene
        moved = self.movement(t)
        moved[:, 2] += rng.normal(0, self._room.shake, 2) - moved[:, :2].sum(axis=1) * self.margin
        return cv2.warpAffine(scene, moved, self._room.size, borderMode=cv2.BORDER_REPLICATE)

    def _light(self, picture: Image, t: float) -> Image:
        room, timeline = self._room, self._timeline
        lamp = next((gains for start, gains in reversed(timeline.lamps) if start <= t), _STEADY_LAMP)
        gain = room.exposure * (1 + room.drift * np.sin(t * 0.9) * np.cos(t * 0.23))
        gain *= (1 + lamp[3] * _ACROSS + lamp[4] * _DOWN) * (1 + room.flicker * np.sin(9 * _DOWN + 23 * t))
        for start, end, centre in timeline.shadows:
            if start < t < end:
                x, y = self._view.of_table(centre[None])[0] / room.size - 0.5
                inside = np.clip((0.3 - np.hypot(_ACROSS - x, (_DOWN - y) * 0.6)) / 0.12, 0, 1)
                gain *= 1 - 0.4 * min(1, (t - start) / 0.4, (end - t) / 0.4) * inside
        colour = lamp[:3] * self._automatics(picture, lamp[:3], t)
        colour = colour * np.exp(room.cast * np.sin(_CAST_RATE * t) * np.array([1, 0, -1]))
        if np.ptp(gain) == 0:
            gains = gain[0, 0] * colour
            return picture if (gains == 1).all() else cv2.transform(picture, np.diag(gains))
        field = (128 * gain[..., None] * colour).round().clip(0, 255).astype(np.uint8)
        return cv2.multiply(picture, cv2.resize(field, room.size), scale=1 / 128)

    def _automatics(self, picture: Image, lamp: Array, t: float) -> Array:
        """Gains that chase the picture's mean colour back to what it first was."""
        if not self._room.reacts:
            return np.ones(3)
        mean = picture[::16, ::16].mean(axis=(0, 1)) * lamp + 20
        if t < self._metered_at:
            self._first = self._metered = mean
        else:
            self._metered = mean + (self._metered - mean) * np.exp((self._metered_at - t) / _REACTION_SECONDS)
        self._metered_at = t
        return (self._first / self._metered) ** self._room.reacts

    def _focus(self, picture: Image, t: float) -> Image:
        spell, since = divmod(t, _HUNT_EVERY)
        part = (since - self._hunts[int(spell) % len(self._hunts)]) / _HUNT_SECONDS
        # It overshoots, passes back through focus, and overshoots by less.
        blur = self._room.hunting * self._view.card_pixels * abs(np.sin(2 * np.pi * part)) * (1.2 - part)
        if not 0 < part < 1 or blur < 0.4:
            return picture
        return cv2.GaussianBlur(picture, (0, 0), blur)
