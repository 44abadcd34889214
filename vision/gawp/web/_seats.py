"""Which phone belongs to which player."""

from gawp.common import GawpError
from gawp.store import Log


class Seats:
    """Kept in the log, so that a phone gets its seat back even after a restart."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._phone_of: dict[str, str] = log.recall("seats") or {}
        self._aside = False
        self.changes = 0

    def set_aside(self, aside: bool) -> None:
        """Set the seats aside, or bring them back.

        While phones are kept out nobody has one, but the seats are remembered.
        """
        self._aside = aside
        self.changes += 1

    def names(self) -> list[str]:
        return [] if self._aside else list(self._phone_of)

    def of(self, phone: str) -> str | None:
        return next((name for name in self.names() if self._phone_of[name] == phone), None)

    def sit(self, phone: str, name: str) -> None:
        """Give a phone a seat, in place of any other that it had."""
        if self._phone_of.get(name, phone) != phone:
            raise GawpError(f"{name} is already on another phone. Free that seat on the laptop first.")
        self._save({seat: held for seat, held in self._phone_of.items() if held != phone} | {name: phone})

    def free(self, name: str) -> None:
        self._save({seat: held for seat, held in self._phone_of.items() if seat != name})

    def free_all(self) -> None:
        self._save({})

    def _save(self, phone_of: dict[str, str]) -> None:
        self._log.remember("seats", phone_of)
        self._phone_of = phone_of
        self.changes += 1
