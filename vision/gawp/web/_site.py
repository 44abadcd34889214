"""The routes that every game has: its two pages, their files, the socket and uploads."""

import asyncio
import hashlib
import io
import mimetypes
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic_core import to_json
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket, WebSocketDisconnect

from gawp.common import GawpError
from gawp.web._guard import Guard, RateLimit
from gawp.web._joining import Invitation
from gawp.web._outbox import Outbox
from gawp.web._room import Client, Forbidden, Room

CORE_FILES = Path(__file__).parent / "static"

MAX_MESSAGE_CHARACTERS = 64_000  # many times the longest that a page sends
MAX_STREAMED_BYTES = 4_000_000  # a 4K frame as JPEG; anything larger is posted
MESSAGES_PER_SECOND = 30  # twice as fast as anyone can hammer a buzzer
STREAMED_PER_SECOND = 150  # 30 frames, and sound in 10 ms pieces
MAX_HELD_BYTES = (
    128_000_000  # of all posts not yet answered: two of the largest photos, or dozens of usual ones
)
STALLED_SECONDS = 30  # with nothing more of a post, after which its phone has gone to sleep
POSTS_PER_SECOND = 30  # a camera that cannot use its socket
BURST_SECONDS = 3  # Wi-Fi stalls, then delivers everything at once.
MAX_PHONE_SOCKETS = 48  # eight phones, with room for tabs left open and links not yet known to be dead
MIN_SECRET_LENGTH = 16  # characters; a page sends 32

# Windows' registry may call these plain text, and a browser will then not run them.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("text/css", ".css")


@dataclass(frozen=True)
class Site:
    """A game on the web. `static` holds host.html and phone.html.

    Only the host reaches `routes`. Phones too reach `shared_routes`.
    """

    room: Room
    static: Path
    routes: Sequence[BaseRoute] = ()
    lifespan: Callable[[], AbstractAsyncContextManager[object]] | None = None
    camera: bool = False
    shared_routes: Sequence[BaseRoute] = ()


class TooLarge(GawpError):  # noqa: N818
    def __init__(self, max_bytes: int) -> None:
        super().__init__(f"That is too large: the limit is {max_bytes / 1e6:g} MB.")


class Busy(GawpError):  # noqa: N818
    def __init__(self) -> None:
        super().__init__("Too many uploads at once. Wait a moment.")


def build_app(site: Site, invitation: Invitation | None) -> ASGIApp:
    site.room.invite(invitation)
    doors = _Routes(site.room)

    async def page(request: Request) -> Response:
        return FileResponse(site.static / ("host.html" if request.scope["is_host"] else "phone.html"))

    async def camera_page(_: Request) -> Response:
        return FileResponse(CORE_FILES / "camera.html")

    async def codes(_: Request) -> Response:
        return JSONResponse(site.room.invitation and site.room.invitation.codes)

    routes: list[BaseRoute] = [
        Route("/", page),
        WebSocketRoute("/socket", doors.socket),
        Route("/upload/{kind}", doors.post, methods=["POST"]),
        Mount("/core", StaticFiles(directory=CORE_FILES)),
        Mount("/static", StaticFiles(directory=site.static)),
        *([Route("/camera", camera_page)] if site.camera else []),
        *site.shared_routes,
    ]
    host = Starlette(routes=[*routes, Route("/codes", codes), *site.routes], exception_handlers=_HANDLERS)
    phone = Starlette(routes=[*routes], exception_handlers=_HANDLERS)

    async def by_role(scope: Scope, receive: Receive, send: Send) -> None:
        await (host if scope.get("is_host") else phone)(scope, receive, send)

    return Guard(by_role, site.room)


async def _refuse(_: Request, error: Exception) -> Response:
    return JSONResponse({"error": str(error)}, _STATUSES.get(type(error), 400))


_STATUSES = {Forbidden: 403, TooLarge: 413, Busy: 429}
_HANDLERS = {GawpError: _refuse, ClientDisconnect: _refuse}


def _limit(per_second: float) -> RateLimit:
    return RateLimit(per_second, per_second * BURST_SECONDS)


