"""Finds each hand, traces its arm back towards the shoulder, and follows it from frame to frame.

Points are complex numbers in the network's cells until they go into a `Hand`.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress, count
from statistics import median

import cv2
import numpy as np

from gawp.common import Array, Point
from gawp.reading import project
from gawp.tracking._carried import CarriedCards
from gawp.tracking._frame import CARD_CELLS, SegmentedFrame
from gawp.tracking._observation import ArmColour, Hand, typical_colour
from gawp.tracking._segmenter import PERSON, Segmentation

_CLEAR_PEAK, _FAINT_PEAK = 0.25, 0.1  # of the network's map of fingertips
_MOST_HANDS = 32
_NEIGHBOURS = (np.arange(-1, 2) + 1j * np.arange(-1, 2)[:, None]).ravel()
_STEP = 0.5  # card sizes from one point of a traced arm to the next
_MOST_STEPS = 18
_SHARPEST_BEND = math.cos(math.radians(55))  # in one step: more is another arm, crossing this one
_HAND, _FOREARM = range(1, 4), range(5, 9)  # the steps that lie on each
_LOST_SECONDS = 0.45  # unseen for longer, a hand has withdrawn
_RESTING = 0.15  # card sizes within which a hand at rest seems to wander
_REMEASURE_SECONDS = 0.6  # after which its arm is traced again all the same
_OTHER_ARM = 0.35  # difference of `ArmColour` between two views that no one arm shows
_STRIDE = 4.5  # card sizes by which a hand may miss where its movement would have taken it
_OWNER_STRIDE = 9.0  # card sizes by which the estimate of its owner's place may jump
_NO_CARD_IN_HAND = 0.8  # chance of a person, below which a cell of the hand may show what it holds
_VIEWS = 4  # of a hand, from which its usual look is taken
_HIDES_CARDS = 3  # cards that a person must cover to count as a hand, with no fingertips in sight


@dataclass(slots=True)
class _Track:
    hand: Hand
    t: float
    measured_at: float
    velocity: complex = 0j  # on the table, a second
    views: tuple[Hand, ...] = ()  # the last few that were measured

    def usual(self) -> Hand:
        """Return the hand with the owner and colours that it has mostly had.

        Where another arm crosses it, those of one frame may be either's.
        """
        views = self.views or (self.hand,)
        x, y = map(median, zip(*(view.owner for view in views), strict=True))
        parts = zip(*(view.colours for view in views), strict=True)
        colours = tuple(typical_colour([colour for colour in part if colour]) for part in parts)
        return replace(self.hand, owner=(x, y), colours=colours)

    def is_lost(self, t: float) -> bool:
        """Return whether a hand has been unseen for too long.

        A hand at rest is often half out of the picture, and is given longer to show again.
        """
        return t - self.t > (_LOST_SECONDS if self.velocity else _REMEASURE_SECONDS * 4)


class Hands:
    def __init__(self) -> None:
        self._tracks: list[_Track] = []
        self._keys = count(1)
        self._carried = CarriedCards()

    def update(self, frame: SegmentedFrame, cards: Array) -> tuple[Hand, ...]:
        """Return the hands in this frame. `cards` is the mask of the cells where cards are known to lie."""
        t, card = frame.t, CARD_CELLS / math.hypot(*frame.to_cells[0, :2])
        self._tracks = [track for track in self._tracks if not track.is_lost(t)]
        followed = [track.hand.position for track in self._tracks if track.hand.position and track.velocity]
        tips = _fingertips(frame.cells, project(frame.to_cells, np.reshape(followed, (-1, 2))) @ (1, 1j))
        tips = _foremost(frame.cells, tips)
        arms: list[dict[int, complex]] = []
        for tip, position in zip(tips, _on_table(frame, tips), strict=True):
            # Most hands in the picture are at rest, and what was measured of them still holds.
            if resting := next((each for each in self._tracks if _rests(t, each, position, card)), None):
                resting.t, resting.velocity = t, 0j
            else:
                arms.append({-1: tip} | _trace(frame.cells, tip))
        arms = [arm for index, arm in enumerate(arms) if not _is_repeated(index, arms)]
        held = self._carried.update(frame, cards, [arm[-1] for arm in arms])
        found = [_hand(frame, arm, holding) for arm, holding in zip(arms, held, strict=True)]
        covered = (cards > 0) & (frame.cells.kinds[..., PERSON] > 0.5)
        if np.count_nonzero(covered) > _HIDES_CARDS * CARD_CELLS**2:
            points = np.argwhere(covered) @ (1j, 1)
            if all(np.abs(points - tip).min() > CARD_CELLS for tip in tips):
                owner, error = _owner(frame.cells, points.tolist())
                found.append(Hand(0, None, _on_table(frame, [owner])[0], error))
        self._associate(t, found, card)
        return tuple(track.hand for track in self._tracks if track.t == t)

    def _associate(self, t: float, found: Sequence[Hand], card: float) -> None:
        """Give each hand the key of the track that fits it best, or a new one.

        The best fits go first: where arms cross, an optimal assignment trades a sure pair for two poor ones.
        """
        tracks = [track for track in self._tracks if track.t < t]
        usual = [track.usual() for track in tracks] if found else []
        fits = sorted(
            (_misfit(t, track, usual[number], hand, card), index, number)
            for index, hand in enumerate(found)
            for number, track in enumerate(tracks)
        )
        chosen: dict[int, int] = {}
        for misfit, index, number in fits:
            if misfit < 1 and index not in chosen and number not in chosen.values():
                chosen[index] = number
        for index, hand in enumerate(found):
            if index not in chosen:
                self._tracks.append(_Track(replace(hand, key=next(self._keys)), t, t))
                continue
            track = tracks[chosen[index]]
            if hand.position and track.hand.position:
                track.velocity = (complex(*hand.position) - complex(*track.hand.position)) / (t - track.t)
            track.views = (*(track.views or [track.hand]), hand)[-_VIEWS:]
            track.hand, track.t, track.measured_at = replace(hand, key=track.hand.key), t, t


def _rests(t: float, track: _Track, position: Point, card: float) -> bool:
    lying = track.hand.position and math.dist(position, track.hand.position) < _RESTING * card
    return bool(lying) and track.t < t < track.measured_at + _REMEASURE_SECONDS


def _misfit(t: float, track: _Track, usual: Hand, hand: Hand, card: float) -> float:
    """Return how unlike its track, and the track's usual hand, a hand is. From 1 up, it is another hand."""
    stride = 0.0
    if hand.position and usual.position:
        # A hand stops as suddenly as it starts, so only half of its speed is counted on.
        stride = abs(
            complex(*hand.position) - complex(*usual.position) - track.velocity * min(t - track.t, 0.1) / 2
        )
    elif hand.position or usual.position:
        return math.inf
    if stride > (_STRIDE if t - track.t < _LOST_SECONDS else _STEP) * card:
        return math.inf
    colours = [math.dist(a, b) for a, b in zip(hand.colours, usual.colours, strict=True) if a and b]
    unlike = min(colours, default=_OTHER_ARM / 2)
    jump = math.dist(hand.owner, usual.owner) / card
    return math.hypot(stride / card / _STRIDE, jump / _OWNER_STRIDE, min(unlike / _OTHER_ARM, 0.9))


