"""The judgement of the games that are played on piles: observations in, events out."""

from collections.abc import Iterator
from dataclasses import replace

from gawp.referee._events import Event, Take
from gawp.referee._observation import Observation
from gawp.referee._pile_events import TopsSettled
from gawp.referee._pile_grabs import Grabs
from gawp.referee._pile_lifts import Lifts
from gawp.referee._shapes import reach, shift
from gawp.referee._umpire import Umpire
from gawp.referee._view import Area, CardView

_WITHIN_REACH = 1.1  # card sizes from a pile's centre at which a hand may be touching it
_MOVED = 0.3  # card sizes: a smaller nudge is no news


class PileUmpire(Umpire):
    """It keeps the hands, shouts and notices of the grid games, and follows piles in place of a layout."""

    def __init__(self, whole_piles: bool, keys: Iterator[int], area: Area | None = None) -> None:
        super().__init__(missed_after=None, area=area)
        self._judge = (Grabs if whole_piles else Lifts)(self._hands, keys)
        self._announced: TopsSettled | None = None
        self._reaching = False

    def update(self, seen: Observation) -> list[Event]:
        events: list[Event] = [*self._notices(seen)]
        self._seen = seen
        self._hands.middle = seen.size[0] / 2, seen.size[1] / 2
        self._hands.record(seen.t, seen.arms)
        inside = self._layout.select(seen.t, seen.cards, seen.size) if self._layout.area else seen.cards
        cards = [replace(card, card=self._corrections.get(card.key, card.card)) for card in inside]
        places = self._judge.places
        for change in places.update(seen, cards, self._unseen_at):
            events += self._judge.add(change)
        hands = [arm.hand for arm in seen.arms]
        self._reaching = any(
            reach(hand, pile.place) < _WITHIN_REACH for hand in hands for pile in places.piles
        )
        return self._conclude(seen, events, final=False)

    def finish(self) -> list[Event]:
        return self._conclude(self._seen, [], final=True) if self._seen else []

    @property
    def busy(self) -> bool:
        return self._reaching or bool(self._judge.held) or self._judge.places.unsettled

    @property
    def undisturbed(self) -> bool:
        return not self.busy

    def _cards(self) -> list[CardView]:
        ids = {key: number for number, key in enumerate(self._announced.piles, 1)} if self._announced else {}
        return [
            CardView(
                top.key, ids.get(pile.key), top.card, pile.place, pile.hidden, top.key in self._corrections
            )
            for pile in self._judge.places.piles
            if (top := pile.top)
        ]

    def _conclude(self, seen: Observation, events: list[Event], final: bool) -> list[Event]:
        if not seen.blind and not seen.lost:
            events += self._judge.decide(seen.t, self._reaching, final)
        events = [replace(e, shout=self.shouts.claim(e)) if isinstance(e, Take) else e for e in events]
        table, piles = self._judge.tops()
        tops = TopsSettled(seen.t, table, piles)
        if events or _differ(self._announced, tops):
            self._announced = tops
            events.append(tops)
        return events + self.shouts.unanswered(seen.t, self.busy)


def _differ(old: TopsSettled | None, new: TopsSettled) -> bool:
    if not old or old.piles != new.piles:
        return True
    pairs = zip(old.table.cards, new.table.cards, strict=True)
    return any(was.card != now.card or shift(was.corners, now.corners) > _MOVED for was, now in pairs)
