"""Real cards on a table, played by the leaflet. They know nothing of the rules package, so they can check it.

Each deed returns what a perfect referee would announce of it. The time in those events is filled in later.
"""

import math
from dataclasses import dataclass
from itertools import combinations, count, permutations

from gawp.reading._table import SeenCard, Table
from gawp.referee._events import NoMatchEvent, NoticeEvent, TableEvent, TakeEvent
from gawp.referee._pile_events import TopChange, TopsSettled
from gawp.rules.cards._cards import FACES, Card

SEATS = {"Ann": (0.5, 1), "Bob": (0, 0.5), "Cat": (0.5, 0)}  # clockwise; Ann deals
DIRECTIONS = (180.0, 270.0, 0.0)
_LONG_AGO = -60.0  # a change that began then is not held back for more to come
_BEATS = {"R": "Y", "Y": "B", "B": "R"}


def is_match(faces):
    def chain(order):
        return all(_BEATS[a] == b for x, y in zip(order, order[1:]) for a, b in zip(x, y))  # noqa: B905, RUF007

    return all(faces) and any(map(chain, permutations(faces)))


def matches(faces, size=2):
    return [
        chosen for chosen in combinations(range(len(faces)), size) if is_match([faces[at] for at in chosen])
    ]


def _square(x, y):
    return (x - 30, y - 30), (x + 30, y - 30), (x + 30, y + 30), (x - 30, y + 30)


def _picture(cards):
    seen = (SeenCard(number, Card(face), place, 1.0) for number, (face, place) in enumerate(cards, 1))
    return Table(1000, 1000, tuple(seen))


def _shuffled(dice, size, faces=FACES):
    return dice.sample([face.colours for face in faces] * 4, size)


@dataclass(frozen=True)
class Order:
    """What somebody has to do next."""

    action: str
    count: int = 0
    pile: int | None = None


class TrueGrid:
    def __init__(self, dice, players, size, stalled=False):
        self.dice, self.size = dice, size
        self.full, self.extra, self.penalty = {2: (15, 3, 1), 3: (20, 4, 2)}[size]
        self.deck = _shuffled(dice, self.full + dice.randint(4, 12))
        if stalled:  # Cards with one outer colour hold no match.
            self.deck[: self.full] = _shuffled(dice, self.full, FACES[:9])
        self.cards = len(self.deck)
        self.table, self.wrongly_held, self.won = [], [], [[] for _ in range(players)]
        self.wanted = self.full

    @property
    def scores(self):
        return [len(cards) for cards in self.won]

    @property
    def order(self):
        """For as many cards as are wanted, whether or not the deck has them."""
        if self.wrongly_held:
            return Order("put_back", len(self.wrongly_held))
        gaps = self.wanted - len(self.table)
        return Order("deal", gaps) if gaps > 0 else Order("play")

    @property
    def over(self):
        return not (self.deck or self.wrongly_held or matches(self.table, self.size))

    def sight(self):
        return [TableEvent(0, _picture((face, _square(500, 500)) for face in self.table))]

    def stillness(self):
        """What the referee says when nobody moves for a while."""
        if matches(self.table, self.size):
            return []
        if self.order.action == "play":
            self.wanted = len(self.table) + self.extra
        return [NoMatchEvent(0)]

    def carry_on(self, slowly=False):
        """Whatever comes next that is not a take. None if that is nothing."""
        if self.wrongly_held:
            back = 1 if slowly else len(self.wrongly_held)
            self.table, self.wrongly_held = self.table + self.wrongly_held[:back], self.wrongly_held[back:]
        elif self.order.count and self.deck:
            for _ in range(1 if slowly and self.table else min(self.order.count, len(self.deck))):
                self.table.append(self.deck.pop(0))
        else:
            return None
        return self.sight()

    def take(self, player, right):
        """None if there are no such cards."""
        chosen = self._choose(right)
        if chosen is None or (not right and self.wrongly_held):
            return None
        faces = [self.table[at] for at in chosen]
        self.table = [face for at, face in enumerate(self.table) if at not in chosen]
        if right:
            self.won[player] += faces
            self.wanted = self.full
        else:
            self.wrongly_held = faces
            self.deck += self.won[player][: self.penalty]
            del self.won[player][: self.penalty]
        return TakeEvent(0, tuple(map(Card, faces)), right, "", direction=DIRECTIONS[player])

    def witness(self, take):
        """What the camera sees of a take, once its cards have moved."""
        return [take, *self.sight()]

    def imagine(self, take):
        return [take]

    def ghost(self, player):
        """A take that never happened."""
        chosen = self._choose(self.dice.random() < 0.5)
        if chosen is None:
            return None
        cards = tuple(Card(self.table[at]) for at in chosen)
        return TakeEvent(
            0, cards, is_match([card.colours for card in cards]), "", direction=DIRECTIONS[player]
        )

    def _choose(self, right):
        found = matches(self.table, self.size)
        others = [
            each for each in combinations(range(min(len(self.table), 6)), self.size) if each not in found
        ]
        options = found if right else others
        return self.dice.choice(options) if options else None


