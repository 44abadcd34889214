"""Solitaire 2: cards are dealt onto four piles to a beat, and each pair is lifted before it is covered."""

from dataclasses import dataclass, replace
from typing import Self

from gawp.rules.boards._piles import Piles, Stack, draw
from gawp.rules.cards import has_match
from gawp.rules.terms import (
    NO_PILE,
    BoardMove,
    Call,
    CardsTaken,
    DeckEmpty,
    Gather,
    Instruction,
    Layout,
    NoMatchLeft,
    Settings,
    Turn,
    as_cards,
)

ROW = 4  # piles
_GUESSED_WITHIN = (
    10  # cards: piles gathered with no more than this still expected show that the hand is empty
)


@dataclass(frozen=True, kw_only=True)
class Solitaire(Piles):
    """The hand's cards are None until they have been seen once."""

    hand: Stack
    paired: int = 0  # cards lifted out
    gathered: bool = False  # the first time through the hand is over
    next_pile: int = 0
    conceded: bool = False  # the player has done with these tops

    @classmethod
    def start(cls, settings: Settings) -> Self:
        return cls(
            settings=settings, showing=(NO_PILE,) * ROW, piles=((),) * ROW, hand=(None,) * settings.deck_size
        )

    @property
    def scores(self) -> tuple[int, ...]:
        return (self.paired,)

    @property
    def cards_left(self) -> int:
        return len(self.hand)

    @property
    def cards_in_game(self) -> int:
        return self.paired + len(self._remaining)

    def at_stake(self, pile: int) -> int:
        return 1

    def holding(self, player: int) -> tuple[int, int]:
        return len(self.hand), sum(map(len, self.piles))

    @property
    def has_penalty(self) -> bool:
        return False

    def ignores(self, take: CardsTaken) -> bool:
        return not self.hand and not self.pair_showing

    @property
    def _remaining(self) -> Stack:
        return sum(self.piles, self.hand)

    @property
    def paired_out(self) -> bool:
        """No pair can be made from what remains."""
        remaining = self._remaining
        if len(remaining) < 2:
            return True
        return None not in remaining and not has_match(filter(None, as_cards(remaining)))

    @property
    def _hand_done(self) -> bool:
        return not self.hand and (self.conceded or not self.matches)

    @property
    def played_out(self) -> bool:
        if not self.settings.gather_piles and self._hand_done:
            return True
        return self.paired_out if self.settings.stop_when_no_pair else len(self._remaining) < 2

    @property
    def instruction(self) -> Instruction:
        if self.played_out:
            return Instruction("confirm", "Is your hand empty? If not, deal on.", may_be_empty=True)
        if self._hand_done:
            gather = "Gather" if self.deck_known else "When your hand is empty, gather"
            return Instruction("gather", f"{gather} the piles, shuffle and go on.", player=0)
        if not self.hand:
            return Instruction("play")
        text = (
            "Deal to the beat." if self.begun else "Deal a row of four. The clock starts with the first card."
        )
        return Instruction("turn", text, 1, 0, self.next_pile)

    def see(self, move: BoardMove) -> tuple[Self, list[Call]]:
        match move:
            case Layout():
                return self._with_tops(move), []
            case Turn() if move.pile < ROW:
                board = self._came_back(move)
                return (board, []) if board else self._dealt(move)
            case Gather() | NoMatchLeft(agreed=True) if not self.settings.gather_piles:
                return replace(self, conceded=not self.hand, emptied=self.emptied or not self.hand), []
            case Gather() if self.begun:
                return self._gathered(), []
            case DeckEmpty() if self.begun:
                return replace(self, hand=(), emptied=True), []
        return self, []

    def _gathered(self) -> Self:
        board = self
        if not self.deck_known and not self.gathered and len(self.hand) <= _GUESSED_WITHIN:
            board = replace(self, hand=(), emptied=True)
        fresh = replace(self.start(self.settings), begun=True, gathered=True)
        return replace(fresh, hand=board._remaining, paired=self.paired, emptied=board.emptied)

    def _dealt(self, move: Turn) -> tuple[Self, list[Call]]:
        if self._hand_done and self.settings.gather_piles and self.showing.count(NO_PILE) == ROW:
            return self._gathered()._dealt(move)
        board = self._with_pile(move.pile, (*self.piles[move.pile], move.card))
        board = replace(
            board,
            hand=draw(self.hand, move.card),
            next_pile=(move.pile + 1) % ROW,
            expected=frozenset(),
            prize=None,
            begun=True,
        )
        covered = next((pair for pair in self.matches if move.pile in pair), None)
        if covered is None or move.card == self.showing[move.pile]:
            return board, []
        cards = tuple(self.showing[pile] for pile in covered)
        return board, [Call("covered", "You covered a pair.", player=0, cards=cards, missed=cards[0])]

    def award(self, take: CardsTaken, player: int) -> Self:
        board = self
        for pile in self._lifted_piles(take):
            if board.piles[pile]:
                board = replace(board._with_pile(pile, board.piles[pile][:-1]), paired=board.paired + 1)
        if board.paired == self.paired + 1 and board.hand:  # the other card never reached its pile
            board = replace(board, hand=draw(board.hand, None), paired=board.paired + 1)
        if take.added:  # Its cards may lie under others by now, or never have been seen.
            board = replace(board.recounted(player, self.paired + 2), showing=self.showing)
        return board._awarded(take, player)

    def recounted(self, player: int, count: int) -> Self:
        """Return the board with the player's count put right.

        Nobody says which cards the difference is, so that it is settled by the next time through.
        """
        hand = self.hand + (None,) * (self.paired - count)
        for _ in range(min(count - self.paired, len(hand))):
            hand = draw(hand, None)
        return replace(self, paired=count, hand=hand)

    def under(self, settings: Settings) -> Self:
        more = 0 if self.emptied else settings.deck_size - self.cards_in_game
        hand = self.hand + (None,) * more if more >= 0 else (None,) * (len(self.hand) + more)
        return replace(self, settings=settings, hand=hand)

    def reopened(self) -> Self:
        return replace(super().reopened(), conceded=False)
