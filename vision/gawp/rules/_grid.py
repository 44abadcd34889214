"""Basic, Advanced and Solitaire 1: matches are taken from a grid, which the dealer refills."""

from dataclasses import dataclass, replace
from typing import Self

from gawp.rules._board import Board, with_item, without
from gawp.rules._calls import Call, Instruction, count_cards, match_name
from gawp.rules._moves import NO_PILE, DeckEmpty, Layout, NoMatch, Sighting, Take
from gawp.rules._settings import Settings


@dataclass(frozen=True, slots=True)
class _Sizes:
    rows: int
    layout: int
    extra: int
    penalty: int


_SIZES = {2: _Sizes(rows=3, layout=15, extra=3, penalty=1), 3: _Sizes(rows=4, layout=20, extra=4, penalty=2)}


@dataclass(frozen=True, kw_only=True)
class Grid(Board):
    """The deck is never seen: it holds whatever is nowhere else."""

    won: tuple[int, ...]
    target: int  # how many cards the dealer should have out
    extras_out: bool = False  # extra cards were called for since the last match
    stalled: bool = False  # it is established that these cards hold no match
    awaiting_agreement: bool = False
    held: int = 0  # in takes that wait for a ruling
    owed: int = 0  # refused cards that have not come back to the table
    put_back_at: int = 0  # the size of the layout once they have
    lost: int = 0

    @classmethod
    def start(cls, settings: Settings) -> Self:
        layout = _SIZES[settings.rules.match_size].layout
        return cls(settings=settings, showing=(), won=(0,) * len(settings.players), target=layout)

    @property
    def _sizes(self) -> _Sizes:
        return _SIZES[self.settings.rules.match_size]

    @property
    def scores(self) -> tuple[int, ...]:
        return self.won

    @property
    def away(self) -> int:
        """Refused cards that are off the table now."""
        return max(0, min(self.owed, self.put_back_at - len(self.showing)))

    @property
    def cards_left(self) -> int:
        elsewhere = len(self.showing) + sum(self.won) + self.held + self.away + self.lost
        return max(0, self.settings.deck_size - elsewhere)

    @property
    def _to_deal(self) -> int:
        return max(0, min(self.target - len(self.showing) - self.away, self.cards_left))

    @property
    def finished(self) -> bool:
        too_few = self.begun and len(self.showing) < self.settings.rules.match_size
        if self.away or not (self.stalled or too_few):
            return False
        if self.settings.deal_last_cards or len(self.showing) < self._sizes.layout:
            return self.cards_left == 0
        return self.cards_left < self._sizes.extra

    @property
    def instruction(self) -> Instruction:
        dealer, count = self.settings.dealer, self._to_deal
        if self.away:
            return Instruction("put_back", f"Put {count_cards(self.away)} back on the table.", self.away)
        if count and not self.showing:
            return Instruction(
                "deal", f"Deal {count_cards(count)} in {self._sizes.rows} rows.", count, dealer
            )
        if count and self.extras_out:
            return Instruction("extra", f"Deal {count} more.", count, dealer)
        if count:
            return Instruction("deal", f"Deal {count_cards(count)}.", count, dealer)
        if self.stalled:
            return Instruction("redeal", "Shuffle the layout into the deck and deal again.", 0, dealer)
        if self.awaiting_agreement:
            return Instruction("agree", "Does everyone agree that there is no match?")
        return Instruction("play")

    def see(self, move: Sighting) -> tuple[Self, list[Call]]:
        match move:
            case Layout():
                return self._laid_out(move), []
            case NoMatch():
                return self._no_match(move.agreed)
            case DeckEmpty():
                lost = self.lost + self.cards_left + self.away
                return replace(self, lost=lost, owed=0, begun=self.begun or bool(self.showing)), []
        return self, []

    def _laid_out(self, move: Layout) -> Self:
        showing = tuple(face for face in move.cards if face != NO_PILE)
        board = replace(self, showing=showing, owed=self.owed if len(showing) < self.put_back_at else 0)
        if sorted(showing, key=str) != sorted(self.showing, key=str):
            board = replace(board, stalled=False, awaiting_agreement=False)
        if not showing:  # swept up, to be dealt anew
            board = replace(board, target=self._sizes.layout, extras_out=False, owed=0)
        return replace(board, begun=self.begun or not board._to_deal)

    def _no_match(self, agreed: bool) -> tuple[Self, list[Call]]:
        if self.stalled or (not agreed and (self.matches or None in self.showing)):
            return self, []
        if not agreed and not self.settings.referee_calls_no_match:
            return replace(self, awaiting_agreement=True), []
        board = replace(self, stalled=True)
        if self._to_deal or self.away:  # remembered, in case the deck turns out to be empty
            return board, []
        if self.settings.extra_again or not self.extras_out:
            board = replace(board, target=len(self.showing) + self._sizes.extra, extras_out=True)
        return board, [Call("no_match", f"No {match_name(self.settings.rules.match_size)} is showing.")]

    def _lifted(self, take: Take) -> Self:
        taken = take.cards or (None,) * self.settings.rules.match_size
        showing = without(self.showing, taken)
        return replace(self, showing=showing, stalled=False, awaiting_agreement=False, owed=0, begun=True)

    def award(self, take: Take, player: int) -> Self:
        size = self.settings.rules.match_size
        target = self._sizes.layout
        if self.settings.refill == "taken":
            target = max(target, self.target - size) if self.extras_out else self.target
        won = with_item(self.won, player, self.won[player] + size)
        return replace(self._lifted(take), won=won, target=target, extras_out=False)

    def refuse(self, take: Take) -> Self:
        if self.settings.wrong_cards == "deck":
            return self._lifted(take)
        # The cards stay listed: a quick put-back shows the camera no change of layout.
        return replace(self, owed=len(take.cards), put_back_at=len(self.showing))

    def hold(self, take: Take) -> Self:
        board = self._lifted(take)
        return replace(board, held=self.held + len(self.showing) - len(board.showing))

    def fine(self, player: int) -> Self:
        due, has = self._sizes.penalty, self.won[player]
        paid = min(due, has) if self.settings.short_penalty or has >= due else 0
        return replace(self, won=with_item(self.won, player, has - paid))

    @property
    def refusal_text(self) -> str:
        if self.settings.wrong_cards == "deck":
            return "Shuffle the cards taken into the deck."
        return "Put the cards back on the table."
