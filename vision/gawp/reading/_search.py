"""Finds every card in a picture: proposals at the right scale, each inspected, then checked against the rest."""

from dataclasses import dataclass

import numpy as np

from gawp._arrays import Array
from gawp.reading._finder import propose
from gawp.reading._geometry import areas, shared_area, thickness
from gawp.reading._inspector import Sightings, inspect
from gawp.reading._layout import grid_holes
from gawp.reading._patches import Pyramid
from gawp.reading._plane import Plane, fit_plane

PRESENT = 0.5  # chance of being a card above which a place is reported
_FIRST_LOOK = 360  # pixels, as the root of the area: cards of an ordinary layout come out 20 to 60 wide
_CLOSE_UP, _FAR_OFF = 0.4, 2.2  # other scales to try, as multiples of the first
_FEW = 6  # cards; so few may be a close-up, or all that was seen of a distant table
_THINNEST = 17  # pixels; a card that the finder saw thinner may have neighbours that it did not see
_COMFORTABLE = 28  # pixels
_MOST_PIXELS = 900_000  # that the finder is given at once
_SAME_PLACE = 0.55  # intersection over union; a card half under another has 0.33
_NESTED = 0.85  # share of a place that lies inside a larger card, of which it is then a rectangle
_SIZE_TOLERANCE = 0.22  # log of the size on the table; the middle rectangle is at least this much smaller
_ENOUGH_TO_COMPARE = 4  # cards
_SUSPECT = 0.1  # chance of being a card at which a rejected place is worth a warning


@dataclass(frozen=True)
class Search:
    proposals: Array  # every place that the finder offered
    cards: Sightings
    plane: Plane | None  # None without cards
    holes: Array  # places in the grid where no card is seen
    suspects: Array  # card-sized places that may hold a card


def search(pyramid: Pyramid) -> Search:
    proposals, seen = _look_at_every_scale(pyramid)
    cards = _distinct(seen)
    if not len(cards):
        return Search(proposals, cards, None, cards.quads, cards.quads)
    centre, diagonal = np.array([pyramid.width, pyramid.height]) / 2, np.hypot(pyramid.width, pyramid.height)
    plane = fit_plane(cards.quads, centre, diagonal)
    if len(cards) >= _ENOUGH_TO_COMPARE:
        cards = _distinct(seen[_card_sized(plane, seen.quads)]) or cards
    holes = grid_holes(plane, cards.quads)
    if len(holes):
        found = inspect(pyramid, holes)
        cards = _distinct(cards + found[_card_sized(plane, found.quads)])
        holes = grid_holes(plane, cards.quads)
    doubted = seen.quads[(seen.presence > _SUSPECT) & _card_sized(plane, seen.quads)]
    return Search(proposals, cards, plane, holes, doubted[~_centres_on(doubted, cards.quads)])


def _look_at_every_scale(pyramid: Pyramid) -> tuple[Array, Sightings]:
    whole = np.array([0, 0, pyramid.width, pyramid.height])
    scale = min(_FIRST_LOOK / np.sqrt(pyramid.width * pyramid.height), 2)
    proposals = propose(pyramid, whole, scale)
    seen = inspect(pyramid, proposals)

    def look_again(window: Array, new_scale: float) -> Array:
        nonlocal proposals, seen
        new_scale = min(new_scale, np.sqrt(_MOST_PIXELS / np.prod(window[2:] - window[:2])), 2)
        more = propose(pyramid, window, new_scale)
        proposals, seen = np.concatenate([proposals, more]), seen + inspect(pyramid, more)
        return seen.quads[seen.presence > PRESENT]

    cards = seen.quads[seen.presence > PRESENT]
    if len(cards) < _FEW:
        cards = look_again(whole, scale * _CLOSE_UP)
    if not len(cards):
        scale *= _FAR_OFF
        cards = look_again(whole, scale)
    thinnest = np.quantile(thickness(cards), 0.2) if len(cards) else np.inf
    if thinnest * scale < _THINNEST:
        reach = 3 * np.median(np.ptp(cards, axis=1), axis=0)
        window = np.r_[cards.min(axis=(0, 1)) - reach, cards.max(axis=(0, 1)) + reach].clip(0, whole[[2, 3, 2, 3]])
        look_again(window, _COMFORTABLE / max(thinnest, 1))
    return proposals, seen


def _distinct(seen: Sightings) -> Sightings:
    """The places that hold a card, each once."""
    seen = seen[seen.presence > PRESENT]
    quads, sizes = seen.quads, areas(seen.quads)
    merit = seen.presence - seen.drift
    low, high = quads.min(axis=1), quads.max(axis=1)
    box_overlap = (np.minimum(high[:, None], high) - np.maximum(low[:, None], low)).clip(0).prod(axis=2)
    keep = np.ones(len(seen), bool)
    for a, b in np.argwhere(np.triu(box_overlap > _SAME_PLACE * np.minimum(sizes[:, None], sizes), 1)):
        shared = shared_area(quads[a], quads[b])
        small, large = (a, b) if sizes[a] < sizes[b] else (b, a)
        if shared > _NESTED * sizes[small] and np.log(sizes[large] / sizes[small]) / 2 > _SIZE_TOLERANCE:
            keep[small] = False
        elif shared > _SAME_PLACE * (sizes[a] + sizes[b] - shared):
            keep[a if merit[a] < merit[b] else b] = False
    return seen[keep]


def _card_sized(plane: Plane, quads: Array) -> Array:
    return np.asarray(np.abs(np.log(plane.sizes(quads) + 1e-9)) < _SIZE_TOLERANCE)


def _centres_on(places: Array, cards: Array) -> Array:
    """Whether each place's centre is near a card's."""
    distances = np.linalg.norm(places.mean(axis=1)[:, None] - cards.mean(axis=1), axis=2)
    return np.asarray((distances < 0.6 * np.sqrt(areas(cards))).any(axis=1))
