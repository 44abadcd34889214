"""The segmenter's examples: a thumbnail, a background that has been disturbed apart from it, and the answer.

The recipe follows BSUV-Net 2.0 (Tezcan, Ishwar and Konrad, arXiv 2101.09585). People are also repainted in
any colour and texture, so that the network learns what is in front of the table, and not our figures.
"""

from functools import cache

import cv2
import numpy as np
from numpy.random import Generator, default_rng

from gawp.common._arrays import Array, Image
from gawp.tracking._segmenter import (
    ALONG_ARM,
    CARD,
    CARD_PIXELS,
    CELL,
    FINGERTIPS,
    OFFSET_UNIT,
    OUTPUTS,
    OWNER_ERROR,
    PERSON,
    TO_FINGERTIPS,
    TO_OWNER,
    network_input,
)
from synthetic.photos.paint import clouds, random_colour, write
from synthetic.photos.surfaces import random_surface, sample_photo
from synthetic.videos.stage import Masks
from training.moments import Film, Moment

# The answer has the planes of the network's output, but no error of its own. In its place, and after it, are:
PART, IMPORTANCE = OWNER_ERROR, OUTPUTS  # 1 on a body and 2 on an arm; how much a mistake there matters
SIDEWAYS = [plane.start for plane in (ALONG_ARM, TO_OWNER, TO_FINGERTIPS)]  # planes that a mirror negates
SIZES = ((208, 112), (160, 96), (176, 96), (144, 96), (128, 80), (96, 64), (80, 48), (64, 64))
_SWATCH = 256  # pixels across each stored texture
_PEAK_CELLS = 0.9  # the spread of a fingertip's peak
_LOOK_AHEAD = 1.5 * CARD_PIXELS  # an arm's direction is that to the point so much nearer the shoulder


def example(rng: Generator, film: Film, size: tuple[int, int]) -> tuple[Array, Array]:
    """Return the network's input and the answer, for a thumbnail of that width and height."""
    busy, stale = (film.busy[index] for index in rng.integers(len(film.busy), size=2))
    moment = [busy, film.resting, film.deserted][rng.choice(3, p=[0.93, 0.05, 0.02])]
    warp = _framing(rng, moment.picture.shape[1::-1], size, moment.masks.arms[:, :, 0].reshape(-1, 2))
    table_seed, people_seed = rng.integers(1 << 40, size=2)

    def painted(moment: Moment) -> tuple[Array, Masks]:
        picture = _warped(moment.picture, warp, size).astype(np.float32)
        masks = _framed(moment.masks, warp, size)
        _repaint_table(default_rng(table_seed), picture, masks)
        _repaint_people(default_rng(people_seed), picture, masks)
        return picture, masks

    picture, masks = painted(moment)
    odds = [0.55, 0.3, 0.15] if moment is busy else [0.2, 0.2, 0.6]
    background, _ = painted([film.resting, film.deserted, stale][rng.choice(3, p=odds)])
    if rng.random() < (0.08 if moment is busy else 0.4):
        _add_gathered_cards(rng, background, *painted(busy))
    background = _caught_up(rng, background, picture, masks)
    if rng.random() < 0.025:
        masks = _add_sleeve_at_lens(rng, picture, masks)
    picture, background = _filmed(rng, picture, background)
    return network_input(picture, background), _answer(masks)


def _framing(rng: Generator, stored: tuple[int, int], size: tuple[int, int], hands: Array) -> Array:
    """Return an affine map to a thumbnail, which the picture usually fills. A tight one keeps a hand in."""
    linear = np.diag([rng.choice([-1, 1]), 1]).astype(float)
    if rng.random() < (0.5 if stored[0] < stored[1] else 0.03):  # a phone on its side
        linear = linear[::-1] * rng.choice([-1, 1])
    extent = np.abs(linear) @ stored
    scale = np.exp(rng.normal(0, 0.13) + rng.normal(0, 0.04, 2)) / 1.35
    if rng.random() < 0.85:  # otherwise there may be black bars
        scale *= np.clip((size / (scale * extent)).max(), 1, 1.35)
    slack = np.maximum(scale * extent - size, 0) / 2
    linear = scale[:, None] * linear
    hands = np.nan_to_num(np.vstack([hands, stored]) - np.divide(stored, 2), nan=1e3) @ linear.T
    aim = hands[np.abs(hands).sum(axis=1).argmin()] * rng.random() + rng.uniform(-0.35, 0.35, 2) * size
    shift = np.divide(size, 2) - aim.clip(-slack, slack) - linear @ np.divide(stored, 2)
    return np.column_stack([linear, shift])


