"""A game's state as the replay of its logged events, any of which can be undone or corrected."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from pydantic import TypeAdapter, ValidationError

from gawp.common import GawpError
from gawp.store._log import Log, Summary, damaged

StateT = TypeVar("StateT")
EventT = TypeVar("EventT")


@dataclass(frozen=True, slots=True)
class Entry(Generic[StateT, EventT]):
    """An event as it now stands, and the state after it."""

    id: int
    at: float
    event: EventT
    state: StateT
    undone: bool = False
    lapsed: bool = False  # The rules refuse it since an earlier event was changed.


class Journal(Generic[StateT, EventT]):
    """Resumes a game of the log, by default its last. The state changes only once the change is on disk.

    `apply` must be pure. It refuses an event by raising GawpError.
    """

    def __init__(
        self,
        log: Log,
        events: TypeAdapter[EventT],
        start: StateT,
        apply: Callable[[StateT, EventT], StateT],
        summarise: Callable[[StateT], Summary | None],
        game: int | None = None,
    ) -> None:
        self._log, self._events, self._start = log, events, start
        self._apply, self._summarise = apply, summarise
        self.game = log.last_game() if game is None else game
        self.entries = [] if self.game is None else self._replay(start, self._read(self.game))

    @property
    def state(self) -> StateT:
        return self.entries[-1].state if self.entries else self._start

    def begin(self, event: EventT) -> int:
        """Start a new game with its first event. Returns the event's id."""
        entry = self._write(None, self._start, event)
        self.entries = [entry]
        return entry.id

    def record(self, event: EventT) -> int:
        """Add an event to the game. Returns its id."""
        entry = self._write(self.game, self.state, event)
        self.entries.append(entry)
        return entry.id

    def amend(self, entry_id: int, event: EventT) -> None:
        """Put another event in the place of an earlier one. Everything since follows from it."""
        self._revise(self._index(entry_id), event, undone=False)

    def undo(self, entry_id: int) -> None:
        index = self._index(entry_id)
        self._revise(index, self.entries[index].event, undone=True)

    def restore(self, entry_id: int) -> None:
        """Take back an undo."""
        self.amend(entry_id, self.entries[self._index(entry_id)].event)

    def _index(self, entry_id: int) -> int:
        index = bisect_left(self.entries, entry_id, key=lambda entry: entry.id)
        if index == len(self.entries) or self.entries[index].id != entry_id:
            raise GawpError("That is not part of this game.")
        return index

    def _encode(self, event: EventT) -> str:
        return self._events.dump_json(event).decode()

    def _write(self, game: int | None, before: StateT, event: EventT) -> Entry[StateT, EventT]:
        state = self._apply(before, event)
        self.game, row = self._log.append(game, self._encode(event), self._summarise(state))
        return Entry(row.id, row.at, event, state)

    def _revise(self, index: int, event: EventT, undone: bool) -> None:
        before = self.entries[index - 1].state if index else self._start
        state = before if undone else self._apply(before, event)
        revised = replace(self.entries[index], event=event, state=state, undone=undone, lapsed=False)
        tail = [revised, *self._replay(state, self.entries[index + 1 :])]
        data = None if undone else self._encode(event)
        self._log.append(self.game, data, self._summarise(tail[-1].state), replaces=revised.id)
        self.entries[index:] = tail

    def _read(self, game: int) -> Iterable[Entry[StateT, EventT]]:
        """Return the game's events with their corrections made, not yet replayed."""
        entries: dict[int, Entry[StateT, EventT]] = {}
        for row in self._log.rows(game):
            try:
                if row.replaces is None:
                    event = self._events.validate_json(row.data or "")
                    entries[row.id] = Entry(row.id, row.at, event, self._start)
                else:
                    old = entries[row.replaces]
                    event = old.event if row.data is None else self._events.validate_json(row.data)
                    entries[old.id] = replace(old, event=event, undone=row.data is None)
            except (ValidationError, KeyError):
                raise damaged(self._log.path, f"event {row.id} cannot be read") from None
        return entries.values()

    def _replay(self, state: StateT, entries: Iterable[Entry[StateT, EventT]]) -> list[Entry[StateT, EventT]]:
        replayed = []
        for entry in entries:
            lapsed = False
            try:
                state = state if entry.undone else self._apply(state, entry.event)
            except GawpError:
                lapsed = True
            replayed.append(replace(entry, state=state, lapsed=lapsed))
        return replayed
