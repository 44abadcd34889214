"""Random games, far less tidy than a well-behaved family's.

python -m synthetic.videos.games_play FOLDER FIRST_SEED COUNT
"""

import sys
from pathlib import Path

import numpy as np

from gawp.rules._cards import FACES, Card
from gawp.rules._matches import find_matches
from synthetic.photos.decks import random_deck
from synthetic.videos.games import Game, Room, Slot

_STALL_SECONDS = 14


class Players:
    """People round a game. Each public method is one episode, which leaves the layout full again."""

    def __init__(self, game: Game, seed: int) -> None:
        self.game, self.rng = game, np.random.default_rng([seed, 4])
        self.seats = [quarter + self.rng.uniform(-12, 12) for quarter in (0, 90, 180, 270)]
        self.dealer = self._seat()
        self.size = 3 if game.threes else 2
        self.slots = game.rows * game.columns
        game.lay([self._face() for _ in range(self.slots)])
        game.wait(1.5)

    def right_take(self) -> None:
        self.game.take(self._match(), self._seat())
        self._refill(self.rng.uniform(0.3, 2))

    def wrong_take(self) -> None:
        self.game.take(self._any(self.size), self._seat())
        self.game.wait(self.rng.uniform(0.6, 2))
        self.game.put_back()

    def instant_refill(self) -> None:
        """The dealer's hand is in before the taker's is out, and one new card has the old one's face."""
        slots, seat = self._match(), self._seat(but=self.dealer)
        faces = [self.game.cards[slots[0]], *(self._face() for _ in slots[1:])]
        self.game.take(slots, seat)
        self.game.wait(-0.45 * self.game.pace)
        self.game.deal(dict(zip(slots, faces, strict=True)), self.dealer)

    def lift_and_put_back(self) -> None:
        self.game.lift(self._any(1), self._seat())
        self.game.wait(self.rng.uniform(0.3, 2))
        self.game.put_back()

    def too_many(self) -> None:
        self.game.take(self._any(self.size + 1), self._seat())
        self.game.wait(1.5)
        self.game.put_back()

    def one_by_one(self) -> None:
        game, slots, seat = self.game, self._match(), self._seat()
        start, faces = game.now, [game.cards[slot] for slot in slots]
        for slot in slots:
            game.wait(self.rng.uniform(0.2, 1.5))
            edge = game.lift([slot], seat)
        game.record_take(start, faces, edge)
        self._refill(1)

    def both_hands(self) -> None:
        game, seat = self.game, self._seat()
        slots = sorted(
            self._match(), key=lambda slot: game.position(slot) @ np.cos(np.radians([seat, seat - 90]))
        )
        start, faces = game.now, [game.cards[slot] for slot in slots]
        game.lift(slots[:1], seat - 6)
        end, game.now = game.now, start + 0.1
        edge = game.lift(slots[1:], seat + 6)
        game.now = max(game.now, end)
        game.record_take(start, faces, edge)
        self._refill(1)

    def take_past_a_hand(self) -> None:
        """Somebody else's hand is over the table throughout."""
        game, seat, start = self.game, self._seat(), self.game.now
        game.hover(self._any(1)[0], self._seat(but=seat), seconds=0.6 * self.size + 0.3)
        end, game.now = game.now, start + 0.4
        game.take(self._match(), seat)
        game.now = max(game.now, end)
        self._refill(1)

    def lingering_take(self) -> None:
        self.game.take(self._match(), self._seat(), hold=self.rng.uniform(0.5, 2.5))
        self._refill(1)

    def shaded_take(self) -> None:
        slots = self._match()
        self.game.shade(slots[0], self.rng.uniform(2, 7))
        self.game.wait(0.3)
        self.game.take(slots, self._seat())
        self._refill(1.5)

    def won_cards(self) -> None:
        """The taker lays the match face up beside the grid."""
        game, slots = self.game, self._match()
        faces = [game.cards[slot] for slot in slots]
        game.take(slots, self.seats[3])
        x = game.position(0)[0] - self.rng.uniform(1.9, 2.4)
        game.deal({(x, 0.7 * k): face for k, face in enumerate(faces)}, self.seats[3], in_play=False)
        self._refill(0.5)

    def extra_cards(self) -> None:
        for slot in range(self.slots, self.slots + self.game.rows):
            if slot not in self.game.cards:
                self.game.deal({slot: self._face()}, self.dealer)

    def hover(self) -> None:
        self.game.hover(self._any(1)[0], self._seat(), self.rng.uniform(0.5, 3))

    def nudge(self) -> None:
        self.game.nudge(self._any(1)[0], self._seat())

    def bump(self) -> None:
        self.game.bump()
        self.game.wait(0.5)

    def lamp(self) -> None:
        self.game.lamp(self.rng.uniform(0.6, 1.1))

    def covered_lens(self) -> None:
        self.game.cover_lens(self.rng.uniform(0.9, 2.5))

    def new_deal(self) -> None:
        self.game.sweep(self.dealer)
        self.game.wait(1)
        for row in np.arange(self.slots).reshape(-1, self.game.columns).tolist():
            self.game.deal({slot: self._face() for slot in row}, self.dealer)
        self.game.wait(1.5)

    def stall(self) -> None:
        self.game.stall(_STALL_SECONDS)

    def _face(self) -> str:
        return FACES[self.rng.integers(len(FACES))].colours

    def _seat(self, but: float | None = None) -> float:
        return float(self.rng.choice([seat for seat in self.seats if seat != but]))

    def _any(self, count: int) -> list[Slot]:
        slots = list(self.game.cards)
        return [slots[index] for index in self.rng.permutation(len(slots))[:count]]

    def _match(self) -> list[Slot]:
        """The slots of a match, or of a mistake if none is showing."""
        slots = list(self.game.cards)
        matches = find_matches([Card(face) for face in self.game.cards.values()], self.size)
        if not matches:
            return self._any(self.size)
        return [slots[index] for index in self.rng.permutation(matches[self.rng.integers(len(matches))])]

    def _refill(self, pause: float) -> None:
        self.game.wait(pause)
        for slot in range(self.slots):
            if slot not in self.game.cards and len(self.game.cards) < self.slots:
                self.game.deal({slot: self._face()}, self.dealer)


