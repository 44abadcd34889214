"""Proposes where cards lie, from a small copy of the picture.

Each cell of the network's output gives a score and the parallelogram of the card that covers it. The cells
of one card are pooled, which is steadier than trusting the best of them.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from gawp.common import Array, run_network, sigmoid
from gawp.reading._patches import as_batch
from gawp.reading._pyramid import Pyramid

CELL = 8  # pixels of the small picture to one cell of the output
GAWP_CARD, OUTLINE, ANY_CARD = 0, slice(1, 8), 8  # its planes: two scores, and the parallelogram
MOST_CARDS = 120  # proposals from one picture: more than a whole deck, and a bound on the time taken
_GRAIN = 16  # the network halves its input four times
_UNIT = 16  # pixels; brings the outputs near 1
_LEAST_SCORE = 0.15  # low, since a proposal costs little and a missed card a lot
_MOST_VOTES = 2000
_SAME_CARD = 0.45  # centres nearer than this, in half-sides of the card, are votes for one card


def encode_outline(offsets: Array, axes: Array) -> Array:
    """Return what the network should say in cells `offsets` pixels from a card's centre; `axes` are its
    half-sides.

    As complex numbers, the sum and product of the axes' squares are the same whichever side is named first
    and whichever way each points, so the answer has no jump as a card turns.
    """
    size = np.linalg.norm(axes)
    squares = ((axes[:, 0] + 1j * axes[:, 1]) / size) ** 2
    total, product = 2 * squares.sum(), 4 * squares.prod()
    shape = [np.log(size / _UNIT), total.real, total.imag, product.real, product.imag]
    return np.hstack([offsets / _UNIT, np.tile(shape, (len(offsets), 1))])


def _decode_axes(shapes: Array) -> Array:
    total, product = (shapes[:, 1] + 1j * shapes[:, 2]) / 2, (shapes[:, 3] + 1j * shapes[:, 4]) / 4
    spread = np.sqrt(total**2 - 4 * product)
    axes = np.sqrt(np.stack([total + spread, total - spread], axis=1) / 2)
    axes *= _UNIT * np.exp(shapes[:, :1]) / (np.linalg.norm(axes, axis=1, keepdims=True) + 1e-6)
    axes[:, 1] *= np.where((axes[:, 0].conj() * axes[:, 1]).imag < 0, -1, 1)  # clockwise
    return np.stack([axes.real, axes.imag], axis=2)


@dataclass(frozen=True)
class Votes:
    output: Array  # of the network
    stretch: Array  # from the small picture's pixels to the whole picture's
    shift: Array

    def proposals(self, least_score: float = _LEAST_SCORE) -> Array:
        """Return corners (count × 4 × 2), best first."""
        return np.asarray((_pool_votes(self.output, least_score) + 0.5) * self.stretch + self.shift - 0.5)


def propose(pyramid: Pyramid, window: Array, scale: float) -> Array:
    return find(pyramid, window, scale).proposals()


def find(pyramid: Pyramid, window: Array, scale: float) -> Votes:
    """Run the network on a window (left, top, right, bottom) so reduced."""
    halvings = int(max(0, -math.log2(scale)))
    left, top, right, bottom = (int(edge) >> halvings for edge in window)
    part = pyramid.level(halvings)[top : max(bottom, top + 1), left : max(right, left + 1)]
    size = np.array(part.shape[1::-1])
    width, height = np.maximum(np.round(size * scale * 2**halvings), 1).astype(int).tolist()
    small = cv2.copyMakeBorder(
        cv2.resize(part, (width, height)), 0, -height % _GRAIN, 0, -width % _GRAIN, cv2.BORDER_CONSTANT
    )
    output = run_network("finder", as_batch(small[None], pyramid.recolouring))[0]
    if pyramid.any_card:
        output[GAWP_CARD] = output[[GAWP_CARD, ANY_CARD]].max(axis=0)
    return Votes(output, size / (width, height) * 2**halvings, np.array([left, top]) * 2**halvings)


def _pool_votes(output: Array, least_score: float) -> Array:
    scores = sigmoid(output[GAWP_CARD])
    rows, columns = np.nonzero(scores > least_score)
    best = np.argsort(-scores[rows, columns], kind="stable")[:_MOST_VOTES]
    rows, columns = rows[best], columns[best]
    scores, votes = scores[rows, columns], output[OUTLINE, rows, columns].T.astype(float)
    votes[:, :2] = votes[:, :2] * _UNIT + (np.stack([columns, rows], axis=1) + 0.5) * CELL - 0.5
    to_card = np.linalg.inv(_decode_axes(votes[:, 2:]) + 1e-3 * np.eye(2))
    centres, free = votes[:, :2].T.copy(), np.ones(len(votes), bool)
    groups: list[Array] = []
    while len(groups) < MOST_CARDS and free.any():
        leader = free.argmax()
        across, down = np.abs(to_card[leader].T @ (centres - centres[:, leader, None])) < _SAME_CARD
        groups.append(free & across & down)
        free &= ~groups[-1]
    weights = np.reshape(groups, (len(groups), len(votes))) * scores**2
    cards = weights @ votes / weights.sum(axis=1, keepdims=True)
    signs = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
    return np.asarray(cards[:, None, :2] + signs @ _decode_axes(cards[:, 2:]))
