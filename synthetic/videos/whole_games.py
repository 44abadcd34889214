"""Random whole games of Basic and Advanced: a real deck, from the deal to the last match.

The players count their own cards and use none of the project's scoring, so the truth is a check on it.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from gawp.rules.cards._cards import FACES, Card
from gawp.rules.cards._matches import find_matches
from synthetic.photos.decks import Deck, random_deck
from synthetic.videos.games import Game, Room, Slot

# Clockwise from the dealer's. Most tables have two people along one side.
_SEATINGS = (
    (90, 270), (0, 90, 270), (328, 32, 90, 270), (0, 73, 107, 253, 287), (329, 31, 90, 149, 211, 270),
    (72, 108, 252, 288),
)  # fmt: skip
_WRONG, _SPLIT, _UNTIDY = 0.12, 0.04, 0.1  # chances, for each take


class WholeGame(Game):
    def __init__(
        self, seed: int, room: Room, deck: Deck, seats: Sequence[float], cards: Sequence[str], threes: bool
    ) -> None:
        super().__init__(seed, room, deck, threes, gap=np.random.default_rng(seed).uniform(0.18, 0.35))
        self.seats, self._stock, self._deck_size = list(seats), list(cards), len(cards)
        self._won: dict[float, list[str]] = {seat: [] for seat in seats}
        self._chores: list[dict[str, Any]] = []
        for seat in seats:
            self.sit(seat)
        self.give_stock(seats[0], min(len(cards), 12))
        self.wait(1)
        self._fill(self.rows * self.columns)
        while self._matches() or self._stock:
            self.pace = self._rng.uniform(0.65, 1.15)
            self.wait(self._rng.uniform(1, 2.5))
            self._round()
        self.wait(5)

    def truth(self) -> dict[str, Any]:
        scores = {self.name(seat): len(cards) for seat, cards in self._won.items()}
        return super().truth() | {"deck": self._deck_size, "chores": self._chores, "scores": scores}

    def _round(self) -> None:
        matches, chance = self._matches(), self._rng.random()
        seat, rival = self._rng.permutation(self.seats)[:2].tolist()
        if not matches:
            self.stall(4.5)
            self._fill(len(self.cards) + self.rows)
        elif chance < _SPLIT:
            self.split(matches[0], seat, rival, self._rng.uniform(0, 0.25))
            self.wait(2)
            self.put_back()
        elif chance < _SPLIT + _WRONG:
            self._blunder(seat)
        else:
            self._win(matches[self._rng.integers(len(matches))], seat, rival)

    def _win(self, slots: list[Slot], seat: float, rival: float) -> None:
        self._won[seat] += [self.cards[slot] for slot in slots]
        kind = self._rng.choice(["take", "take", "two_hands", "slide", "slap", "show", "race"])
        if kind == "race":
            self.race(slots, seat, rival, *self._rng.uniform((0.2, 0.4), (0.6, 1.3)))
        else:
            getattr(self, kind)(slots, seat)
        self.wait(self._rng.uniform(0.7, 1.6))
        self._fill(self.rows * self.columns)
        self._tidy()

    def _blunder(self, seat: float) -> None:
        lying = list(self.cards)
        slots = [lying[index] for index in self._rng.permutation(len(lying))[: self.match_size]]
        if any(set(slots) == set(match) for match in self._matches()):
            return
        self.take(slots, seat)
        self.wait(1.5)
        self.put_back()
        if paid := self._won[seat][: self.match_size - 1]:
            del self._won[seat][: len(paid)]
            self.pay(seat, self.seats[0], len(paid))
            for face in paid:
                self._stock.insert(self._rng.integers(len(self._stock) + 1), face)
            self._fill(self.rows * self.columns)

    def _fill(self, count: int) -> None:
        """The dealer brings the layout up to so many cards, a row's worth at a time."""
        empty = [slot for slot in range(3 * self.rows * self.columns) if slot not in self.cards]
        wanted = empty[: max(0, min(count - len(self.cards), len(self._stock)))]
        for start in range(0, len(wanted), self.columns):
            self.deal(
                {slot: self._stock.pop() for slot in wanted[start : start + self.columns]}, self.seats[0]
            )

    def _tidy(self) -> None:
        """The dealer moves outlying cards into the gaps, or now and then straightens a few."""
        lying = sorted(self.cards, reverse=True)
        gaps = [slot for slot in range(len(lying)) if slot not in self.cards]
        moves = dict(zip(lying, gaps[:3], strict=False))
        if moves and (self._stock or self._rng.random() < 0.5):
            with self._chore("close_up"):
                self.rearrange(moves, self.seats[0])
        elif lying and self._rng.random() < _UNTIDY:
            with self._chore("straighten"):
                for slot in self._rng.permutation(lying)[:2].tolist():
                    self.nudge(slot, self.seats[0])

    @contextmanager
    def _chore(self, kind: str) -> Iterator[None]:
        self.wait(0.6)
        start = self.now
        yield
        self._chores.append({"kind": kind, "from": start, "to": self.now})

    def _matches(self) -> list[list[Slot]]:
        slots = list(self.cards)
        matches = find_matches([Card(face) for face in self.cards.values()], self.match_size)
        return [[slots[index] for index in self._rng.permutation(match)] for match in matches]


def random_whole_game(seed: int, room: Room, cards: int = 81) -> WholeGame:
    """Two to six players. The camera's white balance wanders, and it leaves room for the extra cards."""
    rng = np.random.default_rng([seed, 5])
    seats = [(seat + rng.uniform(-4, 4)) % 360 for seat in _SEATINGS[seed % len(_SEATINGS)]]
    faces = rng.permutation([face.colours for face in FACES] * 3)[:cards].tolist()
    room = replace(room, fill=0.85 * room.fill, cast=rng.uniform(0, 0.12))
    return WholeGame(seed, room, random_deck(rng), seats, faces, threes=seed % 5 == 4)
