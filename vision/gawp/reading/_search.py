"""Looks for cards at whichever scales the picture needs, the cheapest first."""

import numpy as np

from gawp.common import Array, median, quantile
from gawp.reading._finder import Votes, find
from gawp.reading._geometry import thickness
from gawp.reading._inspector import Candidates, inspect
from gawp.reading._pyramid import Pyramid
from gawp.reading._vetting import patterned

# Sizes of the picture as the finder sees it, in pixels, as the root of the area.
_GLANCE = 240  # enough for a layout that fills the picture, at under half the cost
_FULL_LOOK = 360  # cards of an ordinary layout come out 20 to 60 wide
_CLOSE_UPS, _FAR_OFF = (0.45, 0.22), 2.2  # other scales to try, as multiples of the full look's
_THICKEST = 56  # pixels; what the finder saw thicker may be only the middle of a card too large for it
_THINNEST = 17  # pixels; a card that the finder saw thinner may have neighbours that it did not see
_COMFORTABLE = 28  # pixels
_MOST_PIXELS = 900_000  # that the finder is given at once
_MOST_ENLARGEMENT = 2
_A_LAYOUT = 4  # patterned cards; fewer may be chance likenesses in the cloth
_UNLIKELY = 0.1  # presence of a place that is no reason for a closer look
_SAME_OUTLINE = 0.2  # of a card's thickness: how far off the finder puts a corner


class _Search:
    def __init__(self, pyramid: Pyramid) -> None:
        self._pyramid = pyramid
        self.proposals = np.empty((0, 4, 2))
        self.seen = inspect(pyramid, self.proposals)
        self.votes: Votes | None = None

    def scale(self, size: float) -> float:
        return float(min(size / np.sqrt(self._pyramid.width * self._pyramid.height), _MOST_ENLARGEMENT))

    def propose(self, scale: float, window: Array | None = None) -> Array:
        whole = np.array([0, 0, self._pyramid.width, self._pyramid.height])
        window = whole if window is None else window.clip(0, whole[[2, 3, 2, 3]])
        affordable = np.sqrt(_MOST_PIXELS / max(1, np.prod(window[2:] - window[:2])))
        self.votes = find(self._pyramid, window, min(scale, affordable, _MOST_ENLARGEMENT))
        return self.votes.proposals()

    def inspect(self, proposals: Array) -> Array:
        """Inspect those that are not plainly cards already. Returns every patterned card so far."""
        new = proposals[~_among(proposals, self.seen.quads[self.seen.plain])] if self.seen else proposals
        self.proposals = np.concatenate([self.proposals, proposals])
        self.seen += inspect(self._pyramid, new)
        return np.asarray(self.seen.quads[patterned(self.seen)])


def search(pyramid: Pyramid) -> tuple[Array, Candidates, Votes | None]:
    """Return every place that the finder proposed, what the inspector made of each, and the finder's last
    votes.
    """
    found = _Search(pyramid)
    if not _glance_suffices(found):
        found.seen = found.seen[found.seen.plain]
        _look_in_full(found)
    return found.proposals, found.seen, found.votes


def _glance_suffices(found: _Search) -> bool:
    """Return whether a coarse look shows a layout of cards that are all large enough for it, and nothing
    dubious.
    """
    scale = found.scale(_GLANCE)
    proposals = found.propose(scale)
    if len(proposals) < _A_LAYOUT or median(thickness(proposals)) * scale < _THINNEST:
        return False
    widths = thickness(found.inspect(proposals)) * scale
    seen = found.seen
    decided = (seen.clear & seen.settled) | (seen.presence <= _UNLIKELY)
    return bool(
        len(widths) >= _A_LAYOUT and widths.min() >= _THINNEST and widths.max() <= _THICKEST and decided.all()
    )


def _look_in_full(found: _Search) -> None:
    scale = found.scale(_FULL_LOOK)
    cards = found.inspect(found.propose(scale))
    thickest = thickness(cards).max(initial=0)
    if not len(cards):
        for reduction in _CLOSE_UPS:
            cards = found.inspect(found.propose(scale * reduction))
    elif thickest * scale > _THICKEST:
        cards = found.inspect(found.propose(_COMFORTABLE / thickest))
    if not len(cards):
        scale *= _FAR_OFF
        cards = found.inspect(found.propose(scale))
    thinnest = float(quantile(thickness(cards), 0.2)) if len(cards) else np.inf
    if thinnest * scale < _THINNEST:
        reach = 3 * median(np.ptp(cards, axis=1))
        window = np.r_[cards.min(axis=(0, 1)) - reach, cards.max(axis=(0, 1)) + reach]
        found.inspect(found.propose(_COMFORTABLE / max(thinnest, 1), window))


def _among(proposals: Array, cards: Array) -> Array:
    """Return which proposals have the outline of one of the cards."""
    apart = np.abs(proposals[:, None, :, None] - cards[:, None]).max(axis=4).min(axis=3).max(axis=2)
    return np.asarray((apart < _SAME_OUTLINE * thickness(cards)).any(axis=1))
