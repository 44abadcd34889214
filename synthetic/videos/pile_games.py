"""Random games of Sudden Death and Solitaire 2, played to their end.

The players count their own cards and use none of the project's scoring, so the truth is a check on it.
"""

from collections.abc import Sequence
from itertools import combinations, count
from typing import Any

import numpy as np

from gawp.rules.cards._cards import FACES, Card
from gawp.rules.cards._matches import has_match
from synthetic.photos.decks import Deck, random_deck
from synthetic.videos.games import Game, Room, Slot
from synthetic.videos.room import outwards
from synthetic.videos.rooms import framing, random_seats

_ROW = 4  # piles of Solitaire 2
_ALERTNESS = 0.8  # the chance that a pair is taken before the next card is turned
_RASHNESS = 0.12  # the chance that a right take in Solitaire 2 is followed by a wrong one
_LAST_LOOK_SECONDS = 5.0

Step = tuple[str, list[int], str]  # "turn", "take", "mistake" or "gather"; its piles; the card turned


class PileGame(Game):
    """`slots` are the piles, each of which belongs to the seat with its number, or all to the only seat."""

    title: str
    slots: list[Slot]

    def __init__(
        self, seed: int, room: Room, deck: Deck, seats: Sequence[float], cards: Sequence[str]
    ) -> None:
        super().__init__(seed, room, deck)
        self.seats, self._deck_size = list(seats), len(cards)
        self._turns: list[dict[str, Any]] = []
        self.pace, self.untidiness, self._pause = self._rng.uniform((0.6, 0.15, 0), (1, 0.8, 0.5))
        for seat in seats:
            self.sit(seat)
        self._play(list(cards))
        self.wait(_LAST_LOOK_SECONDS)

    def truth(self) -> dict[str, Any]:
        truth = super().truth()
        return {
            "game": self.title,
            "deck": self._deck_size,
            **{key: truth[key] for key in ("seats", "bearings", "takes")},
            "turns": [turn | {"seat": self.name(turn["seat"])} for turn in self._turns],
            "scores": dict(zip(truth["seats"], self._scores(), strict=True)),
        }

    def _play(self, cards: list[str]) -> None:
        raise NotImplementedError

    def _scores(self) -> list[int]:
        raise NotImplementedError

    def _turn(self, pile: int, face: str, seat: float) -> None:
        start = self.now
        self.deal({self.slots[pile]: face}, seat)
        self._turns.append({"reach": start, "t": self.now, "card": face, "pile": pile, "seat": seat})
        self.wait(self._pause + self._rng.uniform(-0.15, 0.25))


class SuddenDeath(PileGame):
    title = "sudden_death"

    def _play(self, cards: list[str]) -> None:
        players = len(self.seats)
        ring = 2.4 if players <= 4 else 2.9
        self.slots = [tuple(ring * outwards(seat) * (1.15, 1)) for seat in self.seats]
        for player, seat in enumerate(self.seats):
            self.give_stock(seat, len(cards[(player - 1) % players :: players]))
        self.wait(1.5)
        for number, face in enumerate(cards, 1):
            self._turn(number % players, face, self.seats[number % players])
            while pair := _wanted_pair(
                [self.pile(slot) for slot in self.slots], number == len(cards), self._rng
            ):
                self._win(pair)

    def _win(self, pair: list[int]) -> None:
        winner, rival = self._rng.permutation(len(self.seats))[:2].tolist()
        losers, raced = [pile for pile in pair if pile != winner], self._rng.random() < 0.3
        first = self._piles[self.slots[losers[0]]][-1]
        self.wait(self._rng.uniform(0.4, 1))
        with self.taking(
            [self.slots[pile] for pile in pair], self.seats[winner], "race" if raced else "snatch"
        ) as take:
            take["piles"] = losers
            self.move(
                [self.slots[pile] for pile in losers], self.slots[winner], self.seats[winner], under=True
            )
        if raced:
            late, linger = self._rng.uniform((0.2, 0.3), (0.6, 0.9))
            self.too_late(self.slots[losers[0]], self.seats[rival], first.end + late, linger)
        self.wait(self._rng.uniform(0.5, 1))

    def _scores(self) -> list[int]:
        return [len(self.pile(slot)) for slot in self.slots]


