"""Who may do what, who sees what, and what is kept."""

import asyncio
import json
import re
from pathlib import Path

import pytest

import gawp
from gawp._errors import GawpError
from gawp.gotcha._cards import Card
from gawp.gotcha._session import Session
from gawp.store._log import Log
from gawp.web._room import Client

DECK = tuple(Card("bottom", f"must say <{n}>") for n in range(30))


class Table:
    """A session, talked to as the pages do. "laptop" is the host, and any other name a phone."""

    def __init__(self, log, deck=DECK):
        self.room = Session(log, deck).site.room

    def send(self, sender, kind, **fields):
        """Returns the error that the sender is shown, if any."""
        return asyncio.run(self._exchange(sender, {"type": kind, **fields})).get("error", {}).get("message")

    def view(self, viewer):
        return asyncio.run(self._exchange(viewer, {"type": "ping"}))["view"]["view"]

    def move(self, sender, kind, player=None, **fields):
        return self.send(sender, "move", move={"type": kind, "player": player or sender, **fields})

    def take_turn(self, sender, player=None):
        self.move(sender, "draw", player)
        self.move(sender, "play", player, card=self.view(sender)["hand"][0]["id"], pair=0)
        assert self.move(sender, "read", player) is None

    def catch(self, buzzer, breaker):
        self.send("laptop", "buzz", player=buzzer)
        rule = self.view("laptop")["game"]["buzzable"][0]["id"]
        self.move("laptop", "accuse", buzzer, rule=rule, breakers=[breaker])
        assert self.move("laptop", "answer", breaker, admits=True) is None

    def places(self):
        return [pawn["place"] for pawn in self.view("laptop")["game"]["pawns"]]

    async def _exchange(self, sender, message):
        client, heard = Client(sender, sender == "laptop", self.room.seats), {}
        with self.room.visit(client) as outbox:
            self.room.receive(client, json.dumps(message))
            self.room.receive(client, '{"type": "ping"}')
            while "pong" not in heard:
                answer = json.loads(await outbox.get())
                heard[answer["type"]] = answer
        return heard


@pytest.fixture
def log():
    with Log.open("gotcha") as log:
        yield log


@pytest.fixture
def table(log):
    """Ana and Ben on phones, and Cy on the laptop."""
    table = Table(log)
    for sender, name in [("Ana", "Ana"), ("Ben", "Ben"), ("laptop", "Cy")]:
        table.send(sender, "join", name=name)
    assert table.send("laptop", "deal") is None
    return table


def cards_seen(table, viewer):
    return set(re.findall(r"<\d+>", json.dumps(table.view(viewer))))


def test_each_screen_is_sent_only_its_own_hand(table):
    table.move("Ana", "draw")
    ana, ben, laptop, stranger = (cards_seen(table, viewer) for viewer in ("Ana", "Ben", "laptop", "Dee"))
    assert (len(ana), len(ben), ana & ben, laptop, stranger) == (3, 2, set(), set(), set())
    table.take_turn("Ana")
    table.take_turn("Ben")
    public = cards_seen(table, "Dee")
    assert cards_seen(table, "laptop") == public
    table.move("laptop", "draw", "Cy")
    assert len(cards_seen(table, "laptop") - public) == 3
    assert cards_seen(table, "laptop") & cards_seen(table, "Ana") == public


def test_nobody_plays_or_peeks_at_another_players_cards(table):
    assert "cannot move for" in table.move("Ben", "draw", "Ana")
    assert "cannot move for" in table.move("Dee", "draw", "Ana")
    assert "plays on a phone" in table.move("laptop", "draw", "Ana")
    assert "already Ben’s" in table.send("Ben", "join", name="Cy")
    assert "another phone" in table.send("Dee", "join", name="Ana")
    assert "has started" in table.send("Dee", "join", name="Dee")
    assert "Check move" in table.move("Ana", "deal")
    for kind in ("deal", "lobby", "undo", "excuse", "options", "remove", "move_up"):
        assert "Only the laptop" in table.send("Ana", kind)


