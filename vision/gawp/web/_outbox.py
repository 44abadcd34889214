"""What waits to be sent to one browser."""

import asyncio
from collections import deque

# A browser this many messages behind has no use for the oldest.
MAX_WAITING_MESSAGES = 32


class Outbox:
    """Putting never waits and never grows past a bound, so a slow phone holds up nobody else.

    Only the newest view and the newest picture are kept.
    """

    def __init__(self) -> None:
        self._last_view: str | None = None
        self._view: str | None = None
        self._picture: bytes | None = None
        self._messages: deque[str] = deque(maxlen=MAX_WAITING_MESSAGES)
        self._filled = asyncio.Event()
        self.closed = False

    def put_view(self, view: str) -> None:
        if view != self._last_view:
            self._view = self._last_view = view
            self._filled.set()

    def put_message(self, message: str) -> None:
        self._messages.append(message)
        self._filled.set()

    def put_picture(self, picture: bytes) -> None:
        self._picture = picture
        self._filled.set()

    def close(self) -> None:
        self.closed = True
        self._filled.set()

    async def get(self) -> str | bytes | None:
        """Wait for the next thing to send. Return None once the outbox is closed."""
        while not self.closed:
            if self._view is not None:
                view, self._view = self._view, None
                return view
            if self._messages:
                return self._messages.popleft()
            if self._picture is not None:
                picture, self._picture = self._picture, None
                return picture
            self._filled.clear()
            await self._filled.wait()
        return None
