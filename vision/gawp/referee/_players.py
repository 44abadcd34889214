"""Whose arm is it? One posterior over the players, from where the arm came from and how it looks.

Arms that have been at the cards, or resting at home, are remembered, and shared out among the players afresh
whenever one is added. So an early mistake is not built upon, and an answer corrects every arm like it.
"""

import math
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from gawp.common import Array, angle_between
from gawp.tracking import ArmColour

STRANGERS = -1, -2  # stand for two players who have not been seen before, where no seats are given

SAME_SEAT_DEGREES = 25.0  # within which no two people sit, unless they are said to

_NO_SEAT_DEGREES = 70.0  # an arm that comes from so far beside every seat is not put down to any
_REMEMBERED = 150  # arms
# The difference of `ArmColour` at which a hand or a sleeve is as likely another's as the same one.
_COLOUR_SPREAD = np.array([0.25, 0.08, 0.08])
_VIVID = 0.3  # difference of hue from the skin, beyond which only its direction counts
# The most log odds that the hand, forearm and sleeve give for one player or against.
_TELLING = np.array([2.5, 1.5, 2.5])
# The power of the odds that are averaged, so that a few stray arms do not spoil a player's looks.
_FORGIVING = 0.4
_UNSEEN_ARMS = 1.0  # of no particular look, that each player is given to begin with
_ROUNDS = 4  # of sharing out the arms: with more, look-alikes are sorted by the light that falls on them
_MOST_WAYS = 12  # of naming some arms that are kept
_SLIPPED = 0.02  # chance that the tracker goes from one hand to another between two cards
_NEVER_TOGETHER = 20.0  # odds for one player, if two hands from one side were never in sight at once
_ONE_OUTING_SECONDS = 3.0  # within which two visits of one hand are not separate evidence
_SEAT_DEGREES = 6.0  # by which a seat that people give may be out
_SHOULDERS_DEGREES = 5.0  # by which a player's two arms and their leaning spread the directions
_HANDS_DEGREES = 10.0  # by which a resting hand seems to lie to one side of its player
_TRUE_HANDS = 0.9  # chance that two resting hands are not a knee, or one hand seen twice
_BIAS_DEGREES = 11.0  # by which all the arms of one player may err together
_ANSWER_WEIGHT = 4.0  # arms that one answer from people is worth
_STRANGER_ODDS = 0.3  # of a new player, against each known one
_NO_ROOM = 0.01  # what is left of those odds in a direction where somebody sits already
_FROM_ONE_SIDE = 0.2  # what is left for two strangers whose arms seem to come from one place, as in a race
_LOOK_ALIKE = 0.6  # odds of a new player who looks like a known one, as relatives do
_ONE_SEAT_DEGREES = 40.0  # within which two found players who look alike are one


@dataclass(frozen=True, eq=False, slots=True)
class Arm:
    """What was seen of one hand's arm about the time that it was at a card."""

    hand: int  # the tracker's key
    t: float
    direction: float  # of its owner
    error: float  # degrees by which that may be out
    colours: tuple[ArmColour | None, ...]
    in_sight: tuple[float, float] = (-math.inf, math.inf)  # from when to when the tracker had this hand
    at_home: tuple[float, ...] = ()  # the directions of the other hands that were resting meanwhile


