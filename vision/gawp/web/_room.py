"""The browsers at one game: what each may do, and what each is shown."""

import asyncio
import hashlib
import logging
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, ValidationError
from pydantic_core import from_json, to_json

from gawp.common import GawpError, tidy_name
from gawp.store import Log
from gawp.web._joining import Invitation
from gawp.web._outbox import Outbox
from gawp.web._seats import Seats

Name = Annotated[str, AfterValidator(lambda text: tidy_name(text))]


class Message(BaseModel, extra="forbid", allow_inf_nan=False):
    """The fields of a message from a browser, beside its `type`."""


class Named(Message):
    name: Name


AnyMessage = TypeVar("AnyMessage", bound=Message)


@dataclass(frozen=True, eq=False)
class Client:
    """One open page. `id` stands for its device, and is no secret."""

    id: str
    is_host: bool
    seats: Seats
    last_seen: dict[str, object] = field(default_factory=dict)  # by kind: the stamp on its last request

    @property
    def seat(self) -> str | None:
        return None if self.is_host else self.seats.of(self.id)


@dataclass(frozen=True, slots=True)
class _Request:
    model: type[Message]
    handler: Callable[[Client, Any], object]
    phones: bool
    state: Callable[[], object] | None


@dataclass(frozen=True, slots=True)
class Upload:
    handler: Callable[[Client, bytes], Awaitable[object]]
    max_bytes: int


class Forbidden(GawpError):  # noqa: N818
    """A request for what does not exist, or is not this client's to do."""


def _everyone(_: Client) -> bool:
    return True


def _stamp(state: Callable[[], object]) -> str:
    return hashlib.sha256(to_json(state(), fallback=repr)).hexdigest()[:12]


class Room:
    """Messages are handled one at a time, in the order they arrive. Only `run` is for other threads."""

    def __init__(self, log: Log, view: Callable[[Client], object]) -> None:
        self.log = log
        self.seats = Seats(log)
        self.invitation: Invitation | None = None  # None while phones are kept out
        self.loop: asyncio.AbstractEventLoop | None = None
        self._view = view
        self._outboxes: dict[Client, Outbox] = {}
        self._requests: dict[str, _Request] = {}
        self._uploads: dict[str, tuple[Upload, bool]] = {}
        self.on("free_seat", Named, lambda _, message: self.seats.free(message.name))
        self.on("ping", Message, lambda client, _: self.reply(client, {"type": "pong"}), phones=True)

    def on(
        self,
        kind: str,
        model: type[AnyMessage],
        handler: Callable[[Client, AnyMessage], object],
        phones: bool = False,
        state: Callable[[], object] | None = None,
    ) -> None:
        """Handle messages of a kind. A GawpError from the handler is shown to the sender.

        `state` gives whatever such a request depends on, as a small value that the request itself changes.
        Each view carries a stamp of it, and a page sends that back as `seen`. A request whose stamp is out of
        date does nothing. One with no stamp, as a script may send, is about the present.
        """
        self._requests[kind] = _Request(model, handler, phones, state)

    def on_upload(
        self,
        kind: str,
        handler: Callable[[Client, bytes], Awaitable[object]],
        max_bytes: int,
        phones: bool = False,
    ) -> None:
        """Handle bytes, posted or streamed. The handler's result answers a post."""
        self._uploads[kind] = (Upload(handler, max_bytes), phones)

    def upload_for(self, client: Client, kind: str) -> Upload:
        upload, phones = self._uploads.get(kind, (None, False))
        if upload is None or not (phones or client.is_host):
            raise Forbidden("This page cannot send that.")
        return upload

    def invite(self, invitation: Invitation | None, keep_seats: bool = False) -> None:
        """Let phones in, or with None send them all away. With `keep_seats` their players are waited for."""
        self.invitation = invitation
        self.seats.set_aside(invitation is None and not keep_seats)
        for client, outbox in self._outboxes.items():
            if not (invitation or client.is_host):
                outbox.close()

    @contextmanager
    def visit(self, client: Client) -> Iterator[Outbox]:
        """Keep a client up to date for as long as it is connected."""
        outbox = self._outboxes[client] = Outbox()
        try:
            self.refresh()
            yield outbox
        finally:
            del self._outboxes[client]
            self.refresh()

    def receive(self, client: Client, text: str) -> None:
        with self.reporting(lambda other: other is client):
            self._dispatch(client, text)
        self.refresh()

    def run(self, action: Callable[[], object]) -> None:
        """Act on the server's loop, show the host any error, and refresh. Any thread may call it."""

        def act() -> None:
            with self.reporting(lambda client: client.is_host):
                action()
            self.refresh()

        if self.loop is not None:
            with suppress(RuntimeError):  # The server has stopped.
                self.loop.call_soon_threadsafe(act)

    def refresh(self) -> None:
        """Send each client its own view, if that has changed."""
        seen = {kind: _stamp(request.state) for kind, request in self._requests.items() if request.state}
        for client, outbox in self._outboxes.items():
            codes = self.invitation.codes if self.invitation and client.is_host else None
            view = {"type": "view", "view": self._view(client), "seen": seen, "codes": codes}
            view["shut_out"] = [] if self.invitation else self.seats.names()
            outbox.put_view(to_json(view, inf_nan_mode="null").decode())

    def tell(self, message: Mapping[str, object], to: Callable[[Client], bool] = _everyone) -> None:
        text = to_json(message, inf_nan_mode="null").decode()
        for client in filter(to, self._outboxes):
            self._outboxes[client].put_message(text)

    def reply(self, client: Client, message: Mapping[str, object]) -> None:
        self.tell(message, lambda other: other is client)

    def show(self, picture: bytes, to: Callable[[Client], bool] = lambda client: client.is_host) -> None:
        for client in filter(to, self._outboxes):
            self._outboxes[client].put_picture(picture)

    def phones(self) -> dict[str, bool]:
        """Return each player who has a phone, and whether it is connected."""
        online = {client.seat for client in self._outboxes}
        return {name: name in online for name in self.seats.names()}

    @contextmanager
    def reporting(self, to: Callable[[Client], bool]) -> Iterator[None]:
        """Show an error on some pages, and carry on: one bad message must not end the evening."""
        try:
            yield
        except GawpError as error:
            self.tell({"type": "error", "message": str(error)}, to)
        except Exception:
            logging.getLogger(__name__).exception("A message could not be handled.")
            self.tell({"type": "error", "message": "That went wrong. The terminal has the details."}, to)

    def _dispatch(self, client: Client, text: str) -> None:
        try:
            fields = from_json(text)
            kind, seen = fields.pop("type"), fields.pop("seen", None)
            request = self._requests[kind]
        except (ValueError, KeyError, TypeError, AttributeError):
            raise GawpError("That message was not understood. Reload the page.") from None
        if not (request.phones or client.is_host):
            raise Forbidden("Only the laptop can do that.")
        message = parse(request.model, fields)
        doubled, client.last_seen[kind] = client.last_seen.get(kind) == seen, seen
        if seen is None or request.state is None or seen == _stamp(request.state):
            request.handler(client, message)
        elif not doubled:
            self.reply(client, {"type": "notice", "message": "The game moved on just then. Look again."})


def parse_json(model: type[AnyMessage], body: bytes) -> AnyMessage:
    try:
        fields = from_json(body)
    except ValueError:
        raise GawpError("That message was not understood. Reload the page.") from None
    return parse(model, fields)


def parse(model: type[AnyMessage], fields: object) -> AnyMessage:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))[:40]
        raise GawpError(f"Check {where}: {first['msg'].removeprefix('Value error, ')}.") from None
