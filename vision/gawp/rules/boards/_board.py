"""The part of a game that differs from game to game: where the cards are, and what a take does to them."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self, TypeVar

from gawp.rules.cards import Card, Reason, find_matches, judge
from gawp.rules.terms import BoardMove, Call, CardsTaken, Face, Instruction, Settings, as_cards, match_name

_Item = TypeVar("_Item")
_UNREAD = "I could not read every card"
_MISCOUNTED = 0.1  # of the deck: so many cards may be lost from the box, or have been taken unseen


class Bar(StrEnum):
    """Why a player may not shout or take. Each follows the player's name."""

    LEFT = "has left the game"
    SITTING_OUT = "is sitting out"
    OUT = "is out"
    NO_PILE = "has no pile"


@dataclass(frozen=True, slots=True)
class Prize:
    """Cards that people awarded over the referee's head. They may have gone back to the table meanwhile."""

    take: CardsTaken
    player: int
    lying: bool = False  # they have, and are yet to be collected

    @classmethod
    def of(cls, take: CardsTaken, player: int) -> Self | None:
        return cls(take, player) if take.cards and take.overruled else None

    def begins(self, faces: Sequence[Face]) -> bool:
        """Return whether these may be the first of its cards, since they go back and are picked up one at a
        time.
        """
        return any(includes(cards, faces) for cards in (self.take.seen, self.take.cards))

    def among(self, faces: Sequence[Face]) -> tuple[Face, ...]:
        """Return its cards if they are all there, whether read as before or as corrected."""
        return next((cards for cards in (self.take.seen, self.take.cards) if includes(faces, cards)), ())


@dataclass(frozen=True, slots=True)
class Judgement:
    """Whether taken cards match. None means that people must say."""

    valid: bool | None
    why: str
    cards: tuple[Face, ...]
    reasons: tuple[Reason, ...] = ()


def rule_on(faces: tuple[Face, ...], size: int, sure: bool) -> Judgement:
    if not sure and len(faces) > size:
        return Judgement(None, f"I saw {len(faces)} cards go", faces)
    if not sure:
        return Judgement(None, _UNREAD if None in faces else "I did not see the cards well enough", faces)
    if len(faces) != size:
        return Judgement(False, f"a {match_name(size)} is {size} cards, not {len(faces)}", faces)
    cards = [Card(face) for face in faces if face]
    if len(cards) < size:
        return Judgement(None, _UNREAD, faces)
    verdict = judge(cards)
    return Judgement(verdict.valid, verdict.why, tuple(faces[at] for at in verdict.order), verdict.reasons)


@dataclass(frozen=True, kw_only=True)
class Board(ABC):
    """Immutable: every change returns a new board."""

    settings: Settings
    showing: tuple[Face, ...]  # the cards that can be matched; in a pile game, one entry for each pile
    returned: bool = False  # every card of the last take has been seen put back
    begun: bool = False  # the first cards are out, so the clock runs
    emptied: bool = False  # people have said or shown that the deck has run out
    prize: Prize | None = None

    @property
    def deck_known(self) -> bool:
        return self.emptied or self.settings.deck_counted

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
    def cards_in_game(self) -> int:
        """How many the deck has turned out to have, as far as is known."""

    @property
    @abstractmethod
    def played_out(self) -> bool:
        """Nothing is left to win, if the count of the deck is right."""

    @property
    def finished(self) -> bool:
        return self.deck_known and self.played_out

    def seems_over(self, dealt_in_view: bool) -> bool:
        """Return whether a video that ends here has shown a whole game. The count may be a little out."""
        return self.played_out

    @property
    def _nearly_dealt(self) -> bool:
        return self.cards_left <= _MISCOUNTED * self.settings.deck_size

    @property
    @abstractmethod
    def instruction(self) -> Instruction: ...

    @abstractmethod
    def see(self, move: BoardMove) -> tuple[Self, list[Call]]: ...

    @abstractmethod
    def award(self, take: CardsTaken, player: int) -> Self:
        """Return the board once the player keeps the cards."""

    @abstractmethod
    def refuse(self, take: CardsTaken) -> Self:
        """Return the board with the cards due to go back."""

    @abstractmethod
    def recounted(self, player: int, count: int) -> Self:
        """Return the board if the player really holds this many cards."""

    def under(self, settings: Settings) -> Self:
        """Return the same cards, with another deck size or other players."""
        return replace(self, settings=settings)

    def reopened(self) -> Self:
        """Return the board of a game that is reopened.

        It was not played out, so the deck cannot have been empty.
        """
        guess = self.settings.model_copy(update={"deck_counted": False})
        return replace(self, settings=guess, emptied=False)

    def released(self) -> Self:
        """Return the board once no cards wait for a ruling any more."""
        return self

    def collected_by(self, take: CardsTaken) -> int | None:
        """Return whose cards these are already, if this take only picks up a prize."""
        prize = self.prize
        if prize and prize.lying and not take.ruled and len(prize.among(take.cards)) == len(take.cards) > 0:
            return prize.player
        return None

    def settled(self) -> tuple[Self, list[Call]]:
        """Return whatever follows by itself once no ruling is awaited, such as a new round."""
        return self, []

    def hold(self, take: CardsTaken, won: bool) -> Self:
        """Return the board with these cards waiting for a ruling. If `won`, the only question is by whom."""
        return self.refuse(take)

    def fine(self, player: int) -> Self:
        """Return the board once the player has paid the penalty, in a game that has one."""
        return self

    def rule(self, take: CardsTaken, player: int | None, at_shout: tuple[Face, ...]) -> Judgement:
        """Judge a take. `at_shout` is what was showing when it was claimed."""
        return rule_on(take.cards, self.settings.rules.match_size, take.sure)

    def likely_taker(self, take: CardsTaken) -> int | None:
        """Return who alone can have made this take."""
        return 0 if self.settings.rules.alone else None

    def barred(self, player: int) -> Bar | None:
        if player in self.settings.playing:
            return None
        return Bar.SITTING_OUT if player in self.settings.present else Bar.LEFT

    def holding(self, player: int) -> tuple[int, int]:
        """Return how many cards the player has in hand, and in face-up piles."""
        return 0, 0

    def at_stake(self, pile: int) -> int:
        """Return how many cards a missed take would have lifted from this pile."""
        return 0

    def ignores(self, take: CardsTaken) -> bool:
        """Return whether these cards were lifted only to be tidied or shuffled."""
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


def padded(items: tuple[_Item, ...], length: int, filler: _Item) -> tuple[_Item, ...]:
    return items + (filler,) * (length - len(items))


def includes(cards: Iterable[Face], some: Iterable[Face]) -> bool:
    return Counter(some) <= Counter(cards)


def beyond(cards: Iterable[Face], others: Iterable[Face]) -> tuple[Face, ...]:
    """Return the cards that are not among the others, counting copies."""
    return tuple((Counter(cards) - Counter(others)).elements())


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
