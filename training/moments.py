"""Moments of rendered games, with their true masks, from which the segmenter's examples are cut."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator, default_rng

from gawp.common._arrays import Array, Image
from gawp.rules.cards._cards import FACES
from gawp.tracking._segmenter import CARD_PIXELS
from synthetic.photos.decks import any_deck, random_deck
from synthetic.videos.games import Game, Room
from synthetic.videos.grid_games import Players
from synthetic.videos.pile_games import SuddenDeath
from synthetic.videos.rooms import random_seats
from synthetic.videos.stage import Masks

_SIZES = ((352, 198), (352, 198), (384, 216), (300, 224), (200, 330))
_EPISODES = (
    "snatch", "snatch", "two_hands", "two_hands", "race", "close_race", "slide", "slap", "show", "scatter",
    "crossed_arms", "palmed", "standing", "past_a_hand", "instant_refill", "split", "split", "feint",
    "pointing", "lean_in", "hover",
)  # fmt: skip
_MOMENTS = 7  # of one game
_STORED_CARD_PIXELS = 1.35 * CARD_PIXELS  # a little more than the network sees, to be scaled either way


@dataclass(frozen=True)
class Moment:
    """One picture of a game. It is stored as a JPEG, which is small and has a camera's artefacts."""

    jpeg: Array
    png: Array  # the masks' kinds and parts, as four channels
    arms: Array
    seats: Array

    def picture(self) -> Image:
        return cv2.imdecode(self.jpeg, cv2.IMREAD_COLOR)

    def masks(self) -> Masks:
        layers = cv2.imdecode(self.png, cv2.IMREAD_UNCHANGED)
        return Masks(layers[..., :3], layers[..., 3], self.arms, self.seats, _STORED_CARD_PIXELS)


@dataclass(frozen=True)
class Film:
    """Moments of one game from one camera."""

    busy: list[Moment]  # most have a hand at the cards
    resting: Moment  # the people keep their hands to themselves
    deserted: Moment  # nobody is there


def make(seed: int, index: int) -> Film:
    rng = default_rng([seed, index, 17])
    game = _random_game(rng)
    game.timeline.bumps.clear()
    people = list(game.people.values())
    reaches = [reach for person in people for own in person.reaches.values() for reach in own]
    busy = []
    for reach in rng.choice(reaches, _MOMENTS):
        share = rng.uniform(0.12, 0.85) if rng.random() < 0.9 else rng.uniform(-0.3, 1.3)
        busy.append(_shoot(rng, game, people, reach.start + share * (reach.end - reach.start)))
    resting = _shoot(rng, game, people, rng.choice([0.5, game.now]))
    return Film(busy, resting, _shoot(rng, game, [], rng.uniform(0, game.now)))


def _random_game(rng: Generator) -> Game:
    seed, seated = int(rng.integers(1 << 40)), rng.random() < 0.78
    room = Room(
        size=_SIZES[rng.integers(len(_SIZES))],
        tilt=rng.uniform(0, 48),
        fill=rng.uniform(0.4, 0.68) if seated else rng.uniform(0.55, 0.9),
        surface=rng.choice(["wood", None, None]),
        seated=seated,
        stature=rng.choice([1, 1.1, rng.uniform(0.9, 1.45)]),
        camouflage=rng.random() < 0.05,
    )
    seats = random_seats(rng, int(rng.choice([2, 3, 4, 4, 5, 6, 6, 8])))
    if rng.random() < 0.3:  # anywhere round the table
        seats = [(seat + seed) % 360 for seat in seats]
    deck = any_deck(rng) if rng.random() < 0.22 else random_deck(rng, unusual=rng.random() < 0.15)
    if rng.random() < 0.14:
        return SuddenDeath(seed, room, deck, seats[:6], [face.colours for face in rng.choice(FACES, 12)])
    game = Game(seed, room, deck, rng.random() < 0.25, gap=rng.uniform(0.08, 0.45))
    players = Players(game, seed, seats, rashness=0.3)
    for episode in rng.choice(_EPISODES, 4):
        game.pace = rng.uniform(0.55, 1.3)
        getattr(players, episode)()
        game.wait(rng.uniform(-0.3, 0.6))
    if rng.random() < 0.3:  # the last cards of a game
        for card in game.timeline.cards[:]:
            if card.in_play and card.end > game.now and rng.random() < 0.7:
                game.timeline.cards.remove(card)
    game.wait(2)
    return game


def _shoot(rng: Generator, game: Game, people: list, t: float) -> Moment:
    picture = game.stage.draw(game.timeline, people, t)
    masks = game.stage.masks(t)
    scale = _STORED_CARD_PIXELS / masks.card_size
    picture, kinds, parts = (
        cv2.resize(layer, None, fx=scale, fy=scale, interpolation=way)
        for layer, way in (
            (picture, cv2.INTER_AREA),
            (masks.kinds, cv2.INTER_AREA),
            (masks.parts, cv2.INTER_NEAREST_EXACT),
        )
    )
    masks = replace(masks, arms=(masks.arms + 0.5) * scale - 0.5, seats=(masks.seats + 0.5) * scale - 0.5)
    jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(85, 99))])[1]
    return Moment(jpeg, cv2.imencode(".png", np.dstack([kinds, parts]))[1], masks.arms, masks.seats)
