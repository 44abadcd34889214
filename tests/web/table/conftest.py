import json
from contextlib import ExitStack
from dataclasses import replace
from unittest import mock

import pytest

from gawp.common._messages import GawpError
from gawp.common._points import SIDES
from gawp.reading._table import SeenCard, Table
from gawp.referee._events import TableEvent, TakeEvent
from gawp.rules.cards._cards import Card
from gawp.store._log import Log
from gawp.web._room import Client
from gawp.web.table._history import history
from gawp.web.table._requests import attach
from gawp.web.table._session import TableSession
from gawp.web.table._views import page_view
from synthetic.devices.webcam import LAYOUT
from tests.web.table.saved_games import reviewed_film

SEATS = {"Ann": (0, 0.5), "Bob": (1, 0.5)}


class Evening:
    """A session with no server, camera or browser: the test plays all three, and moves the clock."""

    def __init__(self, **options):
        self.options, self.t, self._stack = options, 0.0, ExitStack()
        self.filming = False  # frames keep coming, though the test gives none
        self.open()

    def open(self):
        self.session = TableSession(self._stack.enter_context(Log.open("gawp")), page_view, **self.options)
        self.session.clock.now = lambda: self.t
        self.told = []
        self.room = self.session.room
        self.room.tell = lambda message, to=None: self.told.append(message)
        self.host = Client("laptop", True, self.room.seats)
        attach(self.session)

    def close(self):
        self.session.referee_thread.feed.close()
        self.session.referee_thread.recorder.close()
        self._stack.close()

    def restart(self):
        self.close()
        self.open()

    def full_disk(self):
        return mock.patch.object(Log, "append", side_effect=GawpError("The disk is full."))

    def send(self, kind, by=None, /, **fields):
        """Returns the error that the sender is shown, if any."""
        before = len(self.told)
        self.room.receive(by or self.host, json.dumps({"type": kind, **fields}))
        return next((told["message"] for told in self.told[before:] if told["type"] == "error"), None)

    def move(self, kind, **fields):
        assert self.send("move", move={"kind": kind, **fields}) is None

    def phone(self, name):
        phone = Client(f"phone of {name}", False, self.room.seats)
        self._stack.enter_context(self.room.visit(phone))
        assert self.send("sit", phone, name=name) is None
        return phone

    def start(self, seats=SEATS, layout=LAYOUT):
        for name, seat in seats.items():
            self.send("add_player", name=name)
            self.send("seat", name=name, seat=seat)
        assert self.send("start") is None
        self.lay(layout)

    def wait(self, seconds):
        self.t += seconds
        if self.filming:
            self.session.referee_thread.feed.last_frame = self.t
        self.session.tick()

    def lay(self, faces):
        square = ((630, 350), (650, 350), (650, 370), (630, 370))
        cards = tuple(SeenCard(number, Card(face), square, 1.0) for number, face in enumerate(faces, 1))
        self.session.see([TableEvent(self.t, Table(1280, 720, cards))])
        self.filming = True
        self.wait(0)

    def take(self, seat, *faces, **fields):
        self.wait(1)
        cards = tuple(map(Card, faces))
        valid = cards[0].beats(cards[1])
        take = TakeEvent(self.t, cards, valid, "", SIDES.get(seat), reached=self.t - 0.5)
        self.session.see([replace(take, **fields)])

    def view(self, client=None):
        return page_view(self.session, client or self.host)

    @property
    def game(self):
        return self.view()["game"]

    @property
    def history(self):
        """Oldest first."""
        return list(history(self.session.sheet))[::-1]

    @property
    def scores(self):
        return [player["score"] for player in self.game["players"]]

    @property
    def last_call(self):
        return self.game["calls"][-1]


@pytest.fixture
def open_evening(private_home):
    evenings = []

    def open_one(**options):
        evenings.append(Evening(**options))
        return evenings[-1]

    yield open_one
    for evening in evenings:
        evening.close()


@pytest.fixture
def evening(open_evening):
    return open_evening()


@pytest.fixture(scope="session")
def reviewed_twice(tmp_path_factory):
    with reviewed_film(tmp_path_factory.mktemp("film")) as reviews_and_clips:
        yield reviews_and_clips
