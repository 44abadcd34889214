"""Looks for cards at whichever scales the picture needs."""

import numpy as np

from gawp._arrays import Array
from gawp.reading._company import patterned
from gawp.reading._finder import propose
from gawp.reading._geometry import thickness
from gawp.reading._inspector import Sightings, inspect
from gawp.reading._patches import Pyramid

_FIRST_LOOK = 360  # pixels, as the root of the area: cards of an ordinary layout come out 20 to 60 wide
_CLOSE_UPS, _FAR_OFF = (0.45, 0.22), 2.2  # other scales to try, as multiples of the first
_THICKEST = 56  # pixels; what the finder saw thicker may be only the middle of a card too large for it
_THINNEST = 17  # pixels; a card that the finder saw thinner may have neighbours that it did not see
_COMFORTABLE = 28  # pixels
_MOST_PIXELS = 900_000  # that the finder is given at once
_MOST_ENLARGEMENT = 2


def search(pyramid: Pyramid) -> tuple[Array, Sightings]:
    """Every place that the finder proposed, and what the inspector made of each."""
    whole = np.array([0, 0, pyramid.width, pyramid.height])
    scale = min(_FIRST_LOOK / np.sqrt(pyramid.width * pyramid.height), _MOST_ENLARGEMENT)
    proposals = propose(pyramid, whole, scale)
    seen = inspect(pyramid, proposals)

    def look_again(window: Array, wanted_scale: float) -> Array:
        nonlocal proposals, seen
        affordable = np.sqrt(_MOST_PIXELS / max(1, np.prod(window[2:] - window[:2])))
        more = propose(pyramid, window, min(wanted_scale, affordable, _MOST_ENLARGEMENT))
        proposals, seen = np.concatenate([proposals, more]), seen + inspect(pyramid, more)
        return np.asarray(seen.quads[patterned(seen)])

    cards = seen.quads[patterned(seen)]
    thickest = thickness(cards).max(initial=0)
    if not len(cards):
        for reduction in _CLOSE_UPS:
            cards = look_again(whole, scale * reduction)
    elif thickest * scale > _THICKEST:
        cards = look_again(whole, _COMFORTABLE / thickest)
    if not len(cards):
        scale *= _FAR_OFF
        cards = look_again(whole, scale)
    thinnest = np.quantile(thickness(cards), 0.2) if len(cards) else np.inf
    if thinnest * scale < _THINNEST:
        reach = 3 * np.median(np.ptp(cards, axis=1), axis=0)
        window = np.r_[cards.min(axis=(0, 1)) - reach, cards.max(axis=(0, 1)) + reach]
        look_again(window.clip(0, whole[[2, 3, 2, 3]]), _COMFORTABLE / max(thinnest, 1))
    return proposals, seen
