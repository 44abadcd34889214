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

from gawp._errors import GawpError
from gawp.web._guard import LOOPBACK
from gawp.web._joining import Invitation, evening_token, lan_address
from gawp.web._site import MAX_STREAMED_BYTES, Site, build_app

SPARE_PORTS = 9  # tried in order after a taken one, so that a restart lands where the phones expect
GOODBYE_SECONDS = 1  # A sleeping phone never answers the closing handshake.
START_POLL_SECONDS = 0.01


class _Listener(uvicorn.Server):
    def __init__(self, app: ASGIApp, sockets: list[socket.socket], certificate: Path | None = None) -> None:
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
        self.sockets = sockets

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals are left to `_run`, which stops all listeners together."""
        yield


def serve(site: Site, *, port: int | None, default_port: int, lan: bool, open_browser: bool) -> None:
    """Serve a game. With no `port` the default is used, or the next free one."""
    address = lan_address() if lan else LOOPBACK
    with ExitStack() as stack:
        ports = _ports_from(default_port) if port is None else [port]
        plain = _bind(stack, list(dict.fromkeys([LOOPBACK, address])), ports)
        bound = _port(plain)
        secure = _bind(stack, [address], [*_ports_from(bound + 1), 0]) if lan and site.camera else []
        invitation = None
        if lan:
            token = evening_token(site.room)
            invitation = Invitation(address, token, bound, _port(secure) if secure else None)
        else:
            site.room.seats.set_aside()
        app = build_app(site, invitation)
        listeners = [_Listener(app, plain)]
        if secure:
            from gawp.web._certificate import certificate_for  # Slow to import, and seldom needed.

            listeners.append(_Listener(app, secure, certificate_for(address)))
        asyncio.run(_run(site, listeners, f"http://{LOOPBACK}:{bound}/", open_browser))


async def _run(site: Site, listeners: list[_Listener], url: str, open_browser: bool) -> None:
    def stop(*_: object) -> None:
        logging.getLogger("uvicorn.error").setLevel(logging.CRITICAL)  # Cutting off a sleeper is no error.
        for listener in listeners:
            listener.should_exit = True

    site.room.loop = asyncio.get_running_loop()
    async with site.lifespan() if site.lifespan else nullcontext():
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, stop)
        serving = asyncio.gather(*(listener.serve(listener.sockets) for listener in listeners))
        while not (serving.done() or all(listener.started for listener in listeners)):
            await asyncio.sleep(START_POLL_SECONDS)
        try:
            if not serving.done():
                _announce(url, open_browser)
        except OSError:  # Nobody is reading our output.
            stop()
            raise
        finally:
            await serving


def _announce(url: str, open_browser: bool) -> None:
    print(url, flush=True)
    print("Open that address in a browser. Ctrl-C stops.", file=sys.stderr)
    if open_browser:  # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()


def _ports_from(first: int) -> range:
    return range(first, min(first + SPARE_PORTS, 65535) + 1)


def _port(sockets: list[socket.socket]) -> int:
    return int(sockets[0].getsockname()[1])


def _bind(stack: ExitStack, addresses: list[str], ports: Sequence[int]) -> list[socket.socket]:
    """Listen on all the addresses, at the first of the ports that is free on them all."""
    for port in ports:
        sockets: list[socket.socket] = []
        with ExitStack() as attempt:
            try:
                for address in addresses:
                    place = (address, _port(sockets) if sockets else port)
                    sockets.append(attempt.enter_context(socket.create_server(place)))
            except OSError as error:
                if error.errno == errno.EADDRNOTAVAIL:
                    raise GawpError(f"{address} is not an address of this machine.") from None
                cause = "is in use" if error.errno == errno.EADDRINUSE else "is not allowed here"
                continue
            stack.push(attempt.pop_all())
            return sockets
    raise GawpError(f"Port {ports[0]} {cause}. Choose another with --port.")
