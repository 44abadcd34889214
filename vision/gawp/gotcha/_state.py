"""A game at one moment. Cards are named by their place in `deck`. No value here is ever changed in place."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from gawp.gotcha._cards import GotchaCard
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
class VoteResult:
    """How the vote on one of the accused came out."""

    player: str
    guilty: bool
    ayes: int
    noes: int


@dataclass(frozen=True, slots=True)
class Accusation:
    """A buzz: being named while `rule` is None, then answered. Each who disputes it has their own vote."""

    buzzer: str
    rule: Rule | None = None
    breakers: tuple[str, ...] = ()
    admitted: tuple[str, ...] = ()
    disputing: tuple[str, ...] = ()  # `votes` are about the first
    votes: Mapping[str, bool] = field(default_factory=dict)
    findings: tuple[VoteResult, ...] = ()

    @property
    def undecided(self) -> list[str]:
        decided = {*self.admitted, *(finding.player for finding in self.findings)}
        return [player for player in self.breakers if player not in decided]

    @property
    def caught(self) -> list[str]:
        guilty = {*self.admitted, *(finding.player for finding in self.findings if finding.guilty)}
        return [player for player in self.breakers if player in guilty]


@dataclass(frozen=True, slots=True)
class GotchaGame:
    """With no players, the game has not been dealt."""

    players: tuple[str, ...] = ()
    deck: tuple[GotchaCard, ...] = ()
    seed: int = 0
    options: Options = field(default_factory=Options)
    excused: frozenset[tuple[str, str]] = frozenset()  # of (player, a card's text)
    deck_name: str = ""
    hands: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    pile: tuple[int, ...] = ()
    covered: tuple[int, ...] = ()
    taken_out: frozenset[int] = frozenset()  # never drawn again, though one may still lie on the board
    pairs: tuple[Pair, ...] = (Pair(), Pair())
    mats: tuple[Mat, ...] = ()
    turn: int = 0
    step: Literal["draw", "play", "read"] = "draw"
    just_covered: Rule | None = None
    call: Accusation | None = None
    settled: Accusation | None = None  # the last buzz, until play moves on
    catches: tuple[Accusation, ...] = ()
    annulled: frozenset[int] = frozenset()  # places in `catches`
    pawns: Mapping[str, int] = field(default_factory=dict)  # spaces from Start, as the catches leave them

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
        """Return whom a buzzer may name. Whether a Top fits someone is for the table to judge."""
        bound = self.players if rule.only is None else (rule.only,)
        return [player for player in bound if player != buzzer and (player, rule.what) not in self.excused]