class Solitaire(PileGame):
    title = "solitaire_2"

    def _play(self, cards: list[str]) -> None:
        (seat,) = self.seats
        self.slots = [((pile - 1.5) * (1.35 + 0.35 * self.untidiness), 0.0) for pile in range(_ROW)]
        self.give_stock(seat, len(cards))
        self.wait(1.5)
        # A game can go on for many minutes, so the deck is shuffled until it gives a short one.
        plans = (_plan_solitaire(cards, self._rng, passes=2 + tries // 500) for tries in count())
        for action, piles, face in next(filter(None, plans)):
            slots = [self.slots[pile] for pile in piles]
            if action == "turn":
                self._turn(piles[0], face, seat)
            elif action == "gather":
                self._gather(seat)
            else:
                self._lift_pair(slots, piles, seat, wrongly=action == "mistake")

    def _lift_pair(self, slots: list[Slot], piles: list[int], seat: float, wrongly: bool) -> None:
        self.wait(self._rng.uniform(0.2, 0.6))
        (self.two_hands if self._rng.random() < 0.3 else self.take)(slots, seat)
        self._takes[-1]["piles"] = piles
        if wrongly:
            self.wait(1.2)
            self.put_back()
        self.wait(self._rng.uniform(0.4, 0.8))

    def _gather(self, seat: float) -> None:
        person, left = self.sit(seat), sum(len(self.pile(slot)) for slot in self.slots)
        shows, person.shows_winnings = person.shows_winnings, False
        self.wait(1)
        self.sweep(seat)
        person.shows_winnings = shows
        self.wait(1.5)
        self.give_stock(seat, left)
        self.wait(1)

    def _scores(self) -> list[int]:
        return [2 * sum(take["valid"] for take in self._takes)]


def _is_pair(faces: Sequence[str]) -> bool:
    return has_match(map(Card, faces), 2)


def _wanted_pair(piles: Sequence[list[str]], last_chance: bool, rng: np.random.Generator) -> list[int] | None:
    laid = [index for index, pile in enumerate(piles) if pile]
    pairs = [two for two in combinations(laid, 2) if _is_pair([piles[index][-1] for index in two])]
    if pairs and (last_chance or rng.random() < _ALERTNESS):
        return rng.permutation(pairs[rng.integers(len(pairs))]).tolist()
    return None


def _plan_solitaire(cards: Sequence[str], rng: np.random.Generator, passes: int) -> list[Step] | None:
    """The steps of a game, or None if so many passes through the hand do not pair it out."""
    steps: list[Step] = []
    for number in range(passes):
        hand, piles = rng.permutation(cards).tolist(), [list[str]() for _ in range(_ROW)]
        for turn in range(len(hand)):
            piles[turn % _ROW].append(hand.pop())
            steps.append(("turn", [turn % _ROW], piles[turn % _ROW][-1]))
            while pair := _wanted_pair(piles, not hand, rng):
                steps.append(("take", pair, ""))
                for pile in pair:
                    piles[pile].pop()
                if number and not _is_pair(sum(piles, hand)):
                    return steps
                two = rng.permutation(_ROW)[:2].tolist()
                tops = [piles[pile][-1] for pile in two if piles[pile]]
                if hand and len(tops) == 2 and not _is_pair(tops) and rng.random() < _RASHNESS:
                    steps.append(("mistake", two, ""))
        cards = [face for pile in piles for face in pile]
        if not _is_pair(cards):
            return steps
        steps.append(("gather", [], ""))
    return None


def random_pile_game(seed: int, room: Room, cards: int = 27) -> PileGame:
    """Sudden Death for an even seed, and Solitaire 2 for an odd one."""
    rng = np.random.default_rng([seed, 5])
    faces = rng.permutation([face.colours for face in FACES] * 3)[:cards].tolist()
    if seed % 2:  # facing the row
        return Solitaire(seed, room, random_deck(rng), [rng.choice([0, 180]) + rng.uniform(-8, 8)], faces)
    seats = random_seats(rng, (4, 3, 6, 2, 4, 5)[seed // 2 % 6])
    return SuddenDeath(seed, framing(room, seats), random_deck(rng), seats, faces)
