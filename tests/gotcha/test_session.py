"""Who may do what, who sees what, and what is kept."""

import asyncio
import json
import re
import shutil
from pathlib import Path

import pytest

import gawp
from gawp.common._messages import GawpError
from gawp.gotcha._cards import GotchaCard
from gawp.gotcha._session import GotchaSession
from gawp.store._log import Log
from gawp.web._room import Client

DECK = tuple(GotchaCard("bottom", f"must say <{n}>") for n in range(30))


class Table:
    """A session, talked to as the pages do. "laptop" and "laptop 2" are the host's, and any other a phone."""

    def __init__(self, log, deck=DECK):
        self.room, self._pages = GotchaSession(log, deck).site.room, {}

    def send(self, sender, kind, **fields):
        """Returns the error that the sender is shown, if any."""
        return asyncio.run(self._exchange(sender, {"type": kind, **fields})).get("error", {}).get("message")

    def view(self, viewer):
        return asyncio.run(self._exchange(viewer, {"type": "ping"}))["view"]["view"]

    def seen(self, kind):
        return asyncio.run(self._exchange("laptop", {"type": "ping"}))["view"]["seen"][kind]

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
        client = self._pages.setdefault(sender, Client(sender, sender.startswith("laptop"), self.room.seats))
        heard = {}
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
    assert "has started" in table.send("Dee", "join", name="Dee")
    assert "Check move" in table.move("Ana", "deal")
    for kind in (
        "deal",
        "lobby",
        "undo",
        "excuse",
        "options",
        "remove",
        "move_up",
        "show_hand",
        "answer_takeover",
    ):
        assert "Only the laptop" in table.send("Ana", kind)


def test_the_laptop_is_sent_a_hand_only_on_the_page_that_asked_and_only_for_now(table):
    def shown():
        return [page for page in ("laptop", "laptop 2") if table.view(page)["hand"]]

    table.move("Ana", "draw")
    table.send("laptop", "show_hand")
    assert shown() == []
    table.send("laptop", "free_seat", name="Ana")
    assert shown() == []
    table.send("laptop 2", "show_hand")
    assert shown() == ["laptop 2"]
    table.move("laptop 2", "play", "Ana", card=table.view("laptop 2")["hand"][0]["id"], pair=0)
    table.send("laptop", "undo", id=table.view("laptop")["history"]["last"]["id"])
    assert shown() == []


@pytest.mark.parametrize("seat", ["Ana", "Cy"])
@pytest.mark.parametrize("behind_the_lobby", [False, True])
def test_a_seat_in_play_is_taken_over_only_with_the_laptops_yes(table, seat, behind_the_lobby):
    table.send("laptop", "lobby", open=behind_the_lobby)
    for phone in ("snoop", "spare"):
        table.send(phone, "join", name=seat)
    table.send("laptop", "lobby", open=False)
    assert cards_seen(table, "snoop") == cards_seen(table, "spare") == set()
    asked = [table.view(phone)["takeovers"][0] for phone in ("snoop", "spare")]
    assert table.view("laptop")["takeovers"] == asked
    for takeover, yes in ((asked[0], False), (asked[1], True), (asked[0], True)):
        table.send("laptop", "answer_takeover", **takeover, yes=yes)
    assert [len(cards_seen(table, phone)) for phone in ("snoop", "spare", seat)] == [0, 2, 0]
    assert table.view("laptop")["takeovers"] == []


def test_a_game_resumes_whole_even_if_the_deck_file_has_changed(table, log):
    table.take_turn("Ana")
    table.catch("Ben", "Cy")
    table.send("Ana", "buzz")
    resumed = Table(log, DECK[::-1])
    for viewer in ("Ana", "Ben", "laptop"):
        assert resumed.view(viewer) == table.view(viewer)


def test_an_earlier_catch_can_be_undone_and_brought_back(table):
    table.take_turn("Ana")
    table.catch("Ana", "Ben")
    table.catch("Cy", "Ben")
    table.take_turn("Ben")
    newest, oldest = table.view("laptop")["history"]["catches"]
    assert (newest["text"], oldest["text"]) == ("Cy caught Ben.", "Ana caught Ben.")
    table.send("laptop", "undo", id=newest["id"])
    assert (table.places(), table.view("Ana")["game"]["current"]) == ([2, -1, 0], "Cy")
    assert [catch["undone"] for catch in table.view("laptop")["history"]["catches"]] == [True, False]
    table.send("laptop", "undo", id=newest["id"], undone=False)
    assert table.places() == [2, -2, 2]
    table.send("laptop", "excuse", excuse={"player": "Ben", "text": "must wink"})
    undone = []
    while last := table.view("laptop")["history"]["last"]:
        undone.append(last["type"])
        table.send("laptop", "undo", id=last["id"])
    assert undone == ["annul"] * 2 + ["read", "play", "draw"] + ["answer", "accuse", "buzz"] * 2 + [
        "read",
        "play",
        "draw",
    ]
    assert (table.places(), table.view("Ben")["game"]["excused"]) == ([0, 0, 0], [["Ben", "must wink"]])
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


