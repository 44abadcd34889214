"""The people round the table: how they look, and where their joints are at any time."""

from dataclasses import dataclass, replace
from math import hypot, sqrt

import numpy as np
from numpy.random import Generator

from gawp.common._arrays import Array
from synthetic.photos.decks import random_inks
from synthetic.photos.paint import Bgr, random_colour
from synthetic.videos.room import Room, View, outwards
from synthetic.videos.timeline import RELAXED, Reach, ease

LEFT, RIGHT = -1, 1
HEAD_RADIUS = 1.45
_SKIN_TONES = np.array(
    [(196, 212, 242), (150, 182, 226), (104, 146, 198), (66, 100, 150), (42, 62, 98), (30, 38, 56)]
)
_HAIR = ((22, 20, 22), (28, 38, 58), (40, 70, 115), (95, 160, 200), (35, 75, 165), (170, 170, 172))
_LIKE_THE_TABLE = 0.3  # share of the people of any build whose skin is a shade of its colour

# An adult's measures, in card widths.
_UPPER_ARM, _FOREARM, _HALF_SHOULDERS = 4.9, 4.3, 2.4
_SHOULDER_HEIGHT, _NECK, _STANDING = 4.0, 2.7, 3.2
_KNUCKLES = np.array([(1.42, -0.46), (1.5, -0.15), (1.43, 0.16), (1.28, 0.44)])  # from the wrist; index first
_BONES = np.outer((1.2, 1.33, 1.24, 0.98), (0.45, 0.31, 0.24))
_BENDS = np.array([0.6, 1.5, 2.1])  # radians below level of each bone of a curled finger
_FAN = np.array([-0.22, -0.04, 0.14, 0.36])  # radians by which spread fingers part
_THUMB_OUT = np.array([(0.3, -0.3, 0), (0.75, -0.8, -0.1), (1.15, -1.12, -0.15), (1.5, -1.3, -0.2)])
_THUMB_IN = np.array([(0.3, -0.3, 0), (0.85, -0.66, -0.2), (1.35, -0.74, -0.4), (1.8, -0.6, -0.55)])
_FIDGET_SECONDS = 0.7
_POSTURE_SECONDS = 0.8  # to stand up or lean in


@dataclass(frozen=True)
class Looks:
    size: float  # 1 is an adult
    skin: Bgr
    hair: Bgr
    shirt: Bgr
    stripes: Bgr | None
    sleeve: float  # share of the forearm that it covers
    watch: bool
    build: float  # thickness of the arms; 1 is a stout sleeve
    elbows: float  # from 0, tucked in, to 1, stuck out
    folds: bool  # the sleeves have creases across them
    fingers: float  # how far they curl to grip; 1 is a fist's half
    height: float = 1  # of the shoulders above the table, against the usual
    breadth: float = 1  # of the shoulders, likewise
    girth: float = 1  # and of the trunk
    lean: float = 0.8  # share of a long reach that is made up by leaning forward
    twist: float = 1  # how far a shoulder comes round for it
    hand: float = 1  # its length, against that of a usual hand on such an arm
    splay: float = 0  # how far the fingers stay spread, whatever they do
    relief: float = 1  # how much darker a limb is at its edges; 0 is as flat as under a soft light
    thumbs: int = 1  # -1 puts each on the wrong side of its hand


def random_looks(rng: Generator, room: Room, table: Bgr) -> Looks:
    tone = (rng.random() if room.skin is None else room.skin) * (len(_SKIN_TONES) - 1)
    skin = [np.interp(tone, range(len(_SKIN_TONES)), channel) for channel in _SKIN_TONES.T]
    shirt = random_inks(rng)[rng.integers(3)] if rng.random() < 0.45 else random_colour(rng)
    plain = room.camouflage or room.sleeves or rng.random() < 0.7
    looks = Looks(
        size=rng.uniform(0.72, 1.02) * room.stature,
        skin=table if room.camouflage else tuple((skin * rng.uniform(0.95, 1.05, 3)).tolist()),
        hair=_HAIR[rng.integers(len(_HAIR))],
        shirt=table if room.camouflage else room.sleeves or shirt,
        stripes=None if plain else random_inks(rng)[rng.integers(3)],
        sleeve=0 if room.camouflage else 0.97 if room.sleeves else rng.choice([0, 0, 0.5, 0.9, 0.97]),
        watch=rng.random() < 0.25,
        build=rng.uniform(0.68, 1.05),
        elbows=rng.random() ** 1.5,
        folds=rng.random() < 0.4,
        fingers=rng.uniform(0.2, 1.3),
    )
    return _of_any_build(rng, looks, table) if room.any_build else looks


