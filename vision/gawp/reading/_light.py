"""What the whole picture says of its light: whether it has colour at all, and the colour of the lamp."""

import math

import numpy as np

from gawp.common import Array, median, quantile
from gawp.reading._inks import PLENTY, hues
from gawp.reading._inspector import PRESENT, Candidates
from gawp.reading._pyramid import Pyramid
from gawp.reading._table import COLOURED_LIGHT, NO_COLOUR

# A lamp's channels over its strongest. Below these one ink can pass for another, most easily yellow for red.
COLOURED = np.array([0.5, 0.66, 0.45])  # a warm bulb that the camera has not balanced gives 1, 0.8 and 0.55
ONE_COLOURED = 0.15  # below this a channel is lost in noise
_TINT = 0.4  # above this, a picture of one hue is sepia or night vision, not lit by a lamp of that hue

_THUMBNAIL = 240  # pixels, as the root of the area; the finder has made this size already
_SAME_HUE = 11  # grey levels from the line on which one hue's shades lie; clipped highlights give up to 10
_GREY = 2  # grey levels between channels; a colour camera's picture of a grey wall has more
_LIT = 40  # grey level; a darker picture shows no colour from any camera
_NEARLY_ALL = 0.998  # of the pixels; two far-off cards are more than the rest
_HIGHLIGHTS = 0.98  # quantile of the pixels in and round the cards


def colour_fault(pyramid: Pyramid, inspected: Candidates) -> str | None:
    """Return the code of a warning, if everything in the picture is a shade of one hue."""
    rings = inspected.colours[inspected.presence > PRESENT].reshape(-1, 3)
    if len(rings) and _off_hue(rings).max() > 2 * _SAME_HUE:
        return None
    pixels = _thumbnail(pyramid)
    if quantile(pixels.max(axis=1), _NEARLY_ALL) < _LIT:
        return None
    if not len(rings):  # a bare table is of one hue too
        return NO_COLOUR if quantile(np.ptp(pixels, axis=1), _NEARLY_ALL) <= _GREY else None
    if quantile(_off_hue(pixels), _NEARLY_ALL) > _SAME_HUE:
        return None
    hue = median(hues(rings))
    return NO_COLOUR if hue.min() > _TINT * hue.max() else COLOURED_LIGHT


def lamp_colour(pyramid: Pyramid, cards: Candidates) -> Array:
    """Return the lamp's colour as RGB, the strongest 1: the most that each channel reaches.

    A dark or ink-coloured scene looks tinted.
    """
    pixels = cards.patches[:, 2::4, 2::4, ::-1].reshape(-1, 3)
    brightest = np.sort(pixels.T, kind="stable")[:, int(_HIGHLIGHTS * len(pixels))] + 1.0
    if 3 * len(cards) < PLENTY:  # they may lack an ink
        brightest = np.maximum(brightest, quantile(_thumbnail(pyramid), _NEARLY_ALL))
    return np.asarray(brightest / brightest.max())


def _thumbnail(pyramid: Pyramid) -> Array:
    """Return some thousands of pixels as RGB."""
    halvings = int(max(0, math.log2(math.sqrt(pyramid.width * pyramid.height) / _THUMBNAIL)))
    return pyramid.level(halvings)[::4, ::4, ::-1].reshape(-1, 3).astype(np.float32)


def _off_hue(colours: Array) -> Array:
    """Return how far each lies from the curve that gives each channel by the
    brightness, as any toning does.
    """
    brightness = colours.mean(axis=1, dtype=float) / 255
    powers = brightness[:, None] ** np.arange(1, 4 if len(colours) > 2 * PLENTY else 2)
    fitted = powers @ np.linalg.lstsq(powers.T @ powers, powers.T @ colours)[0]
    return np.asarray(np.abs(colours - fitted).max(axis=1))