class _TruePiles:
    size = 2

    def __init__(self, dice, places):
        self.dice, self._places = dice, [_square(*place) for place in places]
        self.piles = [[] for _ in places]
        self._keys, self._key_of = count(1), {}

    @property
    def tops(self):
        return [pile[-1] if pile else "" for pile in self.piles]

    def forget_keys(self):
        """A new referee has its own."""
        self._key_of = {}

    def sight(self, *changes):
        lying = [pile for pile, top in enumerate(self.tops) if top]
        self._key_of = {pile: self._key(pile) for pile in lying}
        picture = _picture((self.tops[pile], self._places[pile]) for pile in lying)
        return [TopsSettled(0, picture, tuple(self._key_of.values()), changes)]

    def witness(self, take):
        """What the camera sees of a take, once its cards have moved."""
        hand = () if take.direction is None else ((take.direction, 1.0),)
        lifts = [
            TopChange(key, self._places[pile], card.colours, self.tops[pile], _LONG_AGO, hand, hand, 1)
            for pile, key, card in zip(self.lifted, self._lifted_keys, take.cards, strict=True)
        ]
        return self.sight(*lifts)

    def imagine(self, take):
        piles = self.piles
        self.piles = [
            cards[: self._left_by_a_take] if at in self.lifted else cards for at, cards in enumerate(piles)
        ]
        events, self.piles = self.witness(take), piles
        return events

    def stillness(self):
        return []

    def ghost(self, player):
        lying = [pile for pile, top in enumerate(self.tops) if top and pile != self._own(player)]
        return self._lifting(self.dice.sample(lying, 2), player) if len(lying) > 1 else None

    def _own(self, player):
        return None

    def _key(self, pile):
        if pile not in self._key_of:
            self._key_of[pile] = next(self._keys)
        return self._key_of[pile]

    def _lay(self, pile, face, player):
        old, hand = self.tops[pile], ((DIRECTIONS[player], 1.0),)
        self.piles[pile].append(face)
        return self.sight(
            TopChange(self._key(pile), self._places[pile], old, face, _LONG_AGO, hand, hand, 1, -0.5)
        )

    def _lifting(self, piles, player):
        cards = tuple(Card(self.tops[pile]) for pile in piles)
        valid = is_match([card.colours for card in cards]) if len(cards) == 2 else None
        self.lifted, self._lifted_keys = list(piles), list(map(self._key, piles))
        return TakeEvent(0, cards, valid, "", direction=DIRECTIONS[player])

    def _gather(self):
        gathered = [self.dice.sample(pile, len(pile)) for pile in self.piles]
        self.piles = [[] for _ in self.piles]
        return gathered, [NoticeEvent(0, "swept", ""), *self.sight()]