TAKES = (
    "right_take", "wrong_take", "instant_refill", "too_many", "one_by_one", "both_hands", "take_past_a_hand",
    "lingering_take", "shaded_take", "won_cards",
)  # fmt: skip
UPSETS = (
    "lift_and_put_back", "extra_cards", "hover", "nudge", "bump", "lamp", "covered_lens", "new_deal", "stall",
)  # fmt: skip


def random_room(rng: np.random.Generator) -> Room:
    return Room(
        size=(640, 480) if rng.random() < 0.3 else (960, 540),
        fps=int(rng.choice([10, 10, 15, 30])),
        tilt=rng.uniform(0, 48),
        fill=rng.uniform(0.55, 0.7),
        surface=rng.choice(["wood", "wood", "wood", "plain", "white", "dark", "checked", "stone"]),
        exposure=rng.uniform(0.7, 1),
        noise=rng.uniform(1, 5),
        flicker=rng.choice([0, 0.02, 0.05]),
        drift=rng.choice([0, 0.08, 0.18]),
        shake=rng.choice([0, 0, 0.4]),
        tremble=rng.choice([0, 0.03]),
        camouflage=rng.random() < 0.25,
    )


def random_game(seed: int, takes: int = 7) -> Game:
    """A game of about a minute in a random room, with an upset after most takes."""
    rng = np.random.default_rng([seed, 5])
    game = Game(
        seed, random_room(rng), random_deck(rng), threes=rng.random() < 0.25, gap=rng.uniform(0.15, 0.35)
    )
    players = Players(game, seed)
    for take, upset in zip(rng.permutation(len(TAKES))[:takes], rng.permutation(len(UPSETS)), strict=False):
        game.pace = rng.uniform(0.65, 1.2)
        for episode in (TAKES[take], UPSETS[upset]):
            getattr(players, episode)()
            game.wait(rng.uniform(0.6, 1.5))
    game.wait(1.5)
    return game


if __name__ == "__main__":
    folder, first, count = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(first, first + count):
        print(random_game(number).save(folder / f"{number:03}.mp4"))
