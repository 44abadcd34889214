"""Basic, Advanced and Solitaire 1: matches are taken from a grid, which the dealer refills."""

from dataclasses import dataclass, replace
from typing import Self

from gawp.rules.boards._board import Board, Prize, beyond, includes, padded, with_item, without
from gawp.rules.terms import (
    NO_PILE,
    Action,
    BoardMove,
    Call,
    CardsTaken,
    DeckEmpty,
    Face,
    Instruction,
    Layout,
    NoMatchLeft,
    Settings,
    count_cards,
    match_name,
)


@dataclass(frozen=True, slots=True)
class _Sizes:
    rows: int
    layout: int
    extra: int
    penalty: int


_SIZES = {2: _Sizes(rows=3, layout=15, extra=3, penalty=1), 3: _Sizes(rows=4, layout=20, extra=4, penalty=2)}


@dataclass(frozen=True, kw_only=True)
class Grid(Board):
    """The deck is never seen. Until it has run out, it holds whatever is nowhere else."""

    won: tuple[int, ...]
    target: int  # how many cards the dealer should have out
    extras_out: bool = False  # extra cards were called for since the last match
    stalled: bool = False  # it is established that these cards hold no match
    awaiting_agreement: bool = False
    stock: int = 0  # in the deck once it has been `emptied`: penalties go back into it
    held: int = 0  # in takes that wait for a ruling
    undecided: tuple[Face, ...] = ()  # of those, the last take, while it may yet be put back
    back: tuple[Face, ...] = ()  # of that take, the cards that seem to have come back so far
    # Refused takes stay listed until they are seen to be gone: a quick put-back shows the camera no change.
    refused: tuple[tuple[Face, ...], ...] = ()
    away: tuple[Face, ...] = ()  # refused cards that are off the table now

    @classmethod
    def start(cls, settings: Settings) -> Self:
        layout = _SIZES[settings.rules.match_size].layout
        return cls(settings=settings, showing=(), won=(0,) * len(settings.players), target=layout)

    @property
    def _size(self) -> int:
        return self.settings.rules.match_size

    @property
    def _sizes(self) -> _Sizes:
        return _SIZES[self._size]

    @property
    def scores(self) -> tuple[int, ...]:
        return self.won

    @property
    def _out_of_deck(self) -> int:
        return len(self.showing) + sum(self.won) + self.held - len(self.back) + len(self.away)

    @property
    def cards_left(self) -> int:
        return self.stock if self.emptied else max(0, self.settings.deck_size - self._out_of_deck)

    @property
    def cards_in_game(self) -> int:
        return self._out_of_deck + self.cards_left

    @property
    def _gaps(self) -> int:
        return max(0, self.target - len(self.showing) - len(self.away))

    @property
    def _to_deal(self) -> int:
        return min(self._gaps, self.cards_left) if self.deck_known else self._gaps

    @property
    def played_out(self) -> bool:
        too_few = self.begun and len(self.showing) < self._size
        if self.away or not (self.stalled or too_few):
            return False
        if self.settings.deal_last_cards or len(self.showing) < self._sizes.layout:
            return self.cards_left == 0
        return self.cards_left < self._sizes.extra

    def seems_over(self, dealt_in_view: bool) -> bool:
        gaps = self._sizes.layout - len(self.showing)
        # A dealer who leaves the gaps of two takes has run out, whatever size the deck was thought to be.
        ran_out = (gaps > 0 and self._nearly_dealt) or (
            dealt_in_view and 2 * self._size <= gaps < self._sizes.layout
        )
        return not self.matches and (ran_out or not self.cards_left)

    @property
    def instruction(self) -> Instruction:
        if count := len(self.away):
            return Instruction("put_back", f"Put {count_cards(count)} back on the table.", count)
        if self.prize and self.prize.lying:
            text = f"{self.settings.players[self.prize.player]} picks up the {match_name(self._size)} again."
            return Instruction("collect", text, player=self.prize.player)
        if self._to_deal and self.undecided:
            return Instruction("rule", "Answer the question, and I will say what to deal.")
        if self._to_deal or self.stalled:
            return self._dealers_order
        if self.awaiting_agreement:
            return Instruction("agree", "Does everyone agree that there is no match?")
        return Instruction("play")

    @property
    def _dealers_order(self) -> Instruction:
        count = self._to_deal
        action: Action
        if not count:
            action, text = "redeal", "Shuffle the layout into the deck and deal again"
        elif not self.showing:
            action, text = "deal", f"Deal {count_cards(count)} in {self._sizes.rows} rows"
        elif self.extras_out:
            action, text = "extra", f"Deal {count} more"
        else:
            action, text = "deal", f"Deal {count_cards(count)}"
        short = not self.deck_known and self.cards_left < max(count, 1)
        text += ", if the deck has any left." if short else "."
        return Instruction(action, text, count, self.settings.dealer, may_be_empty=short)

    def see(self, move: BoardMove) -> tuple[Self, list[Call]]:
        match move:
            case Layout():
                return self._laid_out(move), []
            case NoMatchLeft():
                return self._no_match(move.agreed)
            case DeckEmpty():
                begun = self.begun or bool(self.showing)
                return replace(self, emptied=True, stock=0, away=(), begun=begun), []
        return self, []

    def _laid_out(self, move: Layout) -> Self:
        board, showing = self._less_prize(tuple(face for face in move.cards if face != NO_PILE))
        came, gone = beyond(showing, self.showing), beyond(self.showing, showing)
        board = replace(board, showing=showing)
        if came or gone:
            board = board._followed(came, gone)._with_fewer_extras(self)
            dealt = max(0, board._out_of_deck - self._out_of_deck)
            board = replace(board, stalled=False, awaiting_agreement=False, stock=max(0, self.stock - dealt))
        if not showing and len(gone) > self._size:  # swept up, to be dealt anew
            stock = self.stock + len(gone)
            board = replace(board, target=self._sizes.layout, extras_out=False, away=(), stock=stock)
        return replace(board, begun=self.begun or not min(board._gaps, board.cards_left))

    def _less_prize(self, showing: tuple[Face, ...]) -> tuple[Self, tuple[Face, ...]]:
        """Return the board and the layout without the cards that are won already.

        Cards that are won already are no part of the layout, though they lie in it.
        """
        if self.prize is None:
            return self, showing
        came = beyond(showing, self.showing)
        if lying := self.prize.among(came) or (came if self.prize.begins(came) else ()):
            return replace(self, prize=replace(self.prize, lying=True)), without(showing, lying)
        return replace(self, prize=None) if came or self.prize.lying else self, showing

    def _followed(self, came: tuple[Face, ...], gone: tuple[Face, ...]) -> Self:
        """Tell cards that are put back from cards that are dealt, and see which refused ones have left."""
        away = beyond(self.away, came)
        others = beyond(came, self.away)
        # A card may be read differently when it comes back, so any will do where none can be dealt.
        dealable = self.cards_left or not self.deck_known
        unnamed = min(len(others), away.count(None) + others.count(None)) if dealable else len(others)
        away = without(away, (None,) * unnamed)
        if came and len(self.showing) >= self.target and len(others) >= len(away):
            away = ()
        for cards in reversed(self.refused):
            if len(gone) - len(others) >= len(cards) and includes(gone, filter(None, cards)):
                away, gone = away + cards, without(gone, cards)
        return replace(self, refused=(), away=away)._with_returns(came, gone)

    def _with_returns(self, came: tuple[Face, ...], gone: tuple[Face, ...]) -> Self:
        """Follow the cards of an undecided take as they come back, together or one at a time."""
        back, known = beyond(self.back, gone) + came, tuple(face for face in self.undecided if face)
        if known and len(back) >= len(self.undecided) and includes(back, known):
            return replace(self, held=self.held - len(self.undecided), undecided=(), back=(), returned=True)
        if len(beyond(back, known)) <= self.undecided.count(None) and len(back) < len(self.undecided):
            return replace(self, back=back, returned=False)
        return replace(self, undecided=(), back=(), returned=False)  # the dealer has filled their places

    def _with_fewer_extras(self, before: Self) -> Self:
        """Return the board with the extra cards that are still owed.

        Extra cards are owed no longer once a match has gone unseen, or a corrected card has made one.
        """
        if not self.extras_out:
            return self
        if before._out_of_deck - self._out_of_deck >= self._size:
            return self._after_match()
        if len(self.showing) + self._sizes.extra == self.target and self.matches and not self.away:
            return replace(self, target=len(self.showing), extras_out=len(self.showing) > self._sizes.layout)
        return self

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
        return board, [Call("no_match", f"No {match_name(self._size)} is showing.")]

    def _after_match(self) -> Self:
        target = self._sizes.layout
        if self.settings.refill == "taken":
            target = max(target, self.target - self._size) if self.extras_out else self.target
        return replace(self, target=target, extras_out=False)

    def _lifted(self, take: CardsTaken) -> Self:
        if take.added:  # The table has moved on since.
            return self
        taken = take.seen or (None,) * self._size
        return replace(
            self._after_match(),
            showing=without(self.showing, taken),
            refused=tuple(cards for cards in self.refused if not set(cards) & set(taken)),
            stalled=False,
            awaiting_agreement=False,
            returned=False,
            begun=True,
        )

    def award(self, take: CardsTaken, player: int) -> Self:
        won = with_item(self.won, player, self.won[player] + self._size)
        return replace(self._lifted(take), won=won, prize=Prize.of(take, player) or self.prize)

    def refuse(self, take: CardsTaken) -> Self:
        if self.settings.wrong_cards == "deck":
            return replace(self._lifted(take), stock=self.stock + len(take.seen))
        cards = tuple(face if face in self.showing else None for face in take.seen)
        return replace(self, refused=(*self.refused, cards), returned=False) if cards else self

    def hold(self, take: CardsTaken, won: bool) -> Self:
        board = self._lifted(take)
        lifted = len(self.showing) - len(board.showing)
        undecided = () if won else take.seen[:lifted]
        return replace(board, held=self.held + lifted, undecided=undecided, back=())

    def released(self) -> Self:
        return replace(self, held=0, undecided=(), back=())

    def fine(self, player: int) -> Self:
        due, has = self._sizes.penalty, self.won[player]
        paid = min(due, has) if self.settings.short_penalty or has >= due else 0
        return replace(self, won=with_item(self.won, player, has - paid), stock=self.stock + paid)

    def recounted(self, player: int, count: int) -> Self:
        return replace(self, won=with_item(self.won, player, count))

    def under(self, settings: Settings) -> Self:
        return replace(self, settings=settings, won=padded(self.won, len(settings.players), 0))

    @property
    def refusal_text(self) -> str:
        if self.settings.wrong_cards == "deck":
            return "Shuffle the cards taken into the deck."
        return "Put the cards back on the table."
