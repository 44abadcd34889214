"""Runs the network that says what each part of a thumbnail is. `python -m training` makes it.

It is shown the thumbnail and the background, and answers for cells of 4 × 4 pixels.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from gawp.common import Array, Image, run_network, sigmoid

CARD_PIXELS = 11.0  # a card's size in the thumbnail: enough to tell a finger from a ring
CELL = 4  # pixels of the thumbnail to one cell of the output
GRAIN = 16  # the network halves its input four times, so each side is a multiple of this
OFFSET_UNIT = 4 * CARD_PIXELS  # pixels to one unit of an offset; it brings the outputs near 1

TABLE, CARD, PERSON, HELD = range(4)  # what a cell can be. A face-down card or a cup counts as table.
KINDS, FINGERTIPS, ALONG_ARM, TO_OWNER, OWNER_ERROR = slice(0, 4), 4, slice(5, 7), slice(7, 9), 9
TO_FINGERTIPS, OUTPUTS = slice(10, 12), 12

_AT_FINGERTIPS = 1.2 * CARD_PIXELS / OFFSET_UNIT  # a peak that puts the fingertips further off is on a cuff

# On a logarithmic scale, exposure and white balance only add a constant. The offset tames noise in the dark.
LOG_LEVELS = np.log(np.arange(256, dtype=np.float32) + 16)


@dataclass(frozen=True)
class Segmentation:
    """Maps of the cells. Those with several values to a cell have them on the last axis."""

    kinds: Array  # the chance of TABLE, CARD, PERSON and HELD
    fingertips: Array  # peaks where a hand would hold a card
    along_arm: Array  # x and y of the unit vector towards the shoulder
    to_owner: Array  # x and y, in cells, to the table's edge in front of the person
    owner_error: Array  # by how many card sizes that may be out, sideways


def network_input(picture: Image, background: Image) -> Array:
    """Return the picture and its difference from the background as 6 × height × width, free of exposure."""
    now, before = cv2.LUT(picture, LOG_LEVELS), cv2.LUT(background, LOG_LEVELS)
    change = now - before
    samples = change[2::6, 2::6].reshape(-1, 3)
    gain = np.partition(samples, len(samples) // 2, axis=0)[len(samples) // 2]
    planes = np.empty((6, *picture.shape[:2]), np.float32)
    np.subtract(now.transpose(2, 0, 1), now.mean(), out=planes[:3])
    np.subtract(change.transpose(2, 0, 1), gain[:, None, None], out=planes[3:])
    planes[3:] *= 2
    return planes


def segment(picture: Image, background: Image) -> Segmentation:
    """Segment a thumbnail whose sides are multiples of `GRAIN`."""
    output = run_network("segmenter", network_input(picture, background)[None])[0]
    odds = np.exp(output[KINDS] - output[KINDS].max(axis=0))
    return Segmentation(
        kinds=cv2.merge(list(odds / odds.sum(axis=0))),
        fingertips=sigmoid(output[FINGERTIPS]) * (np.hypot(*output[TO_FINGERTIPS]) < _AT_FINGERTIPS),
        along_arm=output[ALONG_ARM].transpose(1, 2, 0),
        to_owner=output[TO_OWNER].transpose(1, 2, 0) * (OFFSET_UNIT / CELL),
        owner_error=np.exp(output[OWNER_ERROR]),
    )