# Few faces, so that a short game has many pairs.
_TWO_CYCLES = [Card(face) for face in ("RYY", "YBB", "BRR", "RYB", "YBR", "BRY")]


class TrueSuddenDeath(_TruePiles):
    _left_by_a_take = 0

    def __init__(self, dice, players, extended):
        angles = [math.radians(direction) for direction in DIRECTIONS[:players]]
        super().__init__(dice, [(500 + 200 * math.sin(at), 500 - 200 * math.cos(at)) for at in angles])
        self.cards, self.extended, self.last = dice.randint(9, 14), extended, 0
        deck = _shuffled(dice, self.cards, _TWO_CYCLES)
        self.hands = [deck[(player - 1) % players :: players] for player in range(players)]

    @property
    def scores(self):
        return [len(hand) + len(pile) for hand, pile in zip(self.hands, self.piles, strict=True)]

    @property
    def deck(self):
        return [face for hand in self.hands for face in hand]

    @property
    def order(self):
        turners = ((self.last + step) % len(self.hands) for step in range(1, len(self.hands) + 1))
        turner = next((player for player in turners if self.hands[player]), None)
        return Order("play") if turner is None else Order("turn", 1, turner)

    @property
    def over(self):
        if not self.extended:
            return not self.deck and not matches(self.tops)
        owned = [hand + pile for hand, pile in zip(self.hands, self.piles, strict=True)]
        return not any(
            is_match([a, b]) for mine, theirs in combinations(owned, 2) for a in mine for b in theirs
        )

    def carry_on(self, slowly=False):
        if (turner := self.order.pile) is not None:
            self.last = turner
            return self._lay(turner, self.hands[turner].pop(0), turner)
        if self.over or matches(self.tops):
            return None
        self.hands, events = self._gather()
        return events

    def take(self, player, right):
        pairs = matches(self.tops)
        if not (right and pairs and self.scores[player]):
            return None
        losers = [pile for pile in self.dice.choice(pairs) if pile != player]
        take = self._lifting(losers, player)
        for pile in losers:
            self.piles[player], self.piles[pile] = self.piles[pile] + self.piles[player], []
        return take

    def _own(self, player):
        return player


class TrueSolitaire(_TruePiles):
    _left_by_a_take = -1

    def __init__(self, dice):
        super().__init__(dice, [(200 + 200 * pile, 500) for pile in range(4)])
        self.cards = dice.randint(8, 12)
        self.deck, self.paired, self.next = _shuffled(dice, self.cards, _TWO_CYCLES), 0, 0

    @property
    def scores(self):
        return [self.paired]

    @property
    def order(self):
        return Order("turn", 1, self.next) if self.deck else Order("play")

    @property
    def over(self):
        return not matches(self.deck + [face for pile in self.piles for face in pile])

    def carry_on(self, slowly=False):
        if self.deck:
            pile, self.next = self.next, (self.next + 1) % 4
            return self._lay(pile, self.deck.pop(0), 0)
        if self.over or matches(self.tops):
            return None
        gathered, events = self._gather()
        self.deck, self.next = [face for pile in gathered for face in pile], 0
        self.dice.shuffle(self.deck)
        return events

    def take(self, player, right):
        if not (right and (pairs := matches(self.tops))):
            return None
        take = self._lifting(pair := self.dice.choice(pairs), 0)
        for pile in pair:
            self.piles[pile].pop()
        self.paired += 2
        return take


def true_table(game, dice):
    players = 1 if game.startswith("solitaire") else len(SEATS)
    if game == "solitaire_2":
        return TrueSolitaire(dice)
    if game.startswith("sudden_death"):
        return TrueSuddenDeath(dice, players, game.endswith("extended"))
    return TrueGrid(dice, players, 3 if game.endswith("advanced") else 2, stalled=dice.random() < 0.6)
