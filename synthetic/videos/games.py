"""Scripted videos of games, with the truth about every take.

    game = Game(seed=1, room=Room(fps=10, seated=True))
    game.lay(["RYB", "YBR", "BBB"])
    game.wait(1)
    game.race([0, 1], "left", rival="top", late=0.3)
    game.deal({0: "RRR", 1: "YYY"}, "top")
    for t, image in game.frames(): ...

`Scene` has the actions that are no take.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from gawp.capture._writing import VideoWriter
from gawp.common._points import SIDES, angle_between
from gawp.rules.cards._cards import Card
from gawp.rules.cards._matches import has_match
from synthetic.photos.decks import Deck
from synthetic.videos.people import LEFT, RIGHT
from synthetic.videos.room import Room
from synthetic.videos.scene import Scene, Seat, Slot
from synthetic.videos.timeline import BACK, FLAT, GRIPPING, OPEN, Grip

__all__ = ["BACK", "Game", "Room", "Seat", "Slot"]

_AT_AN_EDGE = 20  # degrees within which a seat goes by the name of an edge of the picture


class Game(Scene):
    def __init__(
        self,
        seed: int = 0,
        room: Room = Room(),  # noqa: B008 (frozen)
        deck: Deck = Deck(),  # noqa: B008
        threes: bool = False,
        grid: tuple[int, int] | None = None,
        gap: float = 0.25,
    ) -> None:
        super().__init__(seed, room, deck, grid or (4 if threes else 3, 5), gap)
        self.threes, self.match_size = threes, 3 if threes else 2
        self._takes: list[dict[str, Any]] = []
        self._contested: list[dict[str, Any]] = []
        self._stalls: list[dict[str, Any]] = []

    @contextmanager
    def taking(self, slots: Sequence[Slot], seat: Seat, kind: str) -> Iterator[dict[str, Any]]:
        """Enter in the truth that what is done meanwhile is a take of these slots' top cards."""
        faces = [self.cards[slot] for slot in slots]
        valid = len(faces) == self.match_size and has_match(map(Card, faces), self.match_size)
        take = {"reach": self.now, "t": self.now, "cards": faces, "valid": valid, "seat": seat, "kind": kind}
        yield take
        self._takes.append(take | {"t": self.now})

    def take(
        self, slots: Sequence[Slot], seat: Seat = "bottom", hold: float = 0, kind: str = "snatch"
    ) -> None:
        """One hand takes the cards in turn, and lingers `hold` seconds."""
        with self.taking(slots, seat, kind):
            self.lift(slots, seat, hold=hold)

    def slide(self, slots: Sequence[Slot], seat: Seat = "bottom") -> None:
        """The cards are dragged home over the others, the farthest first."""
        with self._gripping("slid"):
            self.take(
                sorted(slots, key=lambda slot: self.position(slot) @ self.sit(seat).out), seat, 0, "slide"
            )

    def two_hands(self, slots: Sequence[Slot], seat: Seat = "bottom", crossed: bool = False) -> None:
        """Each hand takes the cards on its own side, or on the other's."""
        with self.taking(slots, seat, "crossed_arms" if crossed else "two_hands"):
            self._with_both_hands(slots, seat, 0, crossed)

    def slap(self, slots: Sequence[Slot], seat: Seat = "bottom", seconds: float = 1) -> None:
        """The hands lie flat on the cards before they take them."""
        with self.taking(slots, seat, "slap"):
            self._with_both_hands(slots, seat, seconds, crossed=False)

    def race(
        self,
        slots: Sequence[Slot],
        seat: Seat,
        rival: Seat,
        late: float = 0.3,
        linger: float = 0.8,
        aim: Slot | None = None,
    ) -> None:
        """The rival's hand lands on `aim`, by default the first card's place, `late` seconds after that card
        is lifted. It lingers, and leaves empty."""
        first = self._piles[slots[0]][-1]
        with self._gripping("pinched"):
            self.take(slots, seat, kind="race")
        self.too_late(slots[0] if aim is None else aim, rival, first.end + late, linger)

    def too_late(self, slot: Slot, seat: Seat, arrival: float, linger: float) -> None:
        """A hand lands on a slot at that time, which may be past, gropes there, and leaves empty."""
        person, end, seconds = self.sit(seat), self.now, self._seconds(0.35, 0.5)
        self.now = arrival - seconds
        reach = self._set_off(person, slot)
        reach.go(self.position(slot), seconds, OPEN, 0.2)
        reach.go(self.position(slot) + self._rng.normal(0, 0.2, 2), linger, GRIPPING, 0.2)
        self.now = max(end, self._go_home(person, reach))

    def scatter(self, slots: Sequence[Slot], seat: Seat = "bottom", distance: float = 0.4) -> None:
        """As it lifts the last card, the hand knocks the nearest of the others askew."""
        last, person = self._piles[slots[-1]][-1], self.sit(seat)
        self.take(slots, seat, kind="scatter")
        heel = last.centre + person.out
        slot = min(self.cards, key=lambda slot: np.hypot(*(self._piles[slot][-1].centre - heel)))
        # Towards the emptied place, where there is room for it to lie without hiding another card.
        way = last.centre - self._piles[slot][-1].centre
        twist = self._rng.choice([-1, 1]) * self._rng.uniform(12, 35)
        self._knock(slot, last.end, distance * way / np.hypot(*way), twist)

    def show(self, slots: Sequence[Slot], seat: Seat = "bottom", seconds: float = 2) -> None:
        """The cards are laid beside the layout for all to check, and then gathered."""
        person = self.sit(seat)
        farthest = max(self.position(slot) @ person.out for slot in self.cards)
        beside = (farthest + self._rng.uniform(2, 2.5)) * person.out
        spots = [tuple(beside + 1.5 * (k - (len(slots) - 1) / 2) * person.right) for k in range(len(slots))]
        with self.taking(slots, seat, "show"):
            reach = self._set_off(person, slots[0])
            for slot in slots:
                self._pick_up(reach, slot)
            for spot, card in zip(spots, reach.held[::-1], strict=True):
                t = self._touch(reach, self.position(spot))
                card.target = self._put(spot, card.source.colours, t, in_play=False)
            self.now = self._go_home(person, reach)
        self.wait(seconds)
        self.lift(spots, seat)

    def split(self, slots: Sequence[Slot], seat: Seat, rival: Seat, late: float = 0.1) -> None:
        """Two players each get part of one match: the rival gets the card that lies most their way."""
        start, faces = self.now, [self.cards[slot] for slot in slots]
        towards = self.sit(rival).out - self.sit(seat).out
        *mine, theirs = sorted(slots, key=lambda slot: self.position(slot) @ towards)
        with self._gripping("pinched"):
            self.lift(mine, seat)
            end, self.now = self.now, start + late
            self.lift([theirs], rival)
        self.now = max(self.now, end)
        self._contested.append({"reach": start, "t": self.now, "cards": faces, "seats": [seat, rival]})

    def stall(self, seconds: float) -> None:
        """Wait so long that the referee should call the table."""
        match = has_match(map(Card, self.cards.values()), self.match_size)
        self._stalls.append({"from": self.now, "to": self.now + seconds, "match": match})
        self.wait(seconds)

    def name(self, seat: Seat) -> str:
        """An edge of the picture if everybody has one to themselves; otherwise the seat's bearing."""
        edges = {
            direction: edge
            for direction in self.people
            for edge, degrees in SIDES.items()
            if angle_between(direction, degrees) <= _AT_AN_EDGE
        }
        if len(set(edges.values())) == len(self.people):
            return edges[self.sit(seat).direction]
        return str(round(self.bearing(seat)) % 360)

    def truth(self) -> dict[str, Any]:
        """The sidecar, as docs/fixtures.md describes it."""
        changes = {t for card in self.timeline.cards for t in (card.start, card.end) if 0 < t <= self.now}
        layouts: list[dict[str, Any]] = []
        for t in sorted({0.0, *changes}):
            cards = sorted(card.colours for card in self.timeline.lying(t) if card.in_play)
            if not layouts or layouts[-1]["cards"] != cards:
                layouts.append({"t": t, "cards": cards})
        return {
            "threes": self.threes,
            "seats": [self.name(seat) for seat in self.people],
            "bearings": {self.name(seat): self.bearing(seat) for seat in self.people},
            "takes": [
                take | {"seat": self.name(take["seat"]), "direction": self.bearing(take["seat"])}
                for take in self._takes
            ],
            "contested": [both | {"seats": list(map(self.name, both["seats"]))} for both in self._contested],
            "stalls": self._stalls,
            "layouts": layouts,
        }

    def save(self, path: Path, quality: int = 26, preset: str = "ultrafast", **remarks: Any) -> Path:
        """Write an H.264 video, and its sidecar beside it. A lower `quality` number is better."""
        with VideoWriter(path, quality, preset) as video:
            for t, image in self.frames():
                video.write(t, image)
        rounded = json.loads(
            json.dumps(remarks | self.truth()), parse_float=lambda text: round(float(text), 2)
        )
        path.with_suffix(".json").write_text(json.dumps(rounded) + "\n")
        return path

    @contextmanager
    def _gripping(self, grip: Grip) -> Iterator[None]:
        usual, self.grip = self.grip, grip
        yield
        self.grip = usual

    def _with_both_hands(self, slots: Sequence[Slot], seat: Seat, lying: float, crossed: bool) -> None:
        person, ends = self.sit(seat), []
        slots = sorted(slots, key=lambda slot: self.position(slot) @ person.right, reverse=crossed)
        for side, own in ((LEFT, slots[:1]), (RIGHT, slots[1:])):
            reach = self._set_off(person, own[0], side)
            reach.stay(self._rng.uniform(0, 0.12))
            if lying:
                reach.go(self.position(own[0]) - 0.9 * person.out, self._seconds(0.3, 0.4), FLAT)
                reach.stay(lying)
            for slot in own:
                self._pick_up(reach, slot)
            ends.append(self._go_home(person, reach))
        self.now = max(ends)
