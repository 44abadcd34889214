"""One observation for each frame: the same for a grid and for piles."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

import cv2
import numpy as np

from gawp.common import Array, Image
from gawp.reading import Profile
from gawp.tracking._camera import CameraMotion, detail_of, relocate
from gawp.tracking._frame import SegmentedFrame, scaling, shrink, thumbnail_size
from gawp.tracking._hands import Hands
from gawp.tracking._inventory import CALM_SECONDS, REST_SECONDS, Inventory
from gawp.tracking._observation import Hand, Observation
from gawp.tracking._places import TRACE
from gawp.tracking._reader import Reader
from gawp.tracking._segmenter import PERSON, segment
from gawp.tracking._shapes import reach, typical_size

_BUSY_SECONDS = 0.055  # between looks: every frame at 15 fps, every other one at 30
_IDLE_SECONDS = 0.19  # the same while nothing stirs near the cards; no hand gets to one and grips it so fast
_APPROACHING = 3.0  # card sizes from a card, within which a moving hand is worth every frame
_STIRRING = 2.5  # card sizes a second: a hand that fidgets is slower, and one that reaches far quicker
_RESCALED = 0.2  # logarithm by which the cards' size must change for the thumbnail to be resized
_DARK_LEVELS = 14  # the brightest part of a picture in which nothing can be read
_BLANK_DETAIL = 14  # the strongest edge, in levels of `detail_of`, that noise makes on a covered lens
# How long the background takes to follow the picture: where the network sees nobody, and a person.
_TABLE_SECONDS, _PERSON_SECONDS = 1.0, 30.0


class Tracker:
    """With `hands` False it reports none, which shows what the referee can do from the cards alone."""

    def __init__(self, profile: Profile | None = None, hands: bool = True) -> None:
        self._profile, self._with_hands = profile, hands
        self._keys = count(1)  # they outlast a reset, so that no new card is taken for an old one
        self._scene: _Scene | None = None

    def reset(self) -> None:
        self._scene = None

    def use_profile(self, profile: Profile | None) -> None:
        self._profile = profile
        if self._scene:
            self._scene.reader.use_profile(profile)

    @property
    def next_look(self) -> float:
        """The earliest time of a frame that is worth looking at."""
        if not (scene := self._scene):
            return -math.inf
        return scene.t + (_BUSY_SECONDS if scene.t - scene.stirred_at < CALM_SECONDS else _IDLE_SECONDS)

    def wants(self, t: float) -> bool:
        """Return whether a frame at that time is worth looking at. So is one of another recording."""
        return not (self._scene and self._scene.t <= t < self.next_look)

    def observe(self, t: float, image: Image) -> Observation:
        self._scene = self._scene or _Scene(t, image, Reader(self._profile), self._keys)
        seen = self._scene.observe(t, image)
        return seen if self._with_hands else replace(seen, hands=())


class _Scene:
    def __init__(self, t: float, image: Image, reader: Reader, keys: Iterator[int]) -> None:
        self.t = self.stirred_at = t
        self.reader = reader
        self._inventory, self._camera, self._hands = Inventory(reader, keys), CameraMotion(), Hands()
        self._fingertips: dict[int, complex] = {}
        self._shape = image.shape
        reader.survey(t, image)
        self._card_pixels = typical_size([seen.corners for seen in reader.table.cards])
        self._background: Array = shrink(image, thumbnail_size(image, self._card_pixels)).astype(np.float32)
        self._background_pose = self._camera.pose

    def observe(self, t: float, image: Image) -> Observation:
        step, self.t = t - self.t, t
        thumbnail = shrink(image, thumbnail_size(image, self._card_pixels))
        detail = detail_of(thumbnail)
        blank = bool(self._inventory.places) and np.ptp(detail) < 2 * _BLANK_DETAIL
        if thumbnail.max() < _DARK_LEVELS or (blank and not self._is_bare_table(thumbnail)):
            return self._report(image, (), blind=True)
        if image.shape != self._shape:
            self._camera.aim(scaling(self._shape, image.shape) @ self._camera.pose)
            self._background_pose, self._shape = self._camera.pose, image.shape
        shrinking = scaling(image.shape, thumbnail.shape)
        self._camera.follow(detail, shrinking)
        self._align_background(shrinking, thumbnail)
        cells = segment(thumbnail, cv2.convertScaleAbs(self._background))
        frame = SegmentedFrame(t, image, thumbnail, self._camera.pose, cells)
        mask = self._inventory.mask(frame)
        hands = self._hands.update(frame, mask)
        self._inventory.observe(frame, hands, mask)
        if self.reader.surveyed_at == t or self._inventory.survey_due(t):
            frame = self._survey(frame)
        self._inventory.read(frame)
        self._camera.renew(t, detail, cells.kinds)
        self._refresh_background(frame, mask, step)
        self._note_stirring(frame, hands, step)
        return self._report(image, hands)

    def _report(self, image: Image, hands: tuple[Hand, ...], blind: bool = False) -> Observation:
        return Observation(
            self.t,
            (image.shape[1], image.shape[0]),
            tuple(place.report(blind) for place in self._inventory.places),
            hands,
            self._camera.pose,
            blind,
            not blind and self._inventory.pending(self.t),
            self.reader.surveyed_at,
            self.reader.table,
        )

    def _is_bare_table(self, thumbnail: Image) -> bool:
        """Return whether a picture with no detail has the table's colour, and so is not a covered lens."""
        table = np.median(self._background[::4, ::4].reshape(-1, 3), axis=0)
        return bool(np.abs(np.log((np.array(cv2.mean(thumbnail)[:3]) + 1) / (table + 1))).max() < _RESCALED)

    def _survey(self, frame: SegmentedFrame) -> SegmentedFrame:
        """Read the whole picture. Returns the frame, with another pose if the camera proves to have moved."""
        if self.reader.surveyed_at < frame.t:
            self.reader.survey(frame.t, frame.image)
        inventory, found = self._inventory, self.reader.table.cards
        if inventory.upheaval:
            before = [(place.card, place.corners) for place in inventory.places]
            if (pose := relocate(before, [(seen.card, seen.corners) for seen in found])) is not None:
                self._camera.aim(pose)
                frame = replace(frame, pose=pose)
        inventory.audit(frame)
        return frame

    def _align_background(self, shrinking: Array, thumbnail: Image) -> None:
        size, pose = thumbnail.shape[1::-1], self._camera.pose
        if self._background.shape != thumbnail.shape:
            self._background = cv2.resize(self._background, size)
        if pose is not self._background_pose:
            step = shrinking @ pose @ np.linalg.inv(shrinking @ self._background_pose)
            moved = thumbnail.astype(np.float32)  # for whatever has come into view
            cv2.warpPerspective(self._background, step, size, moved, borderMode=cv2.BORDER_TRANSPARENT)
            self._background, self._background_pose = moved, pose

    def _refresh_background(self, frame: SegmentedFrame, cards: Array, seconds: float) -> None:
        """Let new light and cards into the background, and people only very slowly.

        Where the table shows in the place of one of the `cards`, it comes in whatever the network sees.
        Against a card that has gone, bare wood looks like a hand, and so would be kept out for good.
        """
        size = frame.thumbnail.shape[1::-1]
        people = cv2.dilate(frame.cells.kinds[..., PERSON:].sum(axis=2), np.ones((3, 3))) > 0.3
        rates = np.where(people, seconds / _PERSON_SECONDS, min(1.0, seconds / _TABLE_SECONDS))
        rate = cv2.resize(rates.astype(np.float32).clip(0, 1), size)
        rate[(cv2.resize(cards, size) > TRACE) & frame.table_coloured] = min(1.0, seconds / CALM_SECONDS)
        self._background = cv2.blendLinear(
            self._background, frame.thumbnail.astype(np.float32), 1 - rate, rate
        )

    def _note_stirring(self, frame: SegmentedFrame, hands: tuple[Hand, ...], seconds: float) -> None:
        """Decide how soon to look again, and at what scale."""
        inventory, known = self._inventory, self._inventory.known
        card = typical_size(known)
        before, self._fingertips = (
            self._fingertips,
            {h.key: complex(*h.position) for h in hands if h.position},
        )
        moving = (
            (tip.real, tip.imag)
            for key, tip in self._fingertips.items()
            if card and abs(tip - before.get(key, math.inf)) > _STIRRING * card * seconds
        )
        # Won cards lie among their owner's hands, which are never still.
        inner = [place.corners for place in inventory.places if place.hidden_for(frame.t) < REST_SECONDS]
        if (
            any(
                place.moved_at == frame.t and place.hidden_for(frame.t) < 2 * REST_SECONDS
                for place in inventory.places
                if place.hidden
            )
            or inventory.pending(frame.t)
            or any(reach(tip, corners) < _APPROACHING for tip in moving for corners in inner)
        ):
            self.stirred_at = frame.t
        if card:
            card *= math.sqrt(abs(np.linalg.det(frame.pose[:2, :2]))) / abs(frame.pose[2, 2])
            if not self._card_pixels or abs(math.log(card / self._card_pixels)) > _RESCALED:
                self._card_pixels = card
