"""Voices that are learnt as people play: a shout that a sure take follows is a sample of the taker's voice.

They are held in memory alone, as embeddings.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict, deque
from collections.abc import Hashable, Iterable
from operator import attrgetter
from typing import NamedTuple

from gawp.common import Array
from gawp.hearing._listener import Burst

_REMEMBERED = 600  # bursts: those of many games
_START = attrgetter("t")


class Claim(NamedTuple):
    """A take that was surely this player's, and the time within which its shout must have begun."""

    player: str
    earliest: float
    latest: float


class EveningVoices:
    def __init__(self) -> None:
        self._bursts: deque[Burst] = deque(maxlen=_REMEMBERED)
        self._claims: dict[Hashable, list[Claim]] = {}

    def hear(self, burst: Burst) -> None:
        self._bursts.append(burst)

    def follow(self, game: Hashable, claims: Iterable[Claim]) -> None:
        """Take in a game's sure takes as they now stand, so that one which is undone teaches nothing."""
        self._claims[game] = list(claims)

    def forget(self) -> None:
        self._bursts.clear()

    def samples(self) -> dict[str, list[Array]]:
        """Return each player's samples. A take with several shouts, or another's, gives none."""
        samples, bursts = defaultdict(list), sorted(self._bursts, key=_START)
        for player, earliest, latest in (claim for claims in self._claims.values() for claim in claims):
            first, end = bisect_left(bursts, earliest, key=_START), bisect_right(bursts, latest, key=_START)
            match bursts[first:end]:
                case [burst] if burst.voice is not None and burst.player in (player, None):
                    samples[player].append(burst.voice)
        return samples
