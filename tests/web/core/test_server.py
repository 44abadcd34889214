"""The server as a process."""

import json
import random
import signal
import socket
import subprocess
import sys
import threading
import time
import urllib.request
from contextlib import ExitStack, suppress

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from gawp.common._messages import GawpError
from gawp.store._log import Log
from gawp.web import _server
from gawp.web._seats import Seats
from tests.browsing import PATIENCE_SECONDS
from tests.web.core.tally import game


def open_socket(server, **options):
    return connect(
        f"ws://127.0.0.1:{server.port}/socket", proxy=None, open_timeout=PATIENCE_SECONDS, **options
    )


def next_view(link):
    while not isinstance(message := link.recv(PATIENCE_SECONDS), str):
        pass
    return json.loads(message)["view"]


def test_nothing_shown_is_lost_to_kill_9_at_random_moments(launch):
    server, dice, shown = launch(program=[game.__file__]), random.Random(0), 0
    for _ in range(4):
        with open_socket(server) as link, suppress(ConnectionClosed):
            resumed = next_view(link)["total"]
            assert resumed in (shown, shown + 1)  # The last one may have been saved but not yet shown.
            shown = resumed
            for sent in range(80):
                link.send('{"type": "add", "amount": 1}')
                if sent == 1:
                    threading.Timer(dice.uniform(0, 0.02), server.process.kill).start()
                shown = next_view(link)["total"]
        server.process.wait()
        server.restart()
    with open_socket(server) as link:
        assert next_view(link)["total"] >= shown >= 4


def test_a_stalled_browser_holds_up_neither_the_others_nor_ctrl_c(launch):
    server = launch(program=[game.__file__])
    with open_socket(server, max_queue=1, close_timeout=0), open_socket(server) as lively:
        next_view(lively)
        for total in range(1, 61):  # 30 MB: far more than the stalled socket's buffers hold
            lively.send(b"frame\n" + bytes(game.MAX_FRAME_BYTES))
            lively.send('{"type": "add", "amount": 1}')
            assert next_view(lively)["total"] == total
        with pytest.raises(GawpError, match="Another copy"), Log.open("tally"):
            pass
        server.interrupt()
        assert server.process.wait(PATIENCE_SECONDS) == 0
    assert len(server.errors().splitlines()) == 1


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has only one loopback address")
def test_phones_are_let_in_and_sent_away_from_the_page(launch):
    """A second loopback address stands in for the home network."""
    server = launch(program=[game.__file__], address="127.0.0.2")
    fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open

    def allow(allowed):
        laptop.send(json.dumps({"type": "allow_phones", "allowed": allowed}))
        while bool((message := json.loads(laptop.recv(PATIENCE_SECONDS)))["codes"]) != allowed:
            pass
        return message["codes"]

    def listening():
        with socket.socket() as caller:
            return caller.connect_ex(("127.0.0.2", server.port)) == 0

    with open_socket(server) as laptop:
        assert not listening()
        url = allow(True)["phone"]["url"]
        assert url.startswith(f"http://127.0.0.2:{server.port}/join/")
        assert b"Tally phone" in fetch(url).read()
        phone_socket = f"{url.replace('http', 'ws')}socket?device={'a' * 32}"
        with connect(phone_socket, proxy=None) as phone:
            assert json.loads(phone.recv(PATIENCE_SECONDS))["codes"] is None
            phone.send('{"type": "sit", "name": "Ana"}')
            assert next_view(phone)["seat"] == "Ana"
            phone.send('{"type": "allow_phones", "allowed": false}')
            assert "Only the laptop" in phone.recv(PATIENCE_SECONDS)
            allow(False)
            with pytest.raises(ConnectionClosed):
                next_view(phone)
        while listening():
            time.sleep(0.05)
        assert allow(True)["phone"]["url"] == url
        with connect(phone_socket, proxy=None) as phone:
            assert next_view(phone)["seat"] == "Ana"
    server.restart()
    assert not listening()


def test_a_closed_pipe_ends_it_quietly():
    command = [sys.executable, "-m", "gawp", "gotcha", "--no-open", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        try:
            assert (process.wait(PATIENCE_SECONDS), process.stderr.read()) == (141, b"")
        finally:
            process.kill()


def test_a_port_in_use_is_refused_if_asked_for_and_passed_over_if_only_the_default(site):
    with socket.create_server(("127.0.0.1", 0)) as other, ExitStack() as stack:
        taken = other.getsockname()[1]
        with pytest.raises(GawpError, match=f"Port {taken} is in use"):
            _server.serve(site, port=taken, default_port=0, lan=False, open_browser=False)
        spare = _server._bind(stack, "127.0.0.1", _server._ports_from(taken))
        assert spare.getsockname()[1] > taken


def test_it_listens_on_loopback_alone_and_opens_the_browser_once_it_answers(site, monkeypatch, capsys):
    bound, opened, create_server = [], [], socket.create_server

    def browser(url):
        port = int(url.rstrip("/").rpartition(":")[2])
        with socket.create_connection(("127.0.0.1", port)):
            opened.append(url)
        handlers[signal.SIGINT]()

    handlers = {}
    site.room.seats.sit("phone", "Ana")
    monkeypatch.setattr(signal, "signal", handlers.__setitem__)
    monkeypatch.setattr(signal, "getsignal", handlers.get)
    monkeypatch.setattr(socket, "create_server", lambda place: bound.append(place) or create_server(place))
    monkeypatch.setattr(_server.webbrowser, "open", browser)
    _server.serve(site, port=0, default_port=0, lan=False, open_browser=True)
    assert bound == [("127.0.0.1", 0)]
    assert (site.room.phones(), Seats(site.room.log).names()) == ({}, ["Ana"])
    assert capsys.readouterr().out.split() == opened