def test_a_freed_seat_goes_to_a_new_phone_with_its_hand(table):
    hand = table.view("Ana")["hand"]
    table.send("laptop", "free_seat", name="Ana")
    table.send("spare", "join", name="Ana")
    assert (table.view("spare")["hand"], table.view("Ana")["hand"]) == (hand, None)


def test_a_game_resumes_whole_even_if_the_deck_file_has_changed(table, log):
    table.take_turn("Ana")
    table.catch("Ben", "Cy")
    table.send("Ana", "buzz")
    resumed = Table(log, DECK[::-1])
    for viewer in ("Ana", "Ben", "laptop"):
        assert resumed.view(viewer) == table.view(viewer)


def test_an_earlier_catch_can_be_undone_and_stays_undone(table):
    table.take_turn("Ana")
    table.catch("Ana", "Ben")
    table.catch("Cy", "Ben")
    table.take_turn("Ben")
    newest, oldest = table.view("laptop")["history"]["catches"]
    assert (newest["text"], oldest["text"]) == ("Cy caught Ben.", "Ana caught Ben.")
    table.send("laptop", "undo", id=newest["id"])
    assert (table.places(), table.view("Ana")["game"]["current"]) == ([2, -1, 0], "Cy")
    undone = []
    while last := table.view("laptop")["history"]["last"]:
        undone.append(last["type"])
        table.send("laptop", "undo", id=last["id"])
        assert table.places() == ([2, -1, 0] if len(undone) <= 3 else [0, 0, 0])
    assert undone == ["read", "play", "draw", "answer", "accuse", "buzz", "read", "play", "draw"]
    assert "cannot be undone" in table.send("laptop", "undo", id=1)


def test_blanks_are_shuffled_in_at_once_and_kept_and_so_are_excuses(table, log):
    pile = table.view("Ana")["game"]["pile"]
    assert table.send("Ana", "write_blank", slot=3, text=" must  wink ") is None
    assert "only an empty card" in table.send("Ben", "write_blank", slot=3, text="must not")
    assert "only an empty card" in table.send("Dee", "write_blank", slot=0, text="must not")
    assert "limit is 120" in table.send("laptop", "write_blank", slot=0, text="x" * 121)
    assert table.view("Ana")["game"]["pile"] == pile + 1
    table.send("laptop", "excuse", excuse={"player": "Ben", "text": "must wink"})

    table = Table(log)
    assert "already being played" in table.send("laptop", "deal")
    table.send("laptop", "lobby", open=True)
    table.send("laptop", "deal")
    view = table.view("Ana")
    assert view["blanks"][3] == {"kind": "individual", "text": "must wink"}
    assert (view["game"]["pile"], view["game"]["excused"]) == (pile + 1, [["Ben", "must wink"]])


def test_setting_up(log):
    table = Table(log)
    assert "3 to 8" in table.send("laptop", "deal")
    assert "not started" in table.send("laptop", "buzz", player="A")
    for name in "ABCDEFGH":
        table.send("laptop", "join", name=name)
    assert "already playing" in table.send("laptop", "join", name="a")
    assert "full" in table.send("late", "join", name="I")
    assert "Check options.champ" in table.send("laptop", "options", options={"champ": 0})
    table.send("laptop", "remove", name="H")
    table.send("laptop", "move_up", name="B")
    table.send("laptop", "deal")
    assert [pawn["name"] for pawn in table.view("laptop")["game"]["pawns"]] == list("BACDEFG")


@pytest.mark.parametrize(("kept", "cause"), [({"version": 2}, "newer Gawp"), ({"blanks": [1]}, "damaged")])
def test_newer_or_damaged_blanks_are_left_alone(log, kept, cause):
    log.remember("lobby", kept)
    with pytest.raises(GawpError, match=cause):
        Table(log)
    assert log.recall("lobby") == kept


def test_only_its_own_command_imports_gotcha():
    package = Path(gawp.__file__).parent
    importers = [
        path.relative_to(package).as_posix()
        for path in package.rglob("*.py")
        if path.parent.name != "gotcha" and re.search(r"(from|import) .*gotcha", path.read_text("utf-8"))
    ]
    assert importers == ["cli/_gotcha.py"]
