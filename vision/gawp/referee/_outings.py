"""Sums up one outing of a hand, from home to the cards and back: where its owner sits, and how it looks."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from gawp.common import Point, angle_between, bearing
from gawp.referee._players import Arm, mean_direction
from gawp.tracking import Hand, typical_colour

Trail: TypeAlias = Sequence[tuple[float, Hand]]  # one hand at each time that it was seen

GRIP_SECONDS = 0.15  # on a card for so long, a hand could have lifted it; longer proves no more

_NEAR_HOME = 3.0  # card sizes from the middle, beyond which a hand is on its way to its owner's place
_WAY_SECONDS = 2.0  # at most, between home and any card of one reach
_SAME_SKIN = 0.08  # difference of hue between two views of one hand
_ASIDE_DEGREES = 75.0  # from where its arm comes, beyond which a hand has only been swung aside
_ERROR_DEGREES = 8.0  # of a direction that has every clue, if they agree
_SCATTER = 0.3  # share of the variance among the clues that is added to that
# The weights of the clues. The network guesses the owner best near home, where it has less far to point.
_GUESS_AT_CARD, _LINE_OF_ARM, _GUESS_NEAR_HOME, _PLACE_OF_REST = 0.15, 0.15, 0.55, 0.3


class Centre(NamedTuple):
    """The middle of the cards in play, from which directions are taken, and a card's size."""

    middle: Point
    card: float

    def distance(self, hand: Hand) -> float:
        """Return how many card sizes its fingertips are from the middle."""
        return math.dist(hand.position or self.middle, self.middle) / self.card


def arm_of(trail: Trail, arrived: float, left: float, centre: Centre) -> Arm:
    """Return the arm of a hand that was at a card between those times."""
    there = [hand for t, hand in trail if arrived - GRIP_SECONDS <= t <= left + GRIP_SECONDS]
    skin = typical_colour([hand.colours[0] for hand in there if hand.colours[0]])
    # Where two hands pass close by, the tracker may have gone on with the other.
    same = [
        (t, hand)
        for t, hand in trail
        if not skin or (hand.colours[0] and math.dist(hand.colours[0][1:], skin[1:]) < _SAME_SKIN)
    ]
    coming = _until_home((hand for t, hand in reversed(same) if 0 <= arrived - t < _WAY_SECONDS), centre)
    going = _until_home((hand for t, hand in same if 0 < t - left < _WAY_SECONDS), centre)
    direction, error = _direction(there, coming, going, centre)
    parts = zip(*(hand.colours for hand in there + coming + going), strict=True)
    colours = tuple(typical_colour([colour for colour in part if colour]) for part in parts)
    return Arm(there[0].key, arrived, direction, error, colours, (trail[0][0], trail[-1][0]))


def _direction(
    there: list[Hand], coming: list[Hand], going: list[Hand], centre: Centre
) -> tuple[float, float]:
    """Return where a hand's owner sits, and by how many degrees that may be out."""
    guess = _owner(there, centre)
    clues = [(guess, _GUESS_AT_CARD)]
    if lines := [(bearing(hand.shoulder, centre.middle), 1.0) for hand in there if hand.shoulder]:
        clues.append((mean_direction(lines), _LINE_OF_ARM))
    if near_home := [hand for hand in coming + going if centre.distance(hand) > _NEAR_HOME]:
        clues.append((_owner(near_home, centre), _GUESS_NEAR_HOME))
    if going and going[-1].position and centre.distance(going[-1]) > _NEAR_HOME:
        rest = bearing(going[-1].position, centre.middle)
        if angle_between(rest, guess) < _ASIDE_DEGREES:
            clues.append((rest, _PLACE_OF_REST))
    direction = mean_direction(clues)
    scatter = sum(weight * angle_between(direction, clue) ** 2 for clue, weight in clues)
    return direction, math.sqrt((_ERROR_DEGREES**2 + _SCATTER * scatter) / sum(weight for _, weight in clues))


def _until_home(hands: Iterable[Hand], centre: Centre) -> list[Hand]:
    """Return the views of a hand, which lead away from a card, until it is home and gets no further."""
    way: list[Hand] = []
    for hand in hands:
        if way and centre.distance(way[-1]) > max(_NEAR_HOME, centre.distance(hand)):
            break
        way.append(hand)
    return way


def _owner(hands: Sequence[Hand], centre: Centre) -> float:
    return mean_direction((bearing(hand.owner, centre.middle), hand.owner_error**-2) for hand in hands)
