"""Holds changes to the piles' tops until it is plain what they were, and then makes moves of them."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace

from gawp.play._pile_hypotheses import OUT_OF_TURN, Change, Deed, board_after, explain
from gawp.referee import Chances, Seating, TopsSettled
from gawp.rules import NO_PILE, CardsTaken, Gather, Move, Piles, Turn

_PATIENCE_SECONDS = 2.0  # after the last change, for a hand to come back for the rest of a take
_LONGEST_SECONDS = 5.0  # for which a change is held, however busy the table
_VERDICT_SECONDS = 2.5  # the same for a take, from when its last pile was reached
_MOST_HELD = 6  # changes: the time taken to explain them grows fast
_CLEAR_ODDS = 6.0  # over any other deed, at which one is believed
_DAMNING_ODDS = 30.0  # of a wrong take over turns: two new tops are now and then just like the cards beneath
_MISTAKEN = 0.02  # the chance that a hand is somebody's whom the referee ruled out


class PileDeeds:
    def __init__(self) -> None:
        self.held: list[Change] = []
        self._changed_at = -math.inf

    def decide(
        self, board: Piles, tops: TopsSettled, changes: Sequence[Change], hidden: frozenset[int]
    ) -> list[Move]:
        """Take in more changes, and return the moves that no change to come is likely to alter."""
        if changes:
            self.held = sorted([*self.held, *changes], key=lambda change: change.seen.reached)
            self._changed_at = tops.t
        self.held = _with_later_readings(self.held, tops)
        moves: list[Move] = []
        while self.held:
            deeds = explain(board, self.held, False, hidden)
            overdue = tops.t - self.held[0].seen.reached > _LONGEST_SECONDS or len(self.held) > _MOST_HELD
            quiet = tops.t - self._changed_at > _PATIENCE_SECONDS and not (tops.busy or hidden)
            if deeds[0].kind == "gather" and not tops.piles:
                break  # the referee says when the table has stayed bare
            overdue = overdue or self._take_is_waiting(tops, board, hidden)
            if not (overdue or quiet or self._is_final(board, deeds[0], tops.busy, hidden)):
                break
            board = self._settle(tops.t, board, deeds, moves)
        return moves

    def disown(self, piles: Collection[int]) -> None:
        """Forget the first card of those piles, which have proved to be no part of the game."""
        self.held = [held for held in self.held if held.seen.pile not in piles or held.seen.old != NO_PILE]

    def gathered(self, t: float, board: Piles) -> list[Move]:
        """Return the moves that led to a table that has stayed bare, ending with any gathering."""
        moves: list[Move] = []
        while self.held and (deeds := explain(board, self.held, False, frozenset()))[0].kind != "gather":
            board = self._settle(t, board, deeds, moves)
        self.held = []
        return [*moves, Gather(t=t)] if any(board.piles) else moves

    def _take_is_waiting(self, tops: TopsSettled, board: Piles, hidden: frozenset[int]) -> bool:
        """Return whether the likeliest account has a take that is over, and people await its verdict."""
        left = self.held
        while left:
            deed = explain(board, left, False, hidden)[0]
            last = deed.used[-1]
            stacked = last.pile not in deed.piles and last.seen.new and not (tops.busy or hidden)
            over = (stacked and deed.valid) or tops.t - last.seen.reached > _VERDICT_SECONDS
            if deed.kind == "take" and over and not hidden & set(deed.piles):
                return True
            board, left = board_after(board, deed), [change for change in left if change not in deed.used]
        return False

    def _is_final(self, board: Piles, best: Deed, busy: bool, hidden: frozenset[int]) -> bool:
        """Return whether that deed would still be the likeliest, whatever the hands go on to do."""
        hoped, *others = explain(board, self.held, True, hidden)
        # Whose turn comes next tells a card laid on its double from a nudge.
        open_ended = (
            each for each in others if each.incomplete or {each.kind, hoped.kind} == {"turn", "nothing"}
        )
        rivalled = any(each.odds > OUT_OF_TURN * hoped.odds for each in open_ended)
        under_way = best.kind != "turn" and (busy or bool(hidden)) and self.held[-1] in best.used
        return hoped.is_like(best) and not (hoped.incomplete or rivalled or under_way)

    def _settle(self, t: float, board: Piles, deeds: Sequence[Deed], moves: list[Move]) -> Piles:
        """Add the likeliest deed to `moves`, and return the board that follows."""
        best = deeds[0]
        self.held = [change for change in self.held if change not in best.used]
        if best.kind == "turn":
            moves.append(Turn(t=t, pile=best.used[0].pile, card=best.used[0].seen.new))
        elif best.kind == "take":
            moves.append(_take(t, deeds, board.settings.rules.alone))
        return board_after(board, best)


def _with_later_readings(changes: Sequence[Change], tops: TopsSettled) -> list[Change]:
    """Return the changes, with the face of each new top that has been read only since."""
    faces = {pile: seen.colours for pile, seen in zip(tops.piles, tops.table.cards, strict=True)}
    completed = []
    for change in reversed(changes):
        seen, face = change.seen, faces.get(change.seen.pile)
        completed.append(
            replace(change, seen=replace(seen, new=face)) if seen.new is None and face else change
        )
        faces[seen.pile] = seen.old
    return completed[::-1]


def chances_of(chances: Chances, seating: Seating, players: Sequence[int]) -> dict[int, float]:
    """Return the chance for each player, from those for directions. What is left over may be anybody's."""
    found = dict.fromkeys(players, 0.0)
    for direction, chance in chances:
        for player in (nearest := seating.towards(direction)):
            found[player] += (1 - _MISTAKEN) * chance / len(nearest)
    spare = (1 - sum(found.values())) / len(players)
    return {player: chance + spare for player, chance in found.items()}


def _take(t: float, deeds: Sequence[Deed], alone: bool) -> CardsTaken:
    """Return the move for the first of the deeds, with whatever doubt the others cast on it."""
    best = deeds[0]
    rivals = [deed for deed in deeds if deed.odds * _CLEAR_ODDS > best.odds]
    takers = tuple(dict.fromkeys(deed.player for deed in rivals if deed.kind == "take"))
    lifts = [change.seen for change in best.used if change.pile in best.piles]
    # Cards that were seen badly seldom pair by chance.
    # A wrong take must have been seen plainly, and its cards not kept.
    plain = len(lifts) == len(best.used) and all(seen.hands == 1 and seen.old != seen.new for seen in lifts)
    plain &= all(deed.kind == "take" and deed.piles == best.piles for deed in rivals)
    plain &= all(deed.kind != "turn" or deed.odds * _DAMNING_ODDS < best.odds for deed in deeds)
    lone = len(best.piles) == 1 and (alone or all(seen.new != NO_PILE for seen in lifts))
    sure = (best.valid or (plain and not lone)) and not any(seen.unseen for seen in lifts)
    # One pile alone names its taker, whose own it pairs with. If a third player may have won both, say both.
    both = {*best.piles, best.player}
    fullest = next((deed for deed in rivals if set(deed.piles) == both and deed.player != best.player), best)
    return CardsTaken(
        t=t,
        player=best.player if len(takers) == 1 else None,
        claimants=takers if len(takers) > 1 else (),
        piles=fullest.piles,
        cards=fullest.cards,
        reached=best.used[0].seen.reached,
        sure=sure,
    )
