"""Which game a video shows: a grid or piles, and pairs or threes."""

import math
from collections import Counter
from collections.abc import Sequence

from gawp.common import Point, centre
from gawp.referee import RefereeEvent, TakeEvent, View
from gawp.rules import GAMES, GameName, judge

_MOST_PILES = 7  # cards in view: six players' tops, and one on its way
_FEWEST_IN_A_GRID = 12  # cards in view
_TURNS_TO_TELL = 6  # cards laid where another lay. A grid of so few cards is never refilled.
_TURNS_AT_THE_END = 2  # which will do if no grid has come by then
_MATCHES_TO_TELL = 2  # of the other size, beyond those that a slip or a badly seen take may give
_SLIPS = 3  # matches of the other size that each one of the game's own outweighs


class GameRecogniser:
    """Is shown what the referee of one game sees, and says if another is being played."""

    def __init__(self, game: GameName) -> None:
        self._rules = GAMES[game]
        self._most = 0  # cards in view at once
        self._tops: dict[Point, str] = {}
        self._turns = 0
        self._matches = Counter[int]()  # by their number of cards

    def see(self, view: View, events: Sequence[RefereeEvent]) -> None:
        self._most = max(self._most, sum(not card.covered for card in view.cards))
        if self._most <= _MOST_PILES and not view.busy:
            self._count_turns(view)
        for take in (event for event in events if isinstance(event, TakeEvent)):
            cards = [card for card in take.cards if card]
            if len(cards) == len(take.cards) and len(cards) in (2, 3) and judge(cards).valid:
                self._matches[len(cards)] += 1

    def other_game(self, ended: bool, stated: bool) -> GameName | None:
        """Return the game that this plainly is instead.

        Less will do once the game has `ended`, and then one match is enough unless people `stated` the game.
        """
        rules = self._rules
        if rules.piles:
            return "basic" if self._most >= _FEWEST_IN_A_GRID else None
        if self._most <= _MOST_PILES and self._turns >= (_TURNS_AT_THE_END if ended else _TURNS_TO_TELL):
            return "solitaire_2" if rules.alone else "sudden_death"
        size = 2 if rules.match_size == 3 else 3
        needed = (1 if ended and not stated else _MATCHES_TO_TELL) + _SLIPS * self._matches[rules.match_size]
        if self._matches[size] < needed:
            return None
        return next(
            name for name, other in GAMES.items() if (other.alone, other.match_size) == (rules.alone, size)
        )

    def _count_turns(self, view: View) -> None:
        for card in view.cards:
            if card.colours and not card.covered:
                middle, reach = centre(card.corners), math.dist(*card.corners[::2]) / 3
                pile = next((place for place in self._tops if math.dist(place, middle) < reach), middle)
                self._turns += self._tops.get(pile, card.colours) != card.colours
                self._tops[pile] = card.colours
