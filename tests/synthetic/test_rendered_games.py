"""The renderer's truth is what its pictures show."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np
import pytest

from gawp.evaluation._video_sidecars import VideoSidecar
from gawp.rules.cards._cards import INKS
from synthetic.photos.decks import Deck
from synthetic.videos.demo_game import demo_game
from synthetic.videos.fixtures import LAYOUT, NEIGHBOURS
from synthetic.videos.games import Game, Room
from synthetic.videos.grid_games import RARITIES, TAKES, UPSETS, Players, random_game
from synthetic.videos.pile_games import random_pile_game

ROOM = Room(
    size=(400, 250), fps=10, fill=0.5, noise=0, surface="plain", table_colour=(90, 90, 90), seated=True
)


def table(**room):
    game = Game(1, replace(ROOM, **room))
    game.lay(LAYOUT)
    game.wait(1)
    return game


def ink_at(image, point):
    x, y = point.round().astype(int)
    colour = image[y, x] / image[y, x].sum()
    distances = [np.abs(colour - np.divide(ink, sum(ink))).sum() for ink in Deck().inks]
    return INKS[np.argmin(distances)] if min(distances) < 0.15 else None


@pytest.mark.parametrize("room", [{}, {"bars": (40, 20)}, {"hand_held": 0.03}, {"seated": False}], ids=str)
def test_taken_cards_leave_the_picture_and_the_others_are_where_corners_says(room):
    game = table(**room)
    game.race(NEIGHBOURS, "bottom", rival="right")
    game.wait(1)
    image = game.frame(game.now)
    inner = {slot: ink_at(image, game.corners(slot).mean(axis=0)) for slot in game.cards}
    assert inner == {slot: face[2] for slot, face in enumerate(LAYOUT) if slot not in NEIGHBOURS}
    assert ink_at(image, (game.corners(5) + game.corners(7)).mean(axis=0) / 2) is None


def test_a_taken_card_is_seen_on_its_way_to_the_taker():
    game = Game(1, replace(ROOM, sleeves=(60, 60, 60), fps=15))
    game.lay({7: "BBB"})
    game.sit("left").shows_winnings = False
    game.take([7], "left")
    blues = [cv2.inRange(image, (140, 0, 0), (255, 130, 70)).nonzero()[1] for _, image in game.frames()]
    across = [columns.mean() for columns in blues if len(columns) > 50]
    assert across[0] == pytest.approx(200, abs=5)
    assert sum(60 < x < 170 for x in across) >= 2


def test_a_frame_does_not_depend_on_those_drawn_before():
    def scene():
        game = table(size=(200, 126))
        game.scatter(NEIGHBOURS, "left")
        game.deal({1: "RRR"}, "top")
        return game

    in_order = list(scene().frames())
    game = scene()
    for t, image in in_order[::-7]:
        assert cv2.norm(game.frame(t), image, cv2.NORM_INF) <= 8


@pytest.mark.parametrize("episode", [*TAKES, *UPSETS, *RARITIES, "split"])
def test_an_episode_ends_with_a_full_table_and_no_hand_in_two_places(episode):
    game = Game(2, replace(ROOM, size=(64, 40)))
    getattr(Players(game, 2), episode)()
    truth = game.truth()
    assert bool(truth["takes"]) == (episode in (*TAKES, "too_many"))
    assert len(game.cards) >= 15
    assert truth["layouts"][-1]["cards"] == sorted(game.cards.values())
    for reaches in (reaches for person in game.people.values() for reaches in person.reaches.values()):
        assert all(one.end <= later.start for one, later in pairwise(reaches))
        assert not any(reach.held for reach in reaches)


@pytest.mark.parametrize("seed", [0, 3, 5])
def test_a_random_games_takes_are_of_cards_that_were_showing(seed):
    truth = VideoSidecar.model_validate(random_game(seed, ROOM).truth())
    assert truth.contested
    assert "race" in {take.kind for take in truth.takes}
    for take in truth.takes:
        layout = [layout for layout in truth.layouts if layout.t <= take.reach][-1]
        assert Counter(take.cards) <= Counter(layout.cards)
        assert truth.seat_of(take) == take.seat


def test_sudden_death_deals_out_the_deck_and_loses_no_card():
    truth = VideoSidecar.model_validate(random_pile_game(4, ROOM, 20).truth())
    assert [turn.pile for turn in truth.turns] == [number % len(truth.seats) for number in range(1, 21)]
    assert sum(truth.scores.values()) == 20


def test_solitaire_is_paired_out():
    truth = VideoSidecar.model_validate(random_pile_game(1, ROOM, 18).truth())
    lifted = Counter(card for take in truth.takes if take.valid for card in take.cards)
    left = Counter(turn.card for turn in truth.turns[:18]) - lifted
    assert list(truth.scores.values()) == [lifted.total()]
    assert not any(face.translate(str.maketrans("RYB", "YBR")) in left for face in left)


def test_the_demo_can_be_rendered_again():
    game = demo_game(Room(size=(160, 90)))
    takes = [(take["seat"], take["valid"]) for take in game.truth()["takes"]]
    assert takes == [("left", True), ("right", True), ("right", False), ("top", True), ("left", True)]
    assert game.frame(4).shape == (90, 160, 3)
