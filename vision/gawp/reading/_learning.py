"""Learns a deck's look from the cards of one picture, and weighs a profile against them."""

from dataclasses import replace

import numpy as np

from gawp.common import Array, median, softmax
from gawp.reading._inks import INK_SPREAD, ink_distances, ink_medians, three_clusters
from gawp.reading._inspector import SMALLEST_CHANGE, Candidates
from gawp.reading._profile import Profile

SIZE_SPREAD = 0.03  # error of a rectangle's measured size, over the outer rectangle's
_THINNEST_RING = 0.12  # the least that the middle and inner sizes differ by
_CONFIDENT = 0.9  # the inspector's chance for an ink
_MOSTLY = 0.9  # share of the rings


def learn_profile(seen: Candidates, odd_inks: Array | None, profile: Profile | None = None) -> Profile:
    """Return the inks and ring sizes that these cards show, or else the profile's sizes if they fit.

    `odd_inks` are those from which the picture was recoloured, if it was.
    """
    clear = seen[seen.clear]
    colours, chances = clear.colours.reshape(-1, 3), softmax(clear.ink_logits)
    labels = np.where(chances.max(axis=2) > _CONFIDENT, chances.argmax(axis=2), -1)
    inks = three_clusters(colours)
    inks = ink_medians(colours, labels.ravel()) if inks is None else inks
    if odd_inks is not None and np.isnan(inks).any():
        inks = np.where(np.isnan(inks), odd_inks, inks)
    learnt = Profile(recolour=odd_inks is not None, lessons=profile.lessons if profile else ()).with_inks(
        inks
    )
    # Only where both boundaries show is there no doubt which rectangle is which.
    telling = clear[(np.diff(labels) != 0).all(axis=1) & (labels >= 0).all(axis=1)]
    if len(telling):
        middle = float(np.sort(telling.change)[len(telling) // 2])
        return replace(learnt, middle=middle, inner=_inner_size(clear, telling, middle))
    if profile and profile.middle and profile.inner:
        misfit = np.abs(clear.change[:, None] - [0, profile.inner, profile.middle]).min(axis=1)
        if (misfit < 2 * SIZE_SPREAD).all():
            return replace(learnt, middle=profile.middle, inner=profile.inner)
    return learnt


def _inner_size(clear: Candidates, telling: Candidates, middle: float) -> float:
    """Return the size of the inner rectangle.

    A first change of ink is measured more exactly than a box, so cards such as RRY are asked first.
    """
    smaller = clear.change[(clear.change > SMALLEST_CHANGE) & (clear.change < middle - _THINNEST_RING)]
    if len(smaller):
        return float(median(smaller))
    sizes = np.sqrt(np.abs(np.prod(telling.boxes[..., 2:] - telling.boxes[..., :2], axis=2)))
    return float(median(sizes[:, 2] / sizes[:, 0]))


def misleading_inks(seen: Candidates, profile: Profile | None, coloured_lamp: bool) -> Array | None:
    """Return the deck's inks, if they can be found and the inspector may not know them for red, yellow and
    blue.

    The picture's own inks come first. A profile's count only if the cards are plainly printed in them, so one
    made in another room is passed over.
    """
    remembered = profile.ink_array() if profile and all(profile.inks) else None
    clear = seen[seen.clear]
    if not clear:
        return remembered if profile and profile.recolour else None
    colours = clear.colours.reshape(-1, 3)
    inks = three_clusters(colours)
    if inks is None:
        if remembered is None or ink_distances(colours, remembered).min(axis=1).max() > INK_SPREAD:
            return None
        inks = remembered
    nearest = ink_distances(colours, inks).argmin(axis=1)
    agreed = softmax(clear.ink_logits).reshape(-1, 3)[np.arange(len(nearest)), nearest] > _CONFIDENT
    return inks if coloured_lamp or agreed.mean() < _MOSTLY else None