def _of_any_build(rng: Generator, looks: Looks, table: Bgr) -> Looks:
    """Skin is often much like wood, and a hand of the table's hue is easily taken for a shadow."""
    shade = np.multiply(table, rng.uniform(0.45, 1.25) * np.exp(rng.normal(0, 0.09, 3))).clip(8, 245)
    return replace(
        looks,
        skin=tuple(shade.tolist()) if rng.random() < _LIKE_THE_TABLE else looks.skin,
        fingers=1.3 * rng.random() ** 1.7,
        height=rng.uniform(0.5, 1.2),
        breadth=rng.uniform(0.8, 1.2),
        girth=rng.uniform(0.9, 1.6),
        lean=rng.uniform(0.25, 0.9),
        twist=rng.uniform(0, 1.1),
        hand=rng.uniform(0.9, 1.35),
        splay=rng.choice([0, rng.uniform(0, 0.9)]),
        relief=1.2 * rng.random() ** 1.5,
    )


@dataclass(frozen=True)
class Arm:
    """Joints, each x, y and z."""

    shoulder: Array
    elbow: Array
    wrist: Array
    fingers: Array  # (5, 4, 3): the thumb first, each from its root to its tip
    heading: Array  # the unit vector along the hand, on the table


@dataclass(frozen=True)
class Body:
    hips: Array  # (2, 3), where the trunk passes the height of the table
    head: Array
    arms: dict[int, Arm]


class _Fidget:
    """A value that holds still, and every few seconds moves to another."""

    def __init__(self, rng: Generator, spread: Array) -> None:
        self._period, self._phase = rng.uniform(2.5, 7), rng.uniform(0, 7)
        self._values = rng.uniform(-1, 1, (32, len(spread))) * spread

    def __call__(self, t: float) -> Array:
        step, since = divmod(t + self._phase, self._period)
        old, new = self._values[int(step - 1) % 32], self._values[int(step) % 32]
        return new if since >= _FIDGET_SECONDS else old + ease(since / _FIDGET_SECONDS) * (new - old)


