"""The part of a game that differs from game to game: where the cards are, and what a take does to them."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self, TypeVar

from gawp.rules._calls import Call, Instruction, match_name
from gawp.rules._cards import Card
from gawp.rules._matches import find_matches
from gawp.rules._moves import Face, Sighting, Take, as_cards
from gawp.rules._settings import Settings
from gawp.rules._verdicts import Reason, judge

_Item = TypeVar("_Item")


@dataclass(frozen=True, slots=True)
class Ruling:
    """Whether taken cards match. None means that people must say."""

    valid: bool | None
    why: str
    cards: tuple[Face, ...]
    reasons: tuple[Reason, ...] = ()


def rule_on(faces: tuple[Face, ...], size: int, sure: bool) -> Ruling:
    if not sure:
        return Ruling(None, "I did not see the cards well enough", faces)
    if len(faces) != size:
        return Ruling(False, f"a {match_name(size)} is {size} cards, not {len(faces)}", faces)
    cards = [Card(face) for face in faces if face]
    if len(cards) < size:
        return Ruling(None, "I could not read every card", faces)
    verdict = judge(cards)
    return Ruling(verdict.valid, verdict.why, tuple(faces[at] for at in verdict.order), verdict.reasons)


@dataclass(frozen=True, kw_only=True)
class Board(ABC):
    """Immutable: every change returns a new board."""

    settings: Settings
    showing: tuple[Face, ...]  # the cards that can be matched; in a pile game, one entry for each pile
    returned: bool = False  # every card of the last take has been seen put back
    begun: bool = False  # the first cards are out, so the clock runs

    @property
    def matches(self) -> Sequence[tuple[int, ...]]:
        return find_matches(as_cards(self.showing), self.settings.rules.match_size)

    @property
    @abstractmethod
    def scores(self) -> tuple[int, ...]: ...

    @property
    @abstractmethod
    def cards_left(self) -> int:
        """How many are still to be dealt or turned."""

    @property
    @abstractmethod
    def finished(self) -> bool: ...

    @property
    @abstractmethod
    def instruction(self) -> Instruction: ...

    @abstractmethod
    def see(self, move: Sighting) -> tuple[Self, list[Call]]: ...

    @abstractmethod
    def award(self, take: Take, player: int) -> Self:
        """The player keeps the cards."""

    @abstractmethod
    def refuse(self, take: Take) -> Self:
        """The cards are to go back."""

    def settled(self) -> tuple[Self, list[Call]]:
        """Whatever follows by itself once no ruling is awaited, such as a new round."""
        return self, []

    def hold(self, take: Take) -> Self:
        """The cards wait for a ruling."""
        return self.refuse(take)

    def fine(self, player: int) -> Self:
        """The player pays the penalty, in a game that has one."""
        return self

    def rule(self, take: Take, player: int | None, at_shout: tuple[Face, ...]) -> Ruling:
        """Judge a take. `at_shout` is what was showing when it was claimed."""
        return rule_on(take.cards, self.settings.rules.match_size, take.sure)

    def likely_taker(self, take: Take) -> int | None:
        """Who alone can have made this take."""
        return 0 if self.settings.rules.alone else None

    def barred(self, player: int) -> str | None:
        """Why this player may not shout or take."""
        return None if player in self.settings.playing else "is sitting out"

    def holding(self, player: int) -> tuple[int, int]:
        """How many cards the player has in hand, and in face-up piles."""
        return 0, 0

    def ignores(self, take: Take) -> bool:
        """Whether these cards were lifted only to be tidied or shuffled."""
        return False

    @property
    def has_penalty(self) -> bool:
        return True

    @property
    def penalty_text(self) -> str:
        """Where penalty cards go."""
        return "back into the deck"

    @property
    def refusal_text(self) -> str:
        return "Put the cards back."


def with_item(items: tuple[_Item, ...], index: int, item: _Item) -> tuple[_Item, ...]:
    return (*items[:index], item, *items[index + 1 :])


def without(cards: Sequence[Face], taken: Iterable[Face]) -> tuple[Face, ...]:
    """Remove one card for each taken: that face if it is there, else an unread card, else the last."""
    left, wanted = [], Counter(taken)
    for card in cards:
        if wanted[card]:
            wanted[card] -= 1
        else:
            left.append(card)
    for _ in range(min(wanted.total(), len(left))):
        left.pop(left.index(None) if None in left else -1)
    return tuple(left)
