"""Decides who is let in, and as what. Every request and WebSocket passes through here.

The host is a browser on this machine. A phone is whoever knows the token: its whole site lies under
/join/TOKEN/, so no cookie is needed.
"""

import re
from dataclasses import dataclass
from hmac import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gawp.web._room import Room

LOOPBACK = "127.0.0.1"
HOST_HEADER = re.compile(r"([\w.-]+)(:\d{1,5})?", re.ASCII)
PHONE_PATH = re.compile(r"/join/([^/]*)(/.*)?", re.DOTALL)


def _safety_headers(host: str) -> dict[str, str]:
    # Older Safari does not count a WebSocket as 'self'.
    policy = (
        f"default-src 'self'; connect-src 'self' ws://{host} wss://{host}; img-src 'self' blob: data:; "
        "media-src 'self' blob:; object-src 'none'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    )
    return {
        "content-security-policy": policy,
        "cross-origin-resource-policy": "same-origin",
        "referrer-policy": "same-origin",
        "x-content-type-options": "nosniff",
        "cache-control": "no-cache",
    }


class Guard:
    """Sets `is_host` in the scope of what it lets through. Without an invitation no phone gets in."""

    def __init__(self, app: ASGIApp, room: Room) -> None:
        self._app, self._room = app, room

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        phone = PHONE_PATH.fullmatch(scope["path"])
        refusal = self._foreign(scope, headers) or self._uninvited(scope, phone)
        if refusal and scope["type"] == "websocket":
            return await send({"type": "websocket.close"})
        if refusal:
            return await PlainTextResponse(refusal, 403)(scope, receive, send)

        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_safety_headers(headers["host"]))
            await send(message)

        root = f"/join/{phone[1]}" if phone else ""
        return await self._app({**scope, "is_host": not phone, "root_path": root}, receive, send_safely)

    def _foreign(self, scope: Scope, headers: Headers) -> str | None:
        """Return the refusal for a request that comes from elsewhere, if it does.

        Other web sites must not reach us, directly or through a name that they point at this machine.
        """
        host = HOST_HEADER.fullmatch(headers.get("host", ""))
        invitation = self._room.invitation
        if not host or host[1].lower() not in ("localhost", LOOPBACK, invitation and invitation.address):
            return "Refused: open the address that Gawp printed."
        own = f"{'https' if scope['scheme'] in ('https', 'wss') else 'http'}://{host[0]}"
        if headers.get("origin", own) != own:
            return "Refused: this request came from another site."
        return None

    def _uninvited(self, scope: Scope, phone: re.Match[str] | None) -> str | None:
        if phone:
            invitation = self._room.invitation
            invited = invitation is not None and compare_digest(phone[1].encode(), invitation.token.encode())
        else:
            invited = scope.get("client") is not None and scope["client"][0] == LOOPBACK
        return None if invited else "To join, scan the QR code that is on the laptop now."


@dataclass(slots=True)
class RateLimit:
    """Allows `per_second` on average, and `burst` at once."""

    per_second: float
    burst: float
    _used: float = 0.0
    _at: float = 0.0

    def allows(self, now: float) -> bool:
        self._used = max(0.0, self._used - (now - self._at) * self.per_second)
        self._at = now
        if self._used + 1 > self.burst:
            return False
        self._used += 1
        return True
