"""Random games of Basic and Advanced, far less tidy than a well-behaved family's."""

from collections.abc import Callable, Sequence

import numpy as np

from gawp.rules.cards._cards import FACES, Card
from gawp.rules.cards._matches import find_matches
from synthetic.photos.decks import random_deck
from synthetic.videos.games import Game, Room, Slot
from synthetic.videos.rooms import framing, random_seats

_PLAYERS = (4, 3, 6, 4, 2, 8, 4, 7, 3, 4, 5, 4, 8)
_STALL_SECONDS = 13
_NEIGHBOURS = 2.2  # card widths between the centres of two cards that touch, also at a corner

TAKES = (
    "snatch", "two_hands", "race", "slide", "slap", "show", "scatter", "back_to_back", "close_race",
    "crossed_arms", "palmed", "standing", "past_a_hand", "wrong_take", "instant_refill", "one_by_one",
    "lingering", "shaded",
)  # fmt: skip
UPSETS = ("feint", "pointing", "lean_in", "lift_and_put_back", "hover", "nudge", "bump", "lamp", "stall")
RARITIES = ("too_many", "extra_cards", "covered_lens", "new_deal")  # for tests; no random game has them


class Players:
    """People round a game, the first of whom deals. Each public method is one episode, which leaves the
    layout full again. `rashness` is the chance that a take of any kind is of the wrong cards."""

    def __init__(
        self, game: Game, seed: int, seats: Sequence[float] = (0, 90, 180, 270), rashness: float = 0
    ) -> None:
        self.game, self.rng, self.rashness = game, np.random.default_rng([seed, 4]), rashness
        self.seats, self.dealer = list(seats), seats[0]
        self.size, self.slots = game.match_size, game.rows * game.columns
        for seat in seats:
            game.sit(seat)
        game.give_stock(self.dealer, 24 * game.room.seated)
        game.lay([self._face() for _ in range(self.slots)])
        game.wait(1.5)

    def snatch(self) -> None:
        self._play(self.game.take)

    def two_hands(self) -> None:
        self._play(self.game.two_hands)

    def crossed_arms(self) -> None:
        self._play(lambda slots, seat: self.game.two_hands(slots, seat, crossed=True))

    def slide(self) -> None:
        self._play(self.game.slide)

    def slap(self) -> None:
        self._play(lambda slots, seat: self.game.slap(slots, seat, self.rng.uniform(0.7, 1.4)))

    def show(self) -> None:
        self._play(lambda slots, seat: self.game.show(slots, seat, self.rng.uniform(1, 2.5)))

    def scatter(self) -> None:
        self._play(lambda slots, seat: self.game.scatter(slots, seat, self.rng.uniform(0.2, 0.45)))

    def lingering(self) -> None:
        self._play(lambda slots, seat: self.game.take(slots, seat, self.rng.uniform(0.5, 2.5), "lingering"))

    def race(self) -> None:
        self._play(self._race)

    def close_race(self) -> None:
        """The cards are neighbours, if any such match is showing."""
        self._play(self._race, min(self._matches() or [self._any(self.size)], key=self._spread))

    def palmed(self) -> None:
        self.game.grip = "palmed"
        self._play(lambda slots, seat: self.game.take(slots, seat, kind="palmed"))
        self.game.grip = "pinched"

    def standing(self) -> None:
        def take(slots: list[Slot], seat: float) -> None:
            self.game.stand(seat, self.rng.uniform(3.5, 6))
            self.game.wait(1)
            self.game.take(slots, seat, kind="standing")

        self._play(take)

    def shaded(self) -> None:
        def take(slots: list[Slot], seat: float) -> None:
            self.game.shade(slots[0], self.rng.uniform(2, 7))
            self.game.wait(0.3)
            self.game.take(slots, seat, kind="shaded")

        self._play(take)

    def one_by_one(self) -> None:
        def take(slots: list[Slot], seat: float) -> None:
            with self.game.taking(slots, seat, "one_by_one"):
                for index, slot in enumerate(slots):
                    self.game.wait(self.rng.uniform(0.2, 0.8) * bool(index))
                    self.game.lift([slot], seat)

        self._play(take, self._match())

    def past_a_hand(self) -> None:
        """The taker's arm crosses somebody else's, which is over the table throughout."""

        def take(slots: list[Slot], seat: float) -> None:
            game, start = self.game, self.game.now
            game.hover(self._any(1, but=slots)[0], self._seat(but=seat), seconds=0.6 * self.size + 0.3)
            end, game.now = game.now, start + 0.4
            game.take(slots, seat, kind="past_a_hand")
            game.now = max(game.now, end)

        self._play(take)

    def wrong_take(self) -> None:
        self._play(self.game.take, self._any(self.size))

    def too_many(self) -> None:
        self._play(self.game.take, self._any(self.size + 1))

    def back_to_back(self) -> None:
        """A second player takes before the dealer refills."""
        seat = None
        for _ in range(2):
            if self._matches():
                seat = self._seat(but=seat)
                self.game.take(self._match(), seat, kind="back_to_back")
                self.game.wait(self.rng.uniform(0.3, 0.9))
        self._refill()

    def instant_refill(self) -> None:
        """The dealer's hand is in before the taker's is out, and one new card has the old one's face."""
        slots, seat = self._match(), self._seat(but=self.dealer)
        faces = [self.game.cards[slots[0]], *(self._face() for _ in slots[1:])]
        self.game.take(slots, seat, kind="instant_refill")
        self.game.wait(-0.45 * self.game.pace)
        self.game.deal(dict(zip(slots, faces, strict=True)), self.dealer)

    def split(self) -> None:
        """Afterwards the cards go back, or the two keep them."""
        seat = self._seat()
        self.game.split(self._match(), seat, self._seat(but=seat), self.rng.uniform(0, 0.25))
        self.game.wait(self.rng.uniform(1.5, 2.5))
        self.game.put_back() if self.rng.random() < 0.5 else self._refill()

    def lift_and_put_back(self) -> None:
        self.game.lift(self._any(1), self._seat())
        self.game.wait(self.rng.uniform(0.3, 1.5))
        self.game.put_back()

    def feint(self) -> None:
        self.game.feint(self._any(1)[0], self._seat(), self.rng.uniform(0.2, 1.2))

    def pointing(self) -> None:
        self.game.point(self._any(self.size), self._seat(), self.rng.uniform(0.3, 0.8))

    def hover(self) -> None:
        self.game.hover(self._any(1)[0], self._seat(), self.rng.uniform(0.5, 2.5))

    def lean_in(self) -> None:
        seconds = self.rng.uniform(2, 3.5)
        self.game.lean_in(self._seat(), seconds)
        self.game.wait(seconds)

    def nudge(self) -> None:
        self.game.nudge(self._any(1)[0], self._seat())

    def bump(self) -> None:
        self.game.bump()
        self.game.wait(0.5)

    def lamp(self) -> None:
        self.game.lamp(self.rng.uniform(0.6, 1.1))

    def stall(self) -> None:
        self.game.stall(_STALL_SECONDS)

    def extra_cards(self) -> None:
        extra = range(self.slots, self.slots + self.game.rows)
        self.game.deal({slot: self._face() for slot in extra if slot not in self.game.cards}, self.dealer)

    def covered_lens(self) -> None:
        self.game.cover_lens(self.rng.uniform(0.9, 2.5))

    def new_deal(self) -> None:
        self.game.sweep(self.dealer)
        self.game.wait(1)
        for row in np.arange(self.slots).reshape(-1, self.game.columns).tolist():
            self.game.deal({slot: self._face() for slot in row}, self.dealer)
        self.game.wait(1.5)

    def _play(self, take: Callable[[list[Slot], float], None], slots: list[Slot] | None = None) -> None:
        """A take, and then the refill or the putting back."""
        slots = slots or (self._any(self.size) if self.rng.random() < self.rashness else self._match())
        valid = len(slots) == self.size and any(set(slots) == set(match) for match in self._matches())
        take(slots, self._seat())
        self.game.wait(self.rng.uniform(0.7, 1.6))
        self._refill() if valid else self.game.put_back()

    def _race(self, slots: list[Slot], seat: float) -> None:
        """The rival goes for the first card or, misjudging, for one beside it that stays."""
        near = [
            slot for slot in self._any(self.slots, but=slots) if self._spread([slots[0], slot]) < _NEIGHBOURS
        ]
        aim = near[0] if near and self.rng.random() < 0.3 else None
        late, linger = self.rng.uniform((0.2, 0.4), (0.6, 1.3))
        self.game.race(slots, seat, self._seat(but=seat), late, linger, aim)

    def _spread(self, slots: Sequence[Slot]) -> float:
        return float(np.hypot(*np.ptp([self.game.position(slot) for slot in slots], axis=0)))

    def _face(self) -> str:
        return FACES[self.rng.integers(len(FACES))].colours

    def _seat(self, but: float | None = None) -> float:
        return float(self.rng.choice([seat for seat in self.seats if seat != but]))

    def _any(self, count: int, but: Sequence[Slot] = ()) -> list[Slot]:
        slots = [slot for slot in self.game.cards if slot not in but]
        return [slots[index] for index in self.rng.permutation(len(slots))[:count]]

    def _matches(self) -> list[list[Slot]]:
        slots = list(self.game.cards)
        matches = find_matches([Card(face) for face in self.game.cards.values()], self.size)
        return [[slots[index] for index in self.rng.permutation(match)] for match in matches]

    def _match(self) -> list[Slot]:
        """The slots of a match. If none is showing, the dealer first adds a card that helps to make one."""
        while not (matches := self._matches()):
            spare = next(slot for slot in range(2 * self.slots) if slot not in self.game.cards)
            self.game.deal({spare: self._helpful_face()}, self.dealer)
            self.game.wait(1.2)
        return matches[self.rng.integers(len(matches))]

    def _helpful_face(self) -> str:
        showing = [Card(face) for face in self.game.cards.values()]
        faces = [FACES[index] for index in self.rng.permutation(len(FACES))]
        return next((face for face in faces if find_matches([*showing, face], self.size)), faces[0]).colours

    def _refill(self) -> None:
        """Card by card, or all in one handful."""
        empty = [slot for slot in range(self.slots) if slot not in self.game.cards]
        cards = {slot: self._face() for slot in empty[: max(0, self.slots - len(self.game.cards))]}
        for handful in [cards] if self.rng.random() < 0.6 else [{slot: cards[slot]} for slot in cards]:
            if handful:
                self.game.deal(handful, self.dealer)


