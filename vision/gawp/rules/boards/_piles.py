"""What Sudden Death and Solitaire 2 share: face-up piles, of which only the tops count."""

from dataclasses import dataclass, replace
from typing import Self

from gawp.rules.boards._board import Board, Judgement, Prize, with_item, without
from gawp.rules.terms import NO_PILE, CardsTaken, Face, Layout, Turn

Stack = tuple[Face, ...]  # bottom card first


def draw(hand: Stack, face: Face) -> Stack:
    """Return the hand less that card.

    If it cannot have held it, some card was misread, and no face is trusted.
    """
    if face in hand or None in hand:
        return without(hand, [face])
    return (None,) * (len(hand) - 1)


@dataclass(frozen=True, kw_only=True)
class Piles(Board):
    """`piles` keeps the count; `showing` follows the camera, even where the two disagree."""

    piles: tuple[Stack, ...]
    expected: frozenset[tuple[int, Face]] = frozenset()  # (pile, face) that may show with no card turned

    @property
    def pair_showing(self) -> bool:
        """Whether the tops hold a pair, or might."""
        return bool(self.matches) or None in self.showing

    def _with_tops(self, move: Layout) -> Self:
        # A card that nobody has turned is no pile: it may be a misread back.
        tops = move.cards + (NO_PILE,) * len(self.piles)
        showing = tuple(top if pile else NO_PILE for pile, top in zip(self.piles, tops, strict=False))
        piles = tuple(
            (*pile[:-1], top) if pile and pile[-1] is None and top else pile
            for pile, top in zip(self.piles, showing, strict=True)
        )
        return replace(self, showing=showing, piles=piles)

    def _with_pile(self, index: int, pile: Stack) -> Self:
        showing = with_item(self.showing, index, pile[-1] if pile else NO_PILE)
        return replace(self, piles=with_item(self.piles, index, pile), showing=showing)

    def _came_back(self, move: Turn) -> Self | None:
        """Return the board, if this card has only been put back or tidied."""
        if (move.pile, move.card) not in self.expected:
            return None
        showing = with_item(self.showing, move.pile, move.card)
        expected = self.expected - {(move.pile, move.card)}
        prize = self.prize and replace(self.prize, lying=True)
        returned = not expected and move.card is not None  # an unread card may be a new one
        return replace(self, showing=showing, expected=expected, returned=returned, prize=prize)

    def _awarded(self, take: CardsTaken, player: int) -> Self:
        """Return the board once the player has the cards.

        If people overruled the referee, the cards may have been put back before they did.
        """
        prize = Prize.of(take, player)
        expected = frozenset(zip(take.piles, take.seen, strict=False) if prize else ())
        return replace(self, prize=prize, expected=expected)

    def _lifted_piles(self, take: CardsTaken) -> tuple[int, ...]:
        """Return the piles named by the take, or else, for a take that people entered, the first pair
        showing.
        """
        named = tuple(pile for pile in dict.fromkeys(take.piles) if pile < len(self.piles))
        return named or next(iter(self.matches), ())

    def rule(self, take: CardsTaken, player: int | None, at_shout: tuple[Face, ...]) -> Judgement:
        """Judge a take.

        On an untidy pile, the edge of a lower card can pass for the top card's outer rectangle.
        """
        judgement = self._rule_as_seen(take, player, at_shout)
        if (
            take.piles
            and not take.corrected
            and [why.holds for why in judgement.reasons] == [False, True, True]
        ):
            return replace(judgement, valid=None, why="I may have misread an outer rectangle")
        return judgement

    def _rule_as_seen(self, take: CardsTaken, player: int | None, at_shout: tuple[Face, ...]) -> Judgement:
        return super().rule(take, player, at_shout)

    def refuse(self, take: CardsTaken) -> Self:
        return replace(
            self, expected=frozenset(zip(take.piles, take.cards, strict=False)), returned=False, prize=None
        )
