"""Scripted videos of games, with the truth about every take.

    game = Game(seed=1, room=Room(fps=10))
    game.lay(["RYB", "YBR", "BBB"])
    game.wait(1)
    game.take([0, 1], seat="left")
    game.deal({0: "RRR", 1: "YYY"}, seat="top")
    for t, image in game.frames(): ...

Each action starts at `now` and moves `now` to its end. Set `now` back to make actions overlap.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import av
import numpy as np

from gawp._arrays import Array, Image
from gawp.reading._geometry import project
from gawp.rules._cards import Card
from gawp.rules._matches import has_match
from gawp.rules._verdicts import judge
from synthetic.photos.decks import Deck
from synthetic.videos.games_stage import Room, Stage
from synthetic.videos.games_timeline import BACK, Carried, Lying, Reach, Timeline

# A place in the grid, counted row by row and then down extra columns; or x and y from the grid's centre.
Slot = int | tuple[float, float]
Seat = str | float  # an edge of the picture, or degrees clockwise from the top
_DIRECTIONS = {"top": 0.0, "right": 90.0, "bottom": 180.0, "left": 270.0}


class Game:
    """Lengths are in card widths. `pace` multiplies how long hands take: 0.6 is a snatch."""

    def __init__(
        self,
        seed: int = 0,
        room: Room = Room(),  # noqa: B008 (frozen)
        deck: Deck = Deck(),  # noqa: B008
        threes: bool = False,
        grid: tuple[int, int] | None = None,
        gap: float = 0.25,
    ) -> None:
        self.room, self.threes, self.now, self.pace = room, threes, 0.0, 1.0
        self.rows, self.columns = grid or (4 if threes else 3, 5)
        self.timeline = Timeline()
        self._rng = np.random.default_rng(seed)
        self._gap, self._pitch = gap, np.array([1, deck.aspect]) + gap
        self._stage = Stage(room, deck, self._pitch * (self.columns, self.rows), seed)
        self._piles: dict[Slot, list[Lying]] = defaultdict(list)
        self._last_lift: tuple[dict[Slot, str], Seat] = {}, "bottom"
        self._takes: list[dict[str, Any]] = []
        self._stalls: list[dict[str, Any]] = []

    @property
    def cards(self) -> dict[Slot, str]:
        """The colours of the top card at each slot in play."""
        return {slot: pile[-1].colours for slot, pile in self._piles.items() if pile and pile[-1].in_play}

    def position(self, slot: Slot) -> Array:
        if isinstance(slot, tuple):
            return np.array(slot, float)
        row, column = divmod(slot, self.columns)
        if row >= self.rows:
            column, row = divmod(slot, self.rows)
        return self._pitch * (column - (self.columns - 1) / 2, row - (self.rows - 1) / 2)

    def corners(self, slot: Slot) -> Array:
        """Where the top card of a slot is in the picture, now."""
        card = self._piles[slot][-1]
        return project(
            self._stage.view(self.timeline, self.now), self._stage.outline(card.centre, card.degrees)
        )

    def wait(self, seconds: float) -> None:
        self.now += seconds

    def stall(self, seconds: float) -> None:
        """Wait so long that the referee should call the table."""
        match = has_match(map(Card, self.cards.values()), 3 if self.threes else 2)
        self._stalls.append({"from": self.now, "to": self.now + seconds, "match": match})
        self.wait(seconds)

    def lay(self, cards: Sequence[str] | Mapping[Slot, str], in_play: bool = True) -> None:
        """Cards appear with no hand. Colours may be `BACK`."""
        for slot, colours in cards.items() if isinstance(cards, Mapping) else enumerate(cards):
            self._put(slot, colours, self.now, in_play)

    def deal(self, cards: Mapping[Slot, str], seat: Seat = "top", in_play: bool = True) -> None:
        """One hand brings all the cards and lays each on top of whatever is at its slot."""
        reach = self._enter(seat, next(iter(cards)))
        for slot, colours in cards.items():
            card = self._put(slot, colours, self._touch(reach, self.position(slot)), in_play)
            reach.carried.insert(0, Carried(colours, card.degrees, self.now, card.start))
        self._leave(reach)

    def lift(self, slots: Sequence[Slot], seat: Seat = "bottom", whole: bool = False, hold: float = 0) -> str:
        """One hand lifts top cards, or `whole` piles, and lingers `hold` seconds. Returns its edge."""
        self._last_lift = {slot: self._piles[slot][-1].colours for slot in slots}, seat
        reach = self._enter(seat, slots[0])
        for slot in slots:
            self._pick_up(reach, slot, whole)
        reach.go(reach.tips[-1], hold)
        return self._leave(reach)

    def take(self, slots: Sequence[Slot], seat: Seat = "bottom", hold: float = 0) -> None:
        """`lift`, and record it as a take."""
        start, faces = self.now, [self.cards[slot] for slot in slots]
        self.record_take(start, faces, self.lift(slots, seat, hold=hold))

    def record_take(self, start: float, faces: Sequence[str], edge: str | None) -> None:
        """Enter in the truth a take that was made of several lifts and has just ended."""
        valid = len(faces) == (3 if self.threes else 2) and judge([Card(face) for face in faces]).valid
        self._takes.append(
            {"reach": start, "t": self.now, "cards": list(faces), "valid": valid, "seat": edge}
        )

    def put_back(self) -> None:
        """The last hand to lift cards returns them."""
        self.deal(*self._last_lift)

    def move(self, sources: Sequence[Slot], target: Slot, seat: Seat = "bottom", under: bool = False) -> None:
        """One hand gathers whole piles and lays them on the target, or `under` its top card."""
        reach = self._enter(seat, sources[0])
        faces = [colours for slot in sources for colours in self._pick_up(reach, slot, whole=True)]
        if under and self._piles[target]:
            faces += self._pick_up(reach, target, whole=False)
        t = self._touch(reach, self.position(target))
        for colours, carried in zip(faces, reach.carried, strict=True):
            carried.end = t
            self._put(target, colours, t)
        self._leave(reach)

    def nudge(self, slot: Slot, seat: Seat = "bottom", distance: float = 0.12) -> None:
        reach, old = self._enter(seat, slot), self._piles[slot][-1]
        old.end = self._touch(reach, old.centre)
        centre = old.centre + distance * np.sin(self._rng.uniform(0, 2 * np.pi) + np.array([0, np.pi / 2]))
        self._piles[slot][-1] = Lying(old.colours, centre, old.degrees + self._rng.normal(0, 5), old.end)
        self.timeline.cards.append(self._piles[slot][-1])
        self._leave(reach)

    def hover(self, slot: Slot, seat: Seat = "bottom", seconds: float = 2) -> None:
        reach = self._enter(seat, slot)
        self._touch(reach, self.position(slot) + self._rng.normal(0, 0.4, 2))
        reach.go(reach.tips[-1], seconds)
        self._leave(reach)

    def sweep(self, seat: Seat = "bottom") -> None:
        """One hand gathers every card in play, row by row."""
        slots = sorted(self.cards, key=lambda slot: tuple(self.position(slot)[::-1]))
        pace, self.pace = self.pace, 0.4 * self.pace
        self.lift(slots, seat, whole=True)
        self.pace = pace

    def bump(self, strength: float = 0.025) -> None:
        """Knock the camera by about that share of the picture's width. Takes no time."""
        self.timeline.bumps.append((self.now, self._rng.uniform(-1, 1, 3) * (1, 0.6, 90) * strength))

    def lamp(self, brightness: float = 0.72) -> None:
        """Switch to light of another strength, colour and direction. Takes no time."""
        cast = np.exp(self._rng.uniform(-0.13, 0.13) * np.array([-1, 0, 0.6]))
        self.timeline.lamps.append((self.now, np.r_[brightness * cast, self._rng.uniform(-0.3, 0.3, 2)]))

    def shade(self, slot: Slot, seconds: float) -> None:
        """Somebody leans between the lamp and that slot. Takes no time."""
        self.timeline.shadows.append((self.now, self.now + seconds, self.position(slot)))

    def cover_lens(self, seconds: float) -> None:
        self.timeline.covers.append((self.now, self.now + seconds))
        self.wait(seconds)

    def frame(self, t: float) -> Image:
        return self._stage.draw(self.timeline, t)

    def times(self) -> list[float]:
        return [index / self.room.fps for index in range(int(self.now * self.room.fps) + 1)]

    def frames(self) -> Iterator[tuple[float, Image]]:
        """Every frame up to `now`, with its time in seconds."""
        return ((t, self.frame(t)) for t in self.times())

    def truth(self) -> dict[str, Any]:
        """The sidecar: `takes`, `stalls`, and in `layouts` the face-up cards in play after each change."""
        changes = {0.0} | {t for card in self.timeline.cards for t in (card.start, card.end) if t <= self.now}
        layouts: list[dict[str, Any]] = []
        for t in sorted(changes):
            cards = sorted(card.colours for card in self.timeline.lying(t) if card.in_play)
            if not layouts or layouts[-1]["cards"] != cards:
                layouts.append({"t": t, "cards": cards})
        return {"threes": self.threes, "takes": self._takes, "stalls": self._stalls, "layouts": layouts}

    def save(self, path: Path, quality: int = 26, preset: str = "ultrafast") -> Path:
        """Write an H.264 video, and its sidecar beside it. A lower `quality` number is better."""
        with av.open(str(path), "w") as video:
            stream = video.add_stream(
                "libx264", round(self.room.fps), {"crf": str(quality), "preset": preset, "threads": "1"}
            )
            stream.width, stream.height = self.room.size
            for _, image in self.frames():
                video.mux(stream.encode(av.VideoFrame.from_ndarray(image, "bgr24")))
            video.mux(stream.encode())
        path.with_suffix(".json").write_text(json.dumps(self.truth()))
        return path

    def _put(self, slot: Slot, colours: str, t: float, in_play: bool = True) -> Lying:
        centre = self.position(slot) + self._rng.normal(0, 0.13 * self._gap, 2)
        degrees = self._rng.normal(0, 10 * self._gap) + 180 * self._rng.integers(2)
        card = Lying(colours, centre, degrees, t, in_play=in_play and colours != BACK)
        self._piles[slot].append(card)
        self.timeline.cards.append(card)
        return card

    def _pick_up(self, reach: Reach, slot: Slot, whole: bool) -> list[str]:
        pile = self._piles[slot]
        t = self._touch(reach, pile[-1].centre)
        lifted, self._piles[slot] = (pile, []) if whole else (pile[-1:], pile[:-1])
        for card in lifted:
            card.end = t
            reach.carried.append(Carried(card.colours, card.degrees, t))
        return [card.colours for card in lifted]

    def _enter(self, seat: Seat, towards: Slot) -> Reach:
        direction = _DIRECTIONS[seat] if isinstance(seat, str) else seat
        start, _ = self._stage.off_stage(self.timeline, self.now, self.position(towards), direction)
        self.timeline.reaches.append(Reach(direction, [self.now], [start]))
        return self.timeline.reaches[-1]

    def _touch(self, reach: Reach, spot: Array) -> float:
        """Go to a spot and rest on it. Returns when the hand moves on."""
        reach.go(spot, self.pace * self._rng.uniform(0.3, 0.45))
        return reach.go(spot, self.pace * self._rng.uniform(0.15, 0.25))

    def _leave(self, reach: Reach) -> str:
        end, edge = self._stage.off_stage(self.timeline, self.now, reach.tips[-1], reach.direction)
        self.now = reach.go(end, self.pace * self._rng.uniform(0.35, 0.5))
        return edge