def random_game(seed: int, room: Room, seconds: float = 50) -> Game:
    """Two to eight players. There is always a race and a split, and an upset after every other take."""
    rng = np.random.default_rng([seed, 5])
    seats = random_seats(rng, _PLAYERS[seed % len(_PLAYERS)])
    game = Game(seed, framing(room, seats), random_deck(rng), seed % 4 == 3, gap=rng.uniform(0.15, 0.35))
    players = Players(game, seed, seats, rashness=0.15)
    if seed % 3 == 0:  # the film starts with a hand on the cards
        game.now = -0.8
        game.hover(int(rng.integers(players.slots)), seats[-1], seconds=1.5)
        game.wait(1.5)
    # Consecutive seeds go through the kinds in turn, so that a small set has them all.
    takes = [TAKES[(4 * seed + step) % len(TAKES)] for step in range(len(TAKES))]
    takes[:5] = rng.permutation([rng.choice(["race", "close_race"]), "split", *takes[:3]]).tolist()
    upsets = [UPSETS[(3 * seed + step + seed // 3) % len(UPSETS)] for step in range(len(UPSETS))]
    for number, take in enumerate(takes):
        game.pace = rng.uniform(0.65, 1.15)
        for episode in (take, *upsets[number // 2 :][: 1 - number % 2]):
            getattr(players, episode)()
            game.wait(rng.uniform(0.6, 1.3))
        if number >= 4 and game.now > seconds - 3:
            break
    game.wait(1.5)
    return game
