"""Still photos of tables, with the truth about every card."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import cv2
import numpy as np
from numpy.random import Generator

from gawp.common._arrays import Array, Image
from gawp.reading._geometry import project
from gawp.reading._patches import UNIT_SQUARE, card_to_picture
from gawp.rules.cards._cards import FACES
from synthetic.photos import clutter
from synthetic.photos.camera import Lens, Light, aim, expose, illuminate
from synthetic.photos.decks import Deck, back, face, help_card
from synthetic.photos.lookalikes import random_lookalike
from synthetic.photos.paint import blend, cut_out, filled, lay, random_colour
from synthetic.photos.surfaces import random_surface

_PROBES = (np.mgrid[:20, :20].reshape(2, -1).T + 0.5) / 20  # where on a card its visibility is tested


@dataclass(frozen=True)
class Scene:
    """What to render. Lengths are in card widths and angles in degrees."""

    deck: Deck = field(default_factory=Deck)
    light: Light = field(default_factory=Light)
    size: tuple[int, int] = (1280, 720)
    rows: int = 3
    columns: int = 5
    faces: tuple[str, ...] = ()  # row by row, "" for an empty place; random if not given
    gap: float = 0.22
    untidiness: float = 1  # 0 is a ruled grid
    scattered: bool = False
    tilt: float = 10
    turn: float = 0
    fill: float = 0.85  # above 1, cards are cut by the frame
    surface: str | None = "wood"
    sleeves: bool = False
    overlaps: int = 0  # cards dropped on top of others
    piled: int = 0  # cards under each one, of which only the edges show
    strangers: float = 0  # share of the places that hold another game's card, a back or the help card
    things: int = 0  # objects round the layout
    arms: int = 0
    lookalikes: int = 0  # lattices, symbols and lettering, parts of which resemble a card
    held: Literal["", "apart", "fanned"] = ""  # one row of cards, shown to the camera in hands
    cloth_ink: int | None = None  # the table is dyed nearly the colour of this ink of the deck
    barrel: float = 0  # see `Lens`


@dataclass(frozen=True)
class TrueCard:
    colours: str
    corners: Array  # clockwise from the upright card's top left
    showing: Array  # share of the outer, middle and inner rectangle that can be seen
    visible: float  # share of the whole card
    glare: float


@dataclass(frozen=True)
class Render:
    jpeg: bytes
    cards: list[TrueCard]
    others: list[Array]  # corners of what is no card at all
    foreign: list[TrueCard]  # other games' cards, and backs. Their colours are ""

    @cached_property
    def image(self) -> Image:
        return cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR)

    def sidecar(self) -> dict[str, Any]:
        cards = [{"colours": card.colours, "corners": card.corners.round(1).tolist()} for card in self.cards]
        return {"cards": cards}


def render(scene: Scene, seed: int | Generator = 0) -> Render:
    rng = np.random.default_rng(seed)
    places = _held_places(scene, rng) if scene.held else _places(scene, rng)
    view = aim(rng, places, scene.size, scene.tilt, scene.turn, scene.fill)
    canvas = _Canvas(_table_top(scene, rng, view, places), view, rng.uniform(0, 0.55))
    others, laid = [], []
    for sprite, outline, is_card in _things(scene, rng, places):
        corners = canvas.add(sprite, outline)
        if is_card:
            laid.append(("", corners, canvas.top))
        else:
            others.append(corners)
    for _ in range(scene.lookalikes):
        others += _add_lookalike(scene, rng, canvas, places)
    if scene.held:
        canvas.picture = cv2.blur(canvas.picture, (2 * int(rng.integers(scene.size[1] // 40)) + 1,) * 2)
    laid += _deal(scene, rng, canvas, places)
    if scene.held:
        _add_holding_hands(scene, rng, canvas, places)
    for _ in range(scene.arms):
        sprite, width = clutter.arm(rng)
        angle, tip = rng.uniform(0, 360), rng.choice(places).mean(axis=0) + rng.normal(0, 0.5, 2)
        others += _add_arm(canvas, sprite, width, angle, tip)
    spot = project(view, rng.choice(places))
    reach = np.linalg.norm(spot[0] - spot[2]) * rng.uniform(0.2, 1.3)
    lit, glare = illuminate(rng, canvas.picture, scene.light, rng.dirichlet(np.ones(4)) @ spot, reach)
    cards = [
        _truth(scene.deck, colours, corners, canvas.layers, layer, glare)
        for colours, corners, layer in laid
        if corners is not None
    ]
    others = [corners for corners in others if corners is not None]
    if scene.barrel:
        lens = Lens(scene.size, scene.barrel)
        lit, others = lens.photograph(lit), [lens.bend(corners) for corners in others]
        cards = [replace(card, corners=lens.bend(card.corners)) for card in cards]
    ours, foreign = [card for card in cards if card.colours], [card for card in cards if not card.colours]
    return Render(expose(rng, lit, scene.light), ours, others, foreign)


class _Canvas:
    """The picture so far, and which layer shows at each pixel."""

    def __init__(self, picture: Image, view: Array, shadow: float) -> None:
        self.picture, self.view, self.shadow = picture, view, shadow
        self.layers = np.zeros(picture.shape[:2], np.uint8)
        self.top = 0

    def add(self, sprite: Image, outline: Array) -> Array | None:
        """Lay a sprite on the table. Returns its corners in the picture, or None if it is behind the lens."""
        self.top += 1
        if (outline @ self.view[2, :2] + self.view[2, 2]).min() < 0.5:
            return None
        corners = project(self.view, outline)
        window, opacity = lay(self.picture, sprite, corners, self.shadow)
        self.layers[window][opacity > 0.5] = self.top
        return corners


def _rectangle(centre: Array, width: float, height: float, degrees: float) -> Array:
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return centre + (UNIT_SQUARE - 0.5) * (width, height) @ np.array([[cos, sin], [-sin, cos]])


def _places(scene: Scene, rng: Generator) -> Array:
    aspect = scene.deck.aspect
    pitch = np.full(2, aspect + scene.gap + 0.15) if scene.scattered else np.array([1, aspect]) + scene.gap
    slip = 0.13 if scene.scattered else scene.untidiness * (0.008 + 0.13 * scene.gap)
    twist = 180 if scene.scattered else scene.untidiness * (0.8 + 9 * scene.gap)
    return np.array([
        _rectangle(
            (column + scene.scattered * row % 2 / 2, row) * pitch + rng.normal(0, slip, 2),
            1, aspect, rng.normal(0, twist) + 180 * rng.integers(2),
        )
        for row, column in np.ndindex(scene.rows, scene.columns)
    ])  # fmt: skip


def _held_places(scene: Scene, rng: Generator) -> Array:
    """A fan turns about a point below the cards. Cards held apart each have their own distance and lean."""
    aspect, steps = scene.deck.aspect, np.arange(scene.columns) - (scene.columns - 1) / 2
    if scene.held == "fanned":
        spread, pitch = rng.uniform(4, 24), rng.uniform(0.62, 1) * rng.choice([1, -1])
        return np.array([
            _rectangle(
                np.array([pitch * step, abs(step) * spread / 120]) + rng.normal(0, 0.03, 2),
                1, aspect, np.sign(pitch) * spread * step + rng.normal(0, 2),
            )
            for step in steps
        ])  # fmt: skip
    return np.array([
        _rectangle(np.array([(1.2 + scene.gap) * step, rng.normal(0, 0.1)]), size, size * aspect, turn)
        + rng.normal(0, 0.02, (4, 2))
        for step, size, turn in zip(
            steps, rng.uniform(0.82, 1.18, len(steps)), rng.normal(0, 8, len(steps)), strict=True
        )
    ])  # fmt: skip


def _add_holding_hands(scene: Scene, rng: Generator, canvas: _Canvas, places: Array) -> None:
    feet = places[:, 2:].mean(axis=1)
    for foot in [feet.mean(axis=0)] if scene.held == "fanned" else feet:
        sprite, width = (
            clutter.thumb(rng) if rng.random() < 0.5 else (clutter.arm(rng)[0], rng.uniform(1, 1.6))
        )
        tip = foot + np.array([rng.normal(0, 0.12), -rng.uniform(-0.1, 0.15)])
        _add_arm(canvas, sprite, width, rng.normal(0, 15), tip)


def _add_arm(canvas: _Canvas, sprite: Image, width: float, degrees: float, tip: Array) -> list[Array]:
    """Returns a card's outline on the hand, and one on the sleeve."""
    outline = _rectangle(np.zeros(2), width, 4 * width, degrees)
    ahead = outline[:2].mean(axis=0)
    if canvas.add(sprite, outline - 0.9 * ahead + tip) is None:
        return []
    return [project(canvas.view, _rectangle(tip - back * ahead, 1, 1.5, degrees)) for back in (0.3, 0.9)]


