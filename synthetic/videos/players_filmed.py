"""Whole games of every kind as rendered video, and the real pipeline to referee them.

The people in a film follow a game that is told the truth, so that game is the answer to compare with.
"""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gawp._arrays import Image
from gawp.play._translation import Translator
from gawp.referee._choice import make_referee
from gawp.rules import _moves as moves
from gawp.rules._settings import GameName
from synthetic.photos.decks import Deck
from synthetic.videos.games import BACK, Game, Room, Slot
from synthetic.videos.players import Evening, matches_in, shuffled_deck
from synthetic.videos.room import outwards

_RING = 2.0  # card widths from the middle to the piles of Sudden Death
_STILL_SECONDS = 4.0  # for which people look before they believe that there is no match


@dataclass(frozen=True)
class Habits:
    """How the people play."""

    pace: float = 1.0  # multiplies how long hands take
    pause: float = 0.5  # seconds from one hand leaving to the next setting off; less than 0 overlaps them
    untidiness: float = 0.25  # 1 scatters a pile's cards by 0.13 card widths and 10 degrees
    alertness: float = 0.8  # the chance that a pair on the piles is taken before the next card
    rashness: float = 0.1  # the chance of a wrong take for each right one


class Film:
    """`truth` is the game as it was played, `video` its pictures, and `seats` what people would tap."""

    def __init__(
        self,
        game: GameName,
        cards: Sequence[str] | int,
        seed: int = 0,
        players: int = 3,
        room: Room = Room(),  # noqa: B008 (frozen)
        deck: Deck = Deck(),  # noqa: B008
        habits: Habits = Habits(),
    ) -> None:
        self._rng, self._habits = random.Random(seed), habits
        self._deck = shuffled_deck(self._rng, cards) if isinstance(cards, int) else list(cards)
        self._options: dict[str, Any] = {"game": game, "players": players, "deck_size": len(self._deck)}
        self.truth = Evening(**self._options)
        rules, count = self.truth.game.settings.rules, len(self.truth.scores)
        self._directions = [
            (180 + 360 * seat / count + self._rng.uniform(-8, 8)) % 360 for seat in range(count)
        ]
        gap = habits.untidiness if rules.piles else 0.25
        zoom = (deck.aspect + gap) / (deck.aspect + 0.25)  # the stage frames a grid with that gap
        self.video = Game(seed, replace(room, fill=room.fill * zoom), deck, rules.match_size == 3, gap=gap)
        self.video.pace = habits.pace
        slant = (1, np.cos(np.radians(room.tilt)))
        rays = [outwards(direction) * slant / room.size for direction in self._directions]
        self.seats = [tuple(0.5 + 0.48 * ray / np.abs(ray).max()) for ray in rays]
        if not rules.piles:
            self._play_grid()
        else:
            self._play_solitaire() if rules.alone else self._play_sudden_death()
        self.video.wait(_STILL_SECONDS)

    def refereed(self, frames: Iterable[tuple[float, Image]] | None = None) -> Evening:
        """The game as the referee sees it in the video, or in those frames of it."""
        evening = Evening(**self._options)
        referee, translator = (
            make_referee(evening.game.settings),
            Translator(evening.game.settings, self.seats),
        )
        wanted = ((t, self.video.frame(t)) for t in self.video.times() if referee.wants(t))
        for t, image in frames or wanted:
            for event in referee.update(t, image):
                for move in translator.moves(event):
                    evening.enter(move)
        return evening

    def _tell(self, kind: type[Any], **fields: Any) -> None:
        self.truth.enter(kind(t=self.video.now, **fields))

    def _rest(self, least: float = -1.0) -> None:
        self.video.wait(max(least, self._habits.pause + self._rng.uniform(-0.15, 0.3)))

    def _play_grid(self) -> None:
        video, size = self.video, self.truth.game.settings.rules.match_size
        video.wait(1)
        while not self.truth.game.over:
            slots, faces = list(video.cards), list(video.cards.values())
            player, matches = self._rng.randrange(len(self._directions)), matches_in(faces, size)
            if count := self.truth.view["next"]["count"]:
                free = [slot for slot in range(len(slots) + count) if slot not in slots][:count]
                for first in range(0, count, 5):
                    video.deal(
                        {slot: self._deck.pop(0) for slot in free[first : first + 5]}, self._directions[0]
                    )
            elif not matches:
                video.wait(_STILL_SECONDS)
                self._tell(moves.NoMatch)
            else:
                rash = self._rng.random() < self._habits.rashness
                chosen = self._rng.sample(range(len(slots)), size) if rash else self._rng.choice(matches)
                self._take_from_grid(player, [slots[index] for index in chosen])
            self._tell(moves.Layout, cards=list(video.cards.values()))
            self._rest(0.6)

    def _take_from_grid(self, player: int, slots: list[Slot]) -> None:
        faces, before = [self.video.cards[slot] for slot in slots], self.truth.scores[player]
        self.video.take(slots, self._directions[player])
        self._tell(moves.Take, player=player, cards=faces)
        if not matches_in(faces, len(faces)):
            self.video.wait(1)
            self.video.put_back()
            won = [call.cards for call in self.truth.game.verdicts.values() if call.kind == "right"]
            self._deck += [face for cards in won for face in cards][: before - self.truth.scores[player]]

    def _tops(self, slots: Sequence[Slot]) -> list[str]:
        return [self.video.cards.get(slot, "") for slot in slots]

    def _wanted_pair(self, slots: Sequence[Slot], last_chance: bool) -> list[int] | None:
        pairs = matches_in(self._tops(slots))
        if pairs and (last_chance or self._rng.random() < self._habits.alertness):
            return self._rng.sample(self._rng.choice(pairs), 2)
        return None

    def _lay(self, slots: Sequence[Slot], pile: int, face: str, player: int) -> None:
        self.video.deal({slots[pile]: face}, self._directions[player])
        self._tell(moves.Turn, pile=pile, card=face)
        self._rest()

    def _play_sudden_death(self) -> None:
        video, count = self.video, len(self._directions)
        slots = [tuple(_RING * outwards(direction)) for direction in self._directions]
        video.lay({tuple(1.8 * _RING * outwards(direction + 20)): BACK for direction in self._directions})
        video.wait(1)
        order = self.truth.game.settings.playing
        hands = [self._deck[order.index(player) :: count] for player in range(count)]
        piles: list[list[str]] = [[] for _ in range(count)]
        while not self.truth.game.over:
            if pair := self._wanted_pair(slots, last_chance=not any(hands)):
                winner = self._rng.choice([seat for seat in range(count) if hands[seat] or piles[seat]])
                self._win_piles(slots, piles, winner, [seat for seat in pair if seat != winner])
                continue
            if not any(hands):
                for seat in (seat for seat in range(count) if piles[seat]):
                    video.lift([slots[seat]], self._directions[seat], whole=True)
                video.wait(_STILL_SECONDS)
                hands, piles = [self._rng.sample(pile, len(pile)) for pile in piles], [[] for _ in piles]
            seat = self.truth.view["next"]["player"]
            piles[seat].append(hands[seat].pop(0))
            self._lay(slots, seat, piles[seat][-1], seat)

    def _win_piles(
        self, slots: Sequence[Slot], piles: list[list[str]], winner: int, losers: list[int]
    ) -> None:
        tops = self._tops([slots[seat] for seat in losers])
        self.video.move([slots[seat] for seat in losers], slots[winner], self._directions[winner], under=True)
        self._tell(moves.Take, player=winner, piles=losers, cards=tops)
        for seat in losers:
            piles[winner] += piles[seat]
            piles[seat] = []
        self._rest(0.4)

    def _play_solitaire(self) -> None:
        video, seat, hand = self.video, self._directions[0], self._deck
        slots: list[Slot] = [((pile - 1.5) * (1.3 + 0.3 * self._habits.untidiness), 0.0) for pile in range(4)]
        piles: list[list[str]] = [[] for _ in slots]
        video.wait(1)
        while not self.truth.game.over:
            if pair := self._wanted_pair(slots, last_chance=not hand):
                video.lift([slots[pile] for pile in pair], seat)
                self._tell(moves.Take, piles=pair, cards=[piles[pile].pop() for pile in pair])
                self._rest(0.1)
                self._lift_wrongly(slots)
            elif hand:
                pile = self.truth.view["next"]["pile"]
                piles[pile].append(hand.pop(0))
                self._lay(slots, pile, piles[pile][-1], 0)
            else:
                video.wait(1)
                video.sweep(seat)
                self._tell(moves.Gather)
                video.wait(3)
                hand, piles = [face for pile in piles for face in pile], [[] for _ in slots]
                self._rng.shuffle(hand)

    def _lift_wrongly(self, slots: Sequence[Slot]) -> None:
        tops, chosen = self._tops(slots), self._rng.sample(range(len(slots)), 2)
        faces = [tops[pile] for pile in chosen]
        going_on = self.truth.view["next"]["action"] == "turn"
        if going_on and all(faces) and not matches_in(faces) and self._rng.random() < self._habits.rashness:
            self.video.lift([slots[pile] for pile in chosen], self._directions[0])
            self._tell(moves.Take, piles=chosen, cards=faces)
            self.video.wait(1.5)
            self.video.put_back()
            for pile, face in zip(chosen, faces, strict=True):
                self._tell(moves.Turn, pile=pile, card=face)
            self._rest(0.3)