def test_an_excuse_outlasts_a_game_that_its_player_sits_out(table):
    table.send("laptop", "excuse", excuse={"player": "Ben", "text": "must hop"})
    for leaves, joins, excused in (("Ben", "Dee", []), ("Dee", "Ben", [["Ben", "must hop"]])):
        table.send("laptop", "lobby", open=True)
        table.send("laptop", "remove", name=leaves)
        table.send("laptop", "join", name=joins)
        table.send("laptop", "deal")
        assert table.view("laptop")["game"]["excused"] == excused


def test_the_game_holds_each_blank_once_as_it_is_now_written(table):
    def in_deck():
        return table.view("laptop")["game"]["deck"]["cards"] - len(DECK)

    table.send("laptop", "lobby", open=True)
    table.send("laptop", "write_blank", slot=0, text="must wnik")
    table.send("laptop", "lobby", open=False)
    assert in_deck() == 1
    for text, count in (("must wink", 1), (None, 0), ("must blink", 1), ("must blink", 1)):
        table.send("laptop", "write_blank", slot=0, text=text)
        assert in_deck() == count
    drawn = set()
    for turn in range(60):
        sender, player = [("Ana", "Ana"), ("Ben", "Ben"), ("laptop", "Cy")][turn % 3]
        table.take_turn(sender, player)
        drawn.add(table.view("Ana")["game"]["pairs"][0]["rule"]["what"])
    assert drawn - {card.text for card in DECK} == {"must blink"}


def test_two_who_write_on_one_blank_at_once_both_keep_their_card(table):
    for sender, text in (("Ana", "must a"), ("Ben", "must b"), ("laptop", "must c"), ("Ben", "must b")):
        assert table.send(sender, "write_blank", slot=0, text=text, was="") is None
    assert [blank["text"] for blank in table.view("Ana")["blanks"][:4]] == ["must a", "must b", "must c", ""]
    assert "no blank of its kind" in table.send("Ana", "write_blank", slot=0, text="must d", was="")


def test_doubled_requests_do_nothing_but_votes_cast_at_once_all_count(table):
    table.take_turn("Ana")
    table.catch("Ana", "Ben")
    table.catch("Ana", "Cy")
    seen = table.seen("undo")
    for catch in table.view("laptop")["history"]["catches"]:
        table.send("laptop", "undo", id=catch["id"], seen=seen)
    assert table.places() == [2, -1, 0]
    table.send("Ana", "buzz")
    table.move("Ana", "accuse", rule=0, breakers=["Ben", "Cy"])
    for player in ("Ben", "Cy"):
        table.move("laptop", "answer", player, admits=False)
    seen = table.seen("move")
    for voter in ("Ana", "Ben", "Cy"):  # The third comes too late, and must not land in the vote on Cy.
        table.send("laptop", "move", move={"type": "vote", "player": voter, "broken": True}, seen=seen)
    call = table.view("Ana")["game"]["call"]
    assert (call["disputing"], call["votes"], len(call["findings"])) == (["Cy"], {}, 1)


def test_pawns_are_chosen_and_never_alike(table):
    def colours():
        return [player["colour"] for player in table.view("Ana")["players"]]

    assert table.send("Ana", "pawn", name="Ana", colour=7) is None
    assert "Somebody else" in table.send("Ben", "pawn", name="Ben", colour=7)
    assert "not your pawn" in table.send("Ben", "pawn", name="Ana", colour=5)
    assert colours() == [7, 1, 2]
    table.send("laptop", "pawn", name="Cy", colour=7)
    assert colours() == [2, 1, 7]


def test_a_game_stored_by_version_1_replays_as_it_was_and_plays_on(tmp_path):
    """It has votes on several accused at once, an undone catch, blanks and an excuse, and stops in a vote."""
    shutil.copy(Path(__file__).with_name("released") / "gotcha.sqlite", tmp_path)
    with Log.open("gotcha", tmp_path) as log:
        table = Table(log)
        game = table.view("Ana")["game"]
        assert (table.places(), game["pile"], game["current"]) == ([-2, 1, -1, 2], 21, "Dee")
        assert [card["text"] for card in table.view("Ana")["hand"]] == ["must say <24>", "must say <4>"]
        assert (game["excused"], game["call"]["votes"]) == ([["Ben", "must wink"]], {"Ana": True})
        assert len(table.view("laptop")["history"]["catches"]) == 2
        for voter in ("Ben", "Cy"):
            table.move("laptop", "vote", voter, broken=False)
        assert table.places() == [0, 1, -1, 1]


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
        if path.parent.name != "gotcha" and re.search(r"(from|import) gawp\.gotcha", path.read_text("utf-8"))
    ]
    assert importers == ["cli/playing/_gotcha.py"]
