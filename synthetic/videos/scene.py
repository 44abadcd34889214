"""A table with people round it, the simple things that their hands can do, and its pictures."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import cv2
import numpy as np

from gawp.common._arrays import Array, Image
from gawp.common._points import SIDES
from synthetic.photos.decks import Deck
from synthetic.photos.surfaces import random_surface
from synthetic.videos.people import LEFT, RIGHT, Person, random_looks
from synthetic.videos.room import Room, View, outline
from synthetic.videos.stage import Stage
from synthetic.videos.timeline import (
    BACK,
    FLAT,
    GRIPPING,
    OPEN,
    POINTING,
    RELAXED,
    Carried,
    Grip,
    Lying,
    Reach,
    Timeline,
)
from synthetic.videos.webcam import Webcam

# A place in the grid, counted row by row and then down extra columns; or x and y from the grid's centre.
Slot = int | tuple[float, float]
Seat = str | float  # an edge of the picture, or degrees clockwise from the top of the table


class Scene:
    """Each action starts at `now` and moves `now` to its end. Set `now` back to make actions overlap.

    Lengths are in card widths. `pace` multiplies how long hands take: 0.6 is a snatch. `grip` is how they
    carry cards. `untidiness` 1 lays a card askew by 0.13 card widths and 10 degrees.
    """

    def __init__(self, seed: int, room: Room, deck: Deck, grid: tuple[int, int], gap: float) -> None:
        self.room, self.now, self.pace, self.untidiness = room, 0.0, 1.0, gap
        self.grip: Grip = "pinched"
        self.rows, self.columns = grid
        self.timeline = Timeline()
        self.people: dict[float, Person] = {}
        self._seed, self._deck, self._rng = seed, deck, np.random.default_rng(seed)
        self._pitch = np.array([1, deck.aspect]) + gap
        rng = np.random.default_rng([seed, 1])
        self.view = View(room, self._pitch * (self.columns, self.rows), turn=rng.normal(0, 2))
        self._texture = random_surface(rng, 800, 800, room.surface)
        if room.table_colour:
            gains = np.divide(room.table_colour, np.maximum(cv2.mean(self._texture)[:3], 1))
            self._texture = cv2.transform(self._texture, np.diag(gains))
        self._webcam = Webcam(room, self.view, self.timeline, seed)
        self._stage: Stage | None = None
        self._piles: dict[Slot, list[Lying]] = defaultdict(list)
        self._lifted: dict[Person, dict[Slot, str]] = {}  # by the last lift, or those that overlapped it
        self._lifted_until = 0.0

    @property
    def cards(self) -> dict[Slot, str]:
        """The colours of the top card at each slot in play."""
        return {slot: pile[-1].colours for slot, pile in self._piles.items() if pile and pile[-1].in_play}

    def pile(self, slot: Slot) -> list[str]:
        """The colours of the cards there, lowest first."""
        return [card.colours for card in self._piles[slot]]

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
        seen = self.view.of_table(outline(card.centre, card.degrees, self._deck.aspect))
        return cv2.transform(seen[None], self._webcam.movement(self.now))[0] + self.room.bars

    def sit(self, seat: Seat) -> Person:
        """Whoever sits there. Anybody who is ever named has been there from the start."""
        direction = (SIDES[seat] if isinstance(seat, str) else seat) % 360
        if direction not in self.people:
            rng = np.random.default_rng([self._seed, 2, round(direction)])
            looks = random_looks(rng, self.room, cv2.mean(self._texture)[:3])
            self.people[direction] = Person(direction, looks, self.room, self.view, rng)
        return self.people[direction]

    def bearing(self, seat: Seat) -> float:
        """Where they sit, in degrees clockwise from the top, as seen from the middle of the picture."""
        x, y = self.view.of_table(self.sit(seat).spot(0, 0)[None])[0] - np.divide(self.room.size, 2)
        return float(np.degrees(np.arctan2(x, -y)) % 360)

    def wait(self, seconds: float) -> None:
        self.now += seconds

    def lay(self, cards: Sequence[str] | Mapping[Slot, str], in_play: bool = True) -> None:
        """Cards appear with no hand. Colours may be `BACK`."""
        for slot, colours in cards.items() if isinstance(cards, Mapping) else enumerate(cards):
            self._put(slot, colours, self.now, in_play)

    def give_stock(self, seat: Seat, count: int) -> None:
        """A face-down stack appears in front of them, for `deal` to draw on."""
        for _ in range(count):
            self._put(_stock(self.sit(seat)), BACK, self.now)

    def deal(self, cards: Mapping[Slot, str], seat: Seat = "top", in_play: bool = True) -> None:
        """One hand brings all the cards, and lays each on top of whatever is at its slot."""
        person = self.sit(seat)
        self.now = self._bring(person, _stock(person), cards, in_play)

    def lift(
        self, slots: Sequence[Slot], seat: Seat = "bottom", whole: bool = False, hold: float = 0
    ) -> None:
        """One hand lifts top cards, or `whole` piles, lingers `hold` seconds, and takes them home."""
        person = self.sit(seat)
        reach = self._set_off(person, slots[0])
        for slot in slots:
            self._pick_up(reach, slot, whole)
        reach.stay(hold)
        self.now = self._go_home(person, reach)

    def put_back(self) -> None:
        """Whoever last lifted cards returns them."""
        for person, cards in list(self._lifted.items()):
            self.now = self._bring(person, _winnings(person), cards, in_play=True)

    def move(self, sources: Sequence[Slot], target: Slot, seat: Seat = "bottom", under: bool = False) -> None:
        """One hand gathers whole piles and lays them on the target, or `under` its top card."""
        person = self.sit(seat)
        reach = self._set_off(person, sources[0])
        for slot in sources:
            self._pick_up(reach, slot, whole=True)
        if under and self._piles[target]:
            self._pick_up(reach, target)
        t = self._touch(reach, self.position(target))
        for card in reach.held:
            card.target = self._put(target, card.source.colours, t)
        self.now = self._go_home(person, reach)

    def pay(self, seat: Seat, dealer: Seat, count: int) -> None:
        """They hand so many of their winnings to the dealer's stock."""
        person, stock = self.sit(seat), _stock(self.sit(dealer))
        reach = self._set_off(person, _winnings(person))
        self._touch(reach, self.position(_winnings(person)))
        self._grasp(reach, _winnings(person), count)
        t = self._touch(reach, self.position(stock))
        for card in reach.held:
            card.target = self._put(stock, BACK, t)
        self.now = self._go_home(person, reach)

    def rearrange(self, moves: Mapping[Slot, Slot], seat: Seat = "top") -> None:
        """One hand carries each card to another slot, and does not leave the layout between them."""
        person = self.sit(seat)
        reach = self._set_off(person, next(iter(moves)))
        for source, target in moves.items():
            self._pick_up(reach, source)
            (card,) = reach.held
            card.target = self._put(target, card.source.colours, self._touch(reach, self.position(target)))
        self.now = self._go_home(person, reach)

    def sweep(self, seat: Seat = "bottom") -> None:
        """One hand gathers every card in play, row by row."""
        slots = sorted(self.cards, key=lambda slot: tuple(self.position(slot)[::-1]))
        pace, self.pace = self.pace, 0.4 * self.pace
        self.lift(slots, seat, whole=True)
        self.pace = pace

    def nudge(self, slot: Slot, seat: Seat = "bottom", distance: float = 0.12) -> None:
        person = self.sit(seat)
        reach = self._set_off(person, slot)
        t = self._touch(reach, self._piles[slot][-1].centre)
        angle = self._rng.uniform(0, 2 * np.pi)
        self._knock(slot, t, distance * np.array([np.cos(angle), np.sin(angle)]), self._rng.normal(0, 5))
        self.now = self._go_home(person, reach)

    def hover(self, slot: Slot, seat: Seat = "bottom", seconds: float = 2) -> None:
        person = self.sit(seat)
        reach = self._set_off(person, slot)
        reach.go(self.position(slot) + self._rng.normal(0, 0.4, 2), self._seconds(0.45, 0.65), OPEN, 0.5)
        reach.stay(seconds, RELAXED)
        self.now = self._go_home(person, reach)

    def feint(self, slot: Slot, seat: Seat = "bottom", seconds: float = 0.4) -> None:
        """A hand darts out, lies on a card, and thinks better of it."""
        person = self.sit(seat)
        reach = self._set_off(person, slot)
        reach.go(self.position(slot) - 0.6 * person.out, self._seconds(0.3, 0.4), FLAT)
        reach.stay(seconds)
        self.now = self._go_home(person, reach)

    def point(self, slots: Sequence[Slot], seat: Seat = "bottom", seconds: float = 0.6) -> None:
        person = self.sit(seat)
        reach = self._set_off(person, slots[0])
        for slot in slots:
            reach.go(self.position(slot) + 0.3 * person.out, self._seconds(0.4, 0.6), POINTING, 0.3)
            reach.stay(seconds)
        self.now = self._go_home(person, reach)

    def stand(self, seat: Seat, seconds: float) -> None:
        """They stand up for so long. Takes no time."""
        self.sit(seat).standing.append((self.now, self.now + seconds))

    def lean_in(self, seat: Seat, seconds: float) -> None:
        """Their head comes over the nearest cards. Takes no time."""
        self.sit(seat).peering.append((self.now, self.now + seconds))

    def bump(self, strength: float = 0.025) -> None:
        """Knock the camera by about that share of the picture's width. Takes no time."""
        self.timeline.bumps.append((self.now, self._rng.uniform(-1, 1, 3) * (1, 0.6, 90) * strength))

    def lamp(self, brightness: float = 0.72) -> None:
        """Switch to light of another strength, colour and direction. Takes no time."""
        cast = np.exp(self._rng.uniform(-0.13, 0.13) * np.array([-1, 0, 0.6]))
        self.timeline.lamps.append((self.now, np.r_[brightness * cast, self._rng.uniform(-0.3, 0.3, 2)]))

    def shade(self, slot: Slot, seconds: float) -> None:
        """Somebody comes between the lamp and that slot. Takes no time."""
        self.timeline.shadows.append((self.now, self.now + seconds, self.position(slot)))

    def cover_lens(self, seconds: float) -> None:
        self.timeline.covers.append((self.now, self.now + seconds))
        self.wait(seconds)

    @property
    def stage(self) -> Stage:
        margin = self._webcam.margin
        if not self._stage or self._stage.margin != margin:
            self._stage = Stage(self.room, self._deck, self.view, self._texture, self._seed, margin)
        return self._stage

    def frame(self, t: float) -> Image:
        return self._webcam.shoot(self.stage.draw(self.timeline, list(self.people.values()), t), t)

    def times(self) -> list[float]:
        return [index / self.room.fps for index in range(int(self.now * self.room.fps) + 1)]

    def frames(self) -> Iterator[tuple[float, Image]]:
        """Every frame up to `now`, with its time in seconds."""
        return ((t, self.frame(t)) for t in self.times())

    def _seconds(self, least: float, most: float) -> float:
        return self.pace * self._rng.uniform(least, most)

    def _put(self, slot: Slot, colours: str, t: float, in_play: bool = True) -> Lying:
        centre = self.position(slot) + self._rng.normal(0, 0.13 * self.untidiness, 2)
        degrees = self._rng.normal(0, 10 * self.untidiness) + 180 * self._rng.integers(2)
        return self._add(slot, Lying(colours, centre, degrees, t, in_play=in_play and colours != BACK))

    def _add(self, slot: Slot, card: Lying) -> Lying:
        self._piles[slot].append(card)
        self.timeline.cards.append(card)
        return card

    def _knock(self, slot: Slot, t: float, shift: Array, degrees: float) -> None:
        old = self._piles[slot].pop()
        old.end = t
        self._add(slot, Lying(old.colours, old.centre + shift, old.degrees + degrees, t, knocked_from=old))

    def _set_off(self, person: Person, towards: Slot, side: int | None = None) -> Reach:
        """Their better hand, unless it is busy or the other is much nearer."""
        if side is None:
            nearer = RIGHT if self.position(towards) @ person.right + 1.5 * person.better_hand > 0 else LEFT
            side = min(nearer, -nearer, key=lambda side: max(person.free_from(side), self.now))
        start = max(self.now, person.free_from(side))
        person.reaches[side].append(Reach([start], [person.rest(side, start)]))
        return person.reaches[side][-1]

    def _touch(self, reach: Reach, spot: Array) -> float:
        """Go to a spot and close the fingers on it. Returns when the hand moves on."""
        way = spot - reach.poses[-1][:2]
        seconds = self._seconds(0.3, 0.45) * min(1, 0.5 + np.hypot(*way) / 6)
        reach.go(spot, seconds, GRIPPING if reach.held else OPEN)
        return reach.stay(self._seconds(0.15, 0.25), GRIPPING)

    def _pick_up(self, reach: Reach, slot: Slot, whole: bool = False) -> None:
        self._touch(reach, self._piles[slot][-1].centre)
        self._grasp(reach, slot, len(self._piles[slot]) if whole else 1)

    def _grasp(self, reach: Reach, slot: Slot, count: int = 1) -> None:
        pile = self._piles[slot]
        self._piles[slot], lifted = pile[:-count], pile[-count:]
        for card in lifted:
            card.end = reach.end
            reach.carried.append(Carried(card, self.grip))
        if lifted[-1].in_play:
            if reach.start >= self._lifted_until:
                self._lifted = {}
            self._lifted.setdefault(self._owner(reach)[0], {})[slot] = lifted[-1].colours
            self._lifted_until = reach.end

    def _owner(self, reach: Reach) -> tuple[Person, int]:
        people = self.people.values()
        return next(
            (person, side) for person in people for side, own in person.reaches.items() if reach in own
        )

    def _bring(self, person: Person, source: Slot, cards: Mapping[Slot, str], in_play: bool) -> float:
        """Cards that the source lacks come from under the hand. Returns when the hand is back."""
        reach = self._set_off(person, next(iter(cards)))
        if self.room.seated:
            reach.go(self.position(source), self._seconds(0.2, 0.3), GRIPPING)
        for _ in range(len(cards) - len(self._piles[source])):
            self._put(source, BACK, reach.end)
        self._grasp(reach, source, len(cards))
        for slot, colours in cards.items():
            card = next((card for card in reach.held if card.source.colours == colours), reach.held[-1])
            card.grip = "pinched"
            card.target = self._put(slot, colours, self._touch(reach, self.position(slot)), in_play)
        return self._go_home(person, reach)

    def _go_home(self, person: Person, reach: Reach) -> float:
        """Cards still in the hand join their winnings. Returns when the arm has withdrawn."""
        side, seconds = self._owner(reach)[1], self._seconds(0.35, 0.5)
        if not reach.held:
            rest = person.rest(side, reach.end + seconds)
            return reach.go(rest[:2], seconds, tuple(rest[3:]))
        seconds *= 1.6 if self.grip == "slid" else 1
        back = reach.go(self.position(_winnings(person)), seconds, GRIPPING)
        for card in reach.held:
            colours = card.source.colours if person.shows_winnings or card.grip == "slid" else BACK
            card.target = self._put(_winnings(person), colours, back + 0.2 * self.room.seated, in_play=False)
        if self.room.seated:
            reach.stay(0.2)
            rest = person.rest(side, reach.end + 0.25)
            reach.go(rest[:2], 0.25, tuple(rest[3:]))
        return back


def _stock(person: Person) -> Slot:
    return tuple(person.spot(1.7, 0.8))


def _winnings(person: Person) -> Slot:
    return tuple(person.spot(1.4, -0.8))
