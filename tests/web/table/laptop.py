"""The table's real application, with stand-ins for the page on its socket and for the referee."""

from contextlib import ExitStack
from dataclasses import replace
from unittest.mock import patch

from starlette.testclient import TestClient

from gawp.store._log import Log
from gawp.web import _site
from gawp.web.table._session import TableSession
from gawp.web.table._site import table_site
from gawp.web.table._views import page_view

_ADDRESS = "127.0.0.1:8640"


class Laptop:
    """It knows only what a page would: its views, its errors and what it can fetch. No packet is sent."""

    def __init__(self):
        self.t, self.filming = 0.0, True
        self._open()

    def _open(self):
        self._stack = stack = ExitStack()
        stack.enter_context(patch.object(_site, "MESSAGES_PER_SECOND", 10**6))
        log = stack.enter_context(Log.open("gawp"))
        log._database.execute("PRAGMA synchronous = OFF")
        self._session = TableSession(log, page_view)
        self._session.clock.now = lambda: self.t
        app = _site.build_app(table_site(self._session), None)
        self._client = stack.enter_context(TestClient(app, f"http://{_ADDRESS}", client=("127.0.0.1", 5000)))
        stack.enter_context(self._client.portal.wrap_async_context_manager(self._session.archive.running()))
        self._socket = stack.enter_context(self._client.websocket_connect(f"ws://{_ADDRESS}/socket"))
        self._catch_up()

    def close(self):
        self._stack.close()

    def restart(self, meanwhile=None):
        self.close()
        if meanwhile:
            meanwhile()
        self._open()

    @property
    def game(self):
        return self.view["game"]

    @property
    def scores(self):
        return [player["score"] for player in self.game["players"]]

    def history(self):
        """Newest first."""
        return self.fetch("/history/latest/1000")

    def fetch(self, path, method="GET"):
        return self._client.request(method, path).json()

    def request(self, kind, /, **fields):
        """A message as the page would send it now."""
        return {"type": kind, **fields} | ({"seen": self._seen[kind]} if kind in self._seen else {})

    def deliver(self, message):
        """Returns the errors that it drew."""
        self._socket.send_json(message)
        errors = self._catch_up()
        assert not any("went wrong" in error for error in errors), message
        return errors

    def see(self, events, after=1.0):
        """Time passes, and then the referee says this."""

        def happen():
            self.t += after
            if self.filming:
                self._session.referee_thread.feed.last_frame = self.t
                self._session.see([replace(event, t=self.t) for event in events])
            self._session.tick()

        self._client.portal.call(happen)
        self._catch_up()

    def _catch_up(self):
        self._socket.send_json({"type": "ping"})
        errors = []
        while (message := self._socket.receive_json())["type"] != "pong":
            if message["type"] == "view":
                self.view, self._seen = message["view"] | {"epoch": 0}, message["seen"]
            elif message["type"] == "error":
                errors.append(message["message"])
        return errors
