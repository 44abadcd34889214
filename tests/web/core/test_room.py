"""Messages, seats, buzzes and caps."""

import asyncio
import json
import threading
from contextlib import ExitStack
from types import SimpleNamespace

import httpx2
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from starlette.websockets import WebSocketDisconnect

from gawp.common._messages import GawpError
from gawp.web import _site
from gawp.web._guard import RateLimit
from gawp.web._outbox import MAX_WAITING_MESSAGES
from gawp.web._room import Client
from tests.web.core.tally.game import MAX_FRAME_BYTES


@pytest.fixture
def connect(host):
    """Opens the host's socket, or with a letter that phone's."""
    with ExitStack() as sockets:

        def open_socket(phone=None):
            path = f"join/TOKEN/socket?device={phone * 32}" if phone else "socket"
            socket = sockets.enter_context(host.websocket_connect(f"ws://127.0.0.1:8640/{path}"))
            first = socket.receive_json()
            socket.view, socket.seen = first["view"], first["seen"]
            return socket

        yield open_socket


@pytest.fixture
def stopped_clock(monkeypatch):
    monkeypatch.setattr(_site, "time", SimpleNamespace(monotonic=lambda: 0.0))


def ask(socket, **message):
    """Send a message. Returns the text of whatever it provoked, and leaves the newest view on the socket."""
    socket.send_json(message)
    socket.send_json({"type": "ping"})
    said = ""
    while (answer := socket.receive_json())["type"] != "pong":
        socket.view = answer.get("view", socket.view)
        said += answer.get("message", "")
    return said


def test_a_phone_cannot_act_as_the_host(connect):
    phone, laptop = connect("a"), connect()
    assert ask(phone, type="add", amount=1) == "Only the laptop can do that."
    assert ask(phone, type="free_seat", name="Ana") == "Only the laptop can do that."
    assert ask(laptop, type="add", amount=2) == ""
    assert phone.receive_json()["view"]["total"] == 2


def test_a_doubled_request_does_nothing_and_a_stale_one_says_so(connect):
    first, second = connect(), connect()
    assert [ask(first, type="add", amount=1, seen=first.seen["add"]) for _ in range(2)] == ["", ""]
    assert "moved on" in ask(second, type="add", amount=10, seen=second.seen["add"])
    assert second.view["total"] == 1
    assert ask(second, type="add", amount=10, seen=connect().seen["add"]) == ""
    assert second.view["total"] == 11


def test_a_seat_belongs_to_one_phone_until_the_host_frees_it(connect, site):
    first, second = connect("a"), connect("b")
    ask(first, type="sit", name="  Ana\n")
    assert "already on another phone" in ask(second, type="sit", name="Ana")
    assert (connect("a").view["seat"], second.view["seat"], connect().view["seat"]) == ("Ana", None, None)
    assert site.room.phones() == {"Ana": True}
    ask(connect(), type="free_seat", name="Ana")
    ask(second, type="sit", name="Ana")
    assert (connect("a").view["seat"], second.view["seat"]) == (None, "Ana")


@pytest.mark.parametrize("name", ["", "  ", "x" * 25, "a\x00b", "\x1b[2J", 7, "\u200b", "\u3164 \u200d"])
def test_bad_names_are_refused(connect, name):
    assert ask(connect("a"), type="sit", name=name).startswith("Check name: ")


def test_the_first_buzz_to_arrive_wins_and_phones_buzz_only_for_themselves(connect):
    ana, ben = connect("a"), connect("b")
    assert "Take a seat" in ask(ana, type="buzz", player="Ana")
    ask(ana, type="sit", name="Ana")
    ask(ben, type="sit", name="Ben")
    assert ask(ben, type="buzz", player="Ana") == ""
    assert ask(ana, type="buzz").startswith("Ben was first")
    assert ask(ben, type="buzz") == ""
    assert ana.view["buzzes"] == ["Ben"]


def test_a_fault_in_a_handler_is_reported_and_the_socket_lives(connect, caplog):
    laptop = connect()
    assert "went wrong" in ask(laptop, type="crash")
    assert "ZeroDivisionError" in caplog.text
    assert ask(laptop, type="add", amount=-1) == "The tally cannot go below zero."


JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=4,
)
NEAR_MISSES = st.fixed_dictionaries(
    {"type": st.sampled_from(["add", "sit", "buzz", "free_seat"]) | JSON},
    optional={"amount": JSON, "name": JSON, "player": JSON},
)
HARD_CASES = st.sampled_from(["[" * 50_000, '{"type":"sit","name":"\\ud800"}', "1" * 9000, '["type"]'])