class Players:
    """Players are numbered as in the seating or, with none given, as they are found."""

    def __init__(self) -> None:
        self._given: Mapping[int, float] = {}
        self._found: dict[int, float] = {}
        self._arms: deque[Arm] = deque(maxlen=_REMEMBERED)
        self._answers: dict[Arm, int] = {}
        self._fit()

    @property
    def seated(self) -> bool:
        return bool(self._given)

    def seat(self, directions: Mapping[int, float]) -> None:
        """Take the seats that people have given. With none, the players are found as play goes on."""
        before, self._given = self._given, directions
        if before.keys() != directions.keys() or any(
            angle_between(before[player], direction) > 1 for player, direction in directions.items()
        ):
            self._fit()

    def answer(self, answers: Mapping[Arm, int]) -> None:
        """Take people's word for whose those arms were, in place of any earlier answers."""
        self._answers = dict(answers)
        self._fit()

    def learn(self, *arms: Arm) -> None:
        """Remember arms that have been at the cards, or were resting at home."""
        for arm in arms:
            if sum(self.chances(arm).get(stranger, 0) for stranger in STRANGERS) > 0.5:
                self._found[max(self._found, default=-1) + 1] = arm.direction
        self._arms.extend(arms)
        self._fit()
        if not self._given:
            self._tidy_found()

    def direction(self, player: int, arms: Sequence[Arm]) -> float:
        """Return where that player sits or, with no seats given, where the owner of `arms` is expected."""
        if player in self._given:
            return self._given[player]
        votes = []
        counts = self._shares.sum(axis=0)
        for arm in arms:
            # A player who was found from few arms may sit elsewhere, so this one has its say too.
            says = np.array([self.chances(arm)[owner] for owner in self._players]) * counts / (counts + 1)
            votes += [*zip(self._directions, says / arm.error**2, strict=True)]
            votes.append((arm.direction, (1 - says.sum()) / arm.error**2))
        return mean_direction(votes)

    def has_no_seat(self, arm: Arm) -> bool:
        """Return whether it came from where nobody is said to sit, and from where
        people have named no arm.
        """
        known = [*self._given.values(), *(named.direction for named in self._answers)]
        return self.seated and all(angle_between(arm.direction, each) > _NO_SEAT_DEGREES for each in known)

    def chances(self, arm: Arm) -> dict[int, float]:
        """Return the chance that the arm is each player's."""
        if arm not in self._chances:
            likeness = self._likeness_to_known([arm])
            odds = np.exp(self._log_odds([arm], likeness)[0]) * self._hand_to_spare(arm)
            chances = dict(zip(self._players, (odds @ self._swaps).tolist(), strict=True))
            if not self._given:
                looks = 1 + _LOOK_ALIKE * np.exp(self._looks(likeness)).sum()
                nearest = np.abs(_turn(self._directions - arm.direction)).min(initial=180)
                room = min(1, _NO_ROOM + (nearest / (2 * SAME_SEAT_DEGREES)) ** 2)
                stranger = float(looks * room * _STRANGER_ODDS / 360 / len(STRANGERS))
                chances |= dict.fromkeys(STRANGERS, stranger)
            total = sum(chances.values())
            self._chances[arm] = {player: odds / total for player, odds in chances.items()}
        return self._chances[arm]

    def joint_chances(self, arms: Sequence[Arm]) -> list[tuple[tuple[int, ...], float]]:
        """Return the likely ways to give each arm a player, with their chances."""
        ways: list[tuple[tuple[int, ...], float]] = [((), 1.0)]
        for index, arm in enumerate(arms):
            chances, longer = self.chances(arm).items(), []
            followed = next((k for k, other in enumerate(arms[:index]) if _one_outing(other, arm)), None)
            earlier = [self._together(other, arm) for other in arms[:index]] if followed is None else []
            for named, odds in ways:
                if followed is None:
                    factors = {p: both[p in STRANGERS] for p, both in zip(named, earlier, strict=True)}
                    weights = [(p, chance * factors.get(p, 1)) for p, chance in chances]
                else:  # two looks at one hand count as one between them, unless the tracker has slipped
                    first = self.chances(arms[followed])
                    weights = [
                        (p, (p == named[followed]) * math.sqrt(chance / first[p]) + _SLIPPED * chance)
                        for p, chance in chances
                    ]
                longer += [((*named, player), odds * weight) for player, weight in weights]
            ways = sorted(longer, key=lambda way: -way[1])[:_MOST_WAYS]
        total = sum(odds for _, odds in ways)
        return [(named, odds / total) for named, odds in ways]

    def are_one(self, first: Arm, second: Arm) -> bool:
        """Return whether two arms are more likely one player's than not."""
        return self.chance_of_one(first, second) > 0.5

    def chance_of_one(self, first: Arm, second: Arm) -> float:
        """Return the chance that two arms are one player's."""
        if _one_outing(first, second):
            return 1.0
        return sum(chance for (one, other), chance in self.joint_chances([first, second]) if one == other)

    def _hand_to_spare(self, arm: Arm) -> Array | float:
        """Return the chance for each seated player that they did not have both hands resting meanwhile."""
        if len(arm.at_home) < 2 or not self._given:
            return 1.0
        offsets = _turn(np.array(arm.at_home)[:, None] - list(self._given.values()))
        odds = _density(offsets, np.array(_HANDS_DEGREES))
        theirs = np.sort(odds / (odds.sum(axis=1, keepdims=True) + _STRANGER_ODDS / 360), axis=0)
        return np.asarray(1 - _TRUE_HANDS * theirs[-1] * theirs[-2])

    def _together(self, first: Arm, second: Arm) -> tuple[float, float]:
        """Return the factors for both arms being one known player's, and for both being one stranger's."""
        alike = math.exp(np.nansum(_likeness([first], [second])))
        in_turn = first.in_sight[1] < second.in_sight[0] or second.in_sight[1] < first.in_sight[0]
        if in_turn and angle_between(first.direction, second.direction) < 1.5 * _ONE_SEAT_DEGREES:
            alike *= _NEVER_TOGETHER
        spread = math.hypot(first.error, second.error, 2 * _SHOULDERS_DEGREES)
        near = 360 * float(_density(np.array(first.direction - second.direction), np.array(spread)))
        apart = angle_between(first.direction, second.direction) / (2 * SAME_SEAT_DEGREES)
        room = min(1, _FROM_ONE_SIDE + apart**2)
        # A known player's chances have counted the likeness already, and more of it with each of their arms.
        arms_each = len(self._known) / max(1, len(self._players))
        return alike ** (1 / (3 + arms_each)), alike * near / room

    def _fit(self) -> None:
        """Share the remembered arms among the players: by direction first, and then by looks as well."""
        seats = self._given or self._found
        self._players, self._chances = list(seats), dict[Arm, dict[int, float]]()
        self._known = arms = [*(arm for arm in self._arms if arm not in self._answers), *self._answers]
        self._directions = given = np.array(list(seats.values()), float)
        self._doubts = np.full(len(seats), _SEAT_DEGREES)
        self._shares = np.zeros((len(arms), len(seats)))
        self._swaps = np.eye(len(seats))
        if not arms or not seats:
            return
        said = np.array([self._answers.get(arm, math.nan) for arm in arms])[:, None] == self._players
        precision = np.array([1 / (arm.error**2 + _SHOULDERS_DEGREES**2) for arm in arms])[:, None]
        offsets = _turn(np.array([arm.direction for arm in arms])[:, None] - given)
        likeness = self._likeness_to_known(arms)
        for _ in range(_ROUNDS):
            odds = np.exp(self._log_odds(arms, likeness))
            shares = odds / (odds.sum(axis=1, keepdims=True) + _STRANGER_ODDS / 360 / 10)
            self._shares = np.where(said.any(axis=1, keepdims=True), _ANSWER_WEIGHT * said, shares)
            weights = self._shares * precision
            total = weights.sum(axis=0) + _SEAT_DEGREES**-2
            shifts = (weights * offsets).sum(axis=0) / total
            self._directions, self._doubts = given + shifts.clip(-_SEAT_DEGREES, _SEAT_DEGREES), total**-0.5
        if self._given:
            self._swaps = _swaps(given, weights, offsets, said.any(axis=0))

    def _likeness_to_known(self, arms: Sequence[Arm]) -> tuple[Array, Array]:
        """Return each arm's likeness to each remembered one, part by part, and which of those count."""
        hands, times = (np.array([getattr(arm, name) for arm in self._known]) for name in ("hand", "t"))
        separate = [(hands != arm.hand) | (np.abs(times - arm.t) > _ONE_OUTING_SECONDS) for arm in arms]
        alike = _likeness(arms, self._known)
        counted = np.array(separate, float) * np.isfinite(alike)
        return np.exp(_FORGIVING * np.nan_to_num(alike)) * counted, counted

    def _log_odds(self, arms: Sequence[Arm], likeness: tuple[Array, Array]) -> Array:
        """Return the log likelihood of each arm for each player, against a density of one a degree."""
        directions, errors = np.array([(arm.direction, arm.error) for arm in arms]).T
        spread = np.sqrt(errors[:, None] ** 2 + self._doubts**2 + _SHOULDERS_DEGREES**2)
        density = _density(directions[:, None] - self._directions, spread)
        return np.asarray(np.log(density) + self._looks(likeness))

    def _looks(self, likeness: tuple[Array, Array]) -> Array:
        """Return arm × player: the log odds that its looks give."""
        alike, counted = likeness
        odds = (alike @ self._shares + _UNSEEN_ARMS) / (counted @ self._shares + _UNSEEN_ARMS)
        return np.asarray(np.log(odds).sum(axis=0) / _FORGIVING)

    def _tidy_found(self) -> None:
        """Move found players to their arms, and drop any who has none or has been found twice."""
        counts = self._shares.sum(axis=0)
        alike = self._shares.T @ np.nansum(_likeness(self._known, self._known), axis=0) @ self._shares
        kept: list[int] = []
        for index in np.argsort(-counts, kind="stable").tolist():
            twins = (
                angle_between(self._directions[index], self._directions[other])
                < (_ONE_SEAT_DEGREES if alike[index, other] > 0 else SAME_SEAT_DEGREES)
                for other in kept
            )
            if counts[index] > 0.5 and not any(twins):
                kept.append(index)
        self._found = {self._players[index]: float(self._directions[index]) for index in kept}
        if len(kept) < len(counts):
            self._fit()


