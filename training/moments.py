"""Moments of rendered games, with their true masks, from which the segmenter's examples are cut."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from gawp.common._arrays import Image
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
    "pointing", "lean_in", "hover", "split", "close_race", "instant_refill",
)  # fmt: skip
_MOMENTS = 9  # of one game
_CLOSEST_DEGREES = 33  # between two neighbours
_STORED_CARD_PIXELS = 1.35 * CARD_PIXELS  # a little more than the network sees, to be scaled either way


@dataclass(frozen=True)
class Moment:
    picture: Image  # with a JPEG's artefacts
    masks: Masks


@dataclass(frozen=True)
class Film:
    """Moments of one game from one camera."""

    busy: list[Moment]  # most have a hand at the cards
    resting: Moment  # the people keep their hands to themselves
    deserted: Moment  # nobody is there


def make(rng: Generator, true_thumbs: bool) -> Film:
    game = _random_game(rng)
    game.timeline.bumps.clear()
    people = list(game.people.values())
    for person in people:
        person.looks = replace(person.looks, thumbs=1 if true_thumbs else rng.choice([-1, 1]))
    reaches = [reach for person in people for own in person.reaches.values() for reach in own]
    times = [
        reach.start + rng.uniform(-0.05, 1.05) * (reach.end - reach.start)
        for reach in rng.choice(reaches, 6 * _MOMENTS)
    ]
    # Verdicts hang on the hands at the cards, and the hardest on several at once.
    odds = np.array([0.3 + _hands_at_the_cards(game, t) ** 1.5 for t in times])
    busy = [_shoot(rng, game, people, t) for t in rng.choice(times, _MOMENTS, False, odds / odds.sum())]
    resting = _shoot(rng, game, people, rng.choice([0.5, game.now]))
    return Film(busy, resting, _shoot(rng, game, [], rng.uniform(0, game.now)))


def _hands_at_the_cards(game: Game, t: float) -> int:
    reaches = [person.reach_at(side, t) for person in game.people.values() for side in person.reaches]
    return sum((np.abs(reach.pose(t)[:2]) < game.view.extent / 2).all() for reach in reaches if reach)


def _random_game(rng: Generator) -> Game:
    seed, seated = int(rng.integers(1 << 40)), rng.random() < 0.78
    room = Room(
        size=_SIZES[rng.integers(len(_SIZES))],
        shutter=1 / rng.uniform(22, 80),
        tilt=rng.uniform(0, 50),
        distance=rng.uniform(1.9, 3.6),
        fill=rng.uniform(0.36, 0.68) if seated else rng.uniform(0.55, 0.9),
        elbow_room=tuple(rng.uniform((3.2, 2.6), (6.5, 5.6))),
        squareness=rng.choice([2.5, 5, 5, 14, 14]),
        square_on=np.clip(rng.uniform(-0.5, 1.7), 0, 1),
        surface=rng.choice(["wood", None]),
        seated=seated,
        any_build=rng.random() < 0.65,
        stature=rng.choice([1, 1.1, rng.uniform(0.9, 1.45)]),
        camouflage=rng.random() < 0.05,
    )
    seats = random_seats(rng, int(rng.choice([2, 3, 4, 4, 5, 6, 6, 8])))
    if rng.random() < 0.5:  # anywhere round the table, and some side by side
        gaps = _CLOSEST_DEGREES + (360 - _CLOSEST_DEGREES * len(seats)) * rng.dirichlet(np.ones(len(seats)))
        seats = ((seed + gaps.cumsum()) % 360).tolist()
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
    arms, seats = ((points + 0.5) * scale - 0.5 for points in (masks.arms, masks.seats))
    jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(85, 99))])[1]
    return Moment(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), Masks(kinds, parts, arms, seats, _STORED_CARD_PIXELS))
