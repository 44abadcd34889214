import numpy as np
import pytest

from gawp.reading._geometry import as_corners
from gawp.reading._patches import UNIT_SQUARE
from gawp.reading._showing import ShowDetector
from synthetic.photos.decks import Deck, face
from synthetic.photos.paint import lay
from synthetic.photos.tables import Scene, render

FPS = 10
TABLE = render(Scene(size=(960, 540), fill=0.6), 0)
LYING = [as_corners(card.corners) for card in TABLE.cards]
WIDTH = np.linalg.norm(TABLE.cards[0].corners[0] - TABLE.cards[0].corners[1])


def holding(faces, nearer=2.2, left=250):
    frame = TABLE.image.copy()
    for index, colours in enumerate(faces):
        lay(
            frame,
            face(Deck(), colours),
            (UNIT_SQUARE * (1, 1.5) + (1.1 * index, 0)) * WIDTH * nearer + (left, 120),
        )
    return frame


def watch(frames, lying=LYING):
    """Each change in what is shown, as its time and faces."""
    detector, changes, last = ShowDetector(), [], None
    for index, frame in enumerate(frames):
        shown = detector.update(index / FPS, frame, lying)
        if shown is not last:
            changes.append((index / FPS, shown and tuple(seen.colours for seen in shown.cards)))
        last = shown
    return changes


@pytest.mark.parametrize("lying", [LYING, ()], ids=["in a game", "out of one"])
@pytest.mark.parametrize("faces", [("RYB", "YBR"), ("RRY", "YYB", "BBR"), ("RRR", "YYY")])
def test_cards_held_over_the_table_are_shown_once_and_soon(faces, lying):
    frames = [TABLE.image] * FPS + [holding(faces)] * 3 * FPS + [TABLE.image] * 2 * FPS
    (came, shown), (went, nothing) = watch(frames, lying)
    assert (shown, nothing) == (faces, None)
    assert 1 < came <= 2.1
    assert 4 < went <= 5.5


def test_a_third_card_makes_a_new_show():
    frames = [holding(("RYB", "YBR"))] * 2 * FPS + [holding(("RYB", "YBR", "BRY"))] * 2 * FPS
    assert [len(faces) for _, faces in watch(frames)] == [2, 3]


@pytest.mark.parametrize(
    "frames",
    [
        [holding(("RYB", "YBR"), nearer=1.25)] * 2 * FPS,
        [holding(("RYB",))] * 2 * FPS,
        [holding(("RYB", "YBR"), left=60 * step) for step in range(12)],
    ],
    ids=["lifted", "alone", "carried past"],
)
def test_other_cards_in_a_hand_are_not_a_show(frames):
    assert watch(frames) == []


@pytest.mark.parametrize("fill", [0.55, 0.6, 0.65, 0.7, 0.75, 0.8])
def test_the_near_row_of_a_layout_is_not_a_show_out_of_a_game(fill):
    layout = render(Scene(size=(960, 540), rows=4, columns=3, turn=0, tilt=45, fill=fill), 0)
    assert watch([layout.image] * FPS, ()) == []


def test_two_piles_under_a_close_camera_are_not_a_show():
    piles = render(Scene(size=(960, 540), rows=1, columns=2, fill=0.7), 0)
    assert watch([piles.image] * 2 * FPS, [as_corners(card.corners) for card in piles.cards]) == []