class Person:
    """Somebody at the table's edge, or just out of the picture if the room's people are not `seated`."""

    def __init__(self, direction: float, looks: Looks, room: Room, view: View, rng: Generator) -> None:
        self.direction, self.looks, self._room, self._view = direction, looks, room, view
        self._back = direction + room.square_on * view.edge_turn(direction)  # the way that their back faces
        self.out, self.right = outwards(self._back), outwards(self._back - 90)
        edge = view.table_edge(direction) if room.seated else view.out_of_sight(direction) + 4.6
        self._place = edge * outwards(direction)
        self.reaches: dict[int, list[Reach]] = {LEFT: [], RIGHT: []}
        self.standing: list[tuple[float, float]] = []
        self.peering: list[tuple[float, float]] = []
        self.better_hand = RIGHT if rng.random() < 0.8 else LEFT
        self.shows_winnings = rng.random() < 0.5
        restless = rng.uniform(0.5, 1) * room.seated
        self._hand_fidgets = {
            side: _Fidget(rng, restless * np.array([0.7, 0.7, 0, 0.3, 0.3, 0])) for side in self.reaches
        }
        self._sway = _Fidget(rng, restless * np.array([0.8, 0.8]))
        forward, apart = rng.uniform((0.8, 1.2), (2.6, 3.2)) if room.any_build else (2.2, 1.9)
        self._rests = {
            side: np.array([*self.spot(forward, apart * side * looks.size), 0.1, *RELAXED])
            for side in self.reaches
        }

    def spot(self, forward: float, right: float) -> Array:
        """A point on the table, from the edge in front of them."""
        return self._place - forward * self.out + right * self.right

    def rest(self, side: int, t: float) -> Array:
        return self._rests[side] + self._hand_fidgets[side](t)

    def free_from(self, side: int) -> float:
        return max((reach.end for reach in self.reaches[side]), default=-np.inf)

    def reach_at(self, side: int, t: float) -> Reach | None:
        return next((reach for reach in reversed(self.reaches[side]) if reach.start < t < reach.end), None)

    def hand(self, side: int, t: float) -> Array:
        reach = self.reach_at(side, t)
        if reach is None:
            return self.rest(side, t)
        pose = reach.pose(t)
        pose[:2] += self._room.tremble * np.sin(t * np.array([11, 7]) + self.direction)
        return pose

    def posture(self, t: float) -> Array:
        """All that `body` depends on: each hand's pose, the trunk's sway, and standing and peering."""
        spells = [
            max((ease(min(t - start, end - t) / _POSTURE_SECONDS) for start, end in spell), default=0)
            for spell in (self.standing, self.peering)
        ]
        return np.concatenate([self.hand(LEFT, t), self.hand(RIGHT, t), self._sway(t), spells])

    def body(self, posture: Array) -> Body:
        hands = {LEFT: posture[:6], RIGHT: posture[6:12]}
        sway, standing, peering, size = posture[12:14], posture[14], posture[15], self.looks.size
        seat = self.spot(-1.7, 0)
        chest = seat + sway - (1.5 * standing + 5 * peering) * self.out
        for pose in hands.values():
            way = pose[:2] - seat
            chest = chest + way * self.looks.lean * max(0, 1 - size * (_UPPER_ARM + _FOREARM) / hypot(*way))
        height = size * (_SHOULDER_HEIGHT * self.looks.height + _STANDING * standing)
        height = height if self._room.seated else 2.0
        head_height = height + size * _NECK
        head = chest - 0.9 * self.out
        # People keep their heads out of the camera's way, unless they forget themselves and peer.
        back = max(self._too_near(head, head_height, peering), self._too_near(chest, height, peering), 0)
        chest = chest + back * self.out if self._room.seated else seat
        arms = {}
        for side, pose in hands.items():
            way = pose[:2] - chest
            # The radians by which the shoulder comes round.
            twist = self.looks.twist * min(max(hypot(*way) / size / 4 - 1.4, 0), 0.8)
            swing = np.cos(twist) * side * self.right - np.sin(twist) * self.out
            shoulder = np.array([*(chest + size * _HALF_SHOULDERS * self.looks.breadth * swing), height])
            arms[side] = self._arm(side, shoulder, pose)
        hips = [(*(seat + back * self.out / 2 + side * size * 1.4 * self.right), 0.6) for side in hands]
        return Body(np.array(hips), np.array([*(head + back * self.out), head_height]), arms)

    def _too_near(self, spot: Array, height: float, peering: float) -> float:
        """How far a head there must draw back, not to hide the layout."""
        camera = self._view.position
        enlargement = camera[2] / max(camera[2] - height, 2)
        under = camera[:2] @ self.out
        clear = self._view.layout_edge(self._back) + 0.6 - 2 * peering
        return under + (clear - under) / enlargement + HEAD_RADIUS * self.looks.size - spot @ self.out

    def _arm(self, side: int, shoulder: Array, pose: Array) -> Arm:
        size = self.looks.size
        way = pose[:2] - shoulder[:2] - (0.3 + 3 * self.looks.elbows) * side * self.right
        heading = way / hypot(*way)
        across = side * self.looks.thumbs * np.array([-heading[1], heading[0], 0])
        axes = size * np.array([(*heading, 0), across, (0, 0, 1)])
        curl, spread, pointing = pose[3:]
        curl, spread = curl * max(self.looks.fingers, pointing), spread + self.looks.splay
        fingers = self.looks.hand * _fingers(curl, spread, pointing) @ axes
        tips = fingers[1:3, 3]
        wrist = pose[:3] - (tips[0] if pointing > 0.5 else tips.mean(axis=0)) + 0.25 * axes[0]
        wrist[2] = max(wrist[2], 0.35)
        return Arm(shoulder, self._elbow(side, shoulder, wrist), wrist, fingers + wrist, heading)

    def _elbow(self, side: int, shoulder: Array, wrist: Array) -> Array:
        """Out and down from the line between them. An arm that is too short for the job is straight."""
        upper, lower = self.looks.size * _UPPER_ARM, self.looks.size * _FOREARM
        span = float(np.linalg.norm(wrist - shoulder))
        along = (wrist - shoulder) / span
        part = (upper**2 - lower**2 + span**2) / (2 * span)
        sideways = (0.15 + 1.6 * self.looks.elbows) * side * self.right
        bend = np.array([*(sideways + 0.3 * self.out), -0.75])
        bend -= (bend @ along) * along
        elbow = shoulder + part * along + sqrt(max(upper**2 - part**2, 0.1)) * bend / np.linalg.norm(bend)
        elbow[2] = max(elbow[2], 0.6)
        return elbow


def _fingers(curl: float, spread: float, pointing: float) -> Array:
    """Their joints from the wrist: along the hand, towards the little finger, and up."""
    bends = np.outer(curl * np.array([1 - pointing, 1, 1.05, 1.15]), _BENDS)
    fan, level = spread * _FAN[:, None], _BONES * np.cos(bends)
    steps = np.stack([level * np.cos(fan), level * np.sin(fan), -_BONES * np.sin(bends)], axis=2)
    joints = np.zeros((5, 4, 3))
    joints[1:, :, :2] = _KNUCKLES[:, None]
    joints[1:, 1:] += steps.cumsum(axis=1)
    joints[0] = _THUMB_IN + np.clip(spread, 0, 1) * (_THUMB_OUT - _THUMB_IN)
    return joints