def _fingertips(cells: Segmentation, followed: Array) -> list[complex]:
    """Return each peak of the map, the clearest first, placed between cells by its neighbours.

    Where two hands meet the peaks are faint, so a faint one counts near a hand that is being `followed`.
    """
    heat = cells.fingertips
    peaks = np.argwhere((heat >= cv2.dilate(heat, np.ones((3, 3), np.uint8))) & (heat > _FAINT_PEAK))
    peaks = peaks[np.argsort(-heat[tuple(peaks.T)], kind="stable")]
    padded, tips = cv2.copyMakeBorder(heat, 1, 1, 1, 1, cv2.BORDER_REPLICATE) ** 3, []
    for row, column in peaks[:_MOST_HANDS].tolist():
        peak = complex(column, row)
        if heat[row, column] < _CLEAR_PEAK and (
            cells.kinds[row, column, PERSON:].sum() < 0.5
            or not (np.abs(followed - peak) < 2 * CARD_CELLS).any()
        ):
            continue
        around = padded[row : row + 3, column : column + 3].ravel()
        tips.append(peak + complex(around @ _NEIGHBOURS / around.sum()))
    return tips


def _foremost(cells: Segmentation, tips: Sequence[complex]) -> list[complex]:
    """Move each peak that lies on a cuff or a wrist to the end of its hand, unless one is there already."""
    ahead = [_trace(cells, tip, towards_shoulder=False) for tip in tips]
    is_tip = [not all(step in hand for step in _HAND) for hand in ahead]
    found = list(compress(tips, is_tip))
    for hand in compress(ahead, np.logical_not(is_tip)):
        points = [point for step, point in hand.items() if all(each in hand for each in range(1, step))]
        if all(abs(point - tip) > CARD_CELLS for point in points[2:] for tip in found):
            found.append(points[-1])
    return found