def _add_lookalike(scene: Scene, rng: Generator, canvas: _Canvas, places: Array) -> list[Array]:
    """Lay it among the places if they hold no Gawp card, or else beside them. Returns its cardlike parts."""
    sprite, width, parts = random_lookalike(rng)
    outline = _rectangle(np.zeros(2), width, width * sprite.shape[0] / sprite.shape[1], rng.normal(0, 30))
    low, high = places.min(axis=(0, 1)), places.max(axis=(0, 1))
    centre = rng.uniform(low, high)
    if scene.strangers < 1:
        centre[0] = rng.choice([low[0] - outline[:, 0].max(), high[0] + outline[:, 0].max()])
    corners = canvas.add(sprite, outline + centre)
    return [] if corners is None else list(project(card_to_picture(corners), parts))


def _table_top(scene: Scene, rng: Generator, view: Array, places: Array) -> Image:
    width, height = scene.size
    side = min(height, 900)
    texture = random_surface(rng, side, side, scene.surface)
    if scene.cloth_ink is not None:
        dye = filled(
            side, side, np.multiply(scene.deck.inks[scene.cloth_ink], rng.uniform(0.7, 1.05)).tolist()
        )
        texture = blend(texture, dye, np.full((side, side), rng.uniform(0.7, 0.92)))
    span = max(np.ptp(places.reshape(-1, 2), axis=0).max(), 5) * rng.uniform(1.2, 1.8)
    outline = _rectangle(places.mean(axis=(0, 1)), span, span, 90 * rng.integers(2) + rng.normal(0, 10))
    onto_table = cv2.getPerspectiveTransform(UNIT_SQUARE * side, np.float32(outline))
    tiled = cv2.copyMakeBorder(texture, *[side // 2] * 4, cv2.BORDER_REFLECT)
    shift = np.array([[1, 0, -(side // 2)], [0, 1, -(side // 2)], [0, 0, 1]])
    room = random_colour(rng, saturation=(0, 0.5), value=(0.05, 0.7))
    return cv2.warpPerspective(tiled, view @ onto_table @ shift, (width, height), borderValue=room)


def _things(scene: Scene, rng: Generator, places: Array) -> list[tuple[Image, Array, bool]]:
    """Clutter, each piece clear of the layout: its sprite, its outline, and whether it is a card."""
    low, high = places.min(axis=(0, 1)), places.max(axis=(0, 1))
    things = []
    for _ in range(scene.things):
        sprite, width = clutter.random_thing(scene.deck, rng)
        height = width * sprite.shape[0] / sprite.shape[1]
        centre, axis = rng.uniform(low, high), rng.integers(2)
        clearance = np.hypot(width, height) / 2 + rng.uniform(0, 0.6)
        centre[axis] = rng.choice([low[axis] - clearance, high[axis] + clearance])
        if scene.strangers == 1:
            centre = rng.uniform(low, high)
        things.append((sprite, _rectangle(centre, width, height, rng.normal(0, 40)), width == 1))
    return things


def _deal(
    scene: Scene, rng: Generator, canvas: _Canvas, places: Array
) -> list[tuple[str, Array | None, int]]:
    """Lay the cards. Returns each one's colours, corners and layer. A stranger's colours are empty."""
    deck = scene.deck
    dropped = [
        _rectangle(
            rng.choice(places).mean(axis=0) + rng.normal(0, 0.45, 2), 1, deck.aspect, rng.normal(0, 30)
        )
        for _ in range(scene.overlaps)
    ]
    outlines = [*places, *dropped]
    faces = [*scene.faces, *(FACES[k].colours for k in rng.integers(len(FACES), size=len(outlines)))]
    sleeve = cut_out(filled(40, 60, random_colour(rng, saturation=(0, 0.1), value=(0.7, 1))), 1)
    sleeve[..., 3] = rng.integers(25, 100)
    laid = []
    order = range(len(places)) if scene.held else rng.permutation(len(places))
    for index in [*order, *range(len(places), len(outlines))]:
        outline, colours = outlines[index], faces[index]
        if not colours:
            continue
        seen = project(canvas.view, outline)
        width = int(np.clip(1.25 * np.linalg.norm(seen[0] - seen[1]), 32, 500))
        if rng.random() < scene.strangers:
            kinds = clutter.foreign_card, clutter.abstract_card, back, help_card
            draw = rng.choice(kinds, p=[0.58, 0.15, 0.23, 0.04])
            laid.append(("", canvas.add(draw(deck, rng, width), outline), canvas.top))
            continue
        for _ in range(scene.piled * (index < len(places))):
            canvas.add(face(deck, FACES[rng.integers(len(FACES))].colours, width), _buried(rng, outline))
        laid.append((colours, canvas.add(face(deck, colours, width), outline), canvas.top))
        if scene.sleeves:
            lay(
                canvas.picture,
                sleeve,
                seen + (seen - seen.mean(axis=0)) * 0.07 + rng.normal(0, width / 100, 2),
            )
    return laid


def _buried(rng: Generator, top: Array) -> Array:
    """Where a card lies that is too well hidden by this one to count."""
    untidiness, middle = rng.uniform(0.2, 1), top.mean(axis=0)
    turned = cv2.getRotationMatrix2D((0, 0), untidiness * rng.uniform(-20, 20), 1)[:, :2]
    return np.asarray((top - middle) @ turned + middle + untidiness * rng.uniform(-0.25, 0.25, 2))


def _truth(deck: Deck, colours: str, corners: Array, layers: Array, layer: int, glare: Array) -> TrueCard:
    x, y = project(card_to_picture(corners), _PROBES).round().astype(int).T
    height, width = layers.shape
    framed = (x >= 0) & (x < width) & (y >= 0) & (y < height)
    pixels = y.clip(0, height - 1), x.clip(0, width - 1)
    seen = framed & (layers[pixels] == layer)
    depth = sum(((box[:2] < _PROBES) & (box[2:] > _PROBES)).all(axis=1) for box in deck.boxes())
    showing = np.bincount(depth, seen, 4)[1:] / np.bincount(depth, minlength=4)[1:].clip(1)
    return TrueCard(colours, corners, showing, float(seen.mean()), float(np.quantile(glare[pixels], 0.9)))
