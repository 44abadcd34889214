"""Cards that have left a grid together, and what can be said of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from gawp.referee._assignment import Share, Sharing
from gawp.referee._events import Doubt, TakeEvent
from gawp.referee._visits import AT_ONCE_SECONDS, FIRM, Visit
from gawp.rules import Card, count_cards, judge_take
from gawp.tracking import Place

# How usual it is for one player to come away with these.
_A_MATCH, _NO_MATCH, _TOO_FEW, _TOO_MANY = 1.0, 0.4, 0.3, 0.1
# And for two players to have part of a match each: in a race, and seconds apart.
_SPLIT, _SLOW_SPLIT = 0.4, 0.01


@dataclass(eq=False, slots=True)
class Departure:
    """A card that has left the layout."""

    t: float
    place: Place  # as it was last, with the face that the camera read
    key: int  # as shown to people
    card: Card | None  # as they corrected it
    shown: float  # when it was last in full view
    overlaid: bool = False  # the card that lies there now may be this one, read otherwise
    disputed: bool = False  # and this may be the card that lay there before, with a thumb over part of it
    unseen: bool = False  # it went while the camera could not see
    doubtful: bool = False  # its face still lies there, laid by another hand, or it may have been no card
    carried_off: bool = False  # the hands have gone home with it, and with enough others for a take


def is_match(taken: Sequence[Departure], size: int) -> bool:
    cards = [gone.card for gone in taken if gone.card]
    return len(cards) == len(taken) and judge_take(cards, size)[0]


def likelihood(size: int, taken: Sequence[Departure]) -> float:
    if len(taken) != size:
        return _TOO_FEW if len(taken) < size else _TOO_MANY
    return _A_MATCH if is_match(taken, size) else _NO_MATCH


def likelihood_of_sharing(size: int, pool: Sequence[Departure], sharing: Sharing) -> float:
    """Return how usual it is for the cards to be shared so.

    Those who have too few are taken to have gone for the same cards.
    """
    whole = [[pool[k] for k in held] for held in sharing if len(held) >= size]
    short = [pool[k] for held in sharing if len(held) < size for k in held]
    splits = max(0, len(sharing) - len(whole) - 1)
    split = _SPLIT if went_together(short) else _SLOW_SPLIT
    return math.prod(likelihood(size, taken) for taken in (*whole, short) if taken) * split**splits


def went_together(taken: Sequence[Departure]) -> bool:
    """Return whether each card left soon after the one before, as in one reach or one race."""
    times = sorted(gone.t for gone in taken)
    return all(later - earlier < AT_ONCE_SECONDS for earlier, later in pairwise(times))


class Handful:
    """The cards of some `shares`, in the order touched. `rivals` is another likely way to share them."""

    def __init__(self, pool: Sequence[Departure], shares: Sequence[Share], rivals: Sequence[Share]) -> None:
        lifts = [(pool[k], v) for share in shares for k, v in zip(share.cards, share.visits, strict=True)]
        lifts.sort(key=lambda lift: lift[1].arrived if lift[1] else lift[0].t)
        self.taken, self.visits = [gone for gone, _ in lifts], [visit for _, visit in lifts]
        self.witnessed: list[Visit] = [visit for gone, visit in lifts if visit and not gone.unseen]
        self.shared = len(shares) > 1
        self._rivalled = bool(rivals)
        self.split = self.shared or self._rivalled
        directions = (
            each for share in (shares if self.shared else rivals or shares) for each in share.directions
        )
        self.directions = tuple(dict.fromkeys(directions)) if self.witnessed else ()

    def as_take(self, t: float, size: int, settled: bool, other_game: bool) -> TakeEvent:
        """Return the take that this handful is.

        `settled`: no other card that these hands may have had is out of sight.
        """
        cards = tuple(gone.card for gone in self.taken)
        doubt, why = self._doubt(size, settled)
        if other_game and not doubt:
            doubt, why = "game", "those are a three, and this game is being watched for pairs"
        valid, why = (None, why) if doubt else judge_take([card for card in cards if card], size)
        direction = self.directions[0] if len(self.directions) == 1 and not self.split else None
        return TakeEvent(
            t,
            cards,
            valid,
            why,
            direction=direction,
            reached=min((visit.arrived for visit in self.witnessed), default=None),
            places=tuple(gone.place.corners for gone in self.taken),
            doubt=doubt,
            claimants=self.directions if direction is None else (),
        )

    def _doubt(self, size: int, settled: bool) -> tuple[Doubt | None, str]:
        taken = self.taken
        if any(gone.unseen for gone in taken):
            return "unseen", "the cards went while the camera could not see them"
        if len(taken) < size:
            return "unseen", f"{count_cards(len(taken))} left the table, and did not come back"
        if not self.directions and not any(visit and visit.grip >= FIRM for visit in self.visits):
            return "unseen", "the cards have gone, and no hand was seen to take them"
        if self.split and not went_together(taken) and not is_match(taken, size):
            return "unseen", "the cards left the table one at a time, and did not come back"
        if self.split and len(self.directions) > 1:
            took = "may have taken" if self._rivalled else "took"
            return "contested", f"different players {took} these cards"
        if any(gone.card is None for gone in taken):
            return "unread", "one of the cards could not be read"
        if all(gone.overlaid for gone in taken):
            return "unseen", "other cards lie there now, but no hand was seen to take these away"
        clear = settled and all(self.visits) and not self.split and not any(gone.doubtful for gone in taken)
        if (not clear or any(gone.disputed for gone in taken)) and not is_match(taken, size):
            return "unseen", "the hands hid which cards were taken"
        return None, ""
