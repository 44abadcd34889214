"""Puts a moment of a game together: the table, the cards on it, the people and their shadows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import cos, degrees, pi, sin

import cv2
import numpy as np

from gawp.common._arrays import Array, Image
from synthetic.photos.decks import Deck, back, face
from synthetic.photos.paint import blend, clouds, filled, lay, random_colour
from synthetic.videos.figures import Figures, Layer
from synthetic.videos.people import HEAD_RADIUS, Arm, Body, Person
from synthetic.videos.room import Room, View, outline, outwards
from synthetic.videos.timeline import BACK, Carried, Lying, Timeline, ease

_TABLE_SPAN = 26  # card widths of table that are textured; beyond them it is mirrored
_SHADOW_SHRINK = 4  # shadows are soft, so they are drawn this many times smaller
_SETTLE_SECONDS = 0.16  # for a card to pass between the table and a grip
_TURN_SECONDS = 0.2  # for a card to be turned over
_AHEAD = {"pinched": 0.45, "palmed": -0.75, "slid": 0.1}  # card widths from the fingertips to its centre

Place = tuple[float, float, float]


@dataclass(frozen=True)
class _Drawn:
    """A person as last drawn."""

    posture: bytes
    body: Body
    trunk: Layer | None
    head: Layer | None
    arms: dict[int, Layer | None]


@dataclass(frozen=True)
class Masks:
    """The truth about a picture. Points are in its pixels."""

    kinds: Image  # how much of each pixel is a face-up card, a person, and a card in a hand: 0 to 255
    parts: Image  # 0 for nobody; else 1 + 3 × the person's index + 0 for a body, 1 or 2 for an arm
    arms: Array  # person × arm × (fingertips, wrist, elbow, shoulder) × (x, y); NaN if it is not drawn
    seats: Array  # person × (x, y): the table's edge in front of them
    card_size: float  # the root of a card's area


class Stage:
    """Its pictures have `margin` pixels to spare at each edge, for a camera that moves."""

    def __init__(self, room: Room, deck: Deck, view: View, texture: Image, seed: int, margin: int) -> None:
        self.margin, self._room, self._deck, self._view = margin, room, deck, view
        rng = np.random.default_rng([seed, 6])
        self._figures = Figures(view, margin)
        self._sprite_width = int(np.clip(1.3 * view.card_pixels, 32, 300))
        self._sprites = {BACK: back(deck, rng, self._sprite_width)}
        self._slant = rng.uniform(-0.45, 0.45, 2)  # how far a shadow falls from a thing, for its height
        self._shadow_depth, self._shadow_blur = rng.uniform(0.15, 0.45), rng.uniform(0.15, 0.5)
        self._bare = self._bare_table(texture, rng)
        self._table = self._bare.copy()
        self._laid: dict[tuple[Lying, Place], Array] = {}
        self._drawn: dict[Person, _Drawn] = {}
        self._picture: Image | None = None

    def draw(self, timeline: Timeline, people: Sequence[Person], t: float) -> Image:
        """The result is shared between calls, so it is not to be drawn on."""
        before = self._drawn
        self._drawn = {
            person: self._draw_person(person, t)
            for person in people
            if self._room.seated or any(person.reach_at(side, t) for side in person.reaches)
        }
        moved = list(map(id, before.values())) != list(map(id, self._drawn.values()))
        if self._lay_cards(timeline, t) or moved or self._picture is None:
            self._picture = self._with_shadows()
            for _, _, layer in self._layers(t):
                layer.paint(self._picture)
        return self._picture

    def masks(self, t: float) -> Masks:
        """Label the picture that was last drawn, which must be that of time `t`."""
        kinds, parts = np.zeros_like(self._table), np.zeros(self._table.shape[:2], np.uint8)
        for (card, _), corners in self._laid.items():
            colour = (0, 0, 0) if card.colours == BACK else (255, 0, 0)
            cv2.fillConvexPoly(kinds, np.rint(8 * corners).astype(np.int32), colour, cv2.LINE_8, 3)
        people = list(self._drawn)
        arms = np.full((len(people), 2, 4, 2), np.nan)
        for person, side, layer in self._layers(t):
            opacity = 255 - layer.clearness[..., 0]
            flesh = self._without_cards(person, side, layer, t) if side else opacity
            labels = cv2.merge([np.zeros_like(flesh), flesh, cv2.subtract(opacity, flesh)])
            Layer(layer.window, labels, layer.clearness).paint(kinds)
            parts[layer.window][opacity > 64] = 1 + 3 * people.index(person) + side % 3
            if side:
                arm = self._drawn[person].body.arms[side]
                joints = np.array([person.hand(side, t)[:3], arm.wrist, arm.elbow, arm.shoulder])
                arms[people.index(person), side % 3 - 1] = self._figures.see(joints)[0]
        seats = [self._view.of_table(person.spot(0, 0)[None])[0] + self.margin for person in people]
        card = np.float32(self._corners((0, 0, 0)))
        return Masks(kinds, parts, arms, np.reshape(seats, (-1, 2)), cv2.contourArea(card) ** 0.5)

    def _without_cards(self, person: Person, side: int, layer: Layer, t: float) -> Image:
        """The opacity of an arm alone, in the window of its layer."""
        reach = person.reach_at(side, t)
        if not reach or not reach.carried:
            return 255 - layer.clearness[..., 0]
        opacity = np.zeros(self._table.shape[:2], np.uint8)
        arm = self._drawn[person].body.arms[side]
        if bare := self._figures.arm(arm, person.looks, side, [], self._smear(person, side, t)):
            opacity[bare.window] = 255 - bare.clearness[..., 0]
        return opacity[layer.window]

    def _bare_table(self, texture: Image, rng: np.random.Generator) -> Image:
        size = [side + 2 * self.margin for side in self._room.size]
        scale = _TABLE_SPAN / len(texture)
        onto_table = np.array([[scale, 0, -_TABLE_SPAN / 2], [0, scale, -_TABLE_SPAN / 2], [0, 0, 1]])
        inset = np.array([[1, 0, self.margin], [0, 1, self.margin], [0, 0, 1]])
        warp = inset @ self._view.homography @ onto_table
        top = cv2.warpPerspective(texture, warp, size, borderMode=cv2.BORDER_REFLECT)
        if not self._room.seated:
            return top
        rim = np.array([self._view.table_edge(angle) * outwards(angle) for angle in range(0, 360, 3)])
        mask = np.zeros(top.shape[:2], np.uint8)
        cv2.fillPoly(mask, [(self._view.of_table(rim) + self.margin).astype(np.int32)], 255, cv2.LINE_AA)
        floor = filled(*size, random_colour(rng, saturation=(0, 0.5), value=(0.12, 0.6)))
        floor = cv2.multiply(floor, cv2.merge([1 + 0.2 * clouds(rng, *size, 9, 6)] * 3), dtype=cv2.CV_8U)
        return blend(floor, top, mask / 255)

    def _sprite(self, colours: str) -> Image:
        if colours not in self._sprites:
            self._sprites[colours] = face(self._deck, colours, self._sprite_width)
        return self._sprites[colours]

    def _lay_cards(self, timeline: Timeline, t: float) -> bool:
        """Repaint the table where a card has come, gone or moved. Returns whether any has."""
        old, self._laid = self._laid, {}
        for card in timeline.lying(t):
            key = card, (place := card.place(t))
            self._laid[key] = old[key] if key in old else self._corners(place)
        changed = [(old | self._laid)[key] for key in old.keys() ^ self._laid.keys()]
        if not changed:
            return False
        low = np.maximum(np.min(changed, axis=(0, 1)) - 6, 0).astype(int)
        high = np.maximum(np.max(changed, axis=(0, 1)) + 7, 0).astype(int)
        window = slice(low[1], high[1]), slice(low[0], high[0])
        self._table[window] = self._bare[window]
        for (card, _), corners in self._laid.items():
            if (corners.max(axis=0) > low - 6).all() and (corners.min(axis=0) < high + 6).all():
                lay(self._table[window], self._sprite(card.colours), corners - low, 0.3)
        return True

    def _corners(self, place: Place) -> Array:
        return self._view.of_table(outline(np.array(place[:2]), place[2], self._deck.aspect)) + self.margin

    def _draw_person(self, person: Person, t: float) -> _Drawn:
        posture, last = person.posture(t), self._drawn.get(person)
        reaching = any(person.reach_at(side, t) for side in person.reaches)
        if last and last.posture == posture.tobytes() and not reaching:
            return last
        body, looks, seated = person.body(posture), person.looks, self._room.seated

        def part(kept: Layer | None, same: bool, draw: Callable[[], Layer | None]) -> Layer | None:
            return kept if same else draw() if seated else None

        still = last is not None and np.array_equal(last.body.head, body.head)
        arms = {
            side: self._draw_arm(person, side, arm, t)
            if person.reach_at(side, t)
            else part(
                last and last.arms[side],
                still and np.array_equal(last.body.arms[side].fingers, arm.fingers),
                lambda side=side, arm=arm: self._figures.arm(arm, looks, side, [], np.zeros(2)),
            )
            for side, arm in body.arms.items()
        }
        trunk = part(last and last.trunk, still, lambda: self._figures.trunk(body, looks))
        head = part(last and last.head, still, lambda: self._figures.head(body, looks, person.out))
        return _Drawn(posture.tobytes(), body, trunk, head, arms)

    def _draw_arm(self, person: Person, side: int, arm: Arm, t: float) -> Layer | None:
        reach, tip = person.reach_at(side, t), person.hand(side, t)[:3]
        held = [card for card in reach.carried if card.start <= t < card.end]
        cards = [self._in_hand(card, index, tip, arm.heading, t) for index, card in enumerate(held)]
        return self._figures.arm(arm, person.looks, side, cards, self._smear(person, side, t))

    def _smear(self, person: Person, side: int, t: float) -> Array:
        """The pixels by which a hand moves while the shutter is open."""
        tips = [person.hand(side, moment)[:3] for moment in (t, t - self._room.shutter)]
        now, before = self._view.of_space(np.array(tips))[0]
        return now - before

    def _in_hand(
        self, card: Carried, index: int, tip: Array, heading: Array, t: float
    ) -> tuple[Image, Array]:
        """Its sprite, and its corners in space."""
        fan = 0.12 * sin(2.4 * index)
        centre = np.array([*(tip[:2] + _AHEAD[card.grip] * heading + fan * heading[::-1]), tip[2]])
        angle = degrees(np.arctan2(heading[0], -heading[1])) + 90 * fan
        angle = card.source.degrees if card.grip == "slid" else angle
        # Whichever end is nearer leads, and the choice must hold while the hand turns.
        angle = card.source.degrees + (angle - card.source.degrees + 90) % 180 - 90
        for lying, seconds in ((card.source, t - card.start), (card.target, card.end - t)):
            if lying and (pull := 1 - ease(seconds / _SETTLE_SECONDS)):
                centre += pull * (np.array([*lying.centre, 0]) - centre)
                angle += pull * ((lying.degrees - angle + 90) % 180 - 90)
        corners = np.column_stack([outline(np.zeros(2), angle, self._deck.aspect), np.zeros(4)])
        colours = card.source.colours
        if card.target and card.target.colours != colours:
            # A dealt card is turned as it sets off, and a won card once it is home.
            moment = card.end if card.target.colours == BACK else card.start + 1.5 * _TURN_SECONDS
            turned = ease((t - min(moment, card.end)) / _TURN_SECONDS + 1)
            colours = card.target.colours if turned > 0.5 else colours
            across = corners[1] - corners[0]
            corners -= np.outer(corners @ across, across) * (1 - abs(cos(pi * turned)))
        return self._sprite(colours), centre + corners

    def _layers(self, t: float) -> list[tuple[Person, int, Layer]]:
        """From the bottom up, each with its person and its side, which is 0 for a trunk or a head.

        An arm passes over those that set off before it.
        """

        def set_off(arm: tuple[Person, int, Layer | None]) -> float:
            reach = arm[0].reach_at(arm[1], t)
            return reach.start if reach else -np.inf

        people = self._drawn.items()
        arms = [(person, side, layer) for person, drawn in people for side, layer in drawn.arms.items()]
        layers = [
            *((person, 0, drawn.trunk) for person, drawn in people),
            *sorted(arms, key=set_off),
            *((person, 0, drawn.head) for person, drawn in people),
        ]
        return [(person, side, layer) for person, side, layer in layers if layer]

    def _with_shadows(self) -> Image:
        if not self._drawn:
            return self._table.copy()
        height, width = self._table.shape[:2]
        light = np.full((height // _SHADOW_SHRINK, width // _SHADOW_SHRINK), 255, np.uint8)
        unit, dark = self._view.card_pixels / _SHADOW_SHRINK, 255 * (1 - self._shadow_depth)
        for person, drawn in self._drawn.items():
            for points, radius in self._shadow_casters(drawn):
                seen = self._view.of_table(points[:, :2] + points[:, 2:] * self._slant) + self.margin
                line = (seen * 8 / _SHADOW_SHRINK).astype(np.int32)
                cv2.polylines(
                    light, [line], False, dark, 1 + int(2 * radius * unit * person.looks.size), 8, 3
                )
        light = cv2.resize(
            cv2.GaussianBlur(light, (0, 0), 0.5 + self._shadow_blur * unit / 2), (width, height)
        )
        return cv2.multiply(self._table, cv2.cvtColor(light, cv2.COLOR_GRAY2BGR), scale=1 / 255)

    def _shadow_casters(self, drawn: _Drawn) -> list[tuple[Array, float]]:
        """Lines in space, each with its radius."""
        body = drawn.body
        arms = [arm for side, arm in body.arms.items() if self._room.seated or drawn.arms[side]]
        lines = [(np.array([arm.shoulder, arm.elbow, arm.wrist, arm.fingers[2, 1]]), 0.55) for arm in arms]
        lines += [(arm.fingers[:, [0, 3, 0]].reshape(-1, 3), 0.13) for arm in arms]
        if self._room.seated:
            lines.append((np.array([body.head, arms[0].shoulder, *body.hips, arms[1].shoulder]), HEAD_RADIUS))
        return lines
