"""What a run of changes to the piles' tops amounts to: turns, a take, a gathering, or nothing.

Each deed that could explain the first change is scored, together with the best account of the changes that
it leaves. The cards beneath the tops, and whose turn it is, come from the game's own board.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, takewhile
from math import prod
from typing import Literal

from gawp.referee import TopChange
from gawp.rules import NO_PILE, CardsTaken, Face, Piles, Solitaire, Turn, as_cards, has_match

# How usual each thing is, against a card that is turned in its turn or a pair that is taken.
_ANY_FACE = 1 / 27  # of a card that could have had any
OUT_OF_TURN = 0.1
_TOUCHED, _NUDGED = 0.1, 0.033  # a top that lies just as it did, and one that has shifted
_WRONG_TAKE = 0.03
_RARE = 0.004  # a card that is lifted alone, a pile that vanishes, or any such slip of the camera's
_NOT_YET = 0.5  # the rest of a take, for as long as it may still come
_UNSEEN_PART = 0.15  # the same, once it is too late: it left no trace on the tops
_ONE_REACH_SECONDS = 1.2  # from the first card of a pair to the second
_BRANCHES = 4  # deeds that are followed up, of those that could explain a change


@dataclass(frozen=True, eq=False, slots=True)
class Change:
    """A change with its pile and its players numbered as in the game."""

    seen: TopChange
    pile: int
    lifter: Mapping[int, float]  # the chance for each player
    layer: Mapping[int, float]


@dataclass(frozen=True, slots=True)
class Deed:
    kind: Literal["turn", "take", "gather", "nothing"]
    odds: float
    used: tuple[Change, ...]
    player: int = 0
    piles: tuple[int, ...] = ()  # that a take lifts
    cards: tuple[Face, ...] = ()  # their tops
    valid: bool = True
    incomplete: bool = False  # part of it has yet to happen

    def is_like(self, other: "Deed") -> bool:
        return (self.kind, self.used, self.player, self.piles) == (
            other.kind,
            other.used,
            other.player,
            other.piles,
        )


def explain(board: Piles, changes: Sequence[Change], patient: bool, hidden: frozenset[int]) -> list[Deed]:
    """Return the deeds that may explain the first change, likeliest first.

    The odds of each are those of the best whole account that begins with it.
    If `patient`, a take may be incomplete. `hidden` are the piles that are out of sight.
    """
    first, bare = changes[0], _is_bare(board, changes)
    takes = _solitaire_takes if isinstance(board, Solitaire) else _sudden_death_takes
    deeds = [
        *_single_deeds(board, changes),
        *(d for d in takes(board, changes, patient, hidden) if first in d.used),
    ]
    if first.seen.new == NO_PILE and (bare or patient):
        rest = prod(_while_gathering(change.seen.new, board) for change in changes)
        odds = rest * (_WRONG_TAKE if board.cards_left else _NOT_YET)
        deeds.append(Deed("gather", odds, tuple(changes), incomplete=not bare))
    accounts = []
    for deed in sorted(deeds, key=lambda deed: -(deed.odds ** (1 / len(deed.used))))[:_BRANCHES]:
        left = [change for change in changes if change not in deed.used]
        after = explain(board_after(board, deed), left, patient, hidden)[0].odds if left else 1
        accounts.append(replace(deed, odds=deed.odds * after))
    return sorted(accounts, key=lambda deed: -deed.odds)


def _while_gathering(top: Face, board: Piles) -> float:
    """Return the odds of that top: a pile is bare, or has another on it, and hardly a new card."""
    return 1 if top == NO_PILE else _ANY_FACE if top in (None, *board.showing) else _ANY_FACE * _RARE


def _is_bare(board: Piles, changes: Sequence[Change]) -> bool:
    tops = dict(enumerate(board.showing)) | {change.pile: change.seen.new for change in changes}
    return all(top == NO_PILE for top in tops.values())


def board_after(board: Piles, deed: Deed) -> Piles:
    if deed.kind == "turn":
        return board.see(Turn(t=0, pile=deed.used[0].pile, card=deed.used[0].seen.new))[0]
    if deed.kind != "take":
        return board
    take = CardsTaken(t=0, piles=deed.piles, cards=deed.cards)
    return board.award(take, deed.player) if deed.valid else board.refuse(take)


def _pair_odds(faces: Sequence[Face]) -> float:
    if None in faces:
        return _NOT_YET
    return 1 if len(faces) == 2 and has_match(filter(None, as_cards(faces)), 2) else _WRONG_TAKE


def _single_deeds(board: Piles, changes: Sequence[Change]) -> Iterator[Deed]:
    """Yield what the first change may be by itself: a turn, a card put back, or nothing that counts."""
    change, seen = changes[0], changes[0].seen
    # An arm that only passes over a top does not put it back.
    if (change.pile, seen.new) in board.expected and (seen.hands or seen.new != seen.old):
        yield Deed("turn", _NOT_YET, (change,))
    elif seen.new != NO_PILE:
        owner = 0 if isinstance(board, Solitaire) else change.pile
        due = board.instruction.pile in (change.pile, None) and board.cards_left
        odds = _ANY_FACE * change.layer.get(owner, _RARE)
        odds *= 1 if (seen.hands if seen.new == seen.old else seen.layers) else _UNSEEN_PART
        yield Deed("turn", odds * (1 if due else OUT_OF_TURN) * (1 if seen.shifted else _NOT_YET), (change,))
    if seen.new == seen.old:
        yield Deed("nothing", _NUDGED if seen.shifted else _TOUCHED, (change,))
    else:
        # The reader now and then loses a card, but hardly ever names one that is not there.
        slip = 1 if seen.new is None else _ANY_FACE if seen.new == NO_PILE else _ANY_FACE**2
        yield Deed("nothing", _RARE * slip, (change,))
        if (back := _on(change.pile, changes[1:])) and back.seen.new == seen.old:
            lifted = seen.new in (NO_PILE, None, *board.piles[change.pile][-2:-1])
            yield Deed("nothing", _NUDGED if lifted else _RARE * _ANY_FACE, (change, back))


def _on(pile: int, changes: Sequence[Change]) -> Change | None:
    return next((change for change in changes if change.pile == pile), None)


def _solitaire_takes(
    board: Piles, changes: Sequence[Change], patient: bool, hidden: frozenset[int]
) -> Iterator[Deed]:
    """Yield the takes that would explain these changes in solitaire.

    The top card of two piles is lifted, or of one, and the card beneath each shows.
    """
    standing = [pile for pile, top in enumerate(board.showing) if top != NO_PILE]
    for piles in (*combinations(standing, 2), *combinations(standing, 1)):
        found = [_on(pile, changes) for pile in piles]
        cards = tuple(c.seen.old if c else board.showing[pile] for pile, c in zip(piles, found, strict=True))
        if NO_PILE in cards:
            continue
        pair = _pair_odds(cards)
        odds, incomplete = pair if len(piles) == 2 else _RARE * 2, False
        times = [change.seen.reached for change in found if change]
        odds *= _WRONG_TAKE if times and max(times) - min(times) > _ONE_REACH_SECONDS else 1
        for pile, change in zip(piles, found, strict=True):
            beneath = board.piles[pile][-2] if len(board.piles[pile]) > 1 else NO_PILE
            if change:
                unknown = None in (beneath, change.seen.new) and NO_PILE not in (beneath, change.seen.new)
                fits = (
                    _ANY_FACE * 3 if unknown else 1 if change.seen.new == beneath else _RARE * _ANY_FACE * 10
                )
                odds *= fits
            else:  # it may lie on its own double
                incomplete = patient and (pair > _WRONG_TAKE or pile in hidden or changes[0].seen.shifted)
                odds *= _NOT_YET if incomplete else _UNSEEN_PART * (beneath == board.showing[pile])
        if odds:
            yield Deed(
                "take", odds, tuple(filter(None, found)), 0, piles, cards, pair > _WRONG_TAKE, incomplete
            )


def _sudden_death_takes(
    board: Piles, changes: Sequence[Change], patient: bool, hidden: frozenset[int]
) -> Iterator[Deed]:
    """Yield the takes that would explain these changes in Sudden Death.

    A player lifts one pile that pairs with their own or two that pair, and puts them with their own.
    """
    players = board.settings.playing
    standing = [pile for pile in players if board.showing[pile] != NO_PILE]
    for piles in (*combinations(standing, 1), *combinations(standing, 2)):
        found = [_on(pile, changes) for pile in piles]
        cards = tuple(c.seen.old if c else board.showing[pile] for pile, c in zip(piles, found, strict=True))
        if NO_PILE in cards or not (any(found) or (patient and hidden & set(piles))):
            continue
        for player in (player for player in players if player not in piles):
            own = board.showing[player]
            pair = _pair_odds(cards if len(cards) == 2 or own == NO_PILE else (*cards, own))
            odds = pair * prod(_lifted(change, player, patient and pair > _WRONG_TAKE) for change in found)
            gone = tuple(change for change in found if change and change.seen.new == NO_PILE)
            for home, home_odds in _homecomings(player, changes, {own, *cards}, patient):
                incomplete = patient and (None in found or not home or home[-1].seen.new == NO_PILE)
                if odds and (gone or home):
                    used = tuple(change for change in changes if change in gone + home)
                    valid = pair > _WRONG_TAKE
                    yield Deed("take", odds * home_odds, used, player, piles, cards, valid, incomplete)


def _lifted(change: Change | None, player: int, may_come: bool) -> float:
    """Return the odds that this is how a pile looks when that player has lifted it."""
    if change is None:
        return _NOT_YET * may_come
    # Its owner may have started a new pile before the place was seen bare.
    bared = 1 if change.seen.new == NO_PILE else _UNSEEN_PART if change.seen.hands > 1 else _RARE
    return bared * change.lifter[player]


def _homecomings(
    player: int, changes: Sequence[Change], faces: set[Face], patient: bool
) -> Iterator[tuple[tuple[Change, ...], float]]:
    """Yield each run of changes to the winner's own pile that may be their stacking, with its odds."""
    yield (), _NOT_YET if patient else _UNSEEN_PART
    own = (change for change in changes if change.pile == player)
    run, odds = tuple(takewhile(lambda change: change.seen.new in (*faces, NO_PILE, None), own)), 1.0
    for count, change in enumerate(run, 1):
        odds *= (change.layer[player] + _NUDGED) * (_NOT_YET if count == 1 else _UNSEEN_PART)
        yield run[:count], odds * (_UNSEEN_PART if not change.seen.new and count == len(run) else 1)
