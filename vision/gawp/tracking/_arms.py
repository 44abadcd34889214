"""Finds arms in one frame: straight bands of change that lead from the cards out towards a player.

Every pixel speaks for or against an arm, and an arm is the line along which they add up best. So it needs no
unbroken outline, may cross another, and may end at a body or a black bar as well as at the picture's edge.
Points are complex numbers, in pixels of the thumbnail, and `card` is a card's size in them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from gawp._arrays import Array
from gawp.tracking._backdrop import PEDESTAL, Difference
from gawp.tracking._masks import brightness, share

_FAINT, _MOVING, _ON_CARD, _TINTED, _SOLID = 1, 2, 4, 8, 16  # what a pixel can be
_FAINT_LEVELS, _FAINT_SHARE = 2.0, 0.04  # barely above noise


def _ballot(table: Sequence[float], card: Sequence[float], tinted: float) -> Array:
    """`table` and `card` give the votes of a pixel that is unchanged, faintly changed, moving, and both."""
    votes = np.ones(256, np.float32)
    votes[:_TINTED], votes[_TINTED:_SOLID] = (*table, *card), tinted
    return votes


# An arm of the table's colour shows no more than a shadow does, but fingers on a card show more.
_ARM_VOTES = _ballot((-0.25, 0.2, 0.1, 0.45), (-0.8, -0.1, -0.3, 0.2), 0.55)
_FINGER_VOTES = _ballot((-0.8, -0.25, -0.3, -0.05), (-0.8, -0.3, -0.3, -0.05), 0.5)
_FINGER, _WRIST = 0.35, 1.0  # card sizes across

_HEADINGS = np.exp(1j * np.linspace(0, 2 * np.pi, 40, endpoint=False))
_FAN = np.exp(1j * np.radians(np.arange(-24, 25, 4)))  # by which a hand may bend away from its forearm
_STEP = 0.25  # card sizes along an arm
_STEPS = np.arange(0, 11, _STEP)
_SEED = 0.3  # share of a finger's surroundings that has changed, for an arm to be sought there
_HAND = 1.25  # card sizes from the fingertips: a card that lies alone reaches no further
_FOREARM = 0.2  # card sizes of solid change, or their worth, that must follow the hand beyond the cards
_BEYOND_EDGE = 3.0  # card sizes for which an arm that reaches the edge of the picture is taken to go on
_GAP = 0.45  # the most that the votes along an arm may fall: two card sizes of unchanged table
_STAYS = 0.8  # votes for the way that an arm lay in the last frame
_CLEFT = -0.4  # votes for fingers, where the table or a card shows between two hands
_UPPER_ARM = 3.5  # card sizes
_GRIP = 0.2  # card sizes from the tip to where a card is held
_HALF_WIDTH = 0.85  # card sizes on either side of an arm's axis
_TOUCHING = 1.2  # card sizes between the axes of two arms
_LOOMING = 1.9  # card sizes across: wider than any arm that is down at the table
_MOST_TRIES = 5


@dataclass(frozen=True, slots=True)
class Arm:
    fingers: complex
    root: complex  # as far as it can be followed
    heading: complex  # of length 1, towards the shoulder
    support: float  # card sizes of solid change beyond the cards, or their worth
    solidity: float  # the share of it that no shadow explains
    body: complex | None = None  # its shoulder, if that shows beyond an elbow
    overlap: float = 0.0  # pixels by which it may be shorter, since its end lies against another arm
    looming: bool = False  # it crosses the picture, and its fingers may be anywhere

    def distance(self, point: complex) -> float:
        offset = (point - self.fingers) / self.heading
        return abs(offset - min(max(offset.real, 0), abs(self.root - self.fingers)))


@dataclass(frozen=True, slots=True)
class Zones:
    """Masks of the thumbnail."""

    cards: Array
    layout: Array  # the places in play and the gaps between them
    near: Array  # where a hand is worth following


def find_arms(
    difference: Difference, moving: Array, zones: Zones, emptied: Array, before: Sequence[Arm], card: float
) -> tuple[list[Arm], Array]:
    """The arms that reach near the cards, and the mask of them. What is `emptied` is known to be no arm."""
    solid, covered = difference.solid & ~emptied, np.zeros(moving.shape, np.uint8)
    seeds = _blur((solid & zones.near).astype(np.float32), 2 * _FINGER * card)
    if seeds.max() < _SEED:
        return [], covered.view(bool)
    if (sleeve := _looming(difference.tinted, zones.layout, before, card)) is not None:
        # Only the player beside the camera gets so near it, and the table's near side is the bottom.
        x, height = float(np.nonzero(sleeve)[1].mean()), len(sleeve)
        return [Arm(complex(x, height / 2), complex(x, height), 1j, _STEPS[-1], 1.0, looming=True)], sleeve
    kinds = _kinds(difference, moving, zones.cards)
    kinds[emptied] = _FAINT | _MOVING  # which says little either way
    fingers = _blur(cv2.LUT(kinds, _FINGER_VOTES), _FINGER * card)
    votes = _blur(cv2.LUT(kinds, _ARM_VOTES), _WRIST * card)
    arms: list[Arm] = []
    for _ in range(_MOST_TRIES):
        _, strength, _, (x, y) = cv2.minMaxLoc(seeds)
        if strength < _SEED:
            break
        arm = _fit(fingers, votes, solid, zones, complex(x, y), before, card)
        cv2.circle(seeds, (x, y), round(_HALF_WIDTH * card), 0, -1)
        if arm:
            # One that runs on past the cards may have met another from the far side, yet to be found.
            past = not zones.layout[_pixel(arm.fingers, zones.layout.shape)]
            _stroke(seeds, arm, 2 * _HAND * card * past, _TOUCHING * card, 0)
        if arm and not any(_is_fringe(arm, other, card) for other in arms):
            arms.append(arm)
            _stroke(covered, arm, _GRIP * card, _HALF_WIDTH * card, 1)
            _stroke(votes, arm, _HAND * card, _TOUCHING * card, -0.08)
    return [_untangled(arm, arms, fingers, card) for arm in arms], covered.view(bool)


def _blur(values: Array, pixels: float) -> Array:
    return cv2.blur(values, (round(pixels) | 1,) * 2)


def _kinds(difference: Difference, moving: Array, cards: Array) -> Array:
    level = brightness(difference.expected) + np.float32(PEDESTAL)
    faint = (np.abs(difference.light - 1) - _FAINT_SHARE) * level > difference.grain + np.float32(
        _FAINT_LEVELS
    )
    masks = (faint, _FAINT), (moving, _MOVING), (cards, _ON_CARD), (difference.tinted, _TINTED)
    return sum((mask.view(np.uint8) * kind for mask, kind in masks), difference.solid.view(np.uint8) * _SOLID)


def _pixel(point: complex, shape: tuple[int, ...]) -> tuple[int, int]:
    return min(max(round(point.imag), 0), shape[0] - 1), min(max(round(point.real), 0), shape[1] - 1)


def _stroke(canvas: Array, arm: Arm, skipped: float, half_width: float, value: float) -> None:
    start, end = ((round(p.real), round(p.imag)) for p in (arm.fingers + arm.heading * skipped, arm.root))
    cv2.line(canvas, start, end, value, max(1, round(2 * half_width)))


def _is_fringe(arm: Arm, other: Arm, card: float) -> bool:
    """Whether most of it runs alongside the other."""
    points = (arm.fingers + part * (arm.root - arm.fingers) for part in (0, 0.2, 0.4, 0.6, 0.8))
    alongside = sum(other.distance(point) < _TOUCHING * card for point in points)
    return alongside >= 4 and (arm.heading / other.heading).real > 0.8


def _untangled(arm: Arm, arms: Sequence[Arm], fingers: Array, card: float) -> Arm:
    """Where an arm's end lies against another, only a gap between them says where it stops."""
    others, steps = [other for other in arms if other is not arm], _STEPS[: len(_STEPS) // 2] * card
    for length in steps.tolist():
        if all(other.distance(arm.fingers + arm.heading * length) > _TOUCHING * card for other in others):
            break
    if not length:
        return arm
    flat, inside = _rays(fingers.shape, arm.fingers, np.array([arm.heading]), card)
    gaps = np.flatnonzero((fingers.take(flat[0]) * inside[0] < _CLEFT) & (_STEPS * card < length + card / 2))
    if len(gaps) and gaps[-1] > 1:
        return replace(arm, fingers=arm.fingers + arm.heading * (_STEPS[gaps[-1]] + 2 * _GRIP) * card)
    return replace(arm, overlap=length + _HAND / 3 * card)


def _rays(shape: tuple[int, ...], start: complex, headings: Array, card: float) -> tuple[Array, Array]:
    """heading × step: flat indexes, and which of them are in the picture."""
    points = start + 0.5 + 0.5j + (headings * card)[:, None] * _STEPS
    x, y = points.real.astype(np.intp), points.imag.astype(np.intp)
    inside = (points.real >= 0) & (x < shape[1]) & (points.imag >= 0) & (y < shape[0])
    return (y * shape[1] + x) * inside, inside


def _totals(votes: Array, near: Array, flat: Array, inside: Array) -> tuple[Array, Array]:
    """The votes so far along each ray: where it is still near the cards, and where an arm could end."""
    cast = votes.take(flat) * inside
    totals = np.cumsum(cast, axis=1) * _STEP
    last = np.maximum(inside.sum(axis=1)[:, None] - (1, round(_HAND / _STEP)), 0)  # a body there is narrower
    at_edge = np.take_along_axis(cast, last, axis=1).min(axis=1).clip(0)
    totals += ~inside * (_BEYOND_EDGE * at_edge)[:, None]
    within = np.logical_and.accumulate(near.take(flat) & inside, axis=1)
    within[:, -1] = False
    broken = np.logical_or.accumulate(np.maximum.accumulate(totals, axis=1) - totals > _GAP, axis=1)
    return totals * (within & ~broken), np.where(within | broken, -np.inf, totals)


def _fit(
    fingers: Array,
    votes: Array,
    solid: Array,
    zones: Zones,
    seed: complex,
    before: Sequence[Arm],
    card: float,
) -> Arm | None:
    """The best line through the seed, then its inner end, then the best line from there."""
    inward, outward = _totals(votes, zones.near, *_rays(votes.shape, seed, _HEADINGS, card))
    scores = outward.max(axis=1) + np.roll(inward.max(axis=1), len(_HEADINGS) // 2)
    if lain := [arm.heading for arm in before if arm.distance(seed) < _HALF_WIDTH * card]:
        scores += _STAYS * ((_HEADINGS[:, None] / lain).real.max(axis=1) > 0.9)
    headings = _HEADINGS[scores.argmax()] * _FAN
    inward, _ = _totals(fingers, zones.near, *_rays(votes.shape, seed, -headings, card))
    bend, step = divmod(int(inward.argmax()), len(_STEPS))
    tip = complex(seed - headings[bend] * _STEPS[step] * card)
    flat, inside = _rays(votes.shape, tip, headings, card)
    outward = _totals(votes, zones.near, flat, inside)[1]
    top, end = divmod(int(outward.argmax()), len(_STEPS))
    if outward[top, end] == -np.inf or not inside[top, 0]:
        return None
    path = flat[top, : end + 1][inside[top, : end + 1]]
    forearm = path[round(_HAND / _STEP) :]
    forearm = forearm[~zones.layout.take(forearm)]
    # Where the cards fill the picture, a hand is all that there is to see.
    support = float(votes.take(forearm if len(forearm) > 1 or inside[top, end] else path).sum()) * _STEP
    support += 0.0 if inside[top, end] else float(solid.take(path[-1]))
    heading = complex(headings[top])
    root, solidity = tip + heading * _STEPS[end] * card, share(solid, path)
    # What leaves the picture at its tip may be an arm seen the wrong way round, with a shadow for its root.
    ahead = tip - heading * card * _HAND / 2
    in_picture = 0 <= ahead.real < votes.shape[1] and 0 <= ahead.imag < votes.shape[0]
    if support < _FOREARM or not (in_picture or (solidity > 0.7 and zones.layout.take(path).any())):
        return None
    body = _body(votes, zones.near, root - heading * card / 2, heading, card) if inside[top, end] else None
    return Arm(tip + heading * _GRIP * card, root, heading, support, solidity, body)


def _body(votes: Array, near: Array, elbow: complex, heading: complex, card: float) -> complex | None:
    """Where an upper arm leads, if the line has ended at an elbow."""
    headings = _HEADINGS[(_HEADINGS / heading).real > -0.1]
    flat, inside = _rays(votes.shape, elbow, headings, card)
    totals = np.where(inside, _totals(votes, near, flat, inside)[1], -np.inf)
    best, end = divmod(int(totals.argmax()), len(_STEPS))
    return (
        complex(elbow + headings[best] * min(_STEPS[end], _UPPER_ARM) * card)
        if totals[best, end] > _HAND
        else None
    )


def _looming(changed: Array, layout: Array, before: Sequence[Arm], card: float) -> Array | None:
    """The mask of a sleeve so near the lens that it crosses the cards and the whole picture."""
    if np.count_nonzero(changed) < 0.8 * _LOOMING * card * len(changed):
        return None
    closed = cv2.morphologyEx(changed.view(np.uint8), cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
    wide = cv2.morphologyEx(closed, cv2.MORPH_OPEN, np.ones((1, round(_LOOMING * card)), np.uint8)).view(bool)
    crossing = 0.6 if any(arm.looming for arm in before) else 0.9  # share of a column of the picture
    return wide if ((wide.mean(axis=0) > crossing) & layout.any(axis=0)).any() else None
