"""Listens, says where, and serves until Ctrl-C."""

import asyncio
import errno
import logging
import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp
from uvicorn.server import HANDLED_SIGNALS

from gawp.common import GawpError
from gawp.web._guard import LOOPBACK
from gawp.web._joining import Invitation, evening_token, lan_address, note_phones_off, phones_were_in_use
from gawp.web._room import Message
from gawp.web._site import MAX_STREAMED_BYTES, Site, build_app

SPARE_PORTS = 9  # tried in order after a taken one, so that a restart lands where the phones expect
GOODBYE_SECONDS = 1  # A sleeping phone never answers the closing handshake.
START_POLL_SECONDS = 0.01


class AllowPhones(Message):
    allowed: bool = True


class _Endpoint(uvicorn.Server):
    def __init__(self, app: ASGIApp, listening: socket.socket, certificate: Path | None = None) -> None:
        super().__init__(
            uvicorn.Config(
                app,
                ssl_certfile=certificate,
                lifespan="off",
                ws="websockets-sansio",
                ws_max_size=MAX_STREAMED_BYTES,
                ws_per_message_deflate=False,
                proxy_headers=False,  # The peer's address says who is the host: no header may stand in.
                server_header=False,
                log_level="error",
                timeout_graceful_shutdown=GOODBYE_SECONDS,
            )
        )
        self.socket = listening
        self.port = int(listening.getsockname()[1])

    def stop(self) -> None:
        self.should_exit = True

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals are left to `_Server`, which stops all listeners together."""
        yield


class _Server:
    """Listens for the laptop all evening, and on the home network only while phones are allowed."""

    def __init__(self, site: Site, listening: socket.socket) -> None:
        self._site, self._room = site, site.room
        self._app = build_app(site, None)
        self._laptop = _Endpoint(self._app, listening)
        self._serving: dict[_Endpoint, asyncio.Task[None]] = {}
        self._room.on("allow_phones", AllowPhones, lambda _, message: self._allow_phones(message.allowed))

    async def run(self, lan: bool, open_browser: bool) -> None:
        self._room.loop = asyncio.get_running_loop()
        logging.getLogger("uvicorn.error").addFilter(_worth_telling)
        async with self._site.lifespan() if self._site.lifespan else nullcontext():
            for number in HANDLED_SIGNALS:
                signal.signal(number, lambda *_: self._laptop.stop())
            if lan:
                self._allow_phones(True)
            else:
                self._room.invite(None, keep_seats=phones_were_in_use(self._room.log))
            serving = self._start(self._laptop)
            try:
                while not (serving.done() or all(listener.started for listener in self._serving)):
                    await asyncio.sleep(START_POLL_SECONDS)
                if not serving.done():
                    _announce(f"http://{LOOPBACK}:{self._laptop.port}/", open_browser)
                await asyncio.wait([serving])
            finally:
                for listener in self._serving:
                    listener.stop()
                await asyncio.gather(*self._serving.values())

    def _start(self, listener: _Endpoint) -> asyncio.Task[None]:
        self._serving[listener] = asyncio.create_task(listener.serve([listener.socket]))
        return self._serving[listener]

    def _allow_phones(self, allowed: bool) -> None:
        if not allowed:
            self._room.invite(None)
            for listener in self._serving.keys() - {self._laptop}:
                listener.stop()
            note_phones_off(self._room.log)
        elif self._room.invitation is None:
            self._room.invite(self._listen_for_phones(lan_address()))

    def _listen_for_phones(self, address: str) -> Invitation:
        with ExitStack() as opened:
            listeners, port, camera_port = [], self._laptop.port, None
            if address != LOOPBACK:
                listeners.append(_Endpoint(self._app, _bind(opened, address, [*_ports_from(port), 0])))
                port = listeners[-1].port
            if self._site.camera:
                from gawp.web._certificate import certificate_for  # Slow to import, and seldom needed.

                secure = _bind(opened, address, [*_ports_from(port + 1), 0])
                listeners.append(_Endpoint(self._app, secure, certificate_for(address)))
                camera_port = listeners[-1].port
            token = evening_token(self._room.log, self._room.seats)
            opened.pop_all()  # Each listener closes its own socket.
        for listener in listeners:
            self._start(listener)
        return Invitation(address, token, port, camera_port)


def serve(site: Site, *, port: int | None, default_port: int, lan: bool, open_browser: bool) -> None:
    """Serve a game. With no `port` the default is used, or the next free one."""
    with ExitStack() as stack:
        server = _Server(site, _bind(stack, LOOPBACK, _ports_from(default_port) if port is None else [port]))
        # Windows' own kind of loop stops listening for good if a browser hangs up as it is being accepted.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(server.run(lan, open_browser))


def _worth_telling(record: logging.LogRecord) -> bool:
    """Return whether to log a record. Cutting off a sleeping phone is no error."""
    cancelled = record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError)
    return not (cancelled or "graceful shutdown" in record.getMessage())


def _announce(url: str, open_browser: bool) -> None:
    print(url, flush=True)
    print("Open that address in a browser. Ctrl-C stops.", file=sys.stderr)
    if open_browser:  # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()


def _ports_from(first: int) -> range:
    return range(first, min(first + SPARE_PORTS, 65535) + 1)


def _bind(stack: ExitStack, address: str, ports: Sequence[int]) -> socket.socket:
    """Listen at the first of the ports that is free."""
    for port in ports:
        try:
            return stack.enter_context(socket.create_server((address, port)))
        except OSError as error:
            if error.errno == errno.EADDRNOTAVAIL:
                raise GawpError(f"{address} is not an address of this machine.") from None
            cause = "is in use" if error.errno == errno.EADDRINUSE else "is not allowed here"
    raise GawpError(f"Port {ports[0]} {cause}. Choose another with --port.")
