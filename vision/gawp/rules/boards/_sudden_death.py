"""Sudden Death and its extension: each player turns cards onto their own pile, and a pair wins piles."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import cycle, permutations
from typing import Self

from gawp.rules.boards._board import Bar, Judgement, padded, rule_on, with_item
from gawp.rules.boards._piles import Piles, Stack, draw
from gawp.rules.cards import beaten_by
from gawp.rules.terms import (
    NO_PILE,
    BoardMove,
    Call,
    CardsTaken,
    DeckEmpty,
    Face,
    Gather,
    Instruction,
    Layout,
    NoMatchLeft,
    Settings,
    Turn,
)

_ORDER_BROKEN = 3  # A table that changes the order after a take often keeps it by chance.


def _are_pair(one: Face, other: Face) -> bool:
    return bool(one and other and (beaten_by(one) == other or beaten_by(other) == one))


@dataclass(frozen=True, kw_only=True)
class SuddenDeath(Piles):
    """Pile and hand number N are those of player N. A hand's cards are None until they have been seen."""

    hands: tuple[Stack, ...]
    last_turner: int
    round: int = 1
    shuffling: bool = False  # between two rounds
    in_step: bool = False  # the order of play can be trusted
    after_take: bool = False  # no card has been turned since a take
    # Some tables go on in order after a take, and some let the winner lead. This counts the evidence.
    order_kept: int = 0
    assumed: int | None = None  # who is thought to have turned a card unseen, just before the last turn
    conceded: bool = False  # people have said that nothing more is to be won from these tops
    vanished: Mapping[int, int] = field(default_factory=dict)  # by pile: its size when it went with no take

    @classmethod
    def start(cls, settings: Settings) -> Self:
        nothing: tuple[Stack, ...] = ((),) * len(settings.players)
        showing = (NO_PILE,) * len(nothing)
        board = cls(
            settings=settings, showing=showing, piles=nothing, hands=nothing, last_turner=settings.dealer
        )
        return board._dealt_out()

    def _dealt_out(self) -> Self:
        """Return the board with the deck dealt out.

        Whatever of the deck is not on a pile is in the hands, shared in the order of play.
        """
        order = self._order_after(self.last_turner)
        each, spare = divmod(max(0, self.settings.deck_size - sum(map(len, self.piles))), len(order))
        sizes = {player: each + (place < spare) for place, player in enumerate(order)}
        return replace(self, hands=tuple((None,) * sizes.get(player, 0) for player in range(len(self.piles))))

    def under(self, settings: Settings) -> Self:
        count = len(settings.players)
        showing = padded(self.showing, count, NO_PILE)
        board = replace(
            self,
            settings=settings,
            showing=tuple(top if pile in settings.playing else NO_PILE for pile, top in enumerate(showing)),
            piles=padded(self.piles, count, ()),
            hands=padded(self.hands, count, ()),
            last_turner=self.last_turner if self.begun else settings.dealer,
            in_step=False,
        )
        resized = settings.deck_size != self.settings.deck_size and self.round == 1 and not self.emptied
        return board._dealt_out() if resized or not self.begun else board

    def reopened(self) -> Self:
        return replace(super().reopened(), conceded=False)

    @property
    def _extended(self) -> bool:
        return self.settings.game == "sudden_death_extended"

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple(len(hand) + len(pile) for hand, pile in zip(self.hands, self.piles, strict=True))

    @property
    def cards_left(self) -> int:
        return sum(len(self.hands[player]) for player in self.settings.playing)

    @property
    def cards_in_game(self) -> int:
        return sum(self.scores)

    def at_stake(self, pile: int) -> int:
        return self.vanished.get(pile, len(self.piles[pile]))

    def holding(self, player: int) -> tuple[int, int]:
        return len(self.hands[player]), len(self.piles[player])

    def ignores(self, take: CardsTaken) -> bool:
        others = [pile for pile in take.piles if pile != take.player and pile < len(self.piles)]
        nothing_won = len(take.piles) == len(take.cards) > 0 and not any(self.piles[pile] for pile in others)
        return not take.assigned and (self.shuffling or nothing_won)

    @property
    def _round_over(self) -> bool:
        return not self.cards_left and (self.conceded or not self.pair_showing)

    @property
    def _holders(self) -> list[int]:
        return [player for player in self.settings.playing if self.hands[player] or self.piles[player]]

    @property
    def _pair_possible(self) -> bool:
        """A pair needs cards of two players."""
        owned = [{*self.hands[player], *self.piles[player]} for player in self._holders]
        return any(
            None in mine or any(face and beaten_by(face) in theirs for face in mine)
            for mine, theirs in permutations(owned, 2)
        )

    @property
    def played_out(self) -> bool:
        if not self._extended:
            return self._round_over
        return len(self._holders) <= 1 or (self.settings.stop_when_no_pair and not self._pair_possible)

    def seems_over(self, dealt_in_view: bool) -> bool:
        return self.played_out or (not self._extended and self._nearly_dealt and not self.pair_showing)

    def _order_after(self, player: int) -> tuple[int, ...]:
        playing = self.settings.playing
        first = playing.index(player) + 1 if player in playing else 0
        return playing[first:] + playing[:first]

    def _after(self, player: int) -> int | None:
        """Return the next player clockwise who has a card to turn, or may have if
        the deck size is a guess.
        """
        order = self._order_after(player)
        return next((other for other in order if self.hands[other]), None if self.deck_known else order[0])

    @property
    def instruction(self) -> Instruction:
        turner = self._after(self.last_turner)
        if turner is None and None in self.showing:
            return Instruction("agree", "I can't read every pile. Does everyone agree that no pair is left?")
        if turner is None:
            return Instruction("play", "Every card is turned. Last chance!")
        turns = f"{self.settings.players[turner]} turns a card."
        if not self.deck_known and (self.played_out or not self.cards_left):
            text = f"Is every card turned? If not, {turns}"
            return Instruction("confirm", text, player=turner, may_be_empty=True)
        if self.shuffling:
            return Instruction("gather", f"Shuffle your piles, face down. Then {turns}", player=turner)
        if not self.begun:
            return Instruction("deal", f"Deal out the whole deck, face down. Then {turns}", player=turner)
        return Instruction("turn", turns, 1, turner, turner)

    def barred(self, player: int) -> Bar | None:
        if player in self.settings.playing:
            may_be_out = self._extended and self.settings.out_when_empty and self.deck_known
            if may_be_out and not self.scores[player]:
                return Bar.OUT
            if not self.settings.shout_without_pile and not self.piles[player]:
                return Bar.NO_PILE
        return super().barred(player)

    def see(self, move: BoardMove) -> tuple[Self, list[Call]]:
        match move:
            case Layout() if not self.shuffling:
                return self._laid_out(move), []
            case Turn() if move.pile in self.settings.playing:
                return self._came_back(move) or self._turned(move), []
            case NoMatchLeft(agreed=True) if not self.cards_left:
                return replace(self, conceded=True, emptied=True), []
            case DeckEmpty() if not self.shuffling:
                return self._emptied(), []
            case Gather() if (
                self.begun and not self.shuffling and self.cards_left < len(self.settings.playing)
            ):
                return replace(self._emptied(), conceded=True), []
        return self, []

    def _laid_out(self, move: Layout) -> Self:
        board, vanished = self._with_tops(move), dict(self.vanished)
        for pile, top in enumerate(board.showing):
            if top == NO_PILE != self.showing[pile]:
                vanished[pile] = len(self.piles[pile])
            elif top and vanished.get(pile) == len(self.piles[pile]):
                del vanished[pile]
        showing = (
            top if pile in self.settings.playing else NO_PILE for pile, top in enumerate(board.showing)
        )
        return replace(board, showing=tuple(showing), vanished=vanished)

    def _emptied(self) -> Self:
        """Return the board with every hand empty.

        Cards still counted in a hand were turned unseen, or else the deck is smaller than was guessed.
        """
        hands = list(self.hands)
        if not self.deck_known and self.round == 1:
            for player in cycle(self._order_after(self.last_turner)):
                if not hands[player]:
                    break
                hands[player] = hands[player][1:]
        piles = tuple(hand + pile for hand, pile in zip(hands, self.piles, strict=True))
        conceded = self.deck_known and not self.cards_left
        return replace(self, piles=piles, hands=((),) * len(piles), conceded=conceded, emptied=True)

    def settled(self) -> tuple[Self, list[Call]]:
        if not (self._extended and self.deck_known and self._round_over) or self.finished:
            return self, []
        fresh = self.start(self.settings)
        hands = tuple(hand + pile for hand, pile in zip(self.hands, self.piles, strict=True))
        board = replace(fresh, hands=hands, round=self.round + 1, shuffling=True, begun=True, emptied=True)
        return replace(board, last_turner=self.last_turner), [Call("round", f"Round {board.round}.")]

    def _turned(self, move: Turn) -> Self:
        player, board = move.pile, self
        unchanged = self.piles[player] and move.card in (None, self.showing[player])
        if unchanged and player != self._after(self.last_turner):
            return self  # only straightened, or half hidden
        if player == self.assumed:  # they were only slow
            return replace(self._with_pile(player, (*self.piles[player][:-1], move.card)), assumed=None)
        skipped = self._skipped(move)
        if skipped is not None:
            board = self._laid(skipped, self.showing[skipped] or None)
        in_step = skipped is not None or player == self._after(self.last_turner)
        return replace(
            board._laid(player, move.card),
            after_take=False,
            order_kept=self.order_kept + self.after_take * (1 if in_step else -_ORDER_BROKEN),
            last_turner=player,
            assumed=None if player == self.last_turner else skipped,
            expected=frozenset(),
            prize=None,
            begun=True,
            in_step=in_step,
            shuffling=False,
        )

    def _skipped(self, move: Turn) -> int | None:
        """Return whose turn went unseen.

        A card laid squarely on its own double changes nothing in the picture.
        """
        due = self._after(self.last_turner)
        if due is None or due == move.pile or not self.in_step or not self.piles[due]:
            return None
        return due if self._after(due) == move.pile else None

    def _laid(self, player: int, face: Face) -> Self:
        # The odd cards of the deal may have gone to other players than was supposed.
        source = (
            player if self.hands[player] else max(self.settings.playing, key=lambda p: len(self.hands[p]))
        )
        beyond_guess = not self.deck_known and not self.hands[source]
        if not beyond_guess and (not self.hands[source] or (source != player and self.round > 1)):
            pile = self.piles[player]  # One card too many has been counted: this is the top all the same.
            board = self._with_pile(player, (*pile[:-1], face)) if pile else self
            return replace(board, showing=with_item(self.showing, player, face))
        hands = with_item(self.hands, source, draw(self.hands[source], face))
        return replace(self._with_pile(player, (*self.piles[player], face)), hands=hands)

    def likely_taker(self, take: CardsTaken) -> int | None:
        if len(take.cards) != 1:
            return None
        owners = [player for player, top in enumerate(self.showing) if _are_pair(top, take.cards[0])]
        return owners[0] if len(owners) == 1 else None

    def _as_won_by(self, take: CardsTaken, player: int | None) -> CardsTaken:
        """Return the take with the piles that the player won.

        If the one pile seen to go is the winner's own, they won the pile that it pairs with.
        """
        if (
            take.piles == (player,)
            and len(take.cards) == 1
            and (other := self.likely_taker(take)) is not None
        ):
            return take.model_copy(update={"piles": (other,), "cards": (self.showing[other],)})
        return take

    def _rule_as_seen(self, take: CardsTaken, player: int | None, at_shout: tuple[Face, ...]) -> Judgement:
        take = self._as_won_by(take, player)
        lifted = dict(zip(take.piles, take.cards, strict=False))
        if len(take.cards) != len(lifted) or max(lifted, default=0) >= len(self.piles):
            return rule_on(take.cards, 2, take.sure)  # people have named the cards
        if player is None and len(lifted) == 1:  # it is a pair if it is anybody's
            player = next(
                (owner for owner, top in enumerate(self.showing) if _are_pair(top, take.cards[0])), None
            )
        judgement = self._rule_on_tops(lifted, player, self.showing, take.sure)
        if judgement.valid is False:
            # The next card may have landed between the shout and the grab.
            earlier = self._rule_on_tops(
                {pile: at_shout[pile] for pile in lifted}, player, at_shout, take.sure
            )
            if earlier.valid:
                return earlier
            if self.likely_taker(take) is not None and not take.assigned:
                return replace(
                    judgement, valid=None, why="that pile pairs with another player's card", reasons=()
                )
        return judgement

    def _rule_on_tops(
        self, lifted: dict[int, Face], player: int | None, tops: tuple[Face, ...], sure: bool
    ) -> Judgement:
        faces = dict(lifted)
        if player is not None and tops[player] != NO_PILE:
            if len(lifted) > 2:
                faces.pop(player, None)  # lifted only to slide the others under it
            elif len(lifted) == 1:
                faces.setdefault(player, tops[player])
        if player is not None and len(faces) == 1:  # their first card may have gone unseen
            return Judgement(None, "I saw no card on the taker's own pile", (*faces.values(), None))
        if len(faces) == 1 and None in tops:  # it may pair with the unread one
            return rule_on((*faces.values(), None), 2, sure)
        judgement = rule_on(tuple(face or None for face in faces.values()), 2, sure)
        if judgement.valid is False and self.settings.pairs_per_shout == "all" and player is not None:
            rivals = [*faces.values(), tops[player]]
            pairs = [[(face, other) for other in rivals if _are_pair(face, other)] for face in faces.values()]
            if pairs and all(pairs):
                return rule_on(pairs[0][0], 2, sure)
        return judgement

    def award(self, take: CardsTaken, player: int) -> Self:
        losers = [pile for pile in self._lifted_piles(self._as_won_by(take, player)) if pile != player]
        own, board = self.piles[player], self
        won: Stack = ()
        for pile in losers:  # A missed take leaves the cards that were turned since.
            count = self.at_stake(pile) if take.added else len(self.piles[pile])
            won += self.piles[pile][:count]
            board = board._with_pile(pile, self.piles[pile][count:])
        board = board._with_pile(player, own + won if self.settings.won_cards == "over" else won + own)
        vanished = {pile: count for pile, count in self.vanished.items() if pile not in (*losers, player)}
        return replace(board._awarded(take, player), vanished=vanished)._interrupted()

    def recounted(self, player: int, count: int) -> Self:
        """Return the board with the player's count put right.

        The turns tell what is in the hand, so the difference lies at the bottom of the pile.
        """
        hand, pile = self.hands[player], self.piles[player]
        more = count - len(hand) - len(pile)
        if more > 0 and (self.shuffling or not self.begun):
            hand += (None,) * more
        elif more > 0:
            pile = (None,) * more + pile
        elif more < 0:
            hand, pile = hand[:count], pile[-more:]
        return replace(
            self,
            hands=with_item(self.hands, player, hand),
            piles=with_item(self.piles, player, pile),
            showing=self.showing if pile else with_item(self.showing, player, NO_PILE),
            vanished={other: size for other, size in self.vanished.items() if other != player},
        )

    def refuse(self, take: CardsTaken) -> Self:
        return super().refuse(take)._interrupted()

    def _interrupted(self) -> Self:
        return replace(self, in_step=self.order_kept > 0, after_take=True, assumed=None)

    def fine(self, player: int) -> Self:
        count = self.settings.wrong_shout_cards
        neighbour = next((other for other in self._order_after(player) if not self.barred(other)), player)
        if not count or neighbour == player:
            return self
        paid, kept = self.piles[player][:count], self.piles[player][count:]
        return self._with_pile(player, kept)._with_pile(neighbour, paid + self.piles[neighbour])

    @property
    def has_penalty(self) -> bool:
        return self.settings.wrong_shout_cards > 0

    @property
    def penalty_text(self) -> str:
        return "under the next player's pile"
