"""A game at one moment. Cards are named by their place in `deck`. No value here is ever changed in place."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from gawp.gotcha._cards import Card
from gawp.gotcha._moves import Options

MIN_PLAYERS, MAX_PLAYERS = 3, 8
HAND_SIZE = 2
MATS = 4
# Full hands, a full board, full mats, and one card to draw.
MIN_DECK_SIZE = MAX_PLAYERS * HAND_SIZE + 4 + MATS + 1


@dataclass(frozen=True, slots=True)
class Pair:
    top: int | None = None  # None is the printed Top.
    bottom: int | None = None
    since: int = 0  # the turn on which it last changed


@dataclass(frozen=True, slots=True)
class Mat:
    player: str
    card: int
    since: int


@dataclass(frozen=True, slots=True)
class Rule:
    id: int  # the turn that made it
    who: str
    what: str
    only: str | None = None  # the one player whom an Individual rule binds


@dataclass(frozen=True, slots=True)
class Call:
    """A buzz: being named while `rule` is None, then being answered, and voted on if `disputed`."""

    buzzer: str
    rule: Rule | None = None
    breakers: tuple[str, ...] = ()
    admitted: tuple[str, ...] = ()
    disputed: bool = False
    votes: Mapping[str, bool] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Ruling:
    call: Call
    upheld: bool


@dataclass(frozen=True, slots=True)
class Game:
    """With no players, the game has not been dealt."""

    players: tuple[str, ...] = ()
    deck: tuple[Card, ...] = ()
    seed: int = 0
    options: Options = field(default_factory=Options)
    excused: frozenset[tuple[str, str]] = frozenset()  # of (player, a card's text)
    hands: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    pawns: Mapping[str, int] = field(default_factory=dict)  # spaces from Start
    pile: tuple[int, ...] = ()
    covered: tuple[int, ...] = ()
    pairs: tuple[Pair, ...] = (Pair(), Pair())
    mats: tuple[Mat, ...] = ()
    turn: int = 0
    step: Literal["draw", "play", "read"] = "draw"
    just_covered: Rule | None = None
    call: Call | None = None
    ruling: Ruling | None = None  # of the last buzz, until play moves on

    @property
    def current(self) -> str:
        return self.players[self.turn % len(self.players)]

    @property
    def champ(self) -> str | None:
        return next((player for player, place in self.pawns.items() if place >= self.options.champ), None)

    @property
    def mat_limit(self) -> int:
        return min(MATS, len(self.players))

    def top_text(self, pair: int) -> str:
        top = self.pairs[pair].top
        return self.options.printed_tops[pair] if top is None else self.deck[top].text

    def pair_rule(self, pair: int) -> Rule | None:
        cards = self.pairs[pair]
        if cards.bottom is None:
            return None
        return Rule(cards.since, self.top_text(pair), self.deck[cards.bottom].text)

    def mat_rule(self, mat: Mat) -> Rule:
        return Rule(mat.since, mat.player, self.deck[mat.card].text, only=mat.player)

    @property
    def showing(self) -> list[Rule]:
        """The rules on the board and the mats, read or not."""
        return [*filter(None, map(self.pair_rule, (0, 1))), *map(self.mat_rule, self.mats)]

    @property
    def unread(self) -> Rule | None:
        return next((rule for rule in self.showing if rule.id == self.turn), None)

    @property
    def buzzable(self) -> list[Rule]:
        """The active rules, and the one that the last card covered: an offence can be buzzed for one turn."""
        return [rule for rule in (*self.showing, self.just_covered) if rule and rule.id != self.turn]

    def suspects(self, rule: Rule, buzzer: str) -> list[str]:
        """Whom a buzzer may name. Whether a Top fits someone is for the table to judge."""
        bound = self.players if rule.only is None else (rule.only,)
        return [player for player in bound if player != buzzer and (player, rule.what) not in self.excused]
