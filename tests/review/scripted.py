"""A tiny film whose frames show their own times, and a referee that makes scripted calls on it."""

import numpy as np

from gawp import Card, SeenCard, Table
from gawp.capture._writing import FAITHFUL, VideoWriter
from gawp.referee._events import TableEvent, TakeEvent
from gawp.referee._view import CardView, HandView, View
from gawp.rules.cards._verdicts import judge

WIDTH, HEIGHT, FPS = 160, 90, 5
FACES = (
    "RYB",
    "YBR",
    "RRR",
    "YYY",
    "RYY",
    "YBB",
    "BBR",
    "BRB",
    "RBR",
    "YRY",
    "BYY",
    "RRY",
    "BBY",
    "RYR",
    "BRR",
)
PLACES = [
    tuple(
        (20.0 + 24 * (at % 5) + x, 10.0 + 24 * (at // 5) + y) for x, y in ((0, 0), (16, 0), (16, 20), (0, 20))
    )
    for at in range(len(FACES))
]


def picture(t):
    """A bar grows by a pixel in each frame."""
    image = np.zeros((HEIGHT, WIDTH, 3), np.uint8)
    image[:, : round(t * FPS)] = 255
    return image


def time_of(image):
    return (image[HEIGHT // 2, :, 1] > 128).sum() / FPS


def film(path, seconds=32):
    with VideoWriter(path, FAITHFUL, "ultrafast") as video:
        for frame in range(seconds * FPS):
            video.write(frame / FPS, picture(frame / FPS))
    return path


def take(t, direction, *faces, **fields):
    cards = tuple(map(Card, faces))
    places = tuple(PLACES[FACES.index(face)] for face in faces)
    known = {"valid": judge(cards).valid, "direction": direction, "reached": t - 1, "places": places}
    return TakeEvent(t=t, cards=cards, why="", **known | fields)


def contested(t, *faces):
    return take(t, None, *faces, valid=None, doubt="contested", claimants=(270.0, 90.0))


def layout(t):
    seen = (SeenCard(at + 1, Card(face), PLACES[at], 1.0) for at, face in enumerate(FACES))
    return TableEvent(t, Table(WIDTH, HEIGHT, tuple(seen)))


# Left wins two pairs and loses a card, right wins one, and the last is contested.
GAME = (
    take(5, 265.0, "RYB", "YBR"),
    take(11, 85.0, "RRR", "YYY"),
    take(17, 280.0, "RYY", "YBB"),
    take(23, 275.0, "BBR", "BRB"),
    contested(29, "RYB", "YBR"),
)


class ScriptedReferee:
    def __init__(self, takes=GAME):
        self._takes = takes
        tables = [layout(t) for t in (0, *(take.t + 2 for take in takes if take.valid is not None))]
        self._owed = sorted([*takes, *tables], key=lambda event: event.t)

    def wants(self, t):
        return True

    def update(self, t, image):
        busy = any(take.reached <= t < take.t for take in self._takes)
        cards = tuple(CardView(at, at + 1, Card(face), PLACES[at]) for at, face in enumerate(FACES))
        self.view = View(
            WIDTH, HEIGHT, cards, busy=busy, hands=(HandView(1, (30.0, 40.0), 270.0),) * busy, t=t
        )
        due = [event for event in self._owed if event.t <= t]
        self._owed = self._owed[len(due) :]
        return due

    def finish(self):
        return self._owed