@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(text=st.text() | (JSON | NEAR_MISSES).map(json.dumps) | HARD_CASES, is_host=st.booleans())
def test_no_malformed_message_gets_past_the_parser(site, caplog, text, is_host):
    site.room.receive(Client("a", is_host, site.room.seats), text)
    assert not caplog.records


def test_bad_streams_are_refused_one_by_one(connect):
    phone = connect("a")
    for data in (b"", b"\xff\n1", b"private\n1", b"frame\n" + bytes(MAX_FRAME_BYTES + 1)):
        phone.send_bytes(data)
        assert phone.receive_json()["type"] == "error"
    laptop = connect()
    phone.send_bytes(b"frame\na\nb")
    assert laptop.receive_bytes() == b"a\nb"


def test_uploads_are_capped_whether_or_not_they_say_their_size(host):
    assert host.post("/upload/frame", content=bytes(MAX_FRAME_BYTES)).status_code == 200
    for body in (bytes(MAX_FRAME_BYTES + 1), iter([bytes(MAX_FRAME_BYTES), b"x"])):
        answer = host.post("/upload/frame", content=body)
        assert (answer.status_code, answer.json()) == (
            413,
            {"error": "That is too large: the limit is 0.5 MB."},
        )


def test_uploads_at_once_share_one_limit_and_a_stalled_one_gives_up_its_share(site, monkeypatch):
    monkeypatch.setattr(_site, "MAX_HELD_BYTES", 1000)
    app = _site.build_app(site, None)

    async def stalling():
        yield bytes(600)
        held.set()
        await asyncio.Event().wait()

    async def post():
        transport = httpx2.ASGITransport(app, client=("127.0.0.1", 5000))
        async with httpx2.AsyncClient(transport=transport, base_url="http://127.0.0.1") as laptop:
            stalled = asyncio.create_task(laptop.post("/upload/frame", content=stalling()))
            await held.wait()
            answers = [await laptop.post("/upload/frame", content=bytes(size)) for size in (401, 400)]
            answers += [await stalled, await laptop.post("/upload/frame", content=bytes(1000))]
        return [answer.status_code for answer in answers]

    held = asyncio.Event()
    monkeypatch.setattr(_site, "STALLED_SECONDS", 1)
    assert asyncio.run(post()) == [429, 200, 400, 200]


def test_a_flood_of_posts_is_refused(host, stopped_clock):
    statuses = [host.post("/upload/frame").status_code for _ in range(91)]
    assert statuses == [200] * 90 + [429]


@pytest.mark.parametrize(("messages", "code"), [(["{}"] * 91, 1008), (["x" * 64_001], 1009)])
def test_a_flood_or_a_huge_message_closes_only_that_socket(connect, stopped_clock, messages, code):
    rude, laptop = connect("a"), connect()
    for message in messages:
        rude.send_text(message)
    with pytest.raises(WebSocketDisconnect) as closed:
        while True:
            rude.receive_json()
    assert closed.value.code == code
    assert ask(laptop, type="add", amount=1) == ""


def test_too_many_phones_cannot_shut_out_the_host(connect):
    for _ in range(_site.MAX_PHONE_SOCKETS):
        connect("a")
    with pytest.raises(WebSocketDisconnect):
        connect("b")
    assert connect().view["total"] == 0


def test_a_rate_limit_recovers_but_saves_up_no_more_than_its_burst():
    limit = RateLimit(per_second=2, burst=3)
    allowed = [sum(limit.allows(now) for _ in range(10)) for now in (5.0, 6.0, 100.0)]
    assert allowed == [3, 2, 3]


def test_a_client_that_reads_nothing_costs_a_bounded_backlog_and_then_gets_the_newest(site):
    room = site.room
    slow = Client("slow", True, room.seats)

    async def flood_then_read():
        with room.visit(slow) as outbox:
            for number in range(100):
                room.receive(slow, '{"type": "add", "amount": 1}')
                room.tell({"number": number})
                room.show(bytes([number]))
            return [await outbox.get() for _ in range(MAX_WAITING_MESSAGES + 2)]

    view, *messages, picture = asyncio.run(flood_then_read())
    assert json.loads(view)["view"]["total"] == 100
    assert (json.loads(messages[-1]), picture) == ({"number": 99}, bytes([99]))


def test_work_from_another_thread_runs_on_the_loop_and_its_errors_reach_the_host(site):
    room, threads = site.room, []

    def fail():
        threads.append(threading.current_thread())
        raise GawpError("The disk is full.")

    async def watch():
        room.loop = asyncio.get_running_loop()
        with room.visit(Client("", True, room.seats)) as outbox:
            await outbox.get()
            await asyncio.to_thread(room.run, fail)
            return json.loads(await outbox.get())

    assert asyncio.run(watch()) == {"type": "error", "message": "The disk is full."}
    assert threads == [threading.current_thread()]
