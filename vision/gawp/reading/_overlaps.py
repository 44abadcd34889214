"""Settles which of several overlapping places are cards."""

import numpy as np

from gawp._arrays import Array
from gawp.reading._geometry import areas, shared_area
from gawp.reading._inspector import HALF_HIDDEN, PRESENT, SURELY_PRESENT, UNCOVERED, Candidates

_SAME_PLACE = 0.55  # intersection over union; a card half under another has 0.33
_STACKED = 0.7  # the same, when one is seen to be covered and the other not
_NESTED = 0.85  # share of a place that lies inside a larger card, of which it is then a rectangle
_LARGER = 1.5  # ratio of areas; a card is at least this much larger than its middle rectangle


def distinct(seen: Candidates) -> Candidates:
    """The places that hold a card, each once."""
    seen = seen[seen.presence > PRESENT]
    quads, sizes = seen.quads, areas(seen.quads)
    low, high = quads.min(axis=1), quads.max(axis=1)
    box_overlap = (np.minimum(high[:, None], high) - np.maximum(low[:, None], low)).clip(0).prod(axis=2)
    merit = seen.presence - 3 * seen.drift - seen.covered / 2
    keep = np.ones(len(seen), bool)
    close = np.argwhere(np.triu(box_overlap > _SAME_PLACE * np.minimum(sizes[:, None], sizes), 1))
    for pair in close[np.argsort(-merit[close].max(axis=1), kind="stable")]:
        if keep[pair].all():
            loser = _loser(seen[pair], merit[pair])
            keep[pair[loser]] = False
    return seen[keep]


def _loser(pair: Candidates, merit: Array) -> list[int]:
    """Which of two overlapping places must go, if they cannot both be cards."""
    sizes, shared = areas(pair.quads), shared_area(*pair.quads)
    small, large = np.argsort(sizes).tolist()
    hidden = pair.covered > HALF_HIDDEN
    if shared > _NESTED * sizes[small] and sizes[large] > _LARGER * sizes[small]:
        return [small if pair.presence[large] > SURELY_PRESENT and not hidden[large] else large]
    # Only a card that lies under another has an excuse for not settling.
    whole = sizes[small] if (~pair.settled & ~hidden).any() else sizes.sum() - shared
    stacked = hidden.any() and pair.covered.min() < UNCOVERED
    return [int(merit.argmin())] if shared > (_STACKED if stacked else _SAME_PLACE) * whole else []


def in_the_open(places: Array, cards: Array) -> Array:
    """Whether less than a third of each place lies on the cards."""
    taken = np.array([sum(shared_area(place, card) for card in cards) for place in places])
    return np.asarray(taken < areas(places) / 3)
