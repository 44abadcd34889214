"""Settles which of several overlapping places are cards."""

from dataclasses import replace

import numpy as np

from gawp.common import Array
from gawp.reading._geometry import areas, project, shared_area
from gawp.reading._inspector import HALF_HIDDEN, PRESENT, SURELY_PRESENT, UNCOVERED, Candidates
from gawp.reading._patches import card_to_picture

_SAME_PLACE = 0.55  # intersection over union; a card half under another has 0.33
_STACKED = 0.7  # the same, when one is seen to be covered and the other not
_NESTED = 0.85  # share of a place that lies inside a larger card, of which it is then a rectangle
_THIRD_HIDDEN = 0.35  # up to which an outline is no worse for being covered: a card in a fan is
_OFF_MIDDLE = (
    0.2  # of a card's side, from its inner rectangle; what lies further off is none of its rectangles
)
_TOUCHING = 1.07  # times their size, at which the outlines of cards in one hand meet
_BURIED = 0.9  # share of a place that lies within other cards, when it is only their edges
_PART = 0.78  # ratio of areas, below which two cards in one hand cannot both be whole
_NEIGHBOURS, _TRACE_HIDDEN = 0.02, 0.05  # shares of a card
_LARGER = 1.5  # ratio of areas; a card is at least this much larger than its middle rectangle


def distinct(seen: Candidates) -> Candidates:
    """Return the places that hold a card, each once."""
    seen = seen[seen.presence > PRESENT]
    quads, sizes = seen.quads, areas(seen.quads)
    low, high = quads.min(axis=1), quads.max(axis=1)
    box_overlap = (np.minimum(high[:, None], high) - np.maximum(low[:, None], low)).clip(0).prod(axis=2)
    merit = seen.presence - 3 * seen.drift - (seen.covered - _THIRD_HIDDEN).clip(0)
    keep = np.ones(len(seen), bool)
    close = np.argwhere(np.triu(box_overlap > _SAME_PLACE * np.minimum(sizes[:, None], sizes), 1))
    for pair in close[np.argsort(-merit[close].max(axis=1), kind="stable")]:
        if keep[pair].all():
            loser = _loser(seen[pair], merit[pair])
            keep[pair[loser]] = False
    return seen[keep]


def _loser(pair: Candidates, merit: Array) -> list[int]:
    """Return which of two overlapping places must go, if they cannot both be cards."""
    sizes, shared = areas(pair.quads), shared_area(*pair.quads)
    small, large = np.argsort(sizes).tolist()
    hidden = pair.covered > HALF_HIDDEN
    if shared > _NESTED * sizes[small] and sizes[large] > _LARGER * sizes[small]:
        within = project(np.linalg.inv(card_to_picture(pair.quads[large])), pair.quads[small].mean(axis=0))
        is_ring = np.abs(within - pair.boxes[large, 2].reshape(2, 2).mean(axis=0)).max() < _OFF_MIDDLE
        outranks = is_ring or pair.presence[large] > pair.presence[small] or not pair.plain[small]
        return [small if pair.presence[large] > SURELY_PRESENT and not hidden[large] and outranks else large]
    # Only a card that lies under another has an excuse for not settling.
    whole = sizes[small] if (~pair.settled & ~hidden).any() else sizes.sum() - shared
    stacked = hidden.any() and pair.covered.min() < UNCOVERED
    return [int(merit.argmin())] if shared > (_STACKED if stacked else _SAME_PLACE) * whole else []


def outermost(seen: Candidates) -> Candidates:
    """Return the places that do not lie within a larger one."""
    sizes = areas(seen.quads)
    within = [
        any(shared_area(quad, larger) > _NESTED * size for larger in seen.quads[sizes > size])
        for quad, size in zip(seen.quads, sizes, strict=True)
    ]
    return seen[~np.array(within, bool)]


def as_fan(cards: Candidates) -> tuple[Candidates, Array]:
    """Settle a few cards that may be fanned. Returns them, and places between them that may hold another.

    Cards that touch are equally far off, so a narrower outline is only the part of its card that shows.
    """
    quads = cards.quads
    middles = quads.mean(axis=1, keepdims=True)
    shared, touching = (
        np.array([[shared_area(a, b) for b in each] for a in each]) * (1 - np.eye(len(each)))
        for each in (quads, middles + _TOUCHING * (quads - middles))
    )
    buried = (cards.covered > HALF_HIDDEN) & (shared.sum(axis=1) > _BURIED * areas(quads))
    partial = ((touching > 0) & ~buried & (areas(quads)[:, None] < _PART * areas(quads))).any(axis=1)
    cards = replace(cards, covered=np.where(partial & cards.in_view, 1, cards.covered))[~buried]
    if len(cards) == 1 and cards.covered[0] > _TRACE_HIDDEN:
        return cards, cards.quads  # nobody holds up one card alone
    if len(cards) != 2 or not touching.any():
        return cards, quads[:0]
    # Two cards of one fan overlap. If they hardly do, and yet one is covered, a third lies between them.
    apart = shared.max() < _NEIGHBOURS * areas(quads).min() and cards.covered.max() > _TRACE_HIDDEN
    return cards, cards.quads.mean(axis=0, keepdims=True)[: int(apart)]


def containing(places: Array, cards: Array) -> Array:
    """Return place × card: whether the card's centre lies within the place."""
    within = [project(np.linalg.inv(card_to_picture(place)), cards.mean(axis=1)) for place in places]
    return np.asarray(np.abs(np.reshape(within, (len(places), len(cards), 2)) - 0.5).max(axis=2) < 0.5)


def in_the_open(places: Array, cards: Array) -> Array:
    """Return whether less than a third of each place lies on the cards."""
    low, high = (bound(places, axis=1)[:, None] for bound in (np.min, np.max))
    touching = ((low < cards.max(axis=1)) & (high > cards.min(axis=1))).all(axis=2)
    taken = [
        sum(shared_area(place, card) for card in cards[near])
        for place, near in zip(places, touching, strict=True)
    ]
    return np.asarray(np.array(taken) < areas(places) / 3)
