"""Where hands have been lately, and so whose hand touched a card."""

import math
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

from gawp.reading._table import Corners
from gawp.referee._observation import Arm
from gawp.referee._shapes import Point, reach

_MEMORY_SECONDS = 12.0  # longer than any take
_STEP_SECONDS = 0.1  # the most that one frame counts for
_GRIP = 0.9  # card sizes: how far from a card's centre a hand that holds it appears
_LOOMING = 0.6  # closeness of a hand that cannot be seen for its own sleeve
_FIRM_SECONDS = 0.3  # on the card for so long, a hand could have lifted it; longer proves no more
_ONE_EDGE_DEGREES = 80  # between the two arms of one player
_CORNER_DEGREES = 25  # the same when they cross different edges, and are not as nearly parallel


@dataclass(frozen=True, slots=True)
class Touch:
    """One arm's stay at one card."""

    arm: Arm
    firmness: float  # 0 for a hand that stayed far off, 1 for one that rested on the card
    t: float  # when it arrived


class Hands:
    def __init__(self) -> None:
        self.middle: Point = (0.0, 0.0)  # of the layout
        self._trail: deque[tuple[float, float, Arm]] = deque()  # time, duration, arm
        self._t = -math.inf

    def record(self, t: float, arms: Iterable[Arm]) -> None:
        step, self._t = min(t - self._t, _STEP_SECONDS), t
        self._trail.extend((t, step, arm) for arm in arms)
        while self._trail and self._trail[0][0] < t - _MEMORY_SECONDS:
            self._trail.popleft()

    def touches(self, corners: Corners, since: float) -> list[Touch]:
        """Each arm's stay at a card since then, in order of arrival."""
        stays: dict[int, list[tuple[float, float, float, Arm]]] = {}
        for t, step, arm in self._trail:
            if t >= since:
                closeness = _LOOMING if arm.looming else 1 / (1 + (reach(arm.hand, corners) / _GRIP) ** 4)
                stays.setdefault(arm.id, []).append((t, step, closeness, arm))
        return sorted(map(_touch, stays.values()), key=lambda touch: touch.t)

    def direction(self, arm: Arm) -> float:
        """Whence an arm comes, seen from the layout: degrees clockwise from the top."""
        return _bearing(self.middle, arm.origin)

    def same_player(self, first: Arm, second: Arm) -> bool:
        between = _angle(self.direction(first), self.direction(second))
        parallel = (
            _angle(_bearing(first.hand, first.origin), _bearing(second.hand, second.origin)) < _CORNER_DEGREES
        )
        limit = _ONE_EDGE_DEGREES if first.edge == second.edge or parallel else _CORNER_DEGREES
        return first.id == second.id or between < limit

    def wandered(self, arm: Arm, since: float) -> float:
        """How far that arm's hand has strayed since then, in pixels."""
        points = [seen.hand for t, _, seen in self._trail if t >= since and seen.id == arm.id]
        return max((math.dist(point, points[-1]) for point in points), default=0.0)


def _bearing(start: Point, end: Point) -> float:
    return math.degrees(math.atan2(end[0] - start[0], start[1] - end[1])) % 360


def _angle(first: float, second: float) -> float:
    return abs((first - second + 180) % 360 - 180)


def _touch(stay: list[tuple[float, float, float, Arm]]) -> Touch:
    closest = max(closeness for _, _, closeness, _ in stay)
    near = [(t, arm) for t, _, closeness, arm in stay if closeness > 0.6 * closest]
    dwell = sum(step * closeness for _, step, closeness, _ in stay)
    return Touch(near[-1][1], closest * min(1.0, dwell / (closest * _FIRM_SECONDS)), near[0][0])