def mean_direction(weighted: Iterable[tuple[float, float]]) -> float:
    """Return the mean of directions, each given with its weight."""
    total = sum(weight * np.exp(1j * math.radians(direction)) for direction, weight in weighted)
    return float(np.angle(total, deg=True) % 360)


def _swaps(seats: Array, weights: Array, offsets: Array, vouched: Array) -> Array:
    """Return the chance that the arms put down to each player (rows) are truly each other player's.

    Arms that look alike are rightly grouped, but they all err the same way, so two neighbours' groups may
    have changed places. `weights` and `offsets` are arm × player; people have `vouched` for some players.
    """
    precision = weights.sum(axis=0) + 1e-6
    groups = seats + (weights * offsets).sum(axis=0) / precision
    spread = np.sqrt(1 / precision + _BIAS_DEGREES**2)[:, None]
    fit = -((_turn(groups[:, None] - seats) / spread) ** 2) / 2
    odds = np.exp(np.minimum(fit + fit.T - np.diag(fit) - np.diag(fit)[:, None], 9))
    free = ~vouched & ~vouched[:, None] & (np.abs(_turn(seats - seats[:, None])) < 2 * _ONE_SEAT_DEGREES)
    counts = precision * _BIAS_DEGREES**2
    odds = np.where(np.eye(len(seats)), 1, odds * free * np.minimum(counts, 1)[:, None])
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def _one_outing(first: Arm, second: Arm) -> bool:
    return first.hand == second.hand and abs(first.t - second.t) < _ONE_OUTING_SECONDS


