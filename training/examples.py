"""Turns rendered scenes into the networks' inputs and the answers wanted of them."""

import cv2
import numpy as np
from numpy.random import Generator

from gawp.common._arrays import Array, Image
from gawp.reading._finder import ANY_CARD, CELL, GAWP_CARD, OUTLINE, encode_outline, propose
from gawp.reading._geometry import project
from gawp.reading._patches import UNIT_SQUARE, card_to_picture, cut_patches
from gawp.reading._pyramid import Pyramid
from gawp.reading._search import search
from gawp.rules.cards._cards import INKS
from synthetic.photos.camera import random_lamp
from synthetic.photos.tables import Render, Scene, TrueCard

CROP = 160  # pixels
_CELLS = np.stack(np.meshgrid(*[(np.arange(CROP // CELL) + 0.5) * CELL - 0.5] * 2), axis=-1)
_CARD_WIDTHS = (13, 72)  # pixels, as the finder sees them
_FINDABLE, _HIDDEN = 0.4, 0.15  # shares of a card showing; between them either answer will do
_SAME_CARD, _NO_CARD = 0.5, 0.38  # intersection over union; between them either answer will do
_LUMA = np.array([0.114, 0.587, 0.299])
_LAMPS, _GREYS = 0.1, 0.012  # shares of the examples
_SUSPECTED = 0.08  # presence
UNKNOWN_INK = -1
_COUNTED, _WEIGHT = 9, 10  # planes of the finder's answer, after those of its output
_ANSWERS = 30  # numbers for each patch
_MOST_FOREIGN = 7  # cards from one scene
_ORDERS = np.array([np.roll(np.arange(4), turn)[::way] for turn in range(4) for way in (1, -1)])


def decode(render: Render) -> Image:
    """Unlike `Render.image`, this keeps no copy."""
    return cv2.imdecode(np.frombuffer(render.jpeg, np.uint8), cv2.IMREAD_COLOR)


def relit(rng: Generator, pictures: Array, answers: Array) -> tuple[Array, Array]:
    """Each example through another camera, and some under a coloured lamp or with no colour at all."""
    count = len(pictures)
    light = rng.random(count)
    grey = light > 1 - _GREYS
    saturation = np.where(rng.random(count) < 0.2, rng.uniform(0.6, 1.3, count), 1) * ~grey
    gains = rng.normal(1, 0.04, (count, 3))
    gains *= np.where(rng.random(count) < 0.06, rng.uniform(1, 1.9, count), 1)[:, None]  # burnt out
    for index in np.flatnonzero(light < _LAMPS):
        gains[index] = random_lamp(rng)
    mixing = _LUMA + saturation[:, None, None] * (np.eye(3) - _LUMA + rng.normal(0, 0.02, (count, 3, 3)))
    if answers.ndim == 2:
        answers = answers.copy()
        answers[grey, 9:12] = UNKNOWN_INK
    mixing *= gains[:, :, None]
    return np.array([cv2.transform(*pair) for pair in zip(pictures, mixing, strict=True)]), answers


def finder_example(rng: Generator, picture: Image, render: Render) -> tuple[Image, Array]:
    """A crop, and for each cell: scores for a Gawp card and for any card with the outline (7) between them,
    the weight of the scores, and that of the outline."""
    cards = render.cards + render.foreign
    quads = [card.corners for card in cards] or render.others or [UNIT_SQUARE * 60]
    width = np.median([np.sqrt(cv2.contourArea(np.float32(quad)) / 1.5) for quad in quads])
    scale = min(np.exp(rng.uniform(*np.log(_CARD_WIDTHS))) / width, 1.15)
    scale = max(scale, 0.8 * CROP / min(picture.shape[:2])) if rng.random() < 0.7 else scale
    size = np.array(picture.shape[1::-1])
    small = Pyramid(picture).level(int(max(0, -np.log2(scale))))
    small = cv2.resize(small, (size * scale).round().astype(int).tolist())
    scale = small.shape[1::-1] / size
    focus = quads[rng.integers(len(quads))].mean(axis=0) * scale + rng.normal(0, 35, 2) - CROP / 2
    slack = np.subtract(small.shape[1::-1], CROP)
    origin = focus.clip(np.minimum(slack, 0) - 6, np.maximum(slack, 0) + 6).round()
    crop = cv2.warpAffine(small, np.c_[np.eye(2), -origin], (CROP, CROP), flags=cv2.INTER_NEAREST)
    flip, transpose = rng.random(2) < 0.5
    crop = cv2.flip(crop, 1) if flip else crop
    crop = cv2.transpose(crop) if transpose else crop
    answer = np.zeros((*_CELLS.shape[:2], 11), np.float32)
    answer[..., _COUNTED] = 1
    for card in cards:
        quad = (card.corners + 0.5) * scale - 0.5 - origin
        if flip:
            quad[:, 0] = CROP - 1 - quad[:, 0]
        _mark_card(answer, quad[:, ::-1] if transpose else quad, card)
    return crop, answer.transpose(2, 0, 1)


def _mark_card(answer: Array, quad: Array, card: TrueCard) -> None:
    centre, visible = quad.mean(axis=0), card.visible
    if visible < _HIDDEN or np.abs(centre - CROP / 2).max() > CROP / 2 + 20:
        return
    axes = np.array([quad[1] + quad[2] - quad[0] - quad[3], quad[2] + quad[3] - quad[0] - quad[1]]) / 4
    distance = np.square((_CELLS - centre) @ np.linalg.inv(axes)).sum(axis=-1)
    if visible < _FINDABLE or np.abs(centre - CROP / 2).max() > CROP / 2:
        answer[(distance < 0.8) & (answer[..., _WEIGHT] == 0), _COUNTED] = 0
        return
    score = np.exp(-2.5 * (distance - distance.min()))
    mine = (score > answer[..., ANY_CARD]) & (score > 0.03)
    answer[mine, GAWP_CARD], answer[mine, ANY_CARD] = score[mine] * bool(card.colours), score[mine]
    answer[mine, OUTLINE] = encode_outline(centre - _CELLS[mine], axes)
    answer[mine, _COUNTED] = 1
    answer[mine, _WEIGHT] = score[mine] * (score[mine] > 0.2) * (1 if card.colours else 0.5)


def inspector_examples(
    rng: Generator, picture: Image, scene: Scene, render: Render, proposals: Array, most_lures: int
) -> tuple[Array, Array]:
    """Patches, and for each: presence, corners (8), inks (3), boxes (12), change, covered, glare, blur,
    whether it is a card of any kind, and whether it is drawn in outlines."""
    quads, answers = [], []
    centres, lures = proposals.mean(axis=1), np.ones(len(proposals), bool)
    foreign = [render.foreign[index] for index in rng.permutation(len(render.foreign))[:_MOST_FOREIGN]]
    for card in render.cards + foreign:
        within = (
            np.abs(project(np.linalg.inv(card_to_picture(card.corners)), centres) - 0.5).max(axis=1) < 0.5
        )
        lures &= ~within | (not card.colours)  # another game's symbols are worth learning from
        if card.visible < _FINDABLE:
            continue
        order = _ORDERS[rng.integers(len(_ORDERS))]
        corners = card.corners[order]
        proposed = [quad for quad in proposals[within] if _overlap(quad, corners) > _SAME_CARD]
        if proposed and rng.random() < 0.3:
            turns = proposed[rng.integers(len(proposed))][_ORDERS]
            quads.append(turns[np.square(turns - corners).sum(axis=(1, 2)).argmin()])
        else:
            quads.append(_misjudged(rng, corners))
        answers.append(_answer(scene, card, order, quads[-1]))
    for quad in _decoys(rng, picture, render, proposals[lures], most_lures):
        quads.append(quad)
        answers.append(np.zeros(_ANSWERS))
    return cut_patches(Pyramid(picture), np.array(quads)), np.float32(answers).reshape(-1, _ANSWERS)


def _misjudged(rng: Generator, quad: Array) -> Array:
    """The corners as the finder might give them, or as a first inspection might."""
    error = (0.012, 0.025, 0.06)[rng.integers(3)]
    zoom = rng.uniform(0.8, 1.25) if rng.random() < 0.08 else 1
    square = (UNIT_SQUARE - 0.5) @ (zoom * np.eye(2) + rng.normal(0, 1.3 * error, (2, 2))) + 0.5
    return project(
        card_to_picture(quad), square + rng.normal(0, error, 2) + rng.normal(0, 0.4 * error, (4, 2))
    )


def _answer(scene: Scene, card: TrueCard, order: Array, quad: Array) -> Array:
    corners = project(np.linalg.inv(card_to_picture(quad)), card.corners[order]) - UNIT_SQUARE
    corners = corners.clip(-0.3, 0.3)
    if not card.colours:
        return np.concatenate([[0], corners.ravel(), np.zeros(_ANSWERS - 11), [1, 0]])
    upright = scene.deck.boxes().reshape(3, 2, 2)
    boxes = np.sort(project(np.linalg.inv(card_to_picture(UNIT_SQUARE[order])), upright), axis=1)
    sizes = np.sqrt(np.prod(upright[:, 1] - upright[:, 0], axis=1))
    change = next((sizes[ring] / sizes[0] for ring in (1, 2) if card.colours[ring] != card.colours[0]), 0)
    thinnest = np.linalg.norm(card.corners - np.roll(card.corners, 1, axis=0), axis=1).min()
    blur = 10 * np.hypot(scene.light.blur, scene.light.smear / 3.5) / thinnest
    inks = [INKS.index(ink) for ink in card.colours]
    faults = 1 - card.showing.min(), card.glare, min(blur, 1)
    return np.concatenate(
        [[1], corners.ravel(), inks, boxes.ravel(), [change], faults, [1, scene.deck.line > 0]]
    )


def proposals_in(rng: Generator, picture: Image) -> Array:
    """What the finder proposes at some scale, rightly or not."""
    return propose(Pyramid(picture), np.array([0, 0, *picture.shape[1::-1]]), rng.uniform(0.35, 0.8))


def settled_in(picture: Image) -> Array:
    """Where the inspector comes to rest and suspects a card, having framed each place to look like one."""
    seen = search(Pyramid(picture))[1]
    return seen.quads[seen.presence > _SUSPECTED]


def _decoys(rng: Generator, picture: Image, render: Render, lures: Array, most_lures: int) -> list[Array]:
    """Places with no card: other things, what fools the finder, bare table, and the gaps between cards."""
    cards = [card.corners for card in render.cards + render.foreign if card.visible > _HIDDEN]
    size = picture.shape[1::-1]
    quads = [
        _misjudged(rng, np.roll(quad, rng.integers(4), axis=0))
        for quad in [
            *rng.permutation(np.reshape(render.others, (-1, 4, 2)))[:8],
            *rng.permutation(lures)[:most_lures],
        ]
    ]
    models = cards or render.others or [UNIT_SQUARE * (50, 75)]
    for _ in range(1 + (not cards)):
        model = models[rng.integers(len(models))]
        quads.append((model - model.mean(axis=0)) * rng.uniform(0.5, 1.3) + rng.uniform(0, size))
        step = rng.uniform(0.45, 1.2) * (model[rng.integers(1, 4)] - model[0])
        quads.append(_misjudged(rng, model + step * rng.choice([1, -1])))
    return [
        quad
        for quad in quads
        if np.all((quad.mean(axis=0) > 0) & (quad.mean(axis=0) < size))
        and np.ptp(quad, axis=0).max() < 500
        and all(_overlap(quad, card) < _NO_CARD for card in cards)
    ]


def _overlap(a: Array, b: Array) -> float:
    a, b = np.float32(a), np.float32(b)
    shared = cv2.intersectConvexConvex(a, b)[0]
    return shared / max(cv2.contourArea(a) + cv2.contourArea(b) - shared, 1)


def transposed(pictures: Array, answers: Array) -> tuple[Array, Array]:
    """A batch of either kind with x and y exchanged."""
    if answers.ndim == 4:
        signs = np.float32([1, 1, 1, 1, -1, 1, 1, -1, 1, 1, 1])[:, None, None]
        answers = answers[:, [0, 2, 1, *range(3, 11)]].swapaxes(2, 3) * signs
    else:
        boxes = np.arange(12, 24) ^ 1
        answers = answers[:, [0, 2, 1, 8, 7, 6, 5, 4, 3, 9, 10, 11, *boxes, *range(24, _ANSWERS)]]
    return np.array([cv2.transpose(picture) for picture in pictures]), answers


def mirrored(pictures: Array, answers: Array) -> tuple[Array, Array]:
    """A batch of either kind with left and right exchanged."""
    if answers.ndim == 4:
        answers = answers[..., ::-1] * np.float32([1, -1, 1, 1, 1, -1, 1, -1, 1, 1, 1])[:, None, None]
    else:
        boxes = np.arange(12, 24) ^ np.tile([2, 0], 6)
        answers = answers[:, [0, 3, 4, 1, 2, 7, 8, 5, 6, 9, 10, 11, *boxes, *range(24, _ANSWERS)]]
        answers[:, 1:9:2] *= -1
        answers[:, 12:24:2] = 1 - answers[:, 12:24:2]
    return np.array([cv2.flip(picture, 1) for picture in pictures]), answers