class _Routes:
    """Carries messages and bytes between browsers and the room, within the caps."""

    def __init__(self, room: Room) -> None:
        self._room = room
        self._phone_sockets = 0
        self._held_bytes = 0
        self._post_limits: defaultdict[object, RateLimit] = defaultdict(lambda: _limit(POSTS_PER_SECOND))

    def _client(self, connection: HTTPConnection) -> Client:
        """Return the client that made a request.

        A device proves who it is by a secret of its own making, which is never stored or passed on.
        """
        secret, is_host = connection.query_params.get("device", ""), connection.scope["is_host"]
        if not is_host and len(secret) < MIN_SECRET_LENGTH:
            raise Forbidden("This phone did not say who it is. Reload the page.")
        return Client(hashlib.sha256(secret.encode()).hexdigest()[:32], is_host, self._room.seats)

    async def post(self, request: Request) -> Response:
        client = self._client(request)
        upload = self._room.upload_for(client, request.path_params["kind"])
        sender = (client.is_host, request.client and request.client.host)
        if not self._post_limits[sender].allows(time.monotonic()):
            raise Busy
        async with self._holding(request, upload.max_bytes) as body:
            result = await upload.handler(client, body)
        self._room.refresh()
        return Response(to_json(result, inf_nan_mode="null"), media_type="application/json")

    @asynccontextmanager
    async def _holding(self, request: Request, max_bytes: int) -> AsyncIterator[bytes]:
        """Give a post's body, counted against what all posts together may hold until it has been answered."""
        if int(request.headers.get("content-length", 0)) > max_bytes:
            raise TooLarge(max_bytes)
        body, chunks = io.BytesIO(), request.stream()
        try:
            while chunk := await _next_chunk(chunks):
                if body.tell() + len(chunk) > max_bytes:
                    raise TooLarge(max_bytes)
                if self._held_bytes + len(chunk) > MAX_HELD_BYTES:
                    raise Busy
                self._held_bytes += body.write(chunk)
            yield body.getvalue()
        finally:
            self._held_bytes -= body.tell()
            body.close()

    async def socket(self, socket: WebSocket) -> None:
        try:
            client = self._client(socket)
        except Forbidden:
            return await socket.close()
        if not client.is_host and self._phone_sockets >= MAX_PHONE_SOCKETS:
            return await socket.close()
        self._phone_sockets += not client.is_host
        try:
            await socket.accept()
            with self._room.visit(client) as outbox:
                sending = asyncio.create_task(_send_all(socket, outbox))
                try:
                    await self._receive_all(socket, client, outbox)
                finally:
                    sending.cancel()
        finally:
            self._phone_sockets -= not client.is_host
        return None

    async def _receive_all(self, socket: WebSocket, client: Client, outbox: Outbox) -> None:
        messages, streamed = _limit(MESSAGES_PER_SECOND), _limit(STREAMED_PER_SECOND)
        while (received := await socket.receive())["type"] == "websocket.receive" and not outbox.closed:
            text = received.get("text")
            if text is None:
                if streamed.allows(time.monotonic()):
                    await self._take_stream(client, received["bytes"])
            elif len(text) > MAX_MESSAGE_CHARACTERS:
                return await socket.close(1009, "Message too long")
            elif not messages.allows(time.monotonic()):
                return await socket.close(1008, "Too many messages")
            else:
                self._room.receive(client, text)
            await asyncio.sleep(0)  # One sender's backlog must not get ahead of another's buzz.
        return None

    async def _take_stream(self, client: Client, data: bytes) -> None:
        """Handle a binary message. A binary message is the kind of upload, a line feed, and the bytes."""
        kind, _, body = data.partition(b"\n")
        with self._room.reporting(lambda other: other is client):
            upload = self._room.upload_for(client, kind.decode("latin-1"))
            if len(body) > upload.max_bytes:
                raise TooLarge(upload.max_bytes)
            await upload.handler(client, body)


async def _next_chunk(chunks: AsyncIterator[bytes]) -> bytes:
    try:
        async with asyncio.timeout(STALLED_SECONDS):
            return await anext(chunks, b"")
    except TimeoutError:
        raise GawpError("The upload stalled. Try again.") from None


async def _send_all(socket: WebSocket, outbox: Outbox) -> None:
    with suppress(WebSocketDisconnect, RuntimeError):  # The receiving side sees the end too.
        while (item := await outbox.get()) is not None:
            await (socket.send_text(item) if isinstance(item, str) else socket.send_bytes(item))
        await socket.close()