def _is_repeated(index: int, arms: Sequence[dict[int, complex]]) -> bool:
    """Return whether that arm is another finger, or the wrist, of one that is clearer or reaches further."""
    wrist = [point for step, point in arms[index].items() if 2 < step < 7]
    for number, other in enumerate(arms):
        shared = sum(
            any(abs(point - each) < _STEP * CARD_CELLS for each in other.values()) for point in wrist
        )
        behind = any(
            abs(arms[index][-1] - each) < _STEP * CARD_CELLS for step, each in other.items() if step > 2
        )
        ahead = any(abs(other[-1] - each) < _STEP * CARD_CELLS for each in wrist)
        if (
            number != index
            and shared >= max(2, len(wrist) - 1)
            and (behind or (number < index and not ahead))
        ):
            return True
    return False


def _hand(frame: SegmentedFrame, arm: dict[int, complex], holding: float) -> Hand:
    tip = arm[-1]
    owner, error = _owner(frame.cells, list(arm.values()))
    palm = arm.get(_HAND[-1], arm.get(_HAND[-2], tip))
    points = list(arm.values())
    beyond = [3 * points[-1] - 2 * points[-4]] if len(points) > _FOREARM.start else []
    position, at_palm, at_owner, *shoulder = _on_table(frame, [tip, palm, owner, *beyond])
    return Hand(0, position, at_owner, error, at_palm, holding, _colours(frame, arm), *shoulder)


def _cell(cells: Segmentation, point: complex) -> tuple[int, int]:
    """Return the row and column of a point that lies no more than a cell outside the map."""
    height, width = cells.fingertips.shape
    row, column = int(point.imag + 0.5), int(point.real + 0.5)
    return row - (row >= height), column - (column >= width)


def _trace(cells: Segmentation, tip: complex, towards_shoulder: bool = True) -> dict[int, complex]:
    """Return the points at which this arm shows, by their number of steps from the fingertips."""
    (height, width), point, heading, arm = cells.fingertips.shape, tip, 0j, {}
    last_seen = 0
    for step in range(_MOST_STEPS):
        if not (-1 < point.real < width and -1 < point.imag < height) or step - last_seen > 4:
            break
        cell = _cell(cells, point)
        way = complex(*cells.along_arm[cell].tolist())
        way /= (abs(way) or 1) * (1 if towards_shoulder else -1)
        person = cells.kinds.item(*cell, PERSON) > 0.5
        if step < 2 or (person and (way / (heading or 1)).real > _SHARPEST_BEND):
            heading = way
            if person:
                arm[step], last_seen = point, step
        point += heading * _STEP * CARD_CELLS
    return arm


def _owner(cells: Segmentation, points: Sequence[complex]) -> tuple[complex, float]:
    """Pool what those points of a person say of their place at the table. Returns it, and its error."""
    rows, columns = np.array([_cell(cells, point) for point in points]).T
    errors = cells.owner_error[rows, columns]
    votes = columns + 1j * rows + cells.to_owner[rows, columns] @ (1, 1j)
    weights = errors**-2
    return complex(votes @ weights / weights.sum()), float(errors @ weights / weights.sum())


def _colours(frame: SegmentedFrame, arm: dict[int, complex]) -> tuple[ArmColour | None, ...]:
    """Return the colours of the hand, the forearm, and the sleeve, which is wherever the skin ends."""
    cells = {step: _cell(frame.cells, point) for step, point in arm.items()}

    def colours(steps: range, least_chance: float = 0) -> list[list[float]]:
        shown = (cells[step] for step in steps if step in cells)
        plain = (cell for cell in shown if frame.cells.kinds.item(*cell, PERSON) > least_chance)
        return [frame.cell_colours[cell].tolist() for cell in plain]

    skin = typical_colour(colours(_HAND, _NO_CARD_IN_HAND))
    beyond = colours(range(_FOREARM.start, _MOST_STEPS))
    sleeve = [colour for colour in beyond if skin and math.dist(colour[1:], skin[1:]) > _OTHER_ARM / 2]
    return skin, typical_colour(colours(_FOREARM)), typical_colour(sleeve)


def _on_table(frame: SegmentedFrame, points: Sequence[complex]) -> list[Point]:
    projected = project(
        frame.from_cells, np.array([(point.real, point.imag) for point in points]).reshape(-1, 2)
    )
    return [(x, y) for x, y in projected.tolist()]