def _warped(layer: Image, warp: Array, size: tuple[int, int], way: int = cv2.INTER_LINEAR) -> Image:
    return cv2.warpAffine(layer, warp, size, flags=way)


def _framed(masks: Masks, warp: Array, size: tuple[int, int]) -> Masks:
    arms, seats = (points @ warp[:, :2].T + warp[:, 2] for points in (masks.arms, masks.seats))
    parts = _warped(masks.parts, warp, size, cv2.INTER_NEAREST)
    return Masks(_warped(masks.kinds, warp, size), parts, arms, seats, CARD_PIXELS)


@cache
def _swatches() -> tuple[list[Array], list[Array], list[Array]]:
    """Textures, soft noise, and marks such as a printed mat has. Each is costly, so examples share them."""
    rng, side = default_rng(0), _SWATCH
    textures = [
        (sample_photo if index % 2 else random_surface)(rng, side, side).astype(np.float32)
        for index in range(240)
    ]
    noises = [clouds(rng, side, side, *[int(bumps)] * 2) for bumps in np.geomspace(4, 90, 60)]
    marks = []
    for _ in range(120):
        mark = np.zeros((side, side), np.uint8)
        for x, y, width, height in rng.integers((0, 0, 3, 3), (side, side, 40, 40), (rng.integers(30), 4)):
            style, thickness = rng.integers(4), int(rng.choice([1, 1, 2, -1]))
            if style == 0:
                write(mark, "".join(map(chr, rng.integers(65, 91, 5))), (x, y), 10 + 2 * width, (255,) * 3)
            elif style == 1:
                cv2.rectangle(mark, (x, y), (x + width, y + height), 255, abs(thickness))
            elif style == 2:
                cv2.ellipse(mark, (x, y), (width // 4, height // 4), x, 0, 360, 255, thickness)
            else:
                cv2.line(mark, (x, y), rng.integers(side, size=2).tolist(), 255, 1, cv2.LINE_AA)
        mark = cv2.dilate(mark, np.ones((2, 2))) if rng.random() < 0.3 else mark
        marks.append(cv2.GaussianBlur(mark, (3, 3), 0.6).astype(np.float32) / 255)
    return textures, noises, marks


def _swatch(rng: Generator, swatches: list[Array], like: Array) -> Array:
    (height, width), swatch = like.shape[:2], swatches[rng.integers(len(swatches))]
    top, left = rng.integers(_SWATCH - height + 1), rng.integers(_SWATCH - width + 1)
    return swatch[top : top + height, left : left + width]


def _mix(picture: Array, paint: Array, opacity: Array) -> None:
    picture[:] = cv2.blendLinear(picture, paint, 1 - opacity, opacity)


def _repaint_table(rng: Generator, picture: Array, masks: Masks) -> None:
    """Give the table a print, lettering or crumbs."""
    textures, noises, marks = _swatches()
    table = 1 - cv2.transform(masks.kinds, np.ones((1, 3))).astype(np.float32) / 255
    if rng.random() < 0.3:  # the floor, furniture, or things left at the table's edge
        (height, width), things = table.shape, np.zeros(table.shape, np.uint8)
        for _ in range(rng.integers(1, 5)):
            spot = rng.permutation([rng.random(), rng.choice([0, 1]) + rng.normal(0, 0.08)]) * (width, height)
            box = cv2.boxPoints((spot.tolist(), rng.uniform(5, (22, 90)).tolist(), rng.choice([0, 90, 60.0])))
            cv2.fillConvexPoly(things, box.astype(np.int32), 1)
        _mix(picture, _swatch(rng, textures, picture), table * things)
    if rng.random() < 0.45:
        if rng.random() < 0.7:
            colour = cv2.add(np.zeros_like(picture), (*random_colour(rng), 0))
            _mix(picture, colour, table * _swatch(rng, marks, picture) * np.float32(rng.uniform(0.5, 1)))
        else:  # creases
            picture *= (1 + np.float32(0.1) * table * _swatch(rng, noises, picture))[..., None]


def _repaint_people(rng: Generator, picture: Array, masks: Masks) -> None:
    """Give each person another colour, texture or shading. The same seed gives the same clothes."""
    textures, noises, _ = _swatches()
    gains = np.exp(rng.normal(0, 0.25, (9, 1)) + rng.normal(0, 0.22, (9, 3))) ** (rng.random((9, 1)) < 0.5)
    gains = np.vstack([np.ones((1, 3)), gains.repeat(3, axis=0)]).astype(np.float32)
    person = masks.kinds[..., 1].astype(np.float32) / 255
    paint, style = picture * gains.take(masks.parts, axis=0), rng.random()
    if style < 0.15:
        opacity = np.float32(rng.uniform(0.4, 0.9))
        paint = cv2.addWeighted(paint, 1 - opacity, _swatch(rng, textures, picture), opacity, 0)
    elif style < 0.27:  # flat, with no outline
        paint = cv2.blur(paint * person[..., None], (5, 5)) / (cv2.blur(person, (5, 5))[..., None] + 1e-3)
    elif style < 0.35:  # nearly the table's own colour
        table = np.median(picture[::8, ::8].reshape(-1, 3), axis=0) * np.exp(rng.normal(0, 0.12, 3))
        paint = cv2.add(0.2 * paint, (*(0.8 * table), 0))
    elif style < 0.42:
        paint = cv2.cvtColor(cv2.cvtColor(paint, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    paint *= (1 + np.float32(rng.uniform(0, 0.45) ** 2) * _swatch(rng, noises, picture))[..., None]
    _mix(picture, paint, person)


def _caught_up(rng: Generator, background: Array, picture: Array, masks: Masks) -> Array:
    """The tracker's background follows the picture, except where it sees people. At first it is the same."""
    people = cv2.dilate(masks.kinds[..., 1], np.ones((9, 9), np.uint8)).astype(np.float32) / 255
    absorbed = rng.choice([0, rng.random(), 1], p=[0.76, 0.17, 0.07])
    followed = max(absorbed, rng.choice([0, rng.uniform(0, 0.9)]))
    _mix(background, picture, np.float32(followed) + np.float32(absorbed - followed) * people)
    return background


def _add_gathered_cards(rng: Generator, background: Array, picture: Array, masks: Masks) -> None:
    """Copy that picture's cards to other places, where the table that they leave bare is no person."""
    step = rng.integers(-3 * CARD_PIXELS, 3 * CARD_PIXELS, 2)
    cards, shown = (np.roll(layer, step, (0, 1)) for layer in (picture, masks.kinds[..., 0]))
    _mix(background, cards, shown.astype(np.float32) / 255)


def _add_sleeve_at_lens(rng: Generator, picture: Array, masks: Masks) -> Masks:
    """An arm so near the camera that it crosses the picture. Its owner sits below."""
    height, width = picture.shape[:2]
    middle, half, lean = rng.uniform(0.1, 0.9) * width, rng.uniform(11, 55), rng.normal(0, 10)
    outline = [(-half - lean, 0), (half - lean, 0), (1.2 * half + lean, height), (-1.2 * half + lean, height)]
    sleeve = cv2.fillConvexPoly(
        np.zeros((height, width), np.uint8), np.int32(np.add(outline, (middle, 0))), 1
    )
    picture[sleeve > 0] = np.multiply(random_colour(rng), rng.uniform(0.3, 1))
    kinds, parts = masks.kinds.copy(), np.where(sleeve, 1, 0).astype(np.uint8)
    kinds[sleeve > 0] = 0, 255, 0
    arms = masks.arms.copy()
    for arm in arms.reshape(-1, 4, 2):
        if abs(arm[0, 0] - middle) < half:
            arm[:] = np.nan
    return Masks(kinds, parts, arms, np.array([[middle + lean, height + 4 * CARD_PIXELS]]), CARD_PIXELS)


def _filmed(rng: Generator, picture: Array, background: Array) -> tuple[Image, Image]:
    """Both go through one camera, and each through light, blur and noise of its own."""
    _, noises, _ = _swatches()
    colour = np.eye(3) * np.exp(rng.normal(-0.1, 0.25) + rng.normal(0, 0.13, 3)) + rng.normal(0, 0.04, (3, 3))
    greyness = rng.choice([0, rng.uniform(-0.3, 0.6), 1], p=[0.6, 0.35, 0.05])
    colour = (1 - greyness) * colour + greyness * colour.mean(axis=0)
    blur, shade = rng.choice([0, 0.6, 1.1], p=[0.45, 0.45, 0.1]), rng.random()
    if rng.random() < 0.25:
        jolt = cv2.getRotationMatrix2D((picture.shape[1] / 2, picture.shape[0] / 2), rng.normal(0, 0.3), 1)
        jolt[:, 2] += rng.normal(0, rng.choice([0.3, 0.3, 0.8, 4]), 2)
        background = cv2.warpAffine(background, jolt, picture.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    gamma, results = np.exp(rng.normal(0, 0.15)), []
    for image in (picture, background):
        drift = rng.choice([0.02, 0.08, 0.2], p=[0.6, 0.3, 0.1])
        own = colour * np.exp(rng.normal(0, drift) + rng.normal(0, drift / 2, 3))
        own = own + rng.normal(0, drift / 4, (3, 3))
        image = cv2.transform(image, np.tile(own.mean(axis=0), (3, 1)) if rng.random() < 0.02 else own)
        if shade < 0.4:  # from a soft slope to the hard shade of leaves
            edge = np.float32(rng.choice([0.5, 2, 6]))
            dark = 0.5 + 0.5 * np.tanh(edge * (_swatch(rng, noises[:30], image) - np.float32(0.3)))
            image *= (1 - np.float32(rng.uniform(0.1, 0.55)) * dark)[..., None]
        if sigma := blur + (rng.uniform(0.3, 1.2) if rng.random() < 0.08 else 0):
            image = cv2.GaussianBlur(image, (5, 5), sigma)
        image += (np.float32(rng.uniform(0, 2)) * _swatch(rng, noises[-4:], image))[..., None]
        tones = 255 * (np.arange(256) / 255) ** (gamma * np.exp(rng.normal(0, drift / 2)))
        results.append(cv2.LUT(cv2.convertScaleAbs(cv2.max(image, (0, 0, 0, 0))), tones.astype(np.uint8)))
    return results[0], results[1]


def _answer(masks: Masks) -> Array:
    height, width = (side // CELL for side in masks.parts.shape)
    answer = np.zeros((OUTPUTS + 1, height, width), np.float32)
    answer[1:4] = cv2.resize(masks.kinds, (width, height), interpolation=cv2.INTER_AREA).transpose(2, 0, 1)
    answer[1:4] /= 255
    answer[0] = (1 - answer[1:4].sum(axis=0)).clip(0)
    xs, ys = ((np.arange(side) + 0.5) * CELL - 0.5 for side in (width, height))
    for x, y in masks.arms[:, :, 0].reshape(-1, 2):
        if -2 < x < width * CELL + 1 and -2 < y < height * CELL + 1:
            across, down = (np.exp(-(((at / CELL / _PEAK_CELLS) ** 2) / 2)) for at in (xs - x, ys - y))
            answer[FINGERTIPS] = np.maximum(answer[FINGERTIPS], np.outer(down, across))
    parts = masks.parts[CELL // 2 :: CELL, CELL // 2 :: CELL]
    rows, columns = np.nonzero(parts)
    people, limbs = np.divmod(parts[rows, columns] - 1, 3)
    points = np.column_stack([xs[columns], ys[rows]])
    answer[TO_OWNER, rows, columns] = ((masks.seats[people] - points) / OFFSET_UNIT).T
    arms = limbs > 0
    joints = masks.arms[people[arms], limbs[arms] - 1]
    answer[ALONG_ARM, rows[arms], columns[arms]] = _along_arm(points[arms], joints).T
    answer[TO_FINGERTIPS, rows[arms], columns[arms]] = ((joints[:, 0] - points[arms]) / OFFSET_UNIT).T
    answer[PART, rows, columns] = 1 + arms
    # Whatever happens at the cards decides a game, and the far corners are mostly easy.
    near_cards, near_people = (
        cv2.dilate(answer[kind], np.ones((side, side))) for kind, side in ((CARD, 7), (PERSON, 3))
    )
    answer[IMPORTANCE] = 1 + (np.hypot(*answer[TO_OWNER]) - 0.5).clip(0, 2) + near_cards * near_people
    return answer


def _along_arm(points: Array, joints: Array) -> Array:
    """Unit vectors from points on arms to their own bones, a little nearer the shoulder."""
    bones = np.diff(joints, axis=1)
    lengths = np.linalg.norm(bones, axis=2) + 1e-3
    offsets = points[:, None] - joints[:, :3]
    shares = ((offsets * bones).sum(axis=2) / lengths**2).clip(0, 1)
    nearest = np.linalg.norm(offsets - shares[..., None] * bones, axis=2).argmin(axis=1)[:, None]
    starts = lengths.cumsum(axis=1) - lengths
    ahead = np.take_along_axis(starts + shares * lengths, nearest, axis=1) + _LOOK_AHEAD
    travelled = ((ahead - starts) / lengths).clip(0, (1, 1, 9))
    ways = joints[:, 0] + (travelled[..., None] * bones).sum(axis=1) - points
    return ways / (np.linalg.norm(ways, axis=1, keepdims=True) + 1e-3)