def _turn(degrees: Array) -> Array:
    return np.asarray((degrees + 180) % 360 - 180)


def _density(degrees: Array, spread: Array) -> Array:
    """Return the density of Student's t with 4 degrees of freedom.

    An arm is now and then seen to come from quite another way.
    """
    return np.asarray(0.375 / spread * (1 + (_turn(degrees) / spread) ** 2 / 4) ** -2.5)


def _appearance(arms: Sequence[Arm]) -> Array:
    """Return arm × part × colour, in units of the usual spread.

    The forearm and the sleeve are measured against the hand, on which the same light falls. Often only a
    sleeve's edge is in the picture, blurred with the skin, so how vivid it is says little.
    """
    colours = np.reshape([[part or (math.nan,) * 3 for part in arm.colours] for arm in arms], (-1, 3, 3))
    colours[:, 1:] -= colours[:, :1]
    hues = colours[:, 1:, 1:]
    hues /= np.hypot(1, np.linalg.norm(hues, axis=2, keepdims=True) / _VIVID)
    return np.asarray(colours / _COLOUR_SPREAD)


def _likeness(these: Sequence[Arm], those: Sequence[Arm]) -> Array:
    """Return parts × these × those: the log odds that two arms are one player's; NaN if unseen."""
    squares = ((_appearance(these)[:, None] - _appearance(those)) ** 2).sum(axis=3)
    return np.asarray((np.clip(-np.log(squares + 1e-9) / 2, -1, 1) * _TELLING).transpose(2, 0, 1))
